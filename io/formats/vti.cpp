#include "io/formats/vti.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <pugixml.hpp>

#include "io/bulk/byte_order.h"
#include "io/bulk/checks.h"
#include "io/bulk/header_text.h"
#include "io/bulk/stored_voxels.h"
#include "io/bulk/text_streams.h"
#include "io/bulk/unpacked_volume.h"
#include "io/bulk/xml_limits.h"
#include "io/formats/vti_outline.h"
#include "io/formats/vti_payload.h"
#include "io/formats/vtk_grid.h"

namespace raylume {
namespace {
using namespace header_text;

std::string_view attribute(const pugi::xml_node& node, const char* name, const char* otherwise = "") {
    return node.attribute(name).as_string(otherwise);
}

struct Piece {
    VtkExtent extent;
    std::vector<VtkArray> arrays;
    std::vector<pugi::xml_node> nodes;
};

std::vector<Piece> pieces_of(const pugi::xml_node& image) {
    std::vector<Piece> pieces;
    for (const pugi::xml_node element : image.children("Piece")) {
        Piece piece{VtkExtent::parse("Extent", attribute(element, "Extent"))};
        if (std::ranges::min(piece.extent.size(false)) < 1) continue;
        for (const bool of_cells : {false, true}) {
            const pugi::xml_node data = element.child(of_cells ? "CellData" : "PointData");
            for (const pugi::xml_node node : data.children("DataArray")) {
                const auto type = voxel_type_named(lower(attribute(node, "type")));
                if (!type) continue;
                const std::string name(attribute(node, "Name"));
                const std::int64_t components =
                    integer("NumberOfComponents", attribute(node, "NumberOfComponents", "1"));
                piece.arrays.push_back({name, *type, components, of_cells, name == attribute(data, "Scalars")});
                piece.nodes.push_back(node);
            }
        }
        pieces.push_back(std::move(piece));
    }
    if (pieces.empty()) throw Error("the image has no Piece with any points");
    return pieces;
}

/// The grid that the pieces span: one part of a parallel data set states the whole set's extent.
VtkGrid grid_of(const pugi::xml_node& image, const std::vector<Piece>& pieces) {
    VtkGrid grid{pieces[0].extent, parse_vtk_vector("Origin", attribute(image, "Origin", "0 0 0")),
                 parse_vtk_vector("Spacing", attribute(image, "Spacing", "0 0 0")),
                 parse_vtk_directions("Direction", attribute(image, "Direction", "1 0 0 0 1 0 0 0 1"))};
    for (const Piece& piece : pieces) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            grid.extent.first.at(axis) = std::min(grid.extent.first.at(axis), piece.extent.first.at(axis));
            grid.extent.last.at(axis) = std::max(grid.extent.last.at(axis), piece.extent.last.at(axis));
        }
    }
    return grid;
}

/// One piece's part of the chosen array.
struct Block {
    enum class Form : std::uint8_t { text, base64, raw };
    VoxelRegion region;
    Form form = Form::text;
    std::uint64_t offset = 0;
};

void locate(const pugi::xml_node& array, Block& block) {
    const auto offset_of = [](const pugi::xml_node& node) {
        const std::vector<std::string_view> offsets = split(node.child_value());
        if (offsets.empty()) throw Error("the array's data is missing");
        return static_cast<std::uint64_t>(integer("offset", offsets[0]));
    };
    const std::string format = lower(attribute(array, "format"));
    if (format == "appended") {
        const pugi::xml_node appended = array.root().child("VTKFile").child("AppendedData");
        const std::int64_t offset = integer("offset", attribute(array, "offset"));
        if (offset < 0) throw Error("the array's offset is negative");
        block.form = lower(attribute(appended, "encoding")) == "raw" ? Block::Form::raw : Block::Form::base64;
        block.offset = offset_of(appended) + static_cast<std::uint64_t>(offset);
    } else if (format == "ascii" || format == "binary") {
        block.form = format == "ascii" ? Block::Form::text : Block::Form::base64;
        block.offset = offset_of(array);
    } else {
        throw Error(fmt::format("the array's format is {}, not ascii, binary or appended", quote(format)));
    }
}

std::vector<Block> blocks_of(const std::vector<Piece>& pieces, std::size_t chosen, const VtkGrid& grid) {
    const VtkArray& wanted = pieces[0].arrays[chosen];
    const auto identity = [](const VtkArray& array) {
        return std::tie(array.name, array.type, array.components, array.of_cells);
    };
    const Extent whole = grid.extent.size(wanted.of_cells);
    std::vector<Block> blocks;
    std::int64_t uncovered = voxel_count(whole);
    double coverings = 0;
    for (const Piece& piece : pieces) {
        if (chosen >= piece.arrays.size() || identity(piece.arrays[chosen]) != identity(wanted)) {
            throw Error("the pieces do not hold the same arrays");
        }
        Block& block = blocks.emplace_back(Block{.region = {.size = piece.extent.size(wanted.of_cells)}});
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t first = piece.extent.first.at(axis) - grid.extent.first.at(axis);
            if (first + block.region.size.at(axis) > whole.at(axis)) throw Error("a piece has no cells");
            block.region.first.at(axis) = first;
        }
        uncovered -= std::min(uncovered, voxel_count(block.region.size));
        coverings += static_cast<double>(voxel_count(block.region.size)) / static_cast<double>(voxel_count(whole));
        locate(piece.nodes[chosen], block);
    }
    // Pieces share their borders and ghost cells, but may also all name the same data.
    constexpr int most_coverings = 256;
    if (coverings > most_coverings) {
        throw Error(fmt::format("the pieces cover the image more than {} times over", most_coverings));
    }
    if (uncovered > 0) throw Error("the pieces do not fill the image");
    return blocks;
}

