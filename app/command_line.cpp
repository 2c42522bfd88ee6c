#include "app/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/commands/bench.h"
#include "app/commands/convert.h"
#include "app/commands/devices.h"
#include "app/commands/info.h"
#include "app/commands/play_bench.h"
#include "app/commands/render.h"
#include "app/commands/selftest.h"
#include "app/commands/stream_bench.h"
#include "app/flag_values.h"
#include "app/terminal.h"
#include "app/viewer/viewer.h"
#include "io/presets/presets.h"
#include "io/raw_layout.h"
#include "io/write_volume.h"
#include "scene/animation.h"
#include "scene/byte_units.h"
#include "scene/host_budget.h"

namespace raylume {
namespace {

using Text = const std::string&;

constexpr int most_samples = 1 << 16;
constexpr int most_frames = 1'000'000;
constexpr int most_devices = 1 << 16;

/// Adds a flag that takes one value. `take` throws Error if the value is wrong.
CLI::Option* add_value(CLI::App& app, Text names, Text value, Text help, const std::function<void(Text)>& take) {
    const auto take_or_refuse = [names, take](Text text) {
        try {
            take(text);
        } catch (const Error& error) {
            throw UsageError(fmt::format("{}: {}", names.substr(0, names.find(',')), error.what()));
        }
    };
    return app.add_option_function<std::string>(names, take_or_refuse, help)->type_name(value)->take_last();
}

CLI::Option* add_inputs(CLI::App& app, std::vector<std::filesystem::path>& inputs) {
    const auto take = [&inputs](const CLI::results_t& words) {
        inputs.assign(words.begin(), words.end());
        return true;
    };
    return app.add_option("INPUT", take, "Scenes (.json), data files, folders or builtin:NAME")
        ->expected(1, -1)
        ->allow_extra_args()
        ->type_name("");
}

/// The arguments, last first, as CLI11 takes them. It would split "[a,b]" into a list, so such a file gets a "./".
std::vector<std::string> words_of(int argc, const char* const* argv) {
    std::vector<std::string> words;
    for (int i = argc - 1; i > 0; --i) {
        std::string& word = words.emplace_back(argv[i]);
        std::error_code unknown;
        if (word.starts_with('[') && word.ends_with(']') && std::filesystem::exists(word, unknown))
            word.insert(0, "./");
    }
    return words;
}

void add_json_flag(CLI::App& app, bool& json) { app.add_flag("--json", json, "Print one JSON value"); }

std::uint64_t parse_mib(Text text) { return static_cast<std::uint64_t>(parse_number(text, 0.001, 1e9) * mebibyte); }

void add_open_flags(CLI::App& app, OpenOptions& open) {
    add_value(app, "--raw", "WxHxD:TYPE[:le|be]", "The layout of a file that has no header",
              [&](Text text) { open.raw = parse_raw_layout(text); });
    add_value(app, "--spacing", "X,Y,Z", "The size of a voxel, in place of the file's",
              [&](Text text) { open.spacing = parse_spacing(text); });
    add_value(app, "--series", "ID", "Which of several images to open, as `info` lists them",
              [&](Text text) { open.series = text; });
    add_value(app, "--host-budget", "MIB", "The most of the computer's memory that voxels may take",
              [](Text text) { set_host_budget(parse_mib(text)); });
}

void add_device_flags(CLI::App& app, DeviceRequest& device) {
    static constexpr std::array<std::string_view, 5> backends{"auto", "cuda", "gl", "opencl", "cpu"};
    add_value(app, "--backend", fmt::format("{}", fmt::join(backends, "|")),
              "What to draw with; auto takes the fastest that works",
              [&](Text text) { device.backend = backends.at(parse_choice(text, backends)); });
    add_value(app, "--device", "N", "Which of the back end's devices, as `devices` lists them",
              [&](Text text) { device.index = parse_whole(text, 0, most_devices); });
    add_value(app, "--cores", "N", "Draw on only this many cores of a processor",
              [&](Text text) { device.cores = parse_whole(text, 1, most_devices); });
}

void add_draw_flags(CLI::App& app, std::optional<Mode>& mode, DrawOptions& draw) {
    add_value(app, "--mode", fmt::format("{}", fmt::join(mode_names, "|")), "How to draw volumes",
              [&](Text text) { mode = static_cast<Mode>(parse_choice(text, mode_names)); });
    add_value(app, "--memory", fmt::format("{}", fmt::join(sphere_memory_names, "|")), "Where spheres are read from",
              [&](Text text) { draw.memory = static_cast<SphereMemory>(parse_choice(text, sphere_memory_names)); });
    app.add_flag_callback(
        "--global-majorant", [&] { draw.local_majorants = false; },
        "In path mode, bound each volume's extinction by one number, for comparison");
    add_value(app, "--budget", "MIB", "The most memory that voxels may take on the device; larger volumes use bricks",
              [&](Text text) { draw.budget_bytes = parse_mib(text); });
    static constexpr std::array<std::string_view, 2> brick_choices{"auto", "always"};
    add_value(app, "--bricks", fmt::format("{}", fmt::join(brick_choices, "|")),
              "Draw from bricks only what does not fit the device, or every volume",
              [&](Text text) { draw.always_bricks = brick_choices.at(parse_choice(text, brick_choices)) == "always"; });
    add_value(app, "--detail", fmt::format("{}", fmt::join(detail_names, "|")),
              "Bricks hold the volume's own voxels, or ones about as large as a pixel",
              [&](Text text) { draw.detail = static_cast<Detail>(parse_choice(text, detail_names)); });
}

void add_adjustment_flags(CLI::App& app, Adjustments& asked) {
    constexpr int most_index = std::numeric_limits<int>::max();
    add_value(app, "--like", "SCENE.json", "Take the look of this scene, with the camera refitted",
              [&](Text text) { asked.like = text; });
    add_value(app, "--channel", "N", "Show only this channel, counted from 0",
              [&](Text text) { asked.channel = parse_whole(text, 0, most_index); });
    add_value(app, "--frame", "N", "Show this time step, counted from 0",
              [&](Text text) { asked.frame = parse_whole(text, 0, most_index); });
    add_value(app, "--preset", "NAME|FILE[#NAME]",
              "A look such as ct-bone, a colour map such as viridis, or a .json, .vp or .clut file", [&](Text text) {
                  check_preset_request(text);
                  asked.preset = text;
              });
    add_value(app, "--view", "SIDE|AZIMUTH,ELEVATION",
              "Look from anterior, posterior, left, right, superior, inferior, or these degrees",
              [&](Text text) { asked.view = parse_view(text); });
    add_value(app, "--slice", "PLANE[,N]",
              "Show an axial, coronal, sagittal or oblique slice: the middle one, or number N",
              [&](Text text) { asked.slice = parse_slice(text); });
    add_value(app, "--set", "KEY=VALUE", "Set any scene key, such as volumes.0.density=2; may be repeated",
              [&](Text text) { asked.settings.push_back(parse_setting(text)); })
        ->trigger_on_parse();
}

/// The flags that the viewer shares with the commands that draw, whose options have the same members.
template <typename Options>
void add_scene_flags(CLI::App& app, Options& options) {
    add_value(app, "--size", "WxH", fmt::format("In pixels; {}x{} unless given", options.width, options.height),
              [&](Text text) {
                  const auto [width, height] = parse_size(text);
                  options.width = width;
                  options.height = height;
              });
    add_device_flags(app, options.device);
    add_value(app, "--kernel", "FILE", "A CUDA module of your own to draw with: cubin, fatbin or PTX",
              [&](Text text) { options.kernel = text; });
    add_draw_flags(app, options.mode, options.draw);
    add_open_flags(app, options.open);
    add_adjustment_flags(app, options.adjustments);
}

void add_picture_flags(CLI::App& app, PictureOptions& picture, Crew& crew) {
    picture.crew = &crew;
    add_inputs(app, picture.inputs)->required();
    add_scene_flags(app, picture);
    add_value(app, "--spp", "N", "Rays for each pixel; unless given 1, or in path mode the scene's", [&](Text text) {
        picture.draw.samples = parse_whole(text, 1, most_samples);
        picture.asked_samples = picture.draw.samples;
    });
}

/// Makes `command` call `run` if `app` is the one chosen. Returns the options, for its flags to fill in.
template <typename Options>
Options& on_chosen(CLI::App& app, Command& command, int (*run)(const Options&)) {
    const auto options = std::make_shared<Options>();
    app.final_callback([&command, options, run] {
        if (!command) command = [options, run] { return run(*options); };
    });
    return *options;
}

void add_viewer(CLI::App& app, Command& command, int (*viewer)(const ViewerOptions&)) {
    ViewerOptions& options = on_chosen(app, command, viewer);
    add_inputs(app, options.inputs);
    add_scene_flags(app, options);
    options.draw.detail = Detail::pixel;
    options.last_size = true;
    app.get_option("--size")->description("Of the window; as it last was, or 1280x720, unless given")->each([&](Text) {
        options.last_size = false;
    });
    add_value(app, "--ui-scale", "FACTOR", "The size of the interface, in place of the screen's own",
              [&](Text text) { options.ui_scale = parse_number(text, 0.5, 4); });
    app.add_flag_callback("--no-vsync", [&] { options.vsync = false; }, "Do not wait for the screen");
    app.add_flag("--continuous", options.continuous, "Draw without pause, even while nothing changes");
    app.add_flag("--verbose", options.verbose, "Log the time of start-up and of each frame");
}

void add_movie_flags(CLI::App& app, RenderOptions& options) {
    app.add_flag("--movie", options.movie, "Write the keyframes, or else the time steps, as numbered pictures");
    app.add_flag("--time-steps", options.time_steps, "Write the time steps as a movie, even if there are keyframes");
    add_value(app, "--turntable", "SECONDS", "Write one turn of the camera as a movie",
              [&](Text text) { options.turntable = parse_number(text, 0.01, longest_movie_seconds); });
    add_value(app, "--fps", "RATE", "Frames a second of a movie; the scene's, or 30, unless given", [&](Text text) {
        options.frames_per_second = parse_number(text, least_frames_per_second, most_frames_per_second);
    });
    add_value(app, "--time", "SECONDS", "Draw this moment of the keyframes",
              [&](Text text) { options.time = parse_number(text, 0, longest_movie_seconds); });
}

void add_render(CLI::App& parent, Command& command, Crew& crew) {
    CLI::App& app = *parent.add_subcommand("render", "Draw a picture or a movie with no display");
    RenderOptions& options = on_chosen(app, command, run_render);
    add_value(app, "-o,--output", "OUT.png", "The file to write: .png, linear .exr, or a movie as .mp4",
              [&](Text text) {
                  static constexpr std::array<std::string_view, 3> extensions{".png", ".exr", ".mp4"};
                  options.output = parse_output(text, extensions);
              })
        ->required();
    add_picture_flags(app, options.picture, crew);
    app.add_flag("--transparent", options.picture.draw.transparent, "Leave the background out");
    app.add_flag_callback("--no-annotations", [&] { options.annotated = false; }, "Write nothing over the picture");
    add_movie_flags(app, options);
    add_value(app, "--save-scene", "OUT.json", "Also write the scene, with every default filled in",
              [&](Text text) { options.save_scene = parse_output(text, ".json"); });
    add_value(app, "--save-preset", "OUT.json", "Also write the look of each visible volume, for --preset",
              [&](Text text) { options.save_preset = parse_output(text, ".json"); });
}

void add_info(CLI::App& parent, Command& command) {
    CLI::App& app = *parent.add_subcommand("info", "Describe a file");
    InfoOptions& options = on_chosen(app, command, run_info);
    add_value(app, "INPUT", "", "A data file, a folder, a scene (.json) or builtin:NAME", [&](Text text) {
        options.input = text;
    })->required();
    add_open_flags(app, options.open);
    add_json_flag(app, options.json);
}

void add_convert(CLI::App& parent, Command& command) {
    CLI::App& app = *parent.add_subcommand("convert", "Write a volume in another format");
    ConvertOptions& options = on_chosen(app, command, run_convert);
    add_value(app, "INPUT", "", "A data file, a folder or builtin:volume", [&](Text text) {
        options.input = text;
    })->required();
    add_value(app, "OUT", "", "What to write: .nrrd, .nii, .nii.gz or .ome.zarr", [&](Text text) {
        check_volume_output_name(text);
        options.output = text;
    })->required();
    add_open_flags(app, options.open);
}

void add_bench(CLI::App& parent, Command& command, Crew& crew) {
    CLI::App& app = *parent.add_subcommand("bench", "Time one turn of the camera");
    BenchOptions& options = on_chosen<BenchOptions>(app, command, [](const BenchOptions& chosen) {
        if (chosen.stream) return run_stream_bench(chosen);
        return chosen.play ? run_play_bench(chosen) : run_bench(chosen);
    });
    add_picture_flags(app, options.picture, crew);
    app.remove_option(app.get_option("--memory"));
    std::vector<std::string_view> memories(sphere_memory_names.begin(), sphere_memory_names.end());
    memories.emplace_back("all");
    add_value(app, "--memory", fmt::format("{}", fmt::join(memories, "|")),
              "Where spheres are read from; all compares the modes", [&options, memories](Text text) {
                  const std::size_t choice = parse_choice(text, memories);
                  options.compare_memories = choice == sphere_memory_names.size();
                  if (!options.compare_memories) options.picture.draw.memory = static_cast<SphereMemory>(choice);
              });
    add_value(app, "--frames", "N", fmt::format("Frames in the turn; {} unless given", options.frames),
              [&](Text text) { options.frames = parse_whole(text, 1, most_frames); });
    add_value(app, "-o,--output", "OUT.png", "Save frame 0, as it was timed",
              [&](Text text) { options.output = parse_output(text, ".png"); });
    app.add_flag("--play", options.play, "Time two passes through the time steps, in place of the turn")
        ->excludes("--frames", "--output");
    const auto stream = [&app, &options] {
        if (options.compare_memories) {
            throw UsageError("--memory all does not go with --stream");
        }
        if (options.picture.crew->size() > 1) throw UsageError("--stream times the viewer, which has no ranks");
        options.stream = true;
        if (app.count("--detail") == 0) options.picture.draw.detail = Detail::pixel;
        if (app.count("--frames") == 0) options.frames = usual_stream_frames;
    };
    app.add_flag_callback("--stream", stream, "Time what the viewer does: the first picture, a turn, then full detail")
        ->excludes("--play");
    add_json_flag(app, options.json);
}

void add_devices(CLI::App& parent, Command& command) {
    CLI::App& app = *parent.add_subcommand("devices", "List every back end's devices");
    add_json_flag(app, on_chosen(app, command, run_devices).json);
}

void add_selftest(CLI::App& parent, Command& command) {
    CLI::App& app = *parent.add_subcommand("selftest", "Check each device against the CPU, and time both");
    SelftestOptions& options = on_chosen(app, command, run_selftest_command);
    add_device_flags(app, options.device);
    app.get_option("--backend")->description("Test only this back end; auto tests them all");
    add_json_flag(app, options.json);
}

/// What stands before a command belongs to the viewer, and would be lost.
void refuse_viewer_flags(const CLI::App& app) {
    for (const CLI::App* chosen : app.get_subcommands()) {
        for (const CLI::Option* option : app.get_options()) {
            if (option->count() == 0) continue;
            throw UsageError(fmt::format("'{}' must come first, before {}", chosen->get_name(), option->get_name()));
        }
    }
}

Command printing(std::string text) {
    return [text = std::move(text)] {
        print_result(text);
        return 0;
    };
}

/// `command` is what the app's callbacks set.
Command parsed(CLI::App& app, const Command& command, int argc, const char* const* argv) {
    try {
        app.parse(words_of(argc, argv));
    } catch (const CLI::CallForHelp&) {
        return printing(app.help());
    } catch (const CLI::CallForVersion& version) {
        return printing(fmt::format("{}\n", version.what()));
    } catch (const CLI::ParseError& error) {
        const std::string chosen = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
        throw UsageError(fmt::format("{} (see '{} {}--help')", error.what(), app.get_name(), chosen));
    }
    refuse_viewer_flags(app);
    return command;
}

void start_program(CLI::App& app) {
    app.set_version_flag("--version", app.get_name() + " " RAYLUME_VERSION, "Print the version and exit");
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
}

}  // namespace

Command parse_command_line(int argc, const char* const* argv, int (*viewer)(const ViewerOptions&)) {
    CLI::App app("Draws volumes and spheres. With no command it opens the viewer.", "raylume");
    start_program(app);
    Command command;
    add_viewer(app, command, viewer);
    add_render(app, command, Crew::alone());
    add_info(app, command);
    add_convert(app, command);
    add_bench(app, command, Crew::alone());
    add_devices(app, command);
    add_selftest(app, command);
    return parsed(app, command, argc, argv);
}

Command parse_command_line(int argc, const char* const* argv, Crew& crew) {
    CLI::App app("Draws on several GPUs and computers. Start it with mpirun.", "raylume-mpi");
    start_program(app);
    Command command;
    add_render(app, command, crew);
    add_bench(app, command, crew);
    Command chosen = parsed(app, command, argc, argv);
    if (!chosen) throw UsageError("give a command: render or bench (see 'raylume-mpi --help')");
    return chosen;
}

}  // namespace raylume
