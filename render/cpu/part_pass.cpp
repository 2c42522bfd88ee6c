#include "render/cpu/part_pass.h"

namespace raylume::cpu {
namespace {

using Code = rays::Code<PROGRAM_PART, true>;

Shared::Track shared_track(const Code::Track& track) {
    return {track.start, track.pace, track.segments, track.segment_length, track.enter};
}

void keep_lane(rays::Resources& resources, const Packet& packet, int lane, const glm::ivec2& pixel, float depth) {
    const Shared::Gathered gathered = packet.gathered(lane);
    const float rise = packet.rise[lane];
    if (resources.frame.mode == MODE_DVR) {
        Code::keep_light(resources, pixel.x, pixel.y, {gathered.light, gathered.through}, depth);
    } else if (!(packet.segments[lane] > 0 && rise > -FAR_AWAY)) {
        Code::keep_nothing(resources, 0, pixel.x, pixel.y);
    } else if (resources.frame.mode == MODE_AVERAGE) {
        Code::keep_mean(resources, 0, pixel.x, pixel.y, {0, 0, 0, rise},
                        packet.covered[lane] * packet.segment_length[lane]);
    } else {
        Code::keep_fragment(resources, 0, pixel.x, pixel.y, {gathered.light, 1 - gathered.through},
                            Code::key_of_extreme(resources, 0, rise));
    }
}

/// draw_part in render/rays/part.h, with the loop through the volume taken out and run for all rays at once.
[[gnu::flatten]] std::uint64_t draw_packet(rays::Resources& resources, const PixelRect& square, PacketLoop loop) {
    const auto lane_of = [&](int x, int y) { return (y - square.top) * packet_side + x - square.left; };
    Packet packet{};
    Packet::Floats depths{};
    for (int y = square.top; y < square.bottom(); ++y) {
        for (int x = square.left; x < square.right(); ++x) {
            const Code::Ray ray = Code::camera_ray(resources, x, y);
            const Code::Hit hit = Code::spheres_at(resources, ray, x, y);
            Code::keep_solid(resources, x, y, hit);
            const Code::Span unclipped = Code::unclipped_span(resources, ray, hit.depth);
            const Code::Span block = Code::block_span(resources, ray);
            if (!(block.enter < block.leave)) continue;
            const Code::Track track = Code::own_track(resources, 0, ray, unclipped, block);
            const int lane = lane_of(x, y);
            packet.set_track(lane, shared_track(track));
            depths[lane] = track.enter;
            if (resources.frame.mode == MODE_AVERAGE && track.segments > 0) {
                packet.averaged[lane] = Code::whole_length(resources, 0, ray, unclipped);
            }
        }
    }
    loop(resources.frame, *resources.volumes[0], packet);
    std::uint64_t fetches = 0;
    for (int y = square.top; y < square.bottom(); ++y) {
        for (int x = square.left; x < square.right(); ++x) {
            keep_lane(resources, packet, lane_of(x, y), {x, y}, depths[lane_of(x, y)]);
            fetches += packet.fetches[lane_of(x, y)];
        }
    }
    return fetches;
}

}  // namespace

std::uint64_t draw_part(rays::Resources& resources, const PixelRect& tile, bool bricked, Loops loops) {
    const auto plain_program = static_cast<int>(resources.frame.pass_values[5].z);
    const PacketLoop loop =
        bricked || loops != Loops::packets ? nullptr : find_packet_loop(plain_program, resources.volumes[0]->voxels);
    const auto pass = bricked ? rays::Code<PROGRAM_PART, true, true>::run_pass : Code::run_pass;
    const int side = loop != nullptr ? packet_side : 1;
    std::uint64_t fetches = 0;
    for (int y = tile.top; y < tile.bottom(); y += side) {
        for (int x = tile.left; x < tile.right(); x += side) {
            if (loop != nullptr) {
                fetches += draw_packet(resources, tile.square_at(x, y, side), loop);
            } else {
                resources.fetches = 0;
                pass(resources, x, y);
                fetches += resources.fetches;
            }
        }
    }
    return fetches;
}

}  // namespace raylume::cpu
