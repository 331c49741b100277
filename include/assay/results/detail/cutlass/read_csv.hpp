/// Reads CUTLASS's CSV of any version, and our own CSV of profiler results, which has the same columns.
#pragma once

#include <assay/results/detail/csv/csv_cells.hpp>
#include <assay/results/detail/cutlass/headings.hpp>
#include <assay/results/detail/cutlass/outcomes.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

template <class Headings>
bool is_cutlass_header(const Headings& headings) {
    return find_heading(headings, heading::operation) && find_heading(headings, heading::disposition) &&
           find_heading(headings, heading::status) && find_heading(headings, heading::bytes) &&
           find_heading(headings, heading::runtime);
}

/// The meaning of each column of a CUTLASS table, and the verdict on each of its rows.
class cutlass_columns {
public:
    explicit cutlass_columns(const std::vector<std::string>& headings)
        : provider_(find_heading(headings, heading::provider)),
          kind_(find_heading(headings, heading::kind)),
          operation_(find_heading(headings, heading::operation)),
          disposition_(find_heading(headings, heading::disposition)),
          status_(find_heading(headings, heading::status)),
          bytes_(find_heading(headings, heading::bytes)),
          flops_(find_heading(headings, heading::flops)),
          intensity_(find_heading(headings, heading::intensity)),
          runtime_(find_heading(headings, heading::runtime)),
          bandwidth_(find_heading(headings, heading::bandwidth)),
          throughput_(find_heading(headings, heading::throughput)) {
        const std::size_t first = find_heading(headings, heading::problem).value_or(0);
        const std::size_t kernel_description = find_heading(headings, "op_class").value_or(headings.size());
        for (std::size_t i = 0; i < headings.size(); ++i) {
            if (i > status_ && i < bytes_) {
                add_argument(headings[i], i >= kernel_description);
            } else {
                // Once the columns have been reordered, any of them may be an argument.
                const column_use use = i < status_ || bytes_ < status_ ? column_use::problem : column_use::other;
                columns_.push_back(open_column(headings[i], i < first ? column_use::label : use));
            }
        }
        for (const standard_column& each : columns_before_arguments) recognize(headings, each);
        for (const standard_column& each : columns_after_arguments) recognize(headings, each);
    }

    [[nodiscard]] const std::vector<input_column>& columns() const noexcept { return columns_; }

    /// Gives the row its name and verdict, and empties the cells that hold no real measurement.
    void complete(row& next) const {
        next.name = text_at(next, operation_);
        judge_outcome(next, find_outcome(statuses, text_at(next, status_)),
                      find_outcome(dispositions, text_at(next, disposition_)));
        if (const double runtime = number_at(next, runtime_); !is_finite(runtime) || runtime <= 0) {
            for (const auto index : {runtime_, bandwidth_, throughput_}) {
                if (index) next.cells[*index] = {};
            }
        }
        // CUTLASS truncates this figure, which leaves nothing of one below 1.
        if (intensity_ && number_at(next, intensity_) == 0) {
            const double bytes = number_at(next, bytes_);
            next.cells[*intensity_] = bytes > 0 ? value(number_at(next, flops_) / bytes) : value();
        }
    }

    void declare_kind(const row& next, result_table& table, const location& where) {
        if (!next.cell(*operation_).known() || declared_kind_ == text_at(next, kind_)) return;
        table.declare_kind(declared_kind_.emplace(text_at(next, kind_)), arguments_, where);
    }

    /// Whether the last cell fits the others. It does not in a row that was cut within that cell.
    [[nodiscard]] bool ends_plausibly(const row& next) const {
        if (throughput_ != columns_.size() - 1 || !next.cell(*runtime_).known()) return true;
        const double expected = number_at(next, flops_) / number_at(next, runtime_) / 1e6;
        return std::abs(number_at(next, throughput_) - expected) <= 2e-5 * expected;
    }

private:
    static double number_at(const row& next, std::optional<std::size_t> index) noexcept {
        return index ? next.cell(*index).number().value_or(0) : 0;
    }

