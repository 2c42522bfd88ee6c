#include "io/formats/vti_payload.h"

#include <fmt/core.h>
#include <lz4.h>
#include <lzma.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/decompress.h"
#include "io/bulk/header_text.h"
#include "scene/error.h"

namespace raylume {
namespace {

using Decode = void (*)(std::span<const std::byte> compressed, std::span<std::byte> out);

void decode_lz4(std::span<const std::byte> compressed, std::span<std::byte> out) {
    if (std::max(compressed.size(), out.size()) > LZ4_MAX_INPUT_SIZE ||
        LZ4_decompress_safe(reinterpret_cast<const char*>(compressed.data()), reinterpret_cast<char*>(out.data()),
                            static_cast<int>(compressed.size()), static_cast<int>(out.size())) != std::ssize(out)) {
        throw Error("the LZ4 data is damaged");
    }
}

void decode_lzma(std::span<const std::byte> compressed, std::span<std::byte> out) {
    std::uint64_t memory_limit = 1U << 28U;
    std::size_t consumed = 0;
    std::size_t produced = 0;
    const lzma_ret status = lzma_stream_buffer_decode(
        &memory_limit, 0, nullptr, reinterpret_cast<const std::uint8_t*>(compressed.data()), &consumed,
        compressed.size(), reinterpret_cast<std::uint8_t*>(out.data()), &produced, out.size());
    if (status != LZMA_OK || produced != out.size()) throw Error("the LZMA data is damaged");
}

Decode decoder_named(std::string_view compressor) {
    if (compressor == "vtkZLibDataCompressor") return inflate_buffer;
    if (compressor == "vtkLZ4DataCompressor") return decode_lz4;
    if (compressor == "vtkLZMADataCompressor") return decode_lzma;
    throw Error(fmt::format("the compressor {} is not supported", header_text::quote(compressor)));
}

std::uint64_t read_word(ByteStream& stream, const VtiWrapping& wrapping) {
    std::string word(wrapping.word_bytes, '\0');
    stream.read(std::as_writable_bytes(std::span(word)));
    return word.size() == 8 ? number_at<std::uint64_t>(word, 0, wrapping.byte_order)
                            : number_at<std::uint32_t>(word, 0, wrapping.byte_order);
}

Error wrong_length(std::uint64_t bytes) {
    return Error{fmt::format("the array's stated length is not the {} bytes that its extent and type call for", bytes)};
}

class BlockStream final : public ByteStream {
public:
    BlockStream(std::unique_ptr<ByteStream> stored, const VtiWrapping& wrapping, std::uint64_t bytes)
        : stored_(std::move(stored)), decode_(decoder_named(wrapping.compressor)), bytes_(bytes) {
        const std::uint64_t blocks = read_word(*stored_, wrapping);
        block_bytes_ = std::min(read_word(*stored_, wrapping), bytes);
        const std::uint64_t last = read_word(*stored_, wrapping);
        if (block_bytes_ == 0 || blocks != (bytes + block_bytes_ - 1) / block_bytes_ ||
            (blocks - 1) * block_bytes_ + (last == 0 ? block_bytes_ : last) != bytes) {
            throw wrong_length(bytes);
        }
        if (!fits_in_memory(block_bytes_)) throw Error("one compressed block is larger than this computer's memory");
        for (std::uint64_t i = 0; i < blocks; ++i) {
            const std::uint64_t length = read_word(*stored_, wrapping);
            if (length > wrapping.file_size - starts_.back()) throw Error("the compressed data is truncated");
            constexpr std::uint64_t best_ratio = 8192;  // LZMA comes nearest, on zeros.
            if (std::min(block_bytes_, bytes - i * block_bytes_) / best_ratio > length) {
                throw Error("the compressed data is truncated: a block is too short for its voxels");
            }
            starts_.push_back(starts_.back() + length);
        }
    }

    std::size_t read_some(std::span<std::byte> out) override {
        std::size_t done = 0;
        while (done < out.size() && (!ready_.empty() || decode_batch())) {
            const std::size_t length = std::min(ready_.size(), out.size() - done);
            std::memcpy(out.data() + done, ready_.data(), length);
            ready_ = ready_.subspan(length);
            done += length;
        }
        return done;
    }

private:
    bool decode_batch() {
        constexpr std::uint64_t batch_bytes = 8U << 20U;
        const std::size_t first = next_block_;
        next_block_ = std::min(first + std::max<std::size_t>(batch_bytes / block_bytes_, 1), starts_.size() - 1);
        if (next_block_ == first) return false;
        compressed_.resize(starts_[next_block_] - starts_[first]);
        stored_->read(compressed_);
        decoded_.resize(std::min(next_block_ * block_bytes_, bytes_) - first * block_bytes_);
        ready_ = decoded_;
        tbb::parallel_for(first, next_block_, [&](std::size_t block) {
            const std::span<std::byte> rest = ready_.subspan((block - first) * block_bytes_);
            decode_(
                std::span(compressed_).subspan(starts_[block] - starts_[first], starts_[block + 1] - starts_[block]),
                rest.first(std::min(rest.size(), block_bytes_)));
        });
        return true;
    }

    std::unique_ptr<ByteStream> stored_;
    Decode decode_;
    std::uint64_t bytes_;
    std::uint64_t block_bytes_ = 0;
    std::vector<std::uint64_t> starts_{0};  ///< Of each compressed block, and of the end.
    std::size_t next_block_ = 0;
    std::vector<std::byte> compressed_;
    std::vector<std::byte> decoded_;
    std::span<std::byte> ready_;
};

}  // namespace

std::unique_ptr<ByteStream> unwrap_vti_array(std::unique_ptr<ByteStream> stored, const VtiWrapping& wrapping,
                                             std::uint64_t bytes) {
    if (!wrapping.compressor.empty()) return std::make_unique<BlockStream>(std::move(stored), wrapping, bytes);
    // A count of 32 bits wraps round past 4 GiB.
    const std::uint64_t expected = wrapping.word_bytes == 4 ? bytes & UINT32_MAX : bytes;
    if (read_word(*stored, wrapping) < expected) throw wrong_length(bytes);
    return stored;
}

}  // namespace raylume
