#include "api/output/overlay.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "api/output/legends.h"
#include "api/output/measures.h"
#include "scene/projection.h"
#include "scene/slice_view.h"

namespace raylume {
namespace {

constexpr double lines_in_a_picture = 32;

// In lines of text.
constexpr double margin = 1;
constexpr double small_text = 0.85;
constexpr double caption_text = 1.4;

bool has_light_background(const Scene& scene) {
    const Environment& environment = scene.path.environment;
    const bool sees_environment = scene.mode == Mode::path && !scene.slices.shown && !environment.image;
    const glm::dvec3 behind =
        scene.background.value_or(sees_environment ? environment.colour * environment.strength : glm::dvec3(0));
    return glm::dot(behind, glm::dvec3(0.2126, 0.7152, 0.0722)) > 0.55;
}

/// Such as "L", or "LA" for a direction between the patient's left and front.
std::string letters_for(const glm::dvec3& direction) {
    constexpr double least_share = 0.38;  // 22 degrees.
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return std::abs(direction[axis]); });
    std::string letters;
    for (const int axis : axes) {
        if (std::abs(direction[axis]) > least_share) letters += (direction[axis] > 0 ? "LPS" : "RAI")[axis];
    }
    return letters;
}

class Layout {
public:
    Layout(const Scene& scene, const Camera& camera, const glm::ivec2& size, double screen_scale)
        : scene_(scene),
          camera_(camera),
          size_(size),
          line_(std::max(std::min(size_.x, size_.y) / lines_in_a_picture, least_text_height * screen_scale)),
          light_(has_light_background(scene)),
          ink_(light_ ? 0.08 : 1),
          overlay_{.halo = glm::dvec3(light_ ? 1 : 0), .halo_width = pixels(0.06)} {}

    Overlay finish() {
        const Annotations& annotations = scene_.annotations;
        for (const Ruler& ruler : annotations.rulers) add_ruler(ruler);
        if (annotations.scale_bar && !bounds(scene_).empty()) add_scale_bar();
        if (annotations.colour_bar) add_colour_bars();
        if (has_letters()) add_letters();
        for (std::size_t i = 0; i < annotations.captions.size(); ++i) add_caption(i);
        return std::move(overlay_);
    }

private:
    [[nodiscard]] bool has_letters() const {
        return (scene_.annotations.letters || scene_.slices.shown) && is_anatomical(scene_);
    }

    [[nodiscard]] int pixels(double lines) const { return std::max(1, static_cast<int>(std::lround(lines * line_))); }

    [[nodiscard]] Lettering lettering(std::string text, double lines = 1) const {
        return {std::move(text), lines * line_, ink_, overlay_.halo};
    }

    /// Puts `pivot`, in shares of the text's box, at `place`. The text is shrunk and moved to lie within the picture.
    OverlayText& add_text(Lettering text, const glm::dvec2& place, const glm::dvec2& pivot, double room = HUGE_VAL) {
        const glm::dvec2 wanted = size_of(text);
        const double shrunk = std::min({1.0, std::min(0.96 * size_.x, room) / wanted.x, size_.y / wanted.y});
        text.height *= shrunk;
        const glm::dvec2 size = wanted * shrunk;
        const glm::dvec2 corner = glm::max(glm::min(place - pivot * size, size_ - size), 0.0);
        return overlay_.texts.emplace_back(OverlayText{std::move(text), glm::round(corner), size});
    }

    void add_scale_bar() {
        const double per_pixel = height_at(camera_, camera_.target) / size_.y;
        if (!std::isnormal(per_pixel)) return;
        const double length = round_below(std::min(0.3 * size_.x, 12 * line_) * per_pixel);
        const glm::ivec2 size(static_cast<int>(std::lround(length / per_pixel)), pixels(0.22));
        const glm::ivec2 corner(pixels(margin), static_cast<int>(size_.y) - pixels(margin) - size.y);
        overlay_.boxes.push_back({corner, size, {ink_}});
        add_text(lettering(length_text(scene_, length)), {corner.x + size.x / 2.0, corner.y - 0.15 * line_}, {0.5, 1});
    }

