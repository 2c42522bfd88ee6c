#pragma once
#include <filesystem>
#include <string>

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

    /// What the screen shows of `area`. Empty if that is not all within the window.
    [[nodiscard]] Image grab(const Rectangle& area) const;

    /// Acts as a file manager does when a file is dragged out of it.
    void drop(const std::filesystem::path& file) const;

    /// Acts as a window manager does.
    void set_minimised(bool minimised) const;
    void ask_to_close() const;
};

}  // namespace raylume::test
