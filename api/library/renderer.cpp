#include <algorithm>

#include "api/library/inner.h"

namespace raylume::inline v1 {
namespace {

using detail::guarded;
using detail::require;

constexpr int most_samples = 1 << 16;

void check_sides(int width, int height) {
    if (std::min(width, height) < 1 || std::max(width, height) > largest_image_side) {
        throw Error(fmt::format("{}x{} pixels: each side must be from 1 to {}", width, height, largest_image_side));
    }
}

}  // namespace

std::string_view version() noexcept { return RAYLUME_VERSION; }

void save_png(const Image& image, const std::filesystem::path& path) {
    check_sides(image.width, image.height);
    require(image.rgba.size() == std::size_t{4} * image.width * image.height, "the image has not 4 bytes a pixel");
    guarded([&] { raylume::save_png(inner::Image{image.width, image.height, image.rgba}, path); });
}

Renderer::Renderer(std::string_view backend, std::optional<int> device)
    : state_(std::make_unique<detail::RendererState>()) {
    require(device.value_or(0) >= 0, "devices are counted from 0");
    state_->opened = guarded([&] { return open_renderer({std::string(backend), device}); });
}

Renderer::~Renderer() = default;

std::string Renderer::backend() const { return state_->opened.renderer->device_info().backend; }

std::string Renderer::device_name() const { return state_->opened.renderer->device_info().name; }

Image Renderer::render(const Scene& scene, int width, int height, const RenderOptions& options) {
    check_sides(width, height);
    const int samples = options.samples.value_or(1);
    if (samples < 1 || samples > most_samples) {
        throw Error(fmt::format("a pixel takes from 1 to {} samples", most_samples));
    }
    return guarded([&] {
        inner::Scene posed = scene.state_->scene;
        posed.camera = scene.state_->camera(static_cast<double>(width) / height);
        const DrawOptions draw{
            .samples = samples, .budget_bytes = options.budget_bytes, .transparent = options.transparent};
        Progress progress;
        inner::Image picture =
            draw_picture(*state_->opened.renderer, posed, {width, height, draw, options.samples}, progress);
        state_->warnings = state_->opened.renderer->take_notes();
        return Image{width, height, std::move(picture.rgba)};
    });
}

std::vector<std::string> Renderer::warnings() const { return state_->warnings; }

}  // namespace raylume::inline v1
