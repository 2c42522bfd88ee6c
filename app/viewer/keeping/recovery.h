#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "app/viewer/keeping/folder_lock.h"
#include "scene/scene.h"

namespace raylume::viewer {

/// Unsaved work that a viewer left behind.
struct AbandonedWork {
    std::filesystem::path draft;  ///< A scene file.
    std::string title;
    std::filesystem::path file;  ///< The scene file that it belongs in, if it had one.
};

/// Drafts of unsaved scenes. Each viewer has a folder for its own, which it keeps locked for as long as it runs.
/// One thread at a time may use it.
class Recovery {
public:
    explicit Recovery(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Replaces this viewer's draft. If it throws, the one before stays whole.
    void write(const Scene& scene, const std::string& title, const std::filesystem::path& file);
    void remove_own();

    /// The latest draft whose viewer has gone. No other viewer is offered it while this one runs.
    std::optional<AbandonedWork> claim_abandoned();
    void remove_claimed();

private:
    std::filesystem::path folder_;
    std::unique_ptr<FolderLock> own_;
    std::unique_ptr<FolderLock> claimed_;
};

}  // namespace raylume::viewer
