#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "api/output/picture.h"

namespace raylume {

struct MovieShape {
    int width = 0;
    int height = 0;
    std::int64_t frames = 0;
    double frames_per_second = 30;
};

/// Where a movie's frames go. Until commit(), no file that it is to replace has changed, and destroying it leaves
/// nothing behind. Every failure is a FileError.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    virtual void begin(const MovieShape& shape) = 0;

    /// How many calls of put() may run at once. With 1, they come in order.
    [[nodiscard]] virtual std::size_t lanes() const = 0;

    /// Called on a thread that ends with the call.
    virtual void put(std::int64_t index, const Pixels& pixels, Progress& progress) = 0;

    virtual void finish(Progress& progress) = 0;
    virtual void commit(std::vector<std::string>& warnings) = 0;
};

std::unique_ptr<FrameSink> make_ffmpeg_sink(const std::filesystem::path& path);
std::unique_ptr<FrameSink> make_numbered_sink(const std::filesystem::path& path);

}  // namespace raylume
