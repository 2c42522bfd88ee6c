#include "app/viewer/keeping/recovery.h"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "io/json_field.h"
#include "io/json_text.h"
#include "io/load_scene.h"
#include "io/output_file.h"
#include "scene/error.h"

namespace raylume::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char* draft_name = "scene.json";
constexpr const char* label_name = "label.json";

void remove_folder(std::unique_ptr<FolderLock>& lock) {
    std::error_code ignored;
    if (lock) fs::remove_all(lock->folder(), ignored);
    lock.reset();
}

AbandonedWork work_in(const fs::path& folder) {
    AbandonedWork work{.draft = folder / draft_name};
    try {
        std::vector<std::string> ignored_warnings;
        const JsonFile label(folder / label_name, ignored_warnings);
        read_optional(label.root(), "title", work.title, &JsonField::text);
        read_optional(label.root(), "file", work.file, &JsonField::text);
    } catch (const FileError&) {
        return {.draft = work.draft};
    }
    return work;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

void Recovery::write(const Scene& scene, const std::string& title, const fs::path& file) {
    if (!own_) {
        std::random_device random;
        const fs::path folder = folder_ / fmt::format("{:08x}{:08x}", random(), random());
        fs::create_directories(folder);
        // Drafts name the user's scans.
        std::error_code has_no_permissions;
        fs::permissions(folder, fs::perms::owner_all, has_no_permissions);
        own_ = FolderLock::take(folder);
    }
    // The label of one scene must never stand beside the draft of another, which would then be saved over its file.
    const fs::path label_path = own_->folder() / label_name;
    OutputFile label(label_path);
    label.write(json_text({{"title", text_or_null(title)}, {"file", text_or_null(file.string())}}));
    if (work_in(own_->folder()).file != file) fs::remove(label_path);
    save_scene(scene, own_->folder() / draft_name);
    label.commit();
}

void Recovery::remove_own() { remove_folder(own_); }

std::optional<AbandonedWork> Recovery::claim_abandoned() {
    claimed_.reset();
    std::multimap<fs::file_time_type, fs::path, std::greater<>> drafts;
    std::error_code failure;
    for (fs::directory_iterator entry(folder_, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure)) {
        std::error_code has_no_draft;
        const fs::file_time_type written = fs::last_write_time(entry->path() / draft_name, has_no_draft);
        if (!has_no_draft) drafts.emplace(written, entry->path());
    }
    for (const auto& [written, folder] : drafts) {
        std::unique_ptr<FolderLock> lock = FolderLock::try_to_take(folder);
        if (!lock || !fs::exists(folder / draft_name, failure)) continue;
        claimed_ = std::move(lock);
        return work_in(folder);
    }
    return std::nullopt;
}

void Recovery::remove_claimed() { remove_folder(claimed_); }

}  // namespace raylume::viewer
