#include <blosc.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <tbb/parallel_for.h>
#include <zstd.h>

#include <atomic>
#include <cmath>
#include <numeric>

#include "io/zarr/chunk_cache.h"
#include "scene/error.h"
#include "scene/host_budget.h"
#include "scene/pyramid.h"
#include "tests/io/slice_samples.h"

namespace raylume::sample {
namespace {

using enum VoxelType;
using Sizes = std::vector<std::int64_t>;

std::string with_crc32c(std::string bytes) {
    std::uint32_t sum = ~0U;
    for (const char byte : bytes) {
        sum ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) sum = sum >> 1U ^ (sum & 1U) * 0x82F63B78U;
    }
    put(bytes, bytes.size(), ~sum);
    return bytes;
}

std::string compress(const std::string& codec, const std::string& bytes) {
    std::string packed(bytes.size() + 1024, '\0');
    if (codec == "zstd") {
        packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
        return packed;
    }
    if (codec == "blosc") {
        const int size = blosc_compress_ctx(5, BLOSC_SHUFFLE, 2, bytes.size(), bytes.data(), packed.data(),
                                            packed.size(), "lz4", 0, 1);
        return packed.substr(0, static_cast<std::size_t>(size));
    }
    return codec == "gzip"     ? gzip(bytes)
           : codec == "zlib"   ? zlib(bytes)
           : codec == "crc32c" ? with_crc32c(bytes)
                               : bytes;
}

/// Visits a box with its axes in `order`, slowest first.
void for_each_index(const Sizes& box, const Sizes& order, const std::function<void(const Sizes&)>& visit) {
    for (std::int64_t i = 0; i < std::reduce(box.begin(), box.end(), std::int64_t{1}, std::multiplies()); ++i) {
        Sizes index(box.size());
        std::int64_t rest = i;
        for (auto each = order.rbegin(); each != order.rend(); ++each) {
            const auto axis = static_cast<std::size_t>(*each);
            index[axis] = rest % box[axis];
            rest /= box[axis];
        }
        visit(index);
    }
}

/// A Zarr array to be written. Sizes go with `axes`, which are slowest first.
struct Array {
    Volume volume;
    int version = 2;
    std::string axes = "tczyx";
    Sizes chunk{2, 1, 4, 3, 2};
    Sizes transpose;         ///< Version 2 can only reverse the axes.
    Sizes chunks_per_shard;  ///< Empty for no shards.
    bool transpose_shards = false;
    bool index_at_start = false;
    std::string codec;
    std::endian byte_order = std::endian::little;
    std::string separator = "/";
    std::string fill = "0";

    [[nodiscard]] Sizes natural() const {
        Sizes order(axes.size());
        std::iota(order.begin(), order.end(), 0);
        return order;
    }
    [[nodiscard]] Sizes order() const { return transpose.empty() ? natural() : transpose; }

    [[nodiscard]] Sizes shape() const {
        const VolumeInfo& info = volume->info();
        const std::array sizes{info.size[0], info.size[1], info.size[2], info.channels, info.frames};
        Sizes result;
        for (const char axis : axes) result.push_back(sizes.at(std::string_view("xyzct").find(axis)));
        return result;
    }

    [[nodiscard]] Sizes file_shape() const {
        Sizes sizes = chunk;
        for (std::size_t i = 0; i < chunks_per_shard.size(); ++i) sizes[i] *= chunks_per_shard[i];
        return sizes;
    }

    /// Empty if the chunk lies outside the array.
    [[nodiscard]] std::string chunk_bytes(const std::string& all, const Sizes& place) const {
        const std::size_t width = size_of(volume->info().type);
        const Sizes sizes = shape();
        std::string bytes;
        bool any_inside = false;
        for_each_index(chunk, order(), [&](const Sizes& index) {
            std::int64_t offset = 0;
            bool inside = true;
            for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
                const std::int64_t at = place[axis] * chunk[axis] + index[axis];
                inside = inside && at < sizes[axis];
                offset = offset * sizes[axis] + at;
            }
            any_inside = any_inside || inside;
            bytes += inside ? all.substr(static_cast<std::size_t>(offset) * width, width) : std::string(width, '?');
        });
        return any_inside ? compress(codec, bytes) : "";
    }

