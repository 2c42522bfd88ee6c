#include "app/viewer/window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>
#include <stb/stb_image.h>

#include <cmath>
#include <string_view>
#include <utility>

#include "embedded/window_icon.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

[[noreturn]] void fail_to_open() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Error(
        fmt::format("cannot open a window ({}). The viewer needs a display with OpenGL 3.3 or later; "
                    "'raylume render INPUT -o OUT.png' draws without one",
                    cause != nullptr ? cause : "OpenGL could not be loaded"));
}

GLFWwindow* create_window(int width, int height) {
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    // 4.3 lets the gl back end draw here; the window itself needs only 3.3.
    for (const int major : {4, 3}) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        if (GLFWwindow* window = glfwCreateWindow(width, height, "raylume", nullptr, nullptr)) return window;
    }
    fail_to_open();
}

void set_icon(GLFWwindow* window) {
    const std::string_view png = embedded::window_icon();
    GLFWimage icon{};
    icon.pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                                        &icon.width, &icon.height, nullptr, 4);
    if (icon.pixels != nullptr) glfwSetWindowIcon(window, 1, &icon);
    stbi_image_free(icon.pixels);
}

bool is_on_x11() {
#if GLFW_VERSION_MAJOR > 3 || GLFW_VERSION_MINOR >= 4
    return glfwGetPlatform() == GLFW_PLATFORM_X11;
#else
    return std::string_view(glfwGetVersionString()).find("X11") != std::string_view::npos;
#endif
}

}  // namespace

Window::Library::Library() {
    if (glfwInit() == GLFW_FALSE) fail_to_open();
}

Window::Library::~Library() { glfwTerminate(); }

void Window::Destroy::operator()(GLFWwindow* window) const noexcept { glfwDestroyWindow(window); }

Window::Window(int width, int height, std::optional<double> scale, Mailbox& mailbox, const Log& log)
    : mailbox_(mailbox), scale_(scale) {
    log.trace("display opened");
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale ? GLFW_FALSE : GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "raylume");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "raylume");
    window_.reset(
        create_window(static_cast<int>(width * scale.value_or(1)), static_cast<int>(height * scale.value_or(1))));
    set_icon(handle());
    drawing_context_.reset(glfwCreateWindow(1, 1, "", nullptr, handle()));
    if (!drawing_context_) fail_to_open();
    glfwMakeContextCurrent(handle());
    if (gladLoadGL(glfwGetProcAddress) == 0) fail_to_open();
    log.trace(fmt::format("OpenGL started on {}", reinterpret_cast<const char*>(glGetString(GL_RENDERER))));

    glfwSetWindowUserPointer(handle(), this);
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });
    mailbox_.set_wake(glfwPostEmptyEvent);
}

Window::~Window() { mailbox_.set_wake({}); }

bool Window::visible() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(handle(), &width, &height);
    return width > 0 && height > 0 && glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE;
}

bool Window::closing() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

void Window::stay_open() const {
    glfwSetWindowShouldClose(handle(), GLFW_FALSE);
    if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE) glfwRestoreWindow(handle());
}

std::optional<std::array<int, 2>> Window::size() const {
    if (!visible() || glfwGetWindowAttrib(handle(), GLFW_MAXIMIZED) == GLFW_TRUE) return std::nullopt;
    std::array<int, 2> sides{};
    glfwGetFramebufferSize(handle(), &sides[0], &sides[1]);
    for (int& side : sides) side = static_cast<int>(std::ceil(static_cast<float>(side) / content_scale()));
    return sides;
}

float Window::content_scale() const {
    if (scale_) return static_cast<float>(*scale_);
    float scale = 0;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return scale > 0 ? scale : 1;
}

float Window::pixel_ratio() const {
    // An X server may resize the window between two questions, but there the two units are the same.
    if (is_on_x11()) return 1;
    int pixels = 0;
    int coordinates = 0;
    glfwGetFramebufferSize(handle(), &pixels, nullptr);
    glfwGetWindowSize(handle(), &coordinates, nullptr);
    return pixels > 0 && coordinates > 0 ? static_cast<float>(pixels) / static_cast<float>(coordinates) : 1;
}

void Window::wait_for_events(std::optional<double> seconds) {
    if (!seconds) {
        glfwWaitEvents();
    } else if (*seconds > 0) {
        glfwWaitEventsTimeout(*seconds);
    } else {
        glfwPollEvents();
    }
}

std::vector<std::filesystem::path> Window::take_dropped_files() { return std::exchange(dropped_, {}); }

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::set_vsync(bool on) {
    if (std::exchange(vsync_, on) != on) glfwSwapInterval(on ? 1 : 0);
}

void Window::clear() const {
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void Window::present() const { glfwSwapBuffers(handle()); }

void Window::show() const { glfwShowWindow(handle()); }

void Window::hide() const { glfwHideWindow(handle()); }

}  // namespace raylume::viewer
