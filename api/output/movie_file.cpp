#include "api/output/movie_file.h"

#include <fmt/format.h>

#include <deque>
#include <future>
#include <utility>

#include "api/output/frame_sink.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// Frames that are being encoded. If the movie is given up, they are told so before they are waited for.
class Encodings {
public:
    Encodings(FrameSink& sink, const Progress& whole) : sink_(sink), progress_(&whole) {}
    Encodings(const Encodings&) = delete;
    Encodings& operator=(const Encodings&) = delete;
    ~Encodings() { progress_.cancel(); }

    void add(std::int64_t index, Pixels pixels) {
        wait_until_at_most(sink_.lanes() - 1);
        running_.push_back(std::async(
            std::launch::async, [this, index, frame = std::move(pixels)] { sink_.put(index, frame, progress_); }));
    }

    void wait_until_at_most(std::size_t count) {
        for (; running_.size() > count; running_.pop_front()) running_.front().get();
    }

private:
    FrameSink& sink_;
    Progress progress_;
    std::deque<std::future<void>> running_;
};

}  // namespace

PictureRequest movie_request(PictureRequest request, OutputFormat format) {
    if (format == OutputFormat::mp4) {
        request.width += request.width % 2;
        request.height += request.height % 2;
    }
    return request;
}

MovieFile::MovieFile(std::filesystem::path path)
    : path_(std::move(path)),
      sink_(output_format_of(path_) == OutputFormat::mp4 ? make_ffmpeg_sink(path_) : make_numbered_sink(path_)) {}

MovieFile::~MovieFile() = default;

void MovieFile::draw(Renderer& renderer, const Movie& movie, PictureRequest request, Progress& progress) {
    const auto make_frame = [&](std::int64_t index, const PictureRequest& sized, Progress& part) {
        return draw_pixels(renderer, movie.frame(index), sized, output_format_of(path_), part);
    };
    draw(make_frame, movie, request, progress);
}

void MovieFile::draw(const FrameMaker& make_frame, const Movie& movie, const PictureRequest& asked,
                     Progress& progress) {
    const OutputFormat format = output_format_of(path_);
    const PictureRequest request = movie_request(asked, format);
    if (format == OutputFormat::mp4 && request.draw.transparent) {
        throw FileError(path_, "an MP4 cannot be transparent, but numbered PNGs can");
    }
    if (request.width != asked.width || request.height != asked.height) {
        warnings_.push_back(fmt::format("{}: is {}x{}, because an MP4's sides must be even", path_.string(),
                                        request.width, request.height));
    }
    const std::int64_t count = movie.frame_count();
    sink_->begin({request.width, request.height, count, movie.scene.animation.frames_per_second});

    Encodings encodings(*sink_, progress);
    Progress unshown(&progress);
    for (std::int64_t index = 0; index < count; ++index) {
        progress.begin(fmt::format("Frame {} of {}", index + 1, count), static_cast<std::uint64_t>(count));
        progress.advance(static_cast<std::uint64_t>(index));
        encodings.add(index, make_frame(index, request, unshown));
    }
    encodings.wait_until_at_most(0);
    sink_->finish(progress);
    progress.throw_if_cancelled();
}

std::vector<std::string> MovieFile::commit() {
    sink_->commit(warnings_);
    return std::move(warnings_);
}

}  // namespace raylume
