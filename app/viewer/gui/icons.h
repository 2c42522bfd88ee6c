#pragma once
#include <array>

/// Glyphs of Fork Awesome.
namespace raylume::viewer::icon {

inline constexpr const char* brush = "\uf1fc";
inline constexpr const char* bulb = "\uf0eb";
inline constexpr const char* camera = "\uf03d";
inline constexpr const char* check = "\uf00c";
inline constexpr const char* chip = "\uf2db";
inline constexpr const char* clock = "\uf017";
inline constexpr const char* close = "\uf00d";
inline constexpr const char* crop = "\uf125";
inline constexpr const char* cube = "\uf1b2";
inline constexpr const char* eye = "\uf06e";
inline constexpr const char* eye_shut = "\uf070";
inline constexpr const char* file = "\uf016";
inline constexpr const char* flip = "\uf0ec";
inline constexpr const char* folded = "\uf0da";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* gauge = "\uf0e4";
inline constexpr const char* grid = "\uf009";
inline constexpr const char* home = "\uf015";
inline constexpr const char* info = "\uf05a";
inline constexpr const char* loop = "\uf01e";
inline constexpr const char* pause = "\uf04c";
inline constexpr const char* picture = "\uf03e";
inline constexpr const char* play = "\uf04b";
inline constexpr const char* plus = "\uf067";
inline constexpr const char* pointer = "\uf245";
inline constexpr const char* reset = "\uf0e2";
inline constexpr const char* save = "\uf0c7";
inline constexpr const char* scissors = "\uf0c4";
inline constexpr const char* sights = "\uf05b";
inline constexpr const char* span = "\uf07e";
inline constexpr const char* sphere = "\uf111";
inline constexpr const char* step_back = "\uf048";
inline constexpr const char* step_on = "\uf051";
inline constexpr const char* trash = "\uf1f8";
inline constexpr const char* unfolded = "\uf0d7";
inline constexpr const char* up = "\uf062";
inline constexpr const char* warning = "\uf071";
inline constexpr const char* zoom_in = "\uf00e";
inline constexpr const char* zoom_out = "\uf010";

/// Only these are rasterised, which keeps start-up short.
// clang-format off
inline constexpr std::array all{
    brush,
    bulb,
    camera,
    check,
    chip,
    clock,
    close,
    crop,
    cube,
    eye,
    eye_shut,
    file,
    flip,
    folded,
    folder,
    gauge,
    grid,
    home,
    info,
    loop,
    pause,
    picture,
    play,
    plus,
    pointer,
    reset,
    save,
    scissors,
    sights,
    span,
    sphere,
    step_back,
    step_on,
    trash,
    unfolded,
    up,
    warning,
    zoom_in,
    zoom_out,
};
// clang-format on

}  // namespace raylume::viewer::icon
