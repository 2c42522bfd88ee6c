#pragma once

namespace raylume::viewer {

/// A bar under the picture, as wide as it is.
class Strip {
public:
    virtual ~Strip() = default;

    /// In ems. It is 0 while there is nothing to show.
    [[nodiscard]] virtual float height() const = 0;
    virtual void draw() = 0;
};

}  // namespace raylume::viewer
