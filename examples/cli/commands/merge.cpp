#include <assay/dump/merge.hpp>

#include "../command.hpp"
#include "msprobe_flags.hpp"

namespace cli {
namespace {

class merge_command : public command {
public:
    static constexpr std::string_view name = "merge";
    static constexpr std::string_view purpose = "Join the JSON reports of compare's shards, or convert one report";
    static constexpr std::string_view examples =
        "  assay merge shard-*.json -o report.html\n"
        "  assay merge report.json --only failed --format markdown\n";
    static constexpr bool draws_charts = true;  // It converts any job's report.

    void declare(flag_set& flags) override {
        flags.option("REPORT.json", "", reports_, "Every shard's report, in any order");
        flags.require_last();
    }

    assay::summary run(invocation& call) override {
        for (const std::filesystem::path& report : reports_) call.reads(report);
        if (call.flags.compat) msprobe_flags::add_workbooks(call);
        return assay::merge_reports(reports_, call.writer(), {.progress = call.progress()});
    }

private:
    std::vector<std::filesystem::path> reports_;
};

const registration<merge_command> merge_registration;

}  // namespace
}  // namespace cli
