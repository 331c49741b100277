/// What can be chosen about comparing two dumps.
///
///     const assay::dump_options options{.precision = assay::dtype::tf32, .allow_missing = true};
#pragma once

#include <assay/core/progress.hpp>
#include <assay/core/report.hpp>
#include <assay/dump/layout.hpp>
#include <assay/dump/pairing.hpp>
#include <assay/dump/policies.hpp>
#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/diagnosis.hpp>
#include <assay/tensor/npy_options.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A pattern that is meant to match some tensor's name. The summary warns if it matches none.
struct watched_pattern {
    std::string description{};  ///< It ends the sentence "no name matches ...".
    std::function<bool(std::string_view)> matches{};
    bool in_actual = false;  ///< It is given ACTUAL's own names, not those that `select` is.
};

/// For dumps whose names differ. <assay/dump/name_choice.hpp> makes one from patterns and files.
struct name_matching {
    std::function<std::string(std::string_view)> rename{};  ///< What EXPECTED calls this tensor of ACTUAL.
    std::function<bool(std::string_view)> select{};         ///< Given a pair's name as EXPECTED has it, or would.
    bool ignore_op_numbers = false;                         ///< "Add-op3" pairs with "Add-op7", by occurrence.
    std::vector<watched_pattern> watched{};
};

struct dump_options {
    any_rule rule = auto_rule();
    std::optional<dtype> precision{};  ///< What the values were computed in, if coarser than their type.
    bool allow_missing = false;        ///< A tensor on one side only is skipped, not failed.
    double min_paired = 0.5;           ///< The run fails anyway if less of the larger side than this has a partner.
    name_matching names{};
    std::vector<std::int64_t> ranks{};  ///< Empty for all.
    std::vector<std::int64_t> steps{};
    std::optional<assay::shard> shard{};  ///< Compare only this share of the ranks and steps: see merge_reports().
    bool show_sources = false;  ///< Report the file that each tensor came from, and describe those without a partner.
    npy_options npy{};          ///< For npy files. npz_layout has its own.
    std::vector<any_layout> layouts{};       ///< Tried before MindSpore's and the plain one: see all_layouts().
    std::vector<metric_column> metrics{};    ///< Further columns, measured in the same pass.
    std::vector<any_diagnosis> diagnoses{};  ///< Tried before the built-in ones.
    std::vector<field> settings{};           ///< Recorded in the report, to say which rule and limits these are.
    std::size_t threads = 0;                 ///< 0 is one a core.
    progress_callback progress{};
    any_pairing pairing{};  ///< Empty to pair by name, as `names` says.
    /// Healthy runs in ACTUAL's precision. Each tensor is then judged against the noise that they show in it.
    std::vector<dump_run> controls{};
    std::optional<dump_run> before{};  ///< The weights that both runs started from. Each is then judged by its update.
    bool pair_by_value = false;        ///< Pair tensors by what they hold, whatever they are called.
    std::filesystem::path save_pairs{};  ///< Where to write those pairs, as a table for name_choice::rename_file.
    bool join = false;                   ///< Compare the pieces on ACTUAL's ranks with the whole in EXPECTED.
    bool align = false;                  ///< Allow other shapes where the values line up.
};

}  // namespace assay::inline ASSAY_ABI
