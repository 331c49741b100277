#include <assay/results/gunzip.hpp>
#include <assay/trend/history_file.hpp>
#include <assay/trend/record_run.hpp>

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
        "  assay record times.csv --from logs --extract '{}=step time: (\\S+)' --keep mean\n"
        "  assay record times.csv --from logs --preset mindspore --summary summary.json --excerpts reports\n"
        "  assay record times.xlsx --convert times.csv";

    void declare(flag_set& flags) override {
        flags.option("HISTORY", "", history_, "The CSV file; created if absent");
        flags.require_last();
        flags.option("VALUES", "", assignments_, "NAME=VALUE for each series");
        flags.option("--from", "FILE", run_.sources, "What assay report reads, or a log or folder of logs, repeatable");
        flags.option("--date,--label", "TEXT", label_, "The row's date, commit or index (default: today)");
        flags.choice("--keep", {"best", "mean"}, keep_, "Which number stands for a series' repeats (default: best)");
        flags.list("--higher-is-better", "NAME,..", options_.higher_is_better, "Series whose best is their highest");
        flags.list("--lower-is-better", "NAME,..", options_.lower_is_better, "Series that are only named like a rate");
        flags.heading("From reports");
        flags.list("--value", "COLUMN,..", run_.reports.columns,
                   "Record these (default: the time in seconds, else all numbers)");
        flags.list("--key", "COLUMN,..", run_.reports.keys, "Tell rows of one name apart by these");
        flags.heading("From logs");
        flags.option("--extract", "NAME=REGEX", extracts_,
                     "Record the first group; {} in NAME is the log's name, repeatable");
        flags.choice("--preset", {"mindspore"}, preset_, "Record TotalTime less task_emit for each network");
        flags.choice("--blocks", {"first", "sum"}, blocks_, "When a log gives several results (default: first)");
        flags.option("--summary", "FILE", run_.summary_file, "Write every log's time as generate_report.py does");
        flags.option("--excerpts", "DIR", run_.evidence_folder,
                     "Keep an excerpt of each best log, and with the preset its phases");
        flags.option("--marker", "TEXT", run_.excerpt.marker, "Where an excerpt starts (default: \"TotalTime = \")");
        flags.option("--lines", "N", run_.excerpt.lines_after, "Lines after the marker (default: 230)");
        flags.heading("Instead of recording");
        flags.option("--convert", "FILE", converted_, "Copy the history to a new .csv or .xlsx");
        flags.option("--sheet", "NAME", reading_.sheet, "The sheet to convert (default: the first)");
        flags.list("--series", "NAME,..", reading_.series, "Convert only these series");
    }

    assay::summary run(invocation& call) override {
        check_usage(call);
        call.reads(history_);
        if (converted_) {
            call.writes(*converted_);
            return assay::convert_history(history_, *converted_, call.writer(), reading_);
        }
        for (const std::filesystem::path& source : run_.sources) call.reads(source);
        if (!run_.summary_file.empty()) call.writes(run_.summary_file);
        for (const std::string& text : assignments_) run_.values.push_back(assay::parse_measurement(text));
        for (const std::string& text : extracts_) {
            const assay::tag parts = split_assignment("--extract", text);
            run_.patterns.push_back({parts.name, parts.value});
        }
        run_.reports.decompress = assay::gunzip;
        run_.mindspore = !preset_.empty();
        if (blocks_ == "sum") run_.blocks = assay::log_reduction::sum;
        if (keep_ == "mean") options_.keep = assay::repeat_reduction::mean;
        return assay::record_run(history_, label_.value_or(today()), run_, call.writer(), options_);
    }

private:
    static std::string today() {
        const std::time_t now = std::time(nullptr);
        std::array<char, 32> text{};
        return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d", std::localtime(&now))};
    }

    void check_usage(const invocation& call) const {
        const bool records = !assignments_.empty() || !run_.sources.empty();
        if (call.flags.compat) throw assay::error("record has no --compat; use --preset mindspore and --summary");
        if (converted_ && records) throw assay::error("--convert records nothing; give it alone");
        if (!converted_ && !records) throw assay::error("give NAME=VALUE or --from; see assay record --help");
        if (!run_.sources.empty() && !assignments_.empty() && assignments_.front().find('=') == std::string::npos) {
            throw assay::error({assignments_.front()}, "each file needs a --from of its own");
        }
        if (!converted_ && !(reading_.sheet.empty() && reading_.series.empty())) {
            throw assay::error("--sheet and --series are for --convert");
        }
    }

    std::filesystem::path history_;
    std::vector<std::string> assignments_;
    std::vector<std::string> extracts_;
    std::optional<std::string> label_;
    std::optional<std::filesystem::path> converted_;
    std::string keep_;
    std::string preset_;
    std::string blocks_;
    assay::history_options reading_;
    assay::run_results run_;
    assay::record_options options_;
};

const registration<record_command> record_registration;

}  // namespace
}  // namespace cli
