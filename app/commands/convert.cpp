#include "app/commands/convert.h"

#include <optional>

#include "app/terminal.h"
#include "io/inputs.h"
#include "io/output_store.h"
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
    // Either way, an output that cannot be written is refused before the input is read.
    std::optional<OutputFile> file;
    if (names_zarr_store(options.output)) {
        check_store_output(options.output, options.input);
    } else {
        file.emplace(options.output);
    }
    const std::shared_ptr<const VoxelSource> voxels = open_volume_input(options.input, options.open, progress);
    if (file) {
        write_volume(*voxels, *file, progress);
        progress.throw_if_cancelled();
        file->commit();
    } else {
        write_volume(*voxels, options.output, progress);
    }
    progress.finish();
    for (const std::string& note : notes_on(*voxels, options.open)) tell(options.input.string() + ": " + note);
    if (const auto note = file ? std::nullopt : note_on_zarr_store(voxels->info()))
        tell(options.output.string() + ": " + *note);
    return 0;
}

}  // namespace raylume
