#pragma once
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "io/zarr/array_layout.h"

namespace raylume::zarr {

/// A box in an array's own axes: of values, of chunks or of shards.
struct Block {
    Indices first;
    Indices size;
};

/// How many chunks the array has along each axis.
Indices chunk_grid(const ArrayLayout& layout);

/// The files of an array, each a chunk or a shard. A file's number counts through their grid, last axis fastest.
class ChunkFiles {
public:
    /// `layout` must outlive it.
    explicit ChunkFiles(const ArrayLayout& layout);

    [[nodiscard]] std::int64_t number_at(const Indices& place) const;
    [[nodiscard]] Indices place_of(std::int64_t number) const;
    [[nodiscard]] std::filesystem::path path_of(std::int64_t number) const;

    /// The numbers of those in a box that exist. Nothing if they are more than `most`, or if it cannot be told at once.
    /// Folders are listed when they are first needed, and only once. Many threads may call it.
    [[nodiscard]] std::optional<std::vector<std::int64_t>> existing_in(const Block& box, std::size_t most) const;

private:
    /// Holds the files, or the folders, of one axis.
    struct Folder {
        enum class State : std::uint8_t { unlisted, listed, unknown };
        State state = State::unlisted;
        std::vector<std::int64_t> indices;  ///< Sorted.
        std::vector<Folder> inner;          ///< One for each index, except along the last axis.
    };
    struct Search {
        const Block& box;
        std::size_t most = 0;
        int listings_left = 0;
        std::vector<std::int64_t> found;
    };

    /// These return false if there is no answer.
    bool search_folder(Folder& folder, std::size_t axis, std::int64_t number, Search& search) const;
    bool search_list(std::size_t axis, std::int64_t number, Search& search) const;

    void list_folder(Folder& folder, std::size_t axis, std::int64_t number) const;
    void start_list() const;
    bool extend_list(std::filesystem::directory_iterator& entry, std::size_t count) const;
    [[nodiscard]] std::optional<std::int64_t> number_named(std::string_view name) const;

    const ArrayLayout& layout_;
    Indices grid_;
    Indices strides_;

    mutable std::mutex mutex_;
    mutable Folder root_;  ///< Where "/" is the separator.

    /// With any other separator all files are in one folder. A long list of it is finished in the background.
    mutable std::once_flag list_started_;
    mutable std::vector<std::int64_t> list_;
    mutable std::atomic<bool> list_complete_ = false;
    mutable std::jthread lister_;
};

}  // namespace raylume::zarr
