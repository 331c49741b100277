#include <assay/write/json.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

TEST_CASE("a JSON report has flat rows with exact numbers, and names what is not finite or not known") {
    const std::string text = support::written<assay::json_writer>(support::sample_report());
    CHECK(text.starts_with(R"({"schema": 1, "job": "demo", "tags": {"gpu": "a100"}, )"));
    CHECK_CONTAINS(text, R"("shard": {"index": 1, "count": 4})");
    CHECK_CONTAINS(text, R"("rank": 1, "time": 0.30000000000000004, "shape": [], "note": "a,b")");
    CHECK_CONTAINS(text, R"("time": "inf", "shape": null)");
    CHECK_CONTAINS(text,
                   R"("summary": {"passed": 1, "failed": 1, "skipped": 1, "errors": 1, "first_divergence": "second")");
}

TEST_CASE("a live JSON file is a whole report, with true counts, after each row") {
    const support::scratch_folder folder;
    const assay::report source = support::numbered_rows(2, 1);
    assay::json_writer writer(assay::output::live_file(folder / "r.json"));
    writer.begin(source.header);
    for (const assay::row& each : source.rows) writer.write(each);
    CHECK(support::content_of(folder / "r.json") == support::written<assay::json_writer>(source));
}
