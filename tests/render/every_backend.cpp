#include "tests/render/every_backend.h"

#include <map>

#include "api/backends.h"
#include "tests/render/forwarding_device.h"

namespace raylume::test {
namespace {

class TappedDevice final : public ForwardingDevice {
public:
    TappedDevice(std::unique_ptr<Device> real, Tap& tap) : ForwardingDevice(std::move(real)), tap_(tap) {}

    [[nodiscard]] double fetches_per_launch() const override {
        return tap_.fetches_per_launch.value_or(ForwardingDevice::fetches_per_launch());
    }

    std::unique_ptr<DeviceVolume> upload(Texels& texels, const rays::Frame& frame) override {
        ++tap_.uploads;
        return ForwardingDevice::upload(texels, frame);
    }

    LaunchReport cast(const Launch& launch, Canvas& canvas) override {
        if (tap_.on_launch) tap_.on_launch(launch.frame.first_row, launch.frame.end_row);
        return ForwardingDevice::cast(launch, canvas);
    }

private:
    Tap& tap_;
};

struct Shared {
    Tap tap;
    std::unique_ptr<Renderer> renderer;
};

std::map<std::string, Shared>& shared_renderers() {
    static std::map<std::string, Shared> renderers;
    return renderers;
}

std::string name_of_backend(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace

void EveryBackend::SetUp() {
    Shared& shared = shared_renderers()[GetParam()];
    if (!shared.renderer) {
        const BackendDevices found = list_devices(GetParam()).at(0);
        if (found.devices.empty()) GTEST_SKIP() << GetParam() << " has no device: " << found.error;
        auto device = std::make_unique<TappedDevice>(open_device({.backend = GetParam()}), shared.tap);
        shared.renderer = std::make_unique<Renderer>(std::move(device));
    }
    shared.tap = {};
    renderer_ = shared.renderer.get();
    tap_ = &shared.tap;
}

testing::AssertionResult EveryBackend::is_accurate(const Scene& scene, const DrawOptions& options) {
    const Picture expected = exact(scene);
    if (all_of_colour(expected, expected.colours[0], 8)) return testing::AssertionFailure() << "the scene is blank";
    const Picture found = draw(scene, options);
    const double reached = psnr(found, expected);
    if (reached >= 45) return testing::AssertionSuccess();
    const double fixed = psnr(reference_picture(scene, width, height, {.step = scene.volumes.at(0).step}), expected);
    // Fixed steps that start elsewhere score differently, by about this much in so small a picture.
    constexpr double luck = 1;
    if (reached >= fixed - luck) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "fixed steps reach " << fixed << " dB, and "
                                       << alike(found, expected, 1).message();
}

std::string EveryBackend::refusal(const Scene& scene, const DrawOptions& options) {
    try {
        draw(scene, options);
    } catch (const Error& error) {
        return error.what();
    }
    return "it was drawn";
}

void close_renderers() { shared_renderers().clear(); }

INSTANTIATE_TEST_SUITE_P(, EveryBackend, testing::ValuesIn(backend_names()), name_of_backend);
INSTANTIATE_TEST_SUITE_P(, EveryBackendAlone, testing::ValuesIn(backend_names()), name_of_backend);

}  // namespace raylume::test
