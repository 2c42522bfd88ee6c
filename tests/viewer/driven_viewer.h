#pragma once
#include <glm/vec2.hpp>
#include <string_view>

#include "scene/scene.h"
#include "tests/viewer/process.h"
#include "tests/viewer/x11.h"

namespace raylume::test {

/// The program, which is built beside the tests.
std::filesystem::path program_path();

/// The real program in a real window, used as a person would. It runs on the display that RAYLUME_TEST_DISPLAY names,
/// or else on an Xvfb of its own. Whatever waits for something throws, with the log, if that never comes.
class DrivenViewer {
public:
    /// Starts in `folder`, in a window with room for one sidebar unless the arguments give a size. It starts with no
    /// settings, unless `config` names the folder to find them in. `environment` holds words like "NAME=value".
    DrivenViewer(const std::filesystem::path& folder, const std::vector<std::string>& arguments,
                 const std::optional<std::filesystem::path>& config = {},
                 const std::vector<std::string>& environment = {});

    /// xdotool's names, such as "ctrl+o".
    void press(const std::string& keys);
    void type(const std::string& text);
    /// At the nearest pixel of the window.
    void point_at(const glm::dvec2& place);
    /// Buttons are 1 for left, 3 for right, and 4 and 5 for the wheel.
    void click(const std::string& control, int button = 1);
    /// Replaces the number in a field or, with `is_slider`, in a slider.
    void enter(const std::string& control, const std::string& text, bool is_slider = false);
    /// From the middle of the control, in two moves.
    void drag(int button, int right, int down, const std::string& control = "Picture");
    /// Runs xdotool, for what the others cannot do.
    void use_mouse(const std::vector<std::string>& commands) const { xdotool(commands); }
    void zoom_in();
    void resize(int width, int height);
    /// Opens a file dialog with `keys`, and types a name into it.
    void answer_file_dialog(const std::string& keys, const std::string& name);
    /// For when nothing is unsaved.
    int quit();
    int await_exit() { return program_->wait(); }
    /// Ends it with no chance to tidy up.
    void crash();

    /// Where a control is, once it is there.
    Rectangle await_control(const std::string& name);
    void await_gone(const std::string& name);
    /// The first line with `text` that was logged after the one that this last returned.
    std::string await_log(std::string_view text);
    void await_title(const std::string& title);
    /// Moves the mouse off the picture, and waits until the window shows what the cpu back end draws of the scene.
    void await_picture(const Scene& scene);
    /// With RAYLUME_TEST_SHOTS set, leaves a screenshot of the window in that folder.
    void leave_shot(const std::string& name);
    /// Waits for a whole second in which the program neither runs nor wakes.
    void await_sleep();

    /// Saves the scene through the menu, and reads it back.
    Scene saved_scene();
    Image picture();
    [[nodiscard]] std::string log() const { return program_->output(); }
    [[nodiscard]] const X11Window& window() const { return window_; }
    [[nodiscard]] Process& program() { return *program_; }

private:
    void await(const std::string& what, const std::function<bool()>& condition);
    std::string xdotool(std::vector<std::string> arguments) const;
    [[nodiscard]] std::optional<Rectangle> find_control(const std::string& name) const;
    void point_at(const std::string& control);

    std::filesystem::path folder_;
    ScratchFolder config_;
    std::optional<Process> server_;
    std::optional<Process> program_;
    X11Window window_;
    std::size_t log_read_ = 0;
    int saves_ = 0;
};

Scene load(const std::filesystem::path& input, double aspect = 1, const OpenOptions& options = {});

/// The mean difference of two pictures' bytes; infinite if their sizes differ.
double mean_difference(const Image& a, const Image& b);

}  // namespace raylume::test
