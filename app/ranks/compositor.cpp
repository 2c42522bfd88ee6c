#include "app/ranks/compositor.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "render/cpu/prelude.h"
#include "render/frame_settings.h"

namespace raylume::ranks {
namespace {

using Code = rays::Code<PROGRAM_FULL, false>;

/// Comes before its fragments in a parcel.
struct RunHeader {
    int plane = 0;
    int row = 0;
    int left = 0;
    int count = 0;
};

struct Run {
    int left = 0;
    std::span<const Fragment> fragments;
};

/// What the blocks have for one row of one plane.
using Runs = std::vector<Run>;

int first_row_of(int rank, int ranks, int top) { return top + (rank + ranks - top % ranks) % ranks; }

void for_each_at(const Runs& runs, int x, const auto& visit) {
    for (const Run& run : runs) {
        const auto index = static_cast<std::size_t>(x - run.left);
        if (index < run.fragments.size() && !run.fragments[index].empty()) visit(run.fragments[index]);
    }
}

Fragment least_at(const Runs& runs, int x) {
    Fragment least;
    for_each_at(runs, x, [&](const Fragment& fragment) {
        if (fragment.key < least.key) least = fragment;
    });
    return least;
}

/// Does for the fragments of one row what pixel_colour in render/rays/pixel.h does for a ray.
class RowPainter {
public:
    RowPainter(const Scene& scene, const rays::Frame& frame, std::span<const Runs> planes)
        : resources_{frame}, layout_(scene), planes_(planes) {
        for (const Layer& layer : scene.volumes) {
            if (layer.visible) layers_.push_back({&layer, LevelScale(layer.transfer)});
        }
    }

    glm::vec4 colour_at(int x) {
        const rays::Frame& frame = resources_.frame;
        Code::Hit hit{glm::vec3(frame.background), FAR_AWAY};
        if (layout_.solid >= 0) {
            const Fragment solid = least_at(planes_[layout_.solid], x);
            if (!solid.empty()) hit = {glm::vec3(solid.value), solid.key};
        }
        const bool blends = frame.mode == MODE_DVR;
        const glm::vec4 colour =
            glm::clamp(Code::over_hit(resources_, blends ? blended(x) : projected(x), hit, blends), 0.0F, 1.0F);
        if (layout_.face < 0) return colour;
        return glm::clamp(Code::laid_over(least_at(planes_[layout_.face], x).value, colour), 0.0F, 1.0F);
    }

    glm::vec<4, std::uint8_t> levels_of(const glm::vec4& mean) { return {Code::pixel_levels(resources_, mean)}; }

private:
    struct Shown {
        const Layer* layer;
        LevelScale levels;
    };

    /// Each pixel is sorted by itself: for a ray that all but lies in a face, only the device knows the order.
    Code::Gathered blended(int x) {
        sorted_.clear();
        for_each_at(planes_[0], x, [&](const Fragment& fragment) {
            sorted_.push_back(&fragment);
            for (std::size_t i = sorted_.size() - 1; i > 0 && fragment.key < sorted_[i - 1]->key; --i) {
                std::swap(sorted_[i], sorted_[i - 1]);
            }
        });
        Code::Gathered gathered = Code::nothing_gathered();
        for (const Fragment* fragment : sorted_) {
            gathered.light += glm::vec3(fragment->value) * gathered.through;
            gathered.through *= 1 - fragment->value.a;
            if (gathered.through <= resources_.frame.least_through) break;
        }
        return gathered;
    }

    [[nodiscard]] Code::Gathered projected(int x) const {
        Code::Gathered gathered = Code::nothing_gathered();
        for (int plane = 0; plane < layout_.volumes; ++plane) {
            const glm::vec4 look =
                resources_.frame.mode == MODE_AVERAGE ? look_of_mean(plane, x) : least_at(planes_[plane], x).value;
            gathered.light += glm::vec3(look);
            gathered.through *= 1 - look.a;
        }
        return gathered;
    }

    [[nodiscard]] glm::vec4 look_of_mean(int plane, int x) const {
        glm::dvec4 sum(0);
        double length = 0;
        for_each_at(planes_[plane], x, [&](const Fragment& fragment) {
            sum += glm::dvec4(fragment.value) * double{fragment.key};
            length += fragment.key;
        });
        if (length == 0) return glm::vec4(0);
        const auto& [layer, levels] = layers_[plane];
        glm::dvec4 look = sum / length;
        if (layer->kind != VolumeKind::labels) {
            const glm::dvec4 plain = layer->transfer.at(levels.value_of(look.w));
            look = glm::dvec4(glm::dvec3(layer->kind == VolumeKind::rgb ? look : plain), 1) * plain.a;
        }
        return {glm::dvec3(look) * layer->brightness, look.a};
    }

