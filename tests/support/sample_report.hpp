/// A small report with every verdict, cell type and attachment, for the tests of writers and readers.
#pragma once

#include <assay/core/writer.hpp>

namespace support {

inline assay::report sample_report() {
    using namespace assay;
    using integers = std::vector<std::int64_t>;
    report made;
    made.header = {.job = "demo",
                   .columns = {{"rank", column_type::integer, "", column_role::key},
                               {"time", column_type::real, "ms", column_role::duration},
                               {"shape", column_type::integers},
                               {"note", column_type::text, "", column_role::headline}},
                   .tags = {{"gpu", "a100"}},
                   .settings = {{"rule", "auto"}, {"rtol", 0.5}},
                   .shard = shard{1, 4},
                   .axis = {"date", {"mon", "tue"}}};
    const attachment evidence{"lines", annotated_text{{{"log:7", "loss = 3", line_mark::bad}}}};
    made.rows = {
        {"first", verdict::pass, "", {0, 22.408, integers{2, 3}, "plain"}, {{"t", series{{1, 2}, {1}, "s"}}}},
        {"second", verdict::fail, "too \"far\", by <1>", {1, 0.1 + 0.2, integers{}, "a,b"}, {evidence}},
        {"third", verdict::skip, "text array", {1, detail::infinity, {}, "nan"}},
        {"fourth", verdict::error, "x.npy: cut short", {{}, {}, {}, {}}},
    };
    for (const row& each : made.rows) made.summary.count(each.verdict);
    made.summary.fields = {{"first_divergence", "second"}, {"geomean", 1.5}, {"absent", {}}};
    made.summary.notes = {"4 of 4 paired"};
    made.summary.warnings = {"the reference is all zeros"};
    made.summary.highlight = {"First divergence", made.rows[1]};
    made.summary.attachments = {{"map", grid{2, {1, 2, 3, 4.5}, "rows", "columns"}},
                                {"sizes", histogram{{"0", "1e-3"}, {7, 1}}}};
    return made;
}

}  // namespace support
