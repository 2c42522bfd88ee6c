#include <dlfcn.h>
#include <fmt/core.h>

#include "io/formats/imaging.h"
#include "io/imaging/module.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

const ImagingReaders& load_readers() {
    std::error_code ignored;
    const std::filesystem::path beside_program =
        std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(imaging_module_name);
    // A program that uses raylume as a library may instead keep the module on the library path.
    const char* name = std::filesystem::exists(beside_program, ignored) ? beside_program.c_str() : imaging_module_name;
    void* module = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL);  // Never closed: the sources it makes run its code.
    const void* readers = module == nullptr ? nullptr : ::dlsym(module, imaging_readers_symbol);
    if (readers == nullptr) {
        throw Error(
            fmt::format("this format needs {}, which cannot be loaded ({})", beside_program.string(), ::dlerror()));
    }
    const auto* loaded = static_cast<const ImagingReaders*>(readers);
    loaded->share_memory(host_budget, ChunkCache::shared_pool());
    return *loaded;
}

const ImagingReaders& readers() {
    static const ImagingReaders& loaded = load_readers();
    return loaded;
}

}  // namespace

std::shared_ptr<const VoxelSource> open_dicom(const Probe& probe, const OpenOptions& options, Progress& progress) {
    return readers().dicom(probe, options, progress);
}

std::shared_ptr<const VoxelSource> open_tiff(const Probe& probe, const OpenOptions& options, Progress& progress) {
    return readers().tiff(probe, options, progress);
}

std::shared_ptr<const VoxelSource> open_image_stack(const Probe& probe, const OpenOptions& options,
                                                    Progress& progress) {
    return readers().image_stack(probe, options, progress);
}

std::shared_ptr<const VoxelSource> open_zarr(const Probe& probe, const OpenOptions& options, Progress& progress) {
    return readers().zarr(probe, options, progress);
}

void write_zarr(const VoxelSource& source, const OutputStore& store, Progress& progress) {
    readers().zarr_writer(source, store, progress);
}

}  // namespace raylume
