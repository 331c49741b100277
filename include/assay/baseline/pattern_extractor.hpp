/// Extracts named, typed fields with regular expressions, which see one line at a time. Needs Boost.Regex's headers.
///
///     const assay::pattern_extractor fields({{.name = "loss", .pattern = R"(loss=(\S+))", .required = true}});
///     assay::extract_log("train.log", fields);
#pragma once

#include <assay/baseline/extractor.hpp>
#include <assay/baseline/log_comma.hpp>
#include <assay/baseline/log_field.hpp>
#include <assay/core/detail/linkage.hpp>

#include <any>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class pattern_extractor {
public:
    ASSAY_API explicit pattern_extractor(const std::vector<log_field>& fields, log_comma comma = log_comma::unknown);

    [[nodiscard]] std::vector<std::string> keywords() const { return keywords_; }
    ASSAY_API void read(std::string_view line, std::size_t number);
    [[nodiscard]] ASSAY_API extraction result() const;

private:
    std::vector<std::string> keywords_;
    std::any searches_;  // Copied with the extractor, though its type is not known here.
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/pattern_extractor.hpp>
#endif
