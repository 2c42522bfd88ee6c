#pragma once
#include <array>

/// Glyphs of Fork Awesome.
namespace raylume::viewer::icon {

inline constexpr const char* camera = "\uf03d";
inline constexpr const char* check = "\uf00c";
inline constexpr const char* chip = "\uf2db";
inline constexpr const char* close = "\uf00d";
inline constexpr const char* cube = "\uf1b2";
inline constexpr const char* eye = "\uf06e";
inline constexpr const char* eye_shut = "\uf070";
inline constexpr const char* file = "\uf016";
inline constexpr const char* flip = "\uf0ec";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* gauge = "\uf0e4";
inline constexpr const char* home = "\uf015";
inline constexpr const char* info = "\uf05a";
inline constexpr const char* plus = "\uf067";
inline constexpr const char* save = "\uf0c7";
inline constexpr const char* scissors = "\uf0c4";
inline constexpr const char* sphere = "\uf111";
inline constexpr const char* trash = "\uf1f8";
inline constexpr const char* up = "\uf062";
inline constexpr const char* warning = "\uf071";
inline constexpr const char* zoom_in = "\uf00e";
inline constexpr const char* zoom_out = "\uf010";

/// Only these are rasterised, which keeps start-up short.
inline constexpr std::array all{camera, check,  chip,  close,   cube,    eye,     eye_shut, file,
                                flip,   folder, gauge, home,    info,    plus,    save,     scissors,
                                sphere, trash,  up,    warning, zoom_in, zoom_out};

}  // namespace raylume::viewer::icon
