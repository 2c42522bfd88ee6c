#pragma once
#include <deque>
#include <functional>

#include "render/bricks/bricked_layer.h"
#include "render/pixel_rect.h"

namespace raylume {

/// Launches that read bricks.
struct BrickWork {
    /// When `rehearsing`, it need only ask for the bricks. If it is not `repeatable` it must then ask for all that it
    /// will need and change nothing that lasts; else its first sample will do.
    std::function<void(const PixelRect& part, bool rehearsing)> run;
    bool repeatable = true;  ///< Running it again for a part replaces what it did there.
    bool brief = true;       ///< Rehearsing would save nothing.
    bool resumes = false;    ///< A run goes on from where the one before missed a brick.
    bool divisible = true;   ///< Else it is left undone if its bricks do not fit at once, and the report overflows.

    /// Adds the coarse tables of render/rays/bricks.h. Their voxels are as long as this allows, in scene units, or
    /// longer if they must be for all to stay on the device.
    std::optional<double> coarse_spacing;
};

namespace bricks {

struct KeptLayer {
    KeptLayer(Device& device, const Layer& shown, const PoolPlan& plan, DeviceStore& pages, std::int64_t first_word)
        : layer(device, shown, plan, pages, first_word) {}

    BrickedLayer layer;
    std::size_t in_launch = 0;
    std::size_t in_scene = 0;
};

/// A frame that was exact in one part. The next can use its page tables as they are, if only the camera has moved.
struct LastFrame {
    /// All else that the tables depend on.
    struct Causes {
        std::vector<Layer> layers;
        DrawOptions options;
        Mode mode = Mode::dvr;
        int program = 0;
        bool shows_sliced_data = false;

        bool operator==(const Causes&) const = default;
    };

    Causes causes;
    int program = 0;
    rays::Frame frame{};
    std::int64_t wanted = 0;
};

/// What lasts from one frame to the next.
struct Streaming {
    std::unique_ptr<DeviceStore> pages;
    std::deque<KeptLayer> kept;
    PageTables tables;
    Viewing viewing;
    Stamp now = 0;
    bool settled = false;  ///< The last pass missed nothing.
    std::optional<LastFrame> last;
    std::optional<BrickLoader> loader;
};

/// One call of BrickCache::cover(): it runs the work, reads what its rays asked for, and sends for that.
class Covering {
public:
    Covering(Device& device, Streaming& state, Launch& launch, const BrickWork& work, Canvas& canvas,
             Progress& progress, BrickReport& report)
        : device_(device),
          state_(state),
          launch_(launch),
          work_(work),
          canvas_(canvas),
          progress_(progress),
          report_(report) {}

    void cover(const PixelRect& whole);

private:
    struct Wish {
        Node* node;
        std::size_t layer;
        double depth;
    };

    static constexpr double cancel_check_ms = 20;

    static void note_visit(Node& leaf, Stamp now, const auto& first_time) {
        for (Node* node = &leaf; node != nullptr && node->visited != now; node = node->parent) {
            node->visited = now;
            first_time(*node);
        }
    }

    void build_guides(KeptLayer& kept);
    std::vector<PageTables::Leaf> run(const PixelRect& part, bool rehearsing);
    void send_for(std::span<const Wish> wishes);
    void receive(double for_ms, bool waiting, Stamp since);

    // With patience: prompt_covering.cpp
    void await_tops();
    void draw_with_what_is_there(const PixelRect& whole);

    // Without: exact_covering.cpp
    std::optional<std::vector<Wish>> find_missing(std::span<const PageTables::Leaf> marked, Stamp since, bool smallest);
    void await_pyramids();
    bool draw_exactly(const PixelRect& part);
    void draw_in_parts(const PixelRect& part);
    bool draw_with_last_tables(const PixelRect& whole, const LastFrame& last);
    void draw_all_exactly(const PixelRect& whole);

    Device& device_;
    Streaming& state_;
    Launch& launch_;
    const BrickWork& work_;
    Canvas& canvas_;
    Progress& progress_;
    BrickReport& report_;
};

}  // namespace bricks
}  // namespace raylume
