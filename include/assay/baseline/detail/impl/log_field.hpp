/// The bodies of baseline/log_field.hpp.
#pragma once

#include <assay/baseline/detail/fields/field_words.hpp>
#include <assay/baseline/log_field.hpp>

#include <vector>

namespace assay::inline ASSAY_ABI {

ASSAY_API log_field parse_log_field(std::string_view text) {
    using namespace detail::baseline;
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos) throw error("expected NAME=REGEX, found " + detail::in_quotes(text));
    const std::vector<std::string_view> words = detail::split(text.substr(0, sign), ':');
    log_field wanted{std::string(words.front()), std::string(text.substr(sign + 1))};
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (const auto type = named_value<field_type>(field_type_names, words[i])) {
            wanted.type = *type;
        } else if (const auto keep = named_value<field_reduction>(reduction_names, words[i])) {
            wanted.keep = *keep;
        } else if (words[i] == "required") {
            wanted.required = true;
        } else {
            throw error("the field " + detail::in_quotes(wanted.name) + " has no option " +
                        detail::in_quotes(words[i]) + "; there are " + detail::join(field_type_names, ", ") + "; " +
                        detail::join(reduction_names, ", ") + "; required");
        }
    }
    return wanted;
}

}  // namespace assay::inline ASSAY_ABI
