#include "render/layer_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "render/slice_settings.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::uint64_t gradient_bytes_per_voxel = 4;

bool same_voxels(const Layer& a, const Layer& b) {
    return a.voxels == b.voxels && a.kind == b.kind && a.channel == b.channel && a.frame == b.frame;
}

double mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

void check_fits(const Layer& layer, const DeviceInfo& device) {
    const VolumeInfo& info = layer.voxels->info();
    const std::int64_t channels = layer.kind == VolumeKind::rgb ? 3 : 1;
    if (layer.channel < 0 || layer.channel + channels > info.channels || layer.frame < 0 ||
        layer.frame >= info.frames) {
        throw FileError(layer.path,
                        fmt::format("has no {} {} in frame {}", channels == 3 ? "three channels from" : "channel",
                                    layer.channel, layer.frame));
    }
    const auto [x, y, z] = info.size;
    if (std::max({x, y, z}) > device.largest_3d_texture) {
        throw FileError(layer.path,
                        fmt::format("{}x{}x{} voxels are too many for {} ({}), which takes {} along an axis", x, y, z,
                                    device.name, device.backend, device.largest_3d_texture));
    }
    if (cell_count(layer_grid(layer)) > std::numeric_limits<int>::max()) {
        throw FileError(layer.path, fmt::format("{}x{}x{} voxels are too many to draw at once", x, y, z));
    }
}

int single_layer_program(const Layer& layer, Mode mode) {
    if (layer.kind != VolumeKind::scalar) return PROGRAM_GENERAL;
    switch (mode) {
        case Mode::dvr:
        case Mode::path:
            if (!layer.transfer.gradient.empty()) return PROGRAM_GENERAL;
            return layer.shading && mode == Mode::dvr ? PROGRAM_DVR_SHADED : PROGRAM_DVR;
        case Mode::mip:
        case Mode::minip:
            return PROGRAM_EXTREME;
        case Mode::average:
            return PROGRAM_AVERAGE;
        case Mode::iso:
            break;
    }
    return PROGRAM_ISO;
}

bool needs_full_program(const rays::Frame& frame) {
    return frame.cut_faces != 0 ||
           std::any_of(frame.layers, frame.layers + frame.layer_count,
                       [](const rays::LayerFrame& layer) { return layer.cubic != 0 || layer.shell != 0; });
}

}  // namespace

std::uint64_t LayerCache::Entry::voxel_bytes() const {
    return static_cast<std::uint64_t>(voxel_count(layer.voxels->info().size)) * size_of(format);
}

std::uint64_t LayerCache::bytes() const {
    std::uint64_t total = 0;
    for (const Entry& entry : entries_) total += entry.volume->bytes();
    return total;
}

const TransferTables& LayerCache::tables_of(const DeviceVolume& volume) const {
    return std::ranges::find(entries_, &volume, [](const Entry& entry) { return entry.volume.get(); })->tables;
}

/// Finds each visible layer's entry, or null, and frees the entries that no visible layer needs.
std::vector<LayerCache::Entry*> LayerCache::match(const Scene& scene) {
    std::list<Entry> spare = std::exchange(entries_, {});
    std::vector<Entry*> matches;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        const auto found = std::ranges::find_if(spare, [&](const Entry& e) { return same_voxels(e.layer, layer); });
        matches.push_back(found == spare.end() ? nullptr : &*found);
        if (found != spare.end()) entries_.splice(entries_.end(), spare, found);
    }
    return matches;
}

void LayerCache::check_budget(const Layer& layer, std::uint64_t needed, std::optional<std::uint64_t> budget) const {
    const std::uint64_t memory = device_.info().memory_bytes;
    if (budget && needed > *budget) {
        throw FileError(layer.path, fmt::format("the scene's voxels need {:.6g} MiB, and the budget is {:.6g} MiB",
                                                mebibytes(needed), mebibytes(*budget)));
    }
    if (memory > 0 && needed > memory) {
        throw FileError(layer.path, fmt::format("the scene's voxels need {:.0f} MiB, and {} has {:.0f} MiB",
                                                mebibytes(needed), device_.info().name, mebibytes(memory)));
    }
}

