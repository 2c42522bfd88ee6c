#include "app/viewer/keeping/keeper.h"

#include <fmt/format.h>

#include <utility>

#include "app/viewer/gui/gui.h"

namespace raylume::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto after_an_edit = 500ms;
constexpr auto after_a_camera_move = 5s;

}  // namespace

Keeper::Keeper(Session& session, const std::filesystem::path& folder, Settings settings)
    : session_(session), folder_(folder), settings_(std::move(settings)), recovery_(folder / "recovery") {
    session.recent_files = settings_.recent_files;
    session.turning = settings_.turntable ? Turning::turntable : Turning::trackball;
    session.shows_cube = settings_.orientation_cube;
    errands_.now([this] { offer_abandoned_work(); });
}

void Keeper::follow() {
    follow_settings();
    follow_work();
    follow_offer();
}

void Keeper::finish(const std::optional<std::array<int, 2>>& window_size) {
    if (window_size) change([window_size](Settings& settings) { settings.window_size = window_size; });
    errands_.soon(0ms, [this] { recovery_.remove_own(); });
}

void Keeper::follow_settings() {
    if (const bool on = session_.turning == Turning::turntable; std::exchange(settings_.turntable, on) != on) {
        change([on](Settings& settings) { settings.turntable = on; });
    }
    if (const bool on = session_.shows_cube; std::exchange(settings_.orientation_cube, on) != on) {
        change([on](Settings& settings) { settings.orientation_cube = on; });
    }
    const std::filesystem::path& source = session_.document.source;
    if (!session_.is_on_trial() && std::exchange(listed_source_, source) != source && !source.empty()) {
        put_first(session_.recent_files, source);
    }
    if (settings_.recent_files == session_.recent_files) return;
    settings_.recent_files = session_.recent_files;
    change([recent = session_.recent_files](Settings& settings) {
        if (recent.empty()) return settings.recent_files.clear();
        put_first(settings.recent_files, recent.front());
    });
}

void Keeper::follow_work() {
    // A scene that cannot be drawn gives way to the one before, whose draft must still be there then.
    if (session_.is_on_trial()) return;
    const Document& document = session_.document;
    if (!document.has_work_to_lose()) {
        if (std::exchange(drafted_, std::nullopt)) errands_.soon(0ms, [this] { recovery_.remove_own(); });
        return;
    }
    const DraftMark mark{session_.epoch(), document.edits.step()};
    if (std::exchange(drafted_, mark) != mark) {
        write_draft(after_an_edit);
    } else if (drafted_camera_ != document.scene.camera) {
        write_draft(after_a_camera_move);
    }
}

void Keeper::write_draft(std::chrono::milliseconds delay) {
    const Document& document = session_.document;
    drafted_camera_ = document.scene.camera;
    errands_.soon(delay, [this, scene = document.scene, title = document.title, file = document.file] {
        draft_is_whole_ = false;
        attempt("cannot keep a draft of the scene", [&] {
            recovery_.write(scene, title, file);
            draft_is_whole_ = true;
            session_.log().trace("draft kept");
        });
    });
}

void Keeper::follow_offer() {
    const std::optional<RecoveryOffer>& offer = session_.recovery_offer;
    if (!offer || session_.is_on_trial()) return;
    const bool recovered = session_.document.draft == offer->work.draft;
    if (!recovered && !offer->discarded) return;
    session_.recovery_offer.reset();
    redraw_until_settled();
    errands_.now([this, recovered] {
        // Recovered work lives on in this viewer's own draft, if that could be written.
        if (recovered && !draft_is_whole_) return;
        recovery_.remove_claimed();
        offer_abandoned_work();
    });
}

void Keeper::offer_abandoned_work() {
    attempt("cannot look for unsaved work", [&] {
        const std::optional<AbandonedWork> work = recovery_.claim_abandoned();
        if (work) session_.mailbox().post([this, work] { session_.recovery_offer = {*work}; });
    });
}

void Keeper::change(std::function<void(Settings&)> how) {
    errands_.now([this, how = std::move(how)] {
        attempt("cannot keep the settings", [&] {
            std::vector<std::string> warnings;
            change_settings(folder_, how, warnings);
            for (const std::string& warning : warnings) session_.log().tell(warning);
        });
    });
}

void Keeper::attempt(const char* what, const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& failure) {
        if (told_.insert(what).second) session_.log().tell(fmt::format("{}: {}", what, describe(failure)));
    }
}

}  // namespace raylume::viewer
