#pragma once
#include <glm/vec2.hpp>
#include <memory>

#include "render/bricks/growing_code.h"
#include "render/bricks/pool_plan.h"
#include "scene/error.h"
#include "scene/pyramid.h"

namespace raylume::bricks {

struct BrickKey {
    int level = 0;
    Extent index{};

    auto operator<=>(const BrickKey&) const = default;
};

struct Brick {
    Seen seen;
    std::unique_ptr<std::byte[]> texels;  ///< A slot's worth. Null if it could not be read, or outgrew the code.
    std::vector<glm::vec2> cell_ranges;   ///< As widened_range in render/rays/guide.h gives them.
    conversion::Range fetched;
    bool even = false;                ///< All its texels are the same.
    bool rough = false;               ///< Its level is still being built.
    std::optional<FileError> damage;  ///< With texels, only the border was hit, and repeats the brick's own faces.
    bool lost = false;
};

/// Reads the bricks of one channel and frame with one code. Many threads may use it at once.
struct BrickReader {
    Levels levels;
    BrickShape shape;
    GrowingCode code;
    std::int64_t channel = 0;
    std::int64_t frame = 0;

    [[nodiscard]] int channels() const { return code.code().format() == TexelFormat::rgba8 ? 3 : 1; }
    [[nodiscard]] std::size_t texel_bytes() const { return size_of(code.code().format()); }

    [[nodiscard]] Brick read(const BrickKey& key) const;

    /// What read() would give if all the voxels were one stored value, or NaN, but with a single texel and no cells.
    [[nodiscard]] Brick read_even(const StoredBounds& bounds) const;

private:
    [[nodiscard]] Brick read_with_margin(const BrickKey& key, const Extent& margin) const;
};

}  // namespace raylume::bricks
