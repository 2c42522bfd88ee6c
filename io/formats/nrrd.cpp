#include "io/formats/nrrd.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/bulk/checks.h"
#include "io/bulk/data_files.h"
#include "io/bulk/header_text.h"
#include "io/bulk/stored_voxels.h"
#include "io/bulk/text_reader.h"
#include "io/formats/nrrd_axes.h"
#include "io/formats/nrrd_keys.h"

namespace raylume {
namespace {
using namespace header_text;

VoxelType type_of(const NrrdHeader& header) {
    using enum VoxelType;
    constexpr std::pair<VoxelType, std::string_view> spellings[] = {
        {int8, "signed char,char,int8_t"},
        {uint8, "uchar,unsigned char,uint8_t"},
        {int16, "short,short int,signed short,signed short int,int16_t"},
        {uint16, "ushort,unsigned short,unsigned short int,uint16_t"},
        {int32, "int,signed int,int32_t"},
        {uint32, "uint,unsigned int,uint32_t"},
        {int64, "longlong,long long,long long int,signed long long,signed long long int,int64_t"},
        {uint64, "ulonglong,unsigned long long,unsigned long long int,uint64_t"},
        {float32, "float"},
        {float64, "double"}};
    const std::string name = lower(header.required("type"));
    for (const auto& [type, names] : spellings) {
        if (name == name_of(type) || std::ranges::count(split(names, ","), name) > 0) return type;
    }
    throw Error(fmt::format("'type' is {}, which is not a type of number", quote(name)));
}

Encoding encoding_of(const NrrdHeader& header) {
    const std::string name = lower(header.required("encoding"));
    if (name == "raw") return Encoding::raw;
    if (name == "gzip" || name == "gz") return Encoding::deflate;
    if (name == "bzip2" || name == "bz2") return Encoding::bzip2;
    if (name == "ascii" || name == "text" || name == "txt") return Encoding::text;
    if (name == "hex") return Encoding::hex;
    throw Error(fmt::format("'encoding' is {}, not raw, gzip, bzip2, ascii or hex", quote(name)));
}

std::endian byte_order_of(const NrrdHeader& header) {
    const std::string name = lower(header.required("endian"));
    if (name != "little" && name != "big") throw Error(fmt::format("'endian' is {}, not little or big", quote(name)));
    return name == "big" ? std::endian::big : std::endian::little;
}

/// Each file holds the first `file_axes` axes, or an equal part of the last if that is all of them.
void check_file_count(std::size_t found, const StorageOrder& order, std::int64_t file_axes) {
    if (file_axes < 0 || file_axes > std::ssize(order)) {
        throw Error(
            fmt::format("'data file' puts {} axes in each file, but 'dimension' is {}", file_axes, order.size()));
    }
    std::size_t expected = 1;
    for (auto axis = order.begin() + file_axes; axis != order.end(); ++axis)
        expected *= static_cast<std::size_t>(axis->size);
    const bool slabs =
        file_axes == std::ssize(order) && found > 0 && static_cast<std::size_t>(order.back().size) % found == 0;
    if (found != expected && !slabs) {
        throw Error(fmt::format("'data file' names {} files, but the sizes call for {}", found, expected));
    }
}

std::vector<DataFile> data_files_of(const NrrdHeader& header, const std::filesystem::path& path,
                                    const StorageOrder& order) {
    const auto field = header.field("data file");
    if (!field) return {{path, header.length()}};
    const std::vector<std::string_view> words = split(*field);
    if (words.empty()) throw Error("'data file' names no file");
    const auto number = [&](std::size_t word) { return integer("data file", words[word]); };

    // The pattern may hold blanks; three or four numbers follow it.
    std::size_t numbers = words.size();
    while (numbers > 1 && words.size() - numbers < 4 && to_integer(words[numbers - 1])) --numbers;
    std::vector<DataFile> files;
    std::size_t axes_word = 1;
    if (!header.listed_files().empty()) {
        for (auto& file : listed_files(path, header.listed_files())) files.push_back({std::move(file)});
    } else if (words.size() - numbers >= 3 && field->find('%') != std::string_view::npos) {
        const std::string_view pattern =
            trim(field->substr(0, static_cast<std::size_t>(words[numbers].data() - field->data())));
        for (auto& file : numbered_files(path, pattern, number(numbers), number(numbers + 1), number(numbers + 2))) {
            files.push_back({std::move(file)});
        }
        axes_word = numbers + 3;
    } else {
        return {{data_file_path(path, *field)}};
    }
    check_file_count(files.size(), order, axes_word < words.size() ? number(axes_word) : std::ssize(order) - 1);
    return files;
}

void apply_skips(const NrrdHeader& header, StoredVoxels& stored) {
    const std::int64_t lines = integer("line skip", header.field("line skip").value_or("0"));
    const std::int64_t bytes = integer("byte skip", header.field("byte skip").value_or("0"));
    const bool textual = stored.encoding == Encoding::text || stored.encoding == Encoding::hex;
    if (lines < 0) throw Error("'line skip' is negative");
    if (bytes < (textual ? 0 : -1)) throw Error("'byte skip' must be 0 or more, or -1 for binary data");
    stored.at_end = bytes == -1;
    const auto skip = static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0));
    if (!textual) stored.skip = skip;
    for (DataFile& file : stored.files) {
        if (lines > 0) {
            TextReader text(file_stream(file.path, file.offset));
            for (std::int64_t i = 0; i < lines; ++i) {
                if (!text.line()) throw FileError(file.path, "'line skip' passes the end of the file");
            }
            file.offset += text.offset();
        }
        if (textual) file.offset += skip;
    }
}

}  // namespace

bool is_nrrd(const Probe& probe) { return probe.text().starts_with("nrrd0"); }

std::shared_ptr<const VoxelSource> open_nrrd(const Probe& probe, const OpenOptions& /*options*/, Progress& progress) {
    const NrrdHeader header(probe.path);
    VolumeInfo info{.format = "nrrd", .type = type_of(header)};
    StoredVoxels stored{.order = read_nrrd_axes(header, info), .encoding = encoding_of(header)};
    if (size_of(info.type) > 1 && stored.encoding != Encoding::text) stored.byte_order = byte_order_of(header);
    stored.files = data_files_of(header, probe.path, stored.order);
    apply_skips(header, stored);
    read_nrrd_keys(header, info);
    return open_stored_voxels(std::move(info), std::move(stored), progress);
}

}  // namespace raylume
