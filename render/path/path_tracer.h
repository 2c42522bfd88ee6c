#pragma once
#include "render/path/bricked_paths.h"
#include "render/path/denoiser.h"
#include "render/path/light_store.h"
#include "render/path/majorant_grids.h"

namespace raylume {

/// Draws in path mode: adds samples to the film, and shows that in the canvas.
class PathTracer {
public:
    /// A path is followed no further, whatever the scene asks for.
    static constexpr int most_bounces_followed = 4096;

    PathTracer(Device& device, LayerCache& layers)
        : device_(device), layers_(layers), majorants_(device), lights_(device), bricked_(layers.bricks()) {}

    /// `launch` has the scene's camera, spheres and layers. `sphere_work` is the most that one ray's spheres can cost,
    /// in fetches. Adds to the report.
    void draw(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch launch,
              double sphere_work, Canvas& canvas, Progress& progress, FrameReport& report);

    /// See Renderer::linear_picture().
    [[nodiscard]] LinearImage linear_picture() const;

    /// See Renderer::read_film() and write_film().
    void read_film(std::span<glm::vec4> planes) const;
    void write_film(const Scene& scene, const glm::ivec2& size, std::span<const glm::vec4> planes);

    [[nodiscard]] std::uint64_t bytes() const;
    [[nodiscard]] std::optional<std::string> take_note() { return bricked_.take_note(); }

private:
    void prepare_film(int film_planes, const DrawOptions& options, Launch& launch);
    void add_samples(const PixelRect& part, int first, int end, Launch& launch, double sphere_work, Canvas& canvas,
                     Progress& progress, FrameReport& report);
    void develop(const Scene& scene, const DrawOptions& options, Launch& launch, Canvas& canvas, Progress& progress,
                 FrameReport& report);

    Device& device_;
    LayerCache& layers_;
    MajorantGrids majorants_;
    LightStore lights_;
    BrickedPaths bricked_;
    Denoiser denoiser_;
    std::unique_ptr<DeviceStore> film_;
    glm::ivec2 film_size_{0};
    double slowest_pixel_ms_ = 1e-9;    ///< For one sample, in the slowest band of the last.
    std::uint32_t restarts_ = 0;        ///< In a row that may reuse history. Each has samples of its own.
    std::optional<rays::Frame> shown_;  ///< What the last picture was developed with.
};

}  // namespace raylume
