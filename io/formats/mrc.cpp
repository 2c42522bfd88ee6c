#include "io/formats/mrc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include "io/atoms/gemmi_calls.h"
#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/placement.h"
#include "io/bulk/stored_voxels.h"

namespace raylume {
namespace {

/// Byte offsets in the header.
namespace at {
constexpr std::size_t sizes = 0;
constexpr std::size_t mode = 12;
constexpr std::size_t starts = 16;
constexpr std::size_t intervals = 28;
constexpr std::size_t cell_lengths = 40;
constexpr std::size_t cell_angles = 52;
constexpr std::size_t world_axes = 64;
constexpr std::size_t space_group = 88;
constexpr std::size_t extended_length = 92;
constexpr std::size_t imod_stamp = 152;
constexpr std::size_t imod_flags = 156;
constexpr std::size_t origin = 196;
constexpr std::size_t signature = 208;
constexpr std::size_t machine_stamp = 212;
constexpr std::size_t end = 1024;
}  // namespace at

bool has_signature(std::string_view head) {
    return head.size() >= at::end && head.substr(at::signature, 3) == "MAP" &&
           (head[at::signature + 3] == ' ' || head[at::signature + 3] == '\0');
}

struct Header {
    std::string_view bytes;
    std::endian order;

    [[nodiscard]] std::int32_t word(std::size_t offset) const { return number_at<std::int32_t>(bytes, offset, order); }

    template <typename Number>
    [[nodiscard]] glm::dvec3 triple(std::size_t offset) const {
        const auto part = [&](std::size_t i) {
            return static_cast<double>(number_at<Number>(bytes, offset + 4 * i, order));
        };
        return {part(0), part(1), part(2)};
    }

