#include "app/viewer/dialogs/message_dialog.h"

#include "app/viewer/dialogs/dialog.h"
#include "app/viewer/gui/widgets.h"

namespace raylume::viewer {

void draw_message_dialog(Session& session) {
    const Message& message = session.messages.front();
    if (!begin_dialog("message", message.title.c_str(), 30)) return;
    paragraph(message.text, colour::text);
    if (dialog_buttons("OK", true, nullptr) != Answer::none) {
        session.messages.pop_front();
        close_dialog();
    }
    end_dialog();
}

}  // namespace raylume::viewer
