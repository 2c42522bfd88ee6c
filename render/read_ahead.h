#pragma once
#include <future>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "render/texels.h"

namespace raylume {

/// Whether two layers show the same channel of one source, in whichever frames.
inline bool same_series(const Layer& a, const Layer& b) {
    return a.voxels == b.voxels && a.kind == b.kind && a.channel == b.channel;
}

inline bool same_voxels(const Layer& a, const Layer& b) { return same_series(a, b) && a.frame == b.frame; }

/// Reads and converts, on other threads, the frames that are likely to be drawn next.
class ReadAhead {
public:
    /// Starts on those of `layers` that fit in the memory that it may take, and gives up all others.
    void expect(std::span<const Layer> layers);

    /// Gives up what `scene` has no more use for.
    void keep_only_for(const Scene& scene);

    /// Waits for a layer that was expected; null if it was not. The texels last until the next call of another member.
    /// Throws what reading them threw, or Cancelled.
    Texels* await(const Layer& layer, Progress& progress);

private:
    struct Reading {
        Layer layer;
        Progress progress;
        std::vector<std::byte> memory;
        std::optional<Texels> texels;
        std::future<void> done;  ///< Last, because its destructor waits for the thread that uses the others.

        ~Reading() { progress.cancel(); }
    };

    void start(const Layer& layer, std::vector<std::byte> memory);

    std::list<Reading> readings_;
};

}  // namespace raylume
