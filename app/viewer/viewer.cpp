#include "app/viewer/viewer.h"

#include <fmt/format.h>

#include "app/viewer/gui/gui.h"
#include "app/viewer/keeping/keeper.h"
#include "app/viewer/session.h"
#include "app/viewer/window.h"
#include "app/viewer/workspace.h"

namespace raylume {
namespace viewer {
namespace {

/// The drawing thread must start after the window is made and end before it goes, while the session outlives both.
class Drawing {
public:
    Drawing(Session& session, const Window& window, const ViewerOptions& options) : session_(session) {
        session.start_drawing(window.drawing_context(), options);
    }
    Drawing(const Drawing&) = delete;
    Drawing& operator=(const Drawing&) = delete;
    ~Drawing() { session_.stop_drawing(); }

private:
    Session& session_;
};

std::string bricks_of(const Frame& frame) {
    const BrickReport& bricks = frame.report.bricks;
    if (bricks.layers == 0) return {};
    return fmt::format(", level {}, {} of {} bricks, {} coming, {} parts", bricks.level, bricks.held, bricks.slots,
                       bricks.coming, bricks.parts);
}

void trace_frame(const Session& session, std::uint64_t number) {
    const Frame& frame = *session.frame();
    if (number == 1) session.log().trace("first picture");
    session.log().trace(fmt::format("frame {}: {}x{}, {} rays, {}, {}, {} memory, kernel {:.3f} ms, all {:.3f} ms{}{}",
                                    number, frame.pass.width, frame.pass.height, frame.pass.rays(),
                                    session.device() ? session.device()->info.backend : "", name_of(frame.route),
                                    name_of(frame.report.memory), frame.report.kernel_ms, frame.milliseconds,
                                    bricks_of(frame), session.at_rest() ? ", at rest" : ""));
}

std::string title_of(const Document& document) {
    const std::string title = document.title.empty() ? "raylume" : document.title + " - raylume";
    return document.is_modified() ? "*" + title : title;
}

/// There is no keeper if the user has no config folder.
void run_until_closed(Window& window, Session& session, std::optional<Keeper>& keeper) {
    Gui gui(window, session.log());
    Workspace workspace(session);
    window.show();
    session.log().trace("window shown");
    const auto first_size = window.size();
    for (std::uint64_t frames = 0; !session.quitting;) {
        Window::wait_for_events(window.visible() ? gui.seconds_to_next_frame() : std::nullopt);
        if (window.closing()) {
            session.leave([&session] { session.quitting = true; });
            if (session.quitting) break;
            window.stay_open();
        }
        if (auto files = window.take_dropped_files(); !files.empty())
            session.open({.inputs = std::move(files), .dropped = true});
        const bool has_frame = window.visible() && session.receive_frame();
        session.mailbox().deliver();
        if (!window.visible()) {
            session.request_frame(false);
            continue;
        }
        window.set_vsync(session.vsync);
        gui.begin_frame();
        workspace.draw();
        // Before presenting, so that the device draws while the window waits for the screen.
        session.request_frame(true);
        if (session.activity()) redraw_within(0.1);
        if (keeper) keeper->follow();
        window.set_title(title_of(session.document));
        gui.end_frame();
        if (has_frame) trace_frame(session, ++frames);
    }
    if (keeper) keeper->finish(window.size() != first_size ? window.size() : std::nullopt);
    window.hide();
}

}  // namespace
}  // namespace viewer

int run_viewer(const ViewerOptions& options) {
    const viewer::Log log(options.verbose);
    viewer::Mailbox mailbox;
    const std::optional<std::filesystem::path> config = viewer::config_folder();
    std::vector<std::string> warnings;
    const viewer::Settings settings = config ? viewer::read_settings(*config, warnings) : viewer::Settings();
    for (const std::string& warning : warnings) log.tell(warning);
    const std::array given{options.width, options.height};
    const auto [width, height] = options.last_size ? settings.window_size.value_or(given) : given;

    // The file loads while the drivers start, and the device opens while the fonts are made.
    viewer::Session session(options, viewer::Workspace::picture_aspect(width, height), mailbox, log);
    viewer::Window window(width, height, options.ui_scale, mailbox, log);
    const viewer::Drawing drawing(session, window, options);
    std::optional<viewer::Keeper> keeper;
    if (config) keeper.emplace(session, *config, settings);
    viewer::run_until_closed(window, session, keeper);
    return 0;
}

}  // namespace raylume
