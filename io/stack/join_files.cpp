#include "io/stack/join_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scene/error.h"

namespace raylume::stack {
namespace {

std::string name_of_file(const NumberedFile& file) { return file.path.filename().string(); }

std::string in_words(const VolumeInfo& info) {
    const std::string more = info.channels * info.frames == 1
                                 ? ""
                                 : fmt::format(" with {} channels and {} frames", info.channels, info.frames);
    return fmt::format("{}x{}x{} {}{}", info.size[0], info.size[1], info.size[2], name_of(info.type), more);
}

/// What every file holds.
VolumeInfo common_info(const FileSequence& sequence, std::span<const PlaneSet> parts) {
    const bool png = is_png_name(sequence.files.front().path);
    const PlaneSet& model =
        png ? *std::ranges::max_element(parts, {}, [](const PlaneSet& part) { return part.info.channels; })
            : parts.front();
    for (const PlaneSet& part : parts) {
        const VolumeInfo& info = part.info;
        if (part.planes.empty())
            throw FileError(part.files.front(), "a stack with only its first page listed must be opened on its own");
        if (info.size != model.info.size || info.type != model.info.type || info.frames != model.info.frames ||
            (!png && info.channels != model.info.channels)) {
            throw FileError(part.files.front(),
                            fmt::format("the slices differ in size or type: this is {}, but {} is {}", in_words(info),
                                        model.files.front().filename().string(), in_words(model.info)));
        }
    }
    return model.info;
}

/// A few numbers absent from a regular count are lost slices. Numbers that leap about are merely an order.
void check_numbering(std::span<const NumberedFile> run, std::vector<std::string>& notes) {
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < run.size(); ++i) steps.push_back(run[i].slice - run[i - 1].slice);
    if (steps.empty()) return;
    const std::int64_t step = std::ranges::min(steps);
    const auto gap = std::ranges::find_if(steps, [&](std::int64_t each) { return each != step; });
    if (gap == steps.end()) return;
    const auto before = static_cast<std::size_t>(gap - steps.begin());
    const std::string where =
        fmt::format("between {} and {}", name_of_file(run[before]), name_of_file(run[before + 1]));
    const bool regular = step > 0 && std::ranges::all_of(steps, [&](std::int64_t each) { return each % step == 0; });
    if (regular && (run.back().slice - run.front().slice) / step - std::ssize(steps) < (std::ssize(run) + 1) / 2) {
        throw Error(fmt::format("a slice is missing {}", where));
    }
    if (notes.empty())
        notes.push_back(fmt::format("the files' numbers are uneven, first {}; they are stacked evenly", where));
}

struct Counts {
    std::int64_t slices = 1;
    std::int64_t channels = 1;
    std::int64_t frames = 1;
};

/// Counts files along each axis, and checks that they fill the grid.
Counts count_files(const FileSequence& sequence, std::vector<std::string>& notes) {
    std::map<std::int64_t, std::int64_t> files_by_channel;
    std::map<std::int64_t, std::map<std::int64_t, std::vector<NumberedFile>>> runs;
    std::size_t longest = 0;
    for (const NumberedFile& file : sequence.files) {
        ++files_by_channel[file.channel];
        std::vector<NumberedFile>& run = runs[file.time][file.channel];
        run.push_back(file);
        longest = std::max(longest, run.size());
    }
    for (const auto& [time, channels] : runs) {
        for (const auto& [channel, run] : channels) {
            if (sequence.numbered) check_numbering(run, notes);
            if (run.size() < longest) {
                throw Error(fmt::format("a slice is missing: {} starts a run of {} files, and others have {}",
                                        name_of_file(run.front()), run.size(), longest));
            }
            if (channels.size() < files_by_channel.size()) {
                throw Error(fmt::format("a channel is missing at the time of {}", name_of_file(run.front())));
            }
        }
    }
    return {static_cast<std::int64_t>(longest), std::ssize(files_by_channel), std::ssize(runs)};
}

}  // namespace

PlaneSet join_files(const FileSequence& sequence, std::vector<PlaneSet> parts) {
    if (parts.size() == 1) return std::move(parts.front());
    const VolumeInfo part = common_info(sequence, parts);
    PlaneSet set{.info = part};
    VolumeInfo& info = set.info;
    Counts counts = count_files(sequence, info.notes);

    // Flat pictures with one count between them are slices, even if that count follows a "t" or, many times, a "c".
    const bool flat = part.size[2] == 1;
    if (flat && counts.slices == 1 &&
        (counts.channels == 1 || (counts.frames == 1 && counts.channels > most_likely_channel_pictures))) {
        counts = {.slices = std::ssize(parts)};
    }
    // Whole stacks that are merely numbered follow each other in time.
    const bool runs_are_frames = !flat && !sequence.says_slices;
    const std::int64_t frames_per_run = runs_are_frames ? counts.slices : 1;
    info.size[2] *= counts.slices / frames_per_run;
    info.channels *= counts.channels;
    info.frames *= counts.frames * frames_per_run;
    if (counts.slices > 1 && !parts.front().states_slice_step) info.spacing_known = false;

    for (std::int64_t i = 0; const PlaneSet& each : parts) {
        const std::int64_t in_run = i % counts.slices;
        const std::int64_t channel = i / counts.slices % counts.channels;
        const std::int64_t time = i++ / counts.slices / counts.channels;
        for (Plane plane : each.planes) {
            plane.file += set.files.size();
            plane.slice += runs_are_frames ? 0 : in_run * part.size[2];
            plane.channel += channel * part.channels;
            plane.frame += (time * frames_per_run + (runs_are_frames ? in_run : 0)) * part.frames;
            set.planes.push_back(plane);
        }
        set.files.insert(set.files.end(), each.files.begin(), each.files.end());
    }

    // A slice's display range is its own, and says little about the stack.
    info.channel_info.clear();
    for (std::int64_t channel = 0; channel < counts.channels; ++channel) {
        const auto first = static_cast<std::size_t>(channel * counts.slices);
        std::vector<ChannelInfo> own = parts[first].info.channel_info;
        own.resize(static_cast<std::size_t>(part.channels));
        for (ChannelInfo& each : own) {
            each.window.reset();
            if (each.name.empty() && counts.channels > 1) each.name = fmt::format("c{}", sequence.files[first].channel);
            info.channel_info.push_back(each);
        }
    }
    if (counts.channels > 1) {
        info.kind = VolumeKind::scalar;
        info.labels.clear();
    }
    return set;
}

}  // namespace raylume::stack
