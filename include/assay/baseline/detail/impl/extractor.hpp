/// The bodies of baseline/extractor.hpp.
#pragma once

#include <assay/baseline/extractor.hpp>
#include <assay/io/detail/text/log_scanner.hpp>

namespace assay::inline ASSAY_ABI::detail::baseline {

ASSAY_API extraction scan_log(const std::filesystem::path& log, const std::vector<std::string>& keywords,
                              function_ref<bool()> wants_next, function_ref<void(std::string_view, std::size_t)> read,
                              function_ref<extraction()> result) {
    log_scanner lines(log, keywords);
    while (const auto line = wants_next() ? lines.text().next_line() : lines.next_line_of_interest()) {
        try {
            read(*line, lines.text().line_number());
        } catch (const error& problem) {
            throw error(lines.text().where(), problem.what());
        }
    }
    try {
        return result();
    } catch (const error& problem) {
        throw error({path_text(log)}, problem.what());
    }
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline
