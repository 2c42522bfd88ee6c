#include "scene/voxel_type.h"

#include <array>

#include "scene/names.h"

namespace raylume {
namespace {
constexpr std::array<std::string_view, 11> names{"uint8",  "int8",  "uint16",  "int16",   "uint32", "int32",
                                                 "uint64", "int64", "float16", "float32", "float64"};
}

std::size_t size_of(VoxelType type) {
    return visit_type(type, [](auto zero) { return sizeof zero; });
}

bool is_integer(VoxelType type) {
    return visit_type(type, [](auto zero) { return std::is_integral_v<decltype(zero)>; });
}

std::string_view name_of(VoxelType type) { return names.at(static_cast<std::size_t>(type)); }

std::optional<VoxelType> voxel_type_named(std::string_view name) { return enumerator_named<VoxelType>(names, name); }

}  // namespace raylume
