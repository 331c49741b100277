#include <assay/baseline/cntk_extractor.hpp>
#include <assay/baseline/cntk_metrics_writer.hpp>
#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/collect.hpp>
#include <assay/baseline/field_file.hpp>
#include <assay/baseline/glob_naming.hpp>
#include <assay/baseline/pattern_extractor.hpp>

#include "../command.hpp"
#include "comma_flag.hpp"

#include <strings.h>

#include <algorithm>

namespace cli {
namespace {

class collect_command : public command {
public:
    static constexpr std::string_view name = "collect";
    static constexpr std::string_view purpose = "Make a table of the results in a tree of logs";
    static constexpr std::string_view examples =
        "  assay collect runs --extract 'loss=loss: (\\S+)' -o results.csv\n"
        "  assay collect runs --logs '{model}/*.log' --extract 'best:max=acc=(\\S+)' --completed 'Training done'\n"
        "  assay collect Tests/EndToEndTests --compat";

    void declare(flag_set& flags) override {
        flags.option("TREE", "", tree_, "The folder to search, or one log");
        flags.require_last();
        flags.option("--extract", "NAME=REGEX", extracts_,
                     "A field, repeatable. NAME may go on with :first :last (default) :min :max :mean :all :count, "
                     ":integer :real :text, and :required");
        flags.option("--extract-file", "FILE", field_files_, "A JSON file of fields, repeatable");
        flags.option("--completed", "REGEX", completed_, "Fail a log in which no line matches");
        flags.list("--require", "COLUMN,..", options_.required, "Fail a log that lacks one of these");
        flags.option("--logs", "GLOB", globs_,
                     "Which files are logs, repeatable; {axis} makes a column (default: the baselines beside each "
                     "testcases.yml, or else *.log, *.out and *.txt)");
        comma_.declare(flags);
        flags.choice("--preset", {"cntk", "none"}, preset_,
                     "Built-in fields (default: cntk for a tree with testcases.yml, or when no field is named)");
    }

    assay::summary run(invocation& call) override {
        const std::vector<assay::log_field> wanted = log_fields(call);
        const assay::pattern_extractor fields(wanted, comma_.meaning());

        assay::log_listing listing;
        if (globs_.empty() && std::filesystem::is_directory(tree_))
            listing = assay::find_logs(tree_, assay::cntk_naming());
        const bool cntk_tree = !listing.logs.empty();
        if (!cntk_tree) listing = assay::find_logs(tree_, assay::glob_naming(globs_));
        for (const assay::found_log& log : listing.logs) call.reads(listing.root / log.path);

        if (call.flags.compat) use_metrics_layout(call);
        options_.threads = call.flags.threads;
        options_.progress = call.progress();
        if (preset_.empty() ? cntk_tree || wanted.empty() || call.flags.compat : preset_ == "cntk") {
            const assay::combined_extractor both(fields, assay::cntk_extractor({.text = call.flags.compat}));
            return assay::collect_logs(listing, both, call.writer(), options_);
        }
        return assay::collect_logs(listing, fields, call.writer(), options_);
    }

private:
    [[nodiscard]] std::vector<assay::log_field> log_fields(invocation& call) const {
        std::vector<assay::log_field> wanted;
        for (const std::filesystem::path& path : field_files_) {
            call.reads(path);
            for (assay::log_field& each : assay::read_log_fields(path)) wanted.push_back(std::move(each));
        }
        for (const std::string& text : extracts_) wanted.push_back(assay::parse_log_field(text));
        if (completed_) {
            wanted.push_back(
                {.name = "completed", .pattern = *completed_, .type = assay::field_type::text, .required = true});
        }
        return wanted;
    }

    static void use_metrics_layout(invocation& call) {
        call.add_format({"csv", ".csv", [](assay::output out) -> assay::any_writer {
                             return assay::cntk_metrics_writer(std::move(out));
                         }});
        std::vector<std::filesystem::path>& outputs = call.flags.outputs;
        const auto is_csv = [](const auto& path) { return ::strcasecmp(path.extension().c_str(), ".csv") == 0; };
        if (std::none_of(outputs.begin(), outputs.end(), is_csv)) outputs.emplace_back("metrics.csv");
    }

    std::filesystem::path tree_;
    std::vector<std::string> extracts_;
    std::vector<std::filesystem::path> field_files_;
    std::optional<std::string> completed_;
    std::vector<std::string> globs_;
    std::string preset_;
    comma_flag comma_;
    assay::collect_options options_;
};

const registration<collect_command> collect_registration;

}  // namespace
}  // namespace cli
