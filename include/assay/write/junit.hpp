/// A report as JUnit XML that is valid against junit-10.xsd: one suite, with a test case for each row.
///
///     assay::junit_writer writer(assay::output::atomic_file("junit.xml"));
///
/// Key columns make the class name, the duration column the time, and the cells go to system-out. The counts are those
/// of the cases in the file. They stand at its top, so a stream gets the document at the end; a file streams.
/// An output that appends gets one more suite.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/output.hpp>
#include <assay/write/compose.hpp>

namespace assay::inline ASSAY_ABI {

class junit_writer : public any_writer {
public:
    ASSAY_API explicit junit_writer(output destination);
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/write/detail/impl/junit.hpp>
#endif
