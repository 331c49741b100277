/// A comparison in msprobe 1.0.3's form: one `compare_result_{rank}_{step}_{time}.xlsx` for each rank and step, with
/// its columns in its order. Opt-in: link assay::xlsx.
///
///     assay::compare_dumps("npu", "bench", assay::msprobe_writer("output", "20240307213000"), {.show_sources = true});
///
/// Without `show_sources`, both name columns hold the row's name.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/write/detail/xlsx/workbook.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

enum class msprobe_mode { tensors, statistics };

/// Turns rows into msprobe's cells.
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

}  // namespace detail

class msprobe_writer {
public:
    /// `time` goes into the files' names; msprobe's is local time as YYYYmmddHHMMSS. The folder is made if need be.
    msprobe_writer(std::filesystem::path folder, std::string time)
        : folder_(std::move(folder)), time_(std::move(time)) {}

    void begin(const report_header& header) {
        if (header.job != "compare")
            throw error("only a report of compare has msprobe's form, not one of " + detail::in_quotes(header.job));
        table_ = detail::msprobe_table(header);
        std::error_code problem;
        std::filesystem::create_directories(folder_, problem);
        if (problem) throw error({detail::path_text(folder_)}, "cannot make the folder: " + problem.message());
    }

    /// The rows of one rank and step must come together, as compare_dumps() gives them.
    void write(const row& next) {
        if (std::string stem = file_stem(next); stem != stem_) {
            finish_file();
            stem_ = std::move(stem);
        }
        if (!book_) {
            constexpr std::size_t most_waiting = 10'000;
            const auto mode = table_.mode_of(next);
            if (!mode && waiting_.size() < most_waiting) return waiting_.push_back(next);
            start_file(mode.value_or(mode_));
        }
        add_row(next);
    }

    void end(const summary&) { finish_file(); }

private:
    [[nodiscard]] std::string file_stem(const row& next) const {
        std::string name = "compare_result_";
        for (const char* key : {"rank", "step"}) {
            // Only numbers: a text in a saved report could lead out of the folder.
            if (const auto* number = table_.cell(next, key).get_if<std::int64_t>())
                name += std::to_string(*number) + "_";
        }
        return name + time_;
    }

    void start_file(detail::msprobe_mode mode) {
        mode_ = mode;
        // Errors of the whole run belong to no rank and step, and may come both first and last.
        const std::size_t use = ++uses_[stem_];
        const std::string name = stem_ + (use == 1 ? "" : "-" + std::to_string(use)) + ".xlsx";
        book_ = std::make_unique<detail::workbook>(output::atomic_file(folder_ / name));
        book_->add_sheet("Sheet1", detail::msprobe_table::headings(mode));
        for (const row& each : std::exchange(waiting_, {})) add_row(each);
    }

    void add_row(const row& next) {
        using enum detail::row_color;
        book_->add_row(table_.cells(next, mode_), is_failure(next.verdict) ? red : none);
    }

    void finish_file() {
        if (!waiting_.empty()) start_file(mode_);
        if (book_) std::exchange(book_, nullptr)->close();
    }

    std::filesystem::path folder_;
    std::string time_;
    detail::msprobe_table table_;
    std::map<std::string, std::size_t> uses_;

    std::string stem_;
    detail::msprobe_mode mode_ = detail::msprobe_mode::tensors;
    std::vector<row> waiting_;  // Until one tells which columns the file needs.
    std::unique_ptr<detail::workbook> book_;
};

}  // namespace assay::inline ASSAY_ABI