    /// As many as have room beside one another.
    [[nodiscard]] std::vector<Tick> ticks_of(const Legend& legend, int width) const {
        if (legend.low == legend.high) return {{0.5, number_text(legend.low)}};
        for (int most = 5; most > 1; --most) {
            std::vector<Tick> ticks = round_ticks(legend.low, legend.high, most);
            if (ticks.size() < 2) break;
            const double room = std::abs(ticks[1].share - ticks[0].share) * width - 0.5 * line_;
            const auto fits = [&](const Tick& tick) { return size_of(lettering(tick.text, small_text)).x < room; };
            if (std::ranges::all_of(ticks, fits)) return ticks;
        }
        return {{0, number_text(legend.low)}, {1, number_text(legend.high)}};
    }

    /// Returns the top of what it has added.
    int add_colour_bar(const Legend& legend, int bottom) {
        const glm::ivec2 size(pixels(std::min(10.0, 0.34 * size_.x / line_)), pixels(0.55));
        const glm::ivec2 tick_size(pixels(0.06), pixels(0.25));
        const int numbers_top = bottom - pixels(small_text);
        const glm::ivec2 corner(static_cast<int>(size_.x) - pixels(1.5 * margin) - size.x,
                                numbers_top - tick_size.y - size.y);
        overlay_.boxes.push_back({corner - tick_size.x, size + 2 * tick_size.x, {glm::mix(overlay_.halo, ink_, 0.6)}});
        for (const Tick& tick : ticks_of(legend, size.x)) {
            const double x = corner.x + tick.share * size.x;
            const auto left = static_cast<int>(std::lround(x - tick_size.x / 2.0));
            overlay_.boxes.push_back({{left, corner.y + size.y}, tick_size, {ink_}});
            add_text(lettering(tick.text, small_text), {x, numbers_top}, {0.5, 0});
        }
        overlay_.boxes.push_back({corner, size, legend.colours});
        if (legend.title.empty()) return corner.y;
        const glm::dvec2 above(corner.x, corner.y - 0.15 * line_);
        return add_text(lettering(legend.title, small_text), above, {0, 1}, size.x).corner.y;
    }

    void add_colour_bars() {
        const std::vector<Legend> legends = legends_of(scene_);
        int bottom = static_cast<int>(size_.y) - pixels(0.7 * margin);
        for (auto legend = legends.rbegin(); legend != legends.rend() && bottom > 3 * line_; ++legend) {
            bottom = add_colour_bar(*legend, bottom) - pixels(0.3);
        }
    }

