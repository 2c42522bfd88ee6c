#pragma once
#include <list>
#include <utility>

#include "render/frame_settings.h"
#include "render/read_ahead.h"

namespace raylume {

/// Keeps a scene's layers on a device, and redoes only what an edit has made stale. Other frames and hidden
/// layers stay there while there is room, and once time has moved the next frame is read ahead.
class LayerCache {
public:
    explicit LayerCache(Device& device) : device_(device) {}

    /// Brings the visible layers up to date, and fills in the launch's layers, volumes and program.
    void prepare(const Scene& scene, const SceneSpace& space, std::optional<std::uint64_t> budget, Launch& launch,
                 Progress& progress);

    /// For one of the volumes that prepare() last gave a launch.
    [[nodiscard]] const TransferTables& tables_of(const DeviceVolume& volume) const;

    [[nodiscard]] std::uint64_t bytes() const;
    [[nodiscard]] std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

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
    void check_budget(const Layer& layer, std::uint64_t needed, std::optional<std::uint64_t> budget) const;
    Entry& upload(const Layer& layer, std::optional<std::uint64_t> budget, std::uint64_t taken, Progress& progress);
    rays::LayerFrame refresh(Entry& entry, const Layer& layer, Mode mode, const SceneSpace& space);
    bool use_gradients(Entry& entry, const rays::Frame& frame, std::optional<std::uint64_t> budget);
    void drop_gradients();
    [[nodiscard]] std::uint64_t shown_bytes() const;
    [[nodiscard]] std::uint64_t room() const;
    void make_room(std::uint64_t more, std::optional<std::uint64_t> budget);
    [[nodiscard]] std::vector<Layer> next_frames(const Scene& scene) const;

    Device& device_;
    std::list<Entry> entries_;
    std::list<Entry> spares_;  ///< Not shown now, in the order in which they give way.
    ReadAhead ahead_;
    std::vector<std::string> notes_;
};

}  // namespace raylume
