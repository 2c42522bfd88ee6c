#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "render/canvas.h"
#include "render/device_info.h"
#include "render/draw_options.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

class Device;

/// Draws scenes on one device. It compares each scene with the one before, and uploads or rebuilds only what differs.
/// Make, use and destroy it on one thread.
class Renderer {
public:
    explicit Renderer(std::unique_ptr<Device> device);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    [[nodiscard]] const DeviceInfo& device_info() const;
    [[nodiscard]] MemoryUse memory_use() const;

    /// The most spheres that SphereMemory::constant can hold.
    [[nodiscard]] std::int64_t constant_sphere_limit() const;

    [[nodiscard]] std::unique_ptr<Canvas> make_canvas(int width, int height);

    /// A canvas that draws straight into the viewer's surface, whose OpenGL context must be current whenever the
    /// canvas is used or destroyed. Throws DeviceError with the reason if it cannot: use make_canvas() then.
    [[nodiscard]] std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface);

    /// Returns when the frame is finished. `progress` follows uploads, and cancels between launches.
    /// Throws Error if the scene cannot be drawn here; other scenes still can, unless the device is lost.
    FrameReport draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress);

    /// Draws a picture and copies it to the host.
    Image render(const Scene& scene, int width, int height, const DrawOptions& options = {});

    /// What the user should be told of the frames since the last call, such as that the budget was lowered.
    [[nodiscard]] std::vector<std::string> take_notes();

    /// The last picture drawn in path mode, before tone mapping: denoised if the scene says so, times the exposure,
    /// over the background unless that was transparent. Throws Error if the last picture was of another mode.
    [[nodiscard]] LinearImage linear_picture() const;

    /// Draws with a CUDA module of the user's (cubin, fatbin or PTX) from now on: see docs/kernels.md. Each call reads
    /// the file anew. Throws FileError if it cannot be used, and then what drew before still does.
    void load_kernel(const std::filesystem::path& path);
    void use_builtin_kernel();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace raylume