    [[nodiscard]] std::string shard_bytes(const std::string& all, const Sizes& shard) const {
        const auto entries = static_cast<std::size_t>(
            std::reduce(chunks_per_shard.begin(), chunks_per_shard.end(), std::int64_t{1}, std::multiplies()));
        std::string data = "gap";
        std::string index;
        for_each_index(chunks_per_shard, transpose_shards ? order() : natural(), [&](Sizes place) {
            for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] += shard[axis] * chunks_per_shard[axis];
            const std::string bytes = chunk_bytes(all, place);
            put(index, index.size(), bytes.empty() ? ~0UL : data.size() + (index_at_start ? entries * 16 + 4 : 0));
            put(index, index.size(), bytes.empty() ? ~0UL : bytes.size());
            data += bytes;
        });
        return index_at_start ? with_crc32c(index) + data : data + with_crc32c(index);
    }

    [[nodiscard]] std::string metadata() const {
        const auto list = [](const Sizes& sizes) { return fmt::format("[{}]", fmt::join(sizes, ",")); };
        const std::string_view type = name_of(volume->info().type);
        const bool big = byte_order == std::endian::big;
        if (version == 2) {
            return fmt::format(
                R"({{"zarr_format":2,"shape":{},"chunks":{},"dtype":"{}{}{}","order":"{}","compressor":{},"filters":null,"fill_value":{},"dimension_separator":"{}"}})",
                list(shape()), list(chunk), big ? '>' : '<', type[0], size_of(volume->info().type),
                transpose.empty() ? 'C' : 'F', codec.empty() ? "null" : R"({"id":")" + codec + "\"}", fill, separator);
        }
        const std::string turn =
            fmt::format(R"({{"name":"transpose","configuration":{{"order":{}}}}},)", list(order()));
        std::string codecs =
            fmt::format(R"({}{{"name":"bytes","configuration":{{"endian":"{}"}}}}{})", transpose_shards ? "" : turn,
                        big ? "big" : "little", codec.empty() ? "" : R"(,{"name":")" + codec + "\"}");
        if (!chunks_per_shard.empty()) {
            Sizes inner;
            for (const std::int64_t axis : transpose_shards ? order() : natural())
                inner.push_back(chunk[static_cast<std::size_t>(axis)]);
            codecs = fmt::format(
                R"({}{{"name":"sharding_indexed","configuration":{{"chunk_shape":{},"codecs":[{}],"index_codecs":[{{"name":"bytes"}},{{"name":"crc32c"}}],"index_location":"{}"}}}})",
                transpose_shards ? turn : "", list(inner), codecs, index_at_start ? "start" : "end");
        }
        return fmt::format(
            R"({{"zarr_format":3,"node_type":"array","shape":{},"data_type":"{}","chunk_grid":{{"name":"regular","configuration":{{"chunk_shape":{}}}}},)"
            R"("chunk_key_encoding":{{"name":"default","configuration":{{"separator":"{}"}}}},"fill_value":{},"codecs":[{}]}})",
            list(shape()), type, list(file_shape()), separator, fill, codecs);
    }

    void write(const ScratchFolder& folder, const std::string& place) const {
        folder.write(place + (version == 2 ? "/.zarray" : "/zarr.json"), metadata());
        const std::string all = stored_bytes(volume, std::string(axes.rbegin(), axes.rend()), byte_order);
        Sizes grid = shape();
        for (std::size_t axis = 0; axis < grid.size(); ++axis) grid[axis] = (grid[axis] - 1) / file_shape()[axis] + 1;
        for_each_index(grid, natural(), [&](const Sizes& key) {
            folder.write(fmt::format("{}/{}{}", place, version == 2 ? "" : "c" + separator, fmt::join(key, separator)),
                         chunks_per_shard.empty() ? chunk_bytes(all, key) : shard_bytes(all, key));
        });
    }

    /// Writes an image of this one level, in the folder "0".
    void write_image(const ScratchFolder& folder, const std::string& place = ".", const std::string& more = "") const {
        std::vector<std::string> names;
        for (const char axis : axes) names.push_back(fmt::format(R"({{"name":"{}"}})", axis));
        const std::string attributes = fmt::format(
            R"({{"multiscales":[{{"axes":[{}],"datasets":[{{"path":"0"}}]}}]{}}})", fmt::join(names, ","), more);
        folder.write(place + (version == 2 ? "/.zattrs" : "/zarr.json"),
                     version == 2 ? attributes
                                  : R"({"zarr_format":3,"node_type":"group","attributes":{"ome":)" + attributes + "}}");
        write(folder, place + "/0");
    }
};

