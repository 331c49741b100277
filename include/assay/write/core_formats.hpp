/// Chooses a writer by a file's ending or a format's name, among those that need no linking. Standard library only.
///
///     assay::compare_dumps("new_run", "reference", assay::core_report_formats().open("junit.xml"));
#pragma once

#include <assay/write/markdown.hpp>
#include <assay/write/pretty.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct report_format {
    std::string name{};    ///< Empty if only an ending chooses it.
    std::string ending{};  ///< With its dot, in any letter case. Empty if only a name chooses it.
    std::function<any_writer(output)> make{};
};

struct format_options {
    pretty_options pretty{};
    markdown_options markdown{};
    bool charts = true;  ///< Off refuses .svg and .png before the work starts, for a job whose rows have no series.
};

/// Starts with the built-in formats but xlsx and PNG, which report_formats adds.
class core_report_formats {
public:
    ASSAY_API explicit core_report_formats(const format_options& options = {});

    /// It takes the place of an earlier format with its name or its ending.
    void add(report_format own) { formats_.insert(formats_.begin(), std::move(own)); }

    [[nodiscard]] ASSAY_API bool knows_ending(const std::filesystem::path& path) const;

    /// A writer that replaces the file atomically. For an unknown ending or name, these throw and list the known ones.
    [[nodiscard]] ASSAY_API any_writer open(const std::filesystem::path& path) const;
    [[nodiscard]] ASSAY_API any_writer open(std::string_view name, output destination) const;

private:
    std::vector<report_format> formats_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/core_formats.hpp>
#endif
