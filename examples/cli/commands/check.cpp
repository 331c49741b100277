#include <assay/baseline/check.hpp>
#include <assay/baseline/check_lines.hpp>
#include <assay/baseline/cntk_naming.hpp>
#include <assay/baseline/rules_file.hpp>
#include <assay/baseline/update.hpp>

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
        flags.option("--baseline", "FILE", baseline_, "The log of a good run");
        flags.option("--rules", "FILE", rules_, "Test cases in YAML; without any, the logs are compared line by line");
        flags.option("--test", "DIR", test_, "A folder with baselines, and with the rules in testcases.yml");
        flags.toggle("--update", update_, "Make LOG the baseline, unless a case selects nothing in it");
        comma_.declare(flags);
        flags.heading("The run's platform, for --test");
        flags.option("--os", "O", platform_["os"], "windows, linux or macos (default: this one)");
        flags.option("--device", "D", platform_["device"], "cpu or gpu");
        flags.option("--flavor", "F", platform_["flavor"], "debug or release");
        flags.option("--cc", "N", platform_["cc"], "The GPU's major compute capability");
        flags.option("--axis", "NAME=VALUE", axes_, "Axes of your own instead, in the order of the name, repeatable");
        flags.heading("Without rules");
        flags.option("--rtol", "R", rtol_, "Relative tolerance of numbers (default: 0)");
        flags.option("--atol", "A", atol_, "Absolute tolerance of numbers (default: 0)");
        flags.option("--ignore", "REGEX", ignored_, "Blank what matches, in both logs, repeatable");
        flags.toggle("--no-mask", unmasked_, "Compare timestamps, durations and rates too");
    }

    assay::summary run(invocation& call) override {
        if (test_ && !std::filesystem::is_directory(*test_)) throw assay::error({*test_}, "there is no such folder");
        const assay::update_target baseline = choose_baseline();
        if (!rules_ && test_) rules_ = rules_in(*test_);
        if (rules_ && (rtol_ || atol_ || unmasked_ || !ignored_.empty())) {
            throw assay::error(
                {*rules_}, "rules hold their own tolerances, so --rtol, --atol, --ignore and --no-mask do not apply");
        }
        call.reads(log_);
        update_ ? call.writes(baseline.path) : call.reads(baseline.path);
        if (rules_) call.reads(*rules_);

        const assay::check_rules rules = rules_ ? assay::read_check_rules(*rules_) : assay::check_rules{};
        if (update_) return assay::update_baseline(log_, baseline, rules, call.writer());
        if (rules_) {
            return assay::check_log(log_, baseline.path, rules, call.writer(),
                                    {call.flags.compat, comma_.meaning(), call.flags.threads, call.progress()});
        }
        return assay::check_lines(
            log_, baseline.path, call.writer(),
            {rtol_.value_or(0), atol_.value_or(0), ignored_, !unmasked_, comma_.meaning(), call.progress()});
    }

private:
#if defined(__APPLE__)
    static constexpr std::string_view this_os = "macos";
#else
    static constexpr std::string_view this_os = "linux";
#endif

    static std::optional<std::filesystem::path> rules_in(const std::filesystem::path& folder) {
        std::filesystem::path file = folder / assay::cntk_naming::rules_file;
        // A broken link counts, or the rules would be dropped in silence.
        const auto exists = [&] { return std::filesystem::exists(std::filesystem::symlink_status(file)); };
        if (!exists()) file.replace_extension(".yaml");
        if (exists()) return file;
        return std::nullopt;
    }

    [[nodiscard]] assay::update_target choose_baseline() const {
        assay::platform run = platform_;
        std::erase_if(run, [](const auto& axis) { return axis.second.empty(); });
        if (baseline_ && (!run.empty() || !axes_.empty()))
            throw assay::error("--baseline leaves no platform to choose");
        if (baseline_) return {*baseline_};
        if (!test_) throw assay::error("name a baseline, with --baseline FILE or --test DIR; see assay check --help");
        if (axes_.empty()) {
            run.emplace("os", this_os);
            return choose_by(assay::cntk_naming(), run);
        }
        if (!run.empty()) throw assay::error("--axis takes the place of --os, --device, --flavor and --cc");
        assay::dotted_naming naming{.axes = {}};
        for (const std::string& text : axes_) {
            const assay::tag axis = split_assignment("--axis", text);
            naming.axes.push_back({axis.name, {axis.value}});
            run[axis.name] = axis.value;
        }
        return choose_by(naming, run);
    }

    template <class Naming>
    [[nodiscard]] assay::update_target choose_by(const Naming& naming, const assay::platform& run) const {
        if (update_) return assay::choose_update_target(*test_, run, naming);
        return {assay::require_baseline(*test_, run, naming)};
    }

    std::filesystem::path log_;
    std::optional<std::filesystem::path> baseline_;
    std::optional<std::filesystem::path> rules_;
    std::optional<std::filesystem::path> test_;
    assay::platform platform_;
    std::vector<std::string> axes_;
    std::optional<double> rtol_;
    std::optional<double> atol_;
    std::vector<std::string> ignored_;
    comma_flag comma_;
    bool unmasked_ = false;
    bool update_ = false;
};

const registration<check_command> check_registration;

}  // namespace
}  // namespace cli
