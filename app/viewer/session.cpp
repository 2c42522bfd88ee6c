#include "app/viewer/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/viewer/output/exporter.h"
#include "app/viewer/scene_edits.h"
#include "app/viewer/sphere_edits.h"
#include "io/builtins.h"
#include "io/inputs.h"
#include "io/open_volume.h"
#include "render/memory_modes.h"
#include "render/sphere_film.h"
#include "scene/default_camera.h"
#include "scene/default_look.h"
#include "scene/error.h"
#include "scene/framing.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

std::string title_of(const std::vector<fs::path>& inputs) {
    const std::string first = short_name(inputs.front());
    return inputs.size() == 1 ? first : fmt::format("{} and {} more", first, inputs.size() - 1);
}

std::optional<MovedQuestion> question_of_moved_data(const Opening& opening) {
    for (const fs::path& input : opening.inputs) {
        if (!is_scene_input(input) || is_builtin(input)) continue;
        try {
            std::vector<fs::path> missing = missing_data(input, opening.moves);
            if (!missing.empty()) return MovedQuestion{opening, resolved(input), std::move(missing)};
        } catch (const FileError&) {
            return std::nullopt;  // The scene file itself is at fault.
        }
    }
    return std::nullopt;
}

}  // namespace

Session::Session(const ViewerOptions& options, double aspect, Mailbox& mailbox, const Log& log)
    : draw(options.draw), vsync(options.vsync), mailbox_(mailbox), log_(log), aspect_(aspect), loading_(mailbox) {
    goal.continuous = options.continuous;
    Opening opening{options.inputs, options.open, options.mode, options.adjustments};
    if (opening.inputs.empty()) opening.inputs = {builtin_volume_name};
    open(opening);
}

void Session::start_drawing(GLFWwindow* context, const ViewerOptions& options) {
    DrawingEvents events;
    events.device_changed = [this](const DeviceState& state) {
        if (device_ && (device_->info.backend != state.info.backend || device_->info.index != state.info.index)) {
            history_ = {};
        }
        device_ = state;
    };
    events.message = [this](const std::string& title, const std::string& text) { tell(title, text); };
    events.refused = [this](std::uint64_t epoch, const std::string& cause) {
        if (epoch != epoch_) return;
        const bool must_name_file = replaced_ && cause.find(document.title) == std::string::npos;
        tell("Cannot draw the scene", must_name_file ? fmt::format("{}: {}", document.title, cause) : cause);
        if (can_revert()) revert();
    };
    events.note = [this](const std::string& note) {
        if (log_once(note)) document.notes.push_back(note);
    };
    drawing_.emplace(context, options.device, mailbox_, std::move(events), log_);
    if (options.kernel) {
        const Mailbox::Letter reload = [this, path = *options.kernel] { load_kernel(path); };
        kernel_watch_.emplace(*options.kernel, [this, reload] { mailbox_.post(reload); });
        reload();
    }
}

void Session::load_kernel(const fs::path& path) {
    drawing_->run("Cannot load the kernel", [path](Painter& painter, Progress& /*progress*/) {
        painter.load_kernel(path);
        return Mailbox::Letter();
    });
}

bool Session::receive_frame() {
    const bool of_main = views_.receive(*drawing_);
    tell_of_damage();
    if (!of_main) return false;
    note_what_is_drawn();
    history_.record(*frame_);
    return true;
}

/// Returns whether it was news.
bool Session::log_once(const std::string& news) {
    const bool is_new = document.told.insert(news).second;
    if (is_new) log_.tell(news);
    return is_new;
}

void Session::tell_of_damage() {
    for (std::size_t view = 0; view < view_count; ++view) {
        const std::optional<Frame>& frame = views_.frame(view);
        if (!frame || frame->request->epoch != epoch_) continue;
        for (const Gap& gap : frame->report.bricks.gaps) {
            if (!log_once(gap.message)) continue;
            if (++document.damaged_files == 1) {
                document.notes.push_back(fmt::format("{}. Amber outlines mark what is missing.", gap.message));
            } else if (document.damaged_files == 2) {
                document.notes.emplace_back("More files are damaged. The Device panel lists them.");
            }
        }
    }
}

void Session::note_what_is_drawn() {
    const std::optional<Frame>& newest = views_.frame(views_.main());
    if (!newest) return;
    frame_ = newest;
    if (frame_->request->epoch != epoch_) return;
    drawn_ = requested_ && views_.is_answered() ? requested_ : frame_->request;
    replaced_.reset();
}

