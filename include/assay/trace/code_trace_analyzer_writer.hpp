/// A trace report in the wording of MindSpore's CodeTraceAnalyzer. Its "code lines" are statements here.
///
///     const auto started = std::chrono::steady_clock::now();
///     assay::measure_trace(assay::read_ir("graphs"), scopes, assay::code_trace_analyzer_writer(std::cout, started));
#pragma once

#include <assay/core/detail/utf8.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>

#include <chrono>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class code_trace_analyzer_writer {
public:
    /// The report's cost time runs from `started` to its end.
    code_trace_analyzer_writer(output destination, std::chrono::steady_clock::time_point started)
        : out_(std::move(destination)), started_(started) {}

    void begin(const report_header& header) {
        ir_ = detail::printable(to_string(find_field(header.settings, "ir")));
        state_column_ = header.find_column("state").value_or(header.columns.size());
    }

    void write(const row& next) {
        if (next.verdict == verdict::error) errors_ += detail::printable(next.name + ": " + next.message) + "\n";
        if (next.cell(state_column_) != value("untraced")) return;
        untraced_ += "[" + std::to_string(listed_++) + "] In file " + detail::printable(next.name) + "\n";
    }

    void end(const summary& totals) {
        const auto result = [&](std::string_view name) { return to_string(find_field(totals.fields, name)); };
        const std::chrono::duration<double> cost = std::chrono::steady_clock::now() - started_;
        out_.write("\n------Code Trace Analysis-------\nThe code trace accuracy is " + as_python(result("accuracy")) +
                   "\nAll of code lines is " + result("statements") + ", ignored code lines is " + result("ignored") +
                   ". And there are " + result("traced") + " of codes appeared in the ir file: " + ir_ +
                   "\n#analyze() cost time: " + detail::fixed_text(cost.count(), 6) + "s\n");
        if (listed_ != 0) out_.write("Below codes are not traced in ir file:\n" + untraced_);
        out_.write(errors_);
        // The wording has no place for why a line is ignored, and a format's blind spot must not pass unsaid.
        if (const std::string calls = result("hidden_calls"); !calls.empty() && calls != "0") {
            out_.write("This ir cannot show calling lines, so " + calls + " of them are ignored.\n");
        }
        if (result("optimized") == "true") {
            out_.write("This ir is optimized, so " + result("hidden_moves") +
                       " lines that compute nothing are ignored, and others may have been folded.\n");
        }
        out_.close();
    }

private:
    static std::string as_python(const std::string& number) {
        return number.empty() ? "unknown" : detail::all_digits(number) ? number + ".0" : number;
    }

    output out_;
    std::chrono::steady_clock::time_point started_;
    std::string ir_;
    std::size_t state_column_ = 0;
    std::size_t listed_ = 0;
    std::string untraced_;
    std::string errors_;
};

}  // namespace assay::inline ASSAY_ABI