testing::AssertionResult round_trips(const Array& array) {
    const ScratchFolder folder;
    array.write_image(folder);
    return same_voxels(open(folder.path()), array.volume) << array.metadata();
}

Array three_axes(Volume volume) { return {.volume = std::move(volume), .axes = "zyx", .chunk = {4, 4, 4}}; }

TEST(Zarr, RoundTripsEveryTypeAndByteOrder) {
    for (const VoxelType type : all_types()) {
        for (const std::endian order : byte_orders) {
            for (const int version : {2, 3}) {
                Array array = three_axes(random_volume(type));
                array.version = version;
                array.byte_order = order;
                EXPECT_TRUE(round_trips(array));
            }
        }
    }
}

TEST(Zarr, DecodesEveryCodecUnderBothSeparators) {
    for (const std::string codec : {"blosc", "zstd", "gzip", "zlib", "crc32c"}) {
        for (const int version : {2, 3}) {
            if (version == 2 && codec == "crc32c") continue;
            EXPECT_TRUE(round_trips({.volume = random_volume(uint16, 2, 3),
                                     .version = version,
                                     .codec = codec,
                                     .separator = codec < "h" ? "." : "/"}));
        }
    }
}

TEST(Zarr, UndoesEveryTransposeInAndAroundShards) {
    Array array{.volume = random_volume(uint16, 3),
                .version = 3,
                .axes = "czyx",
                .chunk = {2, 4, 3, 2},
                .transpose = {0, 1, 2, 3},
                .codec = "zstd"};
    do {
        for (const int form : {0, 1, 2}) {
            array.chunks_per_shard = form == 0 ? Sizes{} : Sizes{2, 1, 2, 3};
            array.transpose_shards = form == 2;
            array.index_at_start = array.transpose[0] % 2 == 1;
            ASSERT_TRUE(round_trips(array));
        }
    } while (std::ranges::next_permutation(array.transpose).found);
    EXPECT_TRUE(round_trips({.volume = random_volume(int16, 2, 3), .transpose = {4, 3, 2, 1, 0}}));
}

TEST(Zarr, PlacesEveryAxisOrderAndDirection) {
    Array array = three_axes(random_volume(uint8));
    array.axes = "xyz";
    do {
        const ScratchFolder folder;
        array.write(folder, "s0");
        for (int flips = 0; flips < 8; ++flips) {
            const glm::dvec3 step((flips & 1) != 0 ? -1 : 1, (flips & 2) != 0 ? -2 : 2, (flips & 4) != 0 ? -3 : 3);
            const auto in_order = [&](const glm::dvec3& v) {
                return fmt::format("[{},{},{}]", v[array.axes[0] - 'x'], v[array.axes[1] - 'x'],
                                   v[array.axes[2] - 'x']);
            };
            std::filesystem::remove(folder / ".zattrs");
            folder.write(
                ".zattrs",
                fmt::format(
                    R"({{"multiscales":[{{"axes":["{}","{}","{}"],"datasets":[{{"path":"s0","coordinateTransformations":[{{"type":"scale","scale":{}}},)"
                    R"({{"type":"translation","translation":{}}}]}}],"coordinateTransformations":[{{"type":"scale","scale":[10,10,10]}}]}}]}})",
                    array.axes[0], array.axes[1], array.axes[2], in_order(step), in_order({4, 5, 6})));
            const Source got = open(folder.path());
            EXPECT_TRUE(same_voxels(got, array.volume));
            EXPECT_TRUE(placed_at(got, aligned(10.0 * step, {40, 50, 60})));
        }
    } while (std::ranges::next_permutation(array.axes).found);
}

