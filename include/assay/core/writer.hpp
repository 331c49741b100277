/// The writer concept, and the two writers that need no format: a reference to any writer, and a report in memory.
///
///     assay::report kept;
///     some_job(..., kept);
///     assay::write_report(kept, assay::csv_writer(std::cout));
#pragma once

#include <assay/core/report.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Gets begin() once, write() for each row, then end() once. The arguments live only for the call.
template <class Writer>
concept report_writer = requires(Writer writer, const report_header& header, const row& next, const summary& totals) {
    writer.begin(header);
    writer.write(next);
    writer.end(totals);
};

/// How jobs take their writer: any writer converts to it. Like std::string_view, it owns nothing.
class writer_ref {
public:
    template <class Writer>
        requires(!std::same_as<std::remove_cvref_t<Writer>, writer_ref> && report_writer<Writer>)
    writer_ref(Writer&& writer) noexcept  // NOLINT(bugprone-forwarding-reference-overload): constrained above
        : target_(std::addressof(writer)),
          begin_([](void* target, const report_header& header) { restore<Writer>(target).begin(header); }),
          write_([](void* target, const row& next) { restore<Writer>(target).write(next); }),
          end_([](void* target, const summary& totals) { restore<Writer>(target).end(totals); }) {}

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, writer_ref> && !report_writer<Other>)
    writer_ref(const Other&) = delete;  // The type does not satisfy the concept report_writer.

    void begin(const report_header& header) const { begin_(target_, header); }
    void write(const row& next) const { write_(target_, next); }
    void end(const summary& totals) const { end_(target_, totals); }

private:
    template <class Writer>
    static auto& restore(void* target) noexcept {
        return *static_cast<std::remove_reference_t<Writer>*>(target);
    }

    void* target_;
    void (*begin_)(void*, const report_header&);
    void (*write_)(void*, const row&);
    void (*end_)(void*, const summary&);
};

/// A whole report, and the writer that collects one.
struct report {
    report_header header{};
    std::vector<row> rows{};
    assay::summary summary{};

    void begin(const report_header& first) { *this = {first}; }
    void write(const row& next) { rows.push_back(next); }
    void end(const assay::summary& totals) { summary = totals; }

    /// A row's cell by its column's name; unknown if there is no such column.
    [[nodiscard]] const value& cell(std::size_t row_index, std::string_view column_name) const {
        const row& found = rows.at(row_index);
        return found.cell(header.find_column(column_name).value_or(found.cells.size()));
    }
};

inline void write_report(const report& source, writer_ref writer) {
    writer.begin(source.header);
    for (const row& next : source.rows) writer.write(next);
    writer.end(source.summary);
}

}  // namespace assay::inline ASSAY_ABI
