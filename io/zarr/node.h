#pragma once
#include <filesystem>
#include <optional>

#include "io/json_field.h"

namespace raylume::zarr {

/// The metadata of a group or an array, in either version of Zarr. Fields last as long as their node.
class Node {
public:
    explicit Node(std::filesystem::path folder);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// False for a folder that has no metadata.
    [[nodiscard]] bool exists() const { return exists_; }

    /// None for a group.
    [[nodiscard]] std::optional<JsonField> array() const;

    /// A user attribute. OME-Zarr 0.5 keeps its own under "ome", where this looks first.
    [[nodiscard]] std::optional<JsonField> attribute(std::string_view key) const;

private:
    std::filesystem::path folder_;
    bool exists_ = false;
    std::vector<std::string> ignored_warnings_;
    std::optional<JsonFile> version_3_;
    std::optional<JsonFile> version_2_array_;
    std::optional<JsonFile> version_2_attributes_;
};

/// The items of a list that may be absent.
std::vector<JsonField> items_of(const std::optional<JsonField>& list);

/// The text of a key that may be absent or empty.
std::string text_of(const JsonField& object, std::string_view key, std::string_view otherwise = "");

std::vector<std::int64_t> sizes_of(const JsonField& list);

}  // namespace raylume::zarr
