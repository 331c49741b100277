/// The bodies of dump/tolerance_choice.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/pairing/pattern_watch.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/dump/tolerance_choice.hpp>
#include <assay/io/detail/json/json_reader.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {

class rule_by_name {
public:
    rule_by_name(const std::filesystem::path& file, any_rule others) : others_(std::move(others)) {
        constexpr std::size_t most_patterns = 10'000;  // Each name is searched for each.
        const json_value document = read_json(text_reader(file));
        if (document.as_object().size() > most_patterns)
            throw error({path_text(file)}, "it has more patterns than the limit of " + count_text(most_patterns));
        for (const json_value& member : document.children) entries_.push_back(entry_from(member));
    }

    /// Adds the file's content to the settings, and has its patterns watched.
    void describe(dump_options& options) const {
        std::vector<std::string> described;
        described.reserve(entries_.size());
        for (const entry& each : entries_) {
            described.push_back(each.description);
            options.names.watched.push_back(watch_of("tolerance", each.names));
        }
        options.settings.push_back({"tolerances", std::move(described)});
    }

    [[nodiscard]] erased_metric metric(pair_context pair) const {
        return policy_access::rule(rule_for(*this, pair)).metric(pair);
    }

    [[nodiscard]] statistic_tolerance tolerance(pair_context pair) const {
        const any_rule& chosen = rule_for(*this, pair);
        statistic_tolerance allowed = policy_access::tolerance(chosen, pair);
        if (!allowed.precision) allowed.precision = pair.compute;
        return allowed;
    }

    judgement judge(const tensor_statistics& measured, pair_context pair, const erased_metric& metric) {
        erased_rule& chosen = policy_access::rule(rule_for(*this, pair));
        return chosen.judge(measured, pair, metric);
    }

private:
    struct entry {
        pattern names;
        std::optional<any_rule> rule{};
        std::optional<dtype> precision{};
        std::string description{};
    };

    /// Also sets the pair's precision.
    template <class Self>
    static auto rule_for(Self& self, pair_context& pair) -> decltype((self.others_)) {
        for (auto& each : self.entries_) {
            if (!each.names.search(pair.name)) continue;
            if (each.precision) pair.compute = each.precision;
            return each.rule ? *each.rule : self.others_;
        }
        return self.others_;
    }

    static entry entry_from(const json_value& json) {
        entry made{.names = pattern(json.key, json.where()), .description = json.key + ":"};
        rule_choice choice;
        for (const json_value& member : json.as_object()) {
            read_member(member, choice, made.precision);
            made.description += " " + member.key + "=" + member.text;
        }
        if (choice.name.empty() && !choice.rtol && !choice.atol && !choice.ulps) return made;
        try {
            dump_options chosen;
            choice.apply_to(chosen);
            made.rule = chosen.rule;
        } catch (const error& problem) {
            throw error(json.where(), problem.what());
        }
        return made;
    }

    static void read_member(const json_value& member, rule_choice& choice, std::optional<dtype>& precision) {
        if (member.key == "rule") {
            choice.name = member.as_string();
        } else if (member.key == "rtol" || member.key == "atol") {
            (member.key == "rtol" ? choice.rtol : choice.atol) = member.as_real();
        } else if (member.key == "ulps") {
            choice.ulps = member.as_integer<std::size_t>();
        } else if (member.key == "precision") {
            precision = parse_dtype(member.as_string());
            if (!precision) member.reject("a type such as tf32, f16, bf16 or e4m3");
        } else {
            throw error(member.where(), "expected rule, rtol, atol, ulps or precision, found " + in_quotes(member.key));
        }
    }

    any_rule others_;
    std::vector<entry> entries_;
};

}  // namespace detail

ASSAY_API void tolerance_choice::apply_to(dump_options& options) const {
    if (file.empty()) return;
    detail::rule_by_name rule(file, options.rule);
    rule.describe(options);
    options.rule = std::move(rule);
}

}  // namespace assay::inline ASSAY_ABI