TEST(Zarr, FillsMissingChunks) {
    for (const auto& [type, fill, value] : {std::tuple(int16, "-7", -7.0),
                                            {float16, "1.5", 1.5},
                                            {float64, "\"-Infinity\"", -HUGE_VAL},
                                            {float32, "\"0x40000000\"", 2.0},
                                            {uint8, "null", 0.0},
                                            {float32, "NaN", std::nan("")},
                                            {float64, "-Infinity", -HUGE_VAL},
                                            {float32, "\"NaN\"", std::nan("")}}) {
        const ScratchFolder folder;
        Array array = three_axes(random_volume(type));
        array.fill = fill;
        array.write_image(folder);
        std::filesystem::remove(folder / "0/1/1/0");
        const Source got = open(folder.path());
        EXPECT_EQ(fmt::to_string(value_at(got, {3, 6, 5})), fmt::to_string(value));
        EXPECT_EQ(value_at(got, {4, 6, 5}), value_at(array.volume, {4, 6, 5}));
    }
}

TEST(Zarr, ReadsChannelsAndLabels) {
    for (const int version : {2, 3}) {
        const ScratchFolder folder;
        const Array image{.volume = random_volume(uint8, 2), .version = version};
        const Array labels{.volume = random_volume({.type = uint32, .size = {9, 9, 9}}), .version = version};
        image.write_image(
            folder, ".",
            R"(,"omero":{"channels":[{"label":"DNA","color":"0000ff","window":{"start":3,"end":90}},{"label":7,"window":null}]})");
        folder.write("labels/.zgroup", "{}");
        labels.write_image(
            folder, "labels/cells",
            R"(,"image-label":{"colors":[{"label-value":5,"rgba":[255,0,0,128]}],"properties":[{"label-value":5,"name":"soma"}]})");

        const Source got = open(folder.path());
        EXPECT_EQ(series_of(got), "0* labels/cells/0");
        const ChannelInfo& dna = got->info().channel_info.at(0);
        EXPECT_EQ(dna.name, "DNA");
        EXPECT_EQ(dna.colour, glm::dvec3(0, 0, 1));
        EXPECT_EQ(dna.window, (std::array{3.0, 90.0}));
        for (const Source& cells : {open(folder.path(), {.series = "labels/cells"}), open(folder / "labels"),
                                    open(folder / "labels/cells/0")}) {
            EXPECT_TRUE(same_voxels(cells, labels.volume));
            EXPECT_EQ(cells->info().kind, VolumeKind::labels);
            EXPECT_EQ(cells->info().labels.at(0).name, "soma");
            EXPECT_EQ(cells->info().labels.at(0).colour, glm::dvec3(1, 0, 0));
        }
    }
}

TEST(Zarr, FindsImagesInPlatesAndInBioformatsLayout) {
    const Array small = three_axes(random_volume({.size = {2, 2, 2}}));
    const Array large = three_axes(random_volume(uint8));
    const ScratchFolder folder;
    folder.write("plate/.zattrs", R"({"plate":{"wells":[{"path":"A/2"},{"path":"A/10"}]}})");
    for (const char* well : {"plate/A/2", "plate/A/10"}) {
        folder.write(std::string(well) + "/.zattrs", R"({"well":{"images":[{"path":"0"}]}})");
        small.write_image(folder, std::string(well) + "/0");
    }
    EXPECT_EQ(series_of(open(folder / "plate")), "A/2/0/0* A/10/0/0");

    folder.write("set/.zattrs", R"({"bioformats2raw.layout":3})");
    folder.write("set/OME/.zgroup", "{}");
    small.write_image(folder, "set/0");
    large.write_image(folder, "set/1");
    EXPECT_TRUE(same_voxels(open(folder / "set/.zattrs"), large.volume));
    EXPECT_TRUE(same_voxels(open(folder / "set", {.series = "0"}), small.volume));
    EXPECT_TRUE(refused(folder / "set", "choose from 0/0, 1/0", {.series = "2"}));
}

TEST(Zarr, OpensTheFinestLevelHoweverLargeAndAnotherIfAsked) {
    const ScratchFolder folder;
    const Array coarse = three_axes(random_volume(uint8));
    coarse.write(folder, "1");
    folder.write("0/.zarray", replaced(coarse.metadata(), "[6,7,5]", "[24000,24000,24000]"));
    folder.write(
        ".zattrs",
        R"({"multiscales":[{"axes":[{"name":"z","unit":"micrometer"},{"name":"y","unit":"nanometer"},{"name":"x","unit":"nanometer"}],)"
        R"("datasets":[{"path":"0"},{"path":"1","coordinateTransformations":[{"type":"scale","scale":[1,8,8]}]}]}]})");
    const Source got = open(folder.path(), {.series = "1"});
    EXPECT_TRUE(same_voxels(got, coarse.volume));
    EXPECT_TRUE(placed_at(got, aligned({8, 8, 1000})));
    EXPECT_EQ(got->info().length_unit, "nm");
    EXPECT_EQ(series_of(got), "0 1*");
    EXPECT_EQ(value_at(open(folder.path()), {23999, 23999, 23999}), 0);

    folder.write("0/.zarray", replaced(coarse.metadata(), "[6,7,5]", "[48000,24000,24000]"));
    EXPECT_TRUE(has_note(open(folder.path()), "level 1 is opened"));
}

