/// Keeps, of each series' best log, what explains its time.
///
///     const auto failures = assay::keep_evidence(tonight, "reports");  // writes reports/bert.excerpt.txt
#pragma once

#include <assay/trend/excerpt.hpp>
#include <assay/trend/mindspore.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct evidence_options {
    excerpt_options excerpt{};
    std::optional<log_rule> phases{};  ///< Also write the phases of MindSpore's profile: of its first block, or of all.
    std::vector<std::string> higher_is_better{};
};

namespace detail::trend {

/// A series' name as part of a file's. It stays in its folder, and no two names give the same.
inline std::string file_name_part(std::string_view series) {
    std::string name;
    for (const char c : series) {
        if (static_cast<unsigned char>(c) < ' ' || contains("/\\:%", {&c, 1})) {
            append_hex_byte(name += '%', c);
        } else {
            name += c;
        }
    }
    return name;
}

inline void create_folder(const std::filesystem::path& folder) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) throw error({path_text(folder)}, "cannot create the folder: " + problem.message());
}

inline void write_excerpt(const std::filesystem::path& log, const std::filesystem::path& target,
                          const excerpt_options& options) {
    const std::string excerpt = excerpt_of(text_reader(log), options);
    output destination = output::atomic_file(target);
    destination.write(excerpt);
    destination.close();
}

}  // namespace detail::trend

/// Writes SERIES.excerpt.txt and, if asked, SERIES.phases.csv into `folder`, which it creates. Returns a measurement
/// with the verdict `error` for each series where that failed, so that recording can go on and report it.
[[nodiscard]] inline std::vector<measurement> keep_evidence(std::span<const measurement> measurements,
                                                            const std::filesystem::path& folder,
                                                            const evidence_options& options = {}) {
    namespace trend = detail::trend;
    std::vector<measurement> failures;
    const std::vector<trend::repeats> groups = trend::group_repeats(measurements);
    for (const measurement* best : trend::best_of_each(groups, options.higher_is_better)) {
        const std::filesystem::path log = detail::path_from_text(best->source);
        const auto target = [&](const char* ending) {
            return folder / detail::path_from_text(trend::file_name_part(best->series) + ending);
        };
        try {
            trend::create_folder(folder);
            trend::write_excerpt(log, target(".excerpt.txt"), options.excerpt);
            if (options.phases) {
                write_compile_phases(read_compile_phases(text_reader(log), *options.phases),
                                     output::atomic_file(target(".phases.csv")));
            }
        } catch (const error& problem) {
            failures.push_back(trend::unreadable(best->source, problem));
        }
    }
    return failures;
}

}  // namespace assay::inline ASSAY_ABI
