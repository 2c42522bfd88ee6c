#include "render/transfer_tables.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/render/scenes.h"

namespace raylume::test {
namespace {

/// Fetched numbers from 0 to 1 that stand for -1000 to 3000.
const TexelMeaning scan{.scale = 4000, .offset = -1000, .least = 0, .greatest = 1};

double fetched(double value) { return (value - scan.offset) / scan.scale; }

double largest_of(const glm::dvec4& v) { return std::max({v.x, v.y, v.z, v.w}); }

/// Filters the texture as a device does.
glm::dvec4 look_up(const TransferTables& tables, double number) {
    const auto last = static_cast<double>(tables.texture.size() - 1);
    const double place = std::clamp(1 + (number - tables.low) / (tables.high - tables.low) * (last - 2), 0.0, last);
    return glm::mix(tables.texture.at(static_cast<std::size_t>(place)),
                    tables.texture.at(static_cast<std::size_t>(std::ceil(place))),
                    static_cast<float>(glm::fract(place)));
}

const TransferFunction tissue{.points = {{100, red, 0}, {300, green, 0.2}, {900, blue, 0.8}}};

TEST(TransferTables, TheTextureFollowsTheFunctionWithItsOffsetAndScale) {
    for (const auto& [offset, scale] : {std::pair{0.0, 1.0}, {-200.0, 0.5}, {1500.0, -2.0}}) {
        const TransferFunction function{.points = tissue.points, .offset = offset, .scale = scale};
        const TransferTables opacities = make_transfer_tables(function, scan, Mode::mip);
        const TransferTables extinctions = make_transfer_tables(function, scan, Mode::dvr);
        for (int value = -1000; value <= 3000; value += 7) {
            const glm::dvec4 expected = function.at(value);
            // Filtering cuts each corner of the function, here by up to 1.4 levels of a colour.
            ASSERT_LT(largest_of(glm::abs(look_up(opacities, fetched(value)) - expected)), 1.5 / 255) << value;
            ASSERT_NEAR(look_up(extinctions, fetched(value)).w * extinctions.peak, -std::log(1 - expected.w), 0.005)
                << value;
        }
    }
}

TEST(TransferTables, EntriesAreSpentWhereTheDataLiesAndTheFunctionVaries) {
    const TransferTables whole = make_transfer_tables(tissue, scan, Mode::dvr);
    EXPECT_DOUBLE_EQ(whole.low, fetched(100));
    EXPECT_DOUBLE_EQ(whole.high, fetched(900));

    TexelMeaning dim = scan;
    dim.greatest = fetched(500);
    EXPECT_DOUBLE_EQ(make_transfer_tables(tissue, dim, Mode::dvr).high, fetched(500));

    TransferFunction spiked = tissue;
    spiked.points.insert(spiked.points.begin() + 2, {{500, green, 0.2}, {500.5, white, 0.9}, {501, green, 0.2}});
    const std::size_t entries = make_transfer_tables(spiked, scan, Mode::dvr).texture.size();
    EXPECT_GT(entries, whole.texture.size());
    EXPECT_LE(entries, TransferTables::most_texture_entries);
}

TEST(TransferTables, OnlyValuesWithOpacityAreVisible) {
    const TransferTables band =
        make_transfer_tables({.points = {{0, red, 0}, {200, red, 0}, {300, red, 1}, {400, red, 0}}}, scan, Mode::dvr);
    const auto is_visible = [&](double value) {
        return fetched(value) > band.visible_low && fetched(value) < band.visible_high;
    };
    EXPECT_FALSE(is_visible(200));
    EXPECT_TRUE(is_visible(200.01));
    EXPECT_TRUE(is_visible(399.99));
    EXPECT_FALSE(is_visible(400));

    EXPECT_GT(make_transfer_tables(tissue, scan, Mode::dvr).visible_high, 1e30);
    const TransferTables clear = make_transfer_tables({}, scan, Mode::dvr);
    EXPECT_GT(clear.visible_low, clear.visible_high);
}

TEST(TransferTables, ASpikeNarrowerThanAnEntryCountsInFullInTheIntegral) {
    // Faint ends stretch the entries over the whole range, 2 values to each.
    const TransferFunction function{.points = {{-1000, red, 1e-12},
                                               {700.1, red, 0},
                                               {700.2, red, 0.5},
                                               {700.3, red, 0},
                                               {2999, red, 0},
                                               {3000, red, 1e-9}}};
    const TransferTables tables = make_transfer_tables(function, scan, Mode::mip);
    const auto entries = static_cast<double>(tables.tables.size()) / 2;
    const double values_per_entry = (tables.high - tables.low) * scan.scale / (entries - 3);
    ASSERT_GT(values_per_entry, 1);
    EXPECT_NEAR(tables.tables.back().w * values_per_entry, 0.05, 1e-5);
}

TEST(TransferTables, NothingIsInfiniteForConstantDataStepsOrFullOpacity) {
    const std::vector<TransferFunction> functions{
        {}, {.points = {{7, red, 1}}}, {.points = {{7, red, 0}, {7, blue, 1}}}, {.points = tissue.points, .scale = 0}};
    for (const TexelMeaning& meaning : {scan, TexelMeaning{}, TexelMeaning{.least = 7, .greatest = 7}}) {
        for (const TransferFunction& function : functions) {
            const TransferTables tables = make_transfer_tables(function, meaning, Mode::dvr);
            EXPECT_LT(static_cast<float>(tables.low), static_cast<float>(tables.high));
            EXPECT_LE(tables.peak, -std::log(1 - 0.9999) + 1e-9);
            const auto is_finite = [](const glm::vec4& entry) { return std::isfinite(glm::dot(entry, glm::vec4(1))); };
            EXPECT_TRUE(std::ranges::all_of(tables.texture, is_finite) &&
                        std::ranges::all_of(tables.tables, is_finite));
        }
    }
}

TEST(TransferTables, EachLabelHasItsOwnLook) {
    const TransferFunction function{.points = {{0, black, 0}, {1, green, 0.5}, {2, red, 1}, {3, blue, 0.25}}};
    const TransferTables tables = make_transfer_tables(function, {.labels = {0, 1, 3}}, Mode::mip);
    const std::size_t first = tables.tables.size() / 2;
    EXPECT_EQ(tables.tables.at(first), glm::vec4(0));
    EXPECT_EQ(tables.tables.at(first + 1), glm::vec4(0, 1, 0, 0.5));
    EXPECT_EQ(tables.tables.at(first + 2), glm::vec4(0, 0, 1, 0.25));
}

}  // namespace
}  // namespace raylume::test
