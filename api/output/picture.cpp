#include "api/output/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "api/output/overlay.h"
#include "io/bulk/header_text.h"
#include "io/exr_writer.h"
#include "io/png_writer.h"
#include "render/path/denoiser.h"
#include "scene/error.h"

namespace raylume {
namespace {

/// Each batch of samples is a step of the progress bar, and in path mode costs a denoising.
constexpr int most_batches = 32;
constexpr int least_path_batch = 16;

bool is_path_traced(const Scene& scene) { return scene.mode == Mode::path && !scene.slices.shown; }

/// Cuts one side of a picture into stretches. All are drawn equally long, so that one canvas serves them.
struct Division {
    Division(int whole_length, int longest, int apron_length)
        : whole(whole_length),
          count((whole + longest - 1) / longest),
          kept((whole + count - 1) / count),
          apron(apron_length),
          drawn(std::min(kept + 2 * apron, whole)) {}

    [[nodiscard]] int kept_start(int index) const { return std::min(index * kept, whole); }
    [[nodiscard]] int drawn_start(int index) const { return std::clamp(kept_start(index) - apron, 0, whole - drawn); }

    int whole;
    int count;
    int kept;
    int apron;
    int drawn;
};

/// `read` gives a tile's pixels once they are on the canvas.
template <typename AnyImage, typename Read>
AnyImage draw_in_tiles(Renderer& renderer, const Scene& scene, const PictureRequest& request, Progress& progress,
                       Read read) {
    const auto [width, height] = std::pair(request.width, request.height);
    if (std::min(width, height) < 1 || std::max(width, height) > largest_image_side) {
        throw Error(
            fmt::format("cannot draw {}x{} pixels: each side must be from 1 to {}", width, height, largest_image_side));
    }
    const bool is_whole = std::int64_t{width} * height <= std::int64_t{request.tile_side} * request.tile_side;
    const int longest = is_whole ? largest_image_side : request.tile_side;
    const int apron = is_path_traced(scene) && scene.path.denoise ? denoiser_reach : 0;
    const Division across(width, longest, apron);
    const Division down(height, longest, apron);
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(across.drawn, down.drawn);

    const int samples =
        is_path_traced(scene) ? request.path_samples.value_or(scene.path.samples) : request.draw.samples;
    const int batch =
        std::max((samples + most_batches - 1) / most_batches, is_path_traced(scene) ? least_path_batch : 1);
    const std::uint64_t total = static_cast<std::uint64_t>(across.count) * down.count * samples;
    const char* const stage = is_path_traced(scene) ? "Tracing paths" : "Drawing";
    std::uint64_t done = 0;
    Progress unshown(&progress);
    progress.begin(stage, total);
    const auto draw_tile = [&](const std::optional<Tile>& tile) {
        DrawOptions options = request.draw;
        options.tile = tile;
        options.keep_samples = samples > 1;
        options.reuse_history = false;
        const std::uint64_t before = done;
        options.samples = request.samples_at_once ? samples : batch;
        for (options.first_sample = 0; options.first_sample < samples; options.first_sample += options.samples) {
            options.samples = std::min(options.samples, samples - options.first_sample);
            // The first call uploads the scene, and shows that as stages of its own.
            Progress& shown = before == 0 && options.first_sample == 0 ? progress : unshown;
            if (renderer.draw(scene, options, *canvas, shown).bricks.parts > 1 &&
                options.first_sample + options.samples < samples) {
                // Each further batch would load all the bricks again.
                options.first_sample = 0;
                options.samples = samples;
                renderer.draw(scene, options, *canvas, shown);
            }
            if (&shown == &progress) progress.begin(stage, total);
            const std::uint64_t reached = before + options.first_sample + options.samples;
            progress.advance(reached - std::exchange(done, reached));
        }
        return read(*canvas);
    };
    if (is_whole) return draw_tile(std::nullopt);

    AnyImage picture{width, height};
    for (int row = 0; row < down.count; ++row) {
        for (int column = 0; column < across.count; ++column) {
            const Tile tile{across.drawn_start(column), down.drawn_start(row), width, height};
            const AnyImage part = draw_tile(tile);
            if (part.rgba.empty()) continue;  // Another rank has the pixels.
            picture.rgba.resize(static_cast<std::size_t>(width) * height * 4);
            const std::ptrdiff_t left = across.kept_start(column);
            for (std::ptrdiff_t y = down.kept_start(row); y < down.kept_start(row + 1); ++y) {
                std::copy_n(part.rgba.begin() + ((y - tile.top) * part.width + left - tile.left) * 4,
                            (across.kept_start(column + 1) - left) * 4, picture.rgba.begin() + (y * width + left) * 4);
            }
        }
    }
    return picture;
}

void lay_over(LinearImage& picture, const Image& layer) {
    std::array<float, 256> linear{};
    for (std::size_t level = 0; level < linear.size(); ++level) {
        const float shown = static_cast<float>(level) / 255;
        linear[level] = shown <= 0.04045F ? shown / 12.92F : std::pow((shown + 0.055F) / 1.055F, 2.4F);
    }
    for (std::size_t at = 0; at < layer.rgba.size(); at += 4) {
        const float alpha = static_cast<float>(layer.rgba[at + 3]) / 255;
        for (std::size_t part = 0; part < 4; ++part) {
            picture.rgba[at + part] =
                std::lerp(picture.rgba[at + part], part < 3 ? linear[layer.rgba[at + part]] : 1, alpha);
        }
    }
}

}  // namespace

Image draw_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request, Progress& progress) {
    auto picture = draw_in_tiles<Image>(renderer, scene, request, progress, [](Canvas& tile) { return tile.read(); });
    if (request.annotated) paint_overlay(lay_out_overlay(scene, {request.width, request.height}), picture);
    return picture;
}

LinearImage draw_linear_picture(Renderer& renderer, const Scene& scene, const PictureRequest& request,
                                Progress& progress) {
    if (!is_path_traced(scene)) {
        const Image shown = draw_picture(renderer, scene, request, progress);
        LinearImage picture{shown.width, shown.height, std::vector<float>(shown.rgba.size())};
        lay_over(picture, shown);
        return picture;
    }
    auto picture = draw_in_tiles<LinearImage>(renderer, scene, request, progress,
                                              [&](Canvas& /*tile*/) { return renderer.linear_picture(); });
    const Overlay overlay = request.annotated ? lay_out_overlay(scene, {request.width, request.height}) : Overlay();
    if (!overlay.empty()) {
        Image layer{picture.width, picture.height, std::vector<std::uint8_t>(picture.rgba.size())};
        paint_overlay(overlay, layer);
        lay_over(picture, layer);
    }
    return picture;
}

OutputFormat output_format_of(const std::filesystem::path& path) {
    const std::string name = header_text::lower(path.string());
    return name.ends_with(".exr") ? OutputFormat::exr : name.ends_with(".mp4") ? OutputFormat::mp4 : OutputFormat::png;
}

Pixels draw_pixels(Renderer& renderer, const Scene& scene, const PictureRequest& request, OutputFormat format,
                   Progress& progress) {
    if (format == OutputFormat::exr) return draw_linear_picture(renderer, scene, request, progress);
    return draw_picture(renderer, scene, request, progress);
}

void write_pixels(const Pixels& pixels, OutputFile& file, Progress& progress) {
    if (const auto* linear = std::get_if<LinearImage>(&pixels)) {
        progress.begin(fmt::format("Writing {}", file.path().filename().string()), 0);
        write_exr(*linear, file);
    } else {
        write_png(std::get<Image>(pixels), file, progress);
    }
    progress.throw_if_cancelled();
}

}  // namespace raylume
