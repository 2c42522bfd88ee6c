#include "app/ranks/rank_renderer.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "app/ranks/compositor.h"
#include "render/frame.h"
#include "render/slice_settings.h"
#include "scene/error.h"

namespace raylume::ranks {
namespace {

/// Where rank `rank`'s share of so many things begins. Rank 0 always has one.
int share_start(int things, int rank, int ranks) {
    return static_cast<int>((std::int64_t{things} * rank + ranks - 1) / ranks);
}

void add(FrameReport& total, const FrameReport& part) {
    total.kernel_ms += part.kernel_ms;
    total.fetches += part.fetches;
    total.upload_ms += part.upload_ms;
    total.build_ms += part.build_ms;
    total.memory = part.memory;
    total.bricks = part.bricks;
}

FrameReport joined(FrameReport report, Team& team) {
    struct Work {
        double kernel_ms;
        std::uint64_t fetches;
    };
    const std::vector<Work> all = values_of_all(team, Work{report.kernel_ms, report.fetches});
    report.fetches = 0;
    for (const Work& work : all) {
        report.kernel_ms = std::max(report.kernel_ms, work.kernel_ms);
        report.fetches += work.fetches;
    }
    return report;
}

}  // namespace

Sharing sharing_for(const Scene& scene, bool own_kernel) {
    if (own_kernel || scene.slices.shown) return Sharing::rows;
    if (scene.mode == Mode::path) return Sharing::samples;
    const auto shows_labels = [](const Layer& layer) { return layer.visible && layer.kind == VolumeKind::labels; };
    // Light crosses blocks, and an outline is as wide as some pixels, however many voxels that is.
    const bool reaches_far = (scene.mode == Mode::dvr && (scene.shadows.cast || scene.shadows.occlusion)) ||
                             (shows_sliced_data(scene) && std::ranges::any_of(scene.volumes, shows_labels));
    return reaches_far || std::ranges::none_of(scene.volumes, &Layer::visible) ? Sharing::rows : Sharing::blocks;
}

/// Where the ranks' pixels come together.
class RankRenderer::Gathering final : public Canvas {
public:
    Gathering(int columns, int rows, bool has_pixels) : Canvas(columns, rows) {
        if (has_pixels) image = {columns, rows, std::vector<std::uint8_t>(std::size_t{4} * columns * rows)};
    }

    Image read() override { return image; }

    [[nodiscard]] Tile tile(const DrawOptions& options) const {
        return options.tile.value_or(Tile{0, 0, width(), height()});
    }

