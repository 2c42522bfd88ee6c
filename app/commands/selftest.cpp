#include "app/commands/selftest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/selftest.h"
#include "app/terminal.h"
#include "io/json_text.h"
#include "scene/error.h"

namespace raylume {
namespace {

std::string results_json(const std::vector<SelftestResult>& results) {
    Json list = Json::array();
    for (const SelftestResult& result : results) {
        Json json{{"backend", result.backend},
                  {"index", result.index},
                  {"device", result.device},
                  {"test", result.test},
                  {"passed", result.passed},
                  {"max_error", std::isfinite(result.max_error) ? Json(result.max_error) : Json()},
                  {"tolerance", result.tolerance},
                  {"device_ms", result.device_ms},
                  {"cpu_ms", result.cpu_ms}};
        if (result.write_gb_per_s) json["write_gb_per_s"] = *result.write_gb_per_s;
        if (result.read_gb_per_s) json["read_gb_per_s"] = *result.read_gb_per_s;
        if (!result.note.empty()) json["note"] = result.note;
        list.push_back(std::move(json));
    }
    return json_text(list);
}

std::string remarks(const SelftestResult& result) {
    std::string text;
    if (result.write_gb_per_s && result.read_gb_per_s) {
        text = fmt::format("  write {:.1f} GB/s, read {:.1f} GB/s", *result.write_gb_per_s, *result.read_gb_per_s);
    }
    return result.note.empty() ? text : text + (text.empty() ? "  " : "; ") + result.note;
}

std::string results_table(const std::vector<SelftestResult>& results) {
    std::string text;
    std::string heading;
    for (const SelftestResult& result : results) {
        if (std::string own = fmt::format("{} {}: {}", result.backend, result.index, result.device); own != heading) {
            heading = std::move(own);
            text += fmt::format("{}\n  {:<18}{:>10}{:>10}{:>11}{:>10}\n", heading, "test", "error", "allowed",
                                "device ms", "CPU ms");
        }
        text += fmt::format("  {:<11}{:<7}{:>10.2g}{:>10.2g}{:>11.3f}{:>10.3f}{}\n", result.test,
                            result.passed ? "passed" : "FAILED", result.max_error, result.tolerance, result.device_ms,
                            result.cpu_ms, remarks(result));
    }
    return text;
}

}  // namespace

int run_selftest_command(const SelftestOptions& options) {
    TerminalProgress progress;
    const std::vector<SelftestResult> results =
        run_selftest({options.device.backend, options.device.index, options.device.cores}, progress);
    progress.finish();
    print_result(options.json ? results_json(results) : results_table(results));

    const auto failed = std::ranges::count(results, false, &SelftestResult::passed);
    if (failed == 0) return 0;
    const SelftestResult& first = *std::ranges::find(results, false, &SelftestResult::passed);
    throw Error(fmt::format("{} of {} tests failed; the first is {} on {} ({})", failed, results.size(), first.test,
                            first.device, first.backend));
}

}  // namespace raylume
