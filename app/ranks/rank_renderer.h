#pragma once
#include "api/output/picture.h"
#include "app/ranks/own_block.h"
#include "scene/erasing/eraser.h"

namespace raylume::ranks {

/// How ranks share one picture.
enum class Sharing : std::uint8_t { blocks, rows, samples };

/// `own_kernel` says that a CUDA module of the user's draws, which gives finished pixels only.
Sharing sharing_for(const Scene& scene, bool own_kernel);

/// Draws each picture together with the other ranks, which must all make the same calls. Only on rank 0 do canvases and
/// linear_picture() have pixels. All of a picture's samples are drawn in one call, and at full detail.
class RankRenderer final : public Renderer {
public:
    /// `sharers` ranks draw with this device, and divide its budget among them.
    RankRenderer(Renderer&& own, Team& team, int sharers, bool own_kernel);

    [[nodiscard]] std::unique_ptr<Canvas> make_canvas(int width, int height) override;

    /// The report has the slowest rank's time, and the fetches of all.
    FrameReport draw(const Scene& scene, const DrawOptions& options, Canvas& canvas, Progress& progress) override;

    [[nodiscard]] LinearImage linear_picture() const override;

    /// Of all ranks.
    [[nodiscard]] std::vector<std::string> take_notes() override;

    /// A finished picture, for which the other ranks are not needed.
    Pixels draw_alone(const Scene& scene, const PictureRequest& request, OutputFormat format, Progress& progress);

private:
    class Gathering;

    FrameReport draw_blocks(const Scene& uncut, const DrawOptions& options, Gathering& canvas, Progress& progress);
    FrameReport draw_rows(const Scene& scene, DrawOptions options, Gathering& canvas, Progress& progress);
    FrameReport draw_samples(const Scene& scene, const DrawOptions& options, Gathering& canvas, Progress& progress);
    Canvas& device_canvas(Gathering& canvas, int width, int height);

    Team& team_;
    int sharers_;
    bool own_kernel_;
    bool alone_ = false;
    Eraser eraser_;
    OwnBlock own_block_;
    std::vector<Fragment> fragments_;
    Parcels outgoing_;
    Parcels incoming_;
    Parcels levels_;
};

}  // namespace raylume::ranks
