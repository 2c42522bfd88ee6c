#include "tests/io/slice_samples.h"

#include "scene/error.h"

namespace raylume::sample {

Volume slice_of(const Volume& volume, std::int64_t z, std::int64_t channel, std::int64_t frame, std::int64_t channels) {
    const VolumeInfo& info = volume->info();
    const Extent size{info.size[0], info.size[1], 1};
    auto slice = std::make_shared<MemoryVolume>(VolumeInfo{.type = info.type, .size = size, .channels = channels});
    for (std::int64_t c = 0; c < channels; ++c) volume->read({{0, 0, z}, size, channel + c, frame}, slice->bytes(c, 0));
    return slice;
}

testing::AssertionResult blames(const std::filesystem::path& path, std::string_view file, std::string_view cause,
                                const OpenOptions& options) {
    try {
        value_at(open(path, options), {0, 0, 0});
    } catch (const FileError& error) {
        const std::string_view message = error.what();
        if (message.find(file) != std::string_view::npos && message.find(cause) != std::string_view::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "the message is: " << message;
    }
    return testing::AssertionFailure() << path << " was read";
}

testing::AssertionResult has_note(const Source& source, std::string_view text) {
    std::string notes;
    for (const std::string& note : source->info().notes) notes += note + '\n';
    if (notes.find(text) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the notes are: " << notes;
}

std::string series_of(const Source& source) {
    std::string ids;
    for (const SeriesInfo& series : source->info().series)
        ids += (ids.empty() ? "" : " ") + series.id + (series.opened ? "*" : "");
    return ids;
}

}  // namespace raylume::sample
