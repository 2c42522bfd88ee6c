#pragma once
#include <span>

#include "render/layer_cache.h"
#include "render/pass_runner.h"

namespace raylume {

/// Keeps a grid of bounds on each layer's extinction on the device: see render/rays/path/layout.h.
class MajorantGrids {
public:
    explicit MajorantGrids(Device& device) : device_(device) {}

    /// Rebuilds what is stale, and fills in the launch's STORE_GRIDS and what its layers say about it.
    /// `layers` are those of the launch, which `cache` has prepared. Returns the device's milliseconds.
    double prepare(std::span<const Layer> layers, const LayerCache& cache, Launch& launch, Canvas& canvas,
                   Progress& progress);

    [[nodiscard]] std::uint64_t bytes() const { return store_ ? store_->bytes() : 0; }

private:
    /// Places are in pages.
    struct Grid {
        glm::ivec3 cells{0};  ///< None for a shell, or in bricks.
        int words = 0;
        int ranges = 0;
        int maxima = 0;  ///< All that a layer in bricks has, since those bring their cells' ranges.

        bool operator==(const Grid&) const = default;
    };
    struct Layout {
        std::vector<Grid> grids;
        int spare_words = 0;
        int maxima = 0;
        int pages = 0;

        bool operator==(const Layout&) const = default;
    };

    static Layout lay_out(const Launch& launch, const LayerCache& cache);
    void build(const Grid& grid, bool new_values, const TransferTables& tables, PassRunner& passes);
    void keep_maxima(std::size_t index, const TransferTables& tables, rays::LayerFrame& layer);

    Device& device_;
    std::unique_ptr<DeviceStore> store_;
    Layout layout_;
    std::vector<std::optional<Layer>> built_for_;
    std::vector<std::vector<glm::vec4>> maxima_for_;
};

}  // namespace raylume
