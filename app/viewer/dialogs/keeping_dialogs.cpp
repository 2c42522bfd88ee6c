#include "app/viewer/dialogs/keeping_dialogs.h"

#include <fmt/format.h>

#include <utility>

#include "app/viewer/dialogs/dialog.h"
#include "app/viewer/gui/icons.h"
#include "app/viewer/gui/widgets.h"
#include "app/viewer/menus.h"
#include "app/viewer/scene_edits.h"

namespace raylume::viewer {

void draw_unsaved_dialog(Session& session, FileDialog& file_dialog) {
    if (!begin_dialog("unsaved", "Save the changes?", 26)) return;
    const std::string& title = session.document.title;
    paragraph(fmt::format("What you changed in {} is lost unless you save it as a scene.",
                          title.empty() ? "this scene" : title),
              colour::text);
    const float left = ImGui::GetCursorPosX();
    const Answer answer = dialog_buttons("Save", true);
    ImGui::SameLine(left);
    const bool discards = button("Discard", "Goes on without saving.", em(5.5F));
    if (discards || answer != Answer::none) {
        close_dialog();
        const std::function<void()> leave = std::exchange(session.leaving, nullptr);
        if (discards) {
            leave();
        } else if (answer == Answer::accept) {
            save_then(session, file_dialog, leave);
        }
    }
    end_dialog();
}

void draw_moved_dialog(Session& session, FileDialog& file_dialog) {
    if (!begin_dialog("moved", "Where is the data?", 32)) return;
    const MovedQuestion& question = *session.moved_question;
    const std::filesystem::path& first = question.missing.front();
    paragraph(fmt::format("{} needs a file that is no longer here:", short_name(question.scene_file)), colour::text);
    remark(icon::warning, first.string(), colour::warning);
    if (const std::size_t others = question.missing.size() - 1; others > 0) {
        paragraph(fmt::format("{} more {} missing. Those that moved with it are found by your answer.", others,
                              others == 1 ? "is" : "are"));
    }
    if (const Answer answer = dialog_buttons("Find it…", true); answer != Answer::none) {
        close_dialog();
        const auto reopen = [&session, question](const std::filesystem::path& found) {
            Opening opening = question.opening;
            for (const auto& [from, to] : follow_move(question.missing, found)) opening.moves[from] = to;
            session.open(opening);
        };
        if (answer == Answer::accept) {
            file_dialog.ask({.title = "Find the file, or the folder that holds it",
                             .verb = "Use",
                             .answer = reopen,
                             .hint = fmt::format("Looking for {}", short_name(first))},
                            question.scene_file.parent_path());
        }
        session.moved_question.reset();
    }
    end_dialog();
}

}  // namespace raylume::viewer
