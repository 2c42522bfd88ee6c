#include "io/dicom/read_dicom.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/header_text.h"
#include "io/dicom/frame_reader.h"
#include "io/dicom/geometry.h"
#include "io/dicom/open_pictures.h"
#include "io/dicom/scan.h"
#include "io/imaging/series_choice.h"

namespace raylume {
namespace {

using namespace dicom;

Extent size_of_stack(const Stack& stack) {
    const PixelFormat& format = stack.slices.front().front().instance->format;
    return {format.columns, format.rows, std::ssize(stack.slices)};
}

SeriesInfo summarise(const Series& series, const Stack& stack) {
    std::string description(header_text::trim(series.instance().modality + ' ' + series.instance().description));
    if (!series.frame().component.empty()) description += fmt::format(" ({})", series.frame().component);
    return {.id = series.id, .description = description, .size = size_of_stack(stack)};
}

/// The series with the most voxels among those that hold `wanted`, if given. Scouts and lone pictures come last.
std::size_t largest_series(std::span<const Series> all, std::span<const Stack> stacks, const Instance* wanted) {
    const auto rank = [&](const Series& series) {
        const Stack& stack = stacks[static_cast<std::size_t>(&series - all.data())];
        return std::tuple(std::ranges::count(series.pictures, wanted, &Picture::instance) > 0,
                          !series.instance().auxiliary, stack.slices.size() > 1,
                          series.pictures.size() * series.instance().format.pixels());
    };
    return static_cast<std::size_t>(std::ranges::max_element(all, {}, rank) - all.begin());
}

bool share_uid(const Instance& a, const Instance& b) { return !a.series_uid.empty() && a.series_uid == b.series_uid; }

/// Refuses a series with a damaged file, and mentions damaged files that belong to no known series.
void check_files(const Series& series, std::span<const Instance> instances, VolumeInfo& info) {
    for (const Picture& picture : series.pictures) {
        if (!picture.instance->problem.empty()) throw FileError(picture.instance->path, picture.instance->problem);
    }
    std::vector<const Instance*> unplaced;
    for (const Instance& other : instances) {
        if (other.problem.empty()) continue;
        const bool broke_off_early = other.format.pixels() == 0;
        if (broke_off_early && share_uid(other, series.instance())) throw FileError(other.path, other.problem);
        if (other.series_uid.empty()) unplaced.push_back(&other);
    }
    if (unplaced.empty()) return;
    info.notes.push_back(fmt::format("skipped {}{}: {}", unplaced.front()->path.filename().string(),
                                     unplaced.size() > 1 ? fmt::format(" and {} more", unplaced.size() - 1) : "",
                                     unplaced.front()->problem));
}

/// Pictures of another size are a fault if they are slices of the same stack, and not a second reconstruction of it.
void check_slice_sizes(const Series& series, std::span<const Series> all) {
    const PixelFormat& format = series.instance().format;
    for (const Series& other : all) {
        const PixelFormat& odd = other.instance().format;
        const auto same_place = [&](const Picture& picture) {
            const auto& [along, down] = *series.frame().orientation;
            const glm::dvec3 apart = *picture.frame().position - *other.frame().position;
            return std::abs(glm::dot(apart, glm::cross(along, down))) < 0.01;
        };
        if ((odd.columns != format.columns || odd.rows != format.rows) &&
            share_uid(other.instance(), series.instance()) && odd.channels() == format.channels() &&
            other.instance().auxiliary == series.instance().auxiliary && series.frame().position &&
            other.frame().position && series.frame().orientation && are_parallel(series.frame(), other.frame()) &&
            std::ranges::none_of(series.pictures, same_place)) {
            throw FileError(other.instance().path,
                            fmt::format("the slices differ in size: this one is {}x{}, and others are {}x{}. To open "
                                        "those alone, give --series {}",
                                        odd.columns, odd.rows, format.columns, format.rows, series.id));
        }
    }
}

/// Sets what the values are. Returns true if slices differ in that, so that each must be rescaled as it is read.
bool describe_values(const Series& series, const Stack& stack, VolumeInfo& info) {
    const Instance& middle = *stack.slices[stack.slices.size() / 2].front().instance;
    info.type = stored_type(middle.format);
    info.channels = middle.format.channels();
    if (info.channels == 3) {
        info.kind = VolumeKind::rgb;
        return false;
    }
    info.hounsfield = middle.hounsfield;
    if (middle.window) info.channel_info = {{.window = middle.window}};
    if (middle.format.colour == ColourModel::inverted_grey) {
        info.notes.emplace_back(
            "the file asks for low values to be shown white (MONOCHROME1); the values are as stored");
    }
    if (middle.mosaic) info.notes.emplace_back("each picture is a mosaic of slices, which is not taken apart");

    const auto is_alike = [&](const Picture& picture) {
        return picture.frame().slope == series.frame().slope && picture.frame().intercept == series.frame().intercept &&
               stored_type(picture.instance->format) == info.type;
    };
    if (std::ranges::all_of(series.pictures, is_alike)) {
        info.slope = series.frame().slope;
        info.intercept = series.frame().intercept;
        return false;
    }
    const auto is_wide = [](const Picture& picture) { return picture.instance->format.bits_stored > 24; };
    info.type = std::ranges::any_of(series.pictures, is_wide) ? VoxelType::float64 : VoxelType::float32;
    return true;
}

}  // namespace

std::shared_ptr<const VoxelSource> read_dicom(const Probe& probe, const OpenOptions& options, Progress& progress) {
    const bool one_file = !probe.folder && !is_dicomdir(probe.path);
    const auto scanned = std::make_shared<const std::vector<Instance>>(
        one_file
            ? scan_beside(probe.path, progress)
            : scan_folder(probe.folder ? probe.path : std::filesystem::absolute(probe.path).parent_path(), progress));
    const std::vector<Instance>& instances = *scanned;
    const Instance* wanted = one_file && !options.series ? &instances.front() : nullptr;
    if (wanted != nullptr && !wanted->problem.empty()) throw Error(wanted->problem);
    if (wanted != nullptr && wanted->frames.empty()) throw Error("this DICOM file holds no picture");

    const std::vector<Series> all = group_into_series(instances);
    if (all.empty()) {
        const auto damaged =
            std::ranges::find_if(instances, [](const Instance& each) { return !each.problem.empty(); });
        if (damaged != instances.end()) throw FileError(damaged->path, damaged->problem);
        throw Error("no DICOM file here holds a picture");
    }
    std::vector<Stack> stacks;
    std::vector<SeriesInfo> summaries;
    summaries.reserve(all.size());
    for (const Series& series : all) summaries.push_back(summarise(series, stacks.emplace_back(make_stack(series))));
    const std::size_t chosen = choose_series(summaries, options, largest_series(all, stacks, wanted));
    const Series& series = all[chosen];
    const Stack& stack = stacks[chosen];

    VolumeInfo info{.format = "dicom",
                    .size = size_of_stack(stack),
                    .frames = std::ssize(stack.slices.front()),
                    .notes = stack.notes};
    check_files(series, instances, info);
    if (!options.series) check_slice_sizes(series, all);
    if (!stack.problem.empty()) throw Error(stack.problem);
    offer_series(info, std::move(summaries), chosen);
    place_stack(stack, info);
    const bool rescale = describe_values(series, stack, info);
    return with_even_slices(stack, open_pictures(std::move(info), stack, rescale, scanned, progress));
}

}  // namespace raylume
