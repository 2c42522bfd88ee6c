#pragma once
#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/log.h"
#include "app/viewer/mailbox.h"

struct GLFWwindow;

namespace raylume::viewer {

/// The window, whose OpenGL context is current on the main thread, and a hidden context that shares its objects.
class Window {
public:
    /// The size is multiplied by the scale, which is the screen's unless given. While the window lives, `mailbox`
    /// ends its waits. Throws Error if there is no display or no OpenGL.
    Window(int width, int height, std::optional<double> scale, Mailbox& mailbox, const Log& log);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
    [[nodiscard]] GLFWwindow* drawing_context() const { return drawing_context_.get(); }

    /// False while it is minimised or has no area.
    [[nodiscard]] bool visible() const;
    [[nodiscard]] bool closing() const;
    /// Takes back the request to close, and shows the window if it was minimised.
    void stay_open() const;
    /// As the constructor takes it. Nothing while it is maximised or minimised.
    [[nodiscard]] std::optional<std::array<int, 2>> size() const;

    /// Pixels for each unit of the interface's design: 2 at 200%.
    [[nodiscard]] float content_scale() const;
    /// Pixels for each screen coordinate, in which sizes and the cursor are given.
    [[nodiscard]] float pixel_ratio() const;

    /// Handles events. Waits for one for `seconds` at most, and without them for as long as it takes.
    static void wait_for_events(std::optional<double> seconds);
    std::vector<std::filesystem::path> take_dropped_files();

    void set_title(const std::string& title);
    void set_vsync(bool on);
    void clear() const;
    void present() const;
    void show() const;
    void hide() const;

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };
    struct Destroy {
        void operator()(GLFWwindow* window) const noexcept;
    };

    Library library_;
    std::unique_ptr<GLFWwindow, Destroy> window_;
    std::unique_ptr<GLFWwindow, Destroy> drawing_context_;
    Mailbox& mailbox_;
    std::optional<double> scale_;
    std::optional<bool> vsync_;
    std::string title_;
    std::vector<std::filesystem::path> dropped_;
};

}  // namespace raylume::viewer
