#include "render/path/bricked_paths.h"

#include <fmt/format.h>

namespace raylume {

void BrickedPaths::start_counts(Launch& launch, int count) {
    const rays::Frame& frame = launch.frame;
    const std::vector<int> words(static_cast<std::size_t>(frame.width) * frame.height, 2 * count);
    counted_.reset();
    launch.stores[STORE_FILM]->write(std::as_bytes(std::span(words)), frame.path.first_count * sizeof(int));
    counted_ = count;
    counts_stand_ins_ = counts_rough_ = false;
}

void BrickedPaths::note_coarseness() {
    const double coarseness = bricks_.lasting_bricks().coarseness;
    if (std::exchange(noted_coarseness_, coarseness) == coarseness) return;
    note_ = fmt::format(
        "the bricks that light passes through do not fit in the budget at once, so scattered light and shadows are "
        "traced through voxels {:.0f} times as long; what the camera sees keeps its detail",
        coarseness);
}

void BrickedPaths::add_samples(std::span<const Layer> layers, const DrawOptions& options, Launch& launch,
                               const Trace& trace, Canvas& canvas, Progress& progress, BrickReport& report) {
    rays::Frame& frame = launch.frame;
    frame.path.first_count =
        static_cast<int>(launch.stores[STORE_FILM]->bytes() / sizeof(int)) - frame.width * frame.height;
    const bool waits = !options.patience_ms;
    const bool can_do_better = waits ? counts_stand_ins_ || counts_rough_ : counts_rough_ && bricks_.share_built() >= 1;
    if (options.first_sample == 0) taken_over_ = false;
    if (options.first_sample == 0 || !counted_ || can_do_better) {
        start_counts(launch, taken_over_ ? options.first_sample : 0);
    }
    const Load load{{layers.begin(), layers.end()}, bricks_.bytes()};
    if (too_much_ != load) too_much_.reset();

    const int end = options.first_sample + options.samples;
    const auto run = [&](const PixelRect& part, bool rehearsing) {
        const int stand_ins = waits ? STAND_INS_STOP : (counts_stand_ins_ ? STAND_INS_COUNT : STAND_INS_SHOW);
        frame.pass_values[0] = glm::vec4(stand_ins, too_much_ ? bricks_.lasting_bricks().blur : FAR_AWAY, 0, 0);
        const int first = waits ? *counted_ : options.first_sample;
        trace(part, rehearsing ? end - 1 : std::min(first, end - 1), end);
    };
    const auto cover = [&] {
        const BrickWork work{.run = run,
                             .brief = end - *counted_ <= 1,
                             .resumes = true,
                             .divisible = too_much_.has_value(),
                             .coarse_spacing = too_much_ ? std::optional(0.0) : std::nullopt};
        bricks_.cover(launch, {0, 0, frame.width, frame.height}, work, canvas, progress, report);
    };
    cover();
    if (report.overflows && !too_much_) {
        too_much_ = load;
        note_coarseness();
        if (!taken_over_) start_counts(launch, 0);
        cover();
    }
    if (waits) {
        counted_ = end;
    } else {
        counts_stand_ins_ |= report.overflows && report.coming == 0;
        counts_rough_ |= report.pyramid_share < 1;
    }
}

}  // namespace raylume
