#pragma once
#include "io/json_field.h"
#include "io/json_text.h"
#include "scene/annotations.h"

namespace raylume {

inline constexpr std::size_t most_rulers = 1000;
inline constexpr std::size_t most_captions = 32;
inline constexpr std::size_t longest_caption = 1000;  ///< In bytes.
inline constexpr double least_caption_size = 0.2;
inline constexpr double greatest_caption_size = 10;

Annotations read_annotations(const JsonField& field);
Json annotations_json(const Annotations& annotations);

/// Adds those of another input, as far as the limits allow.
void add_annotations(Annotations& annotations, const Annotations& more);

}  // namespace raylume
