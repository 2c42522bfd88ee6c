#pragma once
// Finished pictures, for the command line and the window alike.
#include <filesystem>
#include <optional>
#include <variant>

#include "io/output_file.h"
#include "render/renderer.h"

namespace raylume {

struct PictureRequest {
    int width = 1024;
    int height = 1024;
    DrawOptions draw;
    std::optional<int> path_samples;  ///< Stands in for draw.samples in path mode. The scene's own unless set.
    bool annotated = true;
    /// A picture with more pixels than a square of this side is drawn in tiles, which bounds the device's memory.
    int tile_side = 2048;
    bool samples_at_once = false;  ///< Else they are drawn in batches, to show progress.
};

/// The scene's 3D view, or its slice, with its annotations. Throws Error or Cancelled.
Image draw_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request, Progress& progress);

/// In path mode this is the light before tone mapping. Other pictures are the 8-bit ones with the sRGB curve undone.
LinearImage draw_linear_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request,
                                Progress& progress);

enum class OutputFormat : std::uint8_t { png, exr, mp4 };

/// By the name's extension, in any letter case. All others are PNG.
OutputFormat output_format_of(const std::filesystem::path& path);

using Pixels = std::variant<Image, LinearImage>;

/// Draws what a file of that format holds.
Pixels draw_pixels(Renderer& renderer, const Scene& scene, const PictureRequest& request, OutputFormat format,
                   Progress& progress);

/// As PNG or EXR. The caller commits the file.
void write_pixels(const Pixels& pixels, OutputFile& file, Progress& progress);

}  // namespace raylume
