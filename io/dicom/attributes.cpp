#include "io/dicom/attributes.h"

#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>

#include <algorithm>
#include <cmath>

#include "io/bulk/header_text.h"
#include "scene/box.h"

namespace raylume::dicom {

DcmElement* Attributes::element(const DcmTagKey& tag) const {
    if (item_ == nullptr) return nullptr;
    // Elements are kept in order, so this stops sooner than DCMTK's own search.
    for (DcmObject* each = item_->nextInContainer(nullptr); each != nullptr; each = item_->nextInContainer(each)) {
        const DcmTagKey& key = each->getTag();
        if (key >= tag) return key == tag ? static_cast<DcmElement*>(each) : nullptr;
    }
    return nullptr;
}

std::string Attributes::text(const DcmTagKey& tag) const {
    DcmElement* found = element(tag);
    OFString values;
    // Normalising takes quadratic time in the number of values.
    if (found != nullptr) found->getOFStringArray(values, OFFalse);
    return std::string(header_text::trim(values.c_str()));
}

std::string Attributes::readable_text(const DcmTagKey& tag) const {
    std::string stored = text(tag);
    const auto unprintable = [](char letter) { return letter < ' ' || letter > '~'; };
    if (std::ranges::none_of(stored, unprintable)) return stored;
    DcmSpecificCharacterSet converter;
    OFString converted;
    if (converter.selectCharacterSet(*item_).good() && converter.convertString(stored.c_str(), converted).good()) {
        return converted.c_str();
    }
    std::ranges::replace_if(stored, unprintable, '?');
    return stored;
}

std::vector<double> Attributes::numbers(const DcmTagKey& tag) const {
    std::string values = text(tag);
    std::ranges::replace(values, ',', '.');  // Some exporters follow their locale; a comma can mean nothing else.
    std::vector<double> found;
    for (const std::string_view word : header_text::split(values, "\\ ")) {
        const std::optional<double> value = header_text::to_real(word);
        if (!value || !(std::abs(*value) <= farthest_coordinate)) return {};
        found.push_back(*value);
    }
    return found;
}

std::optional<double> Attributes::number(const DcmTagKey& tag) const {
    const std::vector<double> values = numbers(tag);
    return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<std::uint16_t> Attributes::words(const DcmTagKey& tag) const {
    DcmElement* found = element(tag);
    Uint16* values = nullptr;
    if (found == nullptr || found->getUint16Array(values).bad() || values == nullptr) return {};
    return {values, values + found->getLength() / 2};
}

std::vector<Attributes> Attributes::items(const DcmTagKey& sequence) const {
    DcmElement* found = element(sequence);
    std::vector<Attributes> all;
    if (found == nullptr || found->ident() != EVR_SQ) return all;
    for (DcmObject* each = found->nextInContainer(nullptr); each != nullptr; each = found->nextInContainer(each)) {
        all.emplace_back(static_cast<DcmItem*>(each));
    }
    return all;
}

Attributes Attributes::first_item(const DcmTagKey& sequence) const {
    const std::vector<Attributes> all = items(sequence);
    return all.empty() ? Attributes(nullptr) : all.front();
}

}  // namespace raylume::dicom
