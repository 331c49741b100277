/// The rows of a comparison as msprobe's cells.
#pragma once

#include <assay/core/report.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class msprobe_mode { tensors, statistics };

class msprobe_table {
public:
    msprobe_table() = default;
    explicit msprobe_table(const report_header& header) {
        for (const column& each : header.columns) names_.push_back(each.name);
    }

    [[nodiscard]] const value& cell(const row& from, std::string_view name) const noexcept {
        const auto found = std::find(names_.begin(), names_.end(), name);
        return from.cell(static_cast<std::size_t>(found - names_.begin()));
    }

    /// Nothing if the row does not tell, as one without a partner does not.
    [[nodiscard]] std::optional<msprobe_mode> mode_of(const row& next) const {
        if (cell(next, "cosine").known() || !has("basis")) return msprobe_mode::tensors;
        if (cell(next, "basis") == value("statistics")) return msprobe_mode::statistics;
        return std::nullopt;
    }

    [[nodiscard]] static std::vector<std::string> headings(msprobe_mode mode) {
        std::vector<std::string> all{
            "NPU Name",           "Bench Name", "NPU Dtype",  "Bench Dtype",  "NPU Tensor Shape",
            "Bench Tensor Shape", "NPU max",    "NPU min",    "NPU mean",     "NPU l2norm",
            "Bench max",          "Bench min",  "Bench mean", "Bench l2norm", "Accuracy Reached or Not",
            "Err_message"};
        if (mode == msprobe_mode::tensors) {
            all.insert(all.end(), {"Cosine", "MaxAbsErr", "MaxRelativeErr", "One Thousandth Err Ratio",
                                   "Five Thousandths Err Ratio"});
        } else {
            all.insert(all.end(), {"Max diff", "Min diff", "Mean diff", "L2norm diff", "MaxRelativeErr",
                                   "MinRelativeErr", "MeanRelativeErr", "NormRelativeErr"});
        }
        return all;
    }

    [[nodiscard]] std::vector<value> cells(const row& next, msprobe_mode mode) const {
        std::vector<value> made;
        made.reserve(widest_row);
        for (const char* side : sides) made.push_back(name_cell(next, side));
        for (const std::string side : sides) made.push_back(cell(next, side + "dtype"));
        for (const std::string side : sides) made.push_back(shape_cell(cell(next, side + "shape"), mode));
        for (const std::string side : sides) {
            // Our figures cover the finite elements, and there may be none.
            const bool none_finite = cell(next, side + "nonfinite").number().value_or(0) != 0;
            for (const char* figure : figures) {
                const value& given = cell(next, side + figure);
                made.push_back(!given.known() && none_finite ? value(quiet_nan) : given);
            }
        }
        made.push_back(is_failure(next.verdict) ? value("No") : next.verdict == verdict::pass ? value("Yes") : value());
        made.emplace_back(next.message);
        if (mode == msprobe_mode::tensors) {
            for (const char* name : {"cosine", "max_abs_err", "max_rel_err", "within_1e_3", "within_5e_3"})
                made.push_back(cell(next, name));
        } else {
            for (const std::string figure : figures) made.push_back(cell(next, figure + "_diff"));
            for (const std::string figure : figures) made.push_back(percent_cell(cell(next, figure + "_rel_diff")));
        }
        return made;
    }

private:
    static constexpr std::size_t widest_row = 24;
    static constexpr std::array sides{"actual_", "expected_"};
    static constexpr std::array figures{"max", "min", "mean", "l2norm"};

    [[nodiscard]] bool has(std::string_view name) const { return std::count(names_.begin(), names_.end(), name) != 0; }

    /// The file, as in msprobe, and the tensor too where the file's name is only a number from mapping.csv.
    [[nodiscard]] value name_cell(const row& next, const std::string& side) const {
        if (!cell(next, "actual_source").known() && !cell(next, "expected_source").known()) return next.name;
        const std::string source = to_string(cell(next, side + "source"));
        const std::string_view base = std::string_view(source).substr(source.rfind('/') + 1);
        const bool nameless = (all_digits(base.substr(0, base.rfind('.'))) && cell(next, "rank").known()) ||
                              base.ends_with(".npz") || base.ends_with(".safetensors");
        return nameless ? source + " (" + next.name + ")" : source;
    }

    /// Python's "(2, 3)" and "(4,)" for tensors; statistic.csv's "(2,3)" and "(4)" for statistics.
    static value shape_cell(const value& given, msprobe_mode mode) {
        const auto* shape = given.get_if<std::vector<std::int64_t>>();
        if (shape == nullptr) return {};
        const bool python = mode == msprobe_mode::tensors;
        std::string text = "(";
        for (const std::int64_t extent : *shape) append_integer(text += text == "(" ? "" : python ? ", " : ",", extent);
        return text + (python && shape->size() == 1 ? ",)" : ")");
    }

    /// "50.0%"; "N/A" against a reference of zero.
    static value percent_cell(const value& given) {
        const std::optional<double> share = given.number();
        if (!share) return {};
        if (!is_finite(*share)) return is_nan(*share) ? "nan" : "N/A";
        constexpr int digits = 8;
        const std::string text = rounded_text(100 * *share, digits);
        return text + (all_digits(text) ? ".0%" : "%");
    }

    std::vector<std::string> names_;
};

}  // namespace assay::inline ASSAY_ABI::detail
