/// A built-in rule chosen by name and tolerances, as flags and settings files give them.
///
///     assay::rule_choice{.rtol = 1e-3, .atol = 1e-5}.apply_to(options);
#pragma once

#include <assay/dump/dump_options.hpp>
#include <assay/tensor/auto_rule.hpp>
#include <assay/tensor/elementwise_rules.hpp>
#include <assay/tensor/msprobe_rule.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct rule_choice {
    std::string name{};  ///< auto, elementwise, ulp, exact or msprobe. If empty, what the tolerances imply, else auto.
    std::optional<double> rtol{};
    std::optional<double> atol{};
    std::optional<std::size_t> ulps{};

    /// Sets `options.rule`, and records the choice in `options.settings`. Throws on an unknown name, a senseless
    /// tolerance, or one that belongs to another rule.
    void apply_to(dump_options& options) const {
        const std::string chosen = !name.empty() ? name : rtol || atol ? "elementwise" : ulps ? "ulp" : "auto";
        options.rule = rule_called(chosen);
        options.settings.insert(options.settings.end(),
                                {{"rule", chosen}, {"rtol", rtol}, {"atol", atol}, {"ulps", ulps}});
    }

private:
    [[nodiscard]] any_rule rule_called(const std::string& chosen) const {
        if (((rtol || atol) && chosen != "elementwise") || (ulps && chosen != "ulp")) {
            throw error(std::string(ulps && chosen != "ulp" ? "ulps is" : "rtol and atol are") + " not for the rule " +
                        chosen);
        }
        if (chosen == "auto") return auto_rule();
        if (chosen == "ulp") return ulps ? ulp_rule{*ulps} : ulp_rule{};
        if (chosen == "exact") return exact_rule();
        if (chosen == "msprobe") return msprobe_rule();
        if (chosen != "elementwise") throw error("there is no rule " + detail::in_quotes(chosen));
        const elementwise_rule elementwise{rtol, atol};
        static_cast<void>(elementwise.metric({}));  // Refuses a bad tolerance now, not at the first pair.
        return elementwise;
    }
};

}  // namespace assay::inline ASSAY_ABI
