#include <assay/write/sorted_by.hpp>

#include "written.hpp"

#include <support/support.hpp>

namespace {

/// The rows' names, which are "a", "b" and so on as given, after sorting.
std::string sorted_names(const std::vector<std::vector<assay::value>>& cells, std::vector<assay::sort_key> keys) {
    std::vector<assay::row> rows(cells.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = {{static_cast<char>('a' + i)}, {}, {}, cells[i]};
    assay::report kept;
    assay::write_report(support::report_of(rows, {{"x"}, {"y"}}),
                        assay::sorted_by(assay::writer_ref(kept), std::move(keys)));
    std::string names;
    for (const assay::row& each : kept.rows) names += each.name;
    return names;
}

}  // namespace

TEST_CASE("unknown cells and NaN sort last in either direction, and equal rows keep their order") {
    const std::vector<std::vector<assay::value>> cells{{{}}, {10}, {assay::detail::quiet_nan}, {9.5}, {10.0}};
    CHECK(sorted_names(cells, {{"x"}}) == "dbeac");
    CHECK(sorted_names(cells, {{"x", true}}) == "bedac");
}

TEST_CASE("text sorts by the numbers in it") {
    CHECK(sorted_names({{"op10"}, {"op9"}, {"0.5"}, {"0.25"}}, {{"x"}}) == "dcba");
}

TEST_CASE("later sort keys break ties, and the row's own name is a key") {
    CHECK(sorted_names({{2, 1}, {1, 1}, {1, 2}}, {{"X"}, {"y", true}}) == "cba");
    CHECK(sorted_names({{1}, {2}}, {{"name", true}}) == "ba");
}

TEST_CASE("an unknown sort column is refused with the known ones") {
    CHECK_CONTAINS(support::error_of([] { sorted_names({}, {{"z"}}); }), "no column \"z\" among x, y");
}
