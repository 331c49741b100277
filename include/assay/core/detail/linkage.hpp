/// Whether assay's heavy functions are inline, or compiled once. docs/embedding.md shows how to choose.
///
/// A header declares such a function as ASSAY_API. Its body is in the folder's detail/impl/, in a file of the header's
/// name, which the header includes last, `#if ASSAY_DEFINE_BODIES`.
#pragma once

#include <assay/core/version.hpp>

#ifdef ASSAY_SEPARATE_COMPILATION
#define ASSAY_API
#else
#define ASSAY_API inline
#endif

#if defined(ASSAY_IMPLEMENTATION) || !defined(ASSAY_SEPARATE_COMPILATION)
#define ASSAY_DEFINE_BODIES 1
#else
#define ASSAY_DEFINE_BODIES 0
#endif

#if defined(ASSAY_IMPLEMENTATION) && !defined(ASSAY_SEPARATE_COMPILATION)
#error "ASSAY_IMPLEMENTATION needs ASSAY_SEPARATE_COMPILATION too, in this file and in every other that includes assay"
#endif
