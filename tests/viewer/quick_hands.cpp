#include "tests/viewer/quick_hands.h"

#include <fmt/format.h>

#include <deque>
#include <ranges>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace raylume::test {
namespace {

using namespace std::chrono_literals;

/// What follows `start` in the line, if that is in it.
std::optional<std::string> after(const std::string& line, std::string_view start) {
    const std::size_t at = line.find(start);
    return at == std::string::npos ? std::nullopt : std::optional(line.substr(at + start.size()));
}

bool tells_of_a_fault(const std::string& line) {
    const bool device_gave_up = after(line, "raylume: Switched from ") && !after(line, " memory to auto");
    return device_gave_up || after(line, "OpenGL error");
}

}  // namespace

QuickHands::QuickHands(DrivenViewer& viewer)
    : viewer_(viewer), input_(viewer.window()), pointer_{2, 2}, log_(viewer.program().output_file()) {
    read_log();
    settle();
}

void QuickHands::press(const std::string& keys) {
    std::vector<std::string> names;
    std::istringstream parts(keys);
    for (std::string name; std::getline(parts, name, '+');) names.push_back(name);
    for (const std::string& name : names) input_.key(name, true);
    for (const std::string& name : std::views::reverse(names)) input_.key(name, false);
    settle();
}

void QuickHands::type(const std::string& ascii) {
    input_.type(ascii);
    settle();
}

void QuickHands::click(Point place, int button, const std::string& held, int times) {
    pointer_ = place;
    input_.move(place.x, place.y);
    if (!held.empty()) input_.key(held, true);
    for (int change = 0; change < 2 * times; ++change) input_.button(button, change % 2 == 0);
    if (!held.empty()) input_.key(held, false);
    settle();
}

void QuickHands::drag(const std::vector<Point>& way, int button, const std::string& held) {
    input_.move(way.front().x, way.front().y);
    if (!held.empty()) input_.key(held, true);
    input_.button(button, true);
    for (const Point& place : std::views::drop(way, 1)) {
        pointer_ = place;
        settle();
    }
    input_.button(button, false);
    if (!held.empty()) input_.key(held, false);
    settle();
}

void QuickHands::resize(int width, int height) {
    input_.resize(width, height);
    settle();
}

void QuickHands::drop(const std::filesystem::path& file) {
    viewer_.window().drop(file);
    settle();
}

void QuickHands::minimise_for(std::chrono::milliseconds time) {
    viewer_.window().set_minimised(true);
    std::this_thread::sleep_for(time);
    viewer_.window().set_minimised(false);
    settle();
}

bool QuickHands::wait(std::chrono::milliseconds most, const std::function<bool()>& condition) {
    const auto start = std::chrono::steady_clock::now();
    for (read_log(); !condition(); read_log()) {
        if (const std::optional<int> status = viewer_.program().status()) {
            fail(fmt::format("the viewer has ended with status {}", *status));
        }
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited > most) return false;
        std::this_thread::sleep_for(100us + waited / 8);
    }
    return true;
}

void QuickHands::await(const std::string& what, const std::function<bool()>& condition) {
    if (!wait(90s, condition)) fail("waited in vain for " + what);
}

/// A twitch of the pointer is input to be taken, even after a call that sends none.
void QuickHands::settle() {
    read_log();
    const std::int64_t taken = news_.inputs_taken;
    input_.move(pointer_.x + 1, pointer_.y);
    input_.move(pointer_.x, pointer_.y);
    input_.flush();
    await("the window to take its input", [&] { return news_.inputs_taken > taken; });
    if (!appeared_.empty()) news_.fresh_controls = std::exchange(appeared_, {});
}

void QuickHands::read_log() {
    log_.clear();
    for (std::string piece; std::getline(log_, piece);) {
        unfinished_line_ += piece;
        if (!log_.eof()) read_line(std::exchange(unfinished_line_, {}));
    }
}

void QuickHands::read_line(const std::string& line) {
    if (const auto control = after(line, "raylume: control '")) {
        const std::size_t end = control->rfind('\'');
        if (end == std::string::npos) return;
        const std::string name = control->substr(0, end);
        std::istringstream rest(control->substr(end + 1));
        std::string word;
        Rectangle place;
        rest >> word >> place.x >> place.y >> place.width >> place.height;
        if (word == "gone") {
            news_.controls.erase(name);
        } else if (news_.controls.insert_or_assign(name, place).second) {
            appeared_.push_back(name);
        }
    } else if (line == "raylume: input taken") {
        ++news_.inputs_taken;
    } else if (after(line, " ms: frame ")) {
        ++news_.frames;
        if (after(line, " bricks, ")) ++news_.frames_of_bricks;
    } else if (const auto memory = after(line, " ms: device memory: ")) {
        news_.device_bytes_of_scene = std::stoull(*memory);
        news_.device_bytes_in_use = std::stoull(after(*memory, ", ").value());
    } else if (const auto device = after(line, "raylume: drawing with ")) {
        news_.backend = device->substr(0, device->find(' '));
        ++news_.device_switches;
    } else if (tells_of_a_fault(line)) {
        fail(line);
    }
}

void QuickHands::fail(const std::string& fault) const {
    constexpr std::size_t most_lines = 30;
    std::deque<std::string> last_lines;
    std::istringstream log(viewer_.log());
    for (std::string line; std::getline(log, line);) {
        if (after(line, "raylume: control '") || line == "raylume: input taken") continue;
        last_lines.push_back(line);
        if (last_lines.size() > most_lines) last_lines.pop_front();
    }
    throw std::runtime_error(fmt::format("{}\nThe log's end:\n{}", fault, fmt::join(last_lines, "\n")));
}

}  // namespace raylume::test
