// Fuzz targets for logs, and for the rules that users write about them.
#include <assay/baseline/check.hpp>
#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/cntk_extractor.hpp>
#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/collect.hpp>
#include <assay/baseline/field_file.hpp>
#include <assay/baseline/glob_naming.hpp>
#include <assay/baseline/pattern_extractor.hpp>
#include <assay/baseline/rules_file.hpp>

#include <fuzz/target.hpp>

#include <algorithm>
#include <utility>

namespace {

/// An input holds two texts, with a form feed between them.
std::pair<std::string_view, std::string_view> two_texts(std::string_view bytes) {
    const std::size_t cut = std::min(bytes.find('\f'), bytes.size());
    return {bytes.substr(0, cut), bytes.substr(std::min(cut + 1, bytes.size()))};
}

void check_against_itself(const std::filesystem::path& log, assay::check_rules rules) {
    rules.cases.resize(std::min<std::size_t>(rules.cases.size(), 3));
    assay::report made;
    assay::check_log(log, log, rules, made, {.threads = 1});
    for (std::size_t i = 0; i < made.rows.size(); ++i) {
        const assay::value& failed = made.cell(i, "failed_pairs");
        fuzz::require(!failed.known() || failed == assay::value(0), "no line differs from itself");
    }
}

void read_as_names(std::string_view first, std::string_view second) {
    fuzz::accepted([&] {
        const assay::glob_naming naming({std::string(first)});
        const auto found = naming.parse(second);
        fuzz::require(!found || found->size() == naming.axis_names().size(), "a glob that matches fills its axes");
    });
    const assay::cntk_naming naming;
    if (const auto served = naming.parse(first)) {
        fuzz::require(first.ends_with(naming.candidates(*served).front()), "a baseline is the best for its platform");
    }
}

void fuzz_rules(std::string_view bytes) {
    const auto texts = two_texts(bytes);
    const std::filesystem::path rules = fuzz::file("rules", texts.first);
    const std::filesystem::path log = fuzz::file("a.log", texts.second);
    fuzz::accepted([&] { check_against_itself(log, {{{"one", {std::string(texts.first)}}}}); });
    fuzz::accepted([&] { check_against_itself(log, assay::read_check_rules(rules)); });
    fuzz::accepted([&] { assay::read_log_fields(rules); });
    fuzz::accepted([&] { assay::parse_log_field(texts.first); });
    read_as_names(texts.first, texts.second);
}

const auto& every_kind_of_field() {
    static const assay::combined_extractor extractor(
        assay::pattern_extractor({assay::parse_log_field(R"(loss:all=loss=(\S*))"),
                                  assay::parse_log_field(R"(acc:mean=acc=(?P<top>\S+) (?P<five>\S+)?)"),
                                  assay::parse_log_field(R"(step:integer:max=step (\S+))")}),
        assay::cntk_extractor({.text = true}));
    return extractor;
}

void fuzz_log(std::string_view bytes) {
    static const assay::check_rules rules{
        {{"learns", {"step {{integer}}", "loss={{float,tolerance=1%}}"}}, {"pairs", {"{{float}},{{float}}"}}}};
    const auto texts = two_texts(bytes);
    const std::filesystem::path first = fuzz::file("a.log", texts.first);
    const std::filesystem::path second = fuzz::file("b.log", texts.second);
    assay::collect_logs({fuzz::folder(), {}, {{"a.log"}, {"b.log"}}}, every_kind_of_field(), assay::report{},
                        {.threads = 1});
    fuzz::accepted([&] { assay::check_log(first, second, rules, assay::report{}, {.threads = 1}); });
    const assay::summary forth = assay::check_lines(first, second, assay::report{});
    const assay::summary back = assay::check_lines(second, first, assay::report{});
    fuzz::require(forth.outcome() == back.outcome(), "without a tolerance, the order of two logs does not matter");
}

const fuzz::target rules_target("rules", fuzz_rules);
const fuzz::target log_target("log", fuzz_log);

}  // namespace
