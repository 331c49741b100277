/// The bodies of profile/cutlass_writers.hpp.
#pragma once

#include <assay/profile/cutlass_writers.hpp>
#include <assay/profile/detail/report/by_kind.hpp>
#include <assay/profile/detail/report/cutlass_text.hpp>
#include <assay/write/detail/text/csv_start.hpp>

namespace assay::inline ASSAY_ABI {

ASSAY_API void cutlass_csv_writer::begin(const report_header& header) {
    text_ = std::make_shared<detail::profile::cutlass_text>(std::make_shared<const report_header>(header));
    detail::start_csv(out_, text_->csv_header(), "\n");
}

ASSAY_API void cutlass_csv_writer::write(const row& next) {
    if (!text_->is_result(next)) return;
    out_.write(text_->csv_row(next));
    out_.checkpoint();
}

ASSAY_API void cutlass_block_writer::begin(const report_header& header) {
    texts_ = std::make_shared<detail::profile::cutlass_text_by_kind>(header);
}

ASSAY_API void cutlass_block_writer::write(const row& next) {
    const detail::profile::cutlass_text& text = texts_->for_row(next);
    if (!text.is_result(next)) return;
    out_.write("\n\n\n" + text.block(next, options_.color));
    out_.flush();
}

ASSAY_API std::filesystem::path cutlass_files::csv_path(std::string_view kind) const {
    using detail::profile::without_ending;
    return detail::profile::path_for_kind(without_ending(output, ".csv") += ".csv", kind);
}

ASSAY_API std::filesystem::path cutlass_files::junit_path(std::string_view kind) const {
    using detail::profile::without_ending;
    return detail::profile::path_for_kind(
        without_ending(without_ending(junit_output, ".xml"), ".junit") += ".junit.xml", kind);
}

ASSAY_API std::optional<any_writer> cutlass_files::add(const std::filesystem::path& path, const opener& open) {
    const bool csv = detail::ends_with_ignoring_case(detail::path_text(path), ".csv");
    if (!csv && !detail::ends_with_ignoring_case(detail::path_text(path), ".xml")) return std::nullopt;
    (csv ? output : junit_output) = path;
    return detail::profile::by_kind(csv ? csv_path() : junit_path(), [csv, open](const std::filesystem::path& own) {
        return csv ? any_writer(cutlass_csv_writer(open(own))) : any_writer(cutlass_junit_writer(open(own)));
    });
}

ASSAY_API void cutlass_closing_writer::begin(const report_header& header) {
    texts_ = std::make_shared<detail::profile::cutlass_text_by_kind>(header);
}

ASSAY_API void cutlass_closing_writer::write(const row& next) {
    detail::profile::cutlass_text& text = texts_->for_row(next);
    if (text.is_result(next) && files_.output.empty()) tables_[&text] += text.csv_row(next);
}

ASSAY_API void cutlass_closing_writer::end(const summary&) {
    const auto announce = [&](const std::string& what, const std::filesystem::path& path) {
        out_.write("\nWrote " + what + " to '" + detail::printable(detail::path_text(path)) + "'\n");
    };
    for (const auto& [kind, text] : texts_->all()) {
        if (const auto table = tables_.find(&text); table != tables_.end()) {
            out_.write(std::string("\n\n").append(detail::profile::cutlass_rule) + "\n\nCSV Results:\n\n");
            out_.write(text.csv_header() + "\n" + table->second);
        }
        if (!files_.output.empty()) announce("results", files_.csv_path(kind));
        if (!files_.junit_output.empty()) announce("jUnit results", files_.junit_path(kind));
    }
    out_.close();
}

}  // namespace assay::inline ASSAY_ABI
