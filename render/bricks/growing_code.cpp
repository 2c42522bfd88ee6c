#include "render/bricks/growing_code.h"

#include <utility>

namespace raylume::bricks {
namespace {

using conversion::Range;

constexpr long double endless = std::numeric_limits<long double>::infinity();
constexpr Range everything{-endless, endless};

}  // namespace

GrowingCode::GrowingCode(VoxelType type, VolumeKind kind)
    : type_(type),
      kind_(kind),
      lists_labels_(kind == VolumeKind::labels && !is_integer(type)),
      code_(TexelCode::plain(type)) {
    if (kind == VolumeKind::rgb) {
        code_ = TexelCode::colours(type, 1);
        covered_ = {-endless, type == VoxelType::uint8 ? endless : 1};
    } else if (kind == VolumeKind::labels) {
        seen_ = {{0, 0}, {0}};
        grow_for_labels({});
    } else if (size_of(type) == 1 || type == VoxelType::float16 || type == VoxelType::float32) {
        covered_ = everything;
    } else if (size_of(type) > 2) {
        code_ = TexelCode::narrowed(type, covered_);
    }
}

GrowingCode::GrowingCode(VoxelType type, TexelCode final_code)
    : type_(type), kind_(VolumeKind::rgb), covered_(everything), code_(std::move(final_code)) {}

Seen GrowingCode::look_at(std::span<const std::byte> stored) const {
    Seen seen{stored_range(type_, stored)};
    if (kind_ == VolumeKind::labels && (lists_labels_ || !covers(seen))) seen.labels = stored_labels(type_, stored);
    return seen;
}

bool GrowingCode::covers(const Seen& seen) const {
    if (lists_labels_) return std::ranges::includes(code_.labels(), seen.labels);
    return seen.range.least >= covered_.least && seen.range.greatest <= covered_.greatest;
}

Range GrowingCode::within_type(long double least, long double greatest) const {
    return visit_type(type_, [&]<typename Stored>(Stored) {
        using Limits = std::numeric_limits<decltype(conversion::as_number(Stored{}))>;
        return Range{std::max<long double>(least, Limits::lowest()), std::min<long double>(greatest, Limits::max())};
    });
}

void GrowingCode::grow_for_labels(const std::filesystem::path& path) {
    constexpr long double least_room = 255;
    constexpr auto most_room = static_cast<long double>(most_labels - 1);
    const long double span = seen_.range.greatest - seen_.range.least;
    lists_labels_ |= span > most_room;
    std::set<long double> labels = seen_.labels;
    if (!lists_labels_) {
        const long double below = seen_.range.least < 0 ? std::min(span, most_room - span) : 0;
        const long double room = std::clamp(4 * span, least_room, most_room);
        covered_ = within_type(seen_.range.least - below, seen_.range.least - below + room);
        for (int i = 0; covered_.least + i <= covered_.greatest; ++i) labels.insert(labels.end(), covered_.least + i);
    }
    check_label_count(labels.size(), path);
    code_ = TexelCode::ranks(type_, labels, widest_format(type_, kind_));
}

GrowingCode GrowingCode::grown_for(const Seen& seen, const std::filesystem::path& path) const {
    GrowingCode grown = *this;
    grown.seen_.range.include(seen.range);
    grown.seen_.labels.insert(seen.labels.begin(), seen.labels.end());
    const Range& all = grown.seen_.range;
    if (kind_ == VolumeKind::labels) {
        grown.grow_for_labels(path);
    } else if (kind_ == VolumeKind::rgb) {
        grown.covered_.greatest = all.greatest * 1.1L;
        grown.code_ = TexelCode::colours(type_, grown.covered_.greatest);
    } else if (size_of(type_) == 2) {
        const std::optional<Range> room = TexelCode::room_to_stretch(type_, all);
        grown.covered_ = room.value_or(everything);
        grown.code_ = room ? TexelCode::stretched(type_, *room) : TexelCode::plain(type_);
    } else {
        const long double room = 16 * (all.greatest - all.least);
        grown.covered_ = within_type(all.least - room, all.greatest + room);
        grown.code_ = TexelCode::narrowed(type_, grown.covered_);
    }
    return grown;
}

}  // namespace raylume::bricks
