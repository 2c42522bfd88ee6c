#include "io/atoms/cif_syntax.h"

#include <gemmi/cif.hpp>
#include <string>
#include <utility>

#include "scene/error.h"

namespace raylume {
namespace {

namespace rules = gemmi::cif::rules;

// Gemmi's own actions would copy every value and forget its line.
struct CifScan {
    const CifVisitor& visit;
    std::vector<std::string_view> tags;
    std::vector<std::string_view> values;

    void finish_item() {
        visit(tags, std::exchange(values, {}));
        tags.clear();
    }
};

struct TakeTag {
    template <typename Input>
    static void apply(const Input& in, CifScan& scan) {
        scan.tags.emplace_back(in.begin(), in.size());
    }
};
struct TakeValue {
    template <typename Input>
    static void apply(const Input& in, CifScan& scan) {
        scan.values.emplace_back(in.begin(), in.size());
    }
};
struct FinishItem {
    static void apply0(CifScan& scan) { scan.finish_item(); }
};

template <typename Rule>
struct Action : tao::pegtl::nothing<Rule> {};
template <>
struct Action<rules::item_tag> : TakeTag {};
template <>
struct Action<rules::loop_tag> : TakeTag {};
template <>
struct Action<rules::item_value> : TakeValue {};
template <>
struct Action<rules::loop_value> : TakeValue {};
template <>
struct Action<rules::dataitem> : FinishItem {};
template <>
struct Action<rules::loop> : FinishItem {};

}  // namespace

void scan_cif(std::string_view text, const CifVisitor& visit) {
    tao::pegtl::memory_input<> input(text.data(), text.size(), "");
    CifScan scan{visit};
    try {
        tao::pegtl::parse<rules::file, Action, gemmi::cif::Errors>(input, scan);
    } catch (const tao::pegtl::parse_error& error) {
        throw Error("line " + std::to_string(error.positions().front().line) +
                    ": this is not CIF's syntax: " + std::string(error.message()));
    }
}

}  // namespace raylume
