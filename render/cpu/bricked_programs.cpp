#include "render/cpu/bricked_programs.h"

#include "render/cpu/path_code.h"
#include "scene/error.h"

namespace raylume::cpu {
namespace {

template <int program>
constexpr PixelFunction bricked = rays::Code<program, true, true>::pixel_colour;

}  // namespace

PixelFunction find_bricked_program(int program) {
    switch (program) {
        case PROGRAM_DVR:
            return bricked<PROGRAM_DVR>;
        case PROGRAM_DVR_SHADED:
            return bricked<PROGRAM_DVR_SHADED>;
        case PROGRAM_LIT:
            return bricked<PROGRAM_LIT>;
        case PROGRAM_EXTREME:
            return bricked<PROGRAM_EXTREME>;
        case PROGRAM_AVERAGE:
            return bricked<PROGRAM_AVERAGE>;
        case PROGRAM_ISO:
            return bricked<PROGRAM_ISO>;
        case PROGRAM_GENERAL:
            return bricked<PROGRAM_GENERAL>;
        case PROGRAM_FULL:
            return bricked<PROGRAM_FULL>;
        case PROGRAM_SLICE:
            return bricked<PROGRAM_SLICE>;
        case PROGRAM_DEVELOP:
            return bricked<PROGRAM_DEVELOP>;
        default:
            throw DeviceError("this program draws no bricks");
    }
}

PassFunction find_bricked_pass(int program) {
    switch (program) {
        case PROGRAM_LIGHT_MEASURE:
            return rays::Code<PROGRAM_LIGHT_MEASURE, true, true>::run_pass;
        case PROGRAM_PATH:
            return rays::PathCode<PROGRAM_PATH, true>::run_path_pass;
        case PROGRAM_PATH_GENERAL:
            return rays::PathCode<PROGRAM_PATH_GENERAL, true>::run_path_pass;
        default:
            throw DeviceError("this pass reads no bricks");
    }
}

}  // namespace raylume::cpu
