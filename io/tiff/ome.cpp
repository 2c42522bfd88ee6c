#include "io/tiff/ome.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "io/bulk/checks.h"
#include "io/bulk/data_files.h"
#include "io/bulk/header_text.h"
#include "io/bulk/input_file.h"
#include "io/bulk/xml_limits.h"
#include "io/imaging/axis_roles.h"
#include "io/imaging/calibration.h"
#include "io/imaging/series_choice.h"
#include "io/tiff/pages.h"
#include "scene/error.h"

namespace raylume::tiff {
namespace {

namespace fs = std::filesystem;
using pugi::xml_node;

/// Whatever prefix the writer gave the name space.
std::vector<xml_node> children(xml_node parent, std::string_view name) {
    std::vector<xml_node> found;
    for (const xml_node node : parent) {
        const std::string_view full = node.name();
        if (full.substr(full.find(':') + 1) == name) found.push_back(node);
    }
    return found;
}

xml_node child(xml_node parent, std::string_view name) {
    const std::vector<xml_node> found = children(parent, name);
    return found.empty() ? xml_node() : found.front();
}

std::int64_t integer(xml_node node, const char* name, std::int64_t otherwise) {
    const pugi::xml_attribute attribute = node.attribute(name);
    return attribute.empty() ? otherwise : header_text::integer(name, attribute.value());
}

xml_node parsed_root(pugi::xml_document& document, std::string_view xml, const fs::path& path) {
    check_xml_limits(xml);
    const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size());
    if (!result) throw FileError(path, fmt::format("the OME-XML cannot be read: {}", result.description()));
    return child(document, "OME");
}

Extent size_of_pixels(xml_node pixels) {
    return {integer(pixels, "SizeX", 1), integer(pixels, "SizeY", 1), integer(pixels, "SizeZ", 1)};
}

/// SizeC counts samples, of which a page may hold several.
StorageOrder page_axes(xml_node pixels, std::int64_t samples) {
    const std::string_view order = pixels.attribute("DimensionOrder").as_string("XYZCT");
    if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT"))) {
        throw Error(fmt::format("the OME-XML has the DimensionOrder {}", header_text::quote(order)));
    }
    StorageOrder axes;
    for (const char letter : order.substr(2)) {
        const std::int64_t size = integer(pixels, fmt::format("Size{}", letter).c_str(), 1);
        axes.push_back({*role_named({&letter, 1}), letter == 'C' && size % samples == 0 ? size / samples : size});
    }
    return axes;
}

void describe_pixels(xml_node pixels, PlaneSet& set) {
    VolumeInfo& info = set.info;
    std::array<Length, 3> steps;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
        steps.at(axis) = {header_text::to_real(header_text::trim(pixels.attribute(name.c_str()).value())),
                          pixels.attribute((name + "Unit").c_str()).as_string("µm")};
    }
    set.states_slice_step = calibrate(info, steps);

    const std::vector<xml_node> channels = children(pixels, "Channel");
    if (std::ssize(channels) != info.channels || info.kind == VolumeKind::rgb) return;
    for (const xml_node channel : channels) {
        ChannelInfo& described = info.channel_info.emplace_back();
        described.name = channel.attribute("Name").as_string(channel.attribute("Fluor").value());
        const auto rgba =
            static_cast<std::uint32_t>(header_text::to_integer(channel.attribute("Color").value()).value_or(0));
        if (rgba >> 8U != 0)
            described.colour = glm::dvec3(rgba >> 24U, rgba >> 16U & 0xFFU, rgba >> 8U & 0xFFU) / 255.0;
    }
    // White is the schema's default, which writers spell out; it would not tell channels apart.
    if (std::ranges::all_of(info.channel_info, [](const ChannelInfo& each) { return each.colour == glm::dvec3(1); })) {
        for (ChannelInfo& each : info.channel_info) each.colour.reset();
    }
}

