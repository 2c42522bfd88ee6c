#pragma once
#include <list>

#include "render/bricks/brick_cache.h"
#include "render/frame_settings.h"
#include "render/read_ahead.h"
#include "render/residency.h"

namespace raylume {

/// Keeps a scene's layers on a device, and redoes only what an edit has made stale. Other frames and hidden
/// layers stay there while there is room, and once time has moved the next frame is read ahead. Layers that do not fit
/// are left to bricks().
class LayerCache {
public:
    explicit LayerCache(Device& device) : device_(device) {}

    /// Brings the visible layers up to date, and fills in the launch's layers, volumes and program.
    /// A launch that comes as PROGRAM_PART gets a program that reads no gradient cache.
    void prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch& launch,
                 Progress& progress);
    void prepare(const Scene& scene, const SceneSpace& space, std::optional<std::uint64_t> budget, Launch& launch,
                 Progress& progress) {
        prepare(scene, space, DrawOptions{.budget_bytes = budget}, launch, progress);
    }

    /// What prepare() gave a launch must be run through this.
    [[nodiscard]] BrickCache& bricks() { return bricks_; }

    /// The one that prepare() was last given, or less if memory ran out.
    [[nodiscard]] std::optional<std::uint64_t> budget() const { return residency_.budget(); }

    /// Frees everything and lowers the budget. Returns what to tell the user, or nothing if that cannot help.
    std::optional<std::string> give_way();

    /// For one of the volumes that prepare() last gave a launch.
    [[nodiscard]] const TransferTables& tables_of(const DeviceVolume& volume) const;
    [[nodiscard]] const TexelMeaning& meaning_of(const DeviceVolume& volume) const;

    [[nodiscard]] std::uint64_t bytes() const;

private:
    enum class Gradients : std::uint8_t { absent, cached, declined };

    struct Entry {
        Layer layer;               ///< As last drawn.
        std::optional<Mode> mode;  ///< What `tables` and the guide were made for; unset while they are stale.
        std::unique_ptr<DeviceVolume> volume;
        TexelFormat format = TexelFormat::unorm8;
        TexelMeaning meaning;
        TransferTables tables;
        Gradients gradients = Gradients::absent;

        [[nodiscard]] std::uint64_t voxel_bytes() const;
    };

    std::vector<Entry*> match(const Scene& scene);
    Entry& upload(const Layer& layer, Progress& progress);
    bool try_to_prepare(const Scene& scene, const SceneSpace& space, const DrawOptions& options, Launch& launch,
                        Progress& progress);
    rays::LayerFrame refresh(Entry& entry, const Layer& layer, Mode mode, const SceneSpace& space);
    bool use_gradients(Entry& entry, const rays::Frame& frame);
    void drop_gradients();
    [[nodiscard]] std::uint64_t shown_bytes() const;
    [[nodiscard]] std::uint64_t room() const;
    void make_room(std::uint64_t more);
    [[nodiscard]] std::vector<Layer> next_frames(const Scene& scene) const;

    Device& device_;
    std::list<Entry> entries_;
    std::list<Entry> spares_;  ///< Not shown now, in the order in which they give way.
    ReadAhead ahead_;
    Residency residency_{device_};
    BrickCache bricks_{device_};
};

}  // namespace raylume
