/// The decompressor for gzip files. Opt-in: link assay::zip.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/results/decompressor.hpp>

#include <string>

namespace assay::inline ASSAY_ABI {

/// Streams, and checks each member's length and CRC. Members that follow one another read as one file.
ASSAY_API byte_reader gunzip(byte_reader compressed, const std::string& name);

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/results/detail/impl/gunzip.hpp>
#endif
