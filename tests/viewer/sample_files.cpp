#include "tests/viewer/sample_files.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "io/open_volume.h"
#include "io/write_volume.h"

namespace raylume::test {

namespace fs = std::filesystem;

std::string striped_ball(int side, const std::string& fourth_kind) {
    const bool is_plain = fourth_kind.empty();
    std::string file =
        fmt::format("NRRD0004\ntype: uint8\ndimension: {1}\nsizes: {0} {0} {0}{2}\nencoding: raw\n\n", side,
                    is_plain ? 3 : 4, is_plain ? "" : " 3\nkinds: domain domain domain " + fourth_kind);
    const auto squared_offset = [side](int index) { return (2 * index + 1 - side) * (2 * index + 1 - side); };
    for (int axis = 0; axis < (is_plain ? 1 : 3); ++axis) {
        for (int i = 0; i < side * side * side; ++i) {
            const int x = i % side;
            const int y = i / side % side;
            const int z = i / side / side;
            const bool is_inside = squared_offset(x) + squared_offset(y) + squared_offset(z) < side * side;
            const bool is_bright = (axis == 0 ? x : axis == 1 ? z : y) / 3 % 2 == 0;
            file += static_cast<char>(!is_inside ? 0 : is_bright ? 240 : 100);
        }
    }
    return file;
}

fs::path as_zarr(const fs::path& volume, const std::string& name) {
    Progress progress;
    fs::path store = volume.parent_path() / name;
    write_volume(*open_volume(volume, {}, progress), store, progress);
    return store;
}

fs::path damage_a_chunk(const fs::path& store) {
    std::set<fs::path> chunks;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(store / "0")) {
        if (entry.is_regular_file() && entry.path().filename() == "0") chunks.insert(entry.path());
    }
    if (chunks.empty()) throw std::runtime_error(store.string() + " has no chunks");
    std::ofstream(*chunks.begin()) << "This is no chunk, and too short for one.";
    return *chunks.begin();
}

}  // namespace raylume::test
