/// Describes one named value to take from logs, and reads such a description from a command line.
///
///     assay::log_field best{.name = "best", .pattern = R"(val_loss=(\S+))", .keep = assay::field_reduction::minimum};
///     assay::log_field same = assay::parse_log_field(R"(best:min=val_loss=(\S+))");
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// An automatic field is a number if it is one in every log, and otherwise text.
enum class field_type { automatic, integer, real, text };

/// What is kept of a field that a log gives many times. A NaN makes the minimum, maximum and mean NaN.
enum class field_reduction { first, last, minimum, maximum, mean, all, count };

struct log_field {
    std::string name{};
    /// The value is its named group, else its first group, else the whole match. Several named groups give a column
    /// each, called `name.group`.
    std::string pattern{};
    field_type type = field_type::automatic;
    field_reduction keep = field_reduction::last;
    bool required = false;  ///< A log without it fails.
    std::string unit{};
    location origin{};
};

namespace detail::baseline {

// As users write them, in the order of the enumerations' values.
inline constexpr std::array<std::string_view, 4> field_type_names{"auto", "integer", "real", "text"};
inline constexpr std::array<std::string_view, 7> reduction_names{"first", "last", "min", "max", "mean", "all", "count"};

template <class Enumeration, class Names>
std::optional<Enumeration> named_value(const Names& names, std::string_view word) noexcept {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equal_ignoring_case(names[i], trim(word))) return static_cast<Enumeration>(i);
    }
    return std::nullopt;
}

}  // namespace detail::baseline

/// Reads `NAME[:OPTION]...=REGEX`, where an option is a type, a reduction or "required".
inline log_field parse_log_field(std::string_view text) {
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
