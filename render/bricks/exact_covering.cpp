// A frame that waits for every brick that it needs, and is drawn in parts if they do not fit at once.
#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "render/bricks/covering.h"
#include "render/stopwatch.h"

namespace raylume::bricks {
namespace {

std::array<PixelRect, 2> halves_of(const PixelRect& part) {
    const auto half_of = [](int length) {
        constexpr int tile = 16;
        const int half = length / 2;
        return half > tile ? half / tile * tile : half;
    };
    const auto [left, top, width, height] = part;
    if (width > height) {
        const int half = half_of(width);
        return {{{left, top, half, height}, {left + half, top, width - half, height}}};
    }
    const int half = half_of(height);
    return {{{left, top, width, half}, {left, top + half, width, height - half}}};
}

}  // namespace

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
bool Covering::draw_exactly(const PixelRect& part) {
    Stamp since = state_.now + 1;
    for (KeptLayer& kept : state_.kept) kept.layer.attend_to(since);
    // Such a pixel's samples need not fit all at once.
    const bool one_by_one = work_.resumes && work_.divisible && part.pixels() == 1;
    for (;;) {
        const bool for_real = work_.repeatable && (work_.brief || state_.settled);
        if (one_by_one) since = state_.now + 1;
        std::vector<PageTables::Leaf> marked;
        const double pass_ms = milliseconds_of([&] { marked = run(part, !for_real); });
        const std::optional<std::vector<Wish>> missing = find_missing(marked, since, part.pixels() == 1);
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

void Covering::draw_in_parts(const PixelRect& part) {
    if (draw_exactly(part)) {
        ++report_.parts;
        if (report_.overflows) progress_.advance(part.pixels());
        return;
    }
    if (!work_.divisible) {
        report_.overflows = true;
        return;
    }
    if (part.pixels() == 1) {
        throw FileError(state_.kept.front().layer.layer().path,
                        "the budget is too small for the bricks that a single ray passes through");
    }
    if (!std::exchange(report_.overflows, true)) progress_.begin("Drawing in parts", part.pixels());
    for (const PixelRect& half : halves_of(part)) draw_in_parts(half);
}

/// Making and sending the tables takes a third as long as a fast frame. The marks add up meanwhile. False if a ray has
/// missed a brick.
bool Covering::draw_with_last_tables(const PixelRect& whole, const LastFrame& last) {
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

void Covering::draw_all_exactly(const PixelRect& whole) {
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

}  // namespace raylume::bricks
