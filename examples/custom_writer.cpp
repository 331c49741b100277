/// A writer of your own, for the Test Anything Protocol. Every job takes it, since all yield the same kind of rows.
#include <assay/core/writer.hpp>

#include <iostream>
#include <sstream>
#include <string>

class tap_writer {
public:
    explicit tap_writer(std::ostream& out) : out_(out) {}

    void begin(const assay::report_header&) { out_ << "TAP version 14\n"; }

    void write(const assay::row& next) {
        out_ << (assay::is_failure(next.verdict) ? "not ok - " : "ok - ");
        for (const char each : next.name)
            out_ << (each == '#' || each == '\\' ? "\\" : "") << (each == '\n' ? ' ' : each);
        out_ << (next.verdict == assay::verdict::skip ? " # SKIP\n" : "\n");
    }

    void end(const assay::summary& totals) { out_ << "1.." << totals.total() << '\n'; }

private:
    std::ostream& out_;
};

int main() {
    const assay::report results{.header = {.job = "kernels"},
                                .rows = {{"gemm #1", assay::verdict::pass}, {"softmax", assay::verdict::fail}},
                                .summary = {.passed = 1, .failed = 1}};
    std::ostringstream text;
    assay::write_report(results, tap_writer(text));
    std::cout << text.str();
    return text.str() == "TAP version 14\nok - gemm \\#1\nnot ok - softmax\n1..2\n" ? 0 : 1;
}
