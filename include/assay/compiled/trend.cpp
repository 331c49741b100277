// The bodies of assay/trend/, as the target assay::compiled builds them.
#include <assay/trend/detail/impl/evidence.hpp>
#include <assay/trend/detail/impl/history_csv.hpp>
#include <assay/trend/detail/impl/measure_logs.hpp>
#include <assay/trend/detail/impl/mindspore.hpp>
#include <assay/trend/detail/impl/record.hpp>
#if defined(ASSAY_WITH_JOBS)
#include <assay/trend/detail/impl/judge.hpp>
#include <assay/trend/detail/impl/pattern_measurer.hpp>
#endif
#if defined(ASSAY_WITH_JSON)
#include <assay/trend/detail/impl/measure_reports.hpp>
#endif
#if defined(ASSAY_WITH_ZIP) && defined(ASSAY_WITH_XLSX)
#include <assay/trend/detail/impl/history_file.hpp>
#endif
#if defined(ASSAY_WITH_JOBS) && defined(ASSAY_WITH_JSON)
#include <assay/trend/detail/impl/record_run.hpp>
#endif
#if defined(ASSAY_WITH_JOBS) && defined(ASSAY_WITH_ZIP) && defined(ASSAY_WITH_XLSX)
#include <assay/trend/detail/impl/judge_file.hpp>
#endif
// clang-format off
#if defined(ASSAY_WITH_JOBS) && defined(ASSAY_WITH_JSON) && defined(ASSAY_WITH_ZIP) && defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_PNG)
// clang-format on
#include <assay/trend/detail/impl/process_data.hpp>
#endif
