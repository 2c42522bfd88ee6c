#pragma once
#include <imgui.h>

#include <map>

#include "app/viewer/looks.h"

namespace raylume::viewer {

/// Tiles that each show the selected layer in another look. Their pictures are drawn one by one in the background, and
/// only for tiles that are in sight.
class Gallery {
public:
    /// In ems.
    static constexpr float tile_width = 6.5F;
    static constexpr float tile_height = 7.75F;

    explicit Gallery(Session& session) : session_(session), job_(session.mailbox()) {}

    /// Call it when the tiles appear. The pictures are drawn anew, of the layer and from the camera as they are now.
    void open();

    /// `index` stands for the look that `restyle` gives. Returns true on a click.
    bool tile(std::size_t index, std::string_view name, std::string_view tip, bool selected,
              const Looks::Restyle& restyle);

private:
    /// An OpenGL texture, or why there is none.
    struct Picture {
        unsigned texture = 0;
        std::string problem;

        Picture() = default;
        Picture(const Picture&) = delete;
        Picture& operator=(const Picture&) = delete;
        ~Picture();
    };

    void start_drawing(std::size_t index, const Looks::Restyle& restyle, int side);

    Session& session_;
    std::optional<Layer> layer_;  ///< Without its voxels, which a closed gallery must not keep in memory.
    std::weak_ptr<const VoxelSource> voxels_;
    std::shared_ptr<const VoxelSource> reduced_;
    Mode mode_ = Mode::dvr;
    Camera camera_;
    std::map<std::size_t, Picture> pictures_;
    BackgroundJob job_;
};

}  // namespace raylume::viewer
