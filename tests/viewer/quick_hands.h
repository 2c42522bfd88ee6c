#pragma once
#include <chrono>
#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/viewer/driven_viewer.h"

namespace raylume::test {

struct Point {
    int x = 0;
    int y = 0;
};

inline Point middle_of(const Rectangle& area) { return {area.x + area.width / 2, area.y + area.height / 2}; }

/// What a viewer's log has said so far.
struct ViewerNews {
    std::map<std::string, Rectangle> controls;
    std::vector<std::string> fresh_controls;  ///< Those that the latest input to bring any has brought.
    std::int64_t inputs_taken = 0;
    std::int64_t frames = 0;
    std::int64_t frames_of_bricks = 0;
    std::int64_t device_switches = 0;
    std::string backend;
    std::uint64_t device_bytes_of_scene = 0;
    std::uint64_t device_bytes_in_use = 0;
};

/// Uses a viewer as fast as it takes input: each call returns once the window has settled. All throw if the viewer
/// ends or hangs, or logs an OpenGL error or a device's failure.
class QuickHands {
public:
    explicit QuickHands(DrivenViewer& viewer);

    /// Such as "ctrl+shift+z".
    void press(const std::string& keys);
    void type(const std::string& ascii);
    /// `held` is "ctrl", "shift" or empty.
    void click(Point place, int button = 1, const std::string& held = {}, int times = 1);
    void click(const std::string& control) { click(middle_of(news_.controls.at(control))); }
    void drag(const std::vector<Point>& way, int button, const std::string& held = {});
    void resize(int width, int height);
    void drop(const std::filesystem::path& file);
    void minimise_for(std::chrono::milliseconds time);

    /// Returns whether the condition came to hold in time.
    bool wait(std::chrono::milliseconds most, const std::function<bool()>& condition);
    void await(const std::string& what, const std::function<bool()>& condition);

    [[nodiscard]] const ViewerNews& news() const { return news_; }
    [[nodiscard]] bool sees(const std::string& control) const { return news_.controls.contains(control); }

private:
    void settle();
    void read_log();
    void read_line(const std::string& line);
    [[noreturn]] void fail(const std::string& fault) const;

    DrivenViewer& viewer_;
    X11Input input_;
    Point pointer_;
    std::ifstream log_;
    std::string unfinished_line_;
    ViewerNews news_;
    std::vector<std::string> appeared_;
};

}  // namespace raylume::test
