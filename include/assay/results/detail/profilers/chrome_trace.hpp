/// Reads a trace in Chrome's format, as PyTorch and ONNX Runtime write it. Opt-in: link assay::json.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/results/detail/profilers/launches.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// `start` is how the file starts.
inline bool is_chrome_trace(std::string_view start) {
    take(start, "\xEF\xBB\xBF");
    take_blanks(start);
    if (start.starts_with('{')) return contains(start, "\"traceEvents\":") || contains(start, "\"traceEvents\" :");
    if (!take(start, "[")) return false;
    take_blanks(start);
    return start.starts_with('{') && contains(start, "\"ph\"");
}

/// `next_piece` gives the file's text, and then nothing. Doubts about the file go to `warnings`.
ASSAY_API std::vector<result_record> read_chrome_trace(function_ref<std::string_view()> next_piece,
                                                       const std::string& file, std::vector<std::string>& warnings);

}  // namespace assay::inline ASSAY_ABI::detail::results

#if ASSAY_DEFINE_BODIES
#include <assay/results/detail/impl/chrome_trace.hpp>
#endif
