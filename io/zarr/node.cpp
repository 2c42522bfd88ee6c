#include "io/zarr/node.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "io/bulk/input_file.h"
#include "io/json_reading.h"
#include "io/python_json.h"
#include "scene/error.h"

namespace raylume::zarr {
namespace {

std::string read_metadata(const std::filesystem::path& path) {
    // Unlike a scene it is never a pipe, which would be waited for.
    return InputFile(path).size() == 0 ? "" : quote_non_finite(read_json_text(path));
}

}  // namespace

Node::Node(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::error_code ignored;
    const auto read = [&](const char* name, std::optional<JsonFile>& file) {
        if (std::filesystem::exists(folder_ / name, ignored))
            file.emplace(folder_ / name, read_metadata(folder_ / name), ignored_warnings_);
    };
    read("zarr.json", version_3_);
    if (!version_3_) {
        read(".zarray", version_2_array_);
        read(".zattrs", version_2_attributes_);
    }
    exists_ = version_3_ || version_2_array_ || version_2_attributes_ ||
              std::filesystem::exists(folder_ / ".zgroup", ignored);
}

std::optional<JsonField> Node::array() const {
    if (version_2_array_) return version_2_array_->root();
    if (version_3_ && text_of(version_3_->root(), "node_type") == "array") return version_3_->root();
    return std::nullopt;
}

std::optional<JsonField> Node::attribute(std::string_view key) const {
    std::optional<JsonField> attributes;
    if (version_3_) attributes = version_3_->root().find("attributes");
    if (version_2_attributes_) attributes = version_2_attributes_->root();
    if (!attributes) return std::nullopt;
    if (const std::optional<JsonField> ome = attributes->find("ome"); ome && ome->find(key)) return ome->find(key);
    return attributes->find(key);
}

std::vector<JsonField> items_of(const std::optional<JsonField>& list) {
    return list ? list->list(std::numeric_limits<std::size_t>::max()) : std::vector<JsonField>{};
}

std::string text_of(const JsonField& object, std::string_view key, std::string_view otherwise) {
    const std::optional<JsonField> field = object.find(key);
    const bool unstated = !field || (field->value().is_string() && field->value().get<std::string>().empty());
    return unstated ? std::string(otherwise) : field->text();
}

std::vector<std::int64_t> sizes_of(const JsonField& list) {
    constexpr std::size_t most_axes = 32;
    std::vector<std::int64_t> sizes;
    for (const JsonField& size : list.list(most_axes)) {
        sizes.push_back(static_cast<std::int64_t>(size.whole(std::numeric_limits<std::int64_t>::max())));
    }
    return sizes;
}

}  // namespace raylume::zarr
