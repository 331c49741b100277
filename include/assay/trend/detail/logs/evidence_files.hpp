/// Names and writes the files that are kept of a log.
#pragma once

#include <assay/io/detail/files/same_file.hpp>
#include <assay/io/output.hpp>
#include <assay/trend/excerpt.hpp>
#include <assay/trend/mindspore.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::trend {

inline constexpr std::string_view excerpt_ending = ".excerpt.txt";
inline constexpr std::string_view phases_ending = ".phases.csv";

/// A file's name for a series. It stays in its folder, and no two series give the same.
inline std::string file_name_for(std::string_view series, std::string_view ending) {
    std::string name;
    for (const char c : series) {
        if (static_cast<unsigned char>(c) < ' ' || contains("/\\:%", {&c, 1})) {
            append_hex_byte(name += '%', c);
        } else {
            name += c;
        }
    }
    return name.append(ending);
}

inline void create_folder(const std::filesystem::path& folder) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) throw error({path_text(folder)}, "cannot create the folder: " + problem.message());
}

inline void require_other_file(const std::filesystem::path& target, const std::filesystem::path& input) {
    if (same_file(target, input)) throw error({path_text(target)}, "this is an input, so it cannot also be an output");
}

/// Refuses an input that evidence in `folder` could replace.
inline void require_no_evidence_file(const std::filesystem::path& input, const std::filesystem::path& folder) {
    const std::string name = path_text(input.filename());
    if (name.ends_with(excerpt_ending) || name.ends_with(phases_ending))
        require_other_file(folder / input.filename(), input);
}

inline void write_excerpt_file(const std::filesystem::path& log, const std::filesystem::path& target,
                               const excerpt_options& options) {
    require_other_file(target, log);
    const std::string excerpt = read_excerpt(log, options);
    output destination = output::atomic_file(target);
    destination.write(excerpt);
    destination.close();
}

inline void write_phases_file(const std::filesystem::path& log, const std::filesystem::path& target,
                              log_reduction keep) {
    require_other_file(target, log);
    write_compile_phases(read_compile_phases(log, keep), output::atomic_file(target));
}

}  // namespace assay::inline ASSAY_ABI::detail::trend
