/// The warnings that dumps give of themselves, each once however many ranks and steps repeat it.
#pragma once

#include <assay/core/report.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class dump_warnings {
public:
    static constexpr std::string_view field_name = "dump_warnings";

    /// Those of one rank and step. One that both sides give names neither.
    void add(const std::vector<std::string>& actual, const std::vector<std::string>& expected) {
        for (const std::string& text : actual) add(has(expected, text) ? text : "ACTUAL: " + text);
        for (const std::string& text : expected) add(has(actual, text) ? text : "EXPECTED: " + text);
    }

    void add(const std::string& text) {
        if (kept_.size() <= most_shown && !has(kept_, text)) kept_.push_back(text);
    }

    void describe(summary& totals) const {
        if (!kept_.empty()) totals.fields.push_back({std::string(field_name), kept_});
        for (std::size_t i = 0; i < kept_.size(); ++i)
            totals.warnings.push_back(i < most_shown ? kept_[i] : "the dumps give more warnings than these");
    }

private:
    static constexpr std::size_t most_shown = 10;

    static bool has(const std::vector<std::string>& texts, const std::string& text) {
        return std::find(texts.begin(), texts.end(), text) != texts.end();
    }

    std::vector<std::string> kept_;  // One more than is shown tells that there are more.
};

}  // namespace assay::inline ASSAY_ABI::detail
