#include "io/json_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "io/bulk/header_text.h"
#include "io/json_reading.h"
#include "scene/error.h"

namespace raylume {
namespace {

using nlohmann::json;

constexpr bool allow_comments = true;
constexpr std::size_t most_warnings = 20;
constexpr std::size_t longest_quotation = 200;

std::string shortened(std::string_view text) {
    return text.size() <= longest_quotation ? std::string(text)
                                            : fmt::format("{}...", text.substr(0, longest_quotation));
}

std::string dumped(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

/// Makes a key safe to print: control characters are escaped.
std::string printable(std::string_view key) {
    const std::string quoted = dumped(key);
    return shortened(std::string_view(quoted).substr(1, quoted.size() - 2));
}

/// Checks syntax, nesting and repeated keys before anything is built.
class SyntaxCheck final : public nlohmann::json_sax<json> {
public:
    /// With `only_nesting` it stops in silence at any other fault, such as the end of a text that is not yet whole.
    SyntaxCheck(const JsonFile& file, bool only_nesting) : file_(file), only_nesting_(only_nesting) {}

    void pass_over(std::string_view text) {
        json::sax_parse(text, this, json::input_format_t::json, true, allow_comments);
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (!keys_.back().insert(name).second) {
            file_.warn(fmt::format("the key '{}' is given twice, and the last one counts", printable(name)));
        }
        return true;
    }

    bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const json::exception& error) override {
        if (only_nesting_) return false;
        const std::string_view message = error.what();  // Starts with "[json.exception.NAME] ".
        throw FileError(file_.path(), "is not valid JSON: " + shortened(message.substr(message.find(' ') + 1)));
    }

private:
    bool enter() {
        if (keys_.size() == JsonFile::deepest_nesting) {
            throw FileError(file_.path(), fmt::format("is nested more than {} levels deep", JsonFile::deepest_nesting));
        }
        keys_.emplace_back();
        return true;
    }

    bool leave() {
        keys_.pop_back();
        return true;
    }

    const JsonFile& file_;
    bool only_nesting_;
    std::vector<std::set<std::string>> keys_;
};

}  // namespace

std::string read_json_text(const std::filesystem::path& path) {
    std::ifstream in(path, std::ios::binary);
    if (!in) throw FileError(path, std::generic_category().message(errno));
    std::string text;
    std::array<char, 1 << 16> piece{};
    std::error_code not_a_plain_file;
    const bool too_large =
        std::filesystem::file_size(path, not_a_plain_file) > JsonFile::most_bytes && !not_a_plain_file;
    while (in) {
        if (too_large || text.size() > JsonFile::most_bytes) {
            throw FileError(path, fmt::format("is larger than the limit of {} MiB", JsonFile::most_bytes >> 20U));
        }
        if (text.size() == 16 * piece.size()) {
            std::vector<std::string> ignored_warnings;
            const JsonFile named(path, std::unique_ptr<json>(), ignored_warnings);
            SyntaxCheck(named, true).pass_over(text);
        }
        in.read(piece.data(), piece.size());
        text.append(piece.data(), static_cast<std::size_t>(in.gcount()));
    }
    if (in.bad()) throw FileError(path, std::generic_category().message(errno));
    if (text.empty()) throw FileError(path, "the file is empty");
    return text;
}

JsonFile::JsonFile(const std::filesystem::path& path, std::vector<std::string>& warnings)
    : JsonFile(path, read_json_text(path), warnings) {}

JsonFile::JsonFile(std::filesystem::path path, std::unique_ptr<json> root, std::vector<std::string>& warnings)
    : path_(std::move(path)), warnings_(warnings), earlier_warnings_(warnings.size()), root_(std::move(root)) {}

JsonFile::JsonFile(std::filesystem::path path, std::string_view text, std::vector<std::string>& warnings)
    : JsonFile(std::move(path), std::unique_ptr<json>(), warnings) {
    SyntaxCheck(*this, false).pass_over(text);
    root_ = std::make_unique<json>(json::parse(text, nullptr, true, allow_comments));
}

JsonFile::~JsonFile() = default;

JsonField JsonFile::root() const { return {*this, *root_, ""}; }

void JsonFile::warn(std::string_view cause) const {
    const std::size_t given = warnings_.size() - earlier_warnings_;
    if (given > most_warnings) return;
    warnings_.push_back(
        fmt::format("{}: {}", path_.string(), given < most_warnings ? cause : "more warnings left out"));
}

std::string JsonField::name_of(std::string_view key) const {
    return name_.empty() ? std::string(key) : fmt::format("{}.{}", name_, key);
}

std::optional<JsonField> JsonField::find(std::string_view key) const {
    if (!value_->is_object()) expected("an object {...}");
    const auto member = value_->find(key);
    if (member == value_->end() || member->is_null()) return std::nullopt;
    return JsonField(*file_, *member, name_of(key));
}

JsonField JsonField::at(std::string_view key) const {
    std::optional<JsonField> member = find(key);
    if (!member) throw FileError(file_->path(), fmt::format("'{}' is missing", name_of(key)));
    return std::move(*member);
}

void JsonField::warn_of_keys_other_than(std::initializer_list<std::string_view> known) const {
    if (!value_->is_object()) expected("an object {...}");
    for (const auto& member : value_->items()) {
        if (std::ranges::find(known, member.key()) == known.end()) {
            file_->warn(fmt::format("the unknown key '{}' is ignored", name_of(printable(member.key()))));
        }
    }
}

std::vector<JsonField> JsonField::list(std::size_t most_items) const {
    if (!value_->is_array()) expected("a list [...]");
    if (value_->size() > most_items) fail(fmt::format("has {} items, but the limit is {}", value_->size(), most_items));
    std::vector<JsonField> items;
    items.reserve(value_->size());
    for (const json& item : *value_) items.emplace_back(*file_, item, fmt::format("{}[{}]", name_, items.size()));
    return items;
}

std::vector<JsonField> JsonField::tuple(std::size_t count, std::string_view shape) const {
    if (!value_->is_array() || value_->size() != count) expected(shape);
    return list(count);
}

bool JsonField::boolean() const {
    if (!value_->is_boolean()) expected("true or false");
    return value_->get<bool>();
}

std::string JsonField::text() const {
    if (!value_->is_string()) expected("text in quotes");
    std::string text = value_->get<std::string>();
    if (text.empty() || text.find('\0') != std::string::npos) expected("a name");
    return text;
}

std::size_t JsonField::choice(std::span<const std::string_view> names) const {
    const std::string name = value_->is_string() ? header_text::lower(value_->get<std::string>()) : "";
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) expected(fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
}

// JSON has no NaN, and the parser refuses a number that overflows, so every number is finite.
double JsonField::number() const {
    if (!value_->is_number()) expected("a number");
    return value_->get<double>();
}

double JsonField::number(double least, double greatest) const {
    if (number() < least || number() > greatest) expected(fmt::format("from {} to {}", least, greatest));
    return number();
}

double JsonField::positive() const {
    if (number() <= 0) expected("above 0");
    return number();
}

double JsonField::not_negative() const {
    if (number() < 0) expected("0 or more");
    return number();
}

std::uint64_t JsonField::whole(std::uint64_t greatest) const {
    constexpr double greatest_exact = 0x1p53;
    const bool is_whole = value_->is_number_unsigned() ||
                          (number() >= 0 && number() <= greatest_exact && number() == std::floor(number()));
    if (!is_whole || value_->get<std::uint64_t>() > greatest) {
        expected(greatest == 0 ? "0" : fmt::format("a whole number from 0 to {}", greatest));
    }
    return value_->get<std::uint64_t>();
}

void JsonField::warn(std::string_view remark) const { file_->warn(fmt::format("'{}' {}", name_, remark)); }

void JsonField::fail(std::string_view complaint) const {
    throw FileError(file_->path(),
                    name_.empty() ? fmt::format("the file {}", complaint) : fmt::format("'{}' {}", name_, complaint));
}

void JsonField::expected(std::string_view expected) const {
    fail(fmt::format("must be {}, but is {}", expected, shortened(dumped(*value_))));
}

}  // namespace raylume
