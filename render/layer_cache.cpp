#include "render/layer_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "render/light_volume.h"
#include "render/rays/part_layout.h"
#include "render/slice_settings.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr std::uint64_t gradient_bytes_per_voxel = 4;

/// Each takes memory on the host too, however small its voxels are.
constexpr std::size_t most_spares = 2048;

/// Past this, a float no longer tells places within a voxel apart.
constexpr std::int64_t most_voxels_along = 1 << 21;

void check_drawable(const Layer& layer) {
    const VolumeInfo& info = layer.voxels->info();
    const std::int64_t channels = layer.kind == VolumeKind::rgb ? 3 : 1;
    if (layer.channel < 0 || layer.channel + channels > info.channels || layer.frame < 0 ||
        layer.frame >= info.frames) {
        throw FileError(layer.path,
                        fmt::format("has no {} {} in frame {}", channels == 3 ? "three channels from" : "channel",
                                    layer.channel, layer.frame));
    }
    const auto [x, y, z] = info.size;
    if (std::max({x, y, z}) > most_voxels_along) {
        throw FileError(layer.path, fmt::format("{}x{}x{} voxels are too many to draw: the most along an axis is {}", x,
                                                y, z, most_voxels_along));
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

int program_for(const Scene& scene, std::span<const Layer* const> visible, const Launch& launch) {
    if (scene.slices.shown) return PROGRAM_SLICE;
    if (visible.empty()) return PROGRAM_SPHERES;
    const rays::Frame& frame = launch.frame;
    const bool needs_all =
        frame.cut_faces != 0 || (launch.bricked && launch.counting) ||
        std::any_of(frame.layers, frame.layers + frame.layer_count,
                    [](const rays::LayerFrame& layer) { return layer.cubic != 0 || layer.shell != 0; });
    if (needs_all) return PROGRAM_FULL;
    return visible.size() > 1 ? PROGRAM_GENERAL : single_layer_program(*visible.front(), scene.mode);
}

std::vector<const Layer*> visible_layers(const Scene& scene) {
    std::vector<const Layer*> visible;
    for (const Layer& layer : scene.volumes) {
        if (!layer.visible) continue;
        check_drawable(layer);
        visible.push_back(&layer);
    }
    if (visible.size() > most_visible_layers) {
        throw Error(fmt::format("{} volumes are visible, and the most is {}", visible.size(), most_visible_layers));
    }
    return visible;
}

/// A scene of the other layers alone. Unset if there is none to take out.
std::optional<Scene> without(const Scene& scene, std::span<const Layer* const> layers) {
    if (layers.empty()) return std::nullopt;
    Scene rest;
    std::ranges::copy_if(scene.volumes, std::back_inserter(rest.volumes),
                         [&](const Layer& layer) { return std::ranges::find(layers, &layer) == layers.end(); });
    return rest;
}

}  // namespace

std::uint64_t LayerCache::Entry::voxel_bytes() const {
    return static_cast<std::uint64_t>(voxel_count(layer.voxels->info().size)) * size_of(format);
}

std::uint64_t LayerCache::shown_bytes() const {
    std::uint64_t total = bricks_.bytes();
    for (const Entry& entry : entries_) total += entry.volume->bytes();
    return total;
}

const TransferTables& LayerCache::tables_of(const DeviceVolume& volume) const {
    if (const TransferTables* tables = bricks_.tables_of(volume)) return *tables;
    return std::ranges::find(entries_, &volume, [](const Entry& entry) { return entry.volume.get(); })->tables;
}

const TexelMeaning& LayerCache::meaning_of(const DeviceVolume& volume) const {
    if (const TexelMeaning* meaning = bricks_.meaning_of(volume)) return *meaning;
    return std::ranges::find(entries_, &volume, [](const Entry& entry) { return entry.volume.get(); })->meaning;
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
void LayerCache::make_room(std::uint64_t more) {
    if (spares_.empty()) return;
    const std::uint64_t limit = std::min(room(), budget().value_or(std::numeric_limits<std::uint64_t>::max()));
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

LayerCache::Entry& LayerCache::upload(const Layer& layer, Progress& progress) {
    std::optional<Texels> unexpected;
    Texels* const expected = ahead_.await(layer, progress);
    Texels& texels = expected != nullptr ? *expected : unexpected.emplace(layer, progress);
    drop_gradients();
    make_room(texels.bytes());
    rays::Frame frame{};
    frame.layers[0] = layer_grid(layer);
    try {
        std::unique_ptr<DeviceVolume> volume = device_.upload(texels, frame);
        return entries_.emplace_back(
            Entry{.layer = layer, .volume = std::move(volume), .format = texels.format(), .meaning = texels.meaning()});
    } catch (const OutOfDeviceMemory& error) {
        if (spares_.empty()) throw OutOfDeviceMemory(fmt::format("{}: {}", layer.path.string(), error.what()));
    } catch (const DeviceError& error) {
        if (spares_.empty()) throw DeviceError(fmt::format("{}: {}", layer.path.string(), error.what()));
    }
    // Not every driver says how much is free.
    spares_.clear();
    return upload(layer, progress);
}

rays::LayerFrame LayerCache::refresh(Entry& entry, const Layer& layer, Mode mode, const SceneSpace& space) {
    const bool shell = layer.shell && (mode == Mode::dvr || mode == Mode::path);
    mode = layer_mode(layer, mode);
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

bool LayerCache::use_gradients(Entry& entry, const rays::Frame& frame) {
    const std::uint64_t needed = entry.voxel_bytes() / size_of(entry.format) * gradient_bytes_per_voxel;
    // Caches stay within twice the voxels. Next to a gap the local range, which scales the cache, is unknown.
    const bool allowed = needed <= 2 * entry.voxel_bytes() && !entry.meaning.has_gaps;
    if (entry.gradients == Gradients::absent && allowed && (!budget() || shown_bytes() + needed <= *budget())) {
        make_room(needed);
        entry.gradients = entry.volume->cache_gradients(frame) ? Gradients::cached : Gradients::declined;
    }
    return entry.gradients == Gradients::cached;
}

/// False if a layer turned out to be damaged, and is to be tried in bricks.
bool LayerCache::try_to_prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch& launch,
                                Progress& progress) {
    const std::vector<const Layer*> visible = visible_layers(scene);
    const Residency::Choice choice = residency_.choose(visible, options, bytes());
    std::vector<const Layer*> bricked;
    for (std::size_t i = 0; i < visible.size(); ++i) {
        if (choice.bricked[i]) bricked.push_back(visible[i]);
    }
    const std::optional<Scene> rest = without(scene, bricked);
    const Scene& resident = rest ? *rest : scene;
    std::vector<Layer> next = next_frames(resident);
    ahead_.keep_only_for(resident);
    const std::vector<Entry*> matches = match(resident);
    if (!bricked.empty()) spares_.clear();
    if (!bricked.empty() || (budget() && shown_bytes() > *budget())) drop_gradients();
    const std::uint64_t for_light = LightVolume::share_of(choice.pool_bytes + choice.spare_bytes, scene);
    bricks_.keep(bricked, choice.pool_bytes - (for_light - std::min(for_light, choice.spare_bytes)));

    Entry* entry = nullptr;
    std::size_t pools = 0;
    for (const Layer* const shown : visible) {
        const Layer& layer = *shown;
        if (choice.bricked[launch.volumes.size()]) {
            bricks_.add_to(launch, pools++, static_cast<std::size_t>(shown - scene.volumes.data()), layer,
                           {scene.mode, space, options, scene.slices, shows_sliced_data(scene)}, progress);
            continue;
        }
        entry = matches[launch.volumes.size() - pools];
        try {
            if (entry == nullptr) entry = &upload(layer, progress);
        } catch (const FileError&) {
            if (!options.tolerate_damage) throw;
            residency_.note_damage(layer);
            return false;
        }
        rays::LayerFrame& settings = launch.frame.layers[launch.frame.layer_count++];
        // A slice reads only colours from the tables, and leaves them as the 3D view needs them.
        const bool serves = scene.slices.shown && entry->mode && entry->layer.transfer == layer.transfer;
        settings = serves ? layer_settings(layer, *entry->mode, space, entry->format, entry->meaning, entry->tables)
                          : refresh(*entry, layer, scene.mode, space);
        if (shows_sliced_data(scene)) set_slice_look(settings, layer, scene.slices, entry->meaning);
        launch.volumes.push_back(entry->volume.get());
    }
    if (budget() && bytes() > *budget()) make_room(0);
    if (!next.empty()) {
        std::erase_if(next, [&](const Layer& layer) {
            return std::ranges::any_of(spares_, [&](const Entry& spare) { return same_voxels(spare.layer, layer); });
        });
        ahead_.expect(next);
    }

    const bool may_cache = launch.program != PROGRAM_PART;
    launch.program = program_for(scene, visible, launch);
    if (launch.program == PROGRAM_DVR_SHADED && may_cache && !launch.bricked && use_gradients(*entry, launch.frame)) {
        launch.program = PROGRAM_DVR_CACHED;
    }
    // A slice leaves the pool's cache as the 3D view needs it.
    if (launch.bricked && !scene.slices.shown) {
        const bool pays = launch.program == PROGRAM_DVR_SHADED && may_cache && for_light == 0;
        if (bricks_.keep_gradients(pays ? choice.spare_bytes : 0)) launch.program = PROGRAM_DVR_CACHED;
    }
    return true;
}

void LayerCache::prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch& launch,
                         Progress& progress) {
    while (!try_to_prepare(scene, space, options, launch, progress)) {
        launch.volumes.clear();
        launch.frame.layer_count = 0;
    }
}

std::optional<std::string> LayerCache::give_way() {
    std::optional<std::string> note = residency_.lower_budget();
    if (!note) residency_.restore_budget();
    entries_.clear();
    spares_.clear();
    bricks_.keep({}, 0);
    return note;
}

}  // namespace raylume
