#include "render/texels.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <set>

namespace raylume {
namespace {

using namespace conversion;

// A slab stays in the processor's cache between its read and its conversion, and pinned buffers are slow to make.
constexpr std::int64_t slab_voxels = 1 << 20;
constexpr std::size_t most_workers = 12;

std::span<const std::byte> read_stored(const VoxelSource& source, const VoxelRegion& slab,
                                       std::vector<std::byte>& scratch) {
    scratch.resize(static_cast<std::size_t>(voxel_count(slab.size)) * size_of(source.info().type));
    source.read(slab, scratch);
    return scratch;
}

}  // namespace

Texels::Texels(const Layer& layer, Progress& progress)
    : source_(*layer.voxels),
      progress_(progress),
      path_(layer.path),
      kind_(layer.kind),
      whole_{{}, source_.info().size, layer.channel, layer.frame},
      slabs_(split_into_slabs(whole_, slab_voxels)),
      code_(choose_code()),
      meaning_(code_.meaning(source_.info())) {}

std::uint64_t Texels::bytes() const { return static_cast<std::uint64_t>(voxel_count(size())) * size_of(format()); }

std::size_t Texels::workers() const {
    return std::min({slabs_.size(), most_workers, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())});
}

std::size_t Texels::slab_bytes() const {
    return static_cast<std::size_t>(voxel_count(slabs_.front().size)) * size_of(format());
}

void Texels::for_each_slab(const std::string& stage, const SlabWork& work) {
    progress_.begin(fmt::format("{} {}", stage, path_.filename().string()), slabs_.size());
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, workers(), [&](std::size_t worker) {
        std::vector<std::byte> scratch;
        for (std::size_t i = next++; i < slabs_.size() && !tbb::is_current_task_group_canceling(); i = next++) {
            work(worker, slabs_[i], scratch);
            progress_.advance(1);
        }
    });
}

Range Texels::measure(std::int64_t channels) {
    Range range;
    for_each_slab("Measuring", [&](std::size_t, VoxelRegion slab, std::vector<std::byte>& scratch) {
        for (std::int64_t i = 0; i < channels; ++i, ++slab.channel) {
            const Range found = stored_range(source_.info().type, read_stored(source_, slab, scratch));
            const std::scoped_lock lock(mutex_);
            range.include(found);
        }
    });
    return range;
}

bool Texels::outgrows_guess(const Range& found) {
    const std::scoped_lock lock(mutex_);
    seen_.include(found);
    return seen_.least < guessed_->least || seen_.greatest > guessed_->greatest;
}

TexelCode Texels::choose_for_scalars() {
    const VoxelType type = source_.info().type;
    if (size_of(type) == 2 && is_integer(type)) {
        // The range is guessed from the middle, since measuring it would double the time to load.
        std::vector<std::byte> scratch;
        guessed_ = TexelCode::room_to_stretch(
            type, stored_range(type, read_stored(source_, slabs_[slabs_.size() / 2], scratch)));
        if (guessed_) return TexelCode::stretched(type, *guessed_);
    }
    if (size_of(type) <= 2 || type == VoxelType::float32) return TexelCode::plain(type);
    const Range range = measure(1);
    return is_integer(type) && range.greatest - range.least <= 65535 ? TexelCode::stretched(type, range)
                                                                     : TexelCode::narrowed(type, range);
}

TexelCode Texels::choose_for_labels() {
    const VoxelType type = source_.info().type;
    std::set<long double> labels;
    for_each_slab("Listing the labels of", [&](std::size_t, const VoxelRegion& slab, std::vector<std::byte>& scratch) {
        std::set<long double> found = stored_labels(type, read_stored(source_, slab, scratch));
        const std::scoped_lock lock(mutex_);
        labels.merge(found);
        check_label_count(labels.size(), path_);
    });
    return TexelCode::ranks(type, labels, labels.size() <= 256 ? TexelFormat::unorm8 : TexelFormat::unorm16);
}

TexelCode Texels::choose_code() {
    if (kind_ == VolumeKind::labels) return choose_for_labels();
    if (kind_ == VolumeKind::scalar) return choose_for_scalars();
    const VoxelType type = source_.info().type;
    return TexelCode::colours(type, type == VoxelType::uint8 ? 255 : measure(3).greatest);
}

void Texels::convert(const VoxelRegion& slab, std::byte* out, std::vector<std::byte>& scratch) {
    const std::span texels(out, static_cast<std::size_t>(voxel_count(slab.size)) * size_of(format()));
    if (code_.keeps_bits()) {
        source_.read(slab, texels);
        code_.convert(texels, 0, out);
        return;
    }
    VoxelRegion region = slab;
    for (int colour = 0; colour < (kind_ == VolumeKind::rgb ? 3 : 1); ++colour, ++region.channel) {
        const std::span<const std::byte> stored = read_stored(source_, region, scratch);
        if (guessed_ && outgrows_guess(stored_range(source_.info().type, stored))) {
            std::ranges::fill(texels, std::byte{});
        } else {
            code_.convert(stored, colour, out);
        }
    }
}

void Texels::note_range(const VoxelRegion& slab, std::byte* texels) {
    const Range range =
        clean_texels(format(), {texels, static_cast<std::size_t>(voxel_count(slab.size)) * size_of(format())});
    const std::scoped_lock lock(mutex_);
    meaning_.least = std::min(meaning_.least, static_cast<double>(range.least));
    meaning_.greatest = std::max(meaning_.greatest, static_cast<double>(range.greatest));
    meaning_.has_gaps |= range.has_gaps;
}

std::size_t Texels::offset_of(const VoxelRegion& slab) const {
    return static_cast<std::size_t>((slab.first[2] * size()[1] + slab.first[1]) * size()[0] + slab.first[0]) *
           size_of(format());
}

void Texels::convert_into(std::span<std::byte> memory) {
    stream([&](std::size_t, const VoxelRegion& slab) { return memory.data() + offset_of(slab); },
           [](std::size_t, const VoxelRegion&) {});
    converted_ = memory;
}

void Texels::stream(const BufferFor& buffer_for, const Filled& filled) {
    if (!converted_.empty()) {
        for_each_slab("Loading", [&](std::size_t worker, const VoxelRegion& slab, std::vector<std::byte>&) {
            std::copy_n(converted_.data() + offset_of(slab),
                        static_cast<std::size_t>(voxel_count(slab.size)) * size_of(format()), buffer_for(worker, slab));
            filled(worker, slab);
        });
        return;
    }
    for_each_slab("Loading", [&](std::size_t worker, const VoxelRegion& slab, std::vector<std::byte>& scratch) {
        std::byte* buffer = buffer_for(worker, slab);
        convert(slab, buffer, scratch);
        note_range(slab, buffer);
        filled(worker, slab);
    });
    if (guessed_ && outgrows_guess({})) {
        guessed_.reset();
        code_ = TexelCode::stretched(source_.info().type, seen_);
        meaning_ = code_.meaning(source_.info());
        stream(buffer_for, filled);
    }
    if (meaning_.least > meaning_.greatest) meaning_.least = meaning_.greatest = 0;
}

}  // namespace raylume
