/// The report model. Every job yields a header, rows and a summary, and every writer takes them.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/core/detail/report_names.hpp>
#include <assay/core/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

enum class verdict { pass, fail, skip, error };

enum class column_type { boolean, integer, real, text, integers, reals, texts };

/// What a column means to a writer that cannot show them all.
enum class column_role {
    detail,    ///< Only in formats that hold everything.
    headline,  ///< Also in short tables.
    key,       ///< Tells rows of one name apart, as rank and step do.
    duration,  ///< A headline that is the row's running time, in the column's unit: s, ms, us or ns.
};

/// What a column means to a writer that plots the rows, or arranges them.
enum class column_hint {
    none,
    error,     ///< A row's error. Of several such columns, the last that the row knows counts.
    noise,     ///< What that error is in a healthy run.
    position,  ///< The row's place among the rows with the same keys, whichever of them are left out.
    panel,     ///< Rows that differ in it are plotted apart, as the forward and the backward pass are.
    path,      ///< Where the row hangs in a tree: names joined by dots or slashes.
    source,    ///< The file and line behind the row.
};

constexpr std::string_view to_string(verdict outcome) noexcept {
    return detail::verdict_names[static_cast<std::size_t>(outcome)];
}

constexpr bool is_failure(verdict outcome) noexcept { return outcome == verdict::fail || outcome == verdict::error; }

struct column {
    std::string name{};  ///< Never "name", "verdict", "message" or "attachments", which are the row's own.
    column_type type = column_type::text;
    std::string unit{};
    column_role role = column_role::detail;
    column_hint hint = column_hint::none;

    friend bool operator==(const column&, const column&) = default;
};

struct tag {
    std::string name{};
    std::string value{};

    friend bool operator==(const tag&, const tag&) = default;
};

/// One of `count` fixed shares of a job's work.
struct shard {
    std::size_t index = 0;  ///< From 0.
    std::size_t count = 1;

    friend bool operator==(const shard&, const shard&) = default;
};

/// What the positions of a report's series stand for, such as dates.
struct axis {
    std::string name{};
    std::vector<std::string> labels{};

    friend bool operator==(const axis&, const axis&) = default;
};

struct report_header {
    std::string job{};
    std::vector<column> columns{};
    std::vector<tag> tags{};
    std::vector<field> settings{};
    std::optional<assay::shard> shard{};
    assay::axis axis{};
    std::string subject{};  ///< The inputs, for a title: "new.csv against old.csv".

    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const noexcept {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].name == name) return i;
        }
        return std::nullopt;
    }

    friend bool operator==(const report_header&, const report_header&) = default;
};

struct row {
    std::string name{};
    assay::verdict verdict = assay::verdict::pass;
    std::string message{};
    std::vector<value> cells{};  ///< In the order of the header's columns; those left off the end are unknown.
    std::vector<attachment> attachments{};

    [[nodiscard]] const value& cell(std::size_t index) const noexcept {
        static const value unknown;
        return index < cells.size() ? cells[index] : unknown;
    }

    friend bool operator==(const row&, const row&) = default;
};

/// The row to read first, such as the first divergence.
struct highlight {
    std::string title{};
    assay::row row{};

    friend bool operator==(const highlight&, const highlight&) = default;
};

struct summary {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
    std::size_t errors = 0;
    std::vector<field> fields{};          ///< The job's results, for programs.
    std::vector<std::string> notes{};     ///< The job's results, as sentences.
    std::vector<std::string> warnings{};  ///< Reasons to doubt the result.
    std::optional<assay::highlight> highlight{};
    std::vector<attachment> attachments{};

    void count(verdict outcome) noexcept {
        switch (outcome) {
            case verdict::pass: ++passed; break;
            case verdict::fail: ++failed; break;
            case verdict::skip: ++skipped; break;
            case verdict::error: ++errors; break;
        }
    }

    [[nodiscard]] std::size_t total() const noexcept { return passed + failed + skipped + errors; }

    /// The verdict on the whole run.
    [[nodiscard]] verdict outcome() const noexcept {
        return errors != 0 ? verdict::error : failed != 0 ? verdict::fail : verdict::pass;
    }

    friend bool operator==(const summary&, const summary&) = default;
};

/// "3 failed, 1 error, 36 passed". Skipped rows that the field "not_compared" counts are called that.
inline std::string to_string(const summary& totals) {
    std::string text;
    if (totals.failed != 0) text += detail::count_text(totals.failed) + " failed, ";
    if (totals.errors != 0) text += detail::counted(totals.errors, "error") + ", ";
    text += detail::count_text(totals.passed) + " passed";
    const std::size_t told =
        detail::parse_integer<std::size_t>(to_string(find_field(totals.fields, "not_compared"))).value_or(0);
    const std::size_t not_compared = told <= totals.skipped ? told : 0;
    if (not_compared != 0) text += ", " + detail::count_text(not_compared) + " not compared";
    if (totals.skipped != not_compared) text += ", " + detail::count_text(totals.skipped - not_compared) + " skipped";
    return text;
}

}  // namespace assay::inline ASSAY_ABI
