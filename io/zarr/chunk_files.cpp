#include "io/zarr/chunk_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace raylume::zarr {
namespace {

namespace fs = std::filesystem;

constexpr int most_listings_at_once = 1024;
constexpr std::size_t most_entries_at_once = std::size_t{1} << 14U;
constexpr std::size_t longest_list = std::size_t{1} << 22U;

/// Takes the digits off the front of `text`.
std::optional<std::int64_t> take_index(std::string_view& text) {
    std::int64_t index = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), index);
    if (failure != std::errc{} || index < 0) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return index;
}

std::string_view name_in(const fs::directory_entry& entry) {
    const std::string_view path = entry.path().native();
    return path.substr(path.rfind('/') + 1);
}

}  // namespace

Indices chunk_grid(const ArrayLayout& layout) {
    Indices grid;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
        grid.push_back((layout.shape[axis] - 1) / layout.chunk_shape[axis] + 1);
    }
    return grid;
}

ChunkFiles::ChunkFiles(const ArrayLayout& layout) : layout_(layout), grid_(chunk_grid(layout)) {
    for (std::size_t axis = 0; layout.sharding && axis < grid_.size(); ++axis) {
        grid_[axis] = (grid_[axis] - 1) / layout.sharding->chunks_per_shard[axis] + 1;
    }
    strides_ = row_major_strides(grid_);
}

std::int64_t ChunkFiles::number_at(const Indices& place) const {
    return std::inner_product(place.begin(), place.end(), strides_.begin(), std::int64_t{0});
}

Indices ChunkFiles::place_of(std::int64_t number) const {
    Indices place(grid_.size());
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] = number / strides_[axis] % grid_[axis];
    return place;
}

fs::path ChunkFiles::path_of(std::int64_t number) const {
    return layout_.folder / fmt::format("{}{}", layout_.key_prefix, fmt::join(place_of(number), layout_.separator));
}

std::optional<std::vector<std::int64_t>> ChunkFiles::existing_in(const Block& box, std::size_t most) const {
    Search search{box, most, most_listings_at_once};
    if (layout_.separator == "/") {
        const std::scoped_lock lock(mutex_);
        if (!search_folder(root_, 0, 0, search)) return std::nullopt;
    } else {
        if (layout_.separator != ".") return std::nullopt;
        std::call_once(list_started_, [this] { start_list(); });
        if (!list_complete_ || !search_list(0, 0, search)) return std::nullopt;
    }
    return std::move(search.found);
}

bool ChunkFiles::search_folder(Folder& folder, std::size_t axis, std::int64_t number, Search& search) const {
    if (folder.state == Folder::State::unlisted && search.listings_left-- > 0) list_folder(folder, axis, number);
    if (folder.state != Folder::State::listed) return false;
    const std::int64_t end = search.box.first[axis] + search.box.size[axis];
    auto index = std::ranges::lower_bound(folder.indices, search.box.first[axis]);
    for (; index != folder.indices.end() && *index < end; ++index) {
        const std::int64_t next = number + *index * strides_[axis];
        if (folder.inner.empty()) {
            if (search.found.size() == search.most) return false;
            search.found.push_back(next);
        } else if (!search_folder(folder.inner[static_cast<std::size_t>(index - folder.indices.begin())], axis + 1,
                                  next, search)) {
            return false;
        }
    }
    return true;
}

void ChunkFiles::list_folder(Folder& folder, std::size_t axis, std::int64_t number) const {
    Indices place = place_of(number);
    place.resize(axis);
    std::error_code failure;
    fs::directory_iterator entry(layout_.folder / fmt::format("{}{}", layout_.key_prefix, fmt::join(place, "/")),
                                 failure);
    folder.state = Folder::State::unknown;
    if (failure) {
        // The folder that Zarr 3 keeps its chunks in is only made for the first of them.
        const bool never_made = axis == 0 && failure == std::errc::no_such_file_or_directory;
        if (never_made && fs::is_directory(layout_.folder, failure)) folder.state = Folder::State::listed;
        return;
    }
    std::vector<std::int64_t> indices;
    for (std::size_t seen = 0; entry != fs::directory_iterator(); entry.increment(failure)) {
        if (++seen > most_entries_at_once) return;
        std::string_view name = name_in(*entry);
        if (const auto index = take_index(name); index && name.empty()) indices.push_back(*index);
    }
    if (failure) return;
    std::ranges::sort(indices);
    if (axis + 1 < grid_.size()) folder.inner.resize(indices.size());
    folder.indices = std::move(indices);
    folder.state = Folder::State::listed;
}

bool ChunkFiles::search_list(std::size_t axis, std::int64_t number, Search& search) const {
    const std::int64_t stride = strides_[axis];
    const std::int64_t end = number + (search.box.first[axis] + search.box.size[axis]) * stride;
    for (std::int64_t from = number + search.box.first[axis] * stride; from < end; from += stride) {
        const auto next = std::ranges::lower_bound(list_, from);
        if (next == list_.end() || *next >= end) break;
        from = *next - *next % stride;
        if (axis + 1 == grid_.size()) {
            if (search.found.size() == search.most) return false;
            search.found.push_back(from);
        } else if (!search_list(axis + 1, from, search)) {
            return false;
        }
    }
    return true;
}

void ChunkFiles::start_list() const {
    std::error_code failure;
    fs::directory_iterator entry(layout_.folder, failure);
    if (failure || !extend_list(entry, most_entries_at_once)) return;
    lister_ = std::jthread([this, entry](const std::stop_token& stop) mutable {
        constexpr std::size_t batch = 256;
        for (bool more = true; more && !stop.stop_requested();) more = extend_list(entry, batch);
    });
}

/// Returns whether to go on.
bool ChunkFiles::extend_list(fs::directory_iterator& entry, std::size_t count) const {
    std::error_code failure;
    for (; entry != fs::directory_iterator(); entry.increment(failure)) {
        if (count-- == 0) return true;
        if (list_.size() == longest_list) break;
        if (const auto number = number_named(name_in(*entry))) list_.push_back(*number);
    }
    if (failure || list_.size() == longest_list) {
        list_ = std::vector<std::int64_t>();
    } else {
        std::ranges::sort(list_);
        list_complete_ = true;
    }
    return false;
}

std::optional<std::int64_t> ChunkFiles::number_named(std::string_view name) const {
    std::int64_t number = 0;
    for (std::size_t axis = 0; axis < grid_.size(); ++axis) {
        const std::string& before = axis == 0 ? layout_.key_prefix : layout_.separator;
        if (!name.starts_with(before)) return std::nullopt;
        name.remove_prefix(before.size());
        const std::optional<std::int64_t> index = take_index(name);
        if (!index || *index >= grid_[axis]) return std::nullopt;
        number += *index * strides_[axis];
    }
    return name.empty() ? std::optional(number) : std::nullopt;
}

}  // namespace raylume::zarr
