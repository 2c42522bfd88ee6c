#include "app/viewer/slices/readout.h"
#include "app/viewer/slices/slice_tools.h"
#include "scene/picking.h"
#include "scene/slice_view.h"

namespace raylume::viewer {
namespace {

/// What the pointer is over. In a slice the ray starts in the plane.
struct Question {
    Scene scene;
    glm::dvec3 origin{0};
    std::optional<glm::dvec3> direction;  ///< In the 3D view.
};

std::string answer_to(const Question& question, const Progress& progress) {
    glm::dvec3 point = question.origin;
    if (question.direction) {
        const std::optional<Pick> found = pick(question.scene, {question.origin, *question.direction}, progress);
        if (!found) return {};
        point = found->position;
    }
    return readout_text(question.scene, point, read_voxels_at(question.scene, point));
}

class ReadoutTool final : public Tool {
public:
    explicit ReadoutTool(Session& session) : session_(session), job_(session.mailbox()) {}

    bool use(const Viewport& view) override {
        const Scene& scene = session_.document.scene;
        if (leading_layer(scene) == nullptr) asked_.reset();
        // While the 3D view is dragged, the cores are better spent on its frames.
        if (leading_layer(scene) == nullptr || !view.hovered || (view.held && !view.slice)) return false;
        const WorldRay ray = view.ray_at(view.mouse);
        const glm::dvec3 origin = view.slice ? point_on_slice(view.camera, view.place_at(view.mouse)) : ray.origin;
        const std::optional<glm::dvec3> direction = view.slice ? std::nullopt : std::optional(ray.direction);
        const bool same =
            asked_ && asked_->origin == origin && asked_->direction == direction && asked_->scene == scene;
        // A search runs to its end, or a moving mouse would never get an answer.
        if (!same && !job_.running()) ask({scene, origin, direction});
        session_.slicing.readout = answer_;
        return false;
    }

private:
    void ask(Question question) {
        asked_ = std::make_shared<const Question>(std::move(question));
        job_.start(
            [this, asked = asked_](Progress& progress) -> Mailbox::Letter {
                return [this, answer = answer_to(*asked, progress)] {
                    if (answer != answer_) session_.log().trace("under the pointer: " + answer);
                    answer_ = answer;
                };
            },
            [this](const std::string& cause) { answer_ = cause; });
    }

    Session& session_;
    std::shared_ptr<const Question> asked_;
    std::string answer_;
    BackgroundJob job_;
};

}  // namespace

std::unique_ptr<Tool> make_readout_tool(Session& session) { return std::make_unique<ReadoutTool>(session); }

}  // namespace raylume::viewer