    void add_letters() {
        const glm::dmat3 axes(camera_.inverse_view());
        for (const glm::dvec2 side : {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
            add_text(lettering(letters_for(axes[0] * side.x - axes[1] * side.y)),
                     size_ / 2.0 + side * (size_ / 2.0 - 0.4 * line_), (side + 1.0) / 2.0);
        }
    }

    /// A slice shows the rulers that lie in it.
    [[nodiscard]] bool is_in_view(const glm::dvec3& point) const {
        if (!scene_.slices.shown) return true;
        const double thickness = std::max(scene_.slices.thickness, slice_stack(scene_, *scene_.slices.shown).spacing);
        const double away = glm::dot(point - camera_.target, glm::dvec3(camera_.inverse_view()[2]));
        return std::abs(away) <= 0.501 * thickness;
    }

    /// The shares of the ruler between which it is in front of the camera and within the picture.
    [[nodiscard]] std::optional<std::array<double, 2>> seen_part(const Ruler& ruler) const {
        const glm::dmat3 axes(camera_.inverse_view());
        const auto room_to = [&](const glm::dvec3& point, int side) {
            const double half = height_at(camera_, point) / 2 * (side < 2 ? size_.x / size_.y : 1);
            return half + glm::dot(point - camera_.position, axes[side / 2]) * (side % 2 == 0 ? 1 : -1);
        };
        std::array part{0.0, 1.0};
        for (int side = 0; side < 4; ++side) {
            const double from = room_to(ruler.from, side);
            const double to = room_to(ruler.to, side);
            if (from < 0 && to < 0) return std::nullopt;
            if (from < 0) part[0] = std::max(part[0], from / (from - to));
            if (to < 0) part[1] = std::min(part[1], from / (from - to));
        }
        return part[0] < part[1] ? std::optional(part) : std::nullopt;
    }

    void add_ruler(const Ruler& ruler) {
        const auto part = is_in_view(ruler.from) && is_in_view(ruler.to) ? seen_part(ruler) : std::nullopt;
        if (!part) return;
        std::array<glm::dvec2, 2> ends{};
        for (std::size_t end = 0; end < 2; ++end) {
            const std::optional<glm::dvec2> place = place_of(camera_, glm::mix(ruler.from, ruler.to, (*part)[end]));
            if (!place) return;
            ends[end] = glm::clamp(size_ / 2.0 + *place * glm::dvec2(size_.y, -size_.y), glm::dvec2(0), size_);
        }
        const glm::dvec2 along = ends[0] == ends[1] ? glm::dvec2(1, 0) : glm::normalize(ends[1] - ends[0]);
        const glm::dvec2 upwards = glm::dvec2(along.y, -along.x) * (along.x < 0 ? -1.0 : 1.0);
        const glm::dvec3 colour = light_ ? glm::dvec3(0.7, 0.15, 0) : glm::dvec3(1, 0.85, 0.25);
        const double width = 0.11 * line_;
        const glm::dvec2 tick = upwards * (0.3 * line_);
        overlay_.lines.push_back({ends[0], ends[1], width, colour});
        if ((*part)[0] == 0) overlay_.lines.push_back({ends[0] - tick, ends[0] + tick, width, colour});
        if ((*part)[1] == 1) overlay_.lines.push_back({ends[1] - tick, ends[1] + tick, width, colour});

        Lettering length = lettering(length_text(scene_, glm::distance(ruler.from, ruler.to)));
        length.ink = colour;
        const double clear = glm::dot(size_of(length) / 2.0, glm::abs(upwards)) + 0.45 * line_;
        const OverlayText& text =
            add_text(std::move(length), (ends[0] + ends[1]) / 2.0 + upwards * clear, glm::dvec2(0.5));
        // It lies on the data, where a halo is not enough.
        const glm::ivec2 padding(pixels(0.2), 0);
        overlay_.boxes.push_back({text.corner - padding,
                                  glm::ivec2(glm::ceil(text.size)) + 2 * padding,
                                  {glm::mix(overlay_.halo, ink_, 0.1)}});
    }

    void add_caption(std::size_t index) {
        const Caption& caption = scene_.annotations.captions[index];
        if (caption.text.empty()) return;
        OverlayText& text =
            add_text(lettering(caption.text, caption_text * caption.size), caption.place * size_, glm::dvec2(0.5));
        text.caption = index;
        const bool covers_middle = std::abs(text.corner.x + (text.size.x - size_.x) / 2) < text.size.x / 2 + line_;
        const int below_letter = std::min(pixels(1.4), static_cast<int>(size_.y - text.size.y));
        if (covers_middle && has_letters()) text.corner.y = std::max(text.corner.y, below_letter);
    }

    const Scene& scene_;
    Camera camera_;
    glm::dvec2 size_;
    double line_;  ///< The usual height of text.
    bool light_;
    glm::dvec3 ink_;
    Overlay overlay_;
};

}  // namespace

Overlay lay_out_overlay(const Scene& scene, const Camera& camera, const glm::ivec2& size, double screen_scale) {
    if (size.x < 1 || size.y < 1) return {};
    return Layout(scene, camera, size, screen_scale).finish();
}

Overlay lay_out_overlay(const Scene& scene, const glm::ivec2& size) {
    return lay_out_overlay(scene, shown_camera(scene, static_cast<double>(size.x) / size.y), size);
}

}  // namespace raylume
