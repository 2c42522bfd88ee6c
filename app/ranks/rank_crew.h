#pragma once
#include "app/commands/crew.h"
#include "app/ranks/node_share.h"
#include "app/ranks/team.h"

namespace raylume::ranks {

/// Runs a command as one of a team's ranks. Rank 0 leads.
class RankCrew final : public Crew {
public:
    RankCrew(Team& team, const NodeShare& node) : team_(team), node_(node) {}

    [[nodiscard]] int size() const override { return team_.size(); }
    [[nodiscard]] bool leads() const override { return team_.rank() == 0; }

    /// It waits for no other rank, so load() may run beside it.
    OpenedRenderer open(const PictureOptions& options) override;

    /// The leader chooses all that the inputs leave open, and the others only open the files that its scene names.
    LoadedScene load(const PictureOptions& options, Progress& progress) override;

    Pixels draw_still(Renderer& renderer, const Scene& scene, PictureRequest request, OutputFormat format,
                      Progress& progress) override;
    void draw_movie(Renderer& renderer, const Movie& movie, const PictureRequest& request, OutputFormat format,
                    MovieFile* file, Progress& progress) override;
    double greatest(double own) override;

private:
    Team& team_;
    NodeShare node_;
};

}  // namespace raylume::ranks
