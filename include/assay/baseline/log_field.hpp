/// Describes one named value to take from logs, and reads such a description from a command line.
///
///     assay::log_field best{.name = "best", .pattern = R"(val_loss=(\S+))", .keep = assay::field_reduction::minimum};
///     assay::log_field same = assay::parse_log_field(R"(best:min=val_loss=(\S+))");
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>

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

/// Reads `NAME[:OPTION]...=REGEX`, where an option is a type, a reduction or "required".
ASSAY_API log_field parse_log_field(std::string_view text);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/log_field.hpp>
#endif
