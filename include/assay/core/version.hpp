/// The release, and the inline namespace that lets two vendored releases share one program.
#pragma once

#define ASSAY_VERSION "0.1.0"
#define ASSAY_ABI v0_1_0
