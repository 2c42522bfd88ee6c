#pragma once
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcitem.h>

#include <optional>
#include <string>
#include <vector>

namespace raylume::dicom {

/// The attributes of a data set or sequence item, which may be absent. Whatever is missing or malformed reads as empty.
class Attributes {
public:
    explicit Attributes(DcmItem* item) : item_(item) {}

    [[nodiscard]] bool has(const DcmTagKey& tag) const { return element(tag) != nullptr; }

    /// All of the values, with backslashes between them.
    [[nodiscard]] std::string text(const DcmTagKey& tag) const;

    /// The same in UTF-8, from the data set's own character set.
    [[nodiscard]] std::string readable_text(const DcmTagKey& tag) const;

    /// Binary or written numbers.
    [[nodiscard]] std::vector<double> numbers(const DcmTagKey& tag) const;
    [[nodiscard]] std::optional<double> number(const DcmTagKey& tag) const;
    [[nodiscard]] std::vector<std::uint16_t> words(const DcmTagKey& tag) const;

    [[nodiscard]] std::vector<Attributes> items(const DcmTagKey& sequence) const;
    [[nodiscard]] Attributes first_item(const DcmTagKey& sequence) const;

private:
    [[nodiscard]] DcmElement* element(const DcmTagKey& tag) const;

    DcmItem* item_;
};

}  // namespace raylume::dicom
