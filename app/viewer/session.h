#pragma once
#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include "app/viewer/background_job.h"
#include "app/viewer/drawing/views.h"
#include "app/viewer/file_watch.h"
#include "app/viewer/frame_history.h"
#include "app/viewer/keeping/recovery.h"
#include "app/viewer/playback.h"
#include "app/viewer/scene_history.h"
#include "app/viewer/scene_or_presets.h"
#include "app/viewer/viewer.h"
#include "scene/picking.h"

namespace raylume::viewer {

/// What a cinematic picture goes back to.
struct PlainLook {
    Mode mode = Mode::dvr;
    bool trilinear = false;  ///< No layer was filtered tricubically.
    bool undimmed = false;   ///< Every layer had a brightness of 1.
};

/// What is open.
struct Document {
    Scene scene;
    std::string title;
    std::filesystem::path file;      ///< The scene file that it came from or was saved to, if any.
    std::vector<std::string> notes;  ///< What loading it had to say, until the user dismisses it.
    SceneHistory edits;
    std::size_t selection = 0;                    ///< Of a layer. If it is past the last, that one stands in.
    std::size_t sphere_group = 0;                 ///< Likewise.
    std::optional<PickedSphere> picked_sphere;    ///< It may since have gone.
    std::filesystem::path source;                 ///< What was last opened or saved, for the list of recent files.
    std::filesystem::path draft;                  ///< Where it was recovered from, if it was.
    std::optional<std::uint64_t> saved_step = 0;  ///< Of `edits`: the one that was opened, or last saved.
    std::map<std::filesystem::path, std::uint64_t> steps_in_files;  ///< What each file that it was saved to holds.
    std::size_t selected_light = 0;
    PlainLook plain_look;
    std::set<std::string> told;  ///< What drawing it has had to say. Each is said once.
    std::size_t damaged_files = 0;

    [[nodiscard]] bool is_modified() const { return saved_step != edits.step(); }
    /// It is modified, and no other file holds it as it is.
    [[nodiscard]] bool has_work_to_lose() const {
        return is_modified() &&
               std::ranges::none_of(steps_in_files, [&](const auto& held) { return held.second == edits.step(); });
    }

    /// Null if there is no volume.
    Layer* selected_layer() {
        return scene.volumes.empty() ? nullptr : &scene.volumes[std::min(selection, scene.volumes.size() - 1)];
    }
};

struct Message {
    std::string title;
    std::string text;
};

/// Files to open, and how.
struct Opening {
    std::vector<std::filesystem::path> inputs;
    OpenOptions options;
    std::optional<Mode> mode;
    Adjustments adjustments;
    bool adds = false;     ///< They join the open scene in place of replacing it.
    bool dropped = false;  ///< Then they join it too, if they are its map or its model.
    Moves moves;
    std::optional<AbandonedWork> recovers;  ///< The input is its draft.
};

/// An opening that waits for the user to say where a scene's data has gone.
struct MovedQuestion {
    Opening opening;
    std::filesystem::path scene_file;
    std::vector<std::filesystem::path> missing;
};

struct RecoveryOffer {
    AbandonedWork work;
    bool discarded = false;
};

/// An opening that waits for the user to describe a file with no header.
struct RawQuestion {
    Opening opening;
    std::filesystem::path file;
};

/// What the left button does in a view.
enum class MouseMode : std::uint8_t { navigate, ruler, lasso, spheres, light, focus };

/// A trackball turns any way. A turntable keeps the scene's upright axis upright.
enum class Turning : std::uint8_t { trackball, turntable };

/// What the window knows of slices, apart from the scene.
struct Slicing {
    std::vector<SideView> sides;            ///< Beside the picture.
    SlicePlane active = SlicePlane::axial;  ///< What the keys move through while the picture is no slice.
    bool shows_crosshair = true;
    std::string readout;  ///< What lies under the pointer, for the status line.
};

/// The viewer's state, and all that can be done to it. Panels edit the public values; whatever differs is drawn.
/// It belongs to the main thread, and no call waits for a load or a frame.
class Session {
public:
    /// Starts loading the inputs. `aspect` is that of the picture to come.
    Session(const ViewerOptions& options, double aspect, Mailbox& mailbox, const Log& log);