TEST(Zarr, ToleratesBareNanAndEmptyText) {
    const ScratchFolder folder;
    const Array array = three_axes(random_volume(uint8));
    array.write(folder, "0");
    folder.write(".zattrs",
                 R"({"range":[NaN,-Infinity,Infinity],"omero":{"channels":[{"label":"\"NaN\\","window":{"end":NaN}}]},)"
                 R"("multiscales":[{"axes":[{"name":"z","unit":""},{"name":"y","type":""},""],)"
                 R"("datasets":[{"path":"0","coordinateTransformations":[{"type":"scale","scale":[3,2,1]}]}]}]})");
    const Source got = open(folder.path());
    EXPECT_TRUE(same_voxels(got, array.volume));
    EXPECT_TRUE(placed_at(got, aligned({1, 2, 3})));
    EXPECT_EQ(got->info().channel_info.at(0).name, "\"NaN\\");
}

TEST(Zarr, ReadsPlainArrays) {
    for (const auto& [axes, channels] : {std::pair("zyx", 1), {"czyx", 2}, {"zyxc", 3}}) {
        const ScratchFolder folder;
        const Array array{.volume = random_volume(uint8, channels), .axes = axes, .chunk = Sizes(std::strlen(axes), 4)};
        array.write(folder, "a.zarr");
        const Source got = open(folder / "a.zarr");
        EXPECT_TRUE(same_volume(got, array.volume)) << axes;
        EXPECT_FALSE(got->info().spacing_known);
        EXPECT_EQ(got->info().kind, channels == 3 ? VolumeKind::rgb : VolumeKind::scalar);
    }
}

TEST(Zarr, NamesADamagedChunk) {
    for (const char* codec : {"", "blosc", "zstd", "gzip", "crc32c"}) {
        for (const Sizes& shard : {Sizes{}, Sizes{2, 2, 2}}) {
            const ScratchFolder folder;
            Array array = three_axes(random_volume(uint16));
            array.version = 3;
            array.codec = codec;
            array.chunks_per_shard = shard;
            array.write_image(folder);
            const std::filesystem::path chunk = folder / "0/c/0/0/0";
            for (const std::uintmax_t size :
                 {std::filesystem::file_size(chunk) - 1, std::uintmax_t{3}, std::uintmax_t{0}}) {
                std::filesystem::resize_file(chunk, size);
                EXPECT_TRUE(
                    blames(folder.path(), "c/0/0/0", codec[0] == 'g' && shard.empty() ? "damaged" : "truncated"))
                    << codec;
            }
        }
    }
}

TEST(Zarr, RefusesBadMetadata) {
    const ScratchFolder folder;
    Array array = three_axes(random_volume(uint16));
    array.codec = "zstd";
    array.write_image(folder);
    for (const auto& [from, to, cause] :
         {std::tuple("zstd", "imagecodecs_jpegxl", "unsupported codec, 'imagecodecs_jpegxl'"),
          {"null", R"([{"id":"delta"}])", "unsupported codec, 'delta'"},
          {"<u2", "<c8", "dtype"},
          {"[4,4,4]", "[4,0,4]", "chunks"},
          {"[4,4,4]", "[4000000000,4000000000,4000000000]", "overflow"},
          {"[6,7,5]", "[6,7000000000000,5000000000000]", "limits"},
          {"[6,7,5]", "[900000,900000,900000]", ""},
          {"[6,7,5]", "[6,7]", "axes"},
          {"\"order\"", "order", "not valid JSON"}}) {
        folder.write("0/.zarray", replaced(array.metadata(), from, to));
        EXPECT_TRUE(blames(folder.path(), folder.path().string(), cause)) << to;
    }
    std::filesystem::remove_all(folder / "0");
    EXPECT_TRUE(refused(folder.path(), "missing"));
}

