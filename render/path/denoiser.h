#pragma once
#include <array>
#include <optional>

#include "render/draw_options.h"
#include "render/pass_runner.h"

namespace raylume {

/// A denoised pixel depends on none that is further away than this along either axis.
inline constexpr int denoiser_reach = 36;

/// Filters the film of path mode: see render/rays/denoise.h.
class Denoiser {
public:
    /// How many the film must have.
    static int film_planes(const Scene& scene, const DrawOptions& options);

    /// Call it when the film is made anew.
    void forget() { history_.reset(); }

    /// `passes` has the film with the samples that `options` asks for. Returns the plane to show.
    int run(const Scene& scene, const DrawOptions& options, PassRunner& passes);

private:
    /// What the film's history was gathered for.
    struct History {
        Scene scene;  ///< Without its camera.
        DrawOptions options;
        std::array<glm::vec4, 4> view;
        bool carried = false;  ///< The film holds what an earlier view gave this one.
    };

    void gather(const Scene& scene, const DrawOptions& options, PassRunner& passes);

    std::optional<History> history_;
};

}  // namespace raylume
