#include "app/viewer/panels/selftest_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {
namespace {

std::string details_of(const SelftestResult& result) {
    std::string lines =
        fmt::format("Largest error {:.3g}, of {:.3g} allowed\nDevice {}, processor {}", result.max_error,
                    result.tolerance, duration(result.device_ms), duration(result.cpu_ms));
    if (result.write_gb_per_s && result.read_gb_per_s) {
        lines +=
            fmt::format("\n{:.1f} GB/s to the device, {:.1f} GB/s back", *result.write_gb_per_s, *result.read_gb_per_s);
    }
    return result.note.empty() ? lines : fmt::format("{}\n{}", lines, result.note);
}

}  // namespace

void SelftestView::start() {
    results_ = std::make_shared<std::vector<SelftestResult>>();
    finished_ = false;
    testing_.start(
        [this, results = results_](Progress& progress) {
            run_selftest({}, progress, [&](const SelftestResult& result) {
                session_.mailbox().post([results, result] { results->push_back(result); });
            });
            return [this] { finished_ = true; };
        },
        [this](const std::string& cause) { session_.tell("Cannot run the self-test", cause); });
}

void SelftestView::draw() {
    if (testing_.running()) {
        if (button("Stop the self-test", {}, shared_width(1))) testing_.cancel();
    } else if (button("Run the self-test", "Checks that each device computes what the processor does.",
                      shared_width(1))) {
        start();
    }
    if (finished_) {
        const auto failed = std::ranges::count(*results_, false, &SelftestResult::passed);
        if (failed == 0) {
            remark(icon::check, fmt::format("All {} tests passed.", results_->size()), colour::good);
        } else {
            remark(icon::warning, fmt::format("{} of {} tests failed.", failed, results_->size()), colour::warning);
        }
        // NVIDIA's driver starts no second kind of OpenGL context in a program that has a window.
        if (std::ranges::count(*results_, "gl", &SelftestResult::backend) == 0) {
            remark(icon::info, "gl cannot be tested beside the window here. Run: raylume selftest", colour::muted);
        }
    }
    if (results_) draw_results();
}

void SelftestView::draw_results() const {
    const SelftestResult* before = nullptr;
    for (const SelftestResult& result : *results_) {
        if (before == nullptr || before->backend != result.backend || before->index != result.index) {
            paragraph(fmt::format("{}: {}", result.backend, result.device));
        }
        before = &result;
        ImGui::BeginGroup();
        text(result.passed ? icon::check : icon::close, result.passed ? colour::good : colour::warning);
        ImGui::SameLine();
        text(result.test);
        ImGui::SameLine(em(6.5F));
        text(fmt::format("error {:.2g}, {}", result.max_error, duration(result.device_ms)), colour::muted);
        ImGui::EndGroup();
        name_control(fmt::format("{} {}", result.test, result.passed ? "passed" : "failed"));
        tooltip(details_of(result));
    }
}

}  // namespace raylume::viewer
