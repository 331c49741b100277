/// The bodies of dump/msprobe_writer.hpp. Opt-in: link assay::xlsx.
#pragma once

#include <assay/dump/detail/report/msprobe_table.hpp>
#include <assay/dump/msprobe_writer.hpp>
#include <assay/write/detail/xlsx/workbook.hpp>

#include <map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {

class msprobe_workbooks {
public:
    msprobe_workbooks(std::filesystem::path folder, std::string time)
        : folder_(std::move(folder)), time_(std::move(time)) {}

    void begin(const report_header& header) {
        if (header.job != "compare")
            throw error("only a report of compare has msprobe's form, not one of " + in_quotes(header.job));
        table_ = msprobe_table(header);
        std::error_code problem;
        std::filesystem::create_directories(folder_, problem);
        if (problem) throw error({path_text(folder_)}, "cannot make the folder: " + problem.message());
    }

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

    void end() { finish_file(); }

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

    void start_file(msprobe_mode mode) {
        mode_ = mode;
        // Errors of the whole run belong to no rank and step, and may come both first and last.
        const std::size_t use = ++uses_[stem_];
        const std::string name = stem_ + (use == 1 ? "" : "-" + std::to_string(use)) + ".xlsx";
        book_ = std::make_unique<workbook>(output::atomic_file(folder_ / name));
        book_->add_sheet("Sheet1", msprobe_table::headings(mode));
        for (const row& each : std::exchange(waiting_, {})) add_row(each);
    }

    void add_row(const row& next) {
        using enum row_color;
        book_->add_row(table_.cells(next, mode_), is_failure(next.verdict) ? red : none);
    }

    void finish_file() {
        if (!waiting_.empty()) start_file(mode_);
        if (book_) std::exchange(book_, nullptr)->close();
    }

    std::filesystem::path folder_;
    std::string time_;
    msprobe_table table_;
    std::map<std::string, std::size_t> uses_;

    std::string stem_;
    msprobe_mode mode_ = msprobe_mode::tensors;
    std::vector<row> waiting_;  // Until one tells which columns the file needs.
    std::unique_ptr<workbook> book_;
};

}  // namespace detail

ASSAY_API msprobe_writer::msprobe_writer(std::filesystem::path folder, std::string time)
    : workbooks_(std::make_shared<detail::msprobe_workbooks>(std::move(folder), std::move(time))) {}

ASSAY_API void msprobe_writer::begin(const report_header& header) { workbooks_->begin(header); }
ASSAY_API void msprobe_writer::write(const row& next) { workbooks_->write(next); }
ASSAY_API void msprobe_writer::end(const summary&) { workbooks_->end(); }

}  // namespace assay::inline ASSAY_ABI
