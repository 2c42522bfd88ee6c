#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "api/output/picture.h"
#include "scene/animation.h"

namespace raylume {

class FrameSink;

/// Where frame `index` of a row of numbered pictures goes: film.png and film_0000.png both give film_0012.png.
std::filesystem::path numbered_path(const std::filesystem::path& path, std::int64_t index, std::int64_t count);

/// What the frames of such a file are drawn with: an MP4's sides are even.
PictureRequest movie_request(PictureRequest request, OutputFormat format);

/// Writes a movie all or nothing: as MP4 through the system's ffmpeg, or as numbered PNG or EXR files.
class MovieFile {
public:
    /// Fails at once if the file could not be written, so make it before long work.
    explicit MovieFile(std::filesystem::path path);
    MovieFile(const MovieFile&) = delete;
    MovieFile& operator=(const MovieFile&) = delete;
    ~MovieFile();

    /// Draws each frame while those before are encoded. Throws Error or Cancelled.
    void draw(Renderer& renderer, const Movie& movie, PictureRequest request, Progress& progress);

    /// Likewise for frames from elsewhere. They are asked for in order, with what movie_request() gives.
    using FrameMaker = std::function<Pixels(std::int64_t index, const PictureRequest& request, Progress& progress)>;
    void draw(const FrameMaker& make_frame, const Movie& movie, const PictureRequest& asked, Progress& progress);

    /// Puts what has been drawn in place. Returns what the user should know, if anything.
    std::vector<std::string> commit();

private:
    std::filesystem::path path_;
    std::unique_ptr<FrameSink> sink_;
    std::vector<std::string> warnings_;
};

}  // namespace raylume
