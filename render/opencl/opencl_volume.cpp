#include "render/opencl/opencl_volume.h"

namespace raylume::opencl {
namespace {

using Kernels = Variant::Kernels;

// Passes that read voxels want compact work-groups; those that read grids want whole rows.
constexpr Size3 compact_group{8, 4, 4};
constexpr Size3 row_group{32, 4, 2};

/// The gradients reach their image through a buffer of about this size, or a quarter of theirs if that is less.
constexpr std::size_t gradient_slab_bytes = std::size_t{32} << 20;

Size3 cells_of(const rays::LayerFrame& layer) { return to_size({layer.cells_x, layer.cells_y, layer.cells_z}); }

}  // namespace

OpenClVolume::OpenClVolume(const Context& context, RayPrograms& programs, Texels& texels, const rays::Frame& frame)
    : context_(context),
      programs_(programs),
      texture_(context, texels.format(), texels.size(), "the volume"),
      cells_(cells_of(frame.layers[0])),
      ranges_(context.allocate(range_bytes(), "the cells' ranges")),
      guide_(context.allocate(cells(), "the guide")),
      spare_guide_(context.allocate(cells(), "the guide")) {
    upload_voxels(texels);
    upload_frame(frame);
    attempt("measuring the cells", [&] { build_ranges(); });
}

std::size_t OpenClVolume::range_bytes() const {
    return cells() * (is_float(texture_.format()) ? sizeof(cl_float2) : sizeof(cl_ushort2));
}

/// Each worker reads into its own pinned memory and waits for that copy alone, so reading and copying overlap.
void OpenClVolume::upload_voxels(Texels& texels) {
    const PinnedMemory staging(context_, texels.workers() * texels.slab_bytes());
    const auto memory_of = [&](std::size_t worker) { return staging.data() + worker * texels.slab_bytes(); };
    const auto send = [&](std::size_t worker, const VoxelRegion& slab) {
        wait_for(texture_.write(memory_of(worker), slab.first, slab.size));
    };
    texels.stream([&](std::size_t worker, const VoxelRegion&) { return memory_of(worker); }, send);
}

void OpenClVolume::upload_frame(const rays::Frame& frame) {
    frame_.assign(context_, frame_bytes(frame, 1), "the frame");
}

Kernel& OpenClVolume::begin_pass(Kernels kernels, const char* name, const cl::Buffer& ranges) {
    Kernel& kernel = programs_.call({.kernels = kernels}, name);
    pass_layer(kernel.pass(frame_.get()));
    return kernel.pass(ranges, static_cast<cl_int>(is_float(texture_.format())));
}

void OpenClVolume::build_ranges() {
    const cl::CommandQueue& queue = context_.queue();
    const cl::Buffer narrow = context_.allocate(range_bytes(), "the cells' ranges");
    const cl::Event measured =
        begin_pass(Kernels::guide, "measure_cells", ranges_).pass(narrow).launch(queue, {cells_, compact_group});
    wait_for(begin_pass(Kernels::guide, "widen_ranges", narrow)
                 .pass(ranges_)
                 .launch(queue, {cells_, row_group}, {measured}));
}

void OpenClVolume::classify(const rays::Frame& frame, const TransferTables& tables) {
    attempt("classifying the cells", [&] {
        texture_.upload_tables(tables);
        upload_frame(frame);
        const cl::CommandQueue& queue = context_.queue();
        const Kernel::Range range{cells_, row_group};
        begin_pass(Kernels::guide, "classify_cells", ranges_).pass(spare_guide_).launch(queue, range);
        std::swap(guide_, spare_guide_);
        for (cl_int axis = 0; axis < 3 && has_empty_space(frame.mode); ++axis) {
            begin_pass(Kernels::guide, "spread_distances", ranges_).pass(spare_guide_, axis).launch(queue, range);
            std::swap(guide_, spare_guide_);
        }
        queue.flush();
    });
}

void OpenClVolume::pack_gradients() {
    const auto [width, height, depth] = texture_.voxels().size();
    const std::size_t slice_bytes = width * height * gradient_format.bytes;
    const std::size_t slab_slices = std::clamp<std::size_t>(gradient_slab_bytes / slice_bytes, 1, (depth + 3) / 4);
    const cl::Buffer slab = context_.allocate(slab_slices * slice_bytes, "the gradient cache");
    for (std::size_t first = 0; first < depth; first += slab_slices) {
        const std::size_t count = std::min(slab_slices, depth - first);
        begin_pass(Kernels::gradients, "pack_gradients", ranges_)
            .pass(slab, static_cast<cl_int>(first + count))
            .launch(context_.queue(), {{width, height, count}, compact_group, {0, 0, first}});
        gradients_->copy_slices(slab, first, count);
    }
    context_.queue().finish();
}

bool OpenClVolume::cache_gradients(const rays::Frame& frame) {
    return attempt("caching gradients", [&] {
        if (!context_.as_gpu() || !context_.uses_images()) return false;
        if (!context_.reads_3d(gradient_format.image())) return false;
        // OpenCL cannot say how much is free. Some is left for frame buffers and the desktop.
        const std::uint64_t needed = texture_.voxels().bytes() / size_of(texture_.format()) * gradient_format.bytes;
        if (needed > context_.largest_allocation() || bytes() + needed > context_.info().memory_bytes / 4 * 3)
            return false;
        upload_frame(frame);
        try {
            gradients_.emplace(context_, gradient_format, texture_.voxels().size(), "the gradient cache");
            pack_gradients();
        } catch (const cl::Error& error) {
            gradients_.reset();
            if (!is_out_of_memory(error)) throw;
        }
        return gradients_.has_value();
    });
}

std::uint64_t OpenClVolume::bytes() const {
    return texture_.bytes() + range_bytes() + 2 * cells() + (gradients_ ? gradients_->bytes() : 0);
}

}  // namespace raylume::opencl
