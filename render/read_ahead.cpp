#include "render/read_ahead.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace raylume {
namespace {

constexpr std::uint64_t most_bytes = 1U << 30U;

/// No texel is larger than a float.
std::uint64_t most_texel_bytes(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    const std::size_t each =
        layer.kind == VolumeKind::scalar ? std::min(size_of(info.type), sizeof(float)) : sizeof(float);
    return static_cast<std::uint64_t>(voxel_count(info.size)) * each;
}

}  // namespace

void ReadAhead::expect(std::span<const Layer> layers) {
    // Fresh pages cost more than the reading does, so the memory is passed on.
    std::vector<std::vector<std::byte>> memories;
    readings_.remove_if([&](Reading& reading) {
        const bool is_wanted =
            std::ranges::any_of(layers, [&](const Layer& layer) { return same_voxels(layer, reading.layer); });
        if (is_wanted && reading.done.valid()) return false;
        reading.progress.cancel();
        if (reading.done.valid()) reading.done.wait();
        memories.insert(memories.begin(), std::move(reading.memory));
        return true;
    });

    std::uint64_t bytes = 0;
    for (const Layer& layer : layers) {
        bytes += most_texel_bytes(layer);
        if (bytes > most_bytes) return;
        if (std::ranges::any_of(readings_, [&](const Reading& one) { return same_voxels(one.layer, layer); })) continue;
        if (memories.empty()) memories.emplace_back();
        start(layer, std::move(memories.back()));
        memories.pop_back();
    }
}

void ReadAhead::start(const Layer& layer, std::vector<std::byte> memory) {
    Reading& reading = readings_.emplace_back();
    reading.layer = layer;
    reading.memory = std::move(memory);
    reading.done = std::async(std::launch::async, [&reading] {
        Texels& texels = reading.texels.emplace(reading.layer, reading.progress);
        reading.memory.resize(texels.bytes());
        texels.convert_into(reading.memory);
    });
}

void ReadAhead::keep_only_for(const Scene& scene) {
    readings_.remove_if([&](const Reading& reading) {
        return std::ranges::none_of(scene.volumes,
                                    [&](const Layer& layer) { return same_series(layer, reading.layer); });
    });
}

Texels* ReadAhead::await(const Layer& layer, Progress& progress) {
    const auto reading = std::ranges::find_if(
        readings_, [&](const Reading& one) { return one.done.valid() && same_voxels(one.layer, layer); });
    if (reading == readings_.end()) return nullptr;
    while (reading->done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        progress.throw_if_cancelled();
    }
    reading->done.get();
    return &*reading->texels;
}

}  // namespace raylume
