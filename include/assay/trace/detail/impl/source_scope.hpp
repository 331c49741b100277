/// The bodies of trace/source_scope.hpp.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/source_scope.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API source_scope parse_source_scope(std::string_view text) {
    const auto refuse = [&] {
        return error("expected FILE, FILE::NAME or FILE:FIRST-LAST with lines from 1, found " +
                     detail::in_quotes(text));
    };
    if (text.empty() || text.starts_with(':') || text.ends_with(':')) throw refuse();
    if (const std::size_t colons = text.find("::"); colons != std::string_view::npos) {
        return {detail::path_from_text(text.substr(0, colons)), std::string(text.substr(colons + 2))};
    }
    const std::size_t colon = text.rfind(':');
    std::string_view range = text.substr(colon + 1);
    if (colon == std::string_view::npos || range.find_first_not_of("0123456789-") != std::string_view::npos) {
        return {detail::path_from_text(text)};
    }
    const std::size_t first = detail::trace::take_number(range).value_or(0);
    const std::size_t last = detail::take(range, "-") ? detail::trace::take_number(range).value_or(0) : first;
    if (first == 0 || last < first || !range.empty()) throw refuse();
    return {detail::path_from_text(text.substr(0, colon)), {}, first, last};
}

}  // namespace assay::inline ASSAY_ABI
