#include "render/texels.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <set>

#include "scene/error.h"

namespace raylume {
namespace {

using namespace conversion;

// A slab stays in the processor's cache between its read and its conversion, and pinned buffers are slow to make.
constexpr std::int64_t slab_voxels = 1 << 20;
constexpr std::size_t most_workers = 12;

template <typename T>
std::span<T> as_span(std::byte* bytes, const VoxelRegion& slab) {
    return {reinterpret_cast<T*>(bytes), static_cast<std::size_t>(voxel_count(slab.size))};
}

template <typename Stored>
std::span<const Stored> read_stored(const VoxelSource& source, const VoxelRegion& slab,
                                    std::vector<std::byte>& scratch) {
    scratch.resize(static_cast<std::size_t>(voxel_count(slab.size)) * sizeof(Stored));
    source.read(slab, scratch);
    return as_span<Stored>(scratch.data(), slab);
}

Range stored_range(const VoxelSource& source, const VoxelRegion& slab, std::vector<std::byte>& scratch) {
    return visit_type(source.info().type, [&]<typename Stored>(Stored) {
        return finite_range(read_stored<Stored>(source, slab, scratch));
    });
}

}  // namespace

std::size_t size_of(TexelFormat format) {
    constexpr std::array<std::size_t, 5> sizes{1, 2, 2, 4, 4};
    return sizes.at(static_cast<std::size_t>(format));
}

Texels::Texels(const Layer& layer, Progress& progress)
    : source_(*layer.voxels),
      progress_(progress),
      path_(layer.path),
      kind_(layer.kind),
      whole_{{}, source_.info().size, layer.channel, layer.frame},
      slabs_(split_into_slabs(whole_, slab_voxels)) {
    if (kind_ == VolumeKind::labels) {
        choose_for_labels();
    } else if (kind_ == VolumeKind::rgb) {
        choose_for_colours();
    } else {
        choose_for_scalars();
    }
    start_meaning();
}

void Texels::start_meaning() {
    const VolumeInfo& info = source_.info();
    const double full = is_float(format_) ? 1 : (format_ == TexelFormat::unorm16 ? 65535 : 255);
    meaning_.scale = info.slope * full / gain_;
    meaning_.offset = static_cast<double>(info.slope * origin_ + info.intercept);
    meaning_.least = std::numeric_limits<double>::infinity();
    meaning_.greatest = -meaning_.least;
}

std::uint64_t Texels::bytes() const { return static_cast<std::uint64_t>(voxel_count(size())) * size_of(format_); }

std::size_t Texels::workers() const {
    return std::min({slabs_.size(), most_workers, static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())});
}

std::size_t Texels::slab_bytes() const {
    return static_cast<std::size_t>(voxel_count(slabs_.front().size)) * size_of(format_);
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
            const Range found = stored_range(source_, slab, scratch);
            const std::scoped_lock lock(mutex_);
            range.include(found);
        }
    });
    return range;
}

void Texels::stretch_over(const Range& range) {
    format_ = TexelFormat::unorm16;
    stretched_ = true;
    origin_ = range.least;
    gain_ = std::floor(65535 / std::max(static_cast<double>(range.greatest - range.least), 1.0));
}

/// GPUs round filtered 16-bit texels to whole numbers, which would draw a mask or a faint stack as blocks. Such data
/// is stretched. Its range is guessed from the middle, since measuring it would double the time to load.
void Texels::guess_stretch() {
    constexpr long double widest_that_shows_steps = 512;
    std::vector<std::byte> scratch;
    const Range middle = stored_range(source_, slabs_[slabs_.size() / 2], scratch);
    const long double span = middle.greatest - middle.least;
    if (span > widest_that_shows_steps) return;
    const long double lowest = origin_;
    guessed_ = {std::max(middle.least - span - 64, lowest), std::min(middle.greatest + 3 * span + 256, lowest + 65535)};
    stretch_over(*guessed_);
}

bool Texels::outgrows_guess(const Range& found) {
    const std::scoped_lock lock(mutex_);
    seen_.include(found);
    return seen_.least < guessed_->least || seen_.greatest > guessed_->greatest;
}

void Texels::choose_for_scalars() {
    const VoxelType type = source_.info().type;
    if (size_of(type) <= 2 && is_integer(type)) {
        format_ = size_of(type) == 1 ? TexelFormat::unorm8 : TexelFormat::unorm16;
        origin_ = type == VoxelType::int8 ? -128 : (type == VoxelType::int16 ? -32768 : 0);
        if (format_ == TexelFormat::unorm16) guess_stretch();
        return;
    }
    format_ = type == VoxelType::float16 ? TexelFormat::float16 : TexelFormat::float32;
    if (type == VoxelType::float16 || type == VoxelType::float32) return;

    const Range range = measure(1);
    if (range.least > range.greatest) return;
    const long double span = range.greatest - range.least;
    if (is_integer(type) && span <= 65535) {
        stretch_over(range);
    } else {
        // Floats are densest near zero, so that stays put when it is in range; outliers then cost no precision.
        origin_ = std::clamp(0.0L, range.least, range.greatest);
        // A power of two, which is exact, leaves room on both sides of the values within a float's range.
        gain_ = span > 0 ? std::ldexp(1.0, std::clamp(40 - std::ilogb(span), -1000, 1000)) : 1;
    }
}

