/// MindSpore's statistic.csv, from each of its writers: one row a tensor, with columns that are found by name.
#pragma once

#include <assay/dump/mindspore_name.hpp>
#include <assay/dump/timed_listing.hpp>
#include <assay/io/csv_reader.hpp>

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Where each field is in a row.
struct statistic_columns {
    using position = std::optional<std::size_t>;

    std::vector<std::string> headings;
    position name = find("Op Name");
    position io = find("IO") ? find("IO") : find("Input/Output");
    position slot = find("Slot");
    position task = find("Task ID");
    position stream = find("Stream ID");
    position timestamp = find("Timestamp");
    position type = find("Data Type");
    position shape = find("Shape");
    std::vector<std::pair<statistic, std::size_t>> figures = find_figures();
    std::array<position, 3> checksums{find("MD5"), find("MD5 Value"), find("SHA1")};

    [[nodiscard]] position find(std::string_view heading) const { return find_heading(headings, heading); }

    [[nodiscard]] std::vector<std::pair<statistic, std::size_t>> find_figures() const {
        // In the order of the enumeration. The two "Zero Count"s with a sign count the elements below and above zero.
        constexpr std::array known{"Max Value",           "Min Value",           "Avg Value",         "L2Norm Value",
                                   "Negative Zero Count", "Positive Zero Count", "Zero Count",        "Count",
                                   "NaN Count",           "Negative Inf Count",  "Positive Inf Count"};
        std::vector<std::pair<statistic, std::size_t>> found;
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (const position at = find(known[i])) found.emplace_back(static_cast<statistic>(i), *at);
        }
        return found;
    }
};

/// "(2,3)", "(4096)" or "()"; also "-4096", which is what a spreadsheet makes of "(4096)".
inline bool parse_recorded_shape(std::string_view text, extents& shape) {
    if (text.starts_with('-')) {
        text.remove_prefix(1);
    } else if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) {
        text = trim(text.substr(1, text.size() - 2));
    } else if (text.empty()) {
        return false;
    }
    shape.reserve(text.empty() ? 0 : static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) + 1);
    while (!text.empty()) {
        const std::size_t end = (std::min)(text.find(','), text.size());
        const auto extent = parse_integer(text.substr(0, end));
        if (!extent || *extent < 0) return false;
        shape.push_back(*extent);
        text.remove_prefix((std::min)(end + 1, text.size()));
    }
    return true;
}

class statistic_csv {
public:
    /// Throws if the file cannot be read or has no header.
    explicit statistic_csv(const std::string& path) : path_(path), csv_(open(path)), columns_{read_header()} {
        const auto require = [&](const statistic_columns::position& at, const char* heading) {
            if (!at) throw error(csv_.where(), "the header has no column " + in_quotes(heading));
        };
        require(columns_.io, "IO");
        require(columns_.slot, "Slot");
        require(columns_.shape, "Shape");
    }

    /// A damaged row is an entry that cannot be read if it still says which tensor it is, and else unreadable.
    void add_to(timed_listing& found) && {
        reserve_in(found);
        bool first_nameless = true;
        for (bool more = true; more;) {
            std::size_t line = csv_.line_number();
            try {
                while ((more = csv_.next())) {
                    line = csv_.line_number();
                    add_row(found);
                }
            } catch (const error& problem) {
                more = csv_.line_number() != line || problem.where().line == line;  // Else the file itself failed.
                found.unreadable.push_back(
                    {path_.substr(path_.rfind('/') + 1) + ":" + std::to_string(problem.where().line), problem.what()});
                if (std::exchange(first_nameless, false)) found.unreadable.back().may_hold = any_name;
            }
        }
        if (comma_lost_at_ != 0 && !ends_its_last_line())
            spoil(found.entries.back(), error({path_, comma_lost_at_}, "the file is cut short within this row"));
    }

private:
    static constexpr int printed_digits = 6;
    static constexpr std::string_view input = "input";
    static constexpr std::string_view output = "output";

