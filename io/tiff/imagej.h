#pragma once
#include <map>
#include <optional>
#include <string>

#include "io/imaging/plane_set.h"
#include "io/tiff/tiff_file.h"

namespace raylume::tiff {

/// What ImageJ adds to the first page of a file.
class ImageJHeader {
public:
    /// None if ImageJ's description is not there.
    static std::optional<ImageJHeader> read(const TiffFile& file);

    /// None if it counts no pages.
    [[nodiscard]] std::optional<StorageOrder> page_axes() const;

    /// Adds the voxel size, the calibration of values, and each channel's colour and display range.
    void describe(PlaneSet& set) const;

private:
    void read_display_settings(const TiffFile& file);
    [[nodiscard]] std::string text(const std::string& key, const std::string& otherwise = "") const;
    [[nodiscard]] std::optional<double> number(const std::string& key) const;

    std::map<std::string, std::string> values_;
    std::array<std::optional<double>, 2> pixel_size_;
    std::vector<glm::dvec3> colours_;
    std::vector<double> ranges_;  ///< Two for each channel.
};

}  // namespace raylume::tiff
