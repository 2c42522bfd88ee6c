#pragma once
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <optional>
#include <random>
#include <thread>

#include "scene/error.h"
#include "scene/host_budget.h"
#include "tests/io/volume_samples.h"

/// For volumes that are read on demand.
namespace raylume::sample {

/// Sets the host's budget and a cache folder of its own, while it lives.
class SmallBudget {
public:
    explicit SmallBudget(std::uint64_t bytes) {
        if (const char* earlier = std::getenv("XDG_CACHE_HOME")) earlier_ = earlier;
        setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
        set_host_budget(bytes);
    }
    SmallBudget(const SmallBudget&) = delete;
    SmallBudget& operator=(const SmallBudget&) = delete;
    ~SmallBudget() {
        set_host_budget(std::nullopt);
        earlier_ ? setenv("XDG_CACHE_HOME", earlier_->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
    }

    [[nodiscard]] bool used_the_disk() const { return std::filesystem::exists(cache / "raylume"); }

    ScratchFolder cache;

private:
    std::optional<std::string> earlier_;
};

inline std::ptrdiff_t open_descriptors() { return std::distance(std::filesystem::directory_iterator("/dev/fd"), {}); }

inline std::vector<std::byte> voxels_in(const Source& source, const VoxelRegion& region) {
    std::vector<std::byte> bytes(static_cast<std::size_t>(voxel_count(region.size)) * size_of(source->info().type));
    source->read(region, bytes);
    return bytes;
}

inline VoxelRegion random_box(const VolumeInfo& info, std::mt19937& random) {
    const auto below = [&](std::int64_t limit) { return static_cast<std::int64_t>(random()) % limit; };
    VoxelRegion box{.channel = below(info.channels), .frame = below(info.frames)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t whole = info.size.at(axis);
        box.size.at(axis) = std::array{std::int64_t{1}, whole, 1 + below(whole), 1 + below(whole)}.at(random() % 4);
        box.first.at(axis) = below(whole - box.size.at(axis) + 1);
    }
    return box;
}

/// Reads seeded boxes from several threads at once.
inline testing::AssertionResult same_in_any_box(const Source& got, const Source& expected) {
    if (got->info().size != expected->info().size || got->info().type != expected->info().type) {
        return testing::AssertionFailure() << "the size or type differs";
    }
    std::atomic<int> wrong = 0;
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (unsigned seed = 0; seed < 3; ++seed) {
        threads.emplace_back([&, seed] {
            std::mt19937 random(seed);
            for (int i = 0; i < 10; ++i) {
                const VoxelRegion box = random_box(expected->info(), random);
                if (voxels_in(got, box) != voxels_in(expected, box)) ++wrong;
            }
        });
    }
    threads.clear();
    return wrong == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << wrong << " boxes differ";
}

inline testing::AssertionResult fails_at(const Source& source, const Extent& index, std::string_view text) {
    try {
        value_at(source, index);
    } catch (const FileError& error) {
        if (std::string_view(error.what()).find(text) != std::string_view::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message is: " << error.what();
    }
    return testing::AssertionFailure() << "it was read";
}

}  // namespace raylume::sample
