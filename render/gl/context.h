#pragma once
#include <functional>

namespace raylume::gl {

/// An OpenGL context of version 4.3 or later, for which GLAD is loaded. Use it from one thread.
class Context {
public:
    Context() = default;
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    virtual ~Context() = default;

    /// Calls `work` with the context current, and waits for it. Calls may nest.
    virtual void run(const std::function<void()>& work) = 0;

    [[nodiscard]] virtual bool shares_with_window() const = 0;
};

/// The viewer's context, which stays current on the thread that draws.
class WindowContext final : public Context {
public:
    void run(const std::function<void()>& work) override { work(); }
    [[nodiscard]] bool shares_with_window() const override { return true; }
};

}  // namespace raylume::gl
