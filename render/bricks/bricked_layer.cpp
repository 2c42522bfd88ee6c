#include "render/bricks/bricked_layer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <queue>
#include <utility>

#include "render/slice_settings.h"
#include "scene/error.h"

namespace raylume::bricks {
namespace {

constexpr std::size_t most_gaps = 500;
constexpr std::int64_t least_spare_records = 1024;
constexpr std::chrono::milliseconds first_rough_pause{300};

}  // namespace

BrickedLayer::BrickedLayer(Device& device, const Layer& layer, const PoolPlan& plan, DeviceStore& pages,
                           std::int64_t first_word)
    : plan_(plan), layer_(layer), pool_(device, plan, pages, first_word) {
    reader_ = std::make_shared<const BrickReader>(BrickReader{levels_of(layer.voxels, plan.shape.side, layer.kind),
                                                              plan.shape,
                                                              {layer.voxels->info().type, layer.kind},
                                                              layer.channel,
                                                              layer.frame});
    start_over(reader_->code, layer.frame);
    std::int64_t lasting = 0;
    for (lasting_level_ = tree_->top_level(); lasting_level_ > 0; --lasting_level_) {
        lasting += voxel_count(tree_->level(lasting_level_ - 1).bricks);
        if (lasting > pool_.capacity() / 6) break;
    }
}

/// Empties the pool. What is known of stored values lasts as long as the frame is the same.
void BrickedLayer::start_over(GrowingCode code, std::int64_t frame) {
    const bool same_frame = tree_ && frame == reader_->frame;
    reader_ = std::make_shared<const BrickReader>(
        BrickReader{reader_->levels, plan_.shape, std::move(code), layer_.channel, frame});
    pool_.clear();
    if (same_frame) {
        tree_->each([](Node& node) { node.slot = node.swatch = -1; });
    } else {
        tree_.emplace(*reader_);
        gaps_.clear();
        rough_levels_.clear();
    }
    finest_read_ = tree_->top_level();
    meaning_ = reader_->code.code().meaning(layer_.voxels->info());
    tables_stale_ = true;
}

void BrickedLayer::grow_for(const Seen& seen) {
    start_over(reader_->code.grown_for(seen, layer_.path), reader_->frame);
}

double BrickedLayer::share_built() const {
    double share = 1;
    for (const int level : rough_levels_)
        share = std::min(share, reader_->levels[static_cast<std::size_t>(level)]->share_built());
    return share;
}

void BrickedLayer::look(const Layer& layer, const Viewing& viewing, const rays::Frame& frame, Progress& progress) {
    if (layer.frame != reader_->frame) {
        start_over(reader_->code, layer.frame);
        measured_ = false;
    }
    // The brightest voxel of all sets the scale of colours that are wider than a byte.
    const VoxelType type = layer.voxels->info().type;
    if (layer.kind == VolumeKind::rgb && type != VoxelType::uint8 && viewing.options.detail == Detail::full &&
        !measured_) {
        start_over({type, Texels(layer, progress).code()}, layer.frame);
        measured_ = true;
    }
    // Stand-ins improve while a pyramid is built, so they are read again: soon at first, and when it is done.
    const auto now = std::chrono::steady_clock::now();
    if (!rough_levels_.empty() && (now >= next_rough_round_ || share_built() >= 1)) {
        next_rough_round_ = now + first_rough_pause * (1 << std::min(rough_round_++, std::uint32_t{5}));
    }
    // A slice reads only colours from the tables, and leaves them as the 3D view needs them.
    const Mode mode = viewing.slices.shown ? mode_ : layer_mode(layer, viewing.mode);
    layer_.slice = layer.slice;
    if (mode != mode_ || layer != layer_) {
        tables_stale_ = true;
        ++look_;
    }
    layer_ = layer;
    mode_ = mode;
    viewing_ = viewing;
    sight_.emplace(frame, viewing.space, layer, *tree_, viewing.options.detail);
    settings_stale_ = true;
}

void BrickedLayer::refresh(rays::LayerFrame& settings) {
    int level = tree_->top_level();
    for (const Node& top : tree_->tops()) level = std::min(level, sight_->level_for(top));
    const bool overfull = viewing_.options.patience_ms && finest_that_fits_ > level;
    // Steps and gradients of a much finer level would make coarse bricks slow and faceted.
    if (viewing_.options.patience_ms) level = std::max({level, finest_read_ - 1, finest_that_fits_});
    if (std::exchange(level_, level) == level && !tables_stale_ && !settings_stale_) return;

    TexelMeaning meaning = meaning_;
    if (meaning.least > meaning.greatest) meaning.least = meaning.greatest = 0;
    if (tables_stale_) tables_ = make_transfer_tables(layer_.transfer, meaning, mode_);
    const LevelGrid& grid = tree_->level(level);
    const glm::dmat4 to_own =
        glm::scale(glm::translate(glm::dmat4(1), grid.shift + (grid.scale - 1.0) / 2.0), grid.scale);
    settings = layer_settings(layer_, {.size = grid.size, .index_to_world = index_to_world(layer_) * to_own}, mode_,
                              viewing_.space, plan_.format, meaning, tables_);
    if (overfull) settings.asked_step *= 2;  // Such a frame is blurred anyway, and only stands in for one in parts.
    settings.shell = layer_.shell && mode_ == Mode::iso && viewing_.mode != Mode::iso ? 1 : 0;
    settings.cells_x = static_cast<int>(plan_.shape.cells[0]);
    settings.cells_y = static_cast<int>(plan_.shape.cells[1]);
    settings.cells_z = static_cast<int>(plan_.shape.cells[2]);
    if (viewing_.shows_sliced_data) set_slice_look(settings, layer_, viewing_.slices, meaning);
    if (tables_stale_) {
        rays::Frame frame{};
        frame.mode = static_cast<int>(mode_);
        frame.layers[0] = settings;
        pool_.texture().classify(frame, tables_);
    }
    if (tables_stale_ || (!viewing_.slices.shown && level != guided_level_)) {
        pool_.outdate_guides();
        guided_level_ = level;
    }
    settings_ = settings;
    tables_stale_ = settings_stale_ = false;
}

bool BrickedLayer::is_final(const Node& node, int enough) const {
    return node.key.level <= std::max(enough, sight_->level_for(node)) || (node.swatch >= 0 && node.is_constant());
}

bool BrickedLayer::is_served(const Node& node) const {
    if (node.lost || (node.flawed && !viewing_.options.tolerate_damage)) return viewing_.options.tolerate_damage;
    if (node.rough && (!viewing_.options.patience_ms || node.rough_round != rough_round_)) return false;
    return node.has_texels();
}

void BrickedLayer::judge(Node& node) const {
    if (std::exchange(node.judged, look_) == look_) return;
    const bool can_hide = has_empty_space(static_cast<int>(mode_));
    node.bounds_hidden = can_hide && node.bounds && hides(layer_, mode_, *node.bounds);
    node.own_hidden = can_hide && node.own && hides(layer_, mode_, *node.own);
}

bool BrickedLayer::skips() const { return viewing_.options.skip_empty_space && !viewing_.slices.shown; }

/// Whether marching rays may pass it without asking for it.
bool BrickedLayer::is_clear(Node& node) const {
    if (!skips()) return false;
    judge(node);
    return node.bounds_hidden || (node.own_hidden && !node.rough && !node.flawed && is_final(node));
}

void BrickedLayer::choose_leaves(std::int64_t records) {
    const auto less_urgent = [](const Node* a, const Node* b) {
        return std::pair(a->visited, a->key.level) < std::pair(b->visited, b->key.level);
    };
    std::priority_queue<Node*, std::vector<Node*>, decltype(less_urgent)> candidates;
    const auto offer = [&](std::span<Node> nodes) {
        for (Node& node : nodes) {
            node.split = false;
            if (node.children.empty() || node.key.level <= level_ || is_final(node)) continue;
            if (viewing_.shows_sliced_data || !is_clear(node)) candidates.push(&node);
        }
    };
    offer(tree_->tops());
    std::int64_t room = records - std::ssize(tree_->tops());
    // Each record takes time in every pass, so only some go where no ray has been lately.
    std::int64_t spare = std::max(least_spare_records, 2 * pool_.held());
    for (cramped_ = 0; !candidates.empty();) {
        Node& node = *candidates.top();
        candidates.pop();
        const glm::ivec3 bits = tree_->halvings_below(node);
        const std::int64_t count = std::int64_t{1} << (bits.x + bits.y + bits.z);
        if (node.visited < lately_) spare -= count;
        if (spare < 0) return;
        room -= count;
        if (room < 0) {
            cramped_ = node.visited;
            return;
        }
        node.split = true;
        offer(node.children);
    }
}

/// What classify_range in render/rays/guide.h would make of a swatch. Without one there is nothing to see.
int BrickedLayer::even_code(const Node* server) const {
    if (has_empty_space(static_cast<int>(mode_))) {
        return server == nullptr || !server->own || hides(layer_, mode_, *server->own) ? GUIDE_EMPTY : 0;
    }
    if (server == nullptr || mode_ == Mode::average) return 0;
    const conversion::Range& fetched = pool_.fetched_in(server->swatch);
    if (fetched.has_gaps) return 0;
    const double rise = static_cast<double>(fetched.least) * settings_.rise_scale + settings_.rise_bias;
    return 1 + static_cast<int>(std::ceil(std::clamp(rise, 0.0, 1.0) * GUIDE_RISE_LEVELS));
}

Record BrickedLayer::record_of(Node& leaf, int enough) const {
    const Node* server = &leaf;
    while (server != nullptr && !server->has_texels()) server = server->parent;
    glm::dvec3 scale(0);
    glm::dvec3 offset(0);
    glm::dvec3 corner(0);
    int guide = 0;
    if (server != nullptr && server->slot >= 0) {
        const LevelGrid& drawn = tree_->level(level_);
        const LevelGrid& stored = tree_->level(server->key.level);
        const Extent& index = server->key.index;
        corner = pool_.corner_of(server->slot);
        scale = drawn.scale / stored.scale;
        offset = (drawn.shift - stored.shift) / stored.scale -
                 glm::dvec3(index[0], index[1], index[2]) * static_cast<double>(plan_.shape.side) + corner;
        guide = pool_.guide_of(server->slot);
    } else {
        offset = pool_.centre_of(server != nullptr ? server->swatch : 0);
        guide = PAGE_EVEN - even_code(server);
    }
    if (is_clear(leaf)) guide = PAGE_CLEAR;
    const bool stands_in = viewing_.mode == Mode::path && !(is_final(leaf, enough) && is_served(leaf));
    return {glm::vec4(glm::vec3(scale), std::bit_cast<float>(guide)), glm::vec4(offset, stands_in ? 1 : 0),
            glm::vec4(corner, 0)};
}

void BrickedLayer::split_down_to(int level, std::span<Node> nodes) const {
    for (Node& node : nodes) {
        node.split = !node.children.empty() && !is_final(node, level) && !is_clear(node);
        if (node.split) split_down_to(level, node.children);
    }
}

LastingBricks BrickedLayer::lasting_bricks() const {
    const auto longest = [&](int level) {
        const glm::dvec3& scale = tree_->level(level).scale;
        return std::max({scale.x, scale.y, scale.z});
    };
    const double coarseness = longest(std::max(level_, lasting_level_));
    return {coarseness, settings_.spacing * std::min(2 * coarseness / longest(level_), plan_.shape.side / 2.0)};
}

void BrickedLayer::add_table(PageTables& tables, std::size_t index, std::optional<double> coarse_spacing,
                             rays::LayerFrame& settings) {
    const auto add = [&](int enough) {
        tables.add(*tree_, plan_, level_, enough, index, [&](Node& leaf) { return record_of(leaf, enough); }, settings);
    };
    std::int64_t records = plan_.most_records;
    int coarse_shifts = 0;
    if (coarse_spacing) {
        const int coarse = std::max({level_, lasting_level_, sight_->level_within(*coarse_spacing)});
        split_down_to(coarse, tree_->tops());
        add(coarse);
        tables.add_word(settings.first_page);
        coarse_shifts = settings.page_shifts;
        records -= voxel_count(tree_->level(coarse).bricks);
    }
    choose_leaves(records);
    add(0);
    settings.page_shifts |= coarse_shifts << 15;
}

/// The tables spend their entries on the values that have turned up, and a little more, so that they seldom change.
void BrickedLayer::note_range(const conversion::Range& fetched) {
    meaning_.has_gaps |= fetched.has_gaps;
    const auto least = static_cast<double>(fetched.least);
    const auto greatest = static_cast<double>(fetched.greatest);
    if (least >= meaning_.least && greatest <= meaning_.greatest) return;
    const double room =
        meaning_.coloured ? 0 : (std::max(greatest, meaning_.greatest) - std::min(least, meaning_.least)) / 8;
    if (least < meaning_.least) meaning_.least = std::max<double>(least - room, -FAR_AWAY);
    if (greatest > meaning_.greatest) meaning_.greatest = std::min<double>(greatest + room, FAR_AWAY);
    tables_stale_ |= layer_.kind != VolumeKind::labels;
}

bool BrickedLayer::serve_constant(Node& node) {
    if (!node.is_constant()) return false;
    if (node.swatch >= 0) return true;
    const StoredBounds bounds{node.bounds->least, node.bounds->greatest, node.bounds->has_gaps};
    Brick brick = reader_->read_even(bounds);
    if (!brick.texels) {
        grow_for(brick.seen);
        brick = reader_->read_even(bounds);
    }
    if (!pool_.put_even(node, brick)) return false;
    node.own = node.bounds;
    node.rough = node.lost = node.flawed = false;
    note_range(brick.fetched);
    return true;
}

void BrickedLayer::note_damage(Node& node, const Brick& brick) {
    if (!viewing_.options.tolerate_damage) throw FileError(*brick.damage);
    Gap gap{brick.damage->what()};
    if (brick.lost) {
        const VoxelRegion region = tree_->region_of(node.key);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            gap.low.at(axis) = static_cast<double>(region.first.at(axis)) - 0.5;
            gap.high.at(axis) = gap.low.at(axis) + static_cast<double>(region.size.at(axis));
        }
    }
    if (gaps_.size() < most_gaps && std::ranges::find(gaps_, gap) == gaps_.end()) gaps_.push_back(gap);
}

