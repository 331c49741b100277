/// A history as a sheet of a workbook. Opt-in: link assay::xlsx.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/trend/detail/history/csv_history_reader.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

ASSAY_API std::vector<std::string> workbook_sheets(const std::filesystem::path& path);

/// Unless a sheet is named, those that hold only a title or notes are passed over.
ASSAY_API partial_history read_workbook(const std::filesystem::path& path, const history_options& options);

ASSAY_API void write_workbook(const history& runs, output destination);

/// The content tells the format.
inline partial_history read_table(const std::filesystem::path& path, const history_options& options) {
    text_reader text(path);
    if (holds_workbook(text)) return read_workbook(path, options);
    if (!options.sheet.empty())
        throw error({text.name()}, "this is CSV, so it has no sheet " + in_quotes(options.sheet));
    return read_csv_table(std::move(text), options);
}

}  // namespace assay::inline ASSAY_ABI::detail::trend

#if ASSAY_DEFINE_BODIES
#include <assay/trend/detail/impl/workbook.hpp>
#endif
