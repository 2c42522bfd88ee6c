#include "scene/blend.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <set>

#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume {
namespace {

/// A function that is linear between knots and held past the ends. Two knots at one place make a step.
using Knot = std::pair<double, glm::dvec4>;
using Curve = std::vector<Knot>;

/// `next` is the first knot after `place`, or at it for the value just below a step.
glm::dvec4 value_before(const Curve& curve, Curve::const_iterator next, double place) {
    if (next == curve.begin()) return curve.front().second;
    if (next == curve.end()) return curve.back().second;
    const Knot& last = *(next - 1);
    return glm::mix(last.second, next->second, (place - last.first) / (next->first - last.first));
}

Curve faded(const Curve& from, const Curve& to, double share) {
    std::set<double> places;
    for (const Curve* curve : {&from, &to}) {
        for (const Knot& knot : *curve) places.insert(knot.first);
    }
    Curve both;
    for (const double place : places) {
        const auto side = [&](auto find) {
            return glm::mix(value_before(from, find(from, place, {}, &Knot::first), place),
                            value_before(to, find(to, place, {}, &Knot::first), place), share);
        };
        both.emplace_back(place, side(std::ranges::lower_bound));
        const glm::dvec4 above = side(std::ranges::upper_bound);
        if (above != both.back().second) both.emplace_back(place, above);
    }
    return both;
}

/// In the data's own values.
Curve look_curve(const TransferFunction& transfer) {
    if (transfer.points.empty() || transfer.scale == 0) return {{0, transfer.at(0)}};
    Curve curve;
    for (const auto& [value, colour, opacity] : transfer.points) {
        curve.emplace_back(value / transfer.scale + transfer.offset, glm::dvec4(colour, opacity));
    }
    if (transfer.scale < 0) std::ranges::reverse(curve);
    return curve;
}

Curve gradient_curve(const TransferFunction& transfer) {
    if (transfer.gradient.empty()) return {{0, glm::dvec4(1)}};
    Curve curve;
    for (const auto& [magnitude, factor] : transfer.gradient) curve.emplace_back(magnitude, glm::dvec4(factor));
    return curve;
}

/// Moves its first argument towards its second. What the two share stays exactly so, which spares the renderer work.
struct Blender {
    double share;

    void operator()(double& from, double to) const { from = std::lerp(from, to, share); }

    void operator()(std::int64_t& from, std::int64_t to) const {
        from = std::llround(std::lerp(static_cast<double>(from), static_cast<double>(to), share));
    }

    template <glm::length_t Parts>
    void operator()(glm::vec<Parts, double>& from, const glm::vec<Parts, double>& to) const {
        for (glm::length_t part = 0; part < Parts; ++part) (*this)(from[part], to[part]);
    }

    template <typename Item, std::size_t Count>
    void operator()(std::array<Item, Count>& from, const std::array<Item, Count>& to) const {
        for (std::size_t i = 0; i < Count; ++i) (*this)(from[i], to[i]);
    }

    template <typename Item>
    void operator()(std::vector<Item>& from, const std::vector<Item>& to) const {
        for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) (*this)(from[i], to[i]);
    }

    template <typename Value>
    void operator()(std::optional<Value>& from, const std::optional<Value>& to) const {
        if (from && to) (*this)(*from, *to);
    }

    /// For what has a value even where it is not set.
    template <typename Value>
    void with_defaults(std::optional<Value>& from, const std::optional<Value>& to, const Value& usual_from,
                       const Value& usual_to) const {
        if (!from && !to) return;
        from = from.value_or(usual_from);
        (*this)(*from, to.value_or(usual_to));
    }

    template <typename Whole, typename... Parts>
    void members(Whole& from, const Whole& to, Parts Whole::*... parts) const {
        ((*this)(from.*parts, to.*parts), ...);
    }

    void factor(double& from, double to) const { from *= std::pow(to / from, share); }

    void direction(glm::dvec3& from, const glm::dvec3& to) const {
        if (from == to) return;
        const glm::dquat whole_turn(glm::normalize(from), glm::normalize(to));
        from = glm::slerp(glm::dquat(1, 0, 0, 0), whole_turn, share) * glm::normalize(from);
    }

    void operator()(Box& from, const Box& to) const { members(from, to, &Box::low, &Box::high); }

    void operator()(TransferPoint& from, const TransferPoint& to) const {
        members(from, to, &TransferPoint::value, &TransferPoint::colour, &TransferPoint::opacity);
    }

    void operator()(Shell& from, const Shell& to) const { members(from, to, &Shell::opacity, &Shell::colour); }

    void operator()(Layer& from, const Layer& to) const {
        if (from.voxels != to.voxels || from.channel != to.channel || from.kind != to.kind || from == to) return;
        from.transfer = blended(from.transfer, to.transfer, share, from.kind != VolumeKind::labels);
        members(from, to, &Layer::frame, &Layer::density, &Layer::brightness, &Layer::iso, &Layer::near_atoms,
                &Layer::shell);
        members(from.material, to.material, &Material::ambient, &Material::diffuse, &Material::specular,
                &Material::shininess);
        members(from.transform, to.transform, &Transform::rotation, &Transform::translation);
        for (int axis = 0; axis < 3; ++axis) {
            const double scale = to.transform.scale[axis];
            if (from.transform.scale[axis] * scale > 0) factor(from.transform.scale[axis], scale);
        }
        members(from.medium, to.medium, &Medium::anisotropy, &Medium::roughness, &Medium::gloss, &Medium::emission);
        members(from.slice, to.slice, &SliceLook::colour, &SliceLook::opacity);
        if (const auto one = known_slice_window(from), other = known_slice_window(to); one && other) {
            with_defaults(from.slice.window, to.slice.window, *one, *other);
        }
    }

