// Highway compiles this file, and so the files in lanes/, once for each kind of vector register.
#include "render/cpu/packets.h"

#include <numbers>

// SSE has no gathers, and SVE's vectors cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/packets.cpp"
#include <hwy/foreach_target.h>
// The rest follows foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raylume::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

PacketLoop loop_for(int /*program*/, const VoxelGrid& /*voxels*/) { return nullptr; }
const char* target_name() { return "no vectors"; }

#else

// clang-format off
#include "render/cpu/lanes/lanes.h"
#include "render/cpu/lanes/fetch.h"
#include "render/cpu/lanes/steps.h"
#include "render/cpu/lanes/shading.h"
#include "render/cpu/lanes/transfer.h"
#include "render/cpu/lanes/light_volume.h"
#include "render/cpu/lanes/dvr.h"
#include "render/cpu/lanes/projection.h"
// clang-format on

template <typename Texel, int program>
HWY_FLATTEN void run_packet(const rays::Frame& frame, const CpuVolume& volume, Packet& packet) {
    for (std::size_t first = 0; first < packet_rays; first += hn::Lanes(floats)) {
        const Tracks tracks = load_tracks(packet, first);
        Gathered gathered = nothing_gathered();
        if (any(tracks.segments > all(0))) {
            Sampler<Texel> sampler = sampler_of<Texel>(volume.voxels, tracks);
            if constexpr (program == PROGRAM_EXTREME) {
                const Floats rise = find_extreme(frame, volume, sampler, tracks);
                hn::Store(rise, floats, &packet.rise[first]);
                gathered = projected(frame, volume, rise);
            } else if constexpr (program == PROGRAM_AVERAGE) {
                Floats covered = all(0);
                const Floats rise =
                    find_average(frame, volume, sampler, tracks, hn::Load(floats, &packet.averaged[first]), covered);
                hn::Store(rise, floats, &packet.rise[first]);
                hn::Store(covered, floats, &packet.covered[first]);
                gathered = projected(frame, volume, rise);
            } else if constexpr (program == PROGRAM_LIT) {
                gathered = frame.layers[0].shading != 0
                               ? march_layer<true, true>(frame, volume, sampler, tracks, packet.light_volume)
                               : march_layer<false, true>(frame, volume, sampler, tracks, packet.light_volume);
            } else {
                constexpr bool shading = program == PROGRAM_DVR_SHADED;
                gathered = march_layer<shading, false>(frame, volume, sampler, tracks, nullptr);
            }
            hn::Store(sampler.fetches, ints, &packet.fetches[first]);
        }
        store(gathered, packet, first);
    }
}

template <typename Texel>
PacketLoop loop_over(int program) {
    switch (program) {
        case PROGRAM_DVR:
            return run_packet<Texel, PROGRAM_DVR>;
        case PROGRAM_DVR_SHADED:
            return run_packet<Texel, PROGRAM_DVR_SHADED>;
        case PROGRAM_LIT:
            return run_packet<Texel, PROGRAM_LIT>;
        case PROGRAM_EXTREME:
            return run_packet<Texel, PROGRAM_EXTREME>;
        case PROGRAM_AVERAGE:
            return run_packet<Texel, PROGRAM_AVERAGE>;
        default:
            return nullptr;
    }
}

PacketLoop loop_for(int program, const VoxelGrid& voxels) {
    if (slices_in_reach(voxels) < std::min<std::int64_t>(2 * segment_slices + 2, voxels.size()[2])) return nullptr;
    switch (voxels.format()) {
        case TexelFormat::unorm8:
            return loop_over<std::uint8_t>(program);
        case TexelFormat::unorm16:
            return loop_over<std::uint16_t>(program);
        case TexelFormat::float16:
            return loop_over<Half>(program);
        case TexelFormat::float32:
            return loop_over<float>(program);
        case TexelFormat::rgba8:
            break;
    }
    return nullptr;
}

const char* target_name() { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

#endif

}  // namespace raylume::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raylume::cpu {

HWY_EXPORT(loop_for);
HWY_EXPORT(target_name);

PacketLoop find_packet_loop(int program, const VoxelGrid& voxels) {
    return HWY_DYNAMIC_DISPATCH(loop_for)(program, voxels);
}

const char* vector_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace raylume::cpu
#endif
