#include <assay/trend/evidence.hpp>
#include <assay/trend/history_file.hpp>
#include <assay/trend/measure_reports.hpp>
#include <assay/trend/pattern_measurer.hpp>
#include <assay/trend/record.hpp>

#include "../command.hpp"

#include <array>
#include <ctime>

namespace cli {
namespace {

class record_command : public command {
public:
    static constexpr std::string_view name = "record";
    static constexpr std::string_view purpose = "Append a run's results to a CSV history";
    static constexpr std::string_view examples =
        "  assay record times.csv bert=120.9 resnet=9.4\n"
        "  assay record times.csv --from gemm.json --date 4f2a9c1\n"
        "  assay record times.csv --from logs --extract '{}=step time: (\\S+)' --take mean\n"
        "  assay record times.csv --from logs --preset mindspore --summary summary.json --excerpts reports\n"
        "  assay record times.xlsx --convert times.csv";

    void declare(flag_set& flags) override {
        flags.option("HISTORY", "", history_, "The CSV file; created if absent");
        flags.require_last();
        flags.option("VALUES", "", assignments_, "NAME=VALUE for each series");
        flags.option("--from", "FILE", sources_, "A report of assay, or a log or folder of logs; repeatable");
        flags.option("--date,--label", "TEXT", label_, "The row's date, commit or index (default: today)");
        flags.choice("--take", {"best", "mean"}, take_, "Which number stands for a series' repeats (default best)");
        flags.list("--higher-is-better", "NAME,..", evidence_.higher_is_better, "Series whose best is their highest");
        flags.option("--convert", "FILE", converted_, "Instead of recording, copy the history to a new .csv or .xlsx");
        flags.option("--sheet", "NAME", reading_.sheet, "The sheet to convert (default: the first)");
        flags.heading("From reports");
        flags.list("--column", "COLUMN,..", from_reports_.columns,
                   "Record these (default: the time in seconds, else all numbers)");
        flags.list("--key", "COLUMN,..", from_reports_.keys, "Tell rows of one name apart by these");
        flags.heading("From logs");
        flags.option("--extract", "NAME=REGEX", extracts_,
                     "Record the first group; {} in NAME is the log's name; repeatable");
        flags.choice("--preset", {"mindspore"}, preset_, "Record TotalTime less task_emit for each network");
        flags.choice("--blocks", {"first", "sum"}, blocks_, "When a log gives several results (default first)");
        flags.option("--summary", "FILE", summary_, "Write every log's time as generate_report.py does");
        flags.option("--excerpts", "FOLDER", excerpts_,
                     "Keep an excerpt of each best log, and with the preset its phases");
        flags.option("--marker", "TEXT", evidence_.excerpt.marker,
                     "Where an excerpt starts (default \"TotalTime = \")");
        flags.option("--lines", "N", evidence_.excerpt.lines_after, "Lines after the marker (default 230)");
    }

    assay::summary run(invocation& call) override {
        if (call.flags.compat) throw assay::error("record has no --compat; use --preset mindspore and --summary");
        protect_inputs(call);
        if (converted_) return convert(call);
        if (label_ && label_->empty()) throw assay::error("--date is empty; leave it out for today");
        std::vector<assay::measurement> tonight = given_values();
        const assay::writer_ref writer = call.writer();
        const std::vector<assay::measurement> read = measure_sources();
        for (const assay::measurement& each : read) keep_summary_off(each.source);
        tonight.insert(tonight.end(), read.begin(), read.end());
        if (excerpts_) {
            if (!preset_.empty()) evidence_.phases = log_rule();
            const std::vector<assay::measurement> failures = assay::keep_evidence(read, *excerpts_, evidence_);
            tonight.insert(tonight.end(), failures.begin(), failures.end());
        }
        std::optional<assay::output> summary_file;
        if (summary_) summary_file = assay::output::atomic_file(*summary_);
        const assay::record_options options{take_ == "mean" ? assay::repeat_rule::mean : assay::repeat_rule::best,
                                            evidence_.higher_is_better};
        assay::summary totals =
            assay::record_measurements(history_, label_.value_or(today()), tonight, writer, options);
        if (summary_file) assay::write_mindspore_summary(read, std::move(*summary_file));
        return totals;
    }

private:
    static std::string today() {
        const std::time_t now = std::time(nullptr);
        std::array<char, 32> text{};
        return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d", std::localtime(&now))};
    }

