#include "render/cpu/path_passes.h"

#include "render/cpu/path_code.h"

namespace raylume::cpu {

PassFunction find_path_pass(int program) {
    switch (program) {
        case PROGRAM_PATH:
            return rays::PathCode<PROGRAM_PATH>::run_path_pass;
        case PROGRAM_PATH_GENERAL:
            return rays::PathCode<PROGRAM_PATH_GENERAL>::run_path_pass;
        case PROGRAM_MAJORANT_RANGES:
            return rays::PathCode<PROGRAM_MAJORANT_RANGES>::run_path_pass;
        case PROGRAM_MAJORANTS:
            return rays::PathCode<PROGRAM_MAJORANTS>::run_path_pass;
        case PROGRAM_MAJORANT_SPREAD:
            return rays::PathCode<PROGRAM_MAJORANT_SPREAD>::run_path_pass;
        default:
            return nullptr;
    }
}

}  // namespace raylume::cpu
