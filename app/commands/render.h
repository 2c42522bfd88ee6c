#pragma once
#include "app/commands/picture.h"

namespace raylume {

struct RenderOptions {
    PictureOptions picture;
    std::filesystem::path output;
    std::optional<std::filesystem::path> save_scene;
    std::optional<std::filesystem::path> save_preset;
};

int run_render(const RenderOptions& options);

}  // namespace raylume
