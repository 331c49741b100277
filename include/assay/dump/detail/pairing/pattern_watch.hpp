/// Has a regular expression watched. Needs the headers of Boost.Regex.
#pragma once

#include <assay/dump/dump_options.hpp>
#include <assay/io/pattern.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// `purpose` is a word such as "include".
inline watched_pattern watch_of(std::string_view purpose, const pattern& sought) {
    return {concat({"the ", purpose, " pattern ", in_quotes(sought.source())}),
            [sought](std::string_view name) { return sought.search(name).has_value(); }};
}

}  // namespace assay::inline ASSAY_ABI::detail
