/// Takes apart a CNTK result line, such as `Final Results: Minibatch[1-10]: errs = 7.140% * 10000; ce = 0.25 * 10000`.
#pragma once

#include <assay/baseline/detail/fields/collected_table.hpp>
#include <assay/baseline/detail/numbers/written_number.hpp>
#include <assay/baseline/extractor.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class cntk_result {
public:
    /// `body` is what follows the line's heading.
    explicit cntk_result(std::string_view body) {
        for (body = trim(body); !body.empty();) {
            std::size_t end = 0;  // The oldest forms separate fields by four blanks.
            while (end < body.size() && body[end] != ';' && !body.substr(end).starts_with("    ")) ++end;
            if (end != 0) add_field(trim(body.substr(0, end)));
            body = trim(body.substr((std::min)(end + 1, body.size())));
        }
    }

    /// Adds `phase.NAME` for each metric, `phase_count.NAME` for its samples, and `phase_percent`.
    void add_values(const std::string& phase, std::vector<extracted_value>& values) const {
        std::vector<std::string> percentages;
        for (const metric& each : metrics_) {
            if (each.percent) percentages.push_back(each.name);
        }
        values.push_back({{phase + "_percent", column_type::texts}, metrics_.empty() ? value() : value(percentages)});
        for (const metric& each : metrics_) {
            values.push_back({{phase + '.' + each.name, column_type::real}, each.number});
        }
        for (const metric& each : metrics_) {
            if (each.count) values.push_back({{phase + "_count." + each.name, column_type::integer}, each.count});
        }
    }

    /// The first metric, for a glance: "test.errs 7.14%". Unknown if there is none.
    [[nodiscard]] value brief(const std::string& phase) const {
        if (metrics_.empty()) return {};
        const metric& first = metrics_.front();
        return phase + '.' + first.name + ' ' + rounded_text(first.number, 4) + (first.percent ? "%" : "");
    }

    /// The heading, then a field a line.
    [[nodiscard]] std::string text(std::string heading) const {
        for (const std::string_view field : fields_) heading.append(field.starts_with('*') ? " " : "\n").append(field);
        return heading;
    }

private:
    struct metric {
        std::string name;
        double number = 0;
        std::optional<std::int64_t> count;
        bool percent = false;
    };

    void add_field(std::string_view field) {
        fields_.push_back(field);
        require_column_count(fields_.size(), {});
        const std::size_t sign = field.find('=');
        if (sign == std::string_view::npos) {
            if (field.starts_with('*')) shared_count_ = parse_integer(field.substr(1));
        } else if (const std::string_view label = trim(field.substr(0, sign)); label == "Samples Seen") {
            shared_count_ = parse_integer(field.substr(sign + 1));
        } else {
            add_metric(label, field.substr(sign + 1));
        }
    }

    void add_metric(std::string_view label, std::string_view rest) {
        const std::size_t star = rest.find('*');
        std::string_view amount = trim(rest.substr(0, star));
        const bool percent = amount.ends_with('%');
        if (percent || amount.ends_with('s')) amount.remove_suffix(1);
        const std::optional<double> number =
            log_number(plain_number(amount, log_comma::decimal).value_or(""));  // CNTK groups no digits.
        if (!number) return;
        std::string name(label.substr(0, label.find(": ")));
        if (const int seen = ++occurrences_[name]; seen > 1) name += '#' + std::to_string(seen);
        std::optional<std::int64_t> count;
        if (label.ends_with("/Sample")) count = shared_count_;
        if (star != std::string_view::npos) count = parse_integer(rest.substr(star + 1));
        metrics_.push_back({std::move(name), *number, count, percent});
    }

    std::vector<std::string_view> fields_;
    std::vector<metric> metrics_;
    std::map<std::string, int> occurrences_;
    std::optional<std::int64_t> shared_count_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
