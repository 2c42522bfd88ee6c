// Times the cpu back end and Embree on the same primary rays and cores: a million spheres that fill 1% of their cube,
// at 1920x1080, through one turn of the default camera. raylume itself never uses Embree.
#include <embree3/rtcore.h>
#include <fmt/format.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numbers>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "render/cpu/cpu_backend.h"
#include "render/cpu/packets.h"
#include "render/frame_settings.h"
#include "render/renderer.h"
#include "render/stopwatch.h"
#include "scene/default_camera.h"
#include "scene/error.h"

namespace raylume {
namespace {

constexpr int width = 1920;
constexpr int height = 1080;
constexpr int frames = 7;
constexpr int side = 4;
constexpr RandomSpheres spheres{.count = 1'000'000, .least_radius = 1.3365, .greatest_radius = 1.3365};

class Embree {
public:
    explicit Embree(const SphereArrays& arrays) {
        if (!device_) throw Error("Embree does not start");
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_SPHERE_POINT);
        auto* points = static_cast<glm::vec4*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, sizeof(glm::vec4), arrays.shapes.size()));
        std::ranges::transform(arrays.shapes, points,
                               [](const glm::vec4& s) { return glm::vec4(s.x, s.y, s.z, std::sqrt(s.w)); });
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene_.get(), geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene_.get());
    }

    /// Leaves each pixel's sphere in `found`, and shades nothing.
    void cast(const rays::Frame& frame, bool in_packets, std::span<unsigned> found) const {
        constexpr std::size_t squares_in_a_tile = 8;
        const tbb::blocked_range2d<int> squares(0, height / side, squares_in_a_tile, 0, width / side,
                                                squares_in_a_tile);
        tbb::parallel_for(
            squares,
            [&](const tbb::blocked_range2d<int>& tile) {
                for (int row = tile.rows().begin(); row < tile.rows().end(); ++row) {
                    for (int column = tile.cols().begin(); column < tile.cols().end(); ++column) {
                        cast_square(frame, glm::ivec2(column, row) * side, in_packets, found);
                    }
                }
            },
            tbb::simple_partitioner());
    }

private:
    void cast_square(const rays::Frame& frame, glm::ivec2 corner, bool in_packets, std::span<unsigned> found) const {
        rays::Resources resources{frame};
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        if (in_packets) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        const auto pixel = [&](int lane) -> unsigned& {
            return found[(corner.y + lane / side) * width + corner.x + lane % side];
        };
        RTCRayHit16 packet;
        alignas(64) std::array<int, std::size_t{side} * side> valid{};
        for (int lane = 0; lane < side * side; ++lane) {
            const auto [from, along] =
                cpu::Shared::camera_ray(resources, corner.x + lane % side, corner.y + lane / side);
            if (in_packets) {
                RTCRay16& ray = packet.ray;
                std::tie(ray.org_x[lane], ray.org_y[lane], ray.org_z[lane]) = std::tie(from.x, from.y, from.z);
                std::tie(ray.dir_x[lane], ray.dir_y[lane], ray.dir_z[lane]) = std::tie(along.x, along.y, along.z);
                ray.tnear[lane] = ray.time[lane] = 0;
                ray.tfar[lane] = FAR_AWAY;
                ray.mask[lane] = ~0U;
                ray.flags[lane] = 0;
                packet.hit.primID[lane] = packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
                valid[lane] = -1;
            } else {
                RTCRayHit single{.ray = {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, FAR_AWAY, ~0U},
                                 .hit = {.primID = RTC_INVALID_GEOMETRY_ID, .geomID = RTC_INVALID_GEOMETRY_ID}};
                rtcIntersect1(scene_.get(), &context, &single);
                pixel(lane) = single.hit.primID;
            }
        }
        if (!in_packets) return;
        rtcIntersect16(valid.data(), scene_.get(), &context, &packet);
        for (int lane = 0; lane < side * side; ++lane) pixel(lane) = packet.hit.primID[lane];
    }

    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void compare() {
    Scene scene{.background = glm::dvec3(1), .spheres = {spheres}};
    const Camera start = scene.camera = default_camera(scene, static_cast<double>(width) / height);
    const SceneSpace space(bounds(scene));
    const SphereArrays arrays = sphere_arrays(scene, space);
    std::optional<Embree> embree;
    const double embree_build_ms = milliseconds_of([&] { embree.emplace(arrays); });
    Renderer renderer(cpu::open_device({}));
    const std::unique_ptr<Canvas> canvas = renderer.make_canvas(width, height);
    Progress progress;
    const double build_ms = renderer.draw(scene, {}, *canvas, progress).build_ms;

    std::vector<unsigned> found(std::size_t{width} * height);
    std::vector<double> ours;
    std::vector<double> singly;
    std::vector<double> in_packets;
    for (int turn = 0; turn < frames; ++turn) {
        scene.camera = orbited(start, {0, 0, 1}, 2 * std::numbers::pi * turn / frames);
        rays::Frame frame = frame_settings(scene, space, {}, width, height);
        choose_sample(frame, 0);
        ours.push_back(milliseconds_of([&] { renderer.draw(scene, {}, *canvas, progress); }));
        singly.push_back(milliseconds_of([&] { embree->cast(frame, false, found); }));
        in_packets.push_back(milliseconds_of([&] { embree->cast(frame, true, found); }));
    }

    const Image picture = canvas->read();
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const bool background = std::ranges::min(std::span(picture.rgba).subspan(4 * i, 3)) == 255;
        unlike += background != (found[i] == RTC_INVALID_GEOMETRY_ID) ? 1 : 0;
    }
    const DeviceInfo& device = renderer.device_info();
    fmt::print("{} cores of {}, {}\n", device.compute_units, device.name, device.driver);
    fmt::print("raylume: build {:.0f} ms, frame {:.1f} ms\n", build_ms, median(ours));
    fmt::print("Embree {}: build {:.0f} ms, single rays {:.1f} ms, packets of 16 {:.1f} ms\n", RTC_VERSION_STRING,
               embree_build_ms, median(singly), median(in_packets));
    fmt::print("raylume takes {:.2f} times Embree's best; {} pixels disagree on whether there is a sphere\n",
               median(ours) / std::min(median(singly), median(in_packets)), unlike);
}

}  // namespace
}  // namespace raylume

int main() {
    try {
        raylume::compare();
    } catch (const std::exception& failure) {
        std::fputs(failure.what(), stderr);
        return 1;
    }
}
