#include "io/formats/raw.h"

#include <fmt/core.h>

#include "io/bulk/checks.h"
#include "io/bulk/stored_voxels.h"
#include "io/open_volume.h"
#include "io/raw_layout.h"

namespace raylume {
namespace {

std::optional<RawLayout> layout_in_name(const Probe& probe) {
    const RawNameHints hints = raw_name_hints(probe.path);
    if (!hints.size) return std::nullopt;
    const RawLayout layout{*hints.size, hints.type.value_or(VoxelType::uint8), hints.byte_order};
    // With no type in the name, only single bytes are safe to assume.
    if (hints.type || raw_file_size(layout) == probe.size) return layout;
    return std::nullopt;
}

}  // namespace

bool is_named_raw(const Probe& probe) {
    const auto layout = probe.folder ? std::nullopt : layout_in_name(probe);
    return layout && raw_file_size(*layout) == probe.size;
}

std::shared_ptr<const VoxelSource> open_raw(const Probe& probe, const OpenOptions& options, Progress& progress) {
    if (probe.folder) throw Error("the folder holds no volume");
    const std::optional<RawLayout> layout = options.raw ? options.raw : layout_in_name(probe);
    if (!layout) {
        throw RawLayoutNeeded(probe.path, fmt::format("the file has no header, and its name does not give the size and "
                                                      "type of its {} bytes: give --raw WxHxD:TYPE",
                                                      probe.size));
    }
    VolumeInfo info{.format = "raw", .type = layout->type, .size = layout->size, .spacing_known = false};
    const std::uint64_t bytes = checked_byte_count(info);
    const bool compressed = probe.gzipped && bytes != probe.size;
    if (!compressed && bytes != probe.size) {
        const std::string misfit =
            fmt::format("{} takes {} bytes, but the file has {}", format_raw_layout(*layout), bytes, probe.size);
        if (options.raw) throw Error(misfit);
        throw RawLayoutNeeded(probe.path, fmt::format("by its name, {}: give --raw WxHxD:TYPE", misfit));
    }
    StoredVoxels stored{.files = {{probe.path}},
                        .order = planar_order(info),
                        .byte_order = layout->byte_order,
                        .encoding = compressed ? Encoding::deflate : Encoding::raw,
                        .nothing_follows = true};
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
