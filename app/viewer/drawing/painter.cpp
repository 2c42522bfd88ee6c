#include "app/viewer/drawing/painter.h"

#include <fmt/format.h>

#include <utility>

#include "app/viewer/drawing/swap_chain.h"
#include "scene/error.h"

namespace raylume::viewer {

Painter::Painter(DeviceRequest device, SwapChains& chains, Mailbox& mailbox, const DrawingEvents& events,
                 const Log& log)
    : cores_(device.cores), chains_(chains), mailbox_(mailbox), events_(events), log_(log) {
    device.for_window = true;
    adopt(open_renderer(device));
}

Painter::~Painter() {
    for (SwapChain& chain : chains_) chain.drop_canvases();
}

void Painter::switch_device(const std::string& backend, std::optional<int> index) { adopt(open(backend, index)); }

void Painter::load_kernel(const std::filesystem::path& path) {
    kernel_ = path;
    try {
        renderer_->load_kernel(path);
        film_.forget();
        device_.kernel = path;
        log_.tell(fmt::format("drawing with the kernel in {}", path.string()));
        report_device();
    } catch (const Error& failure) {
        mailbox_.post(
            [&events = events_, cause = describe(failure)] { events.message("Cannot load the kernel", cause); });
    }
}

OpenedRenderer Painter::open(const std::string& backend, std::optional<int> index) const {
    return open_renderer({.backend = backend, .index = index, .cores = cores_, .for_window = true});
}

void Painter::adopt(OpenedRenderer opened) {
    for (SwapChain& chain : chains_) chain.drop_canvases();
    film_.forget();
    renderer_ = std::move(opened.renderer);
    device_ = {renderer_->device_info(), renderer_->constant_sphere_limit(), std::move(opened.passed_over)};
    reset_planners();
    log_.trace("device opened");
    for (const std::string& reason : device_.passed_over) log_.tell(fmt::format("passed over {}", reason));
    log_.tell(fmt::format("drawing with {} on {}", device_.info.backend, device_.info.name));
    report_device();
    if (kernel_) load_kernel(*kernel_);
}

/// Any device is trusted with a slice at its full size.
void Painter::reset_planners() {
    for (std::size_t view = 0; view < view_count; ++view) planners_[view].reset(device_.info.is_gpu || view > 0);
}

void Painter::report_device() {
    device_reported_ = Clock::now();
    mailbox_.post([&events = events_, device = device_] { events.device_changed(device); });
}

std::optional<Pass> Painter::paint(const std::shared_ptr<const FrameRequest>& request,
                                   const std::optional<Pass>& before, Progress& progress) {
    if (std::exchange(planned_epoch_, request->epoch) != request->epoch) reset_planners();

    std::vector<std::string> untried = backend_names();
    for (std::optional<Pass> resumed = before;; resumed.reset()) {
        std::string cause;
        try {
            return draw_best(request, resumed, progress);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& failure) {
            cause = describe(failure);
        }
        const std::string failed = device_.info.backend;
        std::erase(untried, failed);
        if (!hand_over(*request, untried, progress)) {
            mailbox_.post([&events = events_, epoch = request->epoch, cause] { events.refused(epoch, cause); });
            return std::nullopt;
        }
        mailbox_.post([&events = events_, title = fmt::format("Switched from {} to {}", failed, device_.info.backend),
                       cause] { events.message(title, cause); });
    }
}

/// Adopts the first of `untried` that can draw the scene, striking out those that it tries.
bool Painter::hand_over(const FrameRequest& request, std::vector<std::string>& untried, Progress& progress) {
    while (!untried.empty()) {
        const std::string backend = untried.front();
        untried.erase(untried.begin());
        try {
            OpenedRenderer opened = open(backend, std::nullopt);
            opened.renderer->draw(request.scene, request.hasty_options(), *opened.renderer->make_canvas(1, 1),
                                  progress);
            adopt(std::move(opened));
            return true;
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& failure) {
            log_.trace(fmt::format("{} cannot take over: {}", backend, describe(failure)));
        }
    }
    return false;
}

Pass Painter::plan(const FrameRequest& request, const std::optional<Pass>& before) {
    PassPlanner& planner = planners_.at(request.view());
    if (before) return planner.next_pass(request.goal, *before).value();
    if (request.view() != 0) return planner.first_pass(request.goal);

    // A path takes many times as long as a ray.
    const bool paths = request.traces_paths();
    if (std::exchange(planned_paths_, paths) != paths) planner.reset(device_.info.is_gpu);
    if (const std::optional<Pass> again = film_.pass_for(request)) return *again;
    Pass pass = planner.first_pass(request.goal);
    pass.keep_samples = paths && pass.fills(request.goal);
    return pass;
}

void Painter::post_note(std::string note) {
    mailbox_.post([&events = events_, note = std::move(note)] { events.note(note); });
}

/// Where not even waiting brings all the bricks, what fits at once is better than no picture.
Pass Painter::draw_best(const std::shared_ptr<const FrameRequest>& request, const std::optional<Pass>& before,
                        Progress& progress) {
    const Pass pass = plan(*request, before);
    if (pass.patience_ms) return draw(request, pass, before.has_value(), progress);
    try {
        return draw(request, pass, true, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& failure) {
        post_note(fmt::format("Some detail is left out: {}", failure.what()));
    }
    const Pass anew{.width = pass.width, .height = pass.height, .bricks = BrickState::capped};
    return draw(request, anew, true, progress);
}

Pass Painter::draw(const std::shared_ptr<const FrameRequest>& request, Pass pass, bool refines, Progress& progress) {
    PassPlanner& planner = planners_.at(request->view());
    SwapChain& chain = chains_.at(request->view());
    DrawOptions options = request->hasty_options();
    options.patience_ms = pass.patience_ms;
    options.first_sample = pass.shows_again ? pass.rays() : pass.first_sample;
    options.samples = pass.shows_again ? 0 : pass.samples;
    options.reuse_history = request->traces_paths();
    if (request->view() == 0 && options.first_sample == 0) film_.forget();
    options.keep_samples = pass.keep_samples;

    Surface& surface = chain.acquire(pass.width, pass.height);
    const bool was_sharing = !device_.why_not_shared;
    Canvas& canvas = surface.canvas(*renderer_, device_.why_not_shared);
    const bool stopped_sharing = was_sharing && device_.why_not_shared;
    if (stopped_sharing) log_.tell(fmt::format("frames are copied through the host: {}", *device_.why_not_shared));

    const auto start = Clock::now();
    const FrameReport report = renderer_->draw(request->scene, options, canvas, progress);
    const auto drawn = Clock::now();
    surface.finish();
    if (!pass.shows_again) pass.note(report.bricks);
    for (std::string& note : renderer_->take_notes()) post_note(std::move(note));
    if (request->traces_paths() && !device_.kernel) film_.record(request, pass);
    // Uploads are left out, and so are passes that drew again for late bricks: they say nothing of the next frame.
    const bool drew_once = pass.patience_ms == 0 || (report.bricks.loaded == 0 && report.bricks.parts == 1);
    if (!pass.shows_again && drew_once) planner.record(pass, report.kernel_ms + milliseconds_since(drawn));
    chain.publish(surface, {request, pass, surface.objects().texture, canvas.route(), report, milliseconds_since(start),
                            refines});
    mailbox_.wake();

    // Asking the driver takes longer than a fast frame.
    if (stopped_sharing || pass.completes(request->goal) || milliseconds_since(device_reported_) > 500) {
        device_.memory = renderer_->memory_use();
        log_.trace(
            fmt::format("device memory: {} bytes for the scene, {} in use", device_.memory.ours, device_.memory.used));
        report_device();
    }
    return pass;
}

}  // namespace raylume::viewer
