/// The release, and the inline namespace that lets two vendored releases share one program.
#pragma once

#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "assay needs C++20: compile with -std=c++20"
// Compilers go on after #error, and would bury it under thousands of others. A missing file stops them.
#define ASSAY_DETAIL_STOP "stopping at the error above"
#include ASSAY_DETAIL_STOP
#endif

#define ASSAY_VERSION "0.1.0"
#define ASSAY_ABI v0_1_0
