#pragma once
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/backends.h"
#include "app/viewer/drawing/film_memory.h"
#include "app/viewer/drawing/frame.h"
#include "app/viewer/log.h"
#include "app/viewer/mailbox.h"

namespace raylume::viewer {

struct SwapChains;

/// What the window knows of the device that draws.
struct DeviceState {
    DeviceInfo info;
    std::int64_t constant_sphere_limit = 0;
    std::vector<std::string> passed_over;
    std::optional<std::string> why_not_shared;
    std::optional<std::filesystem::path> kernel;  ///< The user's module, while it is what draws.
    MemoryUse memory;
};

/// What the drawing thread tells the window. Each is called on the main thread.
struct DrawingEvents {
    std::function<void(const DeviceState&)> device_changed;
    std::function<void(const std::string& title, const std::string& text)> message;
    /// No back end can draw a request of this epoch.
    std::function<void(std::uint64_t epoch, const std::string& cause)> refused;
    /// Worth knowing, but no reason to stop the user.
    std::function<void(const std::string& note)> note;
};

/// Owns the renderer, and turns passes into frames. Lives on the drawing thread, with its OpenGL context current.
class Painter {
public:
    /// Throws DeviceError if the device cannot be opened.
    Painter(DeviceRequest device, SwapChains& chains, Mailbox& mailbox, const DrawingEvents& events, const Log& log);
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter();

    /// For a task, which may draw anything with it.
    [[nodiscard]] Renderer& renderer() {
        film_.forget();
        return *renderer_;
    }

    /// If it throws, the old device stays.
    void switch_device(const std::string& backend, std::optional<int> index);

    /// Draws with it from now on, on later devices too. If it cannot be loaded the user is told, and nothing changes.
    void load_kernel(const std::filesystem::path& path);

    /// Draws the pass after `before`, or without it the first, and publishes the frame. If the device fails, another
    /// back end takes over. Returns nothing if none can. Throws Cancelled.
    std::optional<Pass> paint(const std::shared_ptr<const FrameRequest>& request, const std::optional<Pass>& before,
                              Progress& progress);

private:
    [[nodiscard]] OpenedRenderer open(const std::string& backend, std::optional<int> index) const;
    void adopt(OpenedRenderer opened);
    void reset_planners();
    void report_device();
    Pass plan(const FrameRequest& request, const std::optional<Pass>& before);
    Pass draw_best(const std::shared_ptr<const FrameRequest>& request, const std::optional<Pass>& before,
                   Progress& progress);
    Pass draw(const std::shared_ptr<const FrameRequest>& request, Pass pass, bool refines, Progress& progress);
    void post_note(std::string note);
    bool hand_over(const FrameRequest& request, std::vector<std::string>& untried, Progress& progress);

    std::optional<int> cores_;
    std::optional<std::filesystem::path> kernel_;
    SwapChains& chains_;
    Mailbox& mailbox_;
    const DrawingEvents& events_;
    const Log& log_;
    std::unique_ptr<Renderer> renderer_;
    DeviceState device_;
    Clock::time_point device_reported_;
    std::array<PassPlanner, view_count> planners_;
    std::uint64_t planned_epoch_ = 0;
    bool planned_paths_ = false;
    FilmMemory film_;
};

}  // namespace raylume::viewer
