#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raylume {

class JsonField;

/// A JSON file that a person may have typed: comments are allowed, and size and nesting are limited.
class JsonFile {
public:
    static constexpr std::uintmax_t most_bytes = 256 << 20;
    static constexpr std::size_t deepest_nesting = 32;

    /// Throws FileError. What deserves only a warning is added to `warnings`, now and as fields are read.
    JsonFile(const std::filesystem::path& path, std::vector<std::string>& warnings);
    /// For what is in memory already. `path` is only what messages call it.
    JsonFile(std::filesystem::path path, std::string_view text, std::vector<std::string>& warnings);
    JsonFile(std::filesystem::path path, std::unique_ptr<nlohmann::json> root, std::vector<std::string>& warnings);
    JsonFile(const JsonFile&) = delete;
    JsonFile& operator=(const JsonFile&) = delete;
    ~JsonFile();

    [[nodiscard]] JsonField root() const;
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void warn(std::string_view cause) const;

private:
    std::filesystem::path path_;
    std::vector<std::string>& warnings_;
    std::size_t earlier_warnings_;
    std::unique_ptr<nlohmann::json> root_;
};

/// A value in a JsonFile. One of the wrong type or range is a FileError that names the file and the key.
class JsonField {
public:
    JsonField(const JsonFile& file, const nlohmann::json& value, std::string name)
        : file_(&file), value_(&value), name_(std::move(name)) {}

    /// An object's member. A null counts as absent.
    [[nodiscard]] std::optional<JsonField> find(std::string_view key) const;
    [[nodiscard]] JsonField at(std::string_view key) const;
    void warn_of_keys_other_than(std::initializer_list<std::string_view> known) const;

    [[nodiscard]] std::vector<JsonField> list(std::size_t most_items) const;
    /// A list of exactly `count` items, which `shape` describes: "[x, y, z]".
    [[nodiscard]] std::vector<JsonField> tuple(std::size_t count, std::string_view shape) const;

    /// For a key that may hold values of several types.
    [[nodiscard]] const nlohmann::json& value() const { return *value_; }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::string text() const;
    /// The place of the text among `names`, which are in lower case. The text's case does not matter.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

    [[nodiscard]] double number() const;
    [[nodiscard]] double number(double least, double greatest) const;
    [[nodiscard]] double positive() const;
    [[nodiscard]] double not_negative() const;
    [[nodiscard]] std::uint64_t whole(std::uint64_t greatest) const;

    /// Adds the warning "scene.json: 'camera.fov' `remark`".
    void warn(std::string_view remark) const;
    /// Reads "scene.json: 'camera.fov' `complaint`".
    [[noreturn]] void fail(std::string_view complaint) const;
    /// Reads "scene.json: 'camera.fov' must be `expected`, but is -1".
    [[noreturn]] void expected(std::string_view expected) const;

private:
    [[nodiscard]] std::string name_of(std::string_view key) const;

    const JsonFile* file_;
    const nlohmann::json* value_;
    std::string name_;
};

/// Replaces `setting` if the object has the key. `how` is a member of JsonField or a function of one.
template <typename Setting, typename How>
void read_optional(const JsonField& object, std::string_view key, Setting& setting, How how) {
    if (const std::optional<JsonField> field = object.find(key)) setting = std::invoke(how, *field);
}

}  // namespace raylume