    void operator()(Sphere& from, const Sphere& to) const {
        members(from, to, &Sphere::centre, &Sphere::radius, &Sphere::colour);
    }

    void operator()(RandomSpheres& from, const RandomSpheres& to) const {
        members(from, to, &RandomSpheres::count, &RandomSpheres::least_radius, &RandomSpheres::greatest_radius);
    }

    void operator()(Atoms& from, const Atoms& to) const {
        if (from.source == to.source) members(from, to, &Atoms::frame, &Atoms::radius_scale, &Atoms::range);
    }

    template <typename Kind>
    void if_both_are(SphereGroup& from, const SphereGroup& to) const {
        if (std::get_if<Kind>(&from) && std::get_if<Kind>(&to)) (*this)(std::get<Kind>(from), std::get<Kind>(to));
    }

    void operator()(SphereGroup& from, const SphereGroup& to) const {
        if_both_are<std::vector<Sphere>>(from, to);
        if_both_are<RandomSpheres>(from, to);
        if_both_are<Atoms>(from, to);
        members(from.material, to.material, &SphereMaterial::roughness, &SphereMaterial::refraction,
                &SphereMaterial::emission);
    }

    void operator()(ClipPlane& from, const ClipPlane& to) const {
        (*this)(from.point, to.point);
        direction(from.normal, to.normal);
    }

    void operator()(SliceFraming& from, const SliceFraming& to) const {
        factor(from.zoom, to.zoom);
        (*this)(from.pan, to.pan);
    }

    void operator()(Ruler& from, const Ruler& to) const { members(from, to, &Ruler::from, &Ruler::to); }

    void operator()(Caption& from, const Caption& to) const {
        if (from.text == to.text) members(from, to, &Caption::place, &Caption::size);
    }

    void operator()(Light& from, const Light& to) const {
        if (from.follows_camera == to.follows_camera) direction(from.direction, to.direction);
        members(from, to, &Light::distance, &Light::size, &Light::colour, &Light::strength);
    }

    void operator()(Shadows& from, const Shadows& to) const {
        members(from, to, &Shadows::softness, &Shadows::reach);
        if (from.direction && to.direction) direction(*from.direction, *to.direction);
    }

    void operator()(Environment& from, const Environment& to) const {
        members(from, to, &Environment::colour, &Environment::strength, &Environment::turn);
    }
};

}  // namespace

TransferFunction blended(const TransferFunction& from, const TransferFunction& to, double share, bool may_slide) {
    const Blender blend{share};
    TransferFunction between = from;
    blend.factor(between.unit, to.unit);
    if (from.gradient != to.gradient) {
        between.gradient.clear();
        for (const auto& [magnitude, factor] : faded(gradient_curve(from), gradient_curve(to), share)) {
            between.gradient.push_back({magnitude, std::clamp(factor.x, 0.0, 1.0)});
        }
    }
    const bool in_place = from.offset == to.offset && from.scale == to.scale &&
                          std::ranges::equal(from.points, to.points, {}, &TransferPoint::value, &TransferPoint::value);
    if (in_place || (may_slide && from.points.size() == to.points.size() && from.scale * to.scale > 0)) {
        blend.members(between, to, &TransferFunction::points, &TransferFunction::offset, &TransferFunction::scale);
        return between;
    }
    between = {.unit = between.unit, .gradient = between.gradient};
    for (const auto& [value, look] : faded(look_curve(from), look_curve(to), share)) {
        const glm::dvec4 within = glm::clamp(look, 0.0, 1.0);
        between.points.push_back({value, within, within.a});
    }
    return between;
}

Scene blended(const Scene& from, const Scene& to, double share) {
    const Blender blend{share};
    Scene between = from;
    blend.members(between, to, &Scene::volumes, &Scene::spheres, &Scene::clip, &Scene::shadows);
    // Without a background, path mode shows its environment.
    if (from.mode != Mode::path || (from.background && to.background)) {
        blend.with_defaults(between.background, to.background, glm::dvec3(0), glm::dvec3(0));
    }
    if (from.cuts.crop != to.cuts.crop && !bounds(from).empty() && !bounds(to).empty()) {
        blend.with_defaults(between.cuts.crop, to.cuts.crop, bounds(from), bounds(to));
    }
    blend.with_defaults(between.slices.crosshair, to.slices.crosshair, crosshair_of(from), crosshair_of(to));
    blend.direction(between.slices.oblique_normal, to.slices.oblique_normal);
    blend.members(between.slices, to.slices, &Slices::thickness, &Slices::framing);
    blend.members(between.annotations, to.annotations, &Annotations::rulers, &Annotations::captions);
    blend.members(between.path, to.path, &PathSettings::environment, &PathSettings::lights, &PathSettings::exposure,
                  &PathSettings::aperture);
    blend.with_defaults(between.path.focus, to.path.focus, glm::distance(from.camera.position, from.camera.target),
                        glm::distance(to.camera.position, to.camera.target));
    return between;
}

}  // namespace raylume
