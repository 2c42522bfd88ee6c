#pragma once
#include <atomic>
#include <mutex>
#include <thread>

#include "io/pyramid/build_tiles.h"
#include "io/pyramid/cache_folder.h"
#include "io/pyramid/sketch.h"
#include "io/pyramid/source_files.h"

namespace raylume {

/// The pyramid of one channel of one frame: found in the cache, or built in the background. Many threads may use it.
class GridPyramid {
public:
    /// How far the cache is trusted: less, each time that it has failed.
    enum class Trust : std::uint8_t { full, rebuild, none };

    enum class Answer : std::uint8_t {
        exact,
        rough,
        not_kept,  ///< Nothing was filled in, and never will be.
    };

    /// Does nothing yet. `files` must outlive it. Its end cancels the build.
    GridPyramid(PyramidSource source, PyramidShape shape, const SourceFiles& files, Trust trust);

    /// The first call looks into the cache, or starts the build. Throws TileFailure.
    Answer read(std::size_t level, const RegionBuffer& out);

    /// Of a region of level 0, once the pyramid is complete.
    [[nodiscard]] std::optional<StoredBounds> known_bounds(const VoxelRegion& region) const;

    [[nodiscard]] double share_built() const { return share_; }
    [[nodiscard]] Trust trust() const { return trust_; }

    /// Whether it is complete, and all of the source could be read.
    [[nodiscard]] bool is_sound() const { return share_ == 1 && !damaged_; }

private:
    struct State {
        std::shared_ptr<TileStore> tiles;
        std::shared_ptr<const Sketch> sketch;  ///< Until the build has ended.
    };

    void start();
    void work(const std::stop_token& stop, Sketch& sketch, std::optional<std::string> identity);
    [[nodiscard]] std::optional<std::string> find_identity(std::size_t most_files, const std::stop_token& stop) const;
    bool load(const std::string& identity);
    bool build_in_cache(const std::string& identity, const std::stop_token& stop);
    std::shared_ptr<TileStore> build(std::size_t first_level, const std::filesystem::path& entry,
                                     const std::stop_token& stop);
    [[nodiscard]] std::size_t finest_within(std::uint64_t bytes) const;
    [[nodiscard]] std::size_t finest_in_memory() const;
    [[nodiscard]] State state() const;
    void set_tiles(std::shared_ptr<TileStore> tiles);

    PyramidSource source_;
    PyramidShape shape_;
    const SourceFiles& files_;
    Trust trust_;
    std::optional<CacheFolder> cache_;

    std::once_flag started_;
    mutable std::mutex mutex_;
    State state_;
    std::atomic<double> share_ = 0;
    std::atomic<bool> damaged_ = false;
    std::jthread builder_;
};

}  // namespace raylume