    /// In the wrong byte order, a small number is huge.
    [[nodiscard]] bool plausible() const {
        const auto small = [&](std::size_t offset) { return word(offset) >= 0 && word(offset) < 1 << 16U; };
        return small(at::mode) && small(at::world_axes) && word(at::sizes) > 0 &&
               (small(at::sizes) || word(at::world_axes) > 0);
    }
};

/// Many writers leave the machine stamp empty or wrong, so it only says which order to try first.
Header header_of(const Probe& probe) {
    const std::string_view bytes = probe.inflated_head;
    probe.throw_if_undecodable();
    if (bytes.size() < at::end) throw Error("not MRC, or truncated: it is shorter than the header's 1024 bytes");
    Header first{bytes, std::endian::little};
    Header second{bytes, std::endian::big};
    if (bytes[at::machine_stamp] == 0x11) std::swap(first, second);
    if (first.plausible()) return first;
    if (second.plausible()) return second;
    throw Error("not MRC: the header's sizes, mode and axes make sense in neither byte order");
}

bool has_signed_bytes(const Header& header) {
    constexpr std::int32_t imod = 1146047817;
    if (header.word(at::imod_stamp) == imod) return header.word(at::imod_flags) % 2 != 0;
    return has_signature(header.bytes);
}

void read_mode(const Header& header, VolumeInfo& info) {
    using enum VoxelType;
    struct Mode {
        std::int32_t number;
        VoxelType type;
        std::int64_t channels;
    };
    const Mode modes[] = {{0, has_signed_bytes(header) ? int8 : uint8, 1},
                          {1, int16, 1},
                          {2, float32, 1},
                          {3, int16, 2},
                          {4, float32, 2},
                          {6, uint16, 1},
                          {12, float16, 1},
                          {16, uint8, 3}};
    const auto* const mode = std::ranges::find(modes, header.word(at::mode), &Mode::number);
    if (mode == std::end(modes)) throw Error(fmt::format("mode {} is not supported", header.word(at::mode)));
    info.type = mode->type;
    info.channels = mode->channels;
    if (info.channels == 2) info.channel_info = {{.name = "real"}, {.name = "imaginary"}};
    if (info.channels == 3) info.kind = VolumeKind::rgb;
}

/// Unit vectors of the cell's edges: a along x, and b in the xy plane.
glm::dmat3 cell_directions(glm::dvec3 degrees) {
    glm::dvec3 cosine(0);
    for (int i = 0; i < 3; ++i) {
        if (degrees[i] > 0 && degrees[i] < 180 && degrees[i] != 90) cosine[i] = std::cos(glm::radians(degrees[i]));
    }
    const double sine_gamma = std::sqrt(1 - cosine.z * cosine.z);
    const double c_y = (cosine.x - cosine.y * cosine.z) / sine_gamma;
    const double c_z_squared = 1 - cosine.y * cosine.y - c_y * c_y;
    if (!(c_z_squared > 0)) {
        throw Error(fmt::format("no cell has the angles {:g}, {:g} and {:g}", degrees.x, degrees.y, degrees.z));
    }
    return {{1, 0, 0}, {cosine.z, sine_gamma, 0}, {cosine.y, c_y, std::sqrt(c_z_squared)}};
}

glm::ivec3 world_axes_of(const Header& header) {
    const std::array axes{header.word(at::world_axes), header.word(at::world_axes + 4),
                          header.word(at::world_axes + 8)};
    if (axes == std::array{0, 0, 0}) return {0, 1, 2};
    if (!std::ranges::is_permutation(axes, std::array{1, 2, 3})) {
        throw Error(
            fmt::format("the axis order is {} {} {}, but must be an order of 1 2 3", axes[0], axes[1], axes[2]));
    }
    return {axes[0] - 1, axes[1] - 1, axes[2] - 1};
}

void place(const Header& header, VolumeInfo& info) {
    const glm::dmat3 directions = cell_directions(header.triple<float>(at::cell_angles));
    const glm::dvec3 spacing = header.triple<float>(at::cell_lengths) / header.triple<std::int32_t>(at::intervals);
    const glm::dvec3 starts = header.triple<std::int32_t>(at::starts);
    const glm::ivec3 world_axes = world_axes_of(header);
    std::vector<glm::dvec3> steps;
    glm::dvec3 start(0);
    for (int axis = 0; axis < 3; ++axis) {
        const int edge = world_axes[axis];
        steps.push_back(directions[edge] * stated_spacing(std::max(spacing[edge], 0.0), info));
        start += steps.back() * starts[axis];
    }
    // Headers from before the signature keep other things in the origin's place.
    const glm::dvec3 origin = has_signature(header.bytes) ? header.triple<float>(at::origin) : glm::dvec3(0);
    place_volume(info, steps, origin != glm::dvec3(0) && std::isfinite(glm::length(origin)) ? origin : start);
    if (info.spacing_known) info.length_unit = "Å";
}

}  // namespace

bool is_mrc(const Probe& probe) { return has_signature(probe.inflated_head); }

std::optional<Crystal> crystal_of_mrc(const Probe& probe) {
    if (!is_mrc(probe)) return std::nullopt;
    const Header header = header_of(probe);
    Crystal crystal{cell_directions(header.triple<float>(at::cell_angles)),
                    symmetry_operations(header.word(at::space_group))};
    for (int axis = 0; axis < 3; ++axis) {
        const double length = header.triple<float>(at::cell_lengths)[axis];
        if (!(length > 0 && std::isfinite(length) && header.triple<std::int32_t>(at::intervals)[axis] > 0))
            return std::nullopt;
        crystal.edges[axis] *= length;
    }
    if (crystal.operations.empty()) crystal.operations.emplace_back();
    return crystal;
}

std::shared_ptr<const VoxelSource> open_mrc(const Probe& probe, const OpenOptions& /*options*/, Progress& progress) {
    const Header header = header_of(probe);
    VolumeInfo info{.format = "mrc",
                    .size = {header.word(at::sizes), header.word(at::sizes + 4), header.word(at::sizes + 8)}};
    read_mode(header, info);
    checked_byte_count(info);
    const std::int32_t space_group = header.word(at::space_group);
    const std::int32_t sections = header.word(at::intervals + 8);
    if (space_group >= 401 && space_group <= 630 && sections > 0 &&
        info.size[2] % sections == 0) {  // A stack of volumes.
        info.frames = info.size[2] / sections;
        info.size[2] = sections;
    }
    place(header, info);

    const std::int32_t extended = header.word(at::extended_length);
    if (extended < 0) throw Error(fmt::format("the extended header's length is {}", extended));
    StoredVoxels stored{.files = {{probe.path}},
                        .order = interleaved_order(info),
                        .byte_order = header.order,
                        .encoding = probe.gzipped ? Encoding::deflate : Encoding::raw,
                        .skip = at::end + static_cast<std::uint64_t>(extended)};
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
