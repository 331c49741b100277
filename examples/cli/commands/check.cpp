#include <assay/baseline/run_check.hpp>

#include "../command.hpp"
#include "comma_flag.hpp"

namespace cli {
namespace {

class check_command : public command {
public:
    static constexpr std::string_view name = "check";
    static constexpr std::string_view purpose = "Check a fresh log against its baseline";
    static constexpr std::string_view examples =
        "  assay check run.log --baseline good.log --rtol 1e-3\n"
        "  assay check run.log --rules testcases.yml --baseline good.log -o junit.xml\n"
        "  assay check run.log --test tests/mnist --device gpu --flavor release\n"
        "  assay check run.log --test tests/mnist --device gpu --update";

    void declare(flag_set& flags) override {
        flags.option("LOG", "", log_, "The fresh log; /dev/stdin reads a pipe");
        flags.require_last();
        flags.option("--baseline", "FILE", request_.baseline, "The log of a good run");
        flags.option("--rules", "FILE", request_.rules,
                     "Test cases in YAML; without any, the logs are compared line by line");
        flags.option("--test", "DIR", request_.test, "A folder with baselines, and with the rules in testcases.yml");
        flags.toggle("--update", request_.update, "Make LOG the baseline, unless a case selects nothing in it");
        comma_.declare(flags);
        flags.heading("The run's platform, for --test");
        flags.option("--os", "O", request_.platform["os"], "windows, linux or macos (default: this one)");
        flags.option("--device", "D", request_.platform["device"], "cpu or gpu");
        flags.option("--flavor", "F", request_.platform["flavor"], "debug or release");
        flags.option("--cc", "N", request_.platform["cc"], "The GPU's major compute capability");
        flags.option("--axis", "NAME=VALUE", axes_, "Axes of your own instead, in the order of the name, repeatable");
        flags.heading("Without rules");
        flags.option("--rtol", "R", request_.rtol, "Relative tolerance of numbers (default: 0)");
        flags.option("--atol", "A", request_.atol, "Absolute tolerance of numbers (default: 0)");
        flags.option("--ignore", "REGEX", request_.ignore, "Blank what matches, in both logs, repeatable");
        flags.toggle("--no-mask", unmasked_, "Compare timestamps, durations and rates too");
    }

    assay::summary run(invocation& call) override {
        for (const std::string& text : axes_) request_.axes.push_back(split_assignment("--axis", text));
        request_.mask_timings = !unmasked_;
        request_.first_placeholder_only = call.flags.compat;
        request_.comma = comma_.meaning();
        request_.threads = call.flags.threads;

        const assay::check_files files = assay::choose_check_files(request_);
        call.reads(log_);
        request_.update ? call.writes(files.baseline.path) : call.reads(files.baseline.path);
        if (files.rules) call.reads(*files.rules);
        request_.progress = call.progress();
        return assay::run_check(log_, request_, call.writer());
    }

private:
    std::filesystem::path log_;
    assay::check_request request_;
    std::vector<std::string> axes_;
    comma_flag comma_;
    bool unmasked_ = false;
};

const registration<check_command> check_registration;

}  // namespace
}  // namespace cli
