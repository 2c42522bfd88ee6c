#include "api/selftest.h"

#include <future>
#include <map>

#include "api/backends.h"
#include "tests/render/every_backend.h"
#include "tests/render/forwarding_device.h"

namespace raylume::test {
namespace {

enum class Fault : std::uint8_t {
    skips_a_column,
    spoils_a_guard_cell,
    wrong_product,
    product_is_nan,
    ignores_the_pitch,
    fills_too_much,
    loses_a_mapping,
    garbles_a_round_trip,
    shifts_samples,
    shifts_the_picture,
    dims_the_volume,
    throws,
};

struct FaultyBuffer final : ProbeBuffer {
    FaultyBuffer(std::unique_ptr<ProbeBuffer> wrapped, Fault wrong) : real(std::move(wrapped)), fault(wrong) {}

    static ProbeBuffer& real_of(const ProbeBuffer& buffer) { return *static_cast<const FaultyBuffer&>(buffer).real; }

    void write(std::span<const std::uint32_t> words) override { real->write(words); }
    void read(std::span<std::uint32_t> words) override { real->read(words); }
    void map(const std::function<void(std::span<std::uint32_t>)>& use) override {
        if (fault != Fault::loses_a_mapping) real->map(use);
    }
    void fill(std::size_t first, std::size_t count, std::uint8_t byte) override {
        real->fill(first, fault == Fault::fills_too_much ? count + 1 : count, byte);
    }
    void copy(const ProbeBuffer& source, std::size_t from, std::size_t to, std::size_t count) override {
        real->copy(real_of(source), from, to, count);
    }
    void copy_rows(const ProbeBuffer& source, const WordRows& from, const WordRows& to) override {
        WordRows read_as = from;
        if (fault == Fault::ignores_the_pitch) read_as.pitch = from.width;
        real->copy_rows(real_of(source), read_as, to);
    }

    std::unique_ptr<ProbeBuffer> real;
    Fault fault;
};

struct FaultyProbes final : Probes {
    FaultyProbes(std::unique_ptr<Probes> wrapped, Fault wrong) : real(std::move(wrapped)), fault(wrong) {}

    std::unique_ptr<ProbeBuffer> make_buffer(std::size_t words) override {
        return std::make_unique<FaultyBuffer>(real->make_buffer(words), fault);
    }
    double increment(ProbeBuffer& buffer, const WordRows& rows, std::uint32_t amount) override {
        WordRows covered = rows;
        if (fault == Fault::skips_a_column) --covered.width;
        if (fault == Fault::spoils_a_guard_cell) covered.height += rows.height % block_height == 0 ? 0 : 1;
        return real->increment(FaultyBuffer::real_of(buffer), covered, amount);
    }
    double matmul(int side, std::span<const float> left, std::span<const float> right,
                  std::span<float> product) override {
        if (fault == Fault::throws) throw DeviceError("the device fell off the bus");
        const double milliseconds = real->matmul(side, left, right, product);
        if (fault == Fault::wrong_product) product.back() += 0.002F;
        if (fault == Fault::product_is_nan) product[777] = std::nanf("");
        return milliseconds;
    }
    double filter(const DeviceVolume& volume, const rays::Frame& frame, std::span<const glm::vec4> positions,
                  std::span<float> values) override {
        std::vector<glm::vec4> moved(positions.begin(), positions.end());
        for (glm::vec4& position : moved) position.z += fault == Fault::shifts_samples ? 0.01F : 0;
        return real->filter(volume, frame, moved, values);
    }
    std::vector<RoundTrip> round_trips(std::span<const std::uint32_t> words) override {
        RoundTrip trip{"pipe", {words.begin(), words.end()}};
        if (fault == Fault::garbles_a_round_trip) trip.words[5] ^= 1U;
        return {trip};
    }

    std::unique_ptr<Probes> real;
    Fault fault;
};

/// The processor, with one thing wrong. Under another back end's name, it is compared with the real one.
class FaultyDevice final : public ForwardingDevice {
public:
    FaultyDevice(Fault fault, const std::string& backend)
        : ForwardingDevice(open_device({.backend = "cpu"})), fault_(fault), info_(ForwardingDevice::info()) {
        info_.backend = backend;
    }

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }

    std::unique_ptr<Probes> make_probes() override {
        return std::make_unique<FaultyProbes>(ForwardingDevice::make_probes(), fault_);
    }

