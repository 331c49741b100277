#include <assay/trend/judge_file.hpp>
#include <assay/trend/process_data.hpp>

#include "../command.hpp"

namespace cli {
namespace {

class trend_command : public command {
public:
    static constexpr std::string_view name = "trend";
    static constexpr std::string_view purpose = "Say which series of a history got worse, and when; draw them";
    static constexpr std::string_view examples =
        "  assay trend times.csv -o times.svg\n"
        "  assay trend times.xlsx --last 90 --series bert,tokens --higher-is-better tokens\n"
        "  assay trend times.csv --accept bert@2024-03-07 --fail-on-suspect\n"
        "  assay trend --compat LOG_DIR JSON WORKBOOK N_DAYS";
    static constexpr bool draws_charts = true;

    void declare(flag_set& flags) override {
        flags.option("HISTORY", "", arguments_, "CSV or xlsx: a date, commit or index, then a column for each series");
        flags.require_last();
        flags.list("--series", "NAME,..", reading_.series, "Read only these series");
        flags.option("--sheet", "NAME", reading_.sheet, "The workbook's sheet (default: the first)");
        flags.option("--last", "N", options_.last, "Look only at the newest N rows");
        flags.option("--since", "DATE", options_.since, "Look only from this date or label on");
        flags.option("--until", "DATE", options_.until, "Look only up to this date or label");
        flags.option("--threshold", "PERCENT", threshold_, "How much worse than it was a series may be (default: 5)");
        flags.list("--higher-is-better", "NAME,..", options_.higher_is_better,
                   "Series such as a score; rates are known by name");
        flags.list("--lower-is-better", "NAME,..", options_.lower_is_better, "Series that are only named like a rate");
        flags.option("--accept", "SERIES@DATE", accepted_, "Make an intended change the new reference, repeatable");
        flags.toggle("--fail-on-suspect", options_.fail_on_suspect,
                     "Fail on a newest value far out, or a series that stopped");
        flags.option("--unit", "UNIT", options_.unit, "The values' unit, for charts");
        flags.heading("With --compat");
        flags.option("--marker", "TEXT", excerpt_.marker, "Where an excerpt starts (default: \"TotalTime = \")");
        flags.option("--lines", "N", excerpt_.lines_after, "Lines after the marker (default: 230)");
        flags.choice("--phases", {"first", "sum"}, phases_,
                     "Also write the profile's phases: of its first block, or of all");
    }

    assay::summary run(invocation& call) override {
        for (const std::string& argument : arguments_) call.reads(argument);
        for (const std::string& text : accepted_) options_.accepted.push_back(assay::parse_accepted_change(text));
        if (threshold_) options_.threshold = threshold_->share;
        options_.threads = call.flags.threads;
        if (call.flags.compat) return run_as_process_data(call);
        if (!phases_.empty()) throw assay::error("--phases is for --compat");
        if (arguments_.size() != 1) throw assay::error("expected one HISTORY; see assay trend --help");
        options_.progress = call.progress();
        return assay::judge_history_file(arguments_.front(), call.writer(), options_, reading_);
    }

private:
    assay::summary run_as_process_data(invocation& call) {
        if (arguments_.size() != 4 || arguments_[3].find_first_not_of("0123456789") != std::string::npos) {
            throw assay::error(
                "usage: assay trend --compat LOG_DIR JSON WORKBOOK N_DAYS, where N_DAYS counts rows and 0 keeps all");
        }
        assay::mindspore_report_options chosen{options_, reading_, excerpt_};
        parse(arguments_[3], chosen.trend.last);
        if (!phases_.empty())
            chosen.phases = phases_ == "sum" ? assay::log_reduction::sum : assay::log_reduction::first;
        call.add_format({"pretty", "", [](assay::output out) { return assay::process_data_writer(std::move(out)); }});
        return assay::write_mindspore_reports(arguments_[0], arguments_[1], arguments_[2], call.writer(), chosen);
    }

    std::vector<std::string> arguments_;
    std::vector<std::string> accepted_;
    std::optional<percentage> threshold_;
    std::string phases_;
    assay::history_options reading_;
    assay::trend_options options_;
    assay::excerpt_options excerpt_;
};

const registration<trend_command> trend_registration;

}  // namespace
}  // namespace cli
