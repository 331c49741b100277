/// The bodies of trace/list.hpp.
#pragma once

#include <assay/trace/detail/report/rows.hpp>
#include <assay/trace/list.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API summary list_mentions(const ir_dump& dump, writer_ref writer) {
    summary totals;
    writer.begin(detail::trace::header_for(dump));
    for (const auto& [file, lines] : dump.mentions.files) {
        for (const auto& [line, recorded] : lines) {
            if (recorded.inferred) continue;
            writer.write(detail::trace::line_row(file, line, "traced", recorded.text));
            totals.count(verdict::pass);
        }
    }
    totals.fields = {{"accuracy", {}}};
    totals.notes.push_back(detail::trace::title_of(dump) + " names " + detail::counted(totals.passed, "line") + " in " +
                           detail::counted(dump.mentions.files.size(), "file") + ".");
    if (!dump.mentions.shows_callers) totals.notes.emplace_back(detail::trace::no_callers_note);
    if (dump.mentions.optimized) totals.notes.emplace_back(detail::trace::optimized_note);
    if (dump.mentions.cut_short) totals.warnings.push_back(detail::trace::cut_short_warning(dump));
    writer.end(totals);
    return totals;
}

}  // namespace assay::inline ASSAY_ABI