    LaunchReport cast(const Launch& launch, Canvas& canvas) override {
        Launch changed = launch;
        if (fault_ == Fault::shifts_the_picture) changed.frame.centre_x += 2;
        if (fault_ == Fault::dims_the_volume) changed.frame.layers[0].brightness *= 0.9F;
        return ForwardingDevice::cast(changed, canvas);
    }

private:
    Fault fault_;
    DeviceInfo info_;
};

using Notes = std::map<std::string, std::string>;

/// The note of each test that fails.
Notes failures_with(Fault fault, const std::string& backend = "cpu") {
    Notes failures;
    int tests = 0;
    Progress progress;
    test_device(std::make_unique<FaultyDevice>(fault, backend), progress, [&](const SelftestResult& result) {
        ++tests;
        EXPECT_EQ(result.passed, result.max_error <= result.tolerance);
        if (!result.passed) failures[result.test] = result.note;
    });
    EXPECT_EQ(tests, 5);
    return failures;
}

TEST(Selftest, FailsWhenAKernelIsWrong) {
    EXPECT_EQ(failures_with(Fault::skips_a_column), (Notes{{"increment", "wrong: 1024x512, 1001x509"}}));
    EXPECT_EQ(failures_with(Fault::spoils_a_guard_cell), (Notes{{"increment", "wrong: 1001x509"}}));
    EXPECT_EQ(failures_with(Fault::wrong_product), (Notes{{"matmul", "wrong: the product"}}));
    EXPECT_EQ(failures_with(Fault::product_is_nan), (Notes{{"matmul", "wrong: the product"}}));
    const Notes shifted = failures_with(Fault::shifts_samples);
    ASSERT_EQ(shifted.size(), 1);
    EXPECT_TRUE(shifted.at("filtering").starts_with("wrong: uint8, int8, uint16"));
}

TEST(Selftest, FailsWhenACopyIsWrong) {
    for (const auto& [fault, part] : {std::pair{Fault::ignores_the_pitch, "wrong: rectangular copy"},
                                      {Fault::fills_too_much, "wrong: fill"},
                                      {Fault::loses_a_mapping, "wrong: map"},
                                      {Fault::garbles_a_round_trip, "wrong: pipe"}}) {
        EXPECT_EQ(failures_with(fault), (Notes{{"transfer", part}}));
    }
}

TEST(Selftest, FailsWhenAPictureIsWrong) {
    EXPECT_TRUE(failures_with(Fault::shifts_the_picture)["render"].ends_with("the spheres"));
    EXPECT_EQ(failures_with(Fault::shifts_the_picture, "other"), (Notes{{"render", "wrong: the volume, the spheres"}}));
    for (const char* backend : {"cpu", "other"}) {
        EXPECT_EQ(failures_with(Fault::dims_the_volume, backend), (Notes{{"render", "wrong: the volume"}}));
    }
}

TEST(Selftest, ReportsADriverErrorAndGoesOn) {
    EXPECT_EQ(failures_with(Fault::throws), (Notes{{"matmul", "the device fell off the bus"}}));
}

TEST(Selftest, RefusesARequestThatNamesNoDeviceAndCanBeCancelled) {
    Progress progress;
    EXPECT_THROW(run_selftest({.backend = "cpu", .index = 7}, progress), DeviceError);
    EXPECT_THROW(run_selftest({.backend = "abacus"}, progress), DeviceError);
    EXPECT_THROW(run_selftest({.backend = "cpu"}, progress, [&](const SelftestResult&) { progress.cancel(); }),
                 Cancelled);
}

TEST_P(EveryBackendAlone, PassesTheSelftest) {
    Progress progress;
    const std::vector<SelftestResult> results =
        std::async(std::launch::async, [&] { return run_selftest({.backend = GetParam()}, progress); }).get();
    std::vector<std::string> tests;
    for (const SelftestResult& result : results) {
        if (result.index == results[0].index) tests.push_back(result.test);
        EXPECT_TRUE(result.passed) << result.test << " on " << result.device << " is off by " << result.max_error
                                   << "; " << result.note;
        EXPECT_GT(result.device_ms, 0) << result.test;
        EXPECT_GT(result.cpu_ms, 0) << result.test;
    }
    std::vector<std::string> expected{"increment", "matmul", "transfer", "filtering", "render"};
    if (GetParam() == "cuda") expected.emplace_back("module");
    EXPECT_EQ(tests, expected);
}

}  // namespace
}  // namespace raylume::test
