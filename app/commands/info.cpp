#include "app/commands/info.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "app/terminal.h"
#include "io/atoms/open_atoms.h"
#include "io/inputs.h"
#include "io/json_text.h"
#include "io/load_scene.h"
#include "scene/statistics.h"

namespace raylume {
namespace {

Json box_json(const Box& box) { return box.empty() ? Json() : Json{json_of(box.low), json_of(box.high)}; }

Json colour_json(const std::optional<glm::dvec3>& colour) { return colour ? json_of(*colour) : Json(); }

std::string text_of(const glm::dvec3& point) {
    return fmt::format("({:.7g}, {:.7g}, {:.7g})", point.x, point.y, point.z);
}

std::string text_of(const Box& box) {
    return box.empty() ? "none" : fmt::format("{} to {}", text_of(box.low), text_of(box.high));
}

std::string text_of(const Extent& size) { return fmt::format("{}", fmt::join(size, " x ")); }

std::string_view name_of(VolumeKind kind) { return volume_kind_names.at(static_cast<std::size_t>(kind)); }

Json volume_json(const VolumeInfo& info, const VolumeStatistics& statistics) {
    Json json{{"format", info.format},
              {"type", name_of(info.type)},
              {"kind", name_of(info.kind)},
              {"size", info.size},
              {"channels", info.channels},
              {"frames", info.frames},
              {"spacing", json_of(info.spacing())},
              {"spacing_known", info.spacing_known},
              {"length_unit", info.length_unit.empty() ? Json() : Json(info.length_unit)},
              {"anatomical", info.anatomical},
              {"min", statistics.min},
              {"max", statistics.max},
              {"mean", statistics.mean},
              {"bounds", box_json(info.bounds(0))},
              {"centroid", json_of(statistics.centroid)},
              {"channel_info", Json::array()},
              {"labels", Json::array()},
              {"series", Json::array()},
              {"notes", info.notes}};
    for (const ChannelInfo& channel : info.channel_info) {
        json["channel_info"].push_back({{"name", channel.name}, {"colour", colour_json(channel.colour)}});
    }
    for (const auto& [value, channel, name, colour] : info.labels) {
        json["labels"].push_back(
            {{"value", value}, {"channel", channel}, {"name", name}, {"colour", colour_json(colour)}});
    }
    for (const auto& [id, description, size, opened] : info.series) {
        json["series"].push_back({{"id", id}, {"description", description}, {"size", size}, {"opened", opened}});
    }
    return json;
}

std::string volume_text(const VolumeInfo& info, const VolumeStatistics& statistics) {
    const glm::dvec3 spacing = info.spacing();
    const std::string unit = info.length_unit.empty() ? "" : " " + info.length_unit;
    std::string text = table_row("format", info.format);
    text += table_row("type", fmt::format("{}, {}", name_of(info.type), name_of(info.kind)));
    text += table_row("size", text_of(info.size));
    text += table_row("channels", std::to_string(info.channels));
    text += table_row("frames", std::to_string(info.frames));
    text += table_row("spacing", fmt::format("{:.7g} x {:.7g} x {:.7g}{}", spacing.x, spacing.y, spacing.z,
                                             info.spacing_known ? unit : " (unknown: --spacing sets it)"));
    text += table_row("values", statistics.finite_count == 0
                                    ? "none is finite"
                                    : fmt::format("{:.10g} to {:.10g}, mean {:.10g}", statistics.min, statistics.max,
                                                  statistics.mean));
    text += table_row("bounds", text_of(info.bounds(0)) + (info.anatomical ? " in LPS" : ""));
    text += table_row("centroid", text_of(statistics.centroid));
    for (std::size_t i = 0; i < info.channel_info.size(); ++i) {
        const std::string& name = info.channel_info[i].name;
        if (!name.empty()) text += table_row(fmt::format("channel {}", i), name);
    }
    for (const LabelInfo& label : info.labels) {
        const std::string where = info.channels > 1 ? fmt::format(" (channel {})", label.channel) : "";
        text += table_row(fmt::format("label {}", label.value), label.name + where);
    }
    for (const auto& [id, description, size, opened] : info.series) {
        text += table_row("series " + id, fmt::format("{}{}{}{}", description, description.empty() ? "" : ", ",
                                                      text_of(size), opened ? " (opened)" : ""));
    }
    for (const std::string& note : info.notes) text += table_row("note", note);
    return text;
}

std::string describe_atoms(const AtomSource& atoms, bool as_json) {
    const AtomInfo& info = atoms.info();
    const AtomFrame& frame = atoms.first_frame();
    std::map<std::string, std::int64_t> counts;
    std::vector<std::int64_t> of_word(frame.elements.words.size());
    for (const std::uint32_t word : frame.elements.of_atom) ++of_word[word];
    for (std::size_t i = 0; i < of_word.size(); ++i) counts[frame.elements.words[i]] = of_word[i];
    const std::optional<Cell>& cell = info.cell;
    if (as_json) {
        const auto edges = [&] {
            return Json{json_of(cell->edges[0]), json_of(cell->edges[1]), json_of(cell->edges[2])};
        };
        return json_text({{"format", info.format},
                          {"spheres", info.count},
                          {"frames", info.frames},
                          {"bounds", box_json(info.bounds)},
                          {"cell", cell ? Json{{"origin", json_of(cell->origin)}, {"edges", edges()}} : Json()},
                          {"elements", counts},
                          {"chains", frame.chains.words},
                          {"columns", info.columns},
                          {"notes", info.notes}});
    }
    std::vector<std::string> elements;
    elements.reserve(counts.size());
    for (const auto& [word, count] : counts) elements.push_back(fmt::format("{} ({})", word, count));
    const auto list = [](const std::vector<std::string>& words) {
        constexpr std::size_t most = 40;
        return fmt::format("{}{}", fmt::join(std::span(words).first(std::min(words.size(), most)), ", "),
                           words.size() > most ? ", ..." : "");
    };
    std::string text = table_row("format", info.format) + table_row("spheres", std::to_string(info.count)) +
                       table_row("frames", std::to_string(info.frames)) + table_row("bounds", text_of(info.bounds));
    if (cell) {
        text += table_row("cell", fmt::format("{:.7g} x {:.7g} x {:.7g}", glm::length(cell->edges[0]),
                                              glm::length(cell->edges[1]), glm::length(cell->edges[2])));
    }
    text += table_row("elements", list(elements));
    if (!frame.chains.empty()) text += table_row("chains", list(frame.chains.words));
    text += table_row("columns", list(info.columns));
    for (const std::string& note : info.notes) text += table_row("note", note);
    return text;
}

std::string describe_scene(const Scene& scene, bool as_json) {
    const std::string_view mode = mode_names.at(static_cast<std::size_t>(scene.mode));
    std::int64_t spheres = 0;
    for (const SphereGroup& group : scene.spheres) spheres += sphere_count(group);

    Json volumes = Json::array();
    std::string text = table_row("format", "scene") + table_row("mode", mode);
    for (const Layer& layer : scene.volumes) {
        const Extent& size = layer.voxels->info().size;
        volumes.push_back({{"path", layer.path.string()},
                           {"size", size},
                           {"channel", layer.channel},
                           {"frame", layer.frame},
                           {"visible", layer.visible}});
        text += table_row("volume", fmt::format("{}, {}, channel {}, frame {}{}", layer.path.string(), text_of(size),
                                                layer.channel, layer.frame, layer.visible ? "" : " (hidden)"));
    }
    if (!as_json)
        return text + table_row("spheres", std::to_string(spheres)) + table_row("bounds", text_of(bounds(scene)));
    return json_text({{"format", "scene"},
                      {"mode", mode},
                      {"volumes", volumes},
                      {"spheres", spheres},
                      {"bounds", box_json(bounds(scene))}});
}

}  // namespace

int run_info(const InfoOptions& options) {
    TerminalProgress progress;
    if (is_scene_input(options.input)) {
        const LoadedScene loaded = load_scene({&options.input, 1}, {options.open}, progress);
        progress.finish();
        print_result(describe_scene(loaded.scene, options.json));
        tell_warnings(loaded.warnings);
        return 0;
    }
    if (is_atoms_input(options.input, options.open)) {
        const std::shared_ptr<const AtomSource> atoms = open_atoms(options.input, progress);
        progress.finish();
        print_result(describe_atoms(*atoms, options.json));
        return 0;
    }
    const std::shared_ptr<const VoxelSource> voxels = open_volume_input(options.input, options.open, progress);
    const VolumeStatistics statistics = exact_statistics(*voxels, progress);
    progress.finish();
    const VolumeInfo& info = voxels->info();
    print_result(options.json ? json_text(volume_json(info, statistics)) : volume_text(info, statistics));
    return 0;
}

}  // namespace raylume
