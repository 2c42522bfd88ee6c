#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "scene/progress.h"
#include "scene/scene.h"

namespace raylume {

/// True for a scene file or a built-in scene, false for what holds one volume.
bool is_scene_input(const std::filesystem::path& input);

/// True for a file of atoms or particles, unless a raw layout is given. Throws FileError if it cannot be looked at.
bool is_atoms_input(const std::filesystem::path& input, const OpenOptions& options);

/// Like open_volume(), and also opens built-in volumes.
std::shared_ptr<const VoxelSource> open_volume_input(const std::filesystem::path& input, const OpenOptions& options,
                                                     Progress& progress);

/// What the user should hear after opening a volume: the reader's notes, and choices that were made or passed over.
std::vector<std::string> notes_on(const VolumeInfo& info, const OpenOptions& options);
std::vector<std::string> notes_on(const VoxelSource& voxels, const OpenOptions& options);

/// The absolute path, with the links among its folders followed so that ".." means the same to every reader.
/// A built-in's name stays as it is.
std::filesystem::path resolved(const std::filesystem::path& input);

/// Opens each volume once, however many layers show it.
class OpenedVolumes {
public:
    /// The volumes' notes are added to `warnings`.
    OpenedVolumes(Progress& progress, std::vector<std::string>& warnings) : progress_(progress), warnings_(warnings) {}

    /// Sets the layer's voxels from its path and options, and resolves the path.
    void open(Layer& layer);
    /// Likewise for the source of a group of atoms.
    void open(Atoms& atoms);
    /// What the scene shows counts as opened, and is not read again.
    void keep(const Scene& scene);

private:
    Progress& progress_;
    std::vector<std::string>& warnings_;
    std::vector<Layer> opened_;
    std::vector<Atoms> opened_atoms_;
};

}  // namespace raylume
