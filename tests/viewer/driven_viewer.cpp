#include "tests/viewer/driven_viewer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

#include "api/backends.h"
#include "api/output/picture.h"
#include "app/viewer/drawing/pass_planner.h"
#include "io/load_scene.h"
#include "io/png_writer.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;

/// Changes whenever a thread of the process runs: the main thread's switches, and the processor time of all.
std::string signs_of_life(pid_t process) {
    const auto read = [&](const char* name) {
        std::ostringstream text;
        text << std::ifstream(fmt::format("/proc/{}/{}", process, name)).rdbuf();
        return text.str();
    };
    const std::string status = read("status");
    std::istringstream stat(read("stat"));
    const std::vector<std::string> fields{std::istream_iterator<std::string>(stat), {}};
    return status.substr(status.find("voluntary_ctxt_switches")) + fields.at(13) + " " + fields.at(14);
}

/// Both pictures lie at `place` in the window.
void copy_area(const Image& from, Image& to, const Rectangle& place, const Rectangle& area) {
    if (from.rgba.size() != to.rgba.size()) return;
    for (int y = std::max(area.y - place.y, 0); y < std::min(area.y + area.height - place.y, to.height); ++y) {
        for (int x = std::max(area.x - place.x, 0); x < std::min(area.x + area.width - place.x, to.width); ++x) {
            const std::ptrdiff_t offset = 4 * (std::ptrdiff_t{y} * to.width + x);
            std::copy_n(from.rgba.begin() + offset, 4, to.rgba.begin() + offset);
        }
    }
}

}  // namespace

fs::path program_path() { return fs::read_symlink("/proc/self/exe").parent_path() / "raylume"; }

Scene load(const fs::path& input, double aspect, const OpenOptions& options) {
    Progress progress;
    return load_scene({&input, 1}, {options, aspect}, progress).scene;
}

double mean_difference(const Image& a, const Image& b) {
    if (a.width != b.width || a.height != b.height || a.rgba.empty()) return HUGE_VAL;
    double sum = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) sum += std::abs(a.rgba[i] - b.rgba[i]);
    return sum / static_cast<double>(a.rgba.size());
}

DrivenViewer::DrivenViewer(const fs::path& folder, const std::vector<std::string>& arguments,
                           const std::optional<fs::path>& config, const std::vector<std::string>& environment)
    : folder_(folder) {
    if (const char* given = std::getenv("RAYLUME_TEST_DISPLAY")) {
        window_.display = given;
    } else {
        const char* screen = std::ranges::count(arguments, "--ui-scale") == 0 ? "1600x1300" : "2600x1500";
        server_.emplace(std::vector<std::string>{
            "sh", "-c",
            fmt::format("exec Xvfb -displayfd 1 -screen 0 {}x24 -nolisten tcp -noreset 2>/dev/null", screen)});
        if (!eventually([&] { return server_->output().ends_with('\n') || server_->status(); }) || server_->status()) {
            throw std::runtime_error("Xvfb does not start");
        }
        window_.display = fmt::format(":{}", std::stoi(server_->output()));
    }

    std::vector<std::string> command{"env",
                                     "-u",
                                     "WAYLAND_DISPLAY",
                                     "-C",
                                     folder,
                                     "DISPLAY=" + window_.display,
                                     "RAYLUME_LOG_CONTROLS=1",
                                     "XDG_CONFIG_HOME=" + config.value_or(config_.path()).string()};
    command.insert(command.end(), environment.begin(), environment.end());
    command.insert(command.end(), {program_path(), "--verbose"});
    if (std::ranges::count(arguments, "--size") == 0) command.insert(command.end(), {"--size", "600x640"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    program_.emplace(command);
    await_control("File");
    window_.id = std::stoul(xdotool({"search", "--sync", "--onlyvisible", "--pid", std::to_string(program_->id())}));
    xdotool({"windowfocus", "--sync", std::to_string(window_.id)});
}

void DrivenViewer::await(const std::string& what, const std::function<bool()>& condition) {
    if (!eventually([&] { return program_->status() || condition(); }) || program_->status()) {
        throw std::runtime_error(fmt::format("waited in vain for {}. The log:\n{}", what, log()));
    }
}

std::string DrivenViewer::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"env", "DISPLAY=" + window_.display, "xdotool"});
    Process tool(arguments);
    if (tool.wait() != 0) throw std::runtime_error(fmt::format("xdotool: {}\nThe log:\n{}", tool.output(), log()));
    return tool.output();
}

void DrivenViewer::press(const std::string& keys) { xdotool({"key", keys}); }

void DrivenViewer::type(const std::string& text) { xdotool({"type", "--delay", "1", "--", text}); }

void DrivenViewer::point_at(const glm::dvec2& place) {
    xdotool({"mousemove", "--window", std::to_string(window_.id), std::to_string(std::lround(place.x)),
             std::to_string(std::lround(place.y))});
}

void DrivenViewer::point_at(const std::string& control) {
    const Rectangle place = await_control(control);
    point_at(glm::ivec2(place.x + place.width / 2, place.y + place.height / 2));
}

