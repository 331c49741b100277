/// The bodies of write/xlsx.hpp. Opt-in: link assay::xlsx.
#pragma once

#include <assay/write/detail/text/row_text.hpp>
#include <assay/write/detail/xlsx/workbook.hpp>
#include <assay/write/xlsx.hpp>

#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class xlsx_encoder {
public:
    xlsx_encoder(output destination, const xlsx_options& options) : book_(std::move(destination)), options_(options) {}

    void begin(const report_header& header) {
        header_ = header;
        book_.add_sheet("Report", flat_headings(header), options_.max_rows_per_sheet);
    }

    void write(const row& next) {
        cells_.clear();
        for (const tag& each : header_.tags) cells_.emplace_back(each.value);
        cells_.insert(cells_.end(), {next.name, to_string(next.verdict), next.message});
        cells_.insert(cells_.end(), next.cells.begin(), next.cells.end());
        book_.add_row(cells_, color_of(next.verdict));
    }

    void end(const summary& totals) {
        book_.add_sheet("Summary", {"item", "value"});
        book_.add_row({"job", header_.job});
        book_.add_row({"verdict", lower_case(outcome_word(totals))}, color_of(shown_outcome(totals)));
        add_fields("", {{"passed", totals.passed},
                        {"failed", totals.failed},
                        {"skipped", totals.skipped},
                        {"errors", totals.errors}});
        if (const auto& first = totals.highlight) {
            book_.add_row({first->title, name_with_keys(first->row, header_.columns)});
            book_.add_row({"message", first->row.message});
        }
        for (const std::string& note : totals.notes) book_.add_row({"note", note});
        for (const std::string& warning : totals.warnings) book_.add_row({"warning", warning});
        add_fields("", totals.fields);
        add_fields("setting: ", header_.settings);
        for (const column& each : header_.columns) {
            if (!each.unit.empty()) book_.add_row({"unit: " + each.name, each.unit});
        }
        book_.close();
    }

private:
    static row_color color_of(verdict outcome) noexcept {
        using enum row_color;
        return std::array{none, red, gray, yellow}[static_cast<std::size_t>(outcome)];
    }

    void add_fields(const std::string& prefix, const std::vector<field>& fields) {
        for (const field& each : fields) book_.add_row({prefix + each.name, each.value});
    }

    workbook book_;
    xlsx_options options_;
    report_header header_;
    std::vector<value> cells_;
};

}  // namespace detail

ASSAY_API xlsx_writer::xlsx_writer(output destination, const xlsx_options& options)
    : any_writer(detail::xlsx_encoder(std::move(destination), options)) {}

}  // namespace assay::inline ASSAY_ABI
