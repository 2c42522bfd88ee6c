#pragma once
#include "api/backends.h"
#include "api/output/movie_file.h"
#include "io/load_scene.h"

namespace raylume {

struct PictureOptions;

/// The processes that run a command that draws. This one is a single process; raylume-mpi's has a member on each rank,
/// and all of those make the same calls.
class Crew {
public:
    virtual ~Crew() = default;

    static Crew& alone();

    [[nodiscard]] virtual int size() const { return 1; }

    /// Only the member that leads gets pixels, and writes files.
    [[nodiscard]] virtual bool leads() const { return true; }

    virtual OpenedRenderer open(const PictureOptions& options);
    virtual LoadedScene load(const PictureOptions& options, Progress& progress);

    /// These two take the renderer that open() gave. `file` is null unless this member leads.
    virtual Pixels draw_still(Renderer& renderer, const Scene& scene, PictureRequest request, OutputFormat format,
                              Progress& progress);
    virtual void draw_movie(Renderer& renderer, const Movie& movie, const PictureRequest& request, OutputFormat format,
                            MovieFile* file, Progress& progress);

    /// Of a figure that each member has.
    virtual double greatest(double own) { return own; }
};

}  // namespace raylume
