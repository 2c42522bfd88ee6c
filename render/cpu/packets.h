#pragma once
#include "render/cpu/prelude.h"

namespace raylume::cpu {

/// The parts of the ray code that no program changes.
using Shared = rays::Code<PROGRAM_GENERAL, true>;

inline constexpr int packet_side = 4;
inline constexpr int packet_rays = packet_side * packet_side;

/// The rays of a square of pixels, a field at a time, as vector registers take them. It starts as zeros.
struct alignas(64) Packet {
    using Floats = std::array<float, packet_rays>;

    void set_track(int ray, const Shared::Track& track) {
        if (!(track.segments > 0)) return;
        for (int axis = 0; axis < 3; ++axis) {
            start[axis][ray] = track.start[axis];
            pace[axis][ray] = track.pace[axis];
        }
        segments[ray] = track.segments;
        segment_length[ray] = track.segment_length;
        averaged[ray] = track.segments * track.segment_length;
    }

    [[nodiscard]] Shared::Gathered gathered(int ray) const {
        return {{light[0][ray], light[1][ray], light[2][ray]}, through[ray]};
    }

    std::array<Floats, 3> start;
    std::array<Floats, 3> pace;
    Floats segments;
    Floats segment_length;
    Floats averaged;  ///< See sum_along in render/rays/projection.h.

    std::array<Floats, 3> light;
    Floats through;
    Floats rise;     ///< What a projection found, or -FAR_AWAY.
    Floats covered;  ///< The segments that an average is of.
    std::array<std::int32_t, packet_rays> fetches;

    const std::int32_t* light_volume;  ///< STORE_GRIDS, for the program that reads it.
};

/// Follows a packet's tracks through layer 0, and fills in its light, what gets through, and its fetches.
using PacketLoop = void (*)(const rays::Frame& frame, const CpuVolume& volume, Packet& packet);

/// For the best vectors of this processor. Null if the program or the voxels need the shared ray code.
PacketLoop find_packet_loop(int program, const VoxelGrid& voxels);

/// The name of those vectors, such as "AVX2".
const char* vector_target();

}  // namespace raylume::cpu
