#include "render/bricks/brick_reader.h"

#include <algorithm>
#include <cstring>

#include "render/texel_types.h"
#include "scene/region_buffer.h"

namespace raylume::bricks {
namespace {

/// Fills a slot from the part of it that was read, which lies `shift` into it. The rest repeats the nearest texel.
template <typename Texel>
void spread_out(const Texel* part, const Extent& size, const Extent& shift, Texel* slot, const Extent& slot_size) {
    const std::int64_t before = std::clamp<std::int64_t>(shift[0], 0, slot_size[0]);
    const std::int64_t within = shift[0] < 0 ? 0 : std::min(size[0], slot_size[0] - before);
    for (std::int64_t z = 0; z < slot_size[2]; ++z) {
        for (std::int64_t y = 0; y < slot_size[1]; ++y) {
            const Texel* row = part + (std::clamp<std::int64_t>(z - shift[2], 0, size[2] - 1) * size[1] +
                                       std::clamp<std::int64_t>(y - shift[1], 0, size[1] - 1)) *
                                          size[0];
            slot = std::fill_n(slot, before, row[0]);
            slot = std::copy_n(row, within, slot);
            slot = std::fill_n(slot, slot_size[0] - before - within, row[size[0] - 1]);
        }
    }
}

template <typename Key>
struct Extremes {
    std::vector<Key> least;
    std::vector<Key> greatest;
};

/// Replaces one axis of a slot by its cells, each with the extremes of the cells beside it too. The axis lies between
/// `outer` and `inner` elements, and the loop over the inner ones becomes vectors.
template <typename Element>
auto fold_axis(const Element* least, const Element* greatest, auto key, const BrickShape& shape, std::size_t axis,
               std::int64_t outer, std::int64_t inner) {
    using Key = decltype(key(*least));
    const std::int64_t length = shape.slot.at(axis);
    const auto count = static_cast<std::size_t>(outer * shape.cells.at(axis) * inner);
    Extremes<Key> folded{std::vector(count, std::numeric_limits<Key>::max()),
                         std::vector(count, std::numeric_limits<Key>::min())};
    Key* __restrict low = folded.least.data();
    Key* __restrict high = folded.greatest.data();
    for (std::int64_t run = 0; run < outer; ++run) {
        for (std::int64_t cell = 0; cell < shape.cells.at(axis); ++cell, low += inner, high += inner) {
            const std::int64_t start = shape.border.at(axis) + (cell - 1) * CELL_VOXELS;
            const std::int64_t end = std::min(start + std::int64_t{3} * CELL_VOXELS, length);
            for (std::int64_t at = std::clamp<std::int64_t>(start, 0, length - 1); at < end; ++at) {
                const std::int64_t first = (run * length + at) * inner;
                for (std::int64_t i = 0; i < inner; ++i) {
                    low[i] = std::min(low[i], key(least[first + i]));
                    high[i] = std::max(high[i], key(greatest[first + i]));
                }
            }
        }
    }
    return folded;
}

template <typename Texel>
std::vector<glm::vec2> find_cell_ranges(const Texel* texels, const BrickShape& shape) {
    const auto itself = [](KeyOf<Texel> key) { return key; };
    auto keys = fold_axis(
        texels, texels, [](Texel texel) { return key_of(texel); }, shape, 2, 1, shape.slot[0] * shape.slot[1]);
    keys = fold_axis(keys.least.data(), keys.greatest.data(), itself, shape, 1, shape.cells[2], shape.slot[0]);
    keys = fold_axis(keys.least.data(), keys.greatest.data(), itself, shape, 0, shape.cells[2] * shape.cells[1], 1);
    std::vector<glm::vec2> ranges(keys.least.size());
    for (std::size_t i = 0; i < ranges.size(); ++i)
        ranges[i] = {value_of<Texel>(keys.least[i]), value_of<Texel>(keys.greatest[i])};
    return ranges;
}

std::unique_ptr<std::byte[]> buffer_of(std::size_t bytes) { return std::make_unique_for_overwrite<std::byte[]>(bytes); }

}  // namespace

Brick BrickReader::read_with_margin(const BrickKey& key, const Extent& margin) const {
    const VoxelSource& source = *levels.at(static_cast<std::size_t>(key.level));
    const VolumeInfo& info = source.info();
    VoxelRegion region{.channel = channel, .frame = frame};
    Extent shift{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t start = key.index.at(axis) * shape.side;
        const std::int64_t inner = shape.slot.at(axis) - 2 * shape.border.at(axis);
        region.first.at(axis) = std::clamp<std::int64_t>(start - margin.at(axis), 0, info.size.at(axis) - 1);
        region.size.at(axis) = std::min(start + inner + margin.at(axis), info.size.at(axis)) - region.first.at(axis);
        shift.at(axis) = region.first.at(axis) - (start - shape.border.at(axis));
    }

    const TexelCode& texel_code = code.code();
    const auto count = static_cast<std::size_t>(voxel_count(region.size));
    std::unique_ptr<std::byte[]> part = buffer_of(count * texel_bytes());
    const std::unique_ptr<std::byte[]> apart =
        texel_code.keeps_bits() ? nullptr : buffer_of(count * size_of(info.type));
    const std::span stored(apart ? apart.get() : part.get(), count * size_of(info.type));
    Brick brick;
    for (int colour = 0; colour < channels(); ++colour, ++region.channel) {
        brick.rough |= !source.read_quickly(region, stored);
        Seen seen = code.look_at(stored);
        brick.seen.range.include(seen.range);
        brick.seen.labels.merge(seen.labels);
        if (!code.covers(brick.seen)) return brick;
        texel_code.convert(stored, colour, part.get());
    }
    const std::size_t bytes = count * texel_bytes();
    brick.fetched = clean_texels(texel_code.format(), {part.get(), bytes});
    brick.even = std::memcmp(part.get(), part.get() + texel_bytes(), bytes - texel_bytes()) == 0;

    visit_format(texel_code.format(), [&]<typename Texel>(Texel) {
        if (region.size == shape.slot) {
            brick.texels = std::move(part);
        } else {
            brick.texels = buffer_of(static_cast<std::size_t>(voxel_count(shape.slot)) * sizeof(Texel));
            spread_out(reinterpret_cast<const Texel*>(part.get()), region.size, shift,
                       reinterpret_cast<Texel*>(brick.texels.get()), shape.slot);
        }
        brick.cell_ranges = find_cell_ranges(reinterpret_cast<const Texel*>(brick.texels.get()), shape);
    });
    return brick;
}

Brick BrickReader::read(const BrickKey& key) const {
    std::optional<FileError> damage;
    // A damaged chunk lies in the borders of up to 26 sound bricks.
    for (const Extent& margin : {shape.border, Extent{}}) {
        try {
            Brick brick = read_with_margin(key, margin);
            brick.damage = damage;
            return brick;
        } catch (const FileError& error) {
            damage = error;
        }
    }
    return {.damage = damage, .lost = true};
}

Brick BrickReader::read_even(const StoredBounds& bounds) const {
    const VoxelType type = levels.front()->info().type;
    alignas(double) const auto value = only_voxel(bounds, type).value();
    const std::span<const std::byte> stored(value.data(), size_of(type));
    Brick brick{.seen = code.look_at(stored), .even = true};
    if (!code.covers(brick.seen)) return brick;
    brick.texels = buffer_of(texel_bytes());
    for (int colour = 0; colour < channels(); ++colour) code.code().convert(stored, colour, brick.texels.get());
    brick.fetched = clean_texels(code.code().format(), {brick.texels.get(), texel_bytes()});
    return brick;
}

}  // namespace raylume::bricks
