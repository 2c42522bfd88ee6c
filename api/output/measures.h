#pragma once
// Numbers as they are written on a picture.
#include <string>
#include <vector>

#include "scene/scene.h"

namespace raylume {

/// The largest of 1, 2 and 5 times a power of ten that is at most `most`, which is positive.
double round_below(double most);

/// Such as "mm". Empty if the data names none.
std::string length_unit_of(const Scene& scene);

/// Such as "12.35 mm".
std::string length_text(const Scene& scene, double length);

struct Tick {
    double share = 0;  ///< Of the way from `low` to `high`.
    std::string text;
};

/// The round values in a range, at most `most` of them.
std::vector<Tick> round_ticks(double low, double high, int most);

/// With a true minus sign.
std::string number_text(double value, int digits = 4);

}  // namespace raylume
