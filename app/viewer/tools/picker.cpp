#include "app/viewer/tools/picker.h"

#include <utility>

namespace raylume::viewer {

Picker::Picker(Session& session, Search search)
    : session_(session), search_(std::move(search)), job_(session.mailbox()) {}

void Picker::ask(const WorldRay& ray, Answer answer) {
    if (!searched_ || *searched_ != session_.document.scene) {
        searched_ = std::make_shared<const Scene>(session_.document.scene);
        newest_.reset();
    }
    ray_ = ray;
    const Answer deliver = [this, answer = std::move(answer), epoch = session_.epoch()](const auto& found) {
        newest_ = epoch == session_.epoch() ? found : std::nullopt;
        if (answer) forget();
        if (answer && epoch == session_.epoch()) answer(found);
    };
    job_.start(
        [search = search_, scene = searched_, ray, deliver](Progress& progress) -> Mailbox::Letter {
            return [deliver, found = search(*scene, ray, progress)] { deliver(found); };
        },
        [deliver](const std::string& /*cause*/) { deliver(std::optional<Pick>()); });
}

void Picker::forget() {
    searched_.reset();
    newest_.reset();
}

std::optional<Pick> Picker::follow(const WorldRay& ray) {
    const bool same_scene = searched_ && *searched_ == session_.document.scene;
    const bool same_ray = ray.origin == ray_.origin && ray.direction == ray_.direction;
    // A search runs to its end, or a moving mouse would never get an answer.
    if (!busy() && !(same_scene && same_ray)) ask(ray, {});
    return same_scene ? newest_ : std::nullopt;
}

}  // namespace raylume::viewer
