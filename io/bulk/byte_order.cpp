#include "io/bulk/byte_order.h"

#include <cstdint>
#include <cstring>

namespace raylume {
namespace {

template <typename Word, typename Swap>
void swap_each(std::span<std::byte> values, Swap swap) {
    for (std::size_t i = 0; i < values.size() / sizeof(Word); ++i) {
        Word word = 0;
        std::memcpy(&word, values.data() + i * sizeof word, sizeof word);
        word = swap(word);
        std::memcpy(values.data() + i * sizeof word, &word, sizeof word);
    }
}

}  // namespace

void make_native(std::span<std::byte> values, std::size_t value_bytes, std::endian order) {
    if (order == std::endian::native) return;
    if (value_bytes == 2) swap_each<std::uint16_t>(values, [](auto word) { return __builtin_bswap16(word); });
    if (value_bytes == 4) swap_each<std::uint32_t>(values, [](auto word) { return __builtin_bswap32(word); });
    if (value_bytes == 8) swap_each<std::uint64_t>(values, [](auto word) { return __builtin_bswap64(word); });
}

}  // namespace raylume