void Session::request_frame(bool visible) {
    const bool awaits_first_scene = loading_.running() && !frame_ && !replaced_;
    // Only the device can say whether the memory that was asked for holds the spheres.
    const bool awaits_device = draw.memory != SphereMemory::automatic && !device_;
    if (!visible || goal.width <= 0 || goal.height <= 0 || awaits_first_scene || awaits_device) {
        if (std::exchange(requested_, nullptr)) views_.withdraw(*drawing_);
        return;
    }
    aspect_ = static_cast<double>(goal.width) / goal.height;
    if (draw.memory != SphereMemory::automatic) {
        const Scene& scene = document.scene;
        if (const auto reason = memory_refusal(draw.memory, sphere_count(scene), device_->constant_sphere_limit,
                                               spheres_are_lit(scene))) {
            tell(fmt::format("Switched from {} memory to auto", name_of(draw.memory)), *reason + '.');
            draw.memory = SphereMemory::automatic;
        }
    }
    PictureGoal wanted = goal;
    if (draw.heat_map) wanted.rays_at_rest = 1;
    if (requested_ && requested_->epoch == epoch_ && requested_->goal == wanted && requested_->options == draw &&
        requested_->scene == document.scene && views_.sides() == slicing.sides) {
        return;
    }
    if (requested_ && requested_->scene != document.scene) status_.clear();
    requested_ = std::make_shared<const FrameRequest>(FrameRequest{document.scene, draw, wanted, epoch_});
    views_.request(*drawing_, *requested_, slicing.sides);
    if (views_.is_answered()) note_what_is_drawn();
}

bool Session::at_rest() const {
    return views_.is_answered() && frame_->pass.completes(frame_->request->goal) && !loading_.running();
}

std::optional<Activity> Session::activity() const {
    if (loading_.running()) return loading_.activity();
    if (std::optional<Activity> drawing = drawing_->activity()) return drawing;
    // A loaded scene is requested only at the frame's end, and can be cancelled meanwhile.
    const bool awaits_request = replaced_ && goal.width > 0 && (!requested_ || requested_->epoch != epoch_);
    return awaits_request ? std::optional(Activity{{}, Clock::now()}) : std::nullopt;
}

bool Session::can_cancel() const { return loading_.running() || drawing_->running_task() || can_revert(); }

void Session::cancel() {
    if (loading_.running()) {
        loading_.cancel();
    } else if (!drawing_->cancel_task() && can_revert()) {
        revert();
    }
    log_.trace("cancelled");
}

bool Session::can_revert() const {
    return replaced_ || (drawn_ && (drawn_->scene != document.scene || drawn_->options != draw));
}

/// Goes back to what was last drawn.
void Session::revert() {
    playback.pause();
    if (replaced_) document = *std::exchange(replaced_, std::nullopt);
    if (drawn_) {
        document.scene = drawn_->scene;
        document.edits.retreat_to(document.scene);
        draw = drawn_->options;
    }
    ++epoch_;
}

void Session::show(Document next) {
    playback.pause();
    if (!replaced_) replaced_ = std::move(document);
    document = std::move(next);
    document.edits.record(document.scene);
    ++epoch_;
}

void Session::open(const Opening& opening) {
    const LoadRequest request{.options = opening.options,
                              .aspect = aspect_,
                              .mode = opening.adds ? document.scene.mode : opening.mode,
                              .adjustments = opening.adjustments,
                              .moves = opening.moves};
    loading_.start(
        [this, opening, request,
         open = opening.adds || opening.dropped ? document.scene : Scene()](Progress& progress) -> Mailbox::Letter {
            progress.begin(fmt::format("Opening {}", title_of(opening.inputs)), 0);
            try {
                auto found = load_scene_or_presets(opening.inputs, request, progress);
                if (const auto* list = std::get_if<PresetList>(&found))
                    return [this, list = *list] { offered_presets = list; };
                auto& loaded = std::get<LoadedScene>(found);
                log_.trace(fmt::format("loaded {}", title_of(opening.inputs)));
                std::optional<Scene> paired;
                if (std::ranges::none_of(opening.inputs, is_scene_input))
                    paired = joined_as_map_and_model(open, loaded.scene, request.aspect, progress);
                return [this, opening, loaded = std::move(loaded), paired] { finish_opening(opening, loaded, paired); };
            } catch (const RawLayoutNeeded& needed) {
                // A scene file has its own key for the layout, which an answer here would not reach.
                if (std::ranges::any_of(opening.inputs, is_scene_input)) throw;
                return [this, question = RawQuestion{opening, needed.path()}] { raw_question = question; };
            } catch (const FileError&) {
                const std::optional<MovedQuestion> question = question_of_moved_data(opening);
                if (!question) throw;
                return [this, question] { moved_question = question; };
            }
        },
        [this](const std::string& cause) { tell("Cannot open the file", cause); });
}

