/// The flags that say how a run is read, and which of its tensors count. compare and fingerprint share them.
#pragma once

#include <assay/dump/all_layouts.hpp>
#include <assay/dump/name_choice.hpp>
#include <assay/dump/onnx_layout.hpp>

#include "../command.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cli {

class run_flags {
public:
    assay::name_choice names;

    void declare_reading(flag_set& flags, const std::string& control_help) {
        flags.option("--precision", "TYPE", precision_, "What the values were computed in, if coarser than their type");
        flags.option("--control", "RUN", controls_, control_help);
        flags.option("--byte-type", "TYPE", byte_type_, "What raw .bin files or untyped npy files (V1) hold");
    }

    void declare_selection(flag_set& flags) {
        flags.list("--rank", "N,..", ranks_, "Only these ranks");
        flags.list("--step", "N,..", steps_, "Only these steps");
        flags.option("--include", "REGEX", names.include, "Only names that hold this pattern, repeatable");
        flags.option("--exclude", "REGEX", names.exclude, "No names that hold this pattern, repeatable");
    }

    void apply(invocation& call, assay::dump_options& options) const {
        options.precision = type_named("--precision", precision_);
        if (type_named("--byte-type", byte_type_))
            options.npy = assay::parse_byte_type(byte_type_).value_or(options.npy);
        options.layouts = assay::all_layouts(options.npy);
        options.layouts.emplace_back(assay::onnx_layout());
        if (!ranks_.empty()) options.ranks.assign(ranks_.begin(), ranks_.end());
        if (!steps_.empty()) options.steps.assign(steps_.begin(), steps_.end());
        call.reads(names.rename_file);
        names.apply_to(options);
        options.threads = call.flags.threads;
        options.progress = call.progress();
        for (const std::filesystem::path& control : controls_) {
            call.reads(control);
            options.controls.push_back({control});
        }
    }

private:
    static std::optional<assay::dtype> type_named(const std::string& flag, const std::string& name) {
        if (name.empty()) return std::nullopt;
        if (const auto type = assay::parse_dtype(name)) return type;
        throw assay::error(flag + ": expected a type such as tf32, f16, bf16 or e4m3, found " + in_quotes(name));
    }

    std::string precision_;
    std::string byte_type_;
    std::vector<std::filesystem::path> controls_;
    std::vector<std::size_t> ranks_;
    std::vector<std::size_t> steps_;
};

}  // namespace cli
