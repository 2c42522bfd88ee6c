// Runs the command lines of the docs and of command-lines.txt, on tiny inputs and for tiny pictures: see README.md.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "tests/app/program.h"

namespace raylume::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const fs::path source = RAYLUME_SOURCE;
const fs::path here = source / "tests/compatibility";
const Words commands{"render", "info", "convert", "bench", "devices", "selftest"};

/// Where a line starts the program. Across ranks it takes the same arguments, and has tests of its own.
const std::regex& call_pattern() {
    static const std::regex call(
        R"((^|; do |&& )(\w+=\S* )*((mpirun|mpiexec|srun) .*? )?(\./run|(\S*/)?raylume(-mpi)?)(?= |$))");
    return call;
}

Words split(const std::string& text, char separator) {
    Words parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

Words frozen_lines() { return split(read_file(here / "command-lines.txt"), '\n'); }

Words documented_lines() {
    std::set<fs::path> pages{source / "README.md"};
    for (const fs::path& page : fs::directory_iterator(source / "docs")) {
        if (page.extension() == ".md") pages.insert(page);
    }
    Words lines;
    for (const fs::path& page : pages) {
        bool in_shell = false;
        for (const std::string& line : split(std::regex_replace(read_file(page), std::regex("\\\\\n"), ""), '\n')) {
            if (line.starts_with("```")) in_shell = line == "```sh";
            if (in_shell && std::regex_search(line, call_pattern())) lines.push_back(line);
        }
    }
    return lines;
}

/// What a shell would pass to the program. It can start nothing else, since its PATH leads nowhere.
Words arguments_of(const std::string& line) {
    const ScratchFolder folder;
    folder.write("line", "record() { for word; do echo \"$word\"; done > words; }\nPATH=/nowhere\n" +
                             std::regex_replace(line, call_pattern(), "$1record"));
    const int status = std::system(fmt::format("cd '{}' && sh line", folder.path().string()).c_str());
    EXPECT_EQ(status, 0);
    return split(read_file(folder / "words"), '\n');
}

bool has(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

std::string command_of(const Words& words) { return !words.empty() && has(commands, words[0]) ? words[0] : ""; }

/// Makes the job small, and moves absolute paths into the working folder.
void shrink(Words& words) {
    static const std::map<std::string, std::string> small{{"--size", "32x24"}, {"--spp", "2"},   {"--turntable", "0.1"},
                                                          {"--frames", "2"},   {"--frame", "1"}, {"--fps", "20"}};
    static const std::regex voxels(R"(\d+x\d+x\d+)");
    static const std::regex phantom("^builtin:phantom.*");
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0 && small.contains(words[i - 1])) words[i] = small.at(words[i - 1]);
        words[i] = std::regex_replace(std::regex_replace(words[i], voxels, "4x4x4"), phantom, "builtin:phantom-16");
        if (words[i].starts_with('/')) words[i].insert(0, ".");
    }
}

bool is_output(const Words& words, std::size_t index) {
    if (words[0] == "convert") return index == 2;
    return index > 0 && has({"-o", "--output", "--save-scene", "--save-preset"}, words[index - 1]);
}

/// Empty if `name` is like no sample, and so is no file's.
fs::path sample_for(const fs::path& name) {
    if (name.extension() == ".zarr") return here / "version1/converted.ome.zarr";
    if (name.string().ends_with('/')) return here / "samples/disc";
    const std::string whole = name.filename().string();
    if (whole.empty() || whole.starts_with('.')) return {};
    if (fs::exists(here / "samples" / whole)) return here / "samples" / whole;
    for (std::size_t dot = whole.find('.'); dot != std::string::npos; dot = whole.find('.', dot + 1)) {
        if (fs::path sample = here / "samples" / ("sample" + whole.substr(dot)); fs::exists(sample)) return sample;
    }
    return {};
}

