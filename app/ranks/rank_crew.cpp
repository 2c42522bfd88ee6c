#include "app/ranks/rank_crew.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "app/commands/picture.h"
#include "app/ranks/rank_renderer.h"
#include "io/scene_json.h"
#include "render/slice_settings.h"

namespace raylume::ranks {
namespace {

/// Those of the back end that the request would come to.
std::vector<DeviceInfo> gpus_for(const DeviceRequest& request) {
    for (const std::string& backend : request.backend == "auto" ? backend_names() : std::vector{request.backend}) {
        std::vector<DeviceInfo> gpus = list_devices(backend).front().devices;
        std::erase_if(gpus, [](const DeviceInfo& device) { return !device.is_gpu; });
        if (!gpus.empty()) return gpus;
    }
    return {};
}

template <typename AnyImage>
AnyImage blank(const PictureRequest& request) {
    AnyImage image{request.width, request.height};
    image.rgba.resize(std::size_t{4} * request.width * request.height);
    return image;
}

/// Each rank draws one of the frames from `first` on, and rank 0 gets them all.
std::deque<Pixels> draw_round(RankRenderer& renderer, Team& team, const Movie& movie, std::int64_t first,
                              const PictureRequest& request, OutputFormat format, Progress& progress) {
    const auto count = static_cast<int>(std::min<std::int64_t>(team.size(), movie.frame_count() - first));
    std::deque<Pixels> frames(1);
    if (team.rank() < count)
        frames[0] = renderer.draw_alone(movie.frame(first + team.rank()), request, format, progress);

    const bool linear = format == OutputFormat::exr;
    const std::size_t size = (linear ? sizeof(float) : 1) * 4 * request.width * request.height;
    for (int from = 1; from < count; ++from) {
        if (team.rank() == 0) frames.push_back(linear ? Pixels(blank<LinearImage>(request)) : blank<Image>(request));
        send_to_first(
            team, from, size,
            std::visit([](auto& image) { return std::as_writable_bytes(std::span(image.rgba)); }, frames.back()));
    }
    return frames;
}

}  // namespace

OpenedRenderer RankCrew::open(const PictureOptions& options) {
    const bool has_choice = node_.ranks > 1 && !options.device.index;
    const DeviceShare share =
        share_of_devices(options.device, has_choice ? gpus_for(options.device) : std::vector<DeviceInfo>(), node_);
    PictureOptions own = options;
    own.device = share.request;
    OpenedRenderer opened = Crew::open(own);
    opened.renderer =
        std::make_unique<RankRenderer>(std::move(*opened.renderer), team_, share.sharers, options.kernel.has_value());
    opened.passed_over.push_back(fmt::format("it is the first of {} ranks", size()));
    return opened;
}

LoadedScene RankCrew::load(const PictureOptions& options, Progress& progress) {
    LoadedScene loaded;
    std::vector<std::byte> bytes;
    if (leads()) {
        loaded = Crew::load(options, progress);
        const Scene& scene = loaded.scene;
        // Unlike text, CBOR takes any bytes for a file's name.
        const std::vector<std::uint8_t> packed = Json::to_cbor(
            scene_json(leaves_slice_looks_open(scene) ? with_slice_looks(scene, progress) : scene, std::nullopt));
        const std::span<const std::byte> plain = std::as_bytes(std::span(packed));
        bytes.assign(plain.begin(), plain.end());
    }
    team_.broadcast(bytes);
    if (leads()) return loaded;

    const auto* const packed = reinterpret_cast<const std::uint8_t*>(bytes.data());
    auto root = std::make_unique<nlohmann::json>(nlohmann::json::from_cbor(packed, packed + bytes.size()));
    OpenedVolumes volumes(progress, loaded.warnings);
    const double aspect = static_cast<double>(options.width) / options.height;
    loaded.scene = read_scene(JsonFile(options.inputs.front().filename(), std::move(root), loaded.warnings),
                              {std::nullopt, aspect, volumes, progress, loaded.warnings})
                       .scene;
    return loaded;
}

Pixels RankCrew::draw_still(Renderer& renderer, const Scene& scene, PictureRequest request, OutputFormat format,
                            Progress& progress) {
    request.annotated = request.annotated && leads();
    request.samples_at_once = true;
    return draw_pixels(renderer, scene, request, format, progress);
}

void RankCrew::draw_movie(Renderer& renderer, const Movie& movie, const PictureRequest& request, OutputFormat format,
                          MovieFile* file, Progress& progress) {
    const auto round = [&, sized = movie_request(request, format)](std::int64_t first, Progress& part) {
        return draw_round(dynamic_cast<RankRenderer&>(renderer), team_, movie, first, sized, format, part);
    };
    if (file == nullptr) {
        for (std::int64_t first = 0; first < movie.frame_count(); first += size()) round(first, progress);
        return;
    }
    std::deque<Pixels> waiting;
    const auto next_frame = [&](std::int64_t index, const PictureRequest& /*sized*/, Progress& part) {
        if (waiting.empty()) waiting = round(index, part);
        Pixels frame = std::move(waiting.front());
        waiting.pop_front();
        return frame;
    };
    file->draw(next_frame, movie, request, progress);
}

double RankCrew::greatest(double own) { return std::ranges::max(values_of_all(team_, own)); }

}  // namespace raylume::ranks
