/// Chooses a writer by a file's ending or a format's name. Opt-in: link assay::xlsx and assay::png.
///
///     assay::save_report(kept, "report.html");
///     assay::compare_dumps("new_run", "reference", assay::report_formats().open("junit.xml"));
#pragma once

#include <assay/write/core_formats.hpp>

#include <filesystem>

namespace assay::inline ASSAY_ABI {

/// Starts with the built-in formats, which docs/reports.md lists.
class report_formats : public core_report_formats {
public:
    ASSAY_API explicit report_formats(const format_options& options = {});
};

/// Writes the report in the format of the file's ending.
inline void save_report(const report& source, const std::filesystem::path& path) {
    write_report(source, report_formats().open(path));
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/formats.hpp>
#endif
