#pragma once
#include <functional>
#include <memory>

#include "io/imaging/plane_set.h"

namespace raylume {

/// A rectangle of a picture, and where each of its samples goes.
struct PlanePart {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t row_bytes = 0;       ///< From one row of a sample to the next.
    std::vector<std::byte*> samples;  ///< Null for one that is not wanted, which only raw pictures are asked for.
};

/// Decodes pictures for one thread, and may keep a file open from one to the next.
class PlaneDecoder {
public:
    virtual ~PlaneDecoder() = default;

    /// A picture that states no tile size is always asked for whole. Throws FileError.
    virtual void decode(const PlaneSet& set, const Plane& plane, const PlanePart& part) = 0;
};

using MakePlaneDecoder = std::function<std::unique_ptr<PlaneDecoder>()>;

}  // namespace raylume
