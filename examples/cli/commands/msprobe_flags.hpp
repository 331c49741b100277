/// What lets `assay compare` stand in for `msprobe compare`: -i compare.json, -o DIR and --compat.
#pragma once

#include <assay/dump/dump_options.hpp>
#include <assay/dump/msprobe_input.hpp>
#include <assay/dump/msprobe_writer.hpp>
#include <assay/dump/rule_choice.hpp>

#include "../command.hpp"

#include <algorithm>
#include <array>
#include <ctime>

namespace cli {

class msprobe_flags {
public:
    void declare(flag_set& flags) {
        flags.option("-i,--input_path", "FILE", input_,
                     "msprobe's compare.json, in place of ACTUAL and EXPECTED; implies --compat, with -o DIR");
    }

    /// Takes the dumps, ranks and steps from compare.json, adds the workbooks, and picks msprobe's rule unless the user
    /// chose one.
    void apply(invocation& call, std::filesystem::path& actual, std::filesystem::path& expected,
               assay::rule_choice& rule, assay::dump_options& options) const {
        if (input_.empty() ? expected.empty() : !actual.empty()) {
            throw assay::error("give either ACTUAL and EXPECTED, or -i compare.json; see assay compare --help");
        }
        if (!input_.empty()) {
            call.reads(input_);
            const assay::msprobe_input asked = assay::read_msprobe_input(input_);
            actual = asked.actual;
            expected = asked.expected;
            options.ranks = asked.ranks;
            options.steps = asked.steps;
            call.flags.compat = true;
        }
        if (!call.flags.compat) return;
        if (rule.name.empty() && !rule.rtol && !rule.atol && !rule.ulps) rule.name = "msprobe";
        options.show_sources = true;
        add_workbooks(call);
    }

    static void add_workbooks(invocation& call) {
        call.add_writer(assay::msprobe_writer(take_folder(call.flags.outputs), local_time()));
    }

private:
    static bool names_a_report(const std::filesystem::path& path) {
        return !std::filesystem::is_directory(path) && assay::report_formats().knows_ending(path);
    }

    /// The one output that has no report's ending; without one, msprobe's default.
    static std::filesystem::path take_folder(std::vector<std::filesystem::path>& outputs) {
        const auto folders = std::stable_partition(outputs.begin(), outputs.end(), names_a_report);
        if (outputs.end() - folders > 1) throw assay::error({outputs.back()}, "-o may name only one folder");
        std::filesystem::path folder = folders != outputs.end() ? *folders : "output";
        outputs.erase(folders, outputs.end());
        return folder;
    }

    static std::string local_time() {
        const std::time_t now = std::time(nullptr);
        std::tm parts{};
        std::array<char, 32> text{};
        return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d%H%M%S", ::localtime_r(&now, &parts))};
    }

    std::filesystem::path input_;
};

}  // namespace cli
