/// The preset for CNTK's logs: the build's hash, the hardware, and the last train and test results as numbers by name.
///
///     assay::extract_log("baseline.linux.txt", assay::cntk_extractor{});
///
/// Needs the headers of Boost.Regex.
#pragma once

#include <assay/baseline/extractor.hpp>
#include <assay/core/detail/linkage.hpp>

#include <any>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct cntk_extractor_options {
    bool text = false;  ///< Also give the hardware and the results as printed, which cntk_metrics_writer needs.
};

class cntk_extractor {
public:
    ASSAY_API explicit cntk_extractor(cntk_extractor_options options = {});

    [[nodiscard]] ASSAY_API std::vector<std::string> keywords() const;
    [[nodiscard]] bool wants_next_line() const noexcept { return in_block_; }
    ASSAY_API void read(std::string_view line, std::size_t number);
    [[nodiscard]] ASSAY_API extraction result() const;

private:
    std::any log_;  // Copied with the extractor, though its type is not known here.
    bool in_block_ = false;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/cntk_extractor.hpp>
#endif