    static csv_reader open(const std::string& path) {
        if (!file::open_named(path).status().regular) throw error({path}, "not a regular file");
        csv_reader csv{text_reader(path_from_text(path))};
        csv.keep_records_to_one_line();
        return csv;
    }

    static bool is_header(const csv_reader::record& cells) { return find_heading(cells, "Op Name").has_value(); }

    std::vector<std::string> read_header() {
        auto headings = csv_.find_header(is_header);
        if (!headings) {
            throw error({path_}, csv_.line_number() == 0 ? "the file is empty"
                                                         : "expected MindSpore's header, with a column \"Op Name\"");
        }
        while (headings->back().empty()) headings->pop_back();
        return std::move(*headings);
    }

    /// Growing a million entries by doubling would copy them all; memory that stays unused costs nothing.
    void reserve_in(timed_listing& found) const {
        constexpr std::uint64_t short_row = 72;
        constexpr std::uint64_t most_reserved = 1 << 21;
        const std::uint64_t rows = (std::min)(file::open_named(path_).status().size / short_row, most_reserved);
        if (found.entries.empty()) found.reserve(static_cast<std::size_t>(rows));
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

    void add_row(timed_listing& found) {
        comma_lost_at_ = 0;
        const std::string_view shape = whole_shape();
        const std::string_view io = cell(columns_.io);
        const bool is_input = equal_ignoring_case(io, input);
        const std::string_view slot = cell(columns_.slot);
        if ((!is_input && !equal_ignoring_case(io, output)) || !all_digits(slot)) {
            if (is_header(csv_.cells())) return;  // Files joined end to end.
            check_cell_count();
            if (all_digits(slot)) reject(columns_.io, "input or output");
            reject(columns_.slot, "a whole number");
        }
        const mindspore_name name{.op_name = cell(columns_.name), .io = is_input ? input : output, .slot = slot};
        if (name.op_name.empty()) reject(columns_.name, "a name");
        const bool timed = read_timestamp();
        dump_entry& entry = found.add(timestamp_);
        name.describe(entry);
        entry.site.append(cell(columns_.task)).push_back('.');
        entry.site.append(cell(columns_.stream));
        try {
            if (!timed && columns_.timestamp) reject(columns_.timestamp, "a number");
            recorded_statistics& record = new_record();
            read_record(shape, record);
            entry.statistics = {block_, &record};
            note_closing_comma();
        } catch (const error& problem) {
            spoil(entry, problem);
        }
    }

    static void spoil(dump_entry& entry, const error& problem) {
        entry.statistics.reset();
        entry.read = [problem]() -> tensor { throw error(problem); };
    }

    /// A row that is cut within its last number has all its cells, but not the comma that ended the row before.
    void note_closing_comma() noexcept {
        const bool has_comma = csv_.cells().size() - shape_commas_ > columns_.headings.size();
        if (std::exchange(had_comma_, has_comma) && !has_comma) comma_lost_at_ = csv_.line_number();
    }

    [[nodiscard]] bool ends_its_last_line() const {
        const file source = file::open_named(path_);
        char last = 0;
        source.read_at(source.status().size - 1, &last, 1);
        return last == '\n' || last == '\r' || last == 0;  // UTF-16 may end in a zero.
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
            if (!at || is_absent(cell(at))) continue;
            made.checksums.append(made.checksums.empty() ? "" : " ").append(lower_case(cell(at)));
        }
    }

    static bool is_absent(std::string_view text) noexcept {
        return text.empty() || equal_ignoring_case(text, "null") || equal_ignoring_case(text, "n/a");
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
    std::size_t comma_lost_at_ = 0;  // Its line, if it lacks the closing comma of the row before.
    std::string type_name_;
    std::optional<dtype> type_;
};

}  // namespace assay::inline ASSAY_ABI::detail
