#include "io/stack/read_image_stack.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/formats/imaging.h"
#include "io/imaging/blame_file.h"
#include "io/imaging/series_choice.h"
#include "io/stack/join_files.h"
#include "io/stack/png_slices.h"
#include "io/tiff/open_pages.h"
#include "io/tiff/read_tiff.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using namespace stack;

std::vector<fs::path> slice_files(const fs::path& folder, const Progress& progress) {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        progress.throw_if_cancelled();
        if (is_slice_file(entry)) paths.push_back(entry.path());
        if (std::ssize(paths) > most_data_files) {
            throw Error(fmt::format("the folder holds more than the limit of {} slices", most_data_files));
        }
    }
    if (paths.empty()) throw Error("the folder holds no TIFF or PNG file");
    return paths;
}

PlaneSet describe_file(const fs::path& path, Progress& progress) {
    return blame_file(path,
                      [&] { return is_png_name(path) ? describe_png(path) : describe_tiff_slice(path, progress); });
}

/// A sequence that can be opened, with what its first file holds.
struct Candidate {
    FileSequence sequence;
    std::optional<PlaneSet> first;  ///< None if it is damaged, which matters only if the sequence is opened.

    Candidate(FileSequence files, Progress& progress) : sequence(std::move(files)) {
        try {
            first = describe_file(sequence.files.front().path, progress);
        } catch (const FileError&) {
            first.reset();
        }
    }

    /// OME-XML in the first file says how the others belong to it.
    [[nodiscard]] bool describes_itself() const {
        return first && (first->files.size() > 1 || !first->info.series.empty());
    }
    [[nodiscard]] bool is_flat() const { return !first || first->info.size[2] == 1; }

    [[nodiscard]] SeriesInfo summary() const {
        const NumberedFile& start = sequence.files.front();
        Extent size = first ? first->info.size : Extent{1, 1, 1};
        if (!describes_itself() && (is_flat() || sequence.says_slices)) {
            size[2] *= std::ranges::count_if(sequence.files, [&](const NumberedFile& file) {
                return file.channel == start.channel && file.time == start.time;
            });
        }
        const std::size_t count = sequence.files.size();
        return {
            .id = sequence.name, .description = fmt::format("{} file{}", count, count == 1 ? "" : "s"), .size = size};
    }
};

/// Whole stacks in one folder are separate volumes, unless their names count on and they are of one size.
bool holds_separate_volumes(const Candidate& candidate, Progress& progress) {
    const std::vector<NumberedFile>& files = candidate.sequence.files;
    if (files.size() == 1 || candidate.describes_itself() || !candidate.first) return false;
    const auto last = [&] { return Candidate({.files = {files.back()}}, progress); };
    if (candidate.sequence.unrelated_names) return !candidate.is_flat() || !last().is_flat();
    if (candidate.is_flat() || !candidate.sequence.numbered) return false;
    const Candidate other = last();
    return other.first && other.first->info.size != candidate.first->info.size;
}

std::vector<Candidate> find_candidates(const fs::path& folder, Progress& progress) {
    progress.begin("Looking for slices", 0);
    std::vector<Candidate> candidates;
    for (FileSequence& sequence : find_sequences(slice_files(folder, progress))) {
        Candidate candidate(std::move(sequence), progress);
        if (!holds_separate_volumes(candidate, progress)) {
            candidates.push_back(std::move(candidate));
            continue;
        }
        for (const NumberedFile& file : candidate.sequence.files) {
            candidates.emplace_back(FileSequence{.name = file.path.filename().string(), .files = {file}}, progress);
        }
    }
    return candidates;
}

PlaneSet describe_sequence(const Candidate& candidate, Progress& progress) {
    if (candidate.describes_itself()) return *candidate.first;
    const std::vector<NumberedFile>& files = candidate.sequence.files;
    std::vector<PlaneSet> parts(files.size());
    progress.begin("Reading slice headers", files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
        parts[i] = describe_file(files[i].path, progress);
        progress.advance(1);
    });
    return join_files(candidate.sequence, std::move(parts));
}

}  // namespace

std::shared_ptr<const VoxelSource> read_image_stack(const Probe& probe, const OpenOptions& options,
                                                    Progress& progress) {
    if (!probe.folder) return open_png_planes(describe_png(probe.path), progress);

    const std::vector<Candidate> candidates = find_candidates(probe.path, progress);
    const auto largest = std::ranges::max_element(candidates, {}, [](const Candidate& candidate) {
        const Extent size = candidate.summary().size;
        // However large, one picture is a preview beside a stack.
        return std::pair(size[2] > 1 || candidate.sequence.files.size() > 1, checked_product(size));
    });
    if (largest->describes_itself()) {
        return tiff::open_pages(describe_tiff(largest->sequence.files.front().path, options, progress), progress);
    }

    std::vector<SeriesInfo> series;
    std::ranges::transform(candidates, std::back_inserter(series), &Candidate::summary);
    const std::size_t chosen = choose_series(series, options, static_cast<std::size_t>(largest - candidates.begin()));
    PlaneSet set = describe_sequence(candidates[chosen], progress);
    series[chosen].size = set.info.size;
    offer_series(set.info, std::move(series), chosen);
    const bool png = is_png_name(set.files.front());
    return (png ? open_png_planes : tiff::open_pages)(std::move(set), progress);
}

}  // namespace raylume
