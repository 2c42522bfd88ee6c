#include "app/viewer/dialogs/file_dialog.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/viewer/dialogs/dialog.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/imgui_compat.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {

namespace fs = std::filesystem;

void FileDialog::ask(FileQuestion question, const fs::path& first_folder) {
    question_ = std::move(question);
    std::error_code unknown;
    if (folder_.empty()) folder_ = first_folder.empty() ? fs::current_path(unknown) : first_folder;
    enter(folder_);
    name_ = question_->name;
}

void FileDialog::enter(const fs::path& folder) {
    listing_.start(
        [this, folder, extension = question_->saved_extension](Progress& progress) {
            return [this, entries = list_folder(folder, extension, progress)] { entries_ = entries; };
        },
        [this](const std::string& cause) { problem_ = cause; });
    folder_ = folder;
    entries_.clear();
    problem_.clear();
    to_replace_.reset();
    name_ = question_->name;
    focus_name_ = true;
}

void FileDialog::draw() {
    if (!begin_dialog("file", question_->title, 40)) return;
    draw_location();
    const bool double_clicked = draw_entries();
    draw_name();
    // A folder of slices is one volume, so with no name the folder itself is opened.
    const bool takes_folder = !saves() && question_->wanted_file == nullptr;
    const std::string verb =
        to_replace_ ? "Replace"
                    : fmt::format("{}{}", question_->verb, takes_folder && name_.empty() ? " this folder" : "");
    const Answer answer = dialog_buttons(verb.c_str(), takes_folder || !name_.empty());
    if (answer == Answer::cancel) {
        finish(std::nullopt);
    } else if (answer == Answer::accept || double_clicked) {
        accept();
    }
    end_dialog();
}

void FileDialog::draw_location() {
    if (icon_button(icon::up, "Up", "The folder above")) enter(folder_.parent_path());
    ImGui::SameLine(0, 0);
    if (icon_button(icon::home, "Home", "Your home folder")) enter(home_folder());
    ImGui::SameLine();
    // Of a long path, the end matters most.
    std::string shown = folder_.string();
    for (std::size_t cut = 0; text_width(shown) > shared_width(1) && cut != std::string::npos;) {
        cut = folder_.string().find('/', cut + 1);
        if (cut != std::string::npos) shown = "…" + folder_.string().substr(cut);
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    draw_text({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, shared_width(1), shown, colour::text);
    ImGui::NewLine();
}

bool FileDialog::draw_entries() {
    ImGui::PushID(folder_.c_str());  // Each folder has its own scroll position.
    begin_list("entries", std::clamp(ImGui::GetIO().DisplaySize.y - em(13), em(3), em(19)));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    std::optional<fs::path> entered;
    bool double_clicked = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const FolderEntry& entry = entries_[static_cast<std::size_t>(i)];
            const std::string size = entry.is_folder ? "" : byte_size(entry.bytes);
            list_row(i, {entry.name, size, entry.is_folder ? icon::folder : icon::file, entry.name == name_});
            if (!ImGui::IsItemClicked()) continue;
            // The second half of a double click on a folder lands in the folder that the first half entered.
            const bool second_click = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            if (second_click) {
                double_clicked = !entry.is_folder && entry.name == name_;
            } else if (entry.is_folder) {
                entered = folder_ / entry.name;
            } else {
                name_ = entry.name;
                to_replace_.reset();
            }
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    ImGui::PopID();
    if (entered) enter(*entered);
    return double_clicked;
}

void FileDialog::draw_name() {
    ImGui::SetNextItemWidth(shared_width(1));
    if (focus_name_ && !ImGui::IsAnyMouseDown()) {
        focus_name_ = false;
        ImGui::SetKeyboardFocusHere();
        redraw_until_settled();
    }
    if (ImGui::InputTextWithHint("##name", "Name or path", &name_, ImGuiInputTextFlags_AutoSelectAll)) {
        to_replace_.reset();
        problem_.clear();
    }
    name_control("Name");
    if (to_replace_) {
        remark(icon::warning, fmt::format("{} exists already.", to_replace_->filename().string()), colour::warning);
    } else if (!problem_.empty()) {
        remark(icon::warning, problem_, colour::warning);
    } else if (!question_->hint.empty()) {
        paragraph(question_->hint);
    } else if (question_->wanted_file != nullptr) {
        paragraph(question_->wanted_file);
    } else {
        paragraph(saves() ? " " : "A scan, a scene, or a folder that holds DICOM slices, images or a Zarr.");
    }
}

void FileDialog::accept() {
    std::error_code unknown;
    const fs::path typed = typed_path(folder_, name_);
    if (!name_.empty() && fs::is_directory(typed, unknown)) return enter(typed);
    if (!saves()) return finish(typed);

    const fs::path path = with_extension(typed, question_->saved_extension);
    if (!fs::exists(path, unknown) || to_replace_ == path) return finish(path);
    to_replace_ = path;
    redraw_until_settled();
}

void FileDialog::finish(const std::optional<fs::path>& path) {
    close_dialog();
    listing_.cancel();
    const FileQuestion question = *std::exchange(question_, std::nullopt);
    if (!path) return;
    std::error_code unknown;
    if (fs::is_directory(path->parent_path(), unknown)) folder_ = path->parent_path();
    question.answer(*path);
}

}  // namespace raylume::viewer