    Document document;
    DrawOptions draw;
    PictureGoal goal;
    Slicing slicing;
    MouseMode mouse_mode = MouseMode::navigate;
    Turning turning = Turning::trackball;
    bool shows_cube = true;  ///< The orientation cube is in the 3D view.
    bool lasso_keeps_inside = false;
    bool cut_handles = false;  ///< The crop box and the clip planes have handles in the views.
    bool vsync = true;
    bool quitting = false;
    std::deque<Message> messages;
    std::optional<RawQuestion> raw_question;
    std::optional<PresetList> offered_presets;
    std::optional<MovedQuestion> moved_question;
    std::optional<RecoveryOffer> recovery_offer;
    std::function<void()> leaving;  ///< Waits for the user to save or discard their work.
    std::vector<std::filesystem::path> recent_files;
    Playback playback;

    void start_drawing(GLFWwindow* context, const ViewerOptions& options);
    void stop_drawing() { drawing_.reset(); }

    /// Takes the newest frame. Returns whether there was one.
    bool receive_frame();
    /// Asks for a frame if anything has changed. With `visible` false, drawing pauses.
    void request_frame(bool visible);

    [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
    /// The newest frame of any view, whose texture can be shown.
    [[nodiscard]] const std::optional<Frame>& frame_of(std::optional<SlicePlane> slice) const {
        return views_.frame(view_index(slice));
    }
    [[nodiscard]] const std::optional<DeviceState>& device() const { return device_; }
    [[nodiscard]] const FrameHistory& history() const { return history_; }
    [[nodiscard]] const std::string& status() const { return status_; }
    [[nodiscard]] double aspect() const { return aspect_; }
    [[nodiscard]] Mailbox& mailbox() const { return mailbox_; }
    [[nodiscard]] const Log& log() const { return log_; }
    /// Changes whenever the scene is replaced.
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
    /// The frame shows the present scene, and nothing is left to do.
    [[nodiscard]] bool at_rest() const;

    [[nodiscard]] std::optional<Activity> activity() const;
    [[nodiscard]] std::optional<double> share_refined() const { return drawing_->share_refined(); }
    /// The latest request that the picture answers, if any.
    [[nodiscard]] const FrameRequest* drawn() const { return drawn_.get(); }
    [[nodiscard]] bool is_loading() const { return loading_.running(); }
    /// The scene is new, and gives way to the one before if it cannot be drawn.
    [[nodiscard]] bool is_on_trial() const { return replaced_.has_value(); }
    [[nodiscard]] bool can_cancel() const;
    void cancel();

    /// Does what ends the open scene: at once, or if that would lose work, once the user has agreed.
    void leave(std::function<void()> how);

    void open(const Opening& opening);
    /// Opens a layer's file again in another way, for every layer that shows it.
    void reopen(const Layer& layer, const OpenOptions& options);
    void close();
    void save_scene(const std::filesystem::path& path);
    void save_picture(const std::filesystem::path& path);
    /// Runs it on the drawing thread between frames, with progress and cancel.
    void run_task(std::string failure_title, DrawingThread::Task task, AtExit at_exit = AtExit::give_up) {
        drawing_->run(std::move(failure_title), std::move(task), at_exit);
    }

    /// These frame what is visible, once a look at the voxels has found it.
    void fit_camera();
    void reset_camera();
    void switch_device(const std::string& backend, std::optional<int> index);
    void time_sphere_memories();

    /// Shows a dialog, and logs it.
    void tell(const std::string& title, const std::string& text);
    void set_status(std::string status);

private:
    void load_kernel(const std::filesystem::path& path);
    void frame_what_shows(bool from_the_front);
    void show(Document next);
    void finish_opening(const Opening& opening, LoadedScene loaded, std::optional<Scene> paired);
    [[nodiscard]] bool can_revert() const;
    void revert();
    void note_what_is_drawn();
    bool log_once(const std::string& news);
    void tell_of_damage();

    Mailbox& mailbox_;
    const Log& log_;
    double aspect_;
    std::uint64_t epoch_ = 1;
    std::optional<Document> replaced_;  ///< Kept until its successor has been drawn, in case that fails.
    std::shared_ptr<const FrameRequest> requested_;
    std::shared_ptr<const FrameRequest> drawn_;
    Views views_{log_};
    std::optional<Frame> frame_;
    std::optional<DeviceState> device_;
    FrameHistory history_;
    std::string status_;
    BackgroundJob loading_;
    BackgroundJob framing_{mailbox_};
    std::optional<DrawingThread> drawing_;
    std::optional<FileWatch> kernel_watch_;
};

}  // namespace raylume::viewer
