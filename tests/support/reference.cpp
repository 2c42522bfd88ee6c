#include "tests/support/reference.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_precision.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace raylume::test {
namespace {

using glm::dvec3;
using glm::dvec4;

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Ray {
    dvec3 origin;
    dvec3 direction;

    [[nodiscard]] dvec3 at(double t) const { return origin + direction * t; }
};

struct Stretch {
    double from = 0;
    double to = infinity;

    /// Keeps the part where height + rate * t is not positive.
    void cut(double height, double rate) {
        if (rate > 0) to = std::min(to, -height / rate);
        if (rate < 0) from = std::max(from, -height / rate);
        if (rate == 0 && height > 0) to = -infinity;
    }

    /// Calls `visit(middle, length)` for each step. The last is shorter.
    void walk(double step, const auto& visit) const {
        for (int i = 0; from + i * step < to; ++i) {
            const double length = std::min(step, to - from - i * step);
            visit(from + i * step + length / 2, length);
        }
    }
};

struct Surface {
    dvec3 colour;
    double depth = infinity;
};

std::vector<double> read_values(const Layer& layer, std::int64_t channel) {
    const VolumeInfo& info = layer.voxels->info();
    return visit_type(info.type, [&]<typename Voxel>(Voxel) {
        std::vector<Voxel> stored(static_cast<std::size_t>(voxel_count(info.size)));
        layer.voxels->read({{}, info.size, channel, layer.frame}, std::as_writable_bytes(std::span(stored)));
        std::vector<double> values;
        values.reserve(stored.size());
        for (const Voxel voxel : stored) {
            const double value = static_cast<double>(voxel) * info.slope + info.intercept;
            values.push_back(std::isfinite(value) ? value : std::nan(""));
        }
        return values;
    });
}

/// A layer as a function of world positions.
class Field {
public:
    explicit Field(const Layer& shown)
        : layer(shown),
          spacing(shown.voxels->info().smallest_spacing()),
          size_(shown.voxels->info().size),
          to_index_(glm::inverse(shown.voxels->info().index_to_world)),
          values_(read_values(shown, shown.channel)) {
        if (layer.kind != VolumeKind::rgb) return;
        const std::vector<double> green = read_values(layer, layer.channel + 1);
        const std::vector<double> blue = read_values(layer, layer.channel + 2);
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const dvec3 colour(values_[i], green[i], blue[i]);
            colours_.push_back(colour / 255.0);
            values_[i] = glm::dot(colour, dvec3(0.2126, 0.7152, 0.0722));
        }
    }

    [[nodiscard]] Stretch inside(const Ray& ray, Stretch stretch) const {
        const dvec3 start = index_of(ray.origin);
        const dvec3 rate(to_index_ * dvec4(ray.direction, 0));
        for (int axis = 0; axis < 3; ++axis) {
            stretch.cut(-0.5 - start[axis], -rate[axis]);
            stretch.cut(start[axis] + 0.5 - static_cast<double>(size_.at(axis)), rate[axis]);
        }
        return stretch;
    }

    [[nodiscard]] double value(const dvec3& world) const { return value_at_index(index_of(world)); }

    /// The voxels' own colour in an RGB volume, and otherwise `classified`.
    [[nodiscard]] dvec3 colour(const dvec3& world, const dvec3& classified) const {
        return colours_.empty() ? classified : blend(index_of(world), [&](std::size_t i) { return colours_[i]; });
    }

    /// Extinction times colour, and extinction.
    [[nodiscard]] dvec4 glow(const dvec3& world, const dvec3& direction) const {
        if (layer.kind == VolumeKind::labels) {
            return blend(index_of(world), [&](std::size_t i) {
                const dvec4 look = layer.transfer.at(values_[i]);
                return dvec4(dvec3(look) * layer.brightness, 1) * extinction(look.w);
            });
        }
        const double here = value(world);
        const dvec4 look = std::isnan(here) ? dvec4(0) : layer.transfer.at(here);
        if (look.w <= 0) return dvec4(0);
        const dvec3 own = colour(world, look);
        return dvec4((layer.shading ? shade(own, world, direction) : own) * layer.brightness, 1) * extinction(look.w) *
               gradient_factor(world);
    }

    [[nodiscard]] double gradient_factor(const dvec3& world) const {
        const std::vector<GradientPoint>& points = layer.transfer.gradient;
        if (points.empty()) return 1;
        const double magnitude = glm::length(gradient_at(world));
        const auto above = std::ranges::upper_bound(points, magnitude, {}, &GradientPoint::magnitude);
        if (above == points.begin()) return points.front().factor;
        if (above == points.end()) return points.back().factor;
        const GradientPoint& below = *(above - 1);
        return std::lerp(below.factor, above->factor,
                         (magnitude - below.magnitude) / (above->magnitude - below.magnitude));
    }

