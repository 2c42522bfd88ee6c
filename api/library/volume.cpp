#include <algorithm>
#include <atomic>

#include "api/library/inner.h"

namespace raylume::inline v1 {
namespace {

using detail::from_glm;
using detail::guarded;
using detail::require;
using detail::to_glm;

/// In the order of the public enumerators.
constexpr std::array voxel_types{inner::VoxelType::uint8,   inner::VoxelType::int8,   inner::VoxelType::uint16,
                                 inner::VoxelType::int16,   inner::VoxelType::uint32, inner::VoxelType::int32,
                                 inner::VoxelType::uint64,  inner::VoxelType::int64,  inner::VoxelType::float16,
                                 inner::VoxelType::float32, inner::VoxelType::float64};

class WrappedVolume final : public VoxelSource {
public:
    WrappedVolume(VolumeInfo info, const void* voxels, std::shared_ptr<const void> owner)
        : info_(std::move(info)), voxels_(static_cast<const std::byte*>(voxels)), owner_(std::move(owner)) {}

    [[nodiscard]] const VolumeInfo& info() const override { return info_; }

    void read(const VoxelRegion& region, std::span<std::byte> out) const override {
        copy_region(voxels_, info_, region, out);
    }

private:
    VolumeInfo info_;
    const std::byte* voxels_;
    std::shared_ptr<const void> owner_;
};

/// Scene::set() tells volumes apart by their paths, and takes a built-in's as it stands.
std::filesystem::path new_wrapped_name() {
    static std::atomic<std::uint64_t> count = 0;
    return fmt::format("builtin:wrapped-{}", ++count);
}

}  // namespace

Volume Volume::load(const std::filesystem::path& path, const LoadOptions& options) {
    return guarded([&] {
        detail::VolumeState state{{.path = path}};
        if (!options.raw.empty()) state.file.options.raw = parse_raw_layout(options.raw);
        if (options.spacing) state.file.options.spacing = to_glm(*options.spacing);
        if (!options.series.empty()) state.file.options.series = options.series;
        Progress progress;
        OpenedVolumes(progress, state.warnings).open(state.file);
        return Volume(std::make_shared<detail::VolumeState>(std::move(state)));
    });
}

Volume Volume::wrap(const void* voxels, VoxelType type, const Size& size, const Placement& placement,
                    std::shared_ptr<const void> owner) {
    return guarded([&] {
        require(voxels != nullptr, "the pointer to the voxels is null");
        require(static_cast<std::size_t>(type) < voxel_types.size(), "there is no such type of voxel");
        VolumeInfo info{.format = "memory", .type = voxel_types[static_cast<std::size_t>(type)], .size = size};
        for (int axis = 0; axis < 3; ++axis) {
            require(detail::is_positive(placement.spacing[axis]), "the spacing must be above zero");
            info.index_to_world[axis] = glm::dvec4(to_glm(placement.axes[axis]) * placement.spacing[axis], 0);
        }
        info.index_to_world[3] = glm::dvec4(to_glm(placement.origin), 1);
        check_volume_info(info);
        const Layer file{.path = new_wrapped_name(),
                         .voxels = std::make_shared<WrappedVolume>(std::move(info), voxels, std::move(owner))};
        return Volume(std::make_shared<detail::VolumeState>(detail::VolumeState{file}));
    });
}

VoxelType Volume::type() const {
    return static_cast<VoxelType>(std::ranges::find(voxel_types, state_->file.voxels->info().type) -
                                  voxel_types.begin());
}

Size Volume::size() const { return state_->file.voxels->info().size; }

std::int64_t Volume::channels() const { return state_->file.voxels->info().channels; }

std::int64_t Volume::frames() const { return state_->file.voxels->info().frames; }

Placement Volume::placement() const {
    const VolumeInfo& info = state_->file.voxels->info();
    Placement placement{from_glm(info.spacing()), from_glm(info.index_to_world[3])};
    for (int axis = 0; axis < 3; ++axis) {
        placement.axes[axis] = from_glm(glm::dvec3(info.index_to_world[axis]) / placement.spacing[axis]);
    }
    return placement;
}

std::vector<std::string> Volume::warnings() const { return state_->warnings; }

}  // namespace raylume::inline v1
