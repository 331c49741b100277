// The bodies of assay/trend/, as the target assay::compiled builds them.
#include <assay/trend/detail/impl/evidence.hpp>
#include <assay/trend/detail/impl/history_csv.hpp>
#include <assay/trend/detail/impl/history_file.hpp>
#include <assay/trend/detail/impl/judge_file.hpp>
#include <assay/trend/detail/impl/measure_logs.hpp>
#include <assay/trend/detail/impl/measure_reports.hpp>
#include <assay/trend/detail/impl/mindspore.hpp>
#include <assay/trend/detail/impl/pattern_measurer.hpp>
#include <assay/trend/detail/impl/process_data.hpp>
#include <assay/trend/detail/impl/record.hpp>
#include <assay/trend/detail/impl/record_run.hpp>

#if defined(ASSAY_WITH_JOBS)
#include <assay/trend/detail/impl/judge.hpp>
#endif

#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
#include <assay/trend/detail/impl/workbook.hpp>
#endif
