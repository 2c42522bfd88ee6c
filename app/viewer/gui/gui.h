#pragma once
#include <memory>
#include <optional>
#include <string_view>

#include "app/viewer/log.h"
#include "app/viewer/window.h"

struct ImVec2;

namespace raylume::viewer {

class InputFeed;

/// Dear ImGui in a window. There may be one at a time.
class Gui {
public:
    Gui(Window& window, const Log& log);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    void begin_frame();
    void end_frame();

    /// How long the window may sleep if nothing happens; nothing for as long as it likes.
    [[nodiscard]] std::optional<double> seconds_to_next_frame() const;

private:
    Window& window_;
    const Log& log_;
    std::unique_ptr<InputFeed> input_;
    float content_scale_ = 0;
    float pixel_ratio_ = 0;
};

/// Asks for a frame although there may be no event, for what changes with time.
void redraw_within(double seconds);

/// Asks for the few frames that ImGui takes to lay out what has changed.
void redraw_until_settled();

/// Names the last item. With RAYLUME_LOG_CONTROLS set its place is logged, so that a script can click it.
void name_control(std::string_view name);
/// Likewise for what is drawn between two corners.
void name_area(std::string_view name, const ImVec2& low, const ImVec2& high);
/// Likewise for a spot within a control.
void name_place(std::string_view name, float x, float y);

}  // namespace raylume::viewer
