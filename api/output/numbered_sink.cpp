#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "api/output/frame_sink.h"
#include "api/output/movie_file.h"
#include "io/draft.h"
#include "scene/error.h"
#include "scene/host_limits.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;

/// The most pixels that wait to be encoded.
constexpr std::size_t most_waiting_pixels = std::size_t{1} << 27U;

/// The frames gather in a hidden folder beside their places, since there may be more than files can be open.
class NumberedSink final : public FrameSink {
public:
    explicit NumberedSink(const fs::path& path) : path_(path) {
        std::error_code failure;
        if (fs::is_other(path, failure) || path == "/dev/stdout") {
            throw FileError(path, "is no file, so numbered pictures cannot be named after it");
        }
        clear_abandoned_drafts(path.parent_path());
        drafts_.emplace(path, Draft::Kind::folder, path);
    }

    void begin(const MovieShape& shape) override {
        shape_ = shape;
        for (std::int64_t index = 0; index < shape.frames; ++index) {
            std::error_code unknown;
            if (fs::exists(place_of(index), unknown)) const OutputFile can_be_replaced(place_of(index));
        }
    }

    [[nodiscard]] std::size_t lanes() const override {
        const std::size_t that_fit = most_waiting_pixels / (static_cast<std::size_t>(shape_.width) * shape_.height);
        return std::max<std::size_t>(1, std::min<std::size_t>(that_fit, static_cast<std::size_t>(usable_threads())));
    }

    void put(std::int64_t index, const Pixels& pixels, Progress& progress) override {
        const fs::path draft = draft_of(index);
        try {
            OutputFile file(draft);
            write_pixels(pixels, file, progress);
            file.commit();
        } catch (const FileError& error) {
            throw FileError(place_of(index), std::string(error.what()).substr(draft.string().size() + 2));
        }
    }

    void finish(Progress& /*progress*/) override {}

    void commit(std::vector<std::string>& warnings) override {
        std::error_code failure;
        for (std::int64_t index = 0; index < shape_.frames; ++index) {
            fs::rename(draft_of(index), place_of(index), failure);
            if (failure) throw FileError(place_of(index), "cannot be written: " + failure.message());
        }
        if (const fs::path next = place_of(shape_.frames); fs::exists(next, failure)) {
            warnings.push_back(
                fmt::format("{}: is left from a longer movie, as may be others after it", next.string()));
        }
    }

private:
    [[nodiscard]] fs::path place_of(std::int64_t index) const { return numbered_path(path_, index, shape_.frames); }
    [[nodiscard]] fs::path draft_of(std::int64_t index) const { return drafts_->path() / place_of(index).filename(); }

    fs::path path_;
    std::optional<Draft> drafts_;
    MovieShape shape_;
};

}  // namespace

fs::path numbered_path(const fs::path& path, std::int64_t index, std::int64_t count) {
    constexpr std::size_t least_digits = 4;
    std::string stem = path.stem().string();
    const std::size_t mark = stem.find_last_not_of('0');
    if (mark != std::string::npos && stem[mark] == '_' && stem.size() - mark > least_digits) stem.resize(mark);
    const std::size_t digits = std::max(least_digits, fmt::formatted_size("{}", count - 1));
    return path.parent_path() / fmt::format("{}_{:0{}}{}", stem, index, digits, path.extension().string());
}

std::unique_ptr<FrameSink> make_numbered_sink(const fs::path& path) { return std::make_unique<NumberedSink>(path); }

}  // namespace raylume
