// The bodies of assay/write/, as the target assay::compiled builds them.
#include <assay/write/detail/impl/core_formats.hpp>
#include <assay/write/detail/impl/csv.hpp>
#include <assay/write/detail/impl/formats.hpp>
#include <assay/write/detail/impl/html.hpp>
#include <assay/write/detail/impl/json.hpp>
#include <assay/write/detail/impl/junit.hpp>
#include <assay/write/detail/impl/markdown.hpp>
#include <assay/write/detail/impl/pretty.hpp>
#include <assay/write/detail/impl/svg.hpp>

#if defined(ASSAY_WITH_PNG)
#include <assay/write/detail/impl/png.hpp>
#endif

#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
#include <assay/write/detail/impl/xlsx.hpp>
#endif
