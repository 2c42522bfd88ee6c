#include "io/tiff/open_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "io/bulk/checks.h"
#include "io/bulk/file_volume.h"
#include "io/imaging/open_planes.h"
#include "io/imaging/plane_volume.h"
#include "io/tiff/page_decoder.h"
#include "io/tiff/pages.h"
#include "scene/error.h"
#include "scene/level_sizes.h"

namespace raylume::tiff {
namespace {

using Source = std::shared_ptr<const VoxelSource>;

class WithCoarser final : public VoxelSource {
public:
    WithCoarser(Source own, Source coarser) : own_(std::move(own)), coarser_(std::move(coarser)) {}

    [[nodiscard]] const VolumeInfo& info() const override { return own_->info(); }
    void read(const VoxelRegion& region, std::span<std::byte> out) const override { own_->read(region, out); }
    [[nodiscard]] Source coarser() const override { return coarser_; }
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const override {
        return own_->known_bounds(region);
    }

private:
    Source own_;
    Source coarser_;
};

Source with_coarser(Source own, Source coarser) {
    return coarser ? std::make_shared<WithCoarser>(std::move(own), std::move(coarser)) : own;
}

/// The coarser copies of the first page, as far as every page has as many and they are sound and ever smaller.
std::vector<Page> level_pages(const PlaneSet& set) {
    // Nothing says that a file's levels were not averaged, which would invent labels.
    if (set.planes.empty() || set.info.kind == VolumeKind::labels) return {};
    const std::size_t count = std::ranges::min(set.planes, {}, &Plane::levels).levels;
    if (count == 0) return {};
    const Plane& first = set.planes.front();
    TiffFile file(set.files[first.file], first.directory);
    const std::vector<std::uint64_t> directories = file.sub_directories();
    std::vector<Page> pages;
    PageFormat finer{set.info.size[0], set.info.size[1], first.samples, set.info.type};
    while (pages.size() < std::min(count, directories.size()) &&
           TIFFSetSubDirectory(file.handle(), directories[pages.size()]) != 0) {
        const Page page = describe_page(file, std::filesystem::file_size(file.path()));
        const PageFormat& format = page.format;
        const bool mask = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_MASK) != 0;
        if (!page.problem.empty() || mask || format.samples != finer.samples || format.type != finer.type ||
            format.width > finer.width || format.height > finer.height || format == finer) {
            break;
        }
        finer = pages.emplace_back(page).format;
    }
    return pages;
}

Source coarser_levels(const PlaneSet& set) {
    const std::vector<Page> pages = level_pages(set);
    Source coarser;
    for (std::size_t level = pages.size(); level > 0; --level) {
        const Page& page = pages[level - 1];
        PlaneSet own{.info = set.info, .files = set.files, .planes = set.planes};
        own.info.size = {page.format.width, page.format.height, set.info.size[2]};
        own.info.index_to_world *= coarse_to_fine(own.info.size, set.info.size);
        for (Plane& plane : own.planes) std::tie(plane.tile, plane.raw) = std::pair(page.tile, page.raw);
        coarser = with_coarser(
            std::make_shared<PlaneVolume>(std::move(own), [level] { return make_page_decoder(level); }), coarser);
    }
    return coarser;
}

/// Pages that each lie uncompressed in one piece are read as the parts of one array, without libtiff.
std::optional<StoredVoxels> as_parts_of_one_array(const PlaneSet& set) {
    const Plane& first = set.planes.front();
    const auto like_first = [&](const Plane& plane) {
        return plane.pixels && plane.samples == first.samples && plane.pixels->planar == first.pixels->planar &&
               plane.pixels->byte_order == first.pixels->byte_order;
    };
    if (!std::ranges::all_of(set.planes, like_first)) return std::nullopt;
    using enum AxisRole;
    const VolumeInfo& info = set.info;
    StoredVoxels stored{.order = {{x, info.size[0]}, {y, info.size[1]}}, .byte_order = first.pixels->byte_order};
    stored.order.insert(first.pixels->planar ? stored.order.end() : stored.order.begin(), {channel, first.samples});
    stored.order.insert(stored.order.end(),
                        {{z, info.size[2]}, {channel, info.channels / first.samples}, {frame, info.frames}});
    std::vector<Plane> planes = set.planes;
    std::ranges::sort(planes, {},
                      [](const Plane& plane) { return std::tuple(plane.frame, plane.channel, plane.slice); });
    for (const Plane& plane : planes) stored.files.push_back({set.files[plane.file], plane.pixels->offset, plane.page});
    return stored;
}

/// Tiles may be left out, so a few bytes could claim a volume that would take days to go through.
void check_growth(const PlaneSet& set, std::uint64_t bytes) {
    if (fits_in_memory(bytes)) return;
    std::uint64_t stored = 0;
    for (const std::filesystem::path& file : set.files) stored += std::filesystem::file_size(file);
    if (bytes / best_ratio > stored) {
        throw Error(fmt::format("the file is damaged: {} bytes cannot hold {} bytes of pixels", stored, bytes));
    }
}

Source finest_level(PlaneSet set, Progress& progress) {
    if (set.contiguous) return open_stored_voxels(std::move(set.info), std::move(*set.contiguous), progress);
    const std::uint64_t bytes = checked_byte_count(set.info);
    check_growth(set, bytes);
    if (auto stored = decodes_at_once(bytes, true) ? std::nullopt : as_parts_of_one_array(set)) {
        return std::make_shared<FileVolume>(std::move(set.info), std::move(*stored));
    }
    return open_planes(std::move(set), [] { return make_page_decoder(0); }, "Reading TIFF slices", progress);
}

}  // namespace

Source open_pages(PlaneSet set, Progress& progress) {
    Source coarser = coarser_levels(set);
    return with_coarser(finest_level(std::move(set), progress), std::move(coarser));
}

}  // namespace raylume::tiff
