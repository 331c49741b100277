/// A verdict rule that chooses other rules by the tensor's name, as a JSON file says.
/// Needs the headers of Boost.Regex. Opt-in: link assay::json.
///
///     {"softmax": {"rtol": 1e-2, "atol": 1e-4}, "^embed\\.": {"rule": "exact"}, "attention": {"precision": "bf16"}}
///
///     options.rule = assay::rule_by_name("tolerances.json", assay::auto_rule());
#pragma once

#include <assay/dump/rule_choice.hpp>
#include <assay/io/json_reader.hpp>
#include <assay/io/pattern.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The first pattern found in a name decides. Other names, and entries that give only a precision, go to `others`.
class rule_by_name {
public:
    rule_by_name(const std::filesystem::path& file, any_rule others) : others_(std::move(others)) {
        const detail::json_value document = detail::read_json(text_reader(file));
        for (const detail::json_value& member : document.as_object()) entries_.push_back(entry_from(member));
    }

    /// The file's content, for a report's settings.
    [[nodiscard]] field setting() const {
        std::vector<std::string> described;
        described.reserve(entries_.size());
        for (const entry& each : entries_) described.push_back(each.description);
        return {"tolerances", std::move(described)};
    }

    [[nodiscard]] detail::erased_metric metric(pair_context pair) const { return rule_for(*this, pair).metric(pair); }

    [[nodiscard]] statistic_tolerance tolerance(pair_context pair) const {
        statistic_tolerance allowed = rule_for(*this, pair).tolerance(pair);
        if (!allowed.precision) allowed.precision = pair.compute;
        return allowed;
    }

    judgement judge(const tensor_statistics& measured, pair_context pair, const detail::erased_metric& metric) {
        any_rule& chosen = rule_for(*this, pair);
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

    static entry entry_from(const detail::json_value& json) {
        entry made{.names = pattern(json.key, json.where()), .description = json.key + ":"};
        rule_choice choice;
        for (const detail::json_value& member : json.as_object()) {
            read_member(member, choice, made.precision);
            made.description += " " + member.key + "=" + member.text;
        }
        try {
            if (!choice.name.empty() || choice.rtol || choice.atol || choice.ulps) made.rule = choice.rule();
        } catch (const error& problem) {
            throw error(json.where(), problem.what());
        }
        return made;
    }

    static void read_member(const detail::json_value& member, rule_choice& choice, std::optional<dtype>& precision) {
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
            throw error(member.where(),
                        "expected rule, rtol, atol, ulps or precision, found " + detail::in_quotes(member.key));
        }
    }

    any_rule others_;
    std::vector<entry> entries_;
};

}  // namespace assay::inline ASSAY_ABI
