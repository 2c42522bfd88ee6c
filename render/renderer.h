#pragma once
#include <filesystem>
#include <glm/vec4.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/canvas.h"
#include "render/device_info.h"
#include "render/draw_options.h"
#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

class Device;
struct BlockPart;

/// Draws scenes on one device. It compares each scene with the one before, and uploads or rebuilds only what differs.
/// Make, use and destroy it on one thread.
class Renderer {
public:
    explicit Renderer(std::unique_ptr<Device> device);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    virtual ~Renderer();

    [[nodiscard]] const DeviceInfo& device_info() const;
    [[nodiscard]] MemoryUse memory_use() const;

    /// The most spheres that SphereMemory::constant can hold.
    [[nodiscard]] std::int64_t constant_sphere_limit() const;

    [[nodiscard]] virtual std::unique_ptr<Canvas> make_canvas(int width, int height);

    /// A canvas that draws straight into the viewer's surface, whose OpenGL context must be current whenever the
    /// canvas is used or destroyed. Throws DeviceError with the reason if it cannot: use make_canvas() then.
    [[nodiscard]] std::unique_ptr<Canvas> share_canvas(const WindowSurface& surface);

    /// Returns when the frame is finished. `progress` follows uploads, and cancels between launches.
    /// Throws Error if the scene cannot be drawn here; other scenes still can, unless the device is lost.
    virtual FrameReport draw(const Scene& uncut, const DrawOptions& options, Canvas& canvas, Progress& progress);

    /// Draws a picture and copies it to the host.
    Image render(const Scene& scene, int width, int height, const DrawOptions& options = {});

    /// What the user should be told of the frames since the last call, such as that the budget was lowered.
    [[nodiscard]] virtual std::vector<std::string> take_notes();

    /// The last picture drawn in path mode, before tone mapping: denoised if the scene says so, times the exposure,
    /// over the background unless that was transparent. Throws Error if the last picture was of another mode.
    [[nodiscard]] virtual LinearImage linear_picture() const;

    /// Draws with a CUDA module of the user's (cubin, fatbin or PTX) from now on: see docs/kernels.md. Each call reads
    /// the file anew. Throws FileError if it cannot be used, and then what drew before still does.
    void load_kernel(const std::filesystem::path& path);
    void use_builtin_kernel();

protected:
    // For a renderer that shares its pictures with those of other processes.

    /// Takes over the other's device.
    Renderer(Renderer&& other) noexcept;

    /// Draws sample `options.first_sample` of `options.tile`. The scene's layers need only reach around the block, and
    /// nothing of them is still to be erased. Any canvas of this device's will do: it is left alone.
    FrameReport draw_part(const Scene& scene, const BlockPart& part, const DrawOptions& options, Canvas& canvas,
                          Progress& progress);

    /// The means of path mode's samples: the planes before FILM_DENOISER in render/rays/frame.h.
    void read_film(std::span<glm::vec4> planes) const;
    /// The next call of draw() may then add to them, or with no samples only develop them.
    void write_film(const Scene& scene, const Canvas& canvas, std::span<const glm::vec4> planes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace raylume
