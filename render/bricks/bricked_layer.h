#pragma once
#include "render/bricks/brick_loader.h"
#include "render/bricks/page_tables.h"
#include "render/bricks/sight.h"
#include "render/bricks/slot_pool.h"

namespace raylume::bricks {

/// How a frame looks at the layers.
struct Viewing {
    Mode mode = Mode::dvr;
    SceneSpace space{Box{}};
    DrawOptions options;
    Slices slices;
    bool shows_sliced_data = false;
};

/// The finest bricks of which all stay on the device.
struct LastingBricks {
    double coarseness = 1;  ///< How many times as long their voxels are as the volume's own.
    double blur = 0;        ///< How far they smear a surface, in scene units, but no more than half a brick.
};

/// One layer in bricks: what is known of them, which are on the device, and the page table that says so.
class BrickedLayer {
public:
    BrickedLayer(Device& device, const Layer& layer, const PoolPlan& plan, DeviceStore& pages, std::int64_t first_word);

    BrickedLayer(const BrickedLayer&) = delete;
    BrickedLayer& operator=(const BrickedLayer&) = delete;

    [[nodiscard]] const Layer& layer() const { return layer_; }
    [[nodiscard]] SlotPool& pool() { return pool_; }
    [[nodiscard]] const SlotPool& pool() const { return pool_; }
    [[nodiscard]] BrickTree& tree() { return *tree_; }
    [[nodiscard]] const Sight& sight() const { return *sight_; }
    [[nodiscard]] const TransferTables& tables() const { return tables_; }
    [[nodiscard]] const TexelMeaning& meaning() const { return meaning_; }
    [[nodiscard]] const std::shared_ptr<const BrickReader>& reader() const { return reader_; }
    [[nodiscard]] std::span<const Gap> gaps() const { return gaps_; }

    [[nodiscard]] bool has_gaps() const { return meaning_.has_gaps; }
    [[nodiscard]] Mode mode() const { return mode_; }

    /// The level whose voxel space the rays are in. No finer brick is drawn.
    [[nodiscard]] int level() const { return level_; }

    /// The level at which the pool was full in the last frame that did not wait. The next goes no finer.
    [[nodiscard]] int finest_that_fits() const { return finest_that_fits_; }
    void set_finest_that_fits(int level) { finest_that_fits_ = level; }

    /// Bricks of this level and the coarser ones take little room, and give way last.
    [[nodiscard]] int lasting_level() const { return lasting_level_; }
    [[nodiscard]] LastingBricks lasting_bricks() const;

    /// The least share of a level's pyramid that has been built, if rough bricks were read.
    [[nodiscard]] double share_built() const;

    /// The layer may differ in its look and its frame.
    void look(const Layer& layer, const Viewing& viewing, const rays::Frame& frame, Progress& progress);

    /// Brings its tables up to date, and `settings` too if they depend on anything that has changed since look().
    void refresh(rays::LayerFrame& settings);

    /// Where rays have not been since then, page tables may be coarse and the tree may be forgotten.
    void attend_to(Stamp since) {
        lately_ = since;
        tree_->prune(since);
    }

    /// Adds its page table, as fine as its records allow, and first where rays have been lately. For the
    /// spacing, see BrickWork.
    void add_table(PageTables& tables, std::size_t index, std::optional<double> coarse_spacing,
                   rays::LayerFrame& settings);

    /// Whether it is fine enough for the view, or of the level that is `enough`.
    [[nodiscard]] bool is_final(const Node& node, int enough = 0) const;

    /// Whether its own texels are on the device, or are known not to be had.
    [[nodiscard]] bool is_served(const Node& node) const;

    /// Serves a constant brick without reading it. False if it is not constant, or the palette is full.
    bool serve_constant(Node& node);

    /// Whether a node that rays have visited since then stayed whole for lack of records.
    [[nodiscard]] bool was_cramped(Stamp since) const { return cramped_ >= since; }

    /// Takes those that are its own. Bricks needed since `since` keep their slots. Returns how many it uploaded.
    /// Throws FileError for damage that is not tolerated.
    std::int64_t accept(std::span<const Arrival> arrivals, Stamp since);

private:
    void start_over(GrowingCode code, std::int64_t frame);
    void grow_for(const Seen& seen);
    void note_range(const conversion::Range& fetched);
    void note_damage(Node& node, const Brick& brick);
    void judge(Node& node) const;
    [[nodiscard]] bool skips() const;
    [[nodiscard]] bool is_clear(Node& node) const;
    void choose_leaves(std::int64_t records);
    void split_down_to(int level, std::span<Node> nodes) const;
    [[nodiscard]] int even_code(const Node* server) const;
    [[nodiscard]] Record record_of(Node& leaf, int enough) const;

    PoolPlan plan_;
    Layer layer_;
    SlotPool pool_;
    std::shared_ptr<const BrickReader> reader_;
    std::optional<BrickTree> tree_;
    std::optional<Sight> sight_;
    Viewing viewing_;
    TexelMeaning meaning_;
    TransferTables tables_;
    rays::LayerFrame settings_{};
    std::vector<Gap> gaps_;

    Mode mode_ = Mode::dvr;
    Stamp look_ = 1;  ///< Changes with all that decides what is hidden.
    Stamp lately_ = 0;
    Stamp cramped_ = 0;
    int level_ = 0;
    int guided_level_ = 0;
    int lasting_level_ = 0;
    int finest_read_ = 0;
    int finest_that_fits_ = 0;
    std::set<int> rough_levels_;
    std::uint32_t rough_round_ = 0;
    std::chrono::steady_clock::time_point next_rough_round_;
    bool measured_ = false;
    bool tables_stale_ = true;
    bool settings_stale_ = true;
};

}  // namespace raylume::bricks