void Session::finish_opening(const Opening& opening, LoadedScene loaded, std::optional<Scene> paired) {
    for (const std::string& warning : loaded.warnings) log_.tell(warning);
    Document next{std::move(loaded.scene), title_of(opening.inputs), {}, std::move(loaded.warnings)};
    const fs::path& first = opening.inputs.front();
    if (!is_builtin(first) && !opening.recovers) next.source = resolved(first);
    if (paired || (opening.adds && !bounds(document.scene).empty())) {
        Document grown = document;
        grown.scene = paired ? *std::move(paired) : joined(document.scene, next.scene, aspect_);
        grown.notes = std::move(next.notes);
        grown.source = std::move(next.source);
        return show(std::move(grown));
    }
    // Whoever reads scans in slices goes on to the next one in slices.
    if (std::ranges::none_of(opening.inputs, is_scene_input) && !next.scene.volumes.empty() &&
        next.scene.slices == Slices()) {
        next.scene.slices.shown = document.scene.slices.shown;
        next.scene.slices.beside = document.scene.slices.beside;
    }
    if (const std::optional<AbandonedWork>& work = opening.recovers) {
        next.title = work->title;
        next.file = work->file;
        next.draft = work->draft;
    } else if (opening.inputs.size() == 1 && is_scene_input(first)) {
        next.file = next.source;
    }
    if (opening.recovers || !opening.moves.empty()) next.saved_step.reset();
    leave([this, next = std::move(next)] { show(next); });
}

void Session::leave(std::function<void()> how) {
    document.edits.record(document.scene);
    if (!document.has_work_to_lose()) return how();
    leaving = std::move(how);
}

void Session::reopen(const Layer& layer, const OpenOptions& options) {
    loading_.start(
        [this, layer, options, mode = document.scene.mode](Progress& progress) -> Mailbox::Letter {
            progress.begin(fmt::format("Opening {}", short_name(layer.path)), 0);
            const Layer file{layer.path, options, open_volume_input(layer.path, options, progress)};
            std::vector<Layer> fresh;
            if (options.series != layer.options.series) fresh = default_layers(file, mode, progress);
            return [this, old = layer.voxels, file, fresh] {
                Document next = document;
                next.scene = fresh.empty() ? with_respaced_volume(next.scene, *old, file)
                                           : with_replaced_volume(next.scene, *old, fresh);
                next.scene.camera = fresh.empty() ? fitted(next.scene.camera, bounds(next.scene), aspect_)
                                                  : default_camera(next.scene, aspect_);
                if (!fresh.empty()) next.notes = file.voxels->info().notes;
                show(std::move(next));
            };
        },
        [this](const std::string& cause) { tell("Cannot open the file", cause); });
}

void Session::close() {
    loading_.cancel();
    show({});
}

void Session::save_scene(const fs::path& path) {
    try {
        raylume::save_scene(document.scene, path);
        document.edits.record(document.scene);
        document.saved_step = document.steps_in_files[path] = document.edits.step();
        document.file = document.source = path;
        document.title = short_name(path);
        set_status(fmt::format("Saved {}", document.title));
    } catch (const std::exception& failure) {
        tell("Cannot save the scene", describe(failure));
    }
}

void Session::save_picture(const fs::path& path) {
    if (goal.width > 0 && goal.height > 0) write_picture(*this, document.scene, picture_as_shown(*this), path);
}

void Session::fit_camera() { frame_what_shows(false); }

void Session::reset_camera() { frame_what_shows(true); }

void Session::frame_what_shows(bool from_the_front) {
    Slices& slices = document.scene.slices;
    if (slices.shown || slices.beside) slices.framing = {};
    if (slices.shown && !slices.beside) return;
    framing_.start(
        [this, from_the_front, seen = document.scene, epoch = epoch_](Progress& progress) -> Mailbox::Letter {
            return [this, from_the_front, epoch, outline = visible_outline(seen, progress)] {
                if (epoch != epoch_) return;
                Scene& scene = document.scene;
                const Camera camera = from_the_front ? default_camera(scene, aspect_) : scene.camera;
                scene.camera = framing_outline(camera, scene, aspect_, outline);
            };
        },
        [this](const std::string& cause) { tell("Cannot fit the camera", cause); });
}

void Session::switch_device(const std::string& backend, std::optional<int> index) {
    drawing_->run(fmt::format("Cannot switch to {}", backend), [backend, index](Painter& painter, Progress& progress) {
        progress.begin(fmt::format("Starting {}", backend), 0);
        painter.switch_device(backend, index);
        return Mailbox::Letter();
    });
}

void Session::time_sphere_memories() {
    if (!requested_) return;
    drawing_->run("Cannot time the spheres", [this, request = requested_](Painter& painter, Progress& progress) {
        const std::vector<MemoryTiming> timings =
            compare_memories(painter.renderer(), request->scene, request->hasty_options(),
                             {request->goal.width, request->goal.height}, progress);
        for (const MemoryTiming& timing : timings) {
            if (timing.refusal.empty())
                log_.trace(fmt::format("{} memory takes {:.3f} ms", name_of(timing.memory), timing.kernel_ms));
        }
        return [this, timings] { history_.set_comparison(timings); };
    });
}

void Session::tell(const std::string& title, const std::string& text) {
    if (std::ranges::find(messages, text, &Message::text) != messages.end()) return;
    log_.tell(fmt::format("{}: {}", title, text));
    messages.push_back({title, text});
}

void Session::set_status(std::string status) {
    status_ = std::move(status);
    log_.trace(status_);
}

}  // namespace raylume::viewer