void provide_inputs(const Words& words, const ScratchFolder& folder) {
    std::smatch type;
    const std::string line = fmt::format("{}", fmt::join(words, " "));
    const bool raw = std::regex_search(line, type, std::regex(R"(4x4x4.(?:u?int|float)(\d+))"));
    for (std::size_t i = 0; i < words.size(); ++i) {
        // A file may be named in KEY=FILE and in FILE#NAME too.
        const std::string value = words[i].substr(words[i].find('=') + 1);
        const fs::path name = value.substr(0, value.find('#'));
        if (is_output(words, i) || fs::exists(folder / name)) continue;
        if (raw && has({".raw", ".dat"}, name.extension().string())) {
            folder.write(name, std::string(std::stoul(type[1]) / 8 * 64 - 1, '\0') + '\1');
        } else if (const fs::path sample = sample_for(name); !sample.empty()) {
            fs::create_directories((folder / name).parent_path());
            fs::copy(sample, folder / name, fs::copy_options::recursive);
        }
    }
}

/// With no display, a viewer that has taken all its flags says so. Then `render` draws what it would have shown.
Words render_in_place_of_viewer(const Words& words, const ScratchFolder& folder) {
    const Outcome outcome = Program(folder.path(), words).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot open a window"));
    Words render{"render", "-o", "viewer.png"};
    if (words.empty() || words[0].starts_with('-')) render.emplace_back("builtin:spheres");
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "--ui-scale") {
            ++i;
        } else if (!has({"--no-vsync", "--continuous", "--verbose"}, words[i])) {
            render.push_back(words[i]);
        }
    }
    return render;
}

void expect_to_work(const std::string& line) {
    SCOPED_TRACE(line);
    Words words = arguments_of(line);
    shrink(words);
    const ScratchFolder folder;
    provide_inputs(words, folder);
    const bool only_prints = has(words, "--version") || has(words, "--help") || has(words, "-h");
    if (command_of(words).empty() && !only_prints) words = render_in_place_of_viewer(words, folder);

    // The back ends have their own tests. Here all computers must agree, so none has a GPU for CUDA.
    ::setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const bool needs_cuda = has(words, "cuda") || has(words, "--kernel");
    const std::string command = command_of(words);
    if (has({"render", "bench", "selftest"}, command))
        words.insert(words.end(), {"--backend", needs_cuda ? "cuda" : "cpu"});
    if (has({"render", "bench"}, command)) words.insert(words.end(), {"--size", "32x24"});
    if (has({"render", "bench"}, command) && !has(words, "--spp")) words.insert(words.end(), {"--spp", "2"});

    const Outcome outcome = Program(folder.path(), words).wait();
    if (needs_cuda) {
        EXPECT_THAT(outcome.err, HasSubstr("the cuda back end cannot run"));
        return;
    }
    if (outcome.err.find("needs the program ffmpeg") != std::string::npos) return;
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("unknown key")));
    if (only_prints || !has({"render", "convert"}, command)) {
        EXPECT_NE(outcome.out, "");
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
        const fs::path numbered = fs::path(words[i]).replace_extension() += "_0001.png";
        EXPECT_TRUE(!is_output(words, i) || fs::exists(folder / words[i]) || fs::exists(folder / numbered)) << words[i];
    }
}

TEST(CommandLines, ThoseInTheDocsWork) {
    const Words lines = documented_lines();
    EXPECT_GT(lines.size(), 35) << "the docs' command lines are no longer found";
    for (const std::string& line : lines) expect_to_work(line);
}

TEST(CommandLines, ThoseOfEarlierReleasesWork) {
    for (const std::string& line : frozen_lines()) expect_to_work(line);
}

TEST(CommandLines, EveryFlagIsFrozen) {
    std::map<std::string, std::set<std::string>> frozen;
    for (const std::string& line : frozen_lines()) {
        Words words = split(line, ' ');
        words.erase(words.begin());
        frozen[command_of(words)].insert(words.begin(), words.end());
    }
    const std::regex flag(R"(\n  (?:-\w,)?(--[a-z-]+))");
    for (const auto& [command, words] : frozen) {
        const std::string help = Program(here, command.empty() ? Words{"--help"} : Words{command, "--help"}).wait().out;
        EXPECT_THAT(help, testing::ContainsRegex("\n  --"));
        for (std::sregex_iterator found(help.begin(), help.end(), flag); found != std::sregex_iterator(); ++found) {
            EXPECT_TRUE((*found)[1] == "--help" || words.contains((*found)[1]))
                << "add a line with 'raylume " << command << " " << (*found)[1] << "' to command-lines.txt";
        }
    }
    EXPECT_EQ(frozen.size(), commands.size() + 1);
}

}  // namespace
}  // namespace raylume::test
