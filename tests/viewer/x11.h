#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "scene/image.h"

// What xdotool cannot do. Xlib's macros stay in x11.cpp, since they clash with GoogleTest.
namespace raylume::test {

struct Rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Rectangle&) const = default;
};

struct X11Window {
    std::string display;
    unsigned long id = 0;

    [[nodiscard]] Rectangle area() const;

    /// What the screen shows of `area`. Empty if that is not all within the window.
    [[nodiscard]] Image grab(const Rectangle& area) const;

    /// Acts as a file manager does when a file is dragged out of it.
    void drop(const std::filesystem::path& file) const;

    /// Acts as a window manager does.
    void set_minimised(bool minimised) const;
    void ask_to_close() const;
};

/// Sends input to one window and to no other, whichever has the focus, and without starting a process for it.
class X11Input {
public:
    explicit X11Input(const X11Window& window);
    X11Input(const X11Input&) = delete;
    X11Input& operator=(const X11Input&) = delete;
    ~X11Input();

    void move(int x, int y);
    /// Buttons are 1 to 3 from the left, and 4 and 5 for the wheel.
    void button(int number, bool down);
    /// One of X's names for keys, such as "Escape", or "ctrl" or "shift".
    void key(const std::string& name, bool down);
    void type(std::string_view ascii);
    void resize(int width, int height);
    /// Nothing need arrive before this.
    void flush();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace raylume::test
