#pragma once
// The self-test's tests. Each fills in a result's error, tolerance and times, and its note where it has one.
#include <algorithm>
#include <cmath>
#include <limits>

#include "api/selftest.h"
#include "render/device.h"
#include "render/renderer.h"

namespace raylume::selftest {

void check_increment(Probes& probes, SelftestResult& result);
void check_matmul(Probes& probes, SelftestResult& result);
void check_transfer(Probes& probes, SelftestResult& result);
void check_filtering(Device& device, Probes& probes, SelftestResult& result);

/// Against the cpu back end, or for that one itself against formulas.
void check_render(Renderer& renderer, SelftestResult& result);

/// `renderer` draws with the example volume caster.
void check_module(Renderer& renderer, SelftestResult& result);

/// Infinite if either is not a number, so that no comparison can overlook it.
inline double error_between(double found, double expected) {
    const double error = std::abs(found - expected);
    return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

/// Takes in the error of one part of a test, and names the part if it fails.
inline void record(SelftestResult& result, std::string_view part, double error) {
    result.max_error = std::max(result.max_error, error);
    if (error > result.tolerance) result.note.append(result.note.empty() ? "wrong: " : ", ").append(part);
}

}  // namespace raylume::selftest