/// Writes the metadata of levels of bytes. Each has its size, as z, y and x, and its transformations.
Source with_levels(const ScratchFolder& folder, const std::vector<std::pair<std::string, std::string>>& levels) {
    std::vector<std::string> datasets;
    for (const auto& [shape, steps] : levels) {
        folder.write(fmt::format("{}/.zarray", datasets.size()),
                     replaced(three_axes(random_volume(uint8)).metadata(), "[6,7,5]", shape));
        datasets.push_back(fmt::format(R"({{"path":"{}","coordinateTransformations":[{}]}})", datasets.size(), steps));
    }
    folder.write(".zattrs", fmt::format(R"({{"multiscales":[{{"axes":["z","y","x"],"datasets":[{}]}}]}})",
                                        fmt::join(datasets, ",")));
    return open(folder.path());
}

std::string scaled(std::string_view scale, std::string_view shift = "[0,0,0]") {
    return fmt::format(R"({{"type":"scale","scale":{}}},{{"type":"translation","translation":{}}})", scale, shift);
}

TEST(ZarrLevels, BeginAtTheCornerOfTheFinestUnlessTheySayOtherwise) {
    const ScratchFolder folder;
    const Levels levels = levels_of(with_levels(folder, {{"[9,101,103]", scaled("[3,1,1]", "[7,8,9]")},
                                                         {"[9,50,51]", scaled("[3,2,2]", "[7,8,9]")},
                                                         {"[9,25,25]", scaled("[12,4,4]", "[7,8,9]")},
                                                         {"[5,13,13]", scaled("[6,8,8]", "[8.5,11,12]")}}),
                                    13);
    ASSERT_EQ(levels.size(), 4U);
    EXPECT_TRUE(placed_at(levels[1], aligned({2, 2, 3}, {9.5, 8.5, 7})));
    EXPECT_TRUE(placed_at(levels[2], aligned({4, 4, 3}, {10.5, 9.5, 7})));
    EXPECT_TRUE(placed_at(levels[3], aligned({8, 8, 6}, {12, 11, 8.5})));

    const ScratchFolder old;
    const Source unscaled = with_levels(old, {{"[9,101,103]", ""}, {"[9,50,51]", ""}});
    EXPECT_TRUE(placed_at(unscaled->coarser(), aligned({103.0 / 51, 2.02, 1}, {26.0 / 51, 0.51, 0})));
}

TEST(ZarrLevels, ThatDoNotServeArePassedOver) {
    const ScratchFolder folder;
    const Source got = with_levels(folder, {{"[96,96,96]", scaled("[1,1,1]")},
                                            {"[48,48,48]", scaled("[2,2,2]", "[0.5,0.5,20]")},
                                            {"[48,48,20]", scaled("[2,2,2]")},
                                            {"[32,32,32]", scaled("[3,3,3]")},
                                            {"[24,24,24]", scaled("[4,4,4]")},
                                            {"[12,12]", scaled("[8,8,8]")}});
    EXPECT_EQ(got->coarser()->info().size, (Extent{24, 24, 24}));
    EXPECT_EQ(got->coarser()->coarser(), nullptr);
    EXPECT_EQ(open(folder.path(), {.series = "4"})->coarser(), nullptr);
}

