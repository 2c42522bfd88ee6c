#pragma once
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace raylume {

enum class VoxelType : std::uint8_t {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    uint64,
    int64,
    float16,
    float32,
    float64
};

/// An IEEE 754 binary16 number.
struct Half {
    std::uint16_t bits;

    explicit operator float() const noexcept {
        // In a float's place the exponent is 112 too small; the product mends that, for subnormals too.
        const std::uint32_t magnitude = (bits & 0x7FFFU) << 13U;
        const float finite = std::bit_cast<float>(magnitude) * 0x1p112F;
        const std::uint32_t special = magnitude >= 0x0F800000U ? 0x7F800000U : 0U;
        return std::bit_cast<float>(std::bit_cast<std::uint32_t>(finite) | special | ((bits & 0x8000U) << 16U));
    }
    explicit operator double() const noexcept { return static_cast<float>(*this); }
};

/// Calls `visitor` with a zero of the C++ type that stores such voxels.
template <typename Visitor>
decltype(auto) visit_type(VoxelType type, Visitor&& visitor) {
    switch (type) {
        case VoxelType::uint8:
            return visitor(std::uint8_t{});
        case VoxelType::int8:
            return visitor(std::int8_t{});
        case VoxelType::uint16:
            return visitor(std::uint16_t{});
        case VoxelType::int16:
            return visitor(std::int16_t{});
        case VoxelType::uint32:
            return visitor(std::uint32_t{});
        case VoxelType::int32:
            return visitor(std::int32_t{});
        case VoxelType::uint64:
            return visitor(std::uint64_t{});
        case VoxelType::int64:
            return visitor(std::int64_t{});
        case VoxelType::float16:
            return visitor(Half{});
        case VoxelType::float32:
            return visitor(float{});
        case VoxelType::float64:
            break;
    }
    return visitor(double{});
}

std::size_t size_of(VoxelType type);
bool is_integer(VoxelType type);

/// The enumerator's name, as `--raw` and `info` spell it.
std::string_view name_of(VoxelType type);
std::optional<VoxelType> voxel_type_named(std::string_view name);

}  // namespace raylume
