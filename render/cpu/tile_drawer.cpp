#include "render/cpu/tile_drawer.h"

#include <cstring>

#include "render/cpu/bricked_programs.h"
#include "render/cpu/cpu_store.h"
#include "render/cpu/part_pass.h"
#include "render/cpu/path_passes.h"
#include "render/cpu/sphere_finder.h"

namespace raylume::cpu {
namespace {

/// A slice's pixel is a few fetches, so calls would be most of its time.
[[gnu::flatten]] glm::vec4 slice_pixel(rays::Resources& resources, int x, int y) {
    return rays::Code<PROGRAM_SLICE, true>::pixel_colour(resources, x, y);
}

template <int... programs>
auto pixel_function(int program, std::integer_sequence<int, programs...> /*all*/) {
    return std::array{programs == PROGRAM_SLICE ? slice_pixel : rays::Code<programs, true>::pixel_colour...}.at(
        program);
}

template <int... passes>
auto pass_function(int program, std::integer_sequence<int, passes...> /*all*/) {
    return std::array{rays::Code<FIRST_PASS + passes, true>::run_pass...}.at(program - FIRST_PASS);
}

/// Keeps, in their order, the spheres that a ray of the box may meet.
void cull_spheres(rays::Resources& resources, const PixelRect& box, const SphereArrays& all, SphereArrays& kept) {
    kept.shapes.clear();
    kept.colours.clear();
    if (all.shapes.empty()) return;
    const glm::ivec2 half = glm::ivec2(box.width, box.height) / 2;
    const Shared::Cone cone =
        Shared::cone_around(resources, box.left + half.x, box.top + half.y, glm::length(glm::vec2(half)));
    for (std::size_t i = 0; i < all.shapes.size(); ++i) {
        if (!Shared::cone_meets(cone, all.shapes[i])) continue;
        kept.shapes.push_back(all.shapes[i]);
        kept.colours.push_back(all.colours[i]);
    }
}

}  // namespace

TileDrawer::TileDrawer(const Launch& launch, const SphereArrays& spheres, Loops loops, Image& image,
                       std::span<glm::vec4> means)
    : spheres_(spheres),
      image_(image),
      means_(means),
      program_(launch.program),
      bricked_(launch.bricked),
      loops_(loops),
      culls_(loops == Loops::packets && program_ < FIRST_PASS && launch.frame.spheres_in_tiles != 0),
      frame_(launch.frame),
      resources_{frame_, {}, culls_ ? &block_spheres_ : &spheres} {
    for (std::size_t i = 0; i < launch.volumes.size(); ++i) {
        resources_.volumes.at(i) = &texture_of(*launch.volumes[i]);
    }
    for (int i = 0; i < STORE_COUNT; ++i) {
        if (const auto* store = static_cast<const CpuStore*>(launch.stores.at(i)))
            resources_.stores.at(i) = store->data();
    }
    if (loops == Loops::packets && !launch.volumes.empty() && !bricked_) {
        packet_loop_ = find_packet_loop(program_, resources_.volumes[0]->voxels);
    }
}

std::uint64_t TileDrawer::draw(const PixelRect& tile) {
    fetches_ = 0;
    if (program_ == PROGRAM_PART) return draw_part(resources_, tile, bricked_, loops_);
    if (program_ >= FIRST_PASS) {
        run_pass(tile);
        return fetches_;
    }
    if (loops_ == Loops::shared) {
        draw_pixels(tile);
        return fetches_;
    }
    if (culls_) cull_spheres(resources_, tile, spheres_, tile_spheres_);
    for (int y = tile.top; y < tile.bottom(); y += packet_side) {
        for (int x = tile.left; x < tile.right(); x += packet_side) {
            const PixelRect block = tile.square_at(x, y, packet_side);
            if (culls_) {
                cull_spheres(resources_, block, tile_spheres_, block_spheres_);
                frame_.sphere_count = static_cast<int>(block_spheres_.shapes.size());
            }
            if (packet_loop_ != nullptr) {
                draw_packet(block);
            } else if (program_ == PROGRAM_SPHERES && frame_.sphere_count == 0) {
                draw_background(block);
            } else {
                draw_pixels(block);
            }
        }
    }
    return fetches_;
}

void TileDrawer::run_pass(const PixelRect& block) {
    const bool finds = program_ == PROGRAM_FIND_SPHERES && (frame_.tree_leaves > 0 || frame_.spheres_in_tiles != 0);
    if (finds && loops_ == Loops::packets) {
        find_spheres(resources_, {block.left, block.top}, {block.right(), block.bottom()});
        return;
    }
    PassFunction pass = bricked_ ? find_bricked_pass(program_) : find_path_pass(program_);
    if (pass == nullptr) pass = pass_function(program_, std::make_integer_sequence<int, PROGRAM_COUNT - FIRST_PASS>());
    for (int y = block.top; y < block.bottom(); ++y) {
        for (int x = block.left; x < block.right(); ++x) {
            resources_.fetches = 0;
            pass(resources_, x, y);
            fetches_ += resources_.fetches;
        }
    }
}

void TileDrawer::draw_pixels(const PixelRect& block) {
    const auto pixel_colour = bricked_ ? find_bricked_program(program_)
                                       : pixel_function(program_, std::make_integer_sequence<int, FIRST_PASS>());
    for (int y = block.top; y < block.bottom(); ++y) {
        for (int x = block.left; x < block.right(); ++x) {
            resources_.fetches = 0;
            const glm::vec4 colour = pixel_colour(resources_, x, y);
            store(x, y, colour, resources_.fetches);
        }
    }
}

/// For a block that shows nothing, and so has one colour.
void TileDrawer::draw_background(const PixelRect& block) {
    resources_.fetches = 0;
    const glm::vec4 colour = rays::Code<PROGRAM_SPHERES, true>::pixel_colour(resources_, block.left, block.top);
    for (int y = block.top; y < block.bottom(); ++y) {
        for (int x = block.left; x < block.right(); ++x) store(x, y, colour, 0);
    }
}

/// pixel_colour in render/rays/pixel.h, with the loop through the volume taken out and run for all rays at once.
void TileDrawer::draw_packet(const PixelRect& block) {
    const auto lane_of = [&](int x, int y) { return (y - block.top) * packet_side + x - block.left; };
    Packet packet{};
    packet.light_volume = reinterpret_cast<const std::int32_t*>(resources_.stores[STORE_GRIDS]);
    std::array<Shared::Hit, packet_rays> behind{};
    for (int y = block.top; y < block.bottom(); ++y) {
        for (int x = block.left; x < block.right(); ++x) {
            const Shared::Ray ray = Shared::camera_ray(resources_, x, y);
            const Shared::Hit hit = Shared::spheres_at(resources_, ray, x, y);
            const Shared::Span span = Shared::unclipped_span(resources_, ray, hit.depth);
            packet.set_track(lane_of(x, y), Shared::layer_track(resources_, 0, ray, span));
            behind[lane_of(x, y)] = hit;
        }
    }
    packet_loop_(frame_, *resources_.volumes[0], packet);
    for (int y = block.top; y < block.bottom(); ++y) {
        for (int x = block.left; x < block.right(); ++x) {
            const int lane = lane_of(x, y);
            const Shared::Gathered gathered = packet.gathered(lane);
            glm::vec4 colour = Shared::over_hit(resources_, gathered, behind[lane], frame_.mode == MODE_DVR);
            if (frame_.heat_map != 0) colour = Shared::heat_colour(packet.fetches[lane]);
            store(x, y, glm::clamp(colour, 0.0F, 1.0F), packet.fetches[lane]);
        }
    }
}

[[gnu::flatten]] void TileDrawer::store(int x, int y, glm::vec4 colour, int fetches) {
    const std::size_t pixel = static_cast<std::size_t>(y) * frame_.width + x;
    if (frame_.keep_samples != 0) colour = means_[pixel] = glm::mix(means_[pixel], colour, frame_.sample_weight);
    const glm::vec<4, std::uint8_t> levels(Shared::pixel_levels(resources_, colour));
    std::memcpy(&image_.rgba[4 * pixel], &levels, sizeof levels);
    fetches_ += fetches;
}

}  // namespace raylume::cpu
