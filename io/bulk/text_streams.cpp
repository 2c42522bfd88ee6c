#include "io/bulk/text_streams.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "io/bulk/header_text.h"
#include "io/bulk/text_reader.h"
#include "scene/error.h"

namespace raylume {
namespace {

template <typename Voxel>
std::optional<Voxel> parse_voxel(std::string_view word) {
    if constexpr (std::is_integral_v<Voxel>) {
        Voxel voxel = 0;
        const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), voxel);
        if (failure == std::errc{} && end == word.data() + word.size()) return voxel;
        // Whole numbers also come as 1.0 or 1e+03.
        using Limits = std::numeric_limits<Voxel>;
        const auto real = header_text::to_real(word);
        if (real && *real == std::trunc(*real) && *real >= static_cast<double>(Limits::min()) &&
            *real < std::ldexp(1.0, Limits::digits)) {
            return static_cast<Voxel>(*real);
        }
    } else if constexpr (std::is_floating_point_v<Voxel>) {
        if (const auto real = header_text::to_real(word)) return static_cast<Voxel>(*real);
    }
    return std::nullopt;
}

class NumberStream final : public ByteStream {
public:
    NumberStream(std::unique_ptr<ByteStream> text, VoxelType type) : text_(std::move(text)), type_(type) {}

    std::size_t read_some(std::span<std::byte> out) override {
        return visit_type(type_, [&]<typename Voxel>(Voxel) {
            std::size_t done = 0;
            for (; done + sizeof(Voxel) <= out.size(); done += sizeof(Voxel)) {
                const std::string_view word = next_word();
                if (word.empty()) break;
                const std::optional<Voxel> voxel = parse_voxel<Voxel>(word);
                if (!voxel) {
                    throw Error(fmt::format("the data holds {}, which is not a number of type {}",
                                            header_text::quote(word), name_of(type_)));
                }
                std::memcpy(out.data() + done, &*voxel, sizeof(Voxel));
            }
            return done;
        });
    }

    // Decimal commas, or sizes that are too small, would otherwise give a wrong picture without a word.
    void finish() override {
        if (header_text::to_real(next_word())) throw Error("the data holds more numbers than the header describes");
    }

private:
    /// In XML, a tag may follow the last number directly.
    std::string_view next_word() {
        if (at_tag_) return {};
        const std::string_view word = text_.word();
        const std::size_t tag = word.find('<');
        at_tag_ = tag != std::string_view::npos;
        return word.substr(0, tag);
    }

    TextReader text_;
    VoxelType type_;
    bool at_tag_ = false;
};

/// Decodes text in which each character stands for a few bits.
class DigitStream final : public ByteStream {
public:
    DigitStream(std::unique_ptr<ByteStream> text, std::string_view name, unsigned digit_bits,
                std::initializer_list<std::string_view> alphabets)
        : text_(std::move(text)), name_(name), digit_bits_(digit_bits) {
        meaning_.fill(invalid);
        for (const char letter : header_text::blanks) meaning_.at(static_cast<unsigned char>(letter)) = blank;
        meaning_['='] = padding;
        meaning_['<'] = end;
        for (const std::string_view alphabet : alphabets) {
            std::uint8_t value = 0;
            for (const char letter : alphabet) meaning_.at(static_cast<unsigned char>(letter)) = value++;
        }
    }

    std::size_t read_some(std::span<std::byte> out) override {
        std::size_t done = 0;
        while (done < out.size()) {
            if (next_ == filled_) {
                next_ = 0;
                filled_ = text_->read_some(buffer_);
                if (filled_ == 0) break;
            }
            const std::uint8_t digit = meaning_[std::to_integer<std::size_t>(buffer_[next_])];
            if (digit == end) break;
            if (digit == invalid) throw Error(fmt::format("the data holds a character that is not {}", name_));
            ++next_;
            if (digit == padding) bit_count_ = 0;
            if (digit >= blank) continue;
            bits_ = bits_ << digit_bits_ | digit;
            bit_count_ += digit_bits_;
            if (bit_count_ < 8) continue;
            bit_count_ -= 8;
            out[done++] = static_cast<std::byte>(bits_ >> bit_count_);
        }
        return done;
    }

private:
    enum : std::uint8_t { blank = 64, padding = 65, end = 66, invalid = 67 };

    std::unique_ptr<ByteStream> text_;
    std::string_view name_;
    unsigned digit_bits_;
    std::array<std::uint8_t, 256> meaning_{};
    std::vector<std::byte> buffer_ = std::vector<std::byte>(1U << 16U);
    std::size_t next_ = 0;
    std::size_t filled_ = 0;
    unsigned bits_ = 0;
    unsigned bit_count_ = 0;
};

}  // namespace

std::unique_ptr<ByteStream> number_stream(std::unique_ptr<ByteStream> text, VoxelType type) {
    return std::make_unique<NumberStream>(std::move(text), type);
}

std::unique_ptr<ByteStream> hex_stream(std::unique_ptr<ByteStream> text) {
    const std::initializer_list<std::string_view> alphabets{"0123456789abcdef", "0123456789ABCDEF"};
    return std::make_unique<DigitStream>(std::move(text), "hexadecimal", 4, alphabets);
}

std::unique_ptr<ByteStream> base64_stream(std::unique_ptr<ByteStream> text) {
    const std::initializer_list<std::string_view> alphabets{
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"};
    return std::make_unique<DigitStream>(std::move(text), "base64", 6, alphabets);
}

}  // namespace raylume
