#pragma once
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/bricks/brick_cache.h"

namespace raylume {

/// Has paths traced through layers in bricks. It looks after the pixels' counts of render/rays/path/counts.h, and
/// turns scattered light to coarse bricks where the fine ones do not fit at once.
class BrickedPaths {
public:
    /// Launches the samples [first, end) for a part.
    using Trace = std::function<void(const PixelRect& part, int first, int end)>;

    explicit BrickedPaths(BrickCache& bricks) : bricks_(bricks) {}

    /// The counts take the last words of the launch's film. `layers` are the visible ones.
    void add_samples(std::span<const Layer> layers, const DrawOptions& options, Launch& launch, const Trace& trace,
                     Canvas& canvas, Progress& progress, BrickReport& report);

    /// The film no longer holds counts.
    void forget_counts() {
        counted_.reset();
        taken_over_ = false;
    }

    /// The film has been given all the samples before the next call's.
    void take_over_film() {
        counted_.reset();
        taken_over_ = true;
    }

    [[nodiscard]] std::optional<std::string> take_note() { return std::exchange(note_, std::nullopt); }

private:
    /// What chiefly decides how many bricks paths come to, and how many fit.
    struct Load {
        std::vector<Layer> layers;
        std::uint64_t pool_bytes = 0;

        bool operator==(const Load&) const = default;
    };

    void start_counts(Launch& launch, int count);
    void note_coarseness();

    BrickCache& bricks_;
    std::optional<int> counted_;     ///< Every pixel has at least so many samples.
    std::optional<Load> too_much_;   ///< While it is set, scattered light goes through coarse bricks.
    bool taken_over_ = false;        ///< Its first samples cannot be traced again.
    bool counts_stand_ins_ = false;  ///< Since no better bricks were to come.
    bool counts_rough_ = false;      ///< Bricks of a pyramid that was still being built.
    double noted_coarseness_ = 0;
    std::optional<std::string> note_;
};

}  // namespace raylume
