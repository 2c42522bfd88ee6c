#pragma once
#include <gtest/gtest.h>

#include <functional>

#include "render/renderer.h"
#include "scene/error.h"
#include "tests/render/scenes.h"
#include "tests/support/reference.h"

namespace raylume::test {

/// What a test may watch and change between the renderer and its device. Each test starts with a fresh one.
struct Tap {
    std::optional<double> fetches_per_launch;
    std::function<void(int first_row, int end_row)> on_launch;
    int uploads = 0;
};

/// A test that runs on each back end, and skips where that has no device. The tests of a process share one renderer
/// for each back end, since some take seconds to build their kernels.
class EveryBackend : public testing::TestWithParam<std::string> {
protected:
    static constexpr int width = 45;
    static constexpr int height = 35;

    void SetUp() override;

    [[nodiscard]] Renderer& renderer() const { return *renderer_; }
    [[nodiscard]] Tap& tap() const { return *tap_; }

    Image draw(const Scene& scene, const DrawOptions& options = {}) {
        return renderer_->render(scene, width, height, options);
    }
    static Picture exact(const Scene& scene) { return reference_picture(scene, width, height); }

    /// The promise of `step`: within 45 dB of the exact picture, or as close as fixed steps come.
    testing::AssertionResult is_accurate(const Scene& scene, const DrawOptions& options = {});

    /// What drawing the scene throws.
    std::string refusal(const Scene& scene, const DrawOptions& options = {});

private:
    Renderer* renderer_ = nullptr;
    Tap* tap_ = nullptr;
};

/// Like EveryBackend, but ctest gives each test a process of its own: for those that are slow or may skip alone.
class EveryBackendAlone : public EveryBackend {};

/// Closes the shared renderers while their drivers are still loaded.
void close_renderers();

}  // namespace raylume::test
