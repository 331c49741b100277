#include <assay/dump/compare.hpp>
#include <assay/dump/tolerance_choice.hpp>

#include "../command.hpp"
#include "msprobe_flags.hpp"
#include "run_flags.hpp"

#include <algorithm>
#include <utility>

namespace cli {
namespace {

/// The last "=" parts the two, since a pattern may hold "(?=".
std::pair<std::string, std::string> renaming_from_text(const std::string& text) {
    const std::size_t sign = text.rfind('=');
    if (sign == 0 || sign == std::string::npos)
        throw assay::error("--rename: expected REGEX=REPLACEMENT, found " + in_quotes(text));
    return {text.substr(0, sign), text.substr(sign + 1)};
}

class compare_command : public command {
public:
    static constexpr std::string_view name = "compare";
    static constexpr std::string_view purpose = "Compare two runs' tensors, and name the first that diverges";
    static constexpr std::string_view examples =
        "  assay compare new.safetensors reference.safetensors\n"
        "  assay compare npu_dump/ gpu_dump/ -o report.html -o junit.xml\n"
        "  assay compare out.npy golden.npy --rtol 1e-3 --atol 1e-5\n"
        "  assay compare tf32_run/ f32_run/ --precision tf32\n"
        "  assay compare bf16_run/ f32_run/ --control healthy1/ --control healthy2/\n"
        "  assay compare jax_run/ torch_run/ --rename '^blocks=layers' --exclude dropout\n"
        "  assay compare onnx_run/ torch_run/ --pair value\n"
        "  assay compare eight_ranks/ one_rank/ --join\n"
        "  assay compare -i compare.json -o output/\n"
        "  assay compare npu_dump/ gpu_dump/ --shard auto -q -o 'shard-{shard}.json'\n";

    void declare(flag_set& flags) override {
        flags.option("ACTUAL", "", actual_, "The run to check: a tensor file, archive, dump folder or fingerprint");
        flags.option("EXPECTED", "", expected_, "The reference");
        msprobe_.declare(flags);
        flags.choice("--rule", {"auto", "elementwise", "ulp", "exact", "msprobe"}, rule_.name,
                     "How to judge (default: auto, which allows what rounding explains)");
        flags.option("--rtol", "R", rule_.rtol, "Relative tolerance; implies elementwise");
        flags.option("--atol", "A", rule_.atol, "Absolute tolerance; implies elementwise");
        flags.option("--ulps", "N", rule_.ulps, "Units in the last place; implies ulp");
        runs_.declare_reading(flags, "A healthy run in ACTUAL's precision, to measure the noise; repeatable");
        flags.option("--before", "RUN", before_, "The weights that both runs started from, to judge their updates");
        flags.option("--tolerances", "FILE", tolerances_.file, R"(Rules by name pattern: {"softmax": {"rtol": 0.01}})");
        declare_selection(flags);
        declare_lineup(flags);
    }

    assay::summary run(invocation& call) override {
        choose_shard(call);
        msprobe_.apply(call, actual_, expected_, rule_, options_);
        rule_.apply_to(options_);
        call.reads(tolerances_.file);
        tolerances_.apply_to(options_);
        choose_tensors(call);
        refuse_shared_outputs(call);
        call.reads(before_);
        if (!before_.empty()) options_.before = {before_};
        call.reads(actual_);
        call.reads(expected_);
        return assay::compare_dumps(actual_, expected_, call.writer(), options_);
    }

private:
    void declare_selection(flag_set& flags) {
        flags.heading("Which tensors pair");
        runs_.declare_selection(flags);
        flags.option("--rename", "REGEX=NEW", renamings_, R"(Rewrite ACTUAL's names, repeatable; \1 is a group)");
        flags.option("--rename-file", "FILE", runs_.names.rename_file, "Two columns: ACTUAL's name, EXPECTED's name");
        flags.toggle("--ignore-op-numbers", options_.names.ignore_op_numbers,
                     "Pair by scope, type and occurrence, whatever -opN says");
        flags.toggle("--allow-missing", options_.allow_missing, "Skip tensors that only one side has");
        flags.option("--min-paired", "SHARE", min_paired_, "Fail anyway if fewer tensors pair (default: 50%)");
        flags.option("--shard", "I/N|auto", shard_, "Only this share of the ranks and steps, for assay merge");
    }

    void declare_lineup(flag_set& flags) {
        flags.heading("Runs that differ in form");
        flags.choice("--pair", {"name", "value"}, pair_by_, "What pairs tensors (default: name)");
        flags.option("--save-pairs", "FILE", options_.save_pairs, "Write the pairs found by value, for --rename-file");
        flags.toggle("--join", options_.join, "Compare the pieces on ACTUAL's ranks with the whole in EXPECTED");
        flags.toggle("--align", options_.align, "Allow other shapes where the values line up");
    }

    void choose_tensors(invocation& call) {
        options_.pair_by_value = pair_by_ == "value";
        if (!options_.save_pairs.empty())
            call.writes(assay::path_for_shard(options_.save_pairs, options_.shard.value_or(assay::shard{})));
        if (min_paired_) options_.min_paired = min_paired_->value;
        for (const std::string& text : renamings_) runs_.names.rename.push_back(renaming_from_text(text));
        runs_.apply(call, options_);
    }

    void choose_shard(invocation& call) {
        const bool launched = shard_ == "auto";
        if (shard_) options_.shard = launched ? assay::shard_from_environment() : assay::parse_shard(*shard_);
        const assay::shard own = options_.shard.value_or(assay::shard{});
        for (std::filesystem::path& output : call.flags.outputs) {
            const std::filesystem::path given = std::exchange(output, assay::path_for_shard(output, own));
            if (output != given && !shard_) throw assay::error({given}, "{shard} needs --shard");
            if (output == given && launched && own.count > 1) unnumbered_outputs_.push_back(given);
        }
    }

    /// Shards may share the folder of msprobe's workbooks, which is no longer among the outputs.
    void refuse_shared_outputs(const invocation& call) const {
        for (const std::filesystem::path& output : call.flags.outputs) {
            if (std::count(unnumbered_outputs_.begin(), unnumbered_outputs_.end(), output) != 0)
                throw assay::error({output}, "every shard would write this file; put {shard} in its name");
        }
    }

    std::filesystem::path actual_;
    std::filesystem::path expected_;
    msprobe_flags msprobe_;
    assay::rule_choice rule_;
    std::string pair_by_;
    assay::tolerance_choice tolerances_;
    run_flags runs_;
    std::vector<std::string> renamings_;
    std::optional<share> min_paired_;
    std::optional<std::string> shard_;
    std::vector<std::filesystem::path> unnumbered_outputs_;
    std::filesystem::path before_;
    assay::dump_options options_;
};

const registration<compare_command> compare_registration;

}  // namespace
}  // namespace cli
