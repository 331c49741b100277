// The bodies of assay/trace/, as the target assay::compiled builds them.
#include <assay/trace/detail/impl/list.hpp>
#include <assay/trace/detail/impl/measure.hpp>
#include <assay/trace/detail/impl/read.hpp>
#include <assay/trace/detail/impl/source_scope.hpp>
