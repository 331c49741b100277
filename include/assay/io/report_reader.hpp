/// Reads back a report that json_writer wrote, in this release or an earlier one. Opt-in: link assay::json.
///
///     assay::read_report("run.json", assay::csv_writer(std::cout));
///
/// What a later release adds under the same schema is passed over.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/detail/json/json_reader.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

/// Reads a report a row at a time, in memory that does not grow with the rows.
class report_reader {
public:
    explicit report_reader(const std::filesystem::path& path) : report_reader(text_reader(path)) {}

    ASSAY_API explicit report_reader(text_reader text);

    [[nodiscard]] const report_header& header() const noexcept { return header_; }

    ASSAY_API std::optional<row> next();

    /// Passes over any rows that are left. Only now is the file known to be whole.
    ASSAY_API summary finish();

private:
    detail::json_stream stream_;
    report_header header_;
    std::map<std::string, std::size_t> columns_;
};

namespace detail {
ASSAY_API summary copy_report(report_reader& reader, writer_ref writer);
}  // namespace detail

inline summary read_report(const std::filesystem::path& path, writer_ref writer) {
    report_reader reader(path);
    return detail::copy_report(reader, writer);
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/report_reader.hpp>
#endif