std::int64_t BrickedLayer::accept(std::span<const Arrival> arrivals, Stamp since) {
    std::vector<std::pair<Node*, const Brick*>> coming;
    std::optional<Seen> outgrowing;
    for (const auto& [job, brick, failure] : arrivals) {
        Node* const node = job.reader == reader_ ? tree_->find(job.key) : nullptr;
        if (node == nullptr) continue;
        if (failure) std::rethrow_exception(failure);
        if (brick.damage) note_damage(*node, brick);
        node->lost = brick.lost;
        if (brick.texels) {
            coming.emplace_back(node, &brick);
        } else if (!brick.lost) {
            if (!outgrowing) outgrowing.emplace();
            outgrowing->range.include(brick.seen.range);
            outgrowing->labels.insert(brick.seen.labels.begin(), brick.seen.labels.end());
        }
        finest_read_ = std::min(finest_read_, job.key.level);
    }
    if (outgrowing) {
        grow_for(*outgrowing);
        return 0;
    }

    std::erase_if(coming, [&](const auto& arrived) {
        Node& node = *arrived.first;
        const Brick& brick = *arrived.second;
        const bool first_time = !std::exchange(node.own, brick.seen.range);
        if (node.key.level == 0 && !brick.damage) node.bounds = node.own;
        node.judged = 0;
        node.rough = brick.rough;
        node.rough_round = rough_round_;
        node.flawed = brick.damage.has_value();
        if (brick.rough) rough_levels_.insert(node.key.level);
        note_range(brick.fetched);
        // If a clear one is asked for again, a cut face shows it.
        return (brick.even && pool_.put_even(node, brick)) || (first_time && is_clear(node));
    });
    pool_.make_room(std::ssize(coming), since, lasting_level_);
    const std::int64_t put =
        std::ranges::count_if(coming, [&](const auto& arrived) { return pool_.put(*arrived.first, *arrived.second); });
    pool_.flush();
    return put;
}

}  // namespace raylume::bricks
