/// The limits on dumps and source files. They keep time and memory in proportion to the input.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trace {

inline constexpr std::size_t longest_recorded_path = 4096;
inline constexpr std::size_t highest_recorded_line = 0xFFFF'FFFF;

inline constexpr std::size_t most_source_lines = 1'000'000;
inline constexpr std::size_t largest_source = std::size_t{64} << 20;

/// Of blocks in a source file. Python allows 100, and C++ promises 256.
inline constexpr std::size_t deepest_nesting = 256;

/// Of a class, function or import, with the names around it.
inline constexpr std::size_t longest_name = 2048;

/// Of the whole names of one file's classes and functions, together.
inline constexpr std::size_t most_name_bytes = std::size_t{32} << 20;

/// Of imports that hand a name on.
inline constexpr std::size_t longest_import_chain = 64;

/// Of a Python class, direct or not.
inline constexpr std::size_t most_bases = 256;

inline void require_plausible_place(std::string_view path, std::size_t line) {
    if (path.size() > longest_recorded_path) {
        throw error("the recorded path " + in_quotes(path) + " is longer than the limit of " +
                    counted(longest_recorded_path, "byte"));
    }
    if (line > highest_recorded_line) {
        throw error("a line number in " + in_quotes(path) + " is above the limit of " +
                    count_text(highest_recorded_line));
    }
}

inline void require_room_to_nest(std::size_t open_blocks, const std::string& file, std::size_t line) {
    if (open_blocks < deepest_nesting) return;
    throw error({file, line}, "blocks are nested deeper than the limit of " + std::to_string(deepest_nesting));
}

inline void require_short_name(std::size_t size, const std::string& file, std::size_t line) {
    if (size <= longest_name) return;
    throw error({file, line}, "the whole name is longer than the limit of " + counted(longest_name, "byte"));
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