/// A run of pages that a TiffData element maps to planes.
struct Run {
    xml_node element;
    std::size_t file = 0;
    std::size_t first_page = 0;
};

/// Without TiffData, the images' pages follow each other.
std::int64_t pages_before(xml_node root, xml_node pixels) {
    std::int64_t pages = 0;
    for (const xml_node image : children(root, "Image")) {
        const xml_node earlier = child(image, "Pixels");
        if (earlier == pixels) break;
        const std::int64_t samples =
            std::max<std::int64_t>(integer(child(earlier, "Channel"), "SamplesPerPixel", 1), 1);
        pages = checked_product(std::array{pages + page_count(page_axes(earlier, samples))});
    }
    return pages;
}

/// Fills `files` with those that the runs lie in. `self` holds the XML, under whatever name it has been given since.
std::vector<Run> find_runs(xml_node root, xml_node pixels, const fs::path& self, bool self_is_tiff,
                           std::vector<fs::path>& files) {
    std::vector<xml_node> elements = children(pixels, "TiffData");
    if (elements.empty()) elements.emplace_back();
    std::set<std::string_view> names;
    for (const xml_node element : elements) names.insert(child(element, "UUID").attribute("FileName").value());

    std::map<std::string_view, std::size_t> numbers;
    std::vector<Run> runs;
    for (const xml_node element : elements) {
        const xml_node uuid = child(element, "UUID");
        const std::string_view name = uuid.attribute("FileName").value();
        const auto [known, is_new] = numbers.try_emplace(name, files.size());
        const std::int64_t first_page = element.empty() ? pages_before(root, pixels) : integer(element, "IFD", 0);
        runs.push_back({element, known->second, static_cast<std::size_t>(first_page)});
        if (!is_new) continue;
        const std::string_view own_uuid = root.attribute("UUID").value();
        const std::optional<fs::path> found = name.empty() ? self : find_beside(self, name);
        const bool only_file = names.size() == 1 && children(root, "Image").size() == 1;
        const bool is_self =
            self_is_tiff && (only_file || (!found && header_text::trim(uuid.child_value()) == own_uuid));
        if (!is_self && !found) throw FileError(self.parent_path() / name, "this part of the OME-TIFF set is missing");
        files.push_back(is_self ? self : *found);
    }
    return runs;
}

/// The planes in the order of `axes`, up to the first that no run gives.
std::vector<Plane> map_planes(std::span<const Run> runs, const StorageOrder& axes, const PlaneSet& set,
                              std::span<const std::vector<Page>> pages, const Page& model) {
    const std::int64_t total = page_count(axes);
    std::map<std::int64_t, Plane> mapped;
    for (const auto& [element, file, first_page] : runs) {
        std::int64_t first = 0;
        for (const auto& [role, name] :
             {std::pair(AxisRole::z, "FirstZ"), {AxisRole::channel, "FirstC"}, {AxisRole::frame, "FirstT"}}) {
            const std::int64_t index = integer(element, name, 0);
            if (index < 0 || index >= std::ranges::find(axes, role, &StoredAxis::role)->size) {
                throw Error(fmt::format("the OME-XML has a {} of {}, which is outside the image", name, index));
            }
            first += stored_offset(axes, role, index);
        }
        const std::int64_t count =
            integer(element, "PlaneCount", element.attribute("IFD").empty() ? std::ssize(pages[file]) : 1);
        for (std::int64_t i = 0; i < std::min(count, total - first); ++i) {
            const std::size_t page = first_page + static_cast<std::size_t>(i);
            check_page(set.files[file], pages[file], page, model);
            Plane& plane = mapped[first + i] = place_page(pages[file][page], axes, first + i);
            plane.file = file;
        }
    }
    std::vector<Plane> planes;
    for (const auto& [index, plane] : mapped) {
        if (index == std::ssize(planes)) planes.push_back(plane);
    }
    return planes;
}

