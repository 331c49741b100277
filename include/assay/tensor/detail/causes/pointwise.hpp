/// The cause pointwise: each element has gone through another function.
#pragma once

#include <assay/tensor/detail/causes/sampled_pair.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

struct curve_point {
    double from;
    double change;  ///< What the other side has, less `from`.
};

/// `points` rise in `from`. Beyond their ends it continues the nearest segment.
inline double change_at(std::span<const curve_point> points, double from) noexcept {
    const auto after = std::partition_point(points.begin() + 1, points.end() - 1,
                                            [&](const curve_point& each) { return each.from < from; });
    const curve_point& before = *(after - 1);
    return before.change + (after->change - before.change) * (from - before.from) / (after->from - before.from);
}

/// Whether `miss(actual, expected)`, the distance from a guess, is little in the sample and then in every element.
inline bool fits_everywhere(const sampled_pair& pair, function_ref<double(double, double)> miss) {
    double left = 0;
    double error = 0;
    double size = 0;
    double worst_miss = 0;
    double worst_error = 0;
    const auto add = [&](double actual, double expected) {
        if (!pair.is_plain(actual, expected)) return;
        const double missed = std::abs(miss(actual, expected));
        worst_miss = larger(worst_miss, missed);
        worst_error = larger(worst_error, std::abs(actual - expected));
        left += std::pow(missed * pair.unit, 2);
        error += std::pow((actual - expected) * pair.unit, 2);
        size += std::pow(expected * pair.unit, 2);
    };
    // A curve through points is itself a little off, so leaving a hundredth of the error will do too.
    const auto is_close = [&] {
        return leaves_little(pair, left, error, size) ||
               (error > 0 && left <= 1e-4 * error && worst_miss <= 0.05 * worst_error);
    };
    for (const sampled& each : pair.sample) add(each.actual, each.expected);
    if (!is_close()) return false;
    left = error = size = 0;
    scan(pair.failed.actual, pair.failed.expected, 0, [&](const tensor_block<double>& next) {
        for (std::size_t i = 0; i < next.size(); ++i) add(next.actual[i], next.expected[i]);
        return true;
    });
    return is_close();
}

struct activation {
    std::string_view name;
    double (*of)(double);
};

/// All but the last fall to a minimum and then rise, so an output comes from one of two inputs.
inline constexpr std::array<activation, 5> activations{{
    {"GELU", [](double x) { return x / 2 * (1 + std::erf(x / std::sqrt(2.0))); }},
    {"GELU's tanh form",
     [](double x) { return x / 2 * (1 + std::tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))); }},
    {"quick GELU", [](double x) { return x / (1 + std::exp(-1.702 * x)); }},
    {"SiLU", [](double x) { return x / (1 + std::exp(-x)); }},
    {"ReLU", [](double x) { return larger(x, 0.0); }},
}};

/// What `other` gives for the inputs at which `known` gives some output.
class activation_map {
public:
    activation_map(const activation& known, const activation& other) {
        constexpr int steps_per_unit = 64;
        constexpr int reach = 20 * steps_per_unit;
        for (int step = -reach; step <= reach; ++step) {
            const double x = static_cast<double>(step) / steps_per_unit;
            const curve_point point{known.of(x), other.of(x) - known.of(x)};
            if (x < 0 && (falling_.empty() || point.from < falling_.back().from)) {
                falling_.push_back(point);
                rising_ = {point};
            } else if (point.from > rising_.back().from) {
                rising_.push_back(point);
            }
        }
        std::reverse(falling_.begin(), falling_.end());
    }

    [[nodiscard]] double miss(double known, double other) const noexcept {
        const double from = larger(known, rising_.front().from);
        const double right = std::abs(known + change_at(rising_, from) - other);
        return known > 0 ? right : smaller(right, std::abs(known + change_at(falling_, from) - other));
    }

private:
    std::vector<curve_point> falling_;
    std::vector<curve_point> rising_;
};

inline std::optional<diagnosis> other_activation(const sampled_pair& pair) {
    const tensor_statistics& measured = pair.failed.statistics;
    constexpr double lowest_output = -0.29;  // SiLU's.
    constexpr std::size_t fewest_elements = 64;
    if (pair.sample.size() < fewest_elements || measured.actual.min < lowest_output ||
        measured.expected.min < lowest_output)
        return std::nullopt;
    // An activation's lowest output tells which ones are worth a try.
    const auto may_be = [](const activation& each, double least) {
        return each.of(-1) == 0 ? least >= 0 : least < 0 && least > 1.1 * smaller(each.of(-0.75), each.of(-1.28));
    };
    for (const activation& expected : activations) {
        for (const activation& actual : activations) {
            if (&actual == &expected || !may_be(expected, measured.expected.min) ||
                !may_be(actual, measured.actual.min))
                continue;
            const bool from_actual = &expected == &activations.back();
            const activation_map map(from_actual ? actual : expected, from_actual ? expected : actual);
            if (!fits_everywhere(pair,
                                 [&](double a, double e) { return from_actual ? map.miss(a, e) : map.miss(e, a); }))
                continue;
            return diagnosis{"pointwise", concat({"the values are those of ", actual.name, " where ", expected.name,
                                                  " is expected"})};
        }
    }
    return std::nullopt;
}

/// Any function of the expected value, drawn through some of the sample and tested on all the rest.
inline std::optional<diagnosis> other_function(const sampled_pair& pair) {
    constexpr std::size_t per_point = 8;
    constexpr std::size_t fewest_points = 32;
    if (pair.sample.size() < 2 * per_point * fewest_points) return std::nullopt;
    std::vector<curve_point> points;
    for (std::size_t i = 0; i < pair.sample.size(); i += per_point) {
        const sampled& each = pair.sample[i];
        if (pair.is_plain(each.actual, each.expected)) points.push_back({each.expected, each.actual - each.expected});
    }
    std::sort(points.begin(), points.end(), [](const curve_point& a, const curve_point& b) { return a.from < b.from; });
    points.erase(std::unique(points.begin(), points.end(),
                             [](const curve_point& a, const curve_point& b) { return a.from == b.from; }),
                 points.end());
    if (points.size() < fewest_points) return std::nullopt;
    if (!fits_everywhere(pair, [&](double a, double e) { return a - e - change_at(points, e); })) return std::nullopt;
    return diagnosis{
        "pointwise",
        "each value is one and the same function of the expected value, as from another activation or a clamp"};
}

}  // namespace assay::inline ASSAY_ABI::detail::causes