    Image image;
    std::unique_ptr<Canvas> on_device;
};

RankRenderer::RankRenderer(Renderer&& own, Team& team, int sharers, bool own_kernel)
    : Renderer(std::move(own)), team_(team), sharers_(sharers), own_kernel_(own_kernel), own_block_(team) {}

std::unique_ptr<Canvas> RankRenderer::make_canvas(int width, int height) {
    if (alone_) return Renderer::make_canvas(width, height);
    return std::make_unique<Gathering>(width, height, team_.rank() == 0);
}

Canvas& RankRenderer::device_canvas(Gathering& canvas, int width, int height) {
    std::unique_ptr<Canvas>& held = canvas.on_device;
    if (!held || held->width() != width || held->height() != height) held = Renderer::make_canvas(width, height);
    return *held;
}

FrameReport RankRenderer::draw_blocks(const Scene& uncut, const DrawOptions& options, Gathering& canvas,
                                      Progress& progress) {
    const Scene dressed = leaves_slice_looks_open(uncut) ? with_slice_looks(uncut, progress) : uncut;
    const Scene whole = eraser_.applied_to(dressed, progress).value_or(dressed);
    const Scene own = own_block_.cut_down(whole, progress);
    const Tile tile = canvas.tile(options);
    const int planes = FragmentPlanes(whole).count;
    const int band_rows = most_fragments / (planes * canvas.width());

    FrameReport report;
    for (int row = 0; row < canvas.height(); row += band_rows) {
        const PixelRect band{tile.left, tile.top + row, canvas.width(), std::min(band_rows, canvas.height() - row)};
        const PixelRect covered = covered_by(own_block_.block(), whole, band, {tile.whole_width, tile.whole_height});
        const std::size_t count =
            covered.empty() ? 0 : static_cast<std::size_t>(planes) * covered.width * covered.height;
        fragments_.resize(std::max(fragments_.size(), count));
        const BlockPart part{
            whole, own_block_.block(), {covered.width, covered.height}, std::span(fragments_).first(count)};

        Compositor compositor(whole, options, band, team_.rank(), team_.size());
        levels_.clear();
        levels_.extend(compositor.level_bytes());
        levels_.close(team_.size());
        DrawOptions one = options;
        one.tile = {covered.left, covered.top, tile.whole_width, tile.whole_height};
        one.samples = 1;
        for (one.first_sample = 0; one.first_sample < options.samples; ++one.first_sample) {
            if (count > 0) add(report, draw_part(own, part, one, device_canvas(canvas, 1, 1), progress));
            pack_part(part.fragments, covered, team_.size(), outgoing_);
            team_.exchange(outgoing_, incoming_);
            compositor.add_sample(incoming_, levels_.all());
        }
        team_.exchange(levels_, incoming_);
        if (team_.rank() == 0) unpack_levels(incoming_, team_.size(), band, tile.top, canvas.image);
    }
    return report;
}

FrameReport RankRenderer::draw_rows(const Scene& scene, DrawOptions options, Gathering& canvas, Progress& progress) {
    const int first = share_start(canvas.height(), team_.rank(), team_.size());
    const int rows = share_start(canvas.height(), team_.rank() + 1, team_.size()) - first;
    options.tile = canvas.tile(options);
    options.tile->top += first;
    FrameReport report;
    outgoing_.clear();
    if (rows > 0) {
        Canvas& own = device_canvas(canvas, canvas.width(), rows);
        report = Renderer::draw(scene, options, own, progress);
        const Image image = own.read();
        outgoing_.append(std::as_bytes(std::span(image.rgba)));
    }
    outgoing_.close(team_.size());
    team_.exchange(outgoing_, incoming_);
    std::ranges::copy(incoming_.all(), std::as_writable_bytes(std::span(canvas.image.rgba)).begin());
    return report;
}

FrameReport RankRenderer::draw_samples(const Scene& scene, const DrawOptions& options, Gathering& canvas,
                                       Progress& progress) {
    DrawOptions own = options;
    own.first_sample = share_start(options.samples, team_.rank(), team_.size());
    const int end = share_start(options.samples, team_.rank() + 1, team_.size());
    own.samples = end - own.first_sample;
    std::vector<glm::vec4> film(std::size_t{FILM_DENOISER} * canvas.width() * canvas.height(), glm::vec4(0));
    FrameReport report;
    if (own.samples > 0) {
        Scene noisy = scene;
        noisy.path.denoise = false;
        Canvas& on_device = device_canvas(canvas, canvas.width(), canvas.height());
        // The samples before this rank's count as zeros in its means.
        write_film(noisy, on_device, film);
        report = Renderer::draw(noisy, own, on_device, progress);
        read_film(film);
        for (glm::vec4& mean : film) mean *= static_cast<float>(end) / static_cast<float>(options.samples);
    }
    team_.add_up({&film.front().x, 4 * film.size()});
    if (team_.rank() == 0) {
        own.first_sample = options.samples;
        own.samples = 0;
        write_film(scene, *canvas.on_device, film);
        report.kernel_ms += Renderer::draw(scene, own, *canvas.on_device, progress).kernel_ms;
        canvas.image = canvas.on_device->read();
    }
    return report;
}

FrameReport RankRenderer::draw(const Scene& scene, const DrawOptions& options, Canvas& canvas, Progress& progress) {
    DrawOptions own = options;
    own.detail = Detail::full;
    own.patience_ms.reset();
    if (own.budget_bytes) *own.budget_bytes /= static_cast<std::uint64_t>(sharers_);
    if (alone_) return Renderer::draw(scene, own, canvas, progress);
    if (options.first_sample > 0) throw Error("ranks cannot add samples to a finished picture");

    auto& gathering = dynamic_cast<Gathering&>(canvas);
    try {
        switch (sharing_for(scene, own_kernel_)) {
            case Sharing::blocks:
                return joined(draw_blocks(scene, own, gathering, progress), team_);
            case Sharing::rows:
                return joined(draw_rows(scene, own, gathering, progress), team_);
            case Sharing::samples:
                break;
        }
        return joined(draw_samples(scene, own, gathering, progress), team_);
    } catch (const DeviceError& error) {
        // One process may go on to another picture. A rank would be out of step with the others.
        throw Error(error.what());
    }
}

LinearImage RankRenderer::linear_picture() const {
    return alone_ || team_.rank() == 0 ? Renderer::linear_picture() : LinearImage();
}

std::vector<std::string> RankRenderer::take_notes() {
    std::string own;
    for (const std::string& note : Renderer::take_notes()) own += note + '\0';
    const Parcels all = from_all(team_, std::as_bytes(std::span(own)));
    std::vector<std::string> notes;
    for (std::string_view rest(reinterpret_cast<const char*>(all.all().data()), all.all().size()); !rest.empty();) {
        const std::string_view note = rest.substr(0, rest.find('\0'));
        if (std::ranges::find(notes, note) == notes.end()) notes.emplace_back(note);
        rest.remove_prefix(note.size() + 1);
    }
    return notes;
}

Pixels RankRenderer::draw_alone(const Scene& scene, const PictureRequest& request, OutputFormat format,
                                Progress& progress) {
    // A failure ends the job, so nothing need be put back then.
    alone_ = true;
    Pixels pixels = draw_pixels(*this, scene, request, format, progress);
    alone_ = false;
    return pixels;
}

}  // namespace raylume::ranks
