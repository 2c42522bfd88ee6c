#include "io/zarr/read_zarr.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/bulk/checks.h"
#include "io/bulk/placement.h"
#include "io/imaging/series_choice.h"
#include "io/natural_order.h"
#include "io/zarr/chunked_volume.h"
#include "io/zarr/image_metadata.h"
#include "io/zarr/stored_levels.h"

namespace raylume {
namespace {

namespace fs = std::filesystem;
using namespace zarr;

/// Chunks may be left out, so no file has to be as large as an array claims to be.
constexpr std::uint64_t most_tebibytes = 16;

/// Tidies the place for messages. The root stays as it was given, since a ".." in it may follow a link.
fs::path inside(const fs::path& root, const fs::path& place) {
    const fs::path tidy = place.lexically_normal();
    return tidy == "." ? root : root / tidy;
}

/// An array that can be opened: one level of an image, or a plain array.
struct Level {
    fs::path image;  ///< Relative to the root of the store.
    std::size_t number = 0;
    bool labels = false;
    SeriesInfo summary;  ///< Its id is the path of the array.
    std::uint64_t frame_voxels = 0;
};

/// Finds the images in a store. Plates, wells, bioformats2raw's layout and labels are all groups within groups.
class Catalogue {
public:
    Catalogue(fs::path root, const Progress& progress) : root_(std::move(root)), progress_(progress) {}

    void add_images_in(const fs::path& place, int depth, bool in_plate) {
        progress_.throw_if_cancelled();
        if (++groups_seen_ > most_groups)
            throw Error(fmt::format("the store has more than the limit of {} groups", most_groups));
        const Node node(inside(root_, place));
        if (!node.exists() && !in_plate) return;
        const std::vector<std::string> paths = node.array() ? std::vector<std::string>{"."} : level_paths(node);
        if (!paths.empty()) {
            add_image(node, place, paths);
            if (!node.array() && depth < deepest) add_images_in(place / "labels", depth + 1, false);
            return;
        }
        std::multimap<std::string, fs::path> children;
        for (const fs::directory_entry& entry : fs::directory_iterator(node.folder())) {
            const fs::path name = entry.path().filename();
            if (entry.is_directory() && depth < deepest) children.emplace(natural_key(name.string()), name);
        }
        for (const auto& [key, name] : children)
            add_images_in(place / name, depth + 1, node.attribute("plate").has_value());
    }

    /// Image by image, each from fine to coarse.
    [[nodiscard]] const std::vector<Level>& levels() const {
        if (levels_.empty()) throw Error(first_fault_.empty() ? "the Zarr store holds no image" : first_fault_);
        return levels_;
    }
    [[nodiscard]] const std::string& first_fault() const { return first_fault_; }

private:
    static constexpr int deepest = 8;
    static constexpr int most_groups = 100'000;

    void add_image(const Node& image, const fs::path& place, std::span<const std::string> paths) {
        const bool labels = image.attribute("image-label") || place.parent_path().filename() == "labels";
        try {
            for (std::size_t number = 0; number < paths.size(); ++number) {
                const fs::path path = paths[number] == "." ? place : place / paths[number];
                const Node array(inside(root_, path));
                if (!array.array()) throw FileError(array.folder(), "this level of the image is missing");
                VolumeInfo info;
                read_axes(image, array, info);
                std::vector<std::string> words{image_name(image), labels ? "labels" : "",
                                               number > 0 ? fmt::format("level {}", number) : ""};
                std::erase(words, "");
                levels_.push_back(
                    {place,
                     number,
                     labels,
                     {path.lexically_normal().generic_string(), fmt::format("{}", fmt::join(words, ", ")), info.size},
                     static_cast<std::uint64_t>(voxel_count(info.size) * info.channels)});
            }
        } catch (const Error& error) {
            // Stores also hold tables and lists, and copies often leave coarse levels out.
            if (first_fault_.empty() && (!image.array() || place == ".")) first_fault_ = error.what();
        }
    }

