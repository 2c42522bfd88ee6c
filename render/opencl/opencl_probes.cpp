#include "render/opencl/opencl_probes.h"

#include "embedded/opencl_probes.h"
#include "render/opencl/opencl_volume.h"
#include "render/opencl/round_trips.h"

namespace raylume::opencl {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr Size3 probe_group{Probes::block_width, Probes::block_height, 1};

Size3 origin_of(const WordRows& rows) { return {rows.first % rows.pitch * word_bytes, rows.first / rows.pitch, 0}; }

class WordBuffer final : public ProbeBuffer {
public:
    WordBuffer(const Context& context, std::size_t words)
        : queue_(context.queue()), words_(words), buffer_(context.allocate(words * word_bytes, "a test buffer")) {}

    [[nodiscard]] const cl::Buffer& get() const { return buffer_; }

    void write(std::span<const std::uint32_t> words) override {
        run("writing a buffer",
            [&] { queue_.enqueueWriteBuffer(buffer_, CL_TRUE, 0, words.size_bytes(), words.data()); });
    }

    void read(std::span<std::uint32_t> words) override {
        run("reading a buffer",
            [&] { queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, words.size_bytes(), words.data()); });
    }

    void map(const std::function<void(std::span<std::uint32_t>)>& use) override {
        run("mapping a buffer", [&] {
            void* mapped =
                queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, words_ * word_bytes);
            use({static_cast<std::uint32_t*>(mapped), words_});
            queue_.enqueueUnmapMemObject(buffer_, mapped);
        });
    }

    void fill(std::size_t first, std::size_t count, std::uint8_t byte) override {
        run("filling a buffer", [&] {
            queue_.enqueueFillBuffer(buffer_, cl_uint{byte * 0x01010101U}, first * word_bytes, count * word_bytes);
        });
    }

    void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) override {
        run("copying a buffer", [&] {
            queue_.enqueueCopyBuffer(static_cast<const WordBuffer&>(source).buffer_, buffer_, from * word_bytes,
                                     to * word_bytes, count * word_bytes);
        });
    }

    void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) override {
        run("copying a rectangle", [&] {
            queue_.enqueueCopyBufferRect(static_cast<const WordBuffer&>(source).buffer_, buffer_, origin_of(from),
                                         origin_of(to), Size3{from.width * word_bytes, from.height, 1},
                                         from.pitch * word_bytes, 0, to.pitch * word_bytes, 0);
        });
    }

private:
    template <typename Work>
    void run(std::string_view action, Work work) {
        attempt(action, [&] {
            work();
            queue_.finish();
        });
    }

    const cl::CommandQueue& queue_;
    std::size_t words_;
    cl::Buffer buffer_;
};

class OpenClProbes final : public Probes {
public:
    OpenClProbes(const Context& context, RayPrograms& programs) : context_(context), programs_(programs) {}

    std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) override {
        return attempt("allocating a buffer", [&] { return std::make_unique<WordBuffer>(context_, words); });
    }

    double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) override {
        return attempt("incrementing", [&] {
            Kernel kernel = own_kernel("increment");
            kernel.pass(static_cast<WordBuffer&>(buffer).get());
            for (const std::size_t words : {rows.first, rows.pitch, rows.width, rows.height})
                kernel.pass(static_cast<cl_uint>(words));
            return time(kernel.pass(amount), {{rows.width, rows.height, 1}, probe_group});
        });
    }

    double matmul(int side, std::span<const float> left, std::span<const float> right,
                  std::span<float> product) override {
        return attempt("multiplying matrices", [&] {
            const auto count = static_cast<std::size_t>(side);
            const std::size_t texels = (count + 3) / 4;
            const std::size_t pitch = (texels / block_width + 1) * block_width;
            const std::array factors{matrix(count, texels, left), matrix(count, texels, right)};
            const cl::Buffer rows = context_.allocate(4 * texels * pitch * sizeof(cl_float4), "a matrix");
            const double milliseconds =
                time(own_kernel("matmul").pass(factors[0], factors[1], static_cast<cl_int>(texels), rows,
                                               static_cast<cl_int>(pitch)),
                     {{texels, texels, 1}, probe_group});
            context_.queue().enqueueReadBufferRect(rows, CL_TRUE, Size3{}, Size3{},
                                                   Size3{count * sizeof(float), count, 1}, pitch * sizeof(cl_float4), 0,
                                                   0, 0, product.data());
            return milliseconds;
        });
    }

    double filter(const DeviceVolume& volume, const rays::Frame& frame, std::span<const glm::vec4> positions,
                  std::span<float> values) override {
        return attempt("filtering", [&] {
            const auto& layer = static_cast<const OpenClVolume&>(volume);
            const cl::Buffer settings = buffer_of(frame_bytes(frame, 1));
            const cl::Buffer places = buffer_of(std::as_bytes(positions));
            const cl::Buffer results = context_.allocate(values.size_bytes(), "a test buffer");
            Kernel& kernel = programs_.call({.kernels = Variant::Kernels::filter}, "filter");
            layer.pass_layer(kernel.pass(settings));
            const double milliseconds = time(kernel.pass(places, results, static_cast<cl_uint>(values.size())),
                                             {{values.size(), 1, 1}, {128, 1, 1}});
            context_.queue().enqueueReadBuffer(results, CL_TRUE, 0, values.size_bytes(), values.data());
            return milliseconds;
        });
    }

    std::vector<RoundTrip> round_trips(std::span<const std::uint32_t> words) override {
        return make_round_trips(context_, words);
    }

private:
    Kernel own_kernel(const char* name) {
        if (!program_)
            program_ = context_.build(std::string(embedded::opencl_probes()),
                                      context_.uses_images() ? "-DIMAGES=1" : "-DIMAGES=0");
        return {*program_, name, context_.device()};
    }

    [[nodiscard]] double time(const Kernel& kernel, const Kernel::Range& range) const {
        const cl::Event done = kernel.launch(context_.queue(), range);
        wait_for(done);
        return milliseconds_of(done);
    }

    [[nodiscard]] cl::Buffer buffer_of(std::span<const std::byte> bytes) const {
        return ReusedBuffer().assign(context_, bytes, "a test buffer");
    }

    /// As probes.cl reads it.
    [[nodiscard]] cl::Memory matrix(std::size_t side, std::size_t texels, std::span<const float> entries) const {
        const std::size_t padded_side = 4 * texels;
        std::vector<float> padded(padded_side * padded_side);
        for (std::size_t row = 0; row < side; ++row)
            std::ranges::copy(entries.subspan(row * side, side), &padded[row * padded_side]);
        if (!context_.uses_images()) return buffer_of(std::as_bytes(std::span(padded)));
        cl::Image2D image(context_.handle(), CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, texels, padded_side);
        context_.queue().enqueueWriteImage(image, CL_TRUE, Size3{}, Size3{texels, padded_side, 1}, 0, 0, padded.data());
        return image;
    }

    const Context& context_;
    RayPrograms& programs_;
    std::optional<cl::Program> program_;
};

}  // namespace

std::unique_ptr<Probes> make_probes(const Context& context, RayPrograms& programs) {
    return std::make_unique<OpenClProbes>(context, programs);
}

}  // namespace raylume::opencl
