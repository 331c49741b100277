/// Measures which source statements reached a compiler's IR.
///
///     const assay::ir_dump dump = assay::read_ir("graphs", {.phase = "validate"});
///     assay::measure_trace(dump, {assay::parse_source_scope("net.py::Net")}, assay::pretty_writer(std::cout));
///
/// A statement is traced when a location, at any call depth, starts on one of its lines. The accuracy is the traced
/// share of the statements that are not ignored. Standard library only.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/writer.hpp>
#include <assay/trace/read.hpp>
#include <assay/trace/source_scope.hpp>
#include <assay/trace/trace_options.hpp>

#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Writes a row for each statement in scope. A source that has changed since the dump gets an error row, and so does a
/// dump that is cut short, if the rest of it could change the outcome.
/// Throws, before it writes anything, for an unknown or ambiguous scope and when there is nothing to count.
ASSAY_API summary measure_trace(const ir_dump& dump, const std::vector<source_scope>& scopes, writer_ref writer,
                                const trace_options& options = {});

/// Throws if `output` is a source file or a link to one. Which sources measure_trace() reads is known only as it runs.
ASSAY_API void refuse_source_as_output(const std::filesystem::path& output);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/trace/detail/impl/measure.hpp>
#endif
