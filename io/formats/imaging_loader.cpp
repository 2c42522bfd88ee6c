#include <dlfcn.h>
#include <fmt/core.h>

#include "io/formats/imaging.h"
#include "io/imaging/module.h"
#include "io/imaging/own_folder.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

/// A build has the module beside the program and the library, and an installed library has it in a folder of its own.
/// The bare name leaves the search to the loader, whom an installed program tells where to look.
std::filesystem::path module_path() {
    const std::filesystem::path folder = own_folder();
    for (const std::filesystem::path& place : {folder, folder / "raylume"}) {
        std::error_code unknown;
        if (!folder.empty() && exists(place / imaging_module_name, unknown)) return place / imaging_module_name;
    }
    return imaging_module_name;
}

const ImagingReaders& load_readers() {
    // Never closed: the sources it makes run its code.
    void* module = ::dlopen(module_path().c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* readers = module == nullptr ? nullptr : ::dlsym(module, imaging_readers_symbol);
    if (readers == nullptr) {
        throw Error(fmt::format("this format needs {}, which cannot be loaded ({})", imaging_module_name, ::dlerror()));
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
