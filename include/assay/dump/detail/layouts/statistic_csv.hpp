/// MindSpore's statistic.csv, from each of its writers: one row a tensor, with columns that are found by name.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/layouts/mindspore_name.hpp>
#include <assay/dump/detail/layouts/statistic_columns.hpp>
#include <assay/dump/detail/layouts/timed_listing.hpp>
#include <assay/dump/detail/recorded/packed_records.hpp>
#include <assay/io/detail/table/csv_reader.hpp>

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class statistic_csv {
public:
    /// Throws if the file cannot be read or has no header.
    explicit statistic_csv(const std::string& path) : path_(path), csv_(text_reader(regular_path(path))) {
        csv_.keep_records_to_one_line();
        if (!csv_.find_header(is_header)) {
            throw error({path_}, csv_.line_number() == 0 ? "the file is empty"
                                                         : "expected MindSpore's header, with a column \"Op Name\"");
        }
        take_header();
    }

    /// A damaged row is an entry that cannot be read if it still says which tensor it is, and else a problem.
    void add_to(timed_listing& found) && {
        found.used_files.push_back(path_);
        if (found.entries.empty()) found.reserve(likely_rows());
        std::size_t damaged = 0;
        for (bool more = true; more;) {
            std::size_t line = csv_.line_number();
            try {
                while ((more = csv_.next())) {
                    line = csv_.line_number();
                    add_row(found);
                }
            } catch (const error& problem) {
                more = csv_.line_number() != line || problem.where().line == line;  // Else the file itself failed.
                if (++damaged > most_damaged_lines) throw too_many_damaged_lines(csv_.where());
                found.problems.push_back({problem});
            }
        }
    }

    /// Throws at the first row that is damaged.
    void add_to(packed_records& packed) && {
        if (packed.records.empty()) packed.reserve(likely_rows());
        dump_entry entry;
        const auto record = std::make_shared<recorded_statistics>();
        entry.statistics = record;
        while (csv_.next()) {
            const std::string_view shape = whole_shape();
            const std::optional<mindspore_name> name = read_name();
            if (!name) continue;
            describe(*name, entry);
            record->figures = {};
            record->shape.clear();
            record->checksums.clear();
            read_row(read_timestamp(), shape, *record);
            packed.add(entry, timestamp_);
        }
    }

private:
    static constexpr int printed_digits = 6;
    static constexpr std::string_view input = "input";
    static constexpr std::string_view output = "output";

    static bool is_header(const csv_reader::record& cells) { return find_heading(cells, "Op Name").has_value(); }

    void take_header() {
        std::vector<std::string> headings;
        for (const std::string_view heading : csv_.cells()) headings.emplace_back(trim(heading));
        while (headings.back().empty()) headings.pop_back();
        statistic_columns found{std::move(headings)};
        for (const auto& [at, heading] : {std::pair(found.io, "IO"), {found.slot, "Slot"}, {found.shape, "Shape"}}) {
            if (!at) throw error(csv_.where(), "the header has no column " + in_quotes(heading));
        }
        for (const auto& [which, at] : found.figures) {
            const auto same = [&, first = at](const std::string& other) {
                return same_heading(other, found.headings[first]);
            };
            if (std::count_if(found.headings.begin(), found.headings.end(), same) == 1) continue;
            throw error(csv_.where(), "two columns are called " + in_quotes(found.headings[at]));
        }
        columns_ = std::move(found);
        had_comma_ = false;
    }

    /// Growing a million entries by doubling would copy them all; memory that stays unused costs nothing.
    [[nodiscard]] std::size_t likely_rows() const {
        constexpr std::uint64_t short_row = 72;
        constexpr std::uint64_t most_reserved = 1 << 21;
        return static_cast<std::size_t>((std::min)(file::open_named(path_).status().size / short_row, most_reserved));
    }

    [[nodiscard]] std::string_view untrimmed(const statistic_columns::position& at) const noexcept {
        // adump leaves the shape unquoted, which moves the cells after it.
        const std::size_t index = !at ? csv_.cells().size() : *at > *columns_.shape ? *at + shape_commas_ : *at;
        return index < csv_.cells().size() ? csv_.cells()[index] : std::string_view();
    }

    [[nodiscard]] std::string_view cell(const statistic_columns::position& at) const noexcept {
        return trim(untrimmed(at));
    }

    [[noreturn]] void reject(const statistic_columns::position& at, const std::string& wanted) const {
        throw error(csv_.where(), "expected " + wanted + " under " + in_quotes(columns_.headings[*at]) + ", found " +
                                      in_quotes(cell(at)));
    }

    /// Nothing for a header, as in files that were joined end to end.
    std::optional<mindspore_name> read_name() {
        const std::string_view io = cell(columns_.io);
        const bool is_input = equal_ignoring_case(io, input);
        const std::string_view slot = without_zero_fraction(cell(columns_.slot));
        if ((!is_input && !equal_ignoring_case(io, output)) || !all_digits(slot)) {
            if (is_header(csv_.cells())) return take_header(), std::nullopt;
            check_cell_count();
            if (all_digits(slot)) reject(columns_.io, "input or output");
            reject(columns_.slot, "a whole number");
        }
        const mindspore_name name{.op_name = cell(columns_.name), .io = is_input ? input : output, .slot = slot};
        if (name.op_name.empty()) reject(columns_.name, "a name");
        return name;
    }

    /// Reuses the entry's memory.
    void describe(const mindspore_name& name, dump_entry& entry) const {
        name.describe(entry);
        entry.site.assign(without_zero_fraction(cell(columns_.task))).push_back('.');
        entry.site.append(without_zero_fraction(cell(columns_.stream)));
    }

    void read_row(bool timed, std::string_view shape, recorded_statistics& record) {
        if (!timed && columns_.timestamp) reject(columns_.timestamp, "a number");
        read_record(shape, record);
        check_ending();
    }

    void add_row(timed_listing& found) {
        const std::string_view shape = whole_shape();
        const std::optional<mindspore_name> name = read_name();
        if (!name) return;
        const bool timed = read_timestamp();
        dump_entry& entry = found.add(timestamp_);
        describe(*name, entry);
        try {
            recorded_statistics& record = new_record();
            read_row(timed, shape, record);
            entry.statistics = {block_, &record};
        } catch (const error& problem) {
            mark_unreadable(entry, problem);
        }
    }

    /// A row that is cut within its last number has all its cells, but lacks the comma that ended the row before, or
    /// the whole number.
    void check_ending() {
        const bool has_comma = csv_.cells().size() - shape_commas_ > columns_.headings.size();
        const bool had_comma = std::exchange(had_comma_, has_comma);
        if (!csv_.line_was_ended() && !has_comma && (had_comma || csv_.cells().back().empty()))
            throw error(csv_.where(), "the file is cut short within this row");
    }

    std::string_view whole_shape() {
        shape_commas_ = 0;
        const std::string_view start = cell(columns_.shape);
        if (!start.starts_with('(') || start.ends_with(')')) return start;
        joined_shape_ = start;
        while (!joined_shape_.ends_with(')') && *columns_.shape + shape_commas_ + 1 < csv_.cells().size()) {
            joined_shape_.append(1, ',').append(trim(csv_.cells()[*columns_.shape + ++shape_commas_]));
        }
        return joined_shape_;
    }

    /// Current writers end each row in a comma that the header lacks.
    void check_cell_count() const {
        const std::size_t wanted = columns_.headings.size();
        std::size_t count = csv_.cells().size() - shape_commas_;
        while (count > wanted && trim(csv_.cells()[count + shape_commas_ - 1]).empty()) --count;
        if (count == wanted) return;
        throw error(csv_.where(), "the row has " + counted(count, "cell") + " and the header " + count_text(wanted));
    }

    /// A spreadsheet rounds it to 1.73391E+15; equal times keep the file's order. Without one, the last stays.
    bool read_timestamp() {
        if (const auto exact = parse_integer<std::uint64_t>(untrimmed(columns_.timestamp))) {
            timestamp_ = *exact;
            return true;
        }
        const double rounded = csv_.number(cell(columns_.timestamp)).value_or(-1);
        if (!is_finite(rounded) || rounded < 0 || rounded >= 0x1p63) return false;
        timestamp_ = static_cast<std::uint64_t>(rounded);
        return true;
    }

    void read_record(std::string_view shape, recorded_statistics& made) {
        check_cell_count();
        if (const std::string_view type = cell(columns_.type); type != type_name_)
            type_ = parse_mindspore_type(type_name_ = type);
        made.type = type_;
        made.digits = printed_digits;
        if (!parse_recorded_shape(shape, made.shape)) reject(columns_.shape, "a shape such as (2,3)");
        for (const auto& [which, at] : columns_.figures) {
            if (const auto plain = parse_real(untrimmed(at))) {
                made.figures.set(which, *plain);
            } else if (const auto figure = unusual_figure(at)) {
                made.figures.set(which, *figure);
            }
        }
        for (const statistic_columns::position& at : columns_.checksums) {
            if (at && !is_absent(cell(at))) made.checksums.push_back(lower_case(cell(at)));
        }
    }

    static bool is_absent(std::string_view text) noexcept {
        return text.empty() || is_one_of_ignoring_case(text, {"null", "n/a", "na"});
    }

    [[nodiscard]] std::optional<double> unusual_figure(std::size_t at) const {
        const std::string_view text = cell(at);
        if (const auto number = csv_.number(text)) return number;
        if (is_absent(text)) return std::nullopt;
        if (equal_ignoring_case(text, "true")) return 1;
        if (equal_ignoring_case(text, "false")) return 0;
        reject(at, "a number");
    }

    /// Records share blocks, which spares an allocation a row.
    recorded_statistics& new_record() {
        constexpr std::size_t block_records = 256;
        if (!block_ || block_->size() == block_records) {
            block_ = std::make_shared<std::vector<recorded_statistics>>();
            block_->reserve(block_records);
        }
        return block_->emplace_back();
    }

    std::string path_;
    csv_reader csv_;
    statistic_columns columns_;
    std::shared_ptr<std::vector<recorded_statistics>> block_;

    // Of the current row.
    std::size_t shape_commas_ = 0;
    std::string joined_shape_;
    std::uint64_t timestamp_ = 0;
    bool had_comma_ = false;
    std::string type_name_;
    std::optional<dtype> type_;
};

}  // namespace assay::inline ASSAY_ABI::detail
