#include "render/gl/gl_probes.h"

#include <algorithm>

#include "render/gl/gl_volume.h"
#include "scene/error.h"

namespace raylume::gl {
namespace {

constexpr std::size_t word = sizeof(std::uint32_t);

GLintptr bytes_in(std::size_t words) { return static_cast<GLintptr>(words * word); }

class GlProbeBuffer final : public ProbeBuffer {
public:
    GlProbeBuffer(Context& context, std::size_t words)
        : context_(context), buffer_(context, words * word, "allocating a test buffer") {}

    [[nodiscard]] const Buffer& buffer() const { return buffer_; }

    void write(std::span<const std::uint32_t> words) override {
        finish("writing a buffer", [&] { buffer_.write(std::as_bytes(words)); });
    }

    void read(std::span<std::uint32_t> words) override {
        finish("reading a buffer", [&] { buffer_.read(std::as_writable_bytes(words)); });
    }

    void map(const std::function<void(std::span<std::uint32_t>)>& use) override {
        finish("mapping a buffer", [&] {
            void* mapped = glMapBuffer(GL_COPY_WRITE_BUFFER, GL_READ_WRITE);
            check("mapping a buffer");
            use({static_cast<std::uint32_t*>(mapped), buffer_.bytes() / word});
            glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
            if (glUnmapBuffer(GL_COPY_WRITE_BUFFER) == GL_FALSE) throw DeviceError("a mapped buffer lost its content");
        });
    }

    void fill(std::size_t first, std::size_t count, std::uint8_t byte) override {
        const std::uint32_t pattern = byte * 0x01010101U;
        finish("filling a buffer", [&] {
            glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, bytes_in(first), bytes_in(count), GL_RED_INTEGER,
                                 GL_UNSIGNED_INT, &pattern);
        });
    }

    void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) override {
        copy_rows(source, {.first = from, .width = count, .height = 1}, {.first = to, .width = count, .height = 1});
    }

    /// OpenGL has no rectangular copy between buffers.
    void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) override {
        finish("copying between buffers", [&] {
            glBindBuffer(GL_COPY_READ_BUFFER, static_cast<const GlProbeBuffer&>(source).buffer_.name());
            for (std::size_t row = 0; row < from.height; ++row) {
                glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, bytes_in(from.first + row * from.pitch),
                                    bytes_in(to.first + row * to.pitch), bytes_in(from.width));
            }
        });
    }

private:
    /// `work` finds the buffer bound to GL_COPY_WRITE_BUFFER.
    void finish(std::string_view action, const std::function<void()>& work) const {
        context_.run([&] {
            glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
            glBindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
            work();
            glFinish();
            check(action);
        });
    }

    Context& context_;
    Buffer buffer_;
};

class GlProbes final : public Probes {
public:
    explicit GlProbes(Workshop& workshop) : workshop_(workshop), context_(workshop.context) {}

    std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) override {
        std::unique_ptr<ProbeBuffer> buffer;
        context_.run([&] { buffer = std::make_unique<GlProbeBuffer>(context_, words); });
        return buffer;
    }

    double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) override {
        double milliseconds = 0;
        context_.run([&] {
            workshop_.programs.use(Probe::increment);
            glUniform1ui(AMOUNT_UNIFORM, amount);
            milliseconds = launch(static_cast<GlProbeBuffer&>(buffer).buffer(), rows);
        });
        return milliseconds;
    }

    double matmul(int side, std::span<const float> left, std::span<const float> right,
                  std::span<float> product) override {
        const auto width = static_cast<std::size_t>(side);
        const WordRows rows{.pitch = width + block_width, .width = width, .height = width};
        std::vector<float> padded(rows.pitch * rows.height);
        double milliseconds = 0;
        context_.run([&] {
            const std::array factors{make_matrix(side, left), make_matrix(side, right)};
            const Buffer result(context_, padded.size() * word, "allocating the product");
            factors[0].bind(LEFT_UNIT);
            factors[1].bind(RIGHT_UNIT);
            workshop_.programs.use(Probe::matmul);
            milliseconds = launch(result, rows);
            result.read(std::as_writable_bytes(std::span(padded)));
            check("reading the product");
        });
        for (std::size_t row = 0; row < rows.height; ++row) {
            std::copy_n(&padded[row * rows.pitch], width, &product[row * width]);
        }
        return milliseconds;
    }

    double filter(const DeviceVolume& volume, const rays::Frame& frame, std::span<const glm::vec4> positions,
                  std::span<float> values) override {
        double milliseconds = 0;
        context_.run([&] {
            const Buffer places(context_, positions.size_bytes(), "allocating the positions");
            const Buffer result(context_, values.size_bytes(), "allocating the samples");
            places.write(std::as_bytes(positions));
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, POSITION_STORE, places.name());
            workshop_.set_frame({frame, {static_cast<const GlVolume&>(volume).bind(0)}});
            workshop_.programs.use(Probe::filter);
            milliseconds = launch(result, {.width = positions.size(), .height = 1});
            result.read(std::as_writable_bytes(values));
            check("reading the samples");
        });
        return milliseconds;
    }

private:
    Texture make_matrix(int side, std::span<const float> numbers) {
        Texture matrix(context_, GL_TEXTURE_2D, {GL_R32F, word}, {side, side, 1}, GL_NEAREST, "allocating a matrix");
        matrix.write(numbers.data(), GL_RED, GL_FLOAT, {}, matrix.size());
        return matrix;
    }

    double launch(const Buffer& result, const WordRows& rows) {
        const glm::ivec3 group(block_width, block_height, 1);
        const glm::ivec3 size(rows.width, rows.height, 1);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, RESULT_STORE, result.name());
        glUniform2i(ROWS_UNIFORM, static_cast<GLint>(rows.first), static_cast<GLint>(rows.pitch));
        // Drivers finish compiling at the first launch, so that one has nothing to do.
        glUniform2i(EXTENT_UNIFORM, 0, 0);
        dispatch(group, group);
        glUniform2i(EXTENT_UNIFORM, size.x, size.y);
        const double milliseconds = workshop_.timed_dispatch(size, group);
        check("running a test kernel");
        return milliseconds;
    }

    Workshop& workshop_;
    Context& context_;
};

}  // namespace

std::unique_ptr<Probes> make_gl_probes(Workshop& workshop) { return std::make_unique<GlProbes>(workshop); }

}  // namespace raylume::gl
