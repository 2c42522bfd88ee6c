#include "io/bulk/decompress.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "scene/error.h"

namespace raylume {
namespace {

constexpr const char* damaged = "the compressed data is damaged";

/// Feeds a decoder, and joins the members of its stream.
class Decompressor : public ByteStream {
public:
    explicit Decompressor(std::unique_ptr<ByteStream> compressed) : compressed_(std::move(compressed)) {}

    std::size_t read_some(std::span<std::byte> out) final {
        std::size_t done = 0;
        while (done < out.size() && (in_member_ || next_member())) {
            if (input_.empty()) top_up();
            const std::size_t room = std::min<std::size_t>(out.size() - done, 1U << 30U);  // Decoders count in 32 bits.
            const Step step = decode(input_, out.subspan(done, room));
            input_ = input_.subspan(step.consumed);
            done += step.produced;
            in_member_ = !step.member_ended;
            if (in_member_ && step.consumed == 0 && step.produced == 0) {
                throw Error(input_.empty() ? "the compressed data is truncated" : damaged);
            }
        }
        return done;
    }

    void finish() final { skip(buffer_bytes); }

protected:
    struct Step {
        std::size_t consumed;
        std::size_t produced;
        bool member_ended;
    };

    /// Readies the decoder if a member starts here.
    virtual bool start_member(std::span<const std::byte> input, bool first) = 0;
    virtual Step decode(std::span<std::byte> input, std::span<std::byte> out) = 0;

private:
    static constexpr std::size_t buffer_bytes = 1U << 18U;

    bool next_member() {
        // ISA-L loses its place in a gzip header that arrives in two pieces.
        if (input_.size() < buffer_bytes / 2) top_up();
        in_member_ = start_member(input_, first_);
        if (first_ && !in_member_) {
            throw Error(input_.empty() ? "the compressed data is missing"
                                       : "the data is not compressed in the way that the header says");
        }
        first_ = false;
        return in_member_;
    }

    void top_up() {
        if (exhausted_) return;
        const std::span<std::byte> buffer(buffer_.get(), buffer_bytes);
        std::memmove(buffer.data(), input_.data(), input_.size());
        input_ = buffer.first(input_.size() + compressed_->read_some(buffer.subspan(input_.size())));
        exhausted_ = input_.size() < buffer_bytes;
    }

    std::unique_ptr<ByteStream> compressed_;
    std::unique_ptr<std::byte[]> buffer_ = std::make_unique_for_overwrite<std::byte[]>(buffer_bytes);
    std::span<std::byte> input_{buffer_.get(), 0};
    bool first_ = true;
    bool in_member_ = false;
    bool exhausted_ = false;
};

bool is_zlib(std::span<const std::byte> head) {
    if (head.size() < 2) return false;
    const auto method = std::to_integer<unsigned>(head[0]);
    return (method & 0x8FU) == 8 && (method * 256 + std::to_integer<unsigned>(head[1])) % 31 == 0;
}

class Inflater final : public Decompressor {
public:
    using Decompressor::Decompressor;

private:
    bool start_member(std::span<const std::byte> input, bool first) override {
        const bool gzip = is_gzip(input);
        if (!gzip && !(first && is_zlib(input))) return false;
        isal_inflate_init(&state_);
        state_.crc_flag = gzip ? ISAL_GZIP : ISAL_ZLIB;
        return true;
    }

    Step decode(std::span<std::byte> input, std::span<std::byte> out) override {
        state_.next_in = reinterpret_cast<std::uint8_t*>(input.data());
        state_.avail_in = static_cast<std::uint32_t>(input.size());
        state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
        state_.avail_out = static_cast<std::uint32_t>(out.size());
        if (isal_inflate(&state_) != ISAL_DECOMP_OK) throw Error(damaged);
        return {input.size() - state_.avail_in, out.size() - state_.avail_out, state_.block_state == ISAL_BLOCK_FINISH};
    }

    inflate_state state_{};
};

class Bzip2Decoder final : public Decompressor {
public:
    using Decompressor::Decompressor;
    ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&state_); }

private:
    bool start_member(std::span<const std::byte> input, bool /*first*/) override {
        if (input.size() < 3 || std::memcmp(input.data(), "BZh", 3) != 0) return false;
        BZ2_bzDecompressEnd(&state_);
        if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
        return true;
    }

    Step decode(std::span<std::byte> input, std::span<std::byte> out) override {
        state_.next_in = reinterpret_cast<char*>(input.data());
        state_.avail_in = static_cast<unsigned>(input.size());
        state_.next_out = reinterpret_cast<char*>(out.data());
        state_.avail_out = static_cast<unsigned>(out.size());
        const int status = BZ2_bzDecompress(&state_);
        if (status != BZ_OK && status != BZ_STREAM_END) throw Error(damaged);
        return {input.size() - state_.avail_in, out.size() - state_.avail_out, status == BZ_STREAM_END};
    }

    bz_stream state_{};
};

}  // namespace

bool is_gzip(std::span<const std::byte> head) {
    return head.size() >= 3 && std::memcmp(head.data(), "\x1F\x8B\x08", 3) == 0;
}

std::unique_ptr<ByteStream> inflate_stream(std::unique_ptr<ByteStream> compressed) {
    return std::make_unique<Inflater>(std::move(compressed));
}

std::unique_ptr<ByteStream> bzip2_stream(std::unique_ptr<ByteStream> compressed) {
    return std::make_unique<Bzip2Decoder>(std::move(compressed));
}

void inflate_buffer(std::span<const std::byte> compressed, std::span<std::byte> out) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decoder(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decoder) throw std::bad_alloc();
    const auto inflate = is_gzip(compressed) ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
    do {
        std::size_t consumed = 0;
        std::size_t produced = 0;
        if (inflate(decoder.get(), compressed.data(), compressed.size(), out.data(), out.size(), &consumed,
                    &produced) != LIBDEFLATE_SUCCESS) {
            throw Error("the compressed data is damaged, or not of the size that the header describes");
        }
        compressed = compressed.subspan(consumed);
        out = out.subspan(produced);
    } while (!out.empty());
}

}  // namespace raylume
