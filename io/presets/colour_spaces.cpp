#include "io/presets/colour_spaces.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

namespace raylume {
namespace {

using glm::dvec3;
using std::numbers::pi;

double largest_of(const dvec3& v) { return std::max({v.x, v.y, v.z}); }

dvec3 each(const dvec3& v, double (*function)(double)) { return {function(v.x), function(v.y), function(v.z)}; }

/// Hue is in turns, and 0 for a grey.
dvec3 hsv_of(const dvec3& rgb) {
    const double value = largest_of(rgb);
    const double chroma = value + largest_of(-rgb);
    if (chroma == 0) return {0, 0, value};
    const int main = value == rgb.r ? 0 : (value == rgb.g ? 1 : 2);
    const double sixths = 2 * main + (rgb[(main + 1) % 3] - rgb[(main + 2) % 3]) / chroma;
    return {glm::fract(sixths / 6), chroma / value, value};
}

dvec3 blended_hsv(dvec3 from, dvec3 to, double share, bool wraps) {
    if (wraps && std::abs(from.x - to.x) > 0.5) (from.x > to.x ? from : to).x -= 1;
    const dvec3 hsv = glm::mix(from, to, share);
    const dvec3 pure = glm::clamp(glm::abs(glm::fract(hsv.x + dvec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return glm::mix(dvec3(1), pure, hsv.y) * hsv.z;
}

constexpr glm::dmat3 linear_to_xyz{{0.4124, 0.2126, 0.0193}, {0.3576, 0.7152, 0.1192}, {0.1805, 0.0722, 0.9505}};
constexpr dvec3 white_xyz{0.9505, 1, 1.089};
constexpr double lab_knee = 6.0 / 29;
constexpr double lab_toe_slope = 1 / (3 * lab_knee * lab_knee);

double decoded(double c) { return c > 0.04045 ? std::pow((c + 0.055) / 1.055, 2.4) : c / 12.92; }
double encoded(double c) { return c > 0.0031308 ? 1.055 * std::pow(c, 1 / 2.4) - 0.055 : c * 12.92; }
double compressed(double t) { return t > lab_knee * lab_knee * lab_knee ? std::cbrt(t) : t * lab_toe_slope + 4.0 / 29; }
double expanded(double f) { return f > lab_knee ? f * f * f : (f - 4.0 / 29) / lab_toe_slope; }

dvec3 lab_of(const dvec3& rgb) {
    const dvec3 f = each(linear_to_xyz * each(rgb, decoded) / white_xyz, compressed);
    return {116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

/// A colour that is too bright is dimmed, not clipped, as in VTK.
dvec3 rgb_of_lab(const dvec3& lab) {
    const dvec3 f = (lab.x + 16) / 116 + dvec3(lab.y / 500, 0, -lab.z / 200);
    const dvec3 rgb = each(glm::inverse(linear_to_xyz) * (each(f, expanded) * white_xyz), encoded);
    return rgb / std::max(largest_of(rgb), 1.0);
}

/// Lab in polar form.
struct Msh {
    double magnitude = 0;
    double saturation = 0;
    double hue = 0;

    [[nodiscard]] bool saturated() const { return saturation > 0.05; }
};

Msh msh_of(const dvec3& lab) {
    const double saturation = std::atan2(std::hypot(lab.y, lab.z), lab.x);
    if (glm::length(lab) <= 0.001 || saturation <= 0.001) return {glm::length(lab)};
    return {glm::length(lab), saturation, std::atan2(lab.z, lab.y)};
}

/// Turned so that the colour changes at an even pace on its way to the grey, and away from purple.
double hue_for_grey(const Msh& colour, double grey) {
    if (colour.magnitude >= grey - 0.1) return colour.hue;
    const double turn = colour.saturation * std::sqrt(grey * grey - colour.magnitude * colour.magnitude) /
                        (colour.magnitude * std::sin(colour.saturation));
    return colour.hue > -0.3 * pi ? colour.hue + turn : colour.hue - turn;
}

dvec3 blended_msh(Msh from, Msh to, double share) {
    if (from.saturated() && to.saturated() && std::abs(std::remainder(from.hue - to.hue, 2 * pi)) > 0.33 * pi) {
        const Msh grey{std::max({88.0, from.magnitude, to.magnitude})};
        (share < 0.5 ? to : from) = grey;
        share = share < 0.5 ? 2 * share : 2 * share - 1;
    }
    if (to.saturated() && !from.saturated()) from.hue = hue_for_grey(to, from.magnitude);
    if (from.saturated() && !to.saturated()) to.hue = hue_for_grey(from, to.magnitude);
    const double saturation = std::lerp(from.saturation, to.saturation, share);
    const double hue = std::lerp(from.hue, to.hue, share);
    return rgb_of_lab(std::lerp(from.magnitude, to.magnitude, share) * dvec3(std::cos(saturation),
                                                                             std::sin(saturation) * std::cos(hue),
                                                                             std::sin(saturation) * std::sin(hue)));
}

dvec3 unclamped_blend(ColourSpace space, const dvec3& from, const dvec3& to, double share) {
    switch (space) {
        case ColourSpace::rgb:
            return from + (to - from) * share;
        case ColourSpace::hsv:
        case ColourSpace::wrapped_hsv:
            return blended_hsv(hsv_of(from), hsv_of(to), share, space == ColourSpace::wrapped_hsv);
        case ColourSpace::lab:
            return rgb_of_lab(glm::mix(lab_of(from), lab_of(to), share));
        case ColourSpace::diverging:
            return blended_msh(msh_of(lab_of(from)), msh_of(lab_of(to)), share);
        case ColourSpace::step:
            break;
    }
    return to;
}

}  // namespace

dvec3 blended(ColourSpace space, const dvec3& from, const dvec3& to, double share) {
    return glm::clamp(unclamped_blend(space, from, to, share), 0.0, 1.0);
}

}  // namespace raylume
