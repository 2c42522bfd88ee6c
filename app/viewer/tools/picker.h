#pragma once
#include <functional>
#include <memory>
#include <optional>

#include "app/viewer/session.h"
#include "scene/picking.h"

namespace raylume::viewer {

/// Picks in the session's scene on another thread, since files and millions of spheres can be slow to search.
/// The window wakes when there is an answer. A search that fails finds nothing.
class Picker {
public:
    using Search = std::function<std::optional<Pick>(const Scene&, const WorldRay&, const Progress&)>;
    using Answer = std::function<void(const std::optional<Pick>&)>;

    explicit Picker(Session& session, Search search = pick);

    /// For a click: calls `answer` on the main thread, unless another question or another scene comes first.
    void ask(const WorldRay& ray, Answer answer);

    /// For hovering: call it in every frame. It returns the newest answer, which may be for an earlier ray, and
    /// searches again if the ray or the scene has changed. Nothing if the scene has changed since that answer.
    std::optional<Pick> follow(const WorldRay& ray);

    /// Lets go of the scene that follow() searched, which would keep a closed file in memory.
    void forget();

    [[nodiscard]] bool busy() const { return job_.running(); }

private:
    Session& session_;
    Search search_;
    std::shared_ptr<const Scene> searched_;
    WorldRay ray_;
    std::optional<Pick> newest_;
    BackgroundJob job_;
};

}  // namespace raylume::viewer
