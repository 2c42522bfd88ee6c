#include "io/tiff/read_tiff.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/tiff/array_shape.h"
#include "io/tiff/imagej.h"
#include "io/tiff/ome.h"
#include "io/tiff/open_pages.h"
#include "io/tiff/pages.h"

namespace raylume {
namespace {

using namespace tiff;

std::vector<glm::dvec3> read_palette(const TiffFile& file) {
    const auto bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    std::array<std::uint16_t*, 3> parts{};
    if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE || bits > 8 ||
        TIFFGetField(file.handle(), TIFFTAG_COLORMAP, &parts[0], &parts[1], &parts[2]) == 0) {
        return {};
    }
    std::vector<glm::dvec3> palette(std::size_t{1} << bits);
    for (std::size_t i = 0; i < palette.size(); ++i) {
        palette[i] = glm::dvec3(parts[0][i] >> 8U, parts[1][i] >> 8U, parts[2][i] >> 8U) / 255.0;
    }
    return palette;
}

/// A palette that runs smoothly tints measured values. One that jumps about colours labels.
void apply_palette(std::vector<glm::dvec3> palette, VolumeInfo& info) {
    while (!palette.empty() && palette.back() == glm::dvec3(0)) palette.pop_back();
    if (palette.size() < 2 || info.channels != 1) return;
    double path_length = 0;
    for (std::size_t i = 1; i < palette.size(); ++i) path_length += glm::distance(palette[i - 1], palette[i]);
    if (path_length / static_cast<double>(palette.size() - 1) < 0.2) {
        info.channel_info.resize(1);
        if (palette.back() != glm::dvec3(1)) info.channel_info[0].colour = palette.back();
        return;
    }
    info.kind = VolumeKind::labels;
    for (std::size_t i = 1; i < palette.size(); ++i) {
        info.labels.push_back({.value = static_cast<std::int64_t>(i), .colour = palette[i]});
    }
}

std::optional<StoredVoxels> as_one_array(const TiffFile& file, std::span<const Page> pages, const StorageOrder& axes) {
    const Page& first = pages.front();
    for (std::uint64_t offset = first.raw_offset.value_or(0); const Page& page : pages) {
        if (page.raw_offset != offset || page.planar != first.planar) return std::nullopt;
        offset += page.format.bytes();
    }
    StorageOrder order{{AxisRole::x, first.format.width}, {AxisRole::y, first.format.height}};
    order.insert(first.planar ? order.end() : order.begin(), {AxisRole::channel, first.format.samples});
    order.insert(order.end(), axes.begin(), axes.end());
    return StoredVoxels{.files = {{file.path(), *first.raw_offset}}, .order = order, .byte_order = file.byte_order()};
}

/// The pages of the volume itself, all of one size.
std::vector<Page> slice_pages(TiffFile& file, const Progress& progress) {
    std::vector<Page> pages = list_pages(file, progress);
    const bool all_previews = std::ranges::all_of(pages, &Page::preview);
    const auto left_out = [&](const Page& page) { return page.preview && !all_previews; };
    const Page& model = *std::ranges::find_if_not(pages, left_out);
    for (std::size_t i = 0; i < pages.size(); ++i) {
        if (!left_out(pages[i])) check_page(file.path(), pages, i, model);
    }
    std::erase_if(pages, left_out);
    return pages;
}

PlaneSet describe_pages(TiffFile& file, bool among_slices, const Progress& progress) {
    const std::string description = file.description();
    const std::optional<ImageJHeader> imagej = ImageJHeader::read(file);
    const std::vector<glm::dvec3> palette = read_palette(file);
    const std::vector<Page> pages = slice_pages(file, progress);
    const Page& model = pages.front();

    std::vector<std::string> notes;
    std::optional<StorageOrder> axes = imagej ? imagej->page_axes() : page_axes_from_shape(description, model, notes);
    const std::int64_t stated = axes ? page_count(*axes) : 0;
    // Past 4 GiB, ImageJ lists only the first page, ahead of its data, and the others follow that.
    bool unlisted = stated > 1 && pages.size() == 1 && model.raw_offset > model.directory;
    if (unlisted && (among_slices || !imagej)) {
        const std::uint64_t room = std::filesystem::file_size(file.path()) - *model.raw_offset;
        unlisted = room / model.format.bytes() >= static_cast<std::uint64_t>(stated);
    }
    if (stated != std::ssize(pages) && !unlisted) {
        notes.clear();
        if (stated > 1 && !among_slices) {
            notes.push_back(
                fmt::format("the description counts {} pages, but the file has {}; they are taken as slices", stated,
                            pages.size()));
        }
        axes = {{AxisRole::z, std::ssize(pages)}};
    }

    PlaneSet set{
        .info = describe_volume(model, *axes), .files = {file.path()}, .contiguous = as_one_array(file, pages, *axes)};
    if (!unlisted) {
        for (const Page& page : pages) set.planes.push_back(place_page(page, *axes, std::ssize(set.planes)));
    }
    set.info.notes = std::move(notes);
    if (imagej) imagej->describe(set);
    apply_palette(palette, set.info);
    return set;
}

/// Unless it is told the axes, tifffile calls the slices of an ImageJ or OME stack channels.
PlaneSet with_many_channels_as_slices(PlaneSet set) {
    VolumeInfo& info = set.info;
    const auto described = [](const ChannelInfo& channel) { return !channel.name.empty() || channel.colour; };
    const bool page_for_each = set.planes.empty() || std::ssize(set.planes) == info.channels * info.frames;
    if (info.size[2] > 1 || info.channels <= most_likely_channel_pictures || !page_for_each ||
        std::ranges::any_of(info.channel_info, described)) {
        return set;
    }
    info.notes.push_back(
        fmt::format("the file has one slice of {} unnamed channels; they are taken as slices", info.channels));
    std::swap(info.size[2], info.channels);
    info.channel_info.clear();
    if (!set.states_slice_step) info.spacing_known = false;
    for (Plane& plane : set.planes) std::swap(plane.slice, plane.channel);
    if (set.contiguous) {
        for (StoredAxis& axis : set.contiguous->order) {
            if (axis.role == AxisRole::channel) axis.role = AxisRole::z;
        }
    }
    return set;
}

}  // namespace

PlaneSet describe_tiff(const std::filesystem::path& path, const OpenOptions& options, Progress& progress) {
    TiffFile file(path);
    const std::string description = file.description();
    return with_many_channels_as_slices(is_ome_xml(description) ? describe_ome(path, description, options, progress)
                                                                : describe_pages(file, false, progress));
}

PlaneSet describe_tiff_slice(const std::filesystem::path& path, Progress& progress) {
    TiffFile file(path);
    const std::string description = file.description();
    if (!is_ome_xml(description)) return describe_pages(file, true, progress);
    const bool lone_page = TIFFLastDirectory(file.handle()) != 0;
    const bool one_of_a_set = description.find("FileName=") != description.rfind("FileName=") ||
                              description.find("MetadataFile=") != std::string::npos;
    try {
        return describe_ome(path, description, {}, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        if (!lone_page || one_of_a_set) throw;
        return describe_pages(file, true, progress);
    }
}

std::shared_ptr<const VoxelSource> read_tiff(const Probe& probe, const OpenOptions& options, Progress& progress) {
    progress.begin("Reading TIFF headers", 0);
    return open_pages(probe.text().starts_with('<') ? describe_ome_companion(probe.path, options, progress)
                                                    : describe_tiff(probe.path, options, progress),
                      progress);
}

}  // namespace raylume
