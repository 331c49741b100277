#include <assay/dump/compare.hpp>
#include <assay/dump/rule_choice.hpp>

#include "../command.hpp"

namespace cli {
namespace {

std::optional<assay::dtype> type_named(const std::string& flag, const std::string& name) {
    if (name.empty()) return std::nullopt;
    if (const auto type = assay::parse_dtype(name)) return type;
    throw assay::error(flag + ": expected a type such as tf32, f16, bf16 or e4m3, found " +
                       assay::detail::in_quotes(name));
}

class compare_command : public command {
public:
    static constexpr std::string_view name = "compare";
    static constexpr std::string_view purpose = "Compare two runs' tensors, and name the first that diverges";
    static constexpr std::string_view examples =
        "  assay compare new.safetensors reference.safetensors\n"
        "  assay compare npu_dump/ gpu_dump/ -o report.html -o junit.xml\n"
        "  assay compare out.npy golden.npy --rtol 1e-3 --atol 1e-5\n"
        "  assay compare tf32_run/ f32_run/ --precision tf32\n";

    void declare(flag_set& flags) override {
        flags.option("ACTUAL", "", actual_, "The run to check: a tensor file, an archive or a dump folder");
        flags.require_last();
        flags.option("EXPECTED", "", expected_, "The reference");
        flags.require_last();
        flags.choice("--rule", {"auto", "elementwise", "ulp", "exact", "msprobe"}, rule_.name,
                     "How to judge (default: auto, which allows what rounding explains)");
        flags.option("--rtol", "R", rule_.rtol, "Relative tolerance; implies elementwise");
        flags.option("--atol", "A", rule_.atol, "Absolute tolerance; implies elementwise");
        flags.option("--ulps", "N", rule_.ulps, "Units in the last place; implies ulp");
        flags.option("--precision", "TYPE", precision_, "What the values were computed in, if coarser than their type");
        flags.option("--byte-type", "TYPE", byte_type_, "What npy files of untyped bytes (V1) hold, such as e4m3");
        flags.toggle("--allow-missing", options_.allow_missing, "Skip tensors that only one side has");
    }

    assay::summary run(invocation& call) override {
        options_.rule = rule_.rule();
        options_.settings = rule_.settings();
        options_.precision = type_named("--precision", precision_);
        options_.npy.byte_type = type_named("--byte-type", byte_type_);
        options_.threads = call.flags.threads;
        options_.progress = call.progress();
        call.reads(actual_);
        call.reads(expected_);
        return assay::compare_dumps(actual_, expected_, call.writer(), options_);
    }

private:
    std::filesystem::path actual_;
    std::filesystem::path expected_;
    assay::rule_choice rule_;
    std::string precision_;
    std::string byte_type_;
    assay::dump_options options_;
};

const registration<compare_command> compare_registration;

}  // namespace
}  // namespace cli
