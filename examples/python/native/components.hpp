// What depends on the components that were found when the package was built. A missing one is named when it is needed.
#pragma once

#include <assay/dump/dump_options.hpp>
#include <assay/dump/gguf_layout.hpp>
#include <assay/dump/raw_layout.hpp>
#include <assay/dump/torch_layout.hpp>
#include <assay/write/core_formats.hpp>

#if defined(ASSAY_WITH_JOBS)
#include <assay/dump/name_choice.hpp>
#endif
#if defined(ASSAY_WITH_JSON)
#include <assay/dump/api_layout.hpp>
#include <assay/dump/polygraphy_layout.hpp>
#include <assay/dump/safetensors_layout.hpp>
#endif
#if defined(ASSAY_WITH_ONNX)
#include <assay/dump/onnx_layout.hpp>
#endif
#if defined(ASSAY_WITH_ZIP)
#include <assay/dump/npz_layout.hpp>
#endif
#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
#include <assay/write/xlsx.hpp>
#endif

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace binding {

inline std::string lacking(const std::string& what, const std::string& libraries, const std::string& packages) {
    return what + " needs " + libraries + ", which assay was built without; install that (Debian: " + packages +
           "), then install assay again";
}

/// Stands in for the layout of files that this build cannot read.
struct lacking_layout {
    std::vector<std::string> file_endings;
    std::string problem;

    [[nodiscard]] std::vector<std::string> endings() const { return file_endings; }
    [[nodiscard]] assay::dump_listing list(const std::filesystem::path& file) const {
        throw assay::error({file.string()}, problem);
    }
};

inline std::vector<assay::any_layout> layouts([[maybe_unused]] const assay::npy_options& npy) {
    return {
#if defined(ASSAY_WITH_ZIP)
        assay::npz_layout(npy),
#else
        lacking_layout{{".npz"}, lacking("reading it", "libzip", "libzip-dev")},
#endif
#if defined(ASSAY_WITH_JSON)
            assay::safetensors_layout(), assay::polygraphy_layout(), assay::api_layout(),
#else
            lacking_layout{{".safetensors", ".safetensors.index.json", "dump.json"},
                           lacking("reading it", "Boost.JSON", "libboost-json1.81-dev")},
#endif
#if defined(ASSAY_WITH_ONNX)
            assay::onnx_layout(),
#else
            lacking_layout{{".pb", ".onnx"}, lacking("reading it", "protozero", "libprotozero-dev")},
#endif
            assay::sglang_layout(), assay::megatron_layout(), assay::torch_layout(), assay::gguf_layout(),
            assay::raw_layout(),
    };
}

inline void choose_names(const std::vector<std::string>& include, const std::vector<std::string>& exclude,
                         const std::vector<std::pair<std::string, std::string>>& rename,
                         const std::filesystem::path& rename_file, [[maybe_unused]] assay::dump_options& options) {
#if defined(ASSAY_WITH_JOBS)
    assay::name_choice{include, exclude, rename, rename_file}.apply_to(options);
#else
    if (include.empty() && exclude.empty() && rename.empty() && rename_file.empty()) return;
    throw assay::error(lacking("a pattern", "Boost.Regex and range-v3", "libboost1.81-dev librange-v3-dev"));
#endif
}

inline assay::core_report_formats formats(const assay::pretty_options& pretty = {}) {
    assay::core_report_formats known({.pretty = pretty, .charts = false});
    known.add({"", ".xlsx", [](assay::output destination) -> assay::any_writer {
#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
                   return assay::xlsx_writer(std::move(destination));
#else
                   throw assay::error({destination.name()},
                                      lacking("writing it", "libxlsxwriter, libzip and pugixml",
                                              "libxlsxwriter-dev libzip-dev libpugixml-dev"));
#endif
               }});
    return known;
}

}  // namespace binding
