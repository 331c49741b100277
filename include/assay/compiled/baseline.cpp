// The bodies of assay/baseline/, as the target assay::compiled builds them.
#include <assay/baseline/detail/impl/check.hpp>
#include <assay/baseline/detail/impl/check_lines.hpp>
#include <assay/baseline/detail/impl/cntk_extractor.hpp>
#include <assay/baseline/detail/impl/collect.hpp>
#include <assay/baseline/detail/impl/discovery.hpp>
#include <assay/baseline/detail/impl/extractor.hpp>
#include <assay/baseline/detail/impl/field_file.hpp>
#include <assay/baseline/detail/impl/line_pattern.hpp>
#include <assay/baseline/detail/impl/log_field.hpp>
#include <assay/baseline/detail/impl/pattern_extractor.hpp>
#include <assay/baseline/detail/impl/run_check.hpp>
#include <assay/baseline/detail/impl/update.hpp>

#if defined(ASSAY_WITH_YAML)
#include <assay/baseline/detail/impl/rules_file.hpp>
#endif
