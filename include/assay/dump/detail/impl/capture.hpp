/// The bodies of dump/capture.hpp.
#pragma once

#include <assay/dump/capture.hpp>
#include <assay/dump/detail/capture/capture_writer.hpp>

#include <memory>

namespace assay::inline ASSAY_ABI {

ASSAY_API capture::capture(const std::filesystem::path& folder, const capture_options& options)
    : writer_(std::make_shared<detail::capture_writer>(folder, options)) {}

ASSAY_API void capture::add_tensor(std::string_view name, const tensor& values, const capture_details& details,
                                   const std::source_location& call) {
    writer_->add(name, values, details,
                 details.source.file.empty() ? location{call.file_name(), call.line()} : details.source);
}

ASSAY_API void capture::next_step() { writer_->append(detail::index_line("step")); }

ASSAY_API void capture::note_not_captured(std::string_view what) {
    writer_->append(detail::index_line("not_captured").add("what", detail::shortened_remark(what)));
}

ASSAY_API void capture::close() { writer_->close(detail::index_line("end")); }

ASSAY_API void capture::abandon(std::string_view reason) { writer_->abandon(reason); }

}  // namespace assay::inline ASSAY_ABI
