#pragma once
#include <cstdint>

namespace raylume {

inline constexpr std::uint64_t mebibyte = 1U << 20U;

constexpr double in_mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / mebibyte; }

}  // namespace raylume
