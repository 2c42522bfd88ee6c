#include "scene/atoms.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <utility>

#include "scene/atom_look.h"
#include "scene/recent.h"
#include "scene/scene.h"

namespace raylume {
namespace {

constexpr std::size_t kept_frames = 4;
constexpr std::size_t kept_looks = 4;

/// A kept look must not keep its own source alive.
Atoms without_source(Atoms look) {
    look.source.reset();
    return look;
}

}  // namespace

Box Cell::bounds() const {
    Box box{origin, origin};
    for (int axis = 0; axis < 3; ++axis) {
        box.low += glm::min(edges[axis], glm::dvec3(0));
        box.high += glm::max(edges[axis], glm::dvec3(0));
    }
    return box;
}

struct AtomSource::Kept {
    ReadFrame read;
    Recent<std::int64_t, AtomFrame> frames{kept_frames};
    Recent<Atoms, ShownAtoms> looks{kept_looks};
    std::mutex mutex;
    std::int64_t last_asked = 0;
    std::future<void> reading_ahead;  ///< Last, so that it is waited for before the rest goes.

    std::shared_ptr<const AtomFrame> frame(std::int64_t index) {
        return frames.get(index, [&] { return read(index); });
    }
};

AtomSource::AtomSource(AtomInfo known, ReadFrame read)
    : info_{.format = std::move(known.format), .frames = known.frames, .notes = std::move(known.notes)},
      first_(std::make_shared<const AtomFrame>(read(0))),
      kept_(std::make_unique<Kept>()) {
    if (info_.frames > 1) kept_->read = std::move(read);  // Or else the file's text can go.
    info_.count = std::ssize(first_->positions);
    info_.cell = first_->cell;
    info_.columns = colour_columns(*first_);
    for (std::size_t atom = 0; atom < first_->size(); ++atom) {
        info_.bounds.include(first_->positions[atom]);
        info_.largest_radius = std::max(info_.largest_radius, first_->radius(atom));
    }
}

AtomSource::~AtomSource() = default;

std::shared_ptr<const AtomFrame> AtomSource::frame(std::int64_t index) const {
    index = std::clamp<std::int64_t>(index, 0, info_.frames - 1);
    std::shared_ptr<const AtomFrame> frame = index == 0 ? first_ : kept_->frame(index);

    const std::scoped_lock lock(kept_->mutex);
    const bool playing = index == std::exchange(kept_->last_asked, index) + 1 && index + 1 < info_.frames;
    std::future<void>& ahead = kept_->reading_ahead;
    if (playing && (!ahead.valid() || decltype(kept_->frames)::is_ready(ahead))) {
        // A failure stays in the future: it is met again, and reported, when that frame is asked for.
        ahead = std::async(std::launch::async, [kept = kept_.get(), index] { kept->frame(index + 1); });
    }
    return frame;
}

std::shared_ptr<const ShownAtoms> AtomSource::shown(const Atoms& look) const {
    return kept_->looks.get(without_source(look), [&] { return apply_look(frame(look.frame), look, *first_); });
}

std::shared_ptr<const ShownAtoms> AtomSource::shown_if_ready(const Atoms& look) const {
    return kept_->looks.if_ready(without_source(look));
}

Sphere ShownAtoms::at(std::int64_t index) const {
    const auto place = static_cast<std::size_t>(index);
    if (place >= atoms.size()) return outline[place - atoms.size()];
    return {frame->positions[atoms[place]], frame->radius(atoms[place]) * radius_scale, colours[place]};
}

Box first_frame_bounds(const Atoms& atoms) {
    const AtomInfo& info = atoms.source->info();
    const auto grown = [](const Box& box, double margin) { return Box{box.low - margin, box.high + margin}; };
    Box box = grown(info.bounds, info.largest_radius * atoms.radius_scale);
    if (info.cell && (atoms.cell || box.empty())) box.include(grown(info.cell->bounds(), outline_radius(*info.cell)));
    return box;
}

bool has_selection(const Scene& scene) {
    return std::ranges::any_of(scene.spheres, [](const SphereGroup& group) {
        const auto* atoms = std::get_if<Atoms>(&group);
        return atoms != nullptr && atoms->selected != AtomChoice();
    });
}

std::vector<glm::dvec3> selected_positions(const Scene& scene) {
    const bool selecting = has_selection(scene);
    std::vector<glm::dvec3> positions;
    for (const SphereGroup& group : scene.spheres) {
        const auto* atoms = std::get_if<Atoms>(&group);
        if (atoms == nullptr) continue;
        const std::shared_ptr<const ShownAtoms> shown = atoms->source->shown(*atoms);
        for (const std::uint32_t atom : selecting ? shown->selected : shown->atoms) {
            positions.push_back(shown->frame->positions[atom]);
        }
    }
    return positions;
}

}  // namespace raylume