LayerCache::Entry& LayerCache::upload(const Layer& layer, std::optional<std::uint64_t> budget, std::uint64_t taken,
                                      Progress& progress) {
    check_fits(layer, device_.info());
    Texels texels(layer, progress);
    check_budget(layer, taken + texels.bytes(), budget);
    drop_gradients();
    rays::Frame frame{};
    frame.layers[0] = layer_grid(layer);
    try {
        std::unique_ptr<DeviceVolume> volume = device_.upload(texels, frame);
        return entries_.emplace_back(
            Entry{.layer = layer, .volume = std::move(volume), .format = texels.format(), .meaning = texels.meaning()});
    } catch (const DeviceError& error) {
        throw DeviceError(fmt::format("{}: {}", layer.path.string(), error.what()));
    }
}

rays::LayerFrame LayerCache::refresh(Entry& entry, const Layer& layer, Mode mode, const SceneSpace& space) {
    const bool shell = layer.shell && (mode == Mode::dvr || mode == Mode::path);
    if (mode == Mode::path) mode = Mode::dvr;
    if (shell) mode = Mode::iso;
    entry.layer.slice = layer.slice;  // No table depends on it.
    const bool stale = entry.mode != mode || entry.layer != layer;
    if (stale) {
        entry.mode.reset();
        entry.tables = make_transfer_tables(layer.transfer, entry.meaning, mode);
    }
    rays::LayerFrame settings = layer_settings(layer, mode, space, entry.format, entry.meaning, entry.tables);
    settings.shell = shell ? 1 : 0;
    if (stale) {
        rays::Frame frame{};
        frame.mode = static_cast<int>(mode);
        frame.layers[0] = settings;
        entry.volume->classify(frame, entry.tables);
        entry.layer = layer;
        entry.mode = mode;
    }
    return settings;
}

void LayerCache::drop_gradients() {
    for (Entry& entry : entries_) {
        entry.volume->drop_gradients();
        entry.gradients = Gradients::absent;
    }
}

bool LayerCache::use_gradients(Entry& entry, const rays::Frame& frame, std::optional<std::uint64_t> budget) {
    const std::uint64_t needed = entry.voxel_bytes() / size_of(entry.format) * gradient_bytes_per_voxel;
    // Caches stay within twice the voxels. Next to a gap the local range, which scales the cache, is unknown.
    const bool allowed = needed <= 2 * entry.voxel_bytes() && !entry.meaning.has_gaps;
    if (entry.gradients == Gradients::absent && allowed && (!budget || bytes() + needed <= *budget)) {
        entry.gradients = entry.volume->cache_gradients(frame) ? Gradients::cached : Gradients::declined;
    }
    return entry.gradients == Gradients::cached;
}

void LayerCache::prepare(const Scene& scene, const SceneSpace& space, std::optional<std::uint64_t> budget,
                         Launch& launch, Progress& progress) {
    const std::vector<Entry*> matches = match(scene);
    if (matches.size() > most_visible_layers) {
        throw Error(fmt::format("{} volumes are visible, and the most is {}", matches.size(), most_visible_layers));
    }
    if (budget && bytes() > *budget) drop_gradients();

    std::uint64_t taken = 0;
    Entry* entry = nullptr;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        entry = matches[launch.volumes.size()];
        if (entry == nullptr) entry = &upload(layer, budget, taken, progress);
        taken += entry->voxel_bytes();
        check_budget(layer, taken, budget);
        rays::LayerFrame& settings = launch.frame.layers[launch.frame.layer_count++];
        // A slice reads only colours from the tables, and leaves them as the 3D view needs them.
        const bool serves = scene.slices.shown && entry->mode && entry->layer.transfer == layer.transfer;
        settings = serves ? layer_settings(layer, *entry->mode, space, entry->format, entry->meaning, entry->tables)
                          : refresh(*entry, layer, scene.mode, space);
        if (shows_sliced_data(scene)) set_slice_look(settings, layer, scene.slices, entry->meaning);
        launch.volumes.push_back(entry->volume.get());
    }

    if (scene.slices.shown) {
        launch.program = PROGRAM_SLICE;
    } else if (entry == nullptr) {
        launch.program = PROGRAM_SPHERES;
    } else {
        launch.program = matches.size() > 1 ? PROGRAM_GENERAL : single_layer_program(entry->layer, scene.mode);
        if (needs_full_program(launch.frame)) launch.program = PROGRAM_FULL;
        if (launch.program == PROGRAM_DVR_SHADED && use_gradients(*entry, launch.frame, budget)) {
            launch.program = PROGRAM_DVR_CACHED;
        }
    }
}

}  // namespace raylume