    rays::Resources resources_;
    FragmentPlanes layout_;
    std::span<const Runs> planes_;
    std::vector<Shown> layers_;
    std::vector<const Fragment*> sorted_;
};

}  // namespace

void pack_part(std::span<const Fragment> fragments, const PixelRect& covered, int ranks, Parcels& parcels) {
    parcels.clear();
    const auto width = static_cast<std::size_t>(covered.width);
    const int planes = covered.empty() ? 0 : static_cast<int>(fragments.size() / width) / covered.height;
    for (int rank = 0; rank < ranks; ++rank) {
        for (int plane = 0; plane < planes; ++plane) {
            for (int y = first_row_of(rank, ranks, covered.top); y < covered.bottom(); y += ranks) {
                const auto row = fragments.subspan(width * (plane * covered.height + y - covered.top), width);
                const auto first = std::ranges::find_if_not(row, &Fragment::empty);
                if (first == row.end()) continue;
                auto end = row.end();
                while ((end - 1)->empty()) --end;
                const RunHeader header{plane, y, covered.left + static_cast<int>(first - row.begin()),
                                       static_cast<int>(end - first)};
                parcels.append(std::as_bytes(std::span(&header, 1)));
                parcels.append(std::as_bytes(std::span(first, end)));
            }
        }
        parcels.close(rank + 1);
    }
}

Compositor::Compositor(const Scene& scene, const DrawOptions& options, const PixelRect& band, int rank, int ranks)
    : scene_(scene),
      options_(options),
      band_(band),
      ranks_(ranks),
      first_row_(first_row_of(rank, ranks, band.top)),
      rows_((band.bottom() - first_row_ + ranks - 1) / ranks),
      means_(options.samples > 1 ? level_bytes() / 4 : 0) {}

std::size_t Compositor::level_bytes() const { return std::size_t{4} * band_.width * rows_; }

void Compositor::add_sample(const Parcels& parcels, std::span<std::byte> levels) {
    const auto planes = static_cast<std::size_t>(FragmentPlanes(scene_).count);
    std::vector<Runs> runs(planes * rows_);
    for (std::span<const std::byte> rest = parcels.all(); !rest.empty();) {
        RunHeader header;
        std::memcpy(&header, rest.data(), sizeof header);
        const std::span fragments(reinterpret_cast<const Fragment*>(rest.data() + sizeof header),
                                  static_cast<std::size_t>(header.count));
        runs.at(planes * ((header.row - first_row_) / ranks_) + header.plane).push_back({header.left, fragments});
        rest = rest.subspan(sizeof header + fragments.size_bytes());
    }

    // Of the frame, only the mode, the background and the end of rays count here.
    const rays::Frame frame = frame_settings(scene_, SceneSpace(Box()), options_, band_.width, band_.height);
    const float weight = 1 / static_cast<float>(++samples_done_);
    const bool last = samples_done_ == options_.samples;
    tbb::parallel_for(std::size_t{0}, static_cast<std::size_t>(rows_), [&](std::size_t row) {
        RowPainter painter(scene_, frame, std::span(runs).subspan(row * planes, planes));
        for (int x = 0; x < band_.width; ++x) {
            const std::size_t pixel = row * band_.width + x;
            glm::vec4 colour = painter.colour_at(band_.left + x);
            if (!means_.empty()) colour = means_[pixel] = glm::mix(means_[pixel], colour, weight);
            if (!last) continue;
            const glm::vec<4, std::uint8_t> shown = painter.levels_of(colour);
            std::memcpy(&levels[4 * pixel], &shown, sizeof shown);
        }
    });
}

void unpack_levels(const Parcels& parcels, int ranks, const PixelRect& band, int top, Image& image) {
    const std::size_t row_bytes = std::size_t{4} * image.width;
    for (int y = band.top; y < band.bottom(); ++y) {
        const std::span<const std::byte> rows = parcels[y % ranks];
        std::memcpy(&image.rgba[row_bytes * (y - top)], &rows[row_bytes * ((y - band.top) / ranks)], row_bytes);
    }
}

}  // namespace raylume::ranks
