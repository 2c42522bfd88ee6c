#pragma once
#include "render/cpu/cpu_backend.h"
#include "render/cpu/packets.h"
#include "render/pixel_rect.h"

namespace raylume::cpu {

/// Draws tiles of one launch, on one thread.
class TileDrawer {
public:
    /// `means` has a colour for each pixel of the image, if the frame keeps samples.
    TileDrawer(const Launch& launch, const SphereArrays& spheres, Loops loops, Image& image,
               std::span<glm::vec4> means);
    TileDrawer(const TileDrawer&) = delete;
    TileDrawer& operator=(const TileDrawer&) = delete;
    ~TileDrawer() = default;

    /// Returns the number of fetches made.
    std::uint64_t draw(const PixelRect& tile);

private:
    void run_pass(const PixelRect& block);
    void draw_pixels(const PixelRect& block);
    void draw_background(const PixelRect& block);
    void draw_packet(const PixelRect& block);
    void store(int x, int y, glm::vec4 colour, int fetches);

    const SphereArrays& spheres_;
    Image& image_;
    std::span<glm::vec4> means_;
    int program_;
    bool bricked_;
    Loops loops_;
    bool culls_;
    PacketLoop packet_loop_ = nullptr;
    SphereArrays tile_spheres_;
    SphereArrays block_spheres_;
    rays::Frame frame_;  ///< When it culls, its spheres are those of the block being drawn.
    rays::Resources resources_;
    std::uint64_t fetches_ = 0;
};

}  // namespace raylume::cpu
