// Fuzz targets for text, CSV, JSON, YAML, workbooks and patterns.
#include <assay/io/detail/json/yaml_reader.hpp>
#include <assay/io/detail/table/csv_reader.hpp>
#include <assay/io/detail/table/xlsx_reader.hpp>
#include <assay/io/detail/text/date_text.hpp>
#include <assay/io/pattern.hpp>
#include <assay/io/report_reader.hpp>

#include <fuzz/target.hpp>
#include <zlib.h>

#include <array>

namespace io_fuzz {
namespace {

using namespace assay::detail;
using fuzz::require;

auto text_of(std::string_view bytes) { return assay::text_reader::from_bytes(bytes, "input"); }

void check_decoding(std::string_view bytes) {
    std::string whole;
    text_decoder().decode(bytes, true, whole);
    for (std::string_view rest = whole; !rest.empty(); rest.remove_prefix(first_code_point(rest).size)) {
        require(first_code_point(rest).valid && rest[0] != '\r', "decoded text is UTF-8 with LF line ends");
    }

    // The first piece is what tells the encoding.
    std::string pieced;
    text_decoder decoder;
    for (std::size_t size = 64; !bytes.empty(); size = 1 + bytes.size() % 7) {
        const std::string_view piece = bytes.substr(0, size);
        bytes.remove_prefix(piece.size());
        decoder.passes_unchanged(piece) ? void(pieced += piece) : decoder.decode(piece, bytes.empty(), pieced);
    }
    require(pieced == whole, "text does not depend on where its pieces end");
}

void check_cell(std::string_view cell) {
    if (const auto real = parse_real(cell)) {
        const double again = parse_real(exact_text(*real)).value_or(0);
        require(bits_of(again) == bits_of(*real) || same_nonfinite(again, *real), "a number survives as text");
        serial_date_text(*real, cell.size() % 2 == 0);
    }
    if (const auto integer = parse_integer(cell)) {
        require(parse_real(cell) == static_cast<double>(*integer), "an integer is also a real");
    }
    if (const auto date = as_iso_date(cell)) require(starts_with_iso_date(*date), "a date comes out in ISO form");
    if (is_unix_time(cell)) require(starts_with_iso_date(unix_time_text(cell)), "a Unix time is a date");
}

void fuzz_csv(std::string_view bytes) {
    check_decoding(bytes);
    auto text = text_of(bytes);
    text.drop_terminal_codes();
    while (const auto line = text.next_line()) require(!contains(*line, "\x1B"), "no terminal code is left");
    csv_reader table(text_of(bytes));
    if (bytes.size() % 4 == 0) table.keep_records_to_one_line();
    table.find_header([](const auto& cells) { return cells.size() > 1 || find_heading(cells, "Op Name"); });
    std::vector<std::string> first_column;
    while (table.next()) {
        for (const std::string_view cell : table.cells()) {
            check_cell(cell);
            fuzz::accepted([&] { return table.number(cell); });
        }
        const std::string_view a = first_column.emplace_back(table.cells().front());
        const std::string_view b = table.cells().back();
        require((natural_less(a, b) != natural_less(b, a)) == (a != b), "only equal names tie");
    }
    respell_dates(first_column);
}

void fuzz_json(std::string_view bytes) {
    const bool well_formed = fuzz::accepted([&] { read_json(text_of(bytes)); });
    assay::report_reader reader(text_of(bytes));
    while (const auto row = reader.next()) {
        require(row->cells.size() == reader.header().columns.size(), "a row has a cell for each column");
    }
    reader.finish();
    require(well_formed, "a report is JSON");
}

/// A zip of a workbook's parts, stored. Form feeds separate them in `parts`.
std::string packed_workbook(std::string_view parts) {
    constexpr std::array<std::string_view, 6> names{"xl/sheet.xml",    "xl/sharedStrings.xml",       "xl/styles.xml",
                                                    "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels"};
    const auto number = [](std::size_t value, std::size_t size) {
        std::string bytes;
        for (; bytes.size() < size; value >>= 8U) bytes += static_cast<char>(value);
        return bytes;
    };
    const std::vector<std::string_view> contents = split(parts, '\f');
    const std::size_t count = std::min(contents.size(), names.size());
    std::string members;
    std::string directory;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t size = contents[i].size();
        const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(contents[i].data()), size);
        const std::string facts =
            concat({number(20, 10), number(crc, 4), number(size, 4), number(size, 4), number(names[i].size(), 4)});
        directory += concat({"PK\1\2", number(20, 2), facts, number(0, 10), number(members.size(), 4), names[i]});
        members += concat({"PK\3\4", facts, names[i], contents[i]});
    }
    return concat({members, directory, "PK\5\6", number(0, 4), number(count, 2), number(count, 2),
                   number(directory.size(), 4), number(members.size(), 6)});
}

void fuzz_xlsx(std::string_view bytes) {
    const xlsx_reader book(fuzz::file("a.xlsx", bytes.starts_with("PK") ? std::string(bytes) : packed_workbook(bytes)));
    fuzz::accepted([&] { return book.find_sheet("times"); });
    std::size_t previous_row = 0;
    book.for_each_row(book.find_sheet(""), [&](std::size_t number, std::span<const table_cell> cells) {
        require(std::exchange(previous_row, number) < number, "rows come from the top");
        for (std::size_t i = 0; i < cells.size(); ++i) {
            require(!trim(cells[i].text).empty(), "blank cells are left out");
            require(i == 0 || cells[i - 1].column < cells[i].column, "cells come from the left");
        }
    });
}

/// Three lines: a pattern, a text and a replacement.
void check_pattern(std::string_view bytes) {
    std::vector<std::string_view> lines = split(bytes.substr(0, 200), '\n');
    lines.resize(3);
    const std::string_view text = lines[1].substr(0, 40);  // A longer one only makes runaway patterns slow to stop.
    const assay::pattern compiled(lines[0]);
    const std::string needed = required_text(lines[0]);
    const auto found = compiled.search(text);
    if (!found) return;
    require(contains(text, needed), "a text that matches holds the pattern's required text");
    require(found->position() + found->length() <= text.size(), "a match lies in its text");
    for (const std::string& name : compiled.group_names()) {
        require(found->group(name).value_or("").size() <= text.size(), "a group lies in its text");
    }
    if (const auto all = compiled.full_match(text))
        require(all->position() + all->length() == text.size(), "a full match ends last");
    fuzz::accepted([&] { return compiled.replace(text, lines[2]); });
}

void fuzz_pattern(std::string_view bytes) {
    if (bytes.starts_with('/')) return check_pattern(bytes.substr(1));
    read_yaml(text_of(bytes));
}

const fuzz::target csv_target("csv", fuzz_csv);
const fuzz::target json_target("json", fuzz_json);
const fuzz::target xlsx_target("xlsx", fuzz_xlsx);
const fuzz::target pattern_target("pattern", fuzz_pattern);

}  // namespace
}  // namespace io_fuzz
