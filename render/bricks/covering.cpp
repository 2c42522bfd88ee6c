#include "render/bricks/covering.h"

#include <algorithm>
#include <utility>

#include "render/pass_runner.h"
#include "render/stopwatch.h"

namespace raylume::bricks {
namespace {

constexpr std::size_t bricks_in_a_write = 8;

}  // namespace

void Covering::build_guides(KeptLayer& kept) {
    const std::vector<int> blocks = kept.layer.pool().take_unguided();
    if (blocks.empty()) return;
    state_.tables.forget_written();
    state_.pages->write(std::as_bytes(std::span(blocks)), 0);
    Launch pass{.volumes = {launch_.volumes[kept.in_launch]}};
    pass.stores[STORE_PAGES] = state_.pages.get();
    pass.frame.mode = static_cast<int>(kept.layer.mode());
    pass.frame.layer_count = 1;
    pass.frame.layers[0] = launch_.frame.layers[kept.in_launch];
    const glm::ivec2 size(cell_count(pass.frame.layers[0]) / 4, blocks.size());
    const int last_axis = has_empty_space(pass.frame.mode) ? 2 : -1;
    Progress uninterrupted;
    PassRunner passes(device_, pass, canvas_, uninterrupted);
    for (int axis = -1; axis <= last_axis; ++axis) {
        constexpr double most_loads = 128;
        passes.frame().pass_values[0] = glm::vec4(axis, (last_axis - axis) % 2, 0, 0);
        passes.run(PROGRAM_BRICK_GUIDE, size, most_loads);
    }
}

std::vector<PageTables::Leaf> Covering::run(const PixelRect& part, bool rehearsing) {
    progress_.throw_if_cancelled();
    state_.tables.clear();
    for (std::size_t i = 0; i < state_.kept.size(); ++i) {
        KeptLayer& kept = state_.kept[i];
        rays::LayerFrame& settings = launch_.frame.layers[kept.in_launch];
        kept.layer.refresh(settings);
        if (!state_.viewing.slices.shown) build_guides(kept);
        kept.layer.add_table(state_.tables, i, work_.coarse_spacing, settings);
    }
    if (launch_.program == PROGRAM_DVR_CACHED) {
        BrickedLayer& layer = state_.kept.front().layer;
        layer.pool().pack_gradients(launch_.frame);
        // Next to a gap the local range, which scales the cache, is unknown.
        if (layer.has_gaps()) launch_.program = PROGRAM_DVR_SHADED;
    }
    state_.tables.write(*state_.pages, launch_.frame);
    work_.run(part, rehearsing);
    ++state_.now;
    std::vector<PageTables::Leaf> marked = state_.tables.read_marks(*state_.pages);
    report_.wanted = std::ssize(marked);
    return marked;
}

void Covering::send_for(std::span<const Wish> wishes) {
    std::vector<BrickJob> jobs;
    jobs.reserve(wishes.size());
    for (const Wish& wish : wishes) jobs.push_back({state_.kept[wish.layer].layer.reader(), wish.node->key});
    state_.loader->request(jobs);
}

/// Uploads what arrives for that long, or until nothing more is on its way. `waiting` takes at least one.
void Covering::receive(double for_ms, bool waiting, Stamp since) {
    const auto start = Clock::now();
    const double waits_until = state_.viewing.options.patience_ms.value_or(for_ms);
    for (double spent = 0; !state_.loader->idle() && (waiting || spent < for_ms);) {
        progress_.throw_if_cancelled();
        const double patience = waiting ? cancel_check_ms : std::min(waits_until - spent, cancel_check_ms);
        std::vector<Arrival> arrivals = state_.loader->take(bricks_in_a_write, Milliseconds(patience));
        if (arrivals.empty() && patience <= 0) return;
        for (KeptLayer& kept : state_.kept) report_.loaded += kept.layer.accept(arrivals, since);
        waiting &= arrivals.empty();
        state_.loader->discard(std::move(arrivals));
        spent = milliseconds_since(start);
    }
}

void Covering::cover(const PixelRect& whole) {
    report_ = {.layers = static_cast<int>(state_.kept.size()),
               .level = std::numeric_limits<int>::max(),
               .loaded = report_.loaded};
    if (state_.viewing.options.patience_ms) {
        state_.last.reset();
        draw_with_what_is_there(whole);
    } else {
        draw_all_exactly(whole);
    }
    for (const KeptLayer& kept : state_.kept) {
        report_.level = std::min(report_.level, kept.layer.level());
        report_.slots += kept.layer.pool().capacity();
        report_.held += kept.layer.pool().held();
        report_.pyramid_share = std::min(report_.pyramid_share, kept.layer.share_built());
        for (const Gap& gap : kept.layer.gaps()) report_.gaps.emplace_back(gap).layer = kept.in_scene;
    }
}

}  // namespace raylume::bricks
