#pragma once
#include <map>

#include "tests/io/slice_samples.h"

/// Writes DICOM byte by byte, so that the tests owe nothing to the library that reads it.
namespace raylume::sample::dicom {

struct Element {
    std::string vr;
    std::string value;  ///< Binary values are in little-endian order.
    std::vector<std::map<std::uint32_t, Element>> items;
};
using DataSet = std::map<std::uint32_t, Element>;

enum Tag : std::uint32_t {
    image_type = 0x00080008,
    character_set = 0x00080005,
    instance_uid = 0x00080018,
    modality = 0x00080060,
    description = 0x0008103E,
    patient_name = 0x00100010,
    thickness = 0x00180050,
    echo_number = 0x00180086,
    series_uid = 0x0020000E,
    series_number = 0x00200011,
    instance_number = 0x00200013,
    position = 0x00200032,
    orientation = 0x00200037,
    time_point = 0x00200100,
    photometric = 0x00280004,
    planar = 0x00280006,
    frame_count = 0x00280008,
    rows = 0x00280010,
    columns = 0x00280011,
    pixel_spacing = 0x00280030,
    bits_stored = 0x00280101,
    high_bit = 0x00280102,
    intercept = 0x00281052,
    slope = 0x00281053,
    pixel_data = 0x7FE00010,
};

inline const std::string implicit_vr = "1.2.840.10008.1.2";
inline const std::string explicit_vr = implicit_vr + ".1";
inline const std::string deflated = implicit_vr + ".1.99";
inline const std::string big_endian = implicit_vr + ".2";
inline const std::string rle = implicit_vr + ".5";
inline const std::string jpeg_lossless = implicit_vr + ".4.70";
inline const std::string jpeg_ls = implicit_vr + ".4.80";
inline const std::string jpeg_2000 = implicit_vr + ".4.90";

Element word(std::int64_t value);
Element decimals(const std::vector<double>& values);
Element sequence(std::vector<DataSet> items);

/// One slice, placed as the volume's matrix says, in a series of number 1.
DataSet picture(const Volume& volume, std::int64_t z, std::int64_t frame = 0);

/// All slices as the frames of one data set, with no placement.
DataSet multi_frame(const Volume& volume);

/// The volume's slices in a compressed transfer syntax, each cut into that many fragments.
Element compressed(const Volume& volume, const std::string& syntax, std::size_t fragments = 1);

std::string file_bytes(const DataSet& data, const std::string& syntax = explicit_vr, bool preamble = true);

}  // namespace raylume::sample::dicom
