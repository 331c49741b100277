/// Names the source whose statements should have reached the IR.
///
///     assay::parse_source_scope("net.py");            // every function
///     assay::parse_source_scope("net.py::Net");       // a class's entry method, and its sub-cells'
///     assay::parse_source_scope("net.py::Net.step");  // one function
///     assay::parse_source_scope("saxpy.cu:5-16");     // lines, in any language
#pragma once

#include <assay/core/detail/linkage.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct source_scope {
    std::filesystem::path file{};
    std::string name{};          ///< A class or function. `Net@27` is the one defined on line 27.
    std::size_t first_line = 0;  ///< 0 unless the scope is a range of lines.
    std::size_t last_line = 0;

    friend bool operator==(const source_scope&, const source_scope&) = default;
};

/// Takes FILE, FILE::NAME, FILE:LINE and FILE:FIRST-LAST.
ASSAY_API source_scope parse_source_scope(std::string_view text);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trace/detail/impl/source_scope.hpp>
#endif
