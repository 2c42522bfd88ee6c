#include "app/commands/convert.h"

#include "app/terminal.h"
#include "io/inputs.h"
#include "io/write_volume.h"
#include "scene/error.h"

namespace raylume {

int run_convert(const ConvertOptions& options) {
    TerminalProgress progress;
    if (is_scene_input(options.input))
        throw FileError(options.input, "this is a scene, and only a volume can be converted");
    if (is_atoms_input(options.input, options.open)) {
        throw FileError(options.input, "this holds atoms or particles, not voxels, and only a volume can be converted");
    }
    OutputFile file(options.output);
    const std::shared_ptr<const VoxelSource> voxels = open_volume_input(options.input, options.open, progress);
    write_volume(*voxels, file, progress);
    progress.throw_if_cancelled();
    file.commit();
    progress.finish();
    for (const std::string& note : notes_on(voxels->info(), options.open)) tell(options.input.string() + ": " + note);
    return 0;
}

}  // namespace raylume
