#include "render/cast_samples.h"

#include <algorithm>

namespace raylume {

void cast_samples(Device& device, BrickCache& bricks, const DrawOptions& options, int band, Launch& launch,
                  Canvas& canvas, Progress& progress, FrameReport& report,
                  const std::function<double(int sample)>& before_band) {
    rays::Frame& frame = launch.frame;
    const int keep_samples = frame.keep_samples;
    const bool repeatable = options.first_sample == 0;
    std::uint64_t fetches = 0;
    PixelRect counted;
    const auto run = [&](const PixelRect& part, bool rehearsing) {
        // Only a part's last run counts, and a part that is divided does not.
        if (!part.overlaps(counted)) report.fetches += fetches;
        counted = part;
        fetches = 0;
        frame.first_column = part.left;
        frame.end_column = part.right();
        frame.keep_samples = rehearsing ? 0 : keep_samples;
        const int samples = rehearsing && repeatable ? 1 : options.samples;
        for (int sample = options.first_sample; sample < options.first_sample + samples; ++sample) {
            choose_sample(frame, sample);
            for (frame.first_row = part.top; frame.first_row < part.bottom(); frame.first_row += band) {
                progress.throw_if_cancelled();
                frame.end_row = std::min(frame.first_row + band, part.bottom());
                if (before_band) report.kernel_ms += before_band(sample);
                const LaunchReport launched = device.cast(launch, canvas);
                report.kernel_ms += launched.kernel_ms;
                fetches += launched.fetches;
            }
        }
    };
    bricks.cover(launch, {0, 0, frame.width, frame.height}, {run, repeatable, options.samples <= 1}, canvas, progress,
                 report.bricks);
    report.fetches += fetches;
}

}  // namespace raylume
