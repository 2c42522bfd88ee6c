#include "render/bricks/covering.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>
#include <utility>

#include "render/pass_runner.h"
#include "render/stopwatch.h"

namespace raylume::bricks {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// What a frame without patience still spends on uploads, so that detail comes while the camera moves.
constexpr double least_upload_ms = 2;
constexpr double cancel_check_ms = 20;
constexpr std::size_t bricks_in_a_write = 8;

/// For so many passes the window's other views keep their part of the page tables fine.
constexpr Stamp recent_passes = 4;

void note_visit(Node& leaf, Stamp now, const auto& first_time) {
    for (Node* node = &leaf; node != nullptr && node->visited != now; node = node->parent) {
        node->visited = now;
        first_time(*node);
    }
}

std::array<Part, 2> halves_of(const Part& part) {
    const auto middle = [](int first, int end) {
        constexpr int tile = 16;
        const int half = (end - first) / 2;
        return first + (half > tile ? half / tile * tile : half);
    };
    std::array halves{part, part};
    if (part.right - part.left > part.bottom - part.top) {
        halves[0].right = halves[1].left = middle(part.left, part.right);
    } else {
        halves[0].bottom = halves[1].top = middle(part.top, part.bottom);
    }
    return halves;
}

std::uint64_t pixels_in(const Part& part) {
    return static_cast<std::uint64_t>(part.right - part.left) * static_cast<std::uint64_t>(part.bottom - part.top);
}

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

std::vector<PageTables::Leaf> Covering::run(const Part& part, bool rehearsing) {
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
    const auto start = std::chrono::steady_clock::now();
    const double waits_until = state_.viewing.options.patience_ms.value_or(for_ms);
    for (double spent = 0; !state_.loader->idle() && (waiting || spent < for_ms);) {
        progress_.throw_if_cancelled();
        const double patience = waiting ? cancel_check_ms : std::min(waits_until - spent, cancel_check_ms);
        std::vector<Arrival> arrivals = state_.loader->take(bricks_in_a_write, Milliseconds(patience));
        if (arrivals.empty() && patience <= 0) return;
        for (KeptLayer& kept : state_.kept) report_.loaded += kept.layer.accept(arrivals, since);
        waiting &= arrivals.empty();
        state_.loader->discard(std::move(arrivals));
        spent = Milliseconds(std::chrono::steady_clock::now() - start).count();
    }
}

/// No picture is blank: each layer has at least its coarsest level.
void Covering::await_tops() {
    for (;;) {
        std::vector<Wish> missing;
        for (std::size_t i = 0; i < state_.kept.size(); ++i) {
            BrickedLayer& layer = state_.kept[i].layer;
            for (Node& top : layer.tree().tops().first(1)) {
                top.needed = state_.now + 1;
                if (!layer.serve_constant(top) && !top.has_texels() && !layer.is_served(top))
                    missing.push_back({&top, i, 0});
            }
        }
        if (missing.empty()) return;
        send_for(missing);
        receive(0, true, state_.now + 1);
    }
}

void Covering::draw_with_what_is_there(const Part& whole) {
    receive(std::max(*state_.viewing.options.patience_ms, least_upload_ms), false, state_.now);
    await_tops();
    const std::vector<PageTables::Leaf> marked = run(whole, false);

    std::vector<Wish> wishes;
    for (const auto& [leaf, index, enough] : marked) {
        BrickedLayer& layer = state_.kept[index].layer;
        const bool was_served = leaf->has_texels();
        if (layer.serve_constant(*leaf) && !was_served) ++report_.coming;
        note_visit(*leaf, state_.now, [&, i = index](Node& node) {
            if (node.slot >= 0 || !layer.is_served(node)) wishes.push_back({&node, i, layer.sight().depth_of(node)});
        });
        // Rays ask for finer bricks only once this one has shown them what it hides.
        if (layer.is_final(*leaf, enough) || !(leaf->has_texels() || leaf->lost)) continue;
        const bool had_children = !leaf->children.empty();
        if (leaf->key.level <= layer.finest_that_fits() || (had_children && layer.was_cramped(state_.now - 1))) {
            report_.overflows = true;
        } else if (layer.tree().open(*leaf)) {
            ++report_.coming;
        }
    }

    // What fits is coarse before fine, and then near before far. A few slots stay out of it, so that a brick that
    // hides others and one that it hides do not take turns.
    std::ranges::sort(wishes, {}, [](const Wish& wish) {
        const bool has_stand_in = wish.node->parent != nullptr && !wish.node->parent->lost;
        return std::tuple(has_stand_in, -wish.node->key.level, wish.depth);
    });
    std::vector<std::int64_t> room;
    room.reserve(state_.kept.size());
    for (const KeptLayer& kept : state_.kept)
        room.push_back(kept.layer.pool().capacity() - kept.layer.pool().capacity() / 16);
    std::vector<int> last_levels(room.size());
    std::erase_if(wishes, [&](const Wish& wish) {
        const bool served = state_.kept[wish.layer].layer.is_served(*wish.node);
        if (room[wish.layer]-- > 0) {
            wish.node->needed = state_.now;
            return served;
        }
        report_.overflows |= !served;
        last_levels[wish.layer] = std::max(last_levels[wish.layer], wish.node->key.level);
        return true;
    });
    for (std::size_t i = 0; i < last_levels.size(); ++i) {
        BrickedLayer& layer = state_.kept[i].layer;
        if (last_levels[i] < layer.finest_that_fits()) ++report_.coming;
        layer.set_finest_that_fits(last_levels[i]);
    }
    send_for(wishes);
    report_.coming += std::ssize(wishes);
    for (KeptLayer& kept : state_.kept) kept.layer.attend_to(state_.now - std::min(state_.now, recent_passes));
    state_.settled = report_.coming == 0 && !report_.overflows;
}

/// The bricks to load, nearest first; unset if they do not fit beside those that were needed since then. It opens what
/// is too coarse, and leaves `settled` set only if the pass was exact.
std::optional<std::vector<Covering::Wish>> Covering::find_missing(std::span<const PageTables::Leaf> marked, Stamp since,
                                                                  bool smallest) {
    std::vector<Wish> missing;
    bool fits = true;
    state_.settled = true;
    for (const auto& [leaf, index, enough] : marked) {
        BrickedLayer& layer = state_.kept[index].layer;
        note_visit(*leaf, state_.now, [](Node& /*node*/) {});
        if (layer.is_final(*leaf, enough) && layer.is_served(*leaf)) {
            leaf->needed = state_.now;
            continue;
        }
        state_.settled = false;
        if (layer.serve_constant(*leaf)) continue;
        if (!layer.is_final(*leaf, enough) && layer.tree().open(*leaf)) {
            fits &= !layer.was_cramped(since);
        } else if (!layer.is_served(*leaf)) {
            missing.push_back({leaf, index, layer.sight().depth_of(*leaf)});
        }
    }

    std::ranges::sort(missing, {}, &Wish::depth);
    std::vector<std::int64_t> room;
    for (const KeptLayer& kept : state_.kept) {
        const SlotPool& pool = kept.layer.pool();
        room.push_back(missing.empty() ? 0 : pool.capacity() - pool.count_held([&](const Node& node) {
            return node.needed >= since || (!smallest && node.key.level >= kept.layer.lasting_level());
        }));
    }
    const std::size_t count = missing.size();
    std::erase_if(missing, [&](const Wish& wish) { return room[wish.layer]-- <= 0; });
    // One ray may end before it comes to the rest.
    if (!fits || (missing.size() < count && (!smallest || missing.empty()))) return std::nullopt;
    for (const Wish& wish : missing) wish.node->needed = state_.now;
    return missing;
}

void Covering::await_pyramids() {
    for (const KeptLayer& kept : state_.kept) {
        while (kept.layer.share_built() < 1) {
            progress_.throw_if_cancelled();
            std::this_thread::sleep_for(Milliseconds(cancel_check_ms));
        }
    }
}

/// False if the part's bricks do not fit at once.
bool Covering::draw_exactly(const Part& part) {
    Stamp since = state_.now + 1;
    for (KeptLayer& kept : state_.kept) kept.layer.attend_to(since);
    // Such a pixel's samples need not fit all at once.
    const bool one_by_one = work_.resumes && work_.divisible && pixels_in(part) == 1;
    for (;;) {
        const bool for_real = work_.repeatable && (work_.brief || state_.settled);
        if (one_by_one) since = state_.now + 1;
        std::vector<PageTables::Leaf> marked;
        const double pass_ms = milliseconds_of([&] { marked = run(part, !for_real); });
        const std::optional<std::vector<Wish>> missing = find_missing(marked, since, pixels_in(part) == 1);
        if (!missing && one_by_one && for_real && !work_.brief) continue;
        if (!missing) return false;
        if (state_.settled && !work_.repeatable) run(part, false);
        if (state_.settled && (for_real || !work_.repeatable)) return true;
        if (missing->empty()) continue;

        if (state_.viewing.options.detail == Detail::pixel || work_.coarse_spacing) await_pyramids();
        if (!report_.overflows) progress_.begin("Loading bricks", 0);
        send_for(*missing);
        // Where near bricks may hide far ones, look again now and then, but spend most of the time on loading.
        const bool may_hide = has_empty_space(launch_.frame.mode) && !state_.viewing.slices.shown;
        receive(may_hide ? std::max(4 * pass_ms, cancel_check_ms) : FAR_AWAY, true, since);
    }
}

void Covering::draw_in_parts(const Part& part) {
    if (draw_exactly(part)) {
        ++report_.parts;
        if (report_.overflows) progress_.advance(pixels_in(part));
        return;
    }
    if (!work_.divisible) {
        report_.overflows = true;
        return;
    }
    if (pixels_in(part) == 1) {
        throw FileError(state_.kept.front().layer.layer().path,
                        "the budget is too small for the bricks that a single ray passes through");
    }
    if (!std::exchange(report_.overflows, true)) progress_.begin("Drawing in parts", pixels_in(part));
    for (const Part& half : halves_of(part)) draw_in_parts(half);
}

/// Making and sending the tables takes a third as long as a fast frame. The marks add up meanwhile. False if a ray has
/// missed a brick.
bool Covering::draw_with_last_tables(const Part& whole, const LastFrame& last) {
    launch_.program = last.program;
    launch_.frame.first_mark = last.frame.first_mark;
    launch_.frame.first_record = last.frame.first_record;
    for (const KeptLayer& kept : state_.kept) {
        launch_.frame.layers[kept.in_launch].first_page = last.frame.layers[kept.in_launch].first_page;
        launch_.frame.layers[kept.in_launch].page_shifts = last.frame.layers[kept.in_launch].page_shifts;
    }
    work_.run(whole, false);
    const std::vector<PageTables::Leaf> marked = state_.tables.read_marks(*state_.pages);
    report_.wanted = std::ssize(marked);
    return report_.wanted == last.wanted || std::ranges::all_of(marked, [&](const PageTables::Leaf& leaf) {
               const BrickedLayer& layer = state_.kept[leaf.layer].layer;
               return layer.is_final(*leaf.node, leaf.enough) && layer.is_served(*leaf.node);
           });
}

void Covering::draw_all_exactly(const Part& whole) {
    const Viewing& viewing = state_.viewing;
    LastFrame::Causes causes{{}, viewing.options, viewing.mode, launch_.program, viewing.shows_sliced_data};
    for (const KeptLayer& kept : state_.kept) causes.layers.push_back(kept.layer.layer());
    std::optional<LastFrame> last = std::exchange(state_.last, std::nullopt);
    if (!last || last->causes != causes || !draw_with_last_tables(whole, *last)) {
        launch_.program = causes.program;
        report_.parts = 0;
        draw_in_parts(whole);
        send_for({});
    }
    if (report_.parts == 1 && work_.repeatable && viewing.options.detail == Detail::full &&
        viewing.mode != Mode::path && launch_.program < FIRST_PASS) {
        state_.last = {std::move(causes), launch_.program, launch_.frame, report_.wanted};
    }
}

void Covering::cover(const Part& whole) {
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
