#include "app/viewer/drawing/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/slice_look.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

Scene pictured_in_3d(Scene scene) {
    scene.annotations = {};
    scene.animation = {};
    scene.slices = {.smooth = scene.slices.smooth || !scene.cuts.faces};
    for (Layer& layer : scene.volumes) {
        if (!scene.cuts.faces) layer.slice = {};
    }
    return scene;
}

Scene pictured_in_slice(const Scene& scene, double aspect) {
    const Slices& slices = scene.slices;
    Scene part{.background = scene.background,
               .camera = shown_camera(scene, aspect),
               .cuts = {.lassos = scene.cuts.lassos},
               .slices = {.thickness = slices.thickness, .slab = slices.slab, .smooth = slices.smooth}};
    for (const Layer& layer : scene.volumes) {
        Layer& kept = part.volumes.emplace_back(layer);
        kept.slice.colour = slice_colour(scene, layer);
        if (layer.kind != VolumeKind::labels && !layer.slice.transfer_colours) kept.transfer = {};
        kept.material = {};
        kept.medium = {};
        kept.shading = false;
        kept.step = kept.density = kept.brightness = kept.iso = 1;
        if (layer.near_atoms && part.spheres.empty()) part.spheres = scene.spheres;
    }
    return part;
}

}  // namespace

Scene pictured_part(const Scene& scene, double aspect) {
    return scene.slices.shown ? pictured_in_slice(scene, aspect) : pictured_in_3d(scene);
}

void Views::request(DrawingThread& drawing, const FrameRequest& main, std::span<const SideView> sides) {
    main_ = main.view();
    epoch_ = main.epoch;
    sides_.assign(sides.begin(), sides.end());
    for (std::size_t view = 0; view < view_count; ++view) {
        const auto is_this = [&](const SideView& side) { return view_index(side.slice) == view; };
        if (view == main_ || std::ranges::any_of(sides, is_this)) continue;
        withdraw(drawing, view);
        forget_if_outdated(views_[view]);
    }
    for (const SideView& side : sides) {
        FrameRequest beside = main;
        beside.scene.slices.shown = side.slice;
        beside.goal.width = side.width;
        beside.goal.height = side.height;
        beside.goal.continuous = false;
        if (beside.view() != main_) ask(drawing, std::move(beside));
    }
    ask(drawing, main);
}

void Views::ask(DrawingThread& drawing, FrameRequest request) {
    if (request.scene.slices.shown) {
        // A device keeps one picture's running mean, and among several views that is the 3D one's.
        const int most_rays = sides_.empty() ? PictureGoal().rays_at_rest : 1;
        request.goal.rays_at_rest = std::min(request.goal.rays_at_rest, most_rays);
    }
    if (request.traces_paths()) request.goal.rays_at_rest = request.scene.path.samples;
    View& view = views_.at(request.view());
    Scene pictured = pictured_part(request.scene, static_cast<double>(request.goal.width) / request.goal.height);
    if (view.request && view.request->epoch == request.epoch && view.request->goal == request.goal &&
        view.request->options == request.options && view.pictured == pictured) {
        return;
    }
    forget_if_outdated(view);
    view.pictured = std::move(pictured);
    view.request = std::make_shared<const FrameRequest>(std::move(request));
    drawing.request(view.request->view(), view.request);
}

/// A hidden view's frame of another scene would keep its voxels in memory, and flash by when the view shows again.
void Views::forget_if_outdated(View& view) const {
    if (!view.request && view.frame && view.frame->request->epoch != epoch_) view.frame.reset();
}

void Views::withdraw(DrawingThread& drawing, std::size_t view) {
    if (!std::exchange(views_.at(view).request, nullptr)) return;
    views_[view].pictured = {};
    drawing.request(view, nullptr);
}

void Views::withdraw(DrawingThread& drawing) {
    for (std::size_t view = 0; view < view_count; ++view) withdraw(drawing, view);
}

bool Views::receive(DrawingThread& drawing) {
    bool of_main = false;
    for (std::size_t view = 0; view < view_count; ++view) {
        std::optional<Frame> frame = drawing.take_frame(view);
        if (!frame) continue;
        of_main |= view == main_;
        if (view != main_) {
            log_.trace(fmt::format("{} view: {}x{}, kernel {:.3f} ms",
                                   view == 0 ? "3D" : slice_plane_names.at(view - 1), frame->pass.width,
                                   frame->pass.height, frame->report.kernel_ms));
        }
        views_[view].frame = std::move(frame);
        if (view != main_) forget_if_outdated(views_[view]);
    }
    return of_main;
}

bool Views::is_answered() const {
    const View& view = views_.at(main_);
    return view.frame && view.frame->request == view.request;
}

}  // namespace raylume::viewer