    [[nodiscard]] dvec3 gradient_at(const dvec3& world) const {
        const dvec3 index = index_of(world);
        dvec3 differences;
        for (int axis = 0; axis < 3; ++axis) {
            const dvec3 one = glm::dmat3(1)[axis];
            differences[axis] = value_at_index(index + one) - value_at_index(index - one);
        }
        return glm::transpose(glm::dmat3(to_index_)) * differences / 2.0;
    }

    [[nodiscard]] dvec3 shade(const dvec3& own, const dvec3& world, const dvec3& direction) const {
        const dvec3 gradient = gradient_at(world);
        const double k = glm::length(gradient) > 0 ? std::abs(glm::dot(glm::normalize(gradient), direction)) : 0;
        const Material& material = layer.material;
        return own * (material.ambient + material.diffuse * k) +
               material.specular * std::pow(std::max(2 * k * k - 1, 0.0), material.shininess);
    }

    const Layer& layer;
    double spacing;

private:
    [[nodiscard]] dvec3 index_of(const dvec3& world) const { return to_index_ * dvec4(world, 1); }

    [[nodiscard]] double extinction(double opacity) const {
        return layer.density * -std::log(1 - std::min(opacity, 0.9999)) / layer.transfer.unit;
    }

    [[nodiscard]] double value_at_index(const dvec3& index) const {
        return blend(index, [&](std::size_t i) { return values_[i]; });
    }

    template <typename Read>
    [[nodiscard]] std::invoke_result_t<Read, std::size_t> blend(const dvec3& index, const Read& read) const {
        const dvec3 last = dvec3(size_[0], size_[1], size_[2]) - 1.0;
        const dvec3 place = glm::clamp(index, dvec3(0), last);
        const glm::i64vec3 low(place);
        const glm::i64vec3 high(glm::min(dvec3(low) + 1.0, last));
        const dvec3 share = place - dvec3(low);
        const auto mix = [](const auto& a, const auto& b, double t) { return a + (b - a) * t; };
        const auto along_x = [&](std::int64_t y, std::int64_t z) {
            const auto row = static_cast<std::size_t>((z * size_[1] + y) * size_[0]);
            return mix(read(row + low.x), read(row + high.x), share.x);
        };
        const auto along_y = [&](std::int64_t z) { return mix(along_x(low.y, z), along_x(high.y, z), share.y); };
        return mix(along_y(low.z), along_y(high.z), share.z);
    }

    Extent size_;
    glm::dmat4 to_index_;
    std::vector<double> values_;
    std::vector<dvec3> colours_;
};

Ray ray_through(const Camera& camera, const glm::dvec2& pixel, int width, int height) {
    const dvec3 ahead = glm::normalize(camera.target - camera.position);
    const dvec3 right = glm::normalize(glm::cross(ahead, camera.up));
    const dvec3 across = (right * (pixel.x - width / 2.0) - glm::cross(right, ahead) * (pixel.y - height / 2.0)) /
                         static_cast<double>(height);
    if (camera.height) return {camera.position + across * *camera.height, ahead};
    return {camera.position, glm::normalize(ahead + across * 2.0 * std::tan(glm::radians(camera.fov / 2)))};
}

Surface nearest_sphere(const Scene& scene, const Ray& ray) {
    Surface nearest{scene.background.value_or(dvec3(0))};
    for (const SphereGroup& group : scene.spheres) {
        for (std::int64_t i = 0; i < sphere_count(group); ++i) {
            const Sphere sphere = sphere_at(group, i);
            const auto removes = [&](const ClipPlane& p) { return glm::dot(sphere.centre - p.point, p.normal) > 0; };
            const dvec3 offset = ray.origin - sphere.centre;
            const double b = glm::dot(offset, ray.direction);
            const double discriminant = b * b - glm::dot(offset, offset) + sphere.radius * sphere.radius;
            if (discriminant <= 0 || std::ranges::any_of(scene.clip, removes)) continue;
            for (const double t : {-b - std::sqrt(discriminant), -b + std::sqrt(discriminant)}) {
                const dvec3 normal = (ray.at(t) - sphere.centre) / sphere.radius;
                if (t > 0 && t < nearest.depth)
                    nearest = {sphere.colour * std::abs(glm::dot(normal, ray.direction)), t};
            }
        }
    }
    return nearest;
}

