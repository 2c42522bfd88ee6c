#pragma once
// Direct-send compositing: row y of the picture belongs to rank y % N, which so gets an even share of every block.
#include "app/ranks/blocks.h"
#include "app/ranks/team.h"
#include "scene/image.h"

namespace raylume::ranks {

/// Addresses each row of a part to its rank, without the empty fragments at its ends.
void pack_part(std::span<const Fragment> fragments, const PixelRect& covered, int ranks, Parcels& parcels);

/// Turns the fragments of one rank's rows within a band of the picture into pixels.
class Compositor {
public:
    /// The scene must last as long.
    Compositor(const Scene& scene, const DrawOptions& options, const PixelRect& band, int rank, int ranks);

    /// Takes what all ranks have packed for this one, one sample after the other. With the last of `options.samples` it
    /// fills `levels`, which has level_bytes(), with the rank's rows of RGBA8.
    void add_sample(const Parcels& parcels, std::span<std::byte> levels);

    [[nodiscard]] std::size_t level_bytes() const;

private:
    const Scene& scene_;
    DrawOptions options_;
    PixelRect band_;
    int ranks_;
    int first_row_;
    int rows_;
    int samples_done_ = 0;
    std::vector<glm::vec4> means_;
};

/// Puts every rank's rows of a band in their places. The band spans the image, whose top row is `top` in the picture.
void unpack_levels(const Parcels& parcels, int ranks, const PixelRect& band, int top, Image& image);

}  // namespace raylume::ranks
