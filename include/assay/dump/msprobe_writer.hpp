/// A comparison in msprobe 1.0.3's form: one `compare_result_{rank}_{step}_{time}.xlsx` for each rank and step, with
/// its columns in its order. Opt-in: link assay::xlsx.
///
///     assay::compare_dumps("npu", "bench", assay::msprobe_writer("output", "20240307213000"), {.show_sources = true});
///
/// Without `show_sources`, both name columns hold the row's name.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>
#include <assay/core/writer.hpp>

#include <filesystem>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI {
namespace detail {
class msprobe_workbooks;
}  // namespace detail

class msprobe_writer {
public:
    /// `time` goes into the files' names; msprobe's is local time as YYYYmmddHHMMSS. The folder is made if need be.
    ASSAY_API msprobe_writer(std::filesystem::path folder, std::string time);

    ASSAY_API void begin(const report_header& header);

    /// The rows of one rank and step must come together, as compare_dumps() gives them.
    ASSAY_API void write(const row& next);
    ASSAY_API void end(const summary&);

private:
    std::shared_ptr<detail::msprobe_workbooks> workbooks_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/msprobe_writer.hpp>
#endif