dvec3 integrate(const std::vector<Field>& fields, const Ray& ray, const Stretch& open, const dvec3& behind,
                double step) {
    // No step straddles the face of a volume.
    std::vector<Stretch> insides;
    std::vector<double> faces;
    double spacing = infinity;
    for (const Field& field : fields) {
        const Stretch inside = insides.emplace_back(field.inside(ray, open));
        if (inside.from < inside.to) faces.insert(faces.end(), {inside.from, inside.to});
        spacing = std::min(spacing, field.spacing);
    }
    std::ranges::sort(faces);
    dvec3 light(0);
    double through = 1;
    for (std::size_t face = 1; face < faces.size(); ++face) {
        Stretch{faces[face - 1], faces[face]}.walk(step * spacing, [&](double t, double length) {
            dvec4 sum(0);
            for (std::size_t i = 0; i < fields.size() && through > 1e-5; ++i) {
                if (t > insides[i].from && t < insides[i].to) sum += fields[i].glow(ray.at(t), ray.direction);
            }
            if (sum.w <= 0) return;
            light += dvec3(sum) / sum.w * through * -std::expm1(-sum.w * length);
            through *= std::exp(-sum.w * length);
        });
    }
    return light + through * behind;
}

/// Colour and opacity of the field's largest, smallest or mean value.
dvec4 project(const Field& field, Mode mode, const Ray& ray, const Stretch& open, double step) {
    dvec4 found(0);  // A voxel colour and a value.
    double covered = 0;
    field.inside(ray, open).walk(step * field.spacing, [&](double t, double length) {
        const dvec4 here(field.colour(ray.at(t), {}), field.value(ray.at(t)));
        if (std::isnan(here.w)) return;
        covered += length;
        if (mode == Mode::average) {
            found += (here - found) * (length / covered);
        } else if (covered == length || (mode == Mode::mip ? here.w > found.w : here.w < found.w)) {
            found = here;
        }
    });
    if (covered == 0) return dvec4(0);
    const dvec4 look = field.layer.transfer.at(found.w);
    return field.layer.kind == VolumeKind::rgb ? dvec4(dvec3(found), look.w) : look;
}

Surface nearer_crossing(const Field& field, const Ray& ray, const Stretch& open, double step, Surface nearest) {
    const double level = field.layer.iso;
    field.inside(ray, open).walk(step * field.spacing, [&](double t, double length) {
        if (t - length > nearest.depth) return;
        const double before = field.value(ray.at(t - length / 2)) - level;
        const double after = field.value(ray.at(t + length / 2)) - level;
        const double depth = t + length * (before / (before - after) - 0.5);
        if ((before < 0) == (after < 0) || !(depth < nearest.depth)) return;
        const dvec3 colour = field.colour(ray.at(depth), field.layer.transfer.at(level));
        nearest = {field.shade(colour, ray.at(depth), ray.direction) * field.layer.brightness, depth};
    });
    return nearest;
}

dvec3 colour_of(const Scene& scene, const std::vector<Field>& fields, const Ray& ray, double step) {
    Surface behind = nearest_sphere(scene, ray);
    Stretch open{0, behind.depth};
    for (const ClipPlane& plane : scene.clip) {
        open.cut(glm::dot(ray.origin - plane.point, plane.normal), glm::dot(ray.direction, plane.normal));
    }
    if (scene.mode == Mode::dvr) return integrate(fields, ray, open, behind.colour, step);
    dvec3 light(0);
    double through = 1;
    for (const Field& field : fields) {
        if (scene.mode == Mode::iso) {
            behind = nearer_crossing(field, ray, open, step, behind);
        } else {
            const dvec4 look = project(field, scene.mode, ray, open, step);
            light += dvec3(look) * look.w * field.layer.brightness;
            through *= 1 - look.w;
        }
    }
    return light + through * behind.colour;
}

}  // namespace

Picture reference_picture(const Scene& scene, int width, int height, const ReferenceOptions& options) {
    std::vector<Field> fields;
    for (const Layer& layer : scene.volumes) {
        if (layer.visible) fields.emplace_back(layer);
    }
    Picture picture(width, height);
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            const Ray ray = ray_through(scene.camera, glm::dvec2(x, y) + options.within_pixel, width, height);
            picture.at(x, y) = glm::clamp(colour_of(scene, fields, ray, options.step), 0.0, 1.0);
        }
    });
    return picture;
}

}  // namespace raylume::test
