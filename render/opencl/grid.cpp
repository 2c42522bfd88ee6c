#include "render/opencl/grid.h"

namespace raylume::opencl {

Grid::Grid(const Context& context, const GridFormat& format, const Size3& size, std::string_view what)
    : context_(context), texel_bytes_(format.bytes), size_(size) {
    // Before OpenCL 1.2 a 3D image had at least two slices, and drivers may still insist.
    const std::size_t slices = context.uses_images() ? std::max<std::size_t>(size[2], 2) : size[2];
    bytes_ = std::uint64_t{format.bytes} * size[0] * size[1] * slices;
    if (!context.uses_images()) {
        buffer_ = context.allocate(bytes_, what, CL_MEM_READ_ONLY);
        return;
    }
    context.check_allocation(bytes_, what);
    image_ = cl::Image3D(context.handle(), CL_MEM_READ_ONLY, format.image(), size[0], size[1], slices);
}

cl::Event Grid::write(const std::byte* texels, const Size3& first, const Size3& size) const {
    cl::Event written;
    if (context_.uses_images()) {
        context_.queue().enqueueWriteImage(image_, CL_FALSE, first, size, 0, 0, texels, nullptr, &written);
        repeat_lone_slice(first, size);
    } else {
        const std::size_t row = size_[0] * texel_bytes_;
        context_.queue().enqueueWriteBufferRect(buffer_, CL_FALSE, Size3{first[0] * texel_bytes_, first[1], first[2]},
                                                Size3{}, Size3{size[0] * texel_bytes_, size[1], size[2]}, row,
                                                row * size_[1], 0, 0, texels, nullptr, &written);
    }
    return written;
}

void Grid::copy_slices(const cl::Buffer& from, std::size_t first, std::size_t count) const {
    const Size3 size{size_[0], size_[1], count};
    context_.queue().enqueueCopyBufferToImage(from, image_, 0, Size3{0, 0, first}, size);
    repeat_lone_slice({}, size);
}

void Grid::repeat_lone_slice(const Size3& first, const Size3& size) const {
    if (size_[2] == 1) context_.queue().enqueueCopyImage(image_, image_, first, Size3{first[0], first[1], 1}, size);
}

const cl::Memory& Grid::memory() const {
    if (context_.uses_images()) return image_;
    return buffer_;
}

}  // namespace raylume::opencl