    /// The arguments from op_class on only spell out the operation's name, so short tables leave them out.
    void add_argument(const std::string& name, bool describes_kernel) {
        const bool tuning =
            is_one_of_ignoring_case(name, {"split_k_mode", "split_k_slices", "raster_order", "swizzle_size", "use_pdl",
                                           "iterator_algorithm", "eq_gemm_provider"});
        columns_.push_back(open_column(name, describes_kernel || tuning ? column_use::method : column_use::problem));
        if (describes_kernel) columns_.back().role = column_role::detail;
        arguments_.push_back(columns_.back().name);
    }

    void recognize(const std::vector<std::string>& headings, const standard_column& standard) {
        const auto found = find_heading(headings, standard.name);
        // A user's own "samples" is not our list of them.
        if (!found || (standard.type > column_type::text && headings[*found] != standard.name)) return;
        column_use use = found == provider_ ? column_use::method
                         : found == kind_   ? column_use::problem
                                            : column_use::other;
        if (found == operation_) use = column_use::name;
        if (found == runtime_) use = column_use::measure;
        columns_[*found] = {standard.described(), use, true};
    }

    std::optional<std::size_t> provider_, kind_, operation_, disposition_, status_;
    std::optional<std::size_t> bytes_, flops_, intensity_, runtime_, bandwidth_, throughput_;
    std::vector<input_column> columns_;
    std::vector<std::string> arguments_;
    std::optional<std::string> declared_kind_;
};

/// The rows under one header.
class cutlass_csv_rows {
public:
    cutlass_csv_rows(const std::vector<std::string>& headings, const location& where)
        : first_heading_(headings.front()),
          cell_count_(headings.size()),
          own_(find_row_columns(headings)),
          described_(kept_headings(headings, where)) {}

    [[nodiscard]] cutlass_columns& described() noexcept { return described_; }

    /// Files that were joined have a header for each part.
    [[nodiscard]] bool is_new_header(const csv_reader::record& cells) const {
        return (cells.size() != cell_count_ || same_heading(cells[0], first_heading_)) && is_cutlass_header(cells);
    }

    void read(const csv_cells& cells, row& next) const {
        cells.require_count(cell_count_);
        next.cells.resize(sources_.size());
        for (std::size_t i = 0; i < sources_.size(); ++i)
            next.cells[i] = cells.at(sources_[i], described_.columns()[i]);
        described_.complete(next);
        if (own_) read_row_columns(next, cells, *own_);
    }

private:
    std::vector<std::string> kept_headings(const std::vector<std::string>& headings, const location& where) {
        require_usable(headings, where);
        std::vector<std::string> kept;
        for (std::size_t i = 0; i < headings.size(); ++i) {
            if (headings[i].empty() || (own_ && i >= *own_ && i < *own_ + 3)) continue;
            sources_.push_back(i);
            kept.push_back(headings[i]);
        }
        return kept;
    }

    std::string first_heading_;
    std::size_t cell_count_;
    std::optional<std::size_t> own_;
    std::vector<std::size_t> sources_;  // Each column's position in a record.
    cutlass_columns described_;
};

[[noreturn]] inline void reject_cut_row(const location& where) {
    throw error(where, "the line has no end, and its GFLOPs do not fit; the file may be cut short");
}

/// `csv` stands on the header. CUTLASS ends every line, so a file that does not may have been cut in its last cell.
inline void read_cutlass_csv(csv_reader& csv, result_table& table) {
    for (bool at_header = true; at_header;) {
        const location header_line = csv.where();
        cutlass_csv_rows rows(trimmed_cells(csv), header_line);
        const std::vector<std::size_t> positions = table.declare(rows.described().columns(), header_line);
        at_header = false;
        for (row next; csv.next();) {
            at_header = rows.is_new_header(csv.cells());
            if (at_header) break;
            rows.read({csv}, next);
            if (!csv.line_was_ended() && !rows.described().ends_plausibly(next)) reject_cut_row(csv.where());
            rows.described().declare_kind(next, table, header_line);
            table.add(next, positions, header_line);
        }
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::results
