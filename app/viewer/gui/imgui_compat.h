#pragma once
// All that differs between Dear ImGui 1.86 and later versions.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <cstdint>
#include <deque>
#include <functional>

#include "app/viewer/gui/keys.h"

namespace raylume::viewer {

/// `key` is GLFW's: a capital letter, a digit, a function key, or one of `named_keys`. With `repeats`, a key that is
/// held counts again and again.
inline bool key_pressed(int key, bool repeats = false) {
#if IMGUI_VERSION_NUM < 18700
    return ImGui::IsKeyPressed(key, repeats);
#else
    // In the order of `named_keys`.
    constexpr std::array<ImGuiKey, named_keys.size()> named{
        ImGuiKey_Enter,  ImGuiKey_Escape,    ImGuiKey_Delete,     ImGuiKey_Backspace,   ImGuiKey_Tab,
        ImGuiKey_Space,  ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow,     ImGuiKey_DownArrow,
        ImGuiKey_PageUp, ImGuiKey_PageDown,  ImGuiKey_Home,       ImGuiKey_End,         ImGuiKey_Comma,
        ImGuiKey_Period, ImGuiKey_Minus,     ImGuiKey_Equal,      ImGuiKey_LeftBracket, ImGuiKey_RightBracket};
    for (std::size_t i = 0; i < named.size(); ++i) {
        if (named_keys[i].key == key) return ImGui::IsKeyPressed(named[i], repeats);
    }
    const int own = key >= GLFW_KEY_F1 ? ImGuiKey_F1 + key - GLFW_KEY_F1
                    : key >= 'A'       ? ImGuiKey_A + key - 'A'
                                       : ImGuiKey_0 + key - '0';
    return ImGui::IsKeyPressed(static_cast<ImGuiKey>(own), repeats);
#endif
}

inline ImTextureID texture_id(unsigned texture) {
    return (ImTextureID)(std::uintptr_t)texture;  // A pointer until 1.91.4, and then an integer.
}

/// Begins a child window with the style's padding. ImGui::EndChild() always follows.
inline void begin_padded_child(const char* id, ImVec2 size) {
#if IMGUI_VERSION_NUM < 19000
    ImGui::BeginChild(id, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
#else
    ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding);
#endif
}

/// The shade behind a dialog fades in over many frames, which a window that sleeps does not draw.
inline void skip_fades() { ImGui::GetCurrentContext()->DimBgRatio = 1; }

/// A drag or the typing of a number has begun and not ended.
inline bool edit_under_way() {
    return ImGui::IsAnyItemActive() &&
           (ImGui::IsAnyMouseDown() || ImGui::GetCurrentContext()->ActiveIdHasBeenEditedBefore);
}

/// Over the last item the wheel does not scroll the window.
inline void claim_wheel() {
#if IMGUI_VERSION_NUM < 18900
    ImGui::SetItemUsingMouseWheel();
#else
    ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
#endif
}

/// Feeds ImGui from the window so that no click or key is lost, however slow a frame is. There may be one at a time.
class InputFeed {
public:
    InputFeed(const InputFeed&) = delete;
    InputFeed& operator=(const InputFeed&) = delete;
    ~InputFeed() { ImGui_ImplGlfw_Shutdown(); }

#if IMGUI_VERSION_NUM >= 18700
    explicit InputFeed(GLFWwindow* window) { ImGui_ImplGlfw_InitForOpenGL(window, true); }
    [[nodiscard]] bool pending() const { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }
    void new_frame() { ImGui_ImplGlfw_NewFrame(); }
#else
    // 1.86 sees only the state at the start of a frame, so events wait here and each change gets a frame of its own.
    explicit InputFeed(GLFWwindow* window) {
        ImGui_ImplGlfw_InitForOpenGL(window, false);
        glfwSetCursorPosCallback(window, [](GLFWwindow*, double x, double y) {
            events_.push_back({Kind::motion, [x, y] { pointer_ = ImVec2(float(x), float(y)); }});
        });
        glfwSetCursorEnterCallback(window, [](GLFWwindow* source, int entered) {
            events_.push_back({Kind::motion, [source, entered] {
                                   ImGui_ImplGlfw_CursorEnterCallback(source, entered);
                                   if (entered == GLFW_FALSE && buttons_ == 0) pointer_ = nowhere;
                               }});
        });
        glfwSetMouseButtonCallback(window, [](GLFWwindow*, int button, int action, int) {
            events_.push_back({Kind::change, [bit = 1U << button, action] {
                                   buttons_ = action == GLFW_PRESS ? buttons_ | bit : buttons_ & ~bit;
                               }});
        });
        glfwSetScrollCallback(window, [](GLFWwindow* source, double x, double y) {
            events_.push_back({Kind::scroll, [=] { ImGui_ImplGlfw_ScrollCallback(source, x, y); }});
        });
        glfwSetCharCallback(window, [](GLFWwindow* source, unsigned character) {
            events_.push_back({Kind::typing, [=] { ImGui_ImplGlfw_CharCallback(source, character); }});
        });
        glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int scancode, int action, int mods) {
            if (key == GLFW_KEY_UNKNOWN) return;
            // Shortcuts follow the letters on the keys, whatever the layout.
            const char* name = glfwGetKeyName(key, scancode);
            if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') key = name[0] - 'a' + 'A';
            const bool types = key < GLFW_KEY_ESCAPE || key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT;
            const bool is_text = types && (mods & GLFW_MOD_CONTROL) == 0;
            events_.push_back({is_text ? Kind::text_key : Kind::change,
                               [=] { ImGui_ImplGlfw_KeyCallback(source, key, scancode, action, mods); }});
        });
    }

    [[nodiscard]] bool pending() const { return !events_.empty(); }

    void new_frame() {
        ImGuiIO& io = ImGui::GetIO();
        const auto next_kind = [&] {
            const Kind kind = events_.front().kind;
            return kind != Kind::text_key ? kind : io.WantTextInput ? Kind::typing : Kind::change;
        };
        // A change can open a dialog or move the focus, which takes ImGui another frame.
        if (frames_to_settle_ > 0) {
            --frames_to_settle_;
        } else if (pending()) {
            const Kind kind = next_kind();
            do {
                events_.front().apply();
                events_.pop_front();
            } while (kind != Kind::change && pending() && next_kind() == kind);
            if (kind == Kind::change && buttons_ == 0) frames_to_settle_ = 1;
        }
        ImGui_ImplGlfw_NewFrame();
        io.MousePos = pointer_;
        for (int button = 0; button < ImGuiMouseButton_COUNT; ++button) {
            io.MouseDown[button] = (buttons_ & (1U << button)) != 0;
        }
    }

private:
    enum class Kind : std::uint8_t { motion, scroll, typing, text_key, change };
    struct Event {
        Kind kind;
        std::function<void()> apply;
    };
    static inline const ImVec2 nowhere{-FLT_MAX, -FLT_MAX};
    static inline std::deque<Event> events_;
    static inline ImVec2 pointer_ = nowhere;
    static inline unsigned buttons_ = 0;
    int frames_to_settle_ = 0;
#endif
};

}  // namespace raylume::viewer
