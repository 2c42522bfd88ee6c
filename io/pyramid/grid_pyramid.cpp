#include "io/pyramid/grid_pyramid.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/pyramid/background.h"
#include "scene/halved_rows.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

/// Part of every identity. It must change whenever the same voxels would give another file.
constexpr int form_version = 1;

constexpr std::size_t most_files_at_once = 4096;
constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();
constexpr std::uint64_t most_bytes_in_memory = std::uint64_t{64} << 20U;
constexpr double share_of_sketch = 0.01;
constexpr double share_of_tiles = 0.98;

}  // namespace

GridPyramid::GridPyramid(PyramidSource source, PyramidShape shape, const SourceFiles& files, Trust trust)
    : source_(std::move(source)),
      shape_(std::move(shape)),
      files_(files),
      trust_(trust),
      cache_(trust == Trust::none ? std::nullopt : CacheFolder::of_user()) {}

GridPyramid::State GridPyramid::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void GridPyramid::set_tiles(std::shared_ptr<TileStore> tiles) {
    const std::scoped_lock lock(mutex_);
    state_.tiles.swap(tiles);
}

GridPyramid::Answer GridPyramid::read(std::size_t level, const RegionBuffer& out) {
    std::call_once(started_, [this] { start(); });
    const auto [tiles, sketch] = state();
    std::vector<VoxelRegion> to_come{out.region};
    if (tiles && level >= tiles->first_level()) to_come = tiles->read(level, out);
    if (to_come.empty()) {
        // This near to the source, it can be asked, and will name what is damaged.
        const bool near_damage =
            level == 1 && !is_sound() &&
            !tiles->source_bounds().of(covered_region(out.region, shape_.sizes[1], shape_.sizes[0]));
        return near_damage ? Answer::not_kept : Answer::exact;
    }
    if (!sketch) return Answer::not_kept;
    for (const VoxelRegion& part : to_come) sketch->fill(shape_.sizes[level], part, out);
    return Answer::rough;
}

std::optional<StoredBounds> GridPyramid::known_bounds(const VoxelRegion& region) const {
    if (share_ < 1) return std::nullopt;
    const std::shared_ptr<TileStore> tiles = state().tiles;
    return tiles ? tiles->source_bounds().of(region) : std::nullopt;
}

std::optional<std::string> GridPyramid::find_identity(std::size_t most_files, const std::stop_token& stop) const {
    std::optional<std::string> identity = cache_ ? files_.identity(most_files, stop) : std::nullopt;
    if (!identity) return std::nullopt;
    *identity += fmt::format(" form {} {} {} channel {} frame {} {}", form_version,
                             std::endian::native == std::endian::big ? "be" : "le", name_of(shape_.type),
                             source_.channel, source_.frame, source_.kind == VolumeKind::labels ? "labels" : "means");
    for (const Extent& size : shape_.sizes) *identity += fmt::format(" {}", fmt::join(size, "x"));
    return identity;
}

void GridPyramid::start() {
    std::optional<std::string> identity = find_identity(most_files_at_once, {});
    if (identity && load(*identity)) {
        share_ = 1;
        return;
    }
    const auto sketch = std::make_shared<Sketch>(*source_.voxels, source_.channel, source_.frame);
    {
        const std::scoped_lock lock(mutex_);
        state_.sketch = sketch;
    }
    builder_ = std::jthread([this, drawn = sketch.get(), identity = std::move(identity)](const std::stop_token& stop) {
        try {
            work(stop, *drawn, identity);
        } catch (const std::exception&) {
            set_tiles(nullptr);  // The levels are computed as they are read, and the reader learns of what fails.
        }
        const std::scoped_lock lock(mutex_);
        state_.sketch.reset();
        share_ = 1;
    });
}

void GridPyramid::work(const std::stop_token& stop, Sketch& sketch, std::optional<std::string> identity) {
    sketch.draw(stop);
    share_ = share_of_sketch;
    if (!identity) identity = find_identity(any_number, stop);
    if (identity && load(*identity)) return;
    const BuildTurn turn(stop);
    // Meanwhile another view of the same file may have built it.
    if (identity && (load(*identity) || build_in_cache(*identity, stop))) return;
    build(finest_in_memory(), {}, stop);
}

bool GridPyramid::load(const std::string& identity) {
    const std::filesystem::path entry = cache_->entry_for(identity);
    std::error_code ignored;
    if (trust_ == Trust::rebuild) std::filesystem::remove(entry, ignored);
    if (trust_ == Trust::rebuild || !std::filesystem::exists(entry, ignored)) return false;
    try {
        set_tiles(std::make_shared<TileStore>(shape_, entry, identity));
    } catch (const TileFailure&) {
        return false;
    }
    CacheFolder::mark_as_used(entry);
    return true;
}

bool GridPyramid::build_in_cache(const std::string& identity, const std::stop_token& stop) {
    const std::size_t first_level = finest_within(cache_->prepare());
    if (first_level > finest_in_memory()) return false;
    bool built = false;
    try {
        const std::shared_ptr<TileStore> tiles = build(first_level, cache_->entry_for(identity), stop);
        built = true;
        // Damage may be mended, or be a network's passing fault.
        if (damaged_ || find_identity(any_number, stop) != identity) return true;
        tiles->publish(identity);
        CacheFolder::mark_as_used(cache_->entry_for(identity));
        cache_->trim();
        return true;
    } catch (const TileFailure&) {
        return built;
    }
}

std::shared_ptr<TileStore> GridPyramid::build(std::size_t first_level, const std::filesystem::path& entry,
                                              const std::stop_token& stop) {
    auto tiles = std::make_shared<TileStore>(shape_, first_level, entry);
    set_tiles(tiles);
    damaged_ = !build_tiles(source_, *tiles, stop, [this](double share) {
        const std::scoped_lock lock(mutex_);
        share_ = std::max(share_.load(), share_of_sketch + share_of_tiles * share);
    });
    return tiles;
}

/// The number of levels, if not even the last fits.
std::size_t GridPyramid::finest_within(std::uint64_t bytes) const {
    std::size_t level = 1;
    while (shape_.bytes_from(level) > bytes) ++level;
    return level;
}

std::size_t GridPyramid::finest_in_memory() const {
    return std::min(finest_within(std::min(most_bytes_in_memory, host_budget() / 64)), shape_.sizes.size() - 1);
}

}  // namespace raylume
