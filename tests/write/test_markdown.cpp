#include <assay/write/markdown.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

TEST_CASE("a comment has the verdict, the row to read first with its evidence, and a table") {
    const std::string text = support::written<assay::markdown_writer>(support::sample_report());
    CHECK(text.starts_with("### ERROR demo: 1 failed, 1 error, 1 passed, 1 skipped\n"));
    CHECK_CONTAINS(text, "**First divergence:** second (rank 1)\n\n> too \"far\", by &lt;1&gt;\n");
    CHECK(support::occurrences(text, "```diff\n- log:7  loss = 3\n```") == 1);
    CHECK_CONTAINS(text,
                   "| verdict | name | rank | time | note | history | message |\n|---|---|--:|--:|---|---|---|\n"
                   "| pass | first | 0 | 22.41 ms | plain | ▁█ |  |\n");
}

TEST_CASE("a long report shows its failures, folded, and counts the rest") {
    const assay::report source = support::numbered_rows(1000, 900);
    const std::string text = support::written<assay::markdown_writer>(source);
    CHECK(support::occurrences(text, "| **fail** |") == 50);
    CHECK_CONTAINS(text, "<details><summary>50 rows</summary>");
    CHECK_CONTAINS(text, "950 more rows not shown.");
    const std::string whole = support::written<assay::markdown_writer>(source, assay::markdown_options{.all = true});
    CHECK(support::occurrences(whole, "| row") == 1000);
}

TEST_CASE("a few failures among many rows are shown alone, and not folded") {
    const std::string text = support::written<assay::markdown_writer>(support::numbered_rows(30, 28));
    CHECK(text.ends_with("|---|---|\n| **fail** | row28 |\n| **fail** | row29 |\n\n28 more rows not shown.\n"));
    CHECK(support::occurrences(text, "<details>") == 0);
}

TEST_CASE("a comment stays within GitHub's length however long names and messages are") {
    assay::report source = support::numbered_rows(50, 0);
    for (assay::row& each : source.rows) each.name = each.message = std::string(5000, '<');
    const std::string text = support::written<assay::markdown_writer>(source);
    CHECK(text.size() < 65'536);
    CHECK(support::occurrences(text, "| **fail** |") >= 5);
}
