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

/// Each takes memory on the host too, however small its voxels are.
constexpr std::size_t most_spares = 2048;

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

std::uint64_t LayerCache::shown_bytes() const {
    std::uint64_t total = 0;
    for (const Entry& entry : entries_) total += entry.volume->bytes();
    return total;
}

const TransferTables& LayerCache::tables_of(const DeviceVolume& volume) const {
    return std::ranges::find(entries_, &volume, [](const Entry& entry) { return entry.volume.get(); })->tables;
}

std::uint64_t LayerCache::bytes() const {
    std::uint64_t total = shown_bytes();
    for (const Entry& entry : spares_) total += entry.volume->bytes();
    return total;
}

/// Finds each visible layer's entry, or null. The other entries become spares, or are freed if no layer can come to
/// them.
std::vector<LayerCache::Entry*> LayerCache::match(const Scene& scene) {
    // The frame just shown gives way first: a loop comes back to it last.
    spares_.splice(spares_.begin(), entries_);
    std::vector<Entry*> matches;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        const auto found = std::ranges::find_if(spares_, [&](const Entry& e) { return same_voxels(e.layer, layer); });
        matches.push_back(found == spares_.end() ? nullptr : &*found);
        if (found != spares_.end()) entries_.splice(entries_.end(), spares_, found);
    }

    std::list<Entry> hidden;
    for (auto next = spares_.begin(); next != spares_.end();) {
        const auto spare = next++;
        const auto in_scene = [&](auto same) {
            return std::ranges::any_of(scene.volumes, [&](const Layer& layer) { return same(layer, spare->layer); });
        };
        if (std::exchange(spare->gradients, Gradients::absent) == Gradients::cached) spare->volume->drop_gradients();
        if (in_scene(same_voxels)) {
            hidden.splice(hidden.end(), spares_, spare);
        } else if (!in_scene(same_series)) {
            spares_.erase(spare);
        }
    }
    spares_.splice(spares_.end(), hidden);
    return matches;
}

/// The most to hold in all before spares give way. It leaves room for pictures and for other programs.
std::uint64_t LayerCache::room() const {
    constexpr std::uint64_t without_a_figure = 1U << 30U;
    const DeviceInfo& info = device_.info();
    const MemoryUse use = device_.memory_use();
    if (!info.is_gpu || use.used == 0) {
        const std::uint64_t quarter = info.memory_bytes > 0 ? info.memory_bytes / 4 : without_a_figure;
        return info.is_gpu ? quarter : std::min(quarter, 2 * without_a_figure);
    }
    const std::uint64_t within_reach = bytes() + use.total - use.used;
    return within_reach - std::min(within_reach, use.total / 3);
}

/// Frees spares until `more` bytes fit, or none is left.
void LayerCache::make_room(std::uint64_t more, std::optional<std::uint64_t> budget) {
    if (spares_.empty()) return;
    const std::uint64_t limit = std::min(room(), budget.value_or(std::numeric_limits<std::uint64_t>::max()));
    for (std::uint64_t held = bytes(); !spares_.empty() && (held + more > limit || spares_.size() > most_spares);) {
        held -= spares_.front().volume->bytes();
        spares_.pop_front();
    }
}

/// For each visible layer whose frame is not the one last shown, the frame after that in the same direction.
std::vector<Layer> LayerCache::next_frames(const Scene& scene) const {
    std::vector<Layer> next;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible ||
            std::ranges::any_of(entries_, [&](const Entry& e) { return same_voxels(e.layer, layer); }))
            continue;
        const auto before = std::ranges::find_if(entries_, [&](const Entry& e) { return same_series(e.layer, layer); });
        if (before == entries_.end()) continue;
        const std::int64_t frames = layer.voxels->info().frames;
        const std::int64_t earlier = (layer.frame + frames - 1) % frames;
        const std::int64_t later = (layer.frame + 1) % frames;
        next.push_back(layer);
        next.back().frame = before->layer.frame == later ? earlier : later;
    }
    return next;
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
    std::optional<Texels> unexpected;
    Texels* const expected = ahead_.await(layer, progress);
    Texels& texels = expected != nullptr ? *expected : unexpected.emplace(layer, progress);
    check_budget(layer, taken + texels.bytes(), budget);
    drop_gradients();
    make_room(texels.bytes(), budget);
    rays::Frame frame{};
    frame.layers[0] = layer_grid(layer);
    try {
        std::unique_ptr<DeviceVolume> volume = device_.upload(texels, frame);
        return entries_.emplace_back(
            Entry{.layer = layer, .volume = std::move(volume), .format = texels.format(), .meaning = texels.meaning()});
    } catch (const DeviceError& error) {
        if (spares_.empty()) throw DeviceError(fmt::format("{}: {}", layer.path.string(), error.what()));
    }
    // Not every driver says how much is free.
    spares_.clear();
    return upload(layer, budget, taken, progress);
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
    if (entry.gradients == Gradients::absent && allowed && (!budget || shown_bytes() + needed <= *budget)) {
        make_room(needed, budget);
        entry.gradients = entry.volume->cache_gradients(frame) ? Gradients::cached : Gradients::declined;
    }
    return entry.gradients == Gradients::cached;
}

void LayerCache::prepare(const Scene& scene, const SceneSpace& space, std::optional<std::uint64_t> budget,
                         Launch& launch, Progress& progress) {
    std::vector<Layer> next = next_frames(scene);
    ahead_.keep_only_for(scene);
    const std::vector<Entry*> matches = match(scene);
    if (matches.size() > most_visible_layers) {
        throw Error(fmt::format("{} volumes are visible, and the most is {}", matches.size(), most_visible_layers));
    }
    if (budget && shown_bytes() > *budget) drop_gradients();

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
    if (budget && bytes() > *budget) make_room(0, budget);
    if (!next.empty()) {
        std::erase_if(next, [&](const Layer& layer) {
            return std::ranges::any_of(spares_, [&](const Entry& spare) { return same_voxels(spare.layer, layer); });
        });
        ahead_.expect(next);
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
