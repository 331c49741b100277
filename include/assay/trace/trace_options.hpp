/// The options of measure_trace().
///
///     const assay::trace_options options{.min_accuracy = 0.9, .path_mappings = {{"/ci/build", "src"}}};
#pragma once

#include <assay/trace/source_scope.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Says that what was recorded under one folder, or as one file, now lies elsewhere.
struct path_mapping {
    std::string recorded{};
    std::filesystem::path local{};
};

struct trace_options {
    /// Below it, untraced statements fail; otherwise they are skipped.
    double min_accuracy = 1;
    /// Files under these folders add no statements, though their classes' sub-cells do.
    std::vector<std::string> excluded_folders{"mindspore/nn", "mindspore/ops", "mindspore/train"};
    /// Without one, a recorded path is the file whose path ends most alike.
    std::vector<path_mapping> path_mappings{};
    /// Lines that may be untraced.
    std::vector<source_scope> excused{};
    /// Also take every function that the IR mentions into scope.
    bool add_mentioned = false;
};

}  // namespace assay::inline ASSAY_ABI