void Texels::choose_for_colours() {
    format_ = TexelFormat::rgba8;
    meaning_.coloured = true;
    const VoxelType type = source_.info().type;
    if (type == VoxelType::uint8) return;
    // Floats count as white at 1 unless they pass it. Wide integers seldom fill their type.
    gain_ = 255 / static_cast<double>(std::max(measure(3).greatest, 1.0L));
}

void Texels::choose_for_labels() {
    std::set<long double> labels;
    for_each_slab("Listing the labels of", [&](std::size_t, const VoxelRegion& slab, std::vector<std::byte>& scratch) {
        std::set<long double> found;
        visit_type(source_.info().type, [&]<typename Stored>(Stored) {
            const std::span<const Stored> stored = read_stored<Stored>(source_, slab, scratch);
            for (std::size_t i = 0; i < stored.size() && found.size() <= most_labels; ++i) {
                const auto value = as_number(stored[i]);
                if (i > 0 && value == as_number(stored[i - 1])) continue;
                found.insert(std::isfinite(static_cast<double>(value)) ? static_cast<long double>(value) : 0);
            }
        });
        const std::scoped_lock lock(mutex_);
        labels.merge(found);
        if (labels.size() > most_labels) {
            throw FileError(path_, fmt::format("a label map may have {} different values, and this has more; "
                                               "draw it with \"kind\": \"scalar\"",
                                               most_labels));
        }
    });
    stored_labels_.assign(labels.begin(), labels.end());
    format_ = labels.size() <= 256 ? TexelFormat::unorm8 : TexelFormat::unorm16;
    for (const long double label : labels) {
        meaning_.labels.push_back(static_cast<double>(label * source_.info().slope + source_.info().intercept));
    }
}

void Texels::convert(const VoxelRegion& slab, std::byte* out, std::vector<std::byte>& scratch) {
    const VoxelType type = source_.info().type;
    const auto count = static_cast<std::size_t>(voxel_count(slab.size));
    if (kind_ == VolumeKind::scalar && !stretched_ && (size_of(type) <= 2 || type == VoxelType::float32)) {
        source_.read(slab, {out, count * size_of(type)});
        if (type == VoxelType::int8) flip_signs(as_span<std::uint8_t>(out, slab));
        if (type == VoxelType::int16) flip_signs(as_span<std::uint16_t>(out, slab));
        return;
    }
    visit_type(type, [&]<typename Stored>(Stored) {
        if (kind_ == VolumeKind::rgb) {
            auto* texel = reinterpret_cast<std::uint8_t*>(out);
            VoxelRegion colour = slab;
            for (int i = 1; i <= 3; ++i, ++colour.channel) {
                fill_colour_channel(read_stored<Stored>(source_, colour, scratch), gain_, texel + i);
            }
            for (std::size_t i = 0; i < count; ++i, texel += 4) {
                texel[0] =
                    static_cast<std::uint8_t>((2126 * texel[1] + 7152 * texel[2] + 722 * texel[3] + 5000) / 10000);
            }
            return;
        }
        const std::span<const Stored> stored = read_stored<Stored>(source_, slab, scratch);
        if (guessed_ && outgrows_guess(finite_range(stored))) {
            std::fill_n(out, count * size_of(format_), std::byte{});
        } else if (kind_ == VolumeKind::labels && format_ == TexelFormat::unorm8) {
            rank_labels(stored, stored_labels_, as_span<std::uint8_t>(out, slab));
        } else if (kind_ == VolumeKind::labels) {
            rank_labels(stored, stored_labels_, as_span<std::uint16_t>(out, slab));
        } else if (format_ == TexelFormat::unorm16) {
            narrow(stored, origin_, gain_, as_span<std::uint16_t>(out, slab));
        } else {
            narrow(stored, origin_, gain_, as_span<float>(out, slab));
        }
    });
}

void Texels::note_range(const VoxelRegion& slab, std::byte* texels) {
    Range range{0, 1};
    switch (format_) {
        case TexelFormat::unorm8:
            range = unorm_range<std::uint8_t>(as_span<std::uint8_t>(texels, slab));
            break;
        case TexelFormat::unorm16:
            range = unorm_range<std::uint16_t>(as_span<std::uint16_t>(texels, slab));
            break;
        case TexelFormat::float16:
            range = clean_floats<Half, std::int16_t>(as_span<std::int16_t>(texels, slab), 0x7C00);
            break;
        case TexelFormat::float32:
            range = clean_floats<float, std::int32_t>(as_span<std::int32_t>(texels, slab), 0x7F800000);
            break;
        case TexelFormat::rgba8:
            break;
    }
    const std::scoped_lock lock(mutex_);
    meaning_.least = std::min(meaning_.least, static_cast<double>(range.least));
    meaning_.greatest = std::max(meaning_.greatest, static_cast<double>(range.greatest));
    meaning_.has_gaps |= range.has_gaps;
}

std::size_t Texels::offset_of(const VoxelRegion& slab) const {
    return static_cast<std::size_t>((slab.first[2] * size()[1] + slab.first[1]) * size()[0] + slab.first[0]) *
           size_of(format_);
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
                        static_cast<std::size_t>(voxel_count(slab.size)) * size_of(format_), buffer_for(worker, slab));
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
        stretch_over(seen_);
        start_meaning();
        stream(buffer_for, filled);
    }
    if (meaning_.least > meaning_.greatest) meaning_.least = meaning_.greatest = 0;
}

}  // namespace raylume