std::uint64_t bytes_of(const Block& block, const VolumeInfo& info) {
    return static_cast<std::uint64_t>(voxel_count(block.region.size) * info.channels) * size_of(info.type);
}

/// Checks what the file says of the block's length, so it also serves before anything is allocated.
std::unique_ptr<ByteStream> open_block(const Probe& probe, const Block& block, const VtiWrapping& wrapping,
                                       const VolumeInfo& info) {
    const std::uint64_t bytes = bytes_of(block, info);
    const bool text = block.form == Block::Form::text;
    if ((text || wrapping.compressor.empty()) && (text ? bytes / size_of(info.type) : bytes) > probe.size) {
        throw Error(
            fmt::format("the data is truncated: the voxels take {} bytes, but the file has {}", bytes, probe.size));
    }
    std::unique_ptr<ByteStream> stream = file_stream(probe.path, block.offset);
    if (text) return number_stream(std::move(stream), info.type);
    if (block.form == Block::Form::base64) stream = base64_stream(std::move(stream));
    return unwrap_vti_array(std::move(stream), wrapping, bytes);
}

/// Takes a row of voxels with their channels side by side, and the byte of a channel's grid at which it starts.
using RowSink = std::function<void(std::size_t at, std::span<const std::byte> row)>;

void read_blocks(const Probe& probe, std::span<const Block> blocks, const VtiWrapping& wrapping, const VolumeInfo& info,
                 const RowSink& put, Progress& progress) {
    const std::size_t value_bytes = size_of(info.type);
    progress.begin("Reading " + probe.path.filename().string(), checked_byte_count(info));
    for (const Block& block : blocks) {
        const VoxelRegion& region = block.region;
        const std::unique_ptr<ByteStream> stream = open_block(probe, block, wrapping, info);
        std::vector<std::byte> row(static_cast<std::size_t>(region.size[0] * info.channels) * value_bytes);
        for (std::int64_t z = region.first[2]; z < region.first[2] + region.size[2]; ++z) {
            for (std::int64_t y = region.first[1]; y < region.first[1] + region.size[1]; ++y) {
                stream->read(row);
                if (block.form != Block::Form::text) make_native(row, value_bytes, wrapping.byte_order);
                put(static_cast<std::size_t>((z * info.size[1] + y) * info.size[0] + region.first[0]) * value_bytes,
                    row);
                progress.advance(row.size());
            }
        }
        stream->finish();
    }
}

}  // namespace

bool is_vti(const Probe& probe) {
    const std::string text = probe.text();
    return text.starts_with('<') && text.find("<vtkfile") != std::string::npos;
}

std::shared_ptr<const VoxelSource> open_vti(const Probe& probe, const OpenOptions& options, Progress& progress) {
    if (!is_vti(probe)) throw Error("not VTK's XML: it does not start with a VTKFile element");
    const std::string outline = outline_vtk_xml(probe.path, progress);
    check_xml_limits(outline);
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_string(outline.c_str());
    const pugi::xml_node root = document.child("VTKFile");
    const pugi::xml_node image = root.child("ImageData");
    if (!parsed) throw Error(fmt::format("the XML is truncated or broken: {}", parsed.description()));
    if (image.empty())
        throw Error(fmt::format("the file holds {}; only ImageData is read", quote(attribute(root, "type"))));
    const VtiWrapping wrapping{
        lower(attribute(root, "byte_order")) == "bigendian" ? std::endian::big : std::endian::little,
        lower(attribute(root, "header_type")) == "uint64" ? 8U : 4U, std::string(attribute(root, "compressor")),
        probe.size};

    const std::vector<Piece> pieces = pieces_of(image);
    const VtkGrid grid = grid_of(image, pieces);
    VolumeInfo info{.format = "vtk"};
    const std::vector<Block> blocks = blocks_of(pieces, choose_vtk_array(grid, pieces[0].arrays, options, info), grid);
    for (const Block& block : blocks) open_block(probe, block, wrapping, info);
    if (blocks.size() == 1 && blocks[0].form == Block::Form::raw && wrapping.compressor.empty()) {
        StoredVoxels stored{.files = {{probe.path, blocks[0].offset + wrapping.word_bytes}},
                            .order = interleaved_order(info),
                            .byte_order = wrapping.byte_order};
        return open_stored_voxels(std::move(info), std::move(stored), progress);
    }

    const auto channels = static_cast<std::size_t>(info.channels);
    if (!unpacks_into_memory(checked_byte_count(info))) {
        const UnpackedVolume unpacked(info, interleaved_order(info), probe.size);
        const RowSink write = [&](std::size_t at, std::span<const std::byte> row) {
            unpacked.write(at * channels, row);
        };
        read_blocks(probe, blocks, wrapping, info, write, progress);
        return unpacked.finish();
    }
    const std::shared_ptr<MemoryVolume> volume = allocate_volume(info);
    if (blocks.size() > 1) std::ranges::fill(volume->bytes(), std::byte{0});  // Pieces that overlap can hide a gap.
    const RowSink separate = [&, value_bytes = size_of(info.type)](std::size_t at, std::span<const std::byte> row) {
        const auto width = static_cast<std::int64_t>(row.size() / channels / value_bytes);
        for (std::int64_t channel = 0; channel < info.channels; ++channel) {
            gather_values(&row[static_cast<std::size_t>(channel) * value_bytes], info.channels, width, value_bytes,
                          &volume->bytes(channel, 0)[at]);
        }
    };
    read_blocks(probe, blocks, wrapping, info, separate, progress);
    return volume;
}

}  // namespace raylume