/// A time series that was stopped early keeps its whole frames. Any other gap is a fault.
void check_complete(PlaneSet& set, const StorageOrder& axes, const Page& model) {
    VolumeInfo& info = set.info;
    const std::int64_t per_frame = info.size[2] * info.channels / model.format.samples;
    const std::int64_t found = std::ssize(set.planes);
    if (found == per_frame * info.frames) return;
    if (axes.back().role != AxisRole::frame || found < per_frame) {
        const Plane gap = place_page(model, axes, found);
        throw Error(fmt::format("slice {} of channel {} in frame {} is missing", gap.slice, gap.channel, gap.frame));
    }
    info.notes.push_back(fmt::format("only the first {} of {} frames are whole", found / per_frame, info.frames));
    info.frames = found / per_frame;
    set.planes.resize(static_cast<std::size_t>(info.frames * per_frame));
}

PlaneSet describe_image(xml_node root, const fs::path& self, bool self_is_tiff, const OpenOptions& options,
                        Progress& progress) {
    const std::vector<xml_node> images = children(root, "Image");
    if (images.empty()) throw FileError(self, "the OME-XML describes no image");
    std::vector<SeriesInfo> series;
    series.reserve(images.size());
    for (const xml_node image : images) {
        series.push_back(
            {std::to_string(series.size()), image.attribute("Name").value(), size_of_pixels(child(image, "Pixels"))});
    }
    const auto largest =
        std::ranges::max_element(series, {}, [](const SeriesInfo& each) { return checked_product(each.size); });
    const std::size_t chosen = choose_series(series, options, static_cast<std::size_t>(largest - series.begin()));
    const xml_node pixels = child(images[chosen], "Pixels");

    PlaneSet set;
    const std::vector<Run> runs = find_runs(root, pixels, self, self_is_tiff, set.files);
    std::vector<std::vector<Page>> pages(set.files.size());
    tbb::parallel_for(std::size_t{0}, pages.size(), [&](std::size_t i) {
        TiffFile file(set.files[i]);
        pages[i] = list_pages(file, progress);
    });
    const std::size_t first_page = runs.front().first_page;
    const Page& model = pages.front()[std::min(first_page, pages.front().size() - 1)];
    check_page(set.files.front(), pages.front(), first_page, model);

    const StorageOrder axes = page_axes(pixels, model.format.samples);
    set.info = describe_volume(model, axes);
    set.planes = map_planes(runs, axes, set, pages, model);
    check_complete(set, axes, model);
    describe_pixels(pixels, set);
    offer_series(set.info, std::move(series), chosen);
    return set;
}

}  // namespace

bool is_ome_xml(std::string_view description) {
    return description.find("openmicroscopy.org/") != std::string_view::npos &&
           description.rfind("OME>") != std::string_view::npos;
}

PlaneSet describe_ome_companion(const fs::path& path, const OpenOptions& options, Progress& progress) {
    const InputFile file(path);
    check_xml_length(file.size());
    std::string xml(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(xml)));
    pugi::xml_document document;
    return describe_image(parsed_root(document, xml, path), path, false, options, progress);
}

PlaneSet describe_ome(const fs::path& path, const std::string& xml, const OpenOptions& options, Progress& progress) {
    pugi::xml_document document;
    const xml_node root = parsed_root(document, xml, path);
    const xml_node pointer = child(root, "BinaryOnly");
    if (pointer.empty()) return describe_image(root, path, true, options, progress);

    const fs::path holder = data_file_path(path, pointer.attribute("MetadataFile").value());
    if (!fs::is_regular_file(holder))
        throw FileError(holder, "this file, which describes the OME-TIFF set, is missing");
    const std::string extension = header_text::lower(holder.extension().string());
    if (extension == ".ome" || extension == ".xml") return describe_ome_companion(holder, options, progress);
    const std::string held = TiffFile(holder).description();
    return describe_image(parsed_root(document, held, holder), holder, true, options, progress);
}

}  // namespace raylume::tiff
