#pragma once
#include <algorithm>

#include "render/device.h"

namespace raylume::cpu {

class CpuStore final : public DeviceStore {
public:
    explicit CpuStore(std::size_t bytes) : memory_(std::make_unique_for_overwrite<std::byte[]>(bytes)), bytes_(bytes) {}

    void write(std::span<const std::byte> bytes, std::size_t offset) override {
        std::ranges::copy(bytes, data() + offset);
    }
    void read(std::span<std::byte> bytes, std::size_t offset) const override {
        std::copy_n(data() + offset, bytes.size(), bytes.data());
    }
    [[nodiscard]] std::size_t bytes() const override { return bytes_; }

    [[nodiscard]] std::byte* data() const { return memory_.get(); }

private:
    std::unique_ptr<std::byte[]> memory_;
    std::size_t bytes_;
};

}  // namespace raylume::cpu