TEST(ZarrBounds, AreTheFillValueJustWhereNoChunkIs) {
    for (const auto& [version, separator, shard, file] : {std::tuple(2, "/", Sizes{}, "0/100/7/255"),
                                                          {2, ".", Sizes{}, "0/100.7.255"},
                                                          {3, "/", Sizes{}, "0/c/100/7/255"},
                                                          {3, ".", Sizes{}, "0/c.100.7.255"},
                                                          {3, "/", Sizes{2, 2, 2}, "0/c/50/3/127"}}) {
        const ScratchFolder folder;
        const Array array{.volume = random_volume(int16),
                          .version = version,
                          .axes = "zyx",
                          .chunk = {64, 64, 64},
                          .chunks_per_shard = shard,
                          .separator = separator,
                          .fill = "-7"};
        folder.write(version == 2 ? "0/.zarray" : "0/zarr.json",
                     replaced(array.metadata(), "[6,7,5]", "[16384,16384,16384]"));
        const VoxelRegion whole{.size = {16384, 16384, 16384}};
        EXPECT_TRUE(open(folder / "0")->known_bounds(whole)) << file;

        std::string index(std::size_t{8} * 16, '\xFF');
        index.replace(std::size_t{3} * 16, 16, 16, '\0');
        folder.write(file, with_crc32c(index));
        const Source got = open(folder / "0");
        EXPECT_FALSE(got->known_bounds(whole));
        const Extent first{std::int64_t{255} * 64, std::int64_t{7} * 64, std::int64_t{100} * 64};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            VoxelRegion before = whole;
            before.size.at(axis) = first.at(axis);
            const std::optional<StoredBounds> bounds = got->known_bounds(before);
            ASSERT_TRUE(bounds) << file << ' ' << axis;
            EXPECT_TRUE(bounds->least == -7 && bounds->greatest == -7 && !bounds->has_gaps);
            ++before.size.at(axis);
            EXPECT_FALSE(got->known_bounds(before)) << file << ' ' << axis;
        }
        EXPECT_TRUE(got->known_bounds({{0, 0, first[2] + 64}, {16384, 16384, 99}}));
    }
}

TEST(Zarr, NamesADamagedChunkEachTimeAndReadsTheOthers) {
    const ScratchFolder folder;
    const Array array = three_axes(random_volume(uint16));
    array.write_image(folder);
    std::filesystem::resize_file(folder / "0/1/1/0", 3);
    std::filesystem::remove(folder / "0/0/1/0");
    std::filesystem::create_symlink("nowhere", folder / "0/0/1/0");
    const Source got = open(folder.path());
    for (const auto& [z, name] : {std::pair(5, "0/1/1/0"), {0, "0/0/1/0"}, {5, "0/1/1/0"}}) {
        const Extent voxel{3, 6, z};
        EXPECT_THAT([&] { value_at(got, voxel); }, testing::ThrowsMessage<FileError>(testing::HasSubstr(name)));
        EXPECT_EQ(value_at(got, {4, 6, z}), value_at(array.volume, {4, 6, z}));
    }
}

TEST(Zarr, KeepsNoMoreChunksThanTheProgramsBudgetAllows) {
    const ScratchFolder folder;
    const Array array = three_axes(random_volume(uint16));
    array.write_image(folder);
    const Source got = open(folder.path());
    EXPECT_TRUE(same_voxels(got, array.volume));
    std::filesystem::resize_file(folder / "0/0/0/0", 3);
    EXPECT_NO_THROW(value_at(got, {0, 0, 0}));
    set_host_budget(1000);
    EXPECT_EQ(value_at(open(folder.path()), {4, 6, 5}), value_at(array.volume, {4, 6, 5}));
    EXPECT_THROW(value_at(got, {0, 0, 0}), FileError);
    set_host_budget(std::nullopt);
}

TEST(ZarrChunkCache, DecodesEachChunkOnceHoweverManyThreadsWantIt) {
    std::atomic<int> decoded = 0;
    std::atomic<std::int64_t> sum = 0;
    zarr::ChunkCache cache(1U << 20U, [&](std::int64_t key) {
        ++decoded;
        return zarr::ChunkCache::Chunk{nullptr, static_cast<std::size_t>(key)};
    });
    Sizes keys(100);
    std::iota(keys.begin(), keys.end(), 1);
    tbb::parallel_for(0, 200, [&](int) {
        cache.visit(keys, [&](std::int64_t, const zarr::ChunkCache::Chunk& chunk) {
            sum += static_cast<std::int64_t>(chunk.bytes);
        });
    });
    EXPECT_EQ(decoded, 100);
    EXPECT_EQ(sum, 200 * 5050);
}

TEST(ZarrChunkCache, DropsTheLeastRecentlyUsed) {
    Sizes decoded;
    zarr::ChunkCache cache(2 * zarr::ChunkCache::overhead_bytes, [&](std::int64_t key) {
        decoded.push_back(key);
        return zarr::ChunkCache::Chunk{};
    });
    for (const std::int64_t key : {1, 2, 1, 3, 1, 2}) cache.visit(std::array{key}, [](auto, const auto&) {});
    EXPECT_EQ(decoded, (Sizes{1, 2, 3, 2}));
}

}  // namespace
}  // namespace raylume::sample