    void protect_inputs(const invocation& call) const {
        std::vector<std::filesystem::path> inputs = sources_;
        inputs.push_back(history_);
        if (converted_) inputs.push_back(*converted_);
        for (const std::filesystem::path& input : inputs) {
            call.reads(input);
            keep_summary_off(input);
        }
    }

    /// invocation::reads() guards only against the files of -o.
    void keep_summary_off(const std::filesystem::path& input) const {
        using namespace std::filesystem;
        if (!summary_ || input.empty() || weakly_canonical(absolute(*summary_)) != weakly_canonical(absolute(input)))
            return;
        throw assay::error({*summary_}, "this is an input, so it cannot also be an output");
    }

    assay::summary convert(invocation& call) const {
        if (!assignments_.empty() || !sources_.empty()) throw assay::error("--convert records nothing; give it alone");
        return assay::convert_history(history_, *converted_, call.writer(), reading_);
    }

    [[nodiscard]] assay::log_rule log_rule() const {
        return blocks_ == "sum" ? assay::log_rule::sum : assay::log_rule::first;
    }

    [[nodiscard]] std::vector<assay::measurement> given_values() const {
        if (assignments_.empty() && sources_.empty())
            throw assay::error("give NAME=VALUE or --from; see assay record --help");
        std::vector<assay::measurement> given;
        for (const std::string& text : assignments_) {
            const std::size_t sign = text.rfind('=');
            const auto number =
                sign != std::string::npos ? assay::detail::parse_real(text.substr(sign + 1)) : std::nullopt;
            if (sign == 0 || !number || !assay::detail::is_finite(*number)) {
                throw assay::error("expected NAME=NUMBER, found " + assay::detail::in_quotes(text) +
                                   (sign == std::string::npos ? "; each file needs a --from of its own" : ""));
            }
            given.push_back({text.substr(0, sign), *number});
        }
        return given;
    }

    [[nodiscard]] std::vector<assay::measurement> measure_sources() const {
        if (!preset_.empty() && !extracts_.empty()) throw assay::error("give --preset or --extract, not both");
        const bool from_logs = !preset_.empty() || !extracts_.empty();
        if (from_logs ? sources_.empty() : summary_ || excerpts_) {
            throw assay::error("logs need both --from and one of --extract and --preset");
        }
        if (!from_logs) return assay::measure_reports(sources_, from_reports_);
        if (!preset_.empty()) return assay::measure_logs(sources_, assay::mindspore_timer{log_rule()});
        assay::pattern_measurer measurer(log_rule());
        for (const std::string& text : extracts_) {
            const assay::tag parts = split_assignment("--extract", text);
            measurer.add(parts.name, assay::pattern(parts.value));
        }
        return assay::measure_logs(sources_, measurer);
    }

    std::filesystem::path history_;
    std::vector<std::string> assignments_;
    std::vector<std::filesystem::path> sources_;
    std::vector<std::string> extracts_;
    std::optional<std::string> label_;
    std::optional<std::filesystem::path> converted_;
    std::optional<std::filesystem::path> summary_;
    std::optional<std::filesystem::path> excerpts_;
    std::string take_;
    std::string preset_;
    std::string blocks_;
    assay::history_options reading_;
    assay::report_measuring_options from_reports_;
    assay::evidence_options evidence_;
};

const registration<record_command> record_registration;

}  // namespace
}  // namespace cli