    fs::path root_;
    const Progress& progress_;
    std::vector<Level> levels_;
    std::string first_fault_;
    int groups_seen_ = 0;
};

/// One level of an image may be opened by its own folder; the image then still says what it is.
std::optional<fs::path> image_around(const fs::path& folder) {
    fs::path path = fs::canonical(folder);
    if (!Node(path).array() ||
        std::ranges::count(level_paths(Node(path.parent_path())), path.filename().string()) == 0) {
        return std::nullopt;
    }
    return path;
}

/// The finest level of an image of which a frame is within the limit, or else its coarsest.
std::size_t finest_allowed(std::span<const Level> levels, std::size_t level, const fs::path& root) {
    const std::size_t voxel_bytes = size_of(read_array_layout(Node(inside(root, levels[level].summary.id))).type);
    while (levels[level].frame_voxels > (most_tebibytes << 40U) / voxel_bytes && level + 1 < levels.size() &&
           levels[level + 1].number > 0)
        ++level;
    return level;
}

std::size_t choose_level(std::span<const Level> levels, const fs::path& root, const OpenOptions& options,
                         std::vector<std::string>& notes) {
    const auto is_named = [&](const Level& level) {
        return level.image.lexically_normal().generic_string() == options.series;
    };
    const auto image = options.series ? std::ranges::find_if(levels, is_named)
                                      : std::ranges::max_element(levels, {}, [](const Level& level) {
                                            return std::tuple(level.number == 0, !level.labels, level.frame_voxels);
                                        });
    if (image == levels.end()) {
        std::vector<SeriesInfo> all;
        std::ranges::transform(levels, std::back_inserter(all), &Level::summary);
        return choose_series(all, options, 0);
    }
    const std::size_t chosen = finest_allowed(levels, static_cast<std::size_t>(image - levels.begin()), root);
    if (levels[chosen].number > 0) {
        notes.push_back(fmt::format("the full resolution is larger than the limit of {} TiB, so level {} is opened",
                                    most_tebibytes, levels[chosen].number));
    }
    return chosen;
}

/// Lists every image, but only the levels of the one that is open.
void offer_levels(std::span<const Level> levels, const Level& opened, VolumeInfo& info) {
    std::vector<SeriesInfo> series;
    std::size_t place = 0;
    for (const Level& level : levels) {
        if (&level == &opened) place = series.size();
        if (level.number == 0 || level.image == opened.image) series.push_back(level.summary);
    }
    offer_series(info, std::move(series), place);
}

}  // namespace

std::shared_ptr<const VoxelSource> read_zarr(const Probe& probe, const OpenOptions& options, Progress& progress) {
    progress.begin("Reading Zarr metadata", 0);
    fs::path root = probe.folder ? probe.path : fs::absolute(probe.path).parent_path();
    OpenOptions choice = options;
    if (const std::optional<fs::path> level = image_around(root)) {
        root = level->parent_path();
        choice.series = options.series.value_or(level->filename().string());
    }
    Catalogue catalogue(root, progress);
    catalogue.add_images_in(".", 0, false);
    const std::vector<Level>& levels = catalogue.levels();

    VolumeInfo info{.format = "zarr", .spacing_known = false};
    const Level& level = levels[choose_level(levels, root, choice, info.notes)];
    if (!catalogue.first_fault().empty())
        info.notes.push_back("part of the store cannot be read: " + catalogue.first_fault());
    const Node image(inside(root, level.image));
    const Node array(inside(root, level.summary.id));
    ArrayLayout layout = read_array_layout(array);
    info.type = layout.type;
    std::vector<AxisRole> roles = read_axes(image, array, info);
    describe_image(image, level.number, roles, info);
    if (level.labels) info.kind = VolumeKind::labels;
    if (!level.labels && roles.back() == AxisRole::channel && looks_like_rgb(info)) info.kind = VolumeKind::rgb;
    offer_levels(levels, level, info);

    if (checked_byte_count(info) > most_tebibytes << 40U) {
        throw Error(fmt::format("the array is larger than the limit of {} TiB", most_tebibytes));
    }
    auto volume = std::make_shared<ChunkedVolume>(std::move(info), std::move(layout), std::move(roles));
    link_coarser_levels(image, level.number, volume);
    return volume;
}

}  // namespace raylume
