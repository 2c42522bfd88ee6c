#pragma once
#include <functional>

#include "app/viewer/background_job.h"
#include "app/viewer/dialogs/folder_listing.h"

namespace raylume::viewer {

struct FileQuestion {
    const char* title = "";
    const char* verb = "Open";
    std::string saved_extension;  ///< Empty for opening, which takes any file or folder.
    std::string name;             ///< To start with.
    std::function<void(const std::filesystem::path&)> answer;
    const char* wanted_file = nullptr;  ///< What to open, if that is a file of some kind and never a folder.
    std::string hint;                   ///< Replaces the line under the name.
};

/// Asks for a path, by clicks or by typing. It starts where it was last left.
class FileDialog {
public:
    explicit FileDialog(Mailbox& mailbox) : listing_(mailbox) {}

    /// `first_folder` counts only the first time, and the working folder stands in if it is empty.
    void ask(FileQuestion question, const std::filesystem::path& first_folder);
    [[nodiscard]] bool is_open() const { return question_.has_value(); }
    void draw();

private:
    [[nodiscard]] bool saves() const { return !question_->saved_extension.empty(); }
    void enter(const std::filesystem::path& folder);
    void draw_location();
    /// Returns true on a double click.
    bool draw_entries();
    void draw_name();
    void accept();
    void finish(const std::optional<std::filesystem::path>& path);

    std::optional<FileQuestion> question_;
    std::filesystem::path folder_;
    std::vector<FolderEntry> entries_;
    std::string name_;
    std::string problem_;
    std::optional<std::filesystem::path> to_replace_;  ///< The user has been warned that this exists.
    bool focus_name_ = false;
    BackgroundJob listing_;
};

}  // namespace raylume::viewer