void DrivenViewer::click(const std::string& control, int button) {
    point_at(control);
    xdotool({"click", std::to_string(button)});
}

void DrivenViewer::enter(const std::string& control, const std::string& text, bool is_slider) {
    point_at(control);
    if (is_slider) {
        xdotool({"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
    } else {
        xdotool({"click", "1"});
    }
    press("ctrl+a");
    type(text);
    press("Return");
}

void DrivenViewer::drag(int button, int right, int down, const std::string& control) {
    point_at(control);
    xdotool({"mousedown", std::to_string(button), "mousemove_relative", "--", std::to_string(right / 2),
             std::to_string(down / 2), "sleep", "0.1", "mousemove_relative", "--", std::to_string(right - right / 2),
             std::to_string(down - down / 2), "mouseup", std::to_string(button)});
}

void DrivenViewer::zoom_in() { click("Picture", 4); }

void DrivenViewer::resize(int width, int height) {
    xdotool({"windowsize", std::to_string(window_.id), std::to_string(width), std::to_string(height)});
}

void DrivenViewer::answer_file_dialog(const std::string& keys, const std::string& name) {
    await_gone("Name");
    press(keys);
    await_control("Name");
    type(name);
    press("Return");
}

int DrivenViewer::quit() {
    press("ctrl+q");
    return program_->wait();
}

void DrivenViewer::crash() {
    kill(program_->id(), SIGKILL);
    program_->wait();
}

std::optional<Rectangle> DrivenViewer::find_control(const std::string& name) const {
    std::string lines = log();
    lines.erase(lines.rfind('\n') + 1);
    const std::string start = fmt::format("control '{}' ", name);
    const std::size_t at = lines.rfind(start);
    if (at == std::string::npos) return std::nullopt;
    std::istringstream line(lines.substr(at + start.size()));
    std::string word;
    Rectangle place;
    line >> word >> place.x >> place.y >> place.width >> place.height;
    return word == "at" ? std::optional(place) : std::nullopt;
}

Rectangle DrivenViewer::await_control(const std::string& name) {
    std::optional<Rectangle> place;
    await("the control " + name, [&] {
        place = find_control(name);
        return place.has_value();
    });
    return *place;
}

void DrivenViewer::await_gone(const std::string& name) {
    await(name + " to go", [&] { return !find_control(name); });
}

std::string DrivenViewer::await_log(std::string_view text) {
    std::string line;
    await(fmt::format("'{}' in the log", text), [&] {
        const std::string lines = log();
        const std::size_t at = lines.find(text, log_read_);
        const std::size_t end = lines.find('\n', at);
        if (end == std::string::npos) return false;
        const std::size_t start = lines.rfind('\n', at) + 1;
        line = lines.substr(start, end - start);
        log_read_ = end;
        return true;
    });
    return line;
}

void DrivenViewer::await_title(const std::string& title) {
    await("the title " + title, [&] { return xdotool({"getwindowname", std::to_string(window_.id)}) == title + "\n"; });
}

Image DrivenViewer::picture() { return window_.grab(await_control("Picture")); }

void DrivenViewer::await_picture(const Scene& scene) {
    // Devices differ by less than this, and the tests' smallest edits by several times as much.
    constexpr double tolerance = 0.1;
    const std::unique_ptr<Renderer> renderer = open_renderer({.backend = "cpu"}).renderer;
    // Where no tooltip or atom's name comes up to cover it. GLFW would not report a move to (0, 0).
    point_at(glm::dvec2(1, 1));
    Image expected;
    await("the scene's picture", [&] {
        Image shown = picture();
        if (!shown.rgba.empty() && (shown.width != expected.width || shown.height != expected.height)) {
            Progress progress;
            const DrawOptions at_rest{.samples = viewer::PictureGoal().rays_at_rest};
            expected = draw_picture(*renderer, scene, {shown.width, shown.height, at_rest}, progress);
        }
        for (const char* overlay : {"Tool strip", "Tool hint", "Orientation cube"}) {
            if (const auto area = find_control(overlay)) copy_area(expected, shown, await_control("Picture"), *area);
        }
        return mean_difference(shown, expected) < tolerance;
    });
}

void DrivenViewer::leave_shot(const std::string& name) {
    const char* shots = std::getenv("RAYLUME_TEST_SHOTS");
    if (shots == nullptr) return;
    fs::create_directories(shots);
    save_png(window_.grab(window_.area()), fs::path(shots) / (name + ".png"));
}

void DrivenViewer::await_sleep() {
    std::string last;
    auto since = std::chrono::steady_clock::now();
    await("sleep", [&] {
        const auto now = std::chrono::steady_clock::now();
        if (const std::string signs = signs_of_life(program_->id()); signs != last) {
            last = signs;
            since = now;
        }
        return now - since > std::chrono::seconds(1);
    });
}

Scene DrivenViewer::saved_scene() {
    const std::string name = fmt::format("saved{}.json", ++saves_);
    answer_file_dialog("ctrl+shift+s", folder_ / name);
    await_title(name + " - raylume");
    return load(folder_ / name);
}

}  // namespace raylume::test
