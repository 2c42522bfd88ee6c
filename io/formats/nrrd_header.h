#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raylume {

/// The lines of an NRRD header, sorted but not yet understood. Failures throw Error.
class NrrdHeader {
public:
    explicit NrrdHeader(const std::filesystem::path& path);

    /// A "field: value" line. The format lets names vary in letter case and blanks.
    [[nodiscard]] std::optional<std::string_view> field(std::string_view name) const;
    [[nodiscard]] std::string_view required(std::string_view name) const;

    /// A field's words, (vectors) or "strings", without the brackets and quotes. Empty if the field is absent.
    [[nodiscard]] std::vector<std::string> items(std::string_view name) const;

    /// A "key:=value" line.
    [[nodiscard]] std::optional<std::string_view> value(std::string_view key) const;

    /// The names that follow "data file: LIST".
    [[nodiscard]] const std::vector<std::string>& listed_files() const { return listed_files_; }

    /// Where attached data starts.
    [[nodiscard]] std::uint64_t length() const { return length_; }

private:
    [[nodiscard]] std::optional<std::string_view> missing_field() const;
    void add_line(std::string_view line);

    std::map<std::string, std::string, std::less<>> fields_;
    std::map<std::string, std::string, std::less<>> values_;
    std::vector<std::string> listed_files_;
    bool listing_ = false;
    std::uint64_t length_ = 0;
};

}  // namespace raylume
