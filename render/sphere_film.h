#pragma once
#include <memory>

#include "render/frame_settings.h"

namespace raylume {

/// Whether Scene::shadows asks for more than colour times cosine.
bool spheres_are_lit(const Scene& scene);

/// Runs the passes of render/rays/sphere_film.h, which find and light each pixel's sphere before a band is drawn.
class SphereFilm {
public:
    explicit SphereFilm(Device& device) : device_(device) {}

    /// Decides whether a launch, with its spheres and layers prepared, needs the passes, and sets the frame's light.
    void prepare(const Scene& scene, const SceneSpace& space, Launch& launch);

    /// The most work that a pixel's spheres are likely to be, where one ray is `ray_work`.
    [[nodiscard]] double pixel_work(const rays::Frame& frame, double ray_work) const;

    /// How many rows a band may have.
    [[nodiscard]] static int most_rows(const rays::Frame& frame);

    /// Fills the film for the launch's rows, if it needs one, and binds it. Returns the kernels' time.
    double fill(Launch& launch, int sample, Canvas& canvas);

    [[nodiscard]] std::uint64_t bytes() const { return store_ ? store_->bytes() : 0; }

private:
    Device& device_;
    bool finds_in_tiles_ = false;
    std::unique_ptr<DeviceStore> store_;
};

}  // namespace raylume
