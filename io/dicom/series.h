#pragma once
#include <span>

#include "io/dicom/instance.h"

namespace raylume::dicom {

/// One frame of one file.
struct Picture {
    const Instance* instance = nullptr;
    std::size_t index = 0;

    [[nodiscard]] const Frame& frame() const { return instance->frames[index]; }
};

/// Pictures that can form one volume. What DICOM calls a series may be several of these.
struct Series {
    std::string id;
    std::vector<Picture> pictures;

    [[nodiscard]] const Instance& instance() const { return *pictures.front().instance; }
    [[nodiscard]] const Frame& frame() const { return pictures.front().frame(); }
};

/// Groups pictures by series, size, spacing and orientation. Of several copies of a file, the first that is whole
/// counts.
std::vector<Series> group_into_series(std::span<const Instance> instances);

/// True if the pictures of both lie in parallel planes, or neither says how they lie.
bool are_parallel(const Frame& a, const Frame& b);

}  // namespace raylume::dicom
