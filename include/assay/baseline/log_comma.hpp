/// What a comma between digits means in a log: `1,234` may be one and a bit, over a thousand, or two numbers.
///
///     assay::check_lines("run.log", "baseline.txt", writer, {.rtol = 1e-3, .comma = assay::log_comma::decimal});
#pragma once

#include <assay/core/version.hpp>

namespace assay::inline ASSAY_ABI {

enum class log_comma {
    unknown,  ///< Nothing is guessed: where the meaning decides a result, the row says so and does not pass.
    decimal,
    thousands,
    separator,  ///< It ends a number, as in a list.
};

}  // namespace assay::inline ASSAY_ABI
