// A frame that is due soon: it is drawn with the bricks at hand, and sends for better ones.
#include <algorithm>
#include <tuple>

#include "render/bricks/covering.h"

namespace raylume::bricks {
namespace {

/// What a frame without patience still spends on uploads, so that detail comes while the camera moves.
constexpr double least_upload_ms = 2;

/// For so many passes the window's other views keep their part of the page tables fine.
constexpr Stamp recent_passes = 4;

}  // namespace

/// No picture is blank: each layer has at least its coarsest level.
void Covering::await_tops() {
    for (;;) {
        std::vector<Wish> missing;
        for (std::size_t i = 0; i < state_.kept.size(); ++i) {
            BrickedLayer& layer = state_.kept[i].layer;
            Node& top = layer.tree().tops().front();
            top.needed = state_.now + 1;
            if (!layer.serve_constant(top) && !top.has_texels() && !layer.is_served(top)) {
                missing.push_back({&top, i, 0});
            }
        }
        if (missing.empty()) return;
        send_for(missing);
        receive(0, true, state_.now + 1);
    }
}

void Covering::draw_with_what_is_there(const PixelRect& whole) {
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

}  // namespace raylume::bricks
