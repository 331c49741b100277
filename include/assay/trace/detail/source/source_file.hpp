/// Source files, each read and outlined once.
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/trace/detail/recorded_path.hpp>
#include <assay/trace/detail/source/c_outline.hpp>
#include <assay/trace/detail/source/line_outline.hpp>
#include <assay/trace/detail/source/python_outline.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

inline std::vector<std::string> lines_of(const std::filesystem::path& path) {
    std::vector<std::string> lines;
    text_reader text(path);
    for (std::size_t size = 0; const auto line = text.next_line();) {
        size += line->size() + 1;
        if (size > largest_source || lines.size() == most_source_lines) {
            throw error(text.where(), "the source is larger than the limit of " + counted(most_source_lines, "line") +
                                          " or " + std::to_string(largest_source >> 20) + " MiB");
        }
        lines.emplace_back(*line);
    }
    return lines;
}

/// Absolute, but with its links kept, as a compiler would record it.
inline path_parts local_parts(const std::filesystem::path& path) {
    std::error_code no_working_folder;
    const std::filesystem::path absolute = std::filesystem::absolute(path, no_working_folder);
    return parts_of(path_text(no_working_folder ? path : absolute));
}

inline bool is_file(const std::filesystem::path& path) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(path, unreadable);
}

/// What tells one file from another, however it is spelled.
inline std::filesystem::path identity_of(const std::filesystem::path& path) {
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::canonical(path, missing);
    return missing ? path : real;
}

enum class language { python, c_family, fortran, other };

inline language language_of(const std::filesystem::path& path) {
    const std::string ending = lower_case(path_text(path.extension()));
    if (is_one_of(ending, {".py", ".pyw"})) return language::python;
    if (is_one_of(ending, {".f", ".for", ".f90", ".f95", ".f03", ".f08", ".cuf"})) return language::fortran;
    const bool c_family = is_one_of(ending, {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp",
                                             ".tpp", ".cu", ".cuh", ".hip", ".cl"});
    return c_family ? language::c_family : language::other;
}

constexpr bool has_functions(language written_in) noexcept {
    return written_in == language::python || written_in == language::c_family;
}

struct source_file : outline {
    std::string name;  // As the user gave it.
    path_parts parts;
    path_parts real_parts;  // With links followed.
    language written_in;
    std::vector<std::string> lines;
    std::map<std::pair<std::size_t, std::string>, std::size_t> members;  // Definitions, by parent and name.

    explicit source_file(const std::filesystem::path& path)
        : name(path_text(path)),
          parts(local_parts(path)),
          real_parts(local_parts(identity_of(path))),
          written_in(language_of(path)),
          lines(lines_of(path)) {
        outline::operator=(written_in == language::python     ? outline_python(join(lines, "\n") + "\n", name)
                           : written_in == language::c_family ? outline_c(join(lines, "\n"), name)
                                                              : outline_lines(lines, written_in == language::fortran));
        for (std::size_t i = 0; i < definitions.size(); ++i) members[{definitions[i].parent, definitions[i].name}] = i;
    }

    [[nodiscard]] std::string_view text_of(std::size_t line) const {
        return line <= lines.size() ? trim(lines[line - 1]) : std::string_view();
    }

    /// The index of the definition that a dotted name leads to from `parent`, or `nowhere`.
    [[nodiscard]] std::size_t member(std::size_t parent, std::string_view dotted) const {
        for (const std::string_view part : split(dotted, '.')) {
            const auto found = members.find({parent, std::string(part)});
            if (found == members.end()) return nowhere;
            parent = found->second;
        }
        return parent;
    }
};

class source_files {
public:
    const source_file& load(const std::filesystem::path& path) {
        return files_.try_emplace(identity_of(path), path).first->second;
    }

private:
    std::map<std::filesystem::path, source_file> files_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
