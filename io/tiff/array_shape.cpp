#include "io/tiff/array_shape.h"

#include <nlohmann/json.hpp>

#include "io/bulk/checks.h"
#include "io/imaging/axis_roles.h"
#include "io/json_field.h"
#include "io/python_json.h"
#include "scene/error.h"

namespace raylume::tiff {
namespace {

/// Null for any other text: a description is free.
nlohmann::json json_in(const std::string& description) {
    if (!description.starts_with('{') || description.size() > most_header_bytes) return {};
    try {
        std::vector<std::string> ignored_warnings;
        return JsonFile({}, quote_non_finite(description), ignored_warnings).root().value();
    } catch (const FileError&) {
        return {};
    }
}

}  // namespace

std::optional<StorageOrder> page_axes_from_shape(const std::string& description, const Page& model,
                                                 std::vector<std::string>& notes) {
    const nlohmann::json header = json_in(description);
    const auto shape = header.find("shape");
    if (shape == header.end() || !shape->is_array() ||
        !std::ranges::all_of(*shape, [](const nlohmann::json& size) { return size.is_number_unsigned(); })) {
        return std::nullopt;
    }
    auto sizes = shape->get<std::vector<std::int64_t>>();
    const auto named = header.find("axes");
    std::string names = named != header.end() && named->is_string() ? named->get<std::string>() : "";
    if (names.size() != sizes.size()) names.assign(sizes.size(), '?');

    // The last axes are those of a page.
    std::int64_t within_page = model.format.width * model.format.height * model.format.samples;
    for (; within_page > 1; sizes.pop_back()) {
        if (sizes.empty() || sizes.back() < 1 || within_page % sizes.back() != 0) return std::nullopt;
        within_page /= sizes.back();
    }
    std::vector<NamedAxis> axes;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const std::optional<AxisRole> role = role_named(names.substr(i, 1));
        const bool within = role == AxisRole::x || role == AxisRole::y;
        if (sizes[i] != 1) axes.push_back({within ? std::nullopt : role, sizes[i]});
    }
    return guess_axis_roles(axes, notes);
}

}  // namespace raylume::tiff
