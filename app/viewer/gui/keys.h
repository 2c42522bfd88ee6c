#pragma once
#include <GLFW/glfw3.h>

#include <array>

namespace raylume::viewer {

struct NamedKey {
    int key;
    const char* name;
};

/// The keys that a shortcut may use, besides letters, digits and F1 to F12.
inline constexpr std::array<NamedKey, 20> named_keys{{{GLFW_KEY_ENTER, "Enter"},     {GLFW_KEY_ESCAPE, "Esc"},
                                                      {GLFW_KEY_DELETE, "Delete"},   {GLFW_KEY_BACKSPACE, "Backspace"},
                                                      {GLFW_KEY_TAB, "Tab"},         {GLFW_KEY_SPACE, "Space"},
                                                      {GLFW_KEY_LEFT, "Left"},       {GLFW_KEY_RIGHT, "Right"},
                                                      {GLFW_KEY_UP, "Up"},           {GLFW_KEY_DOWN, "Down"},
                                                      {GLFW_KEY_PAGE_UP, "Page Up"}, {GLFW_KEY_PAGE_DOWN, "Page Down"},
                                                      {GLFW_KEY_HOME, "Home"},       {GLFW_KEY_END, "End"},
                                                      {GLFW_KEY_COMMA, ","},         {GLFW_KEY_PERIOD, "."},
                                                      {GLFW_KEY_MINUS, "-"},         {GLFW_KEY_EQUAL, "="},
                                                      {GLFW_KEY_LEFT_BRACKET, "["},  {GLFW_KEY_RIGHT_BRACKET, "]"}}};

}  // namespace raylume::viewer
