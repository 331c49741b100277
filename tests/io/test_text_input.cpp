#include <assay/io/csv_reader.hpp>
#include <assay/io/json_reader.hpp>
#include <assay/io/text_reader.hpp>

#include "support/support.hpp"

#include <cmath>

namespace {

using text_lines = std::vector<std::string>;

text_lines lines_in(assay::text_reader reader) {
    text_lines lines;
    while (const auto line = reader.next_line()) lines.emplace_back(*line);
    return lines;
}

std::string as_utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

assay::detail::csv_reader csv_from(std::string_view text) {
    return assay::detail::csv_reader(assay::text_reader::from_bytes(text, "t.csv"));
}

assay::detail::json_value json_from(std::string_view text) {
    return assay::detail::read_json(assay::text_reader::from_bytes(text, "t.json"));
}

}  // namespace

TEST_CASE("every encoding and line end gives the same lines") {
    const text_lines expected{"one", "", "caf\xC3\xA9 \xE2\x82\xAC"};
    for (const std::string& bytes :
         text_lines{"one\n\ncaf\xC3\xA9 \xE2\x82\xAC", "\xEF\xBB\xBFone\r\n\r\ncaf\xC3\xA9 \xE2\x82\xAC\r\n",
                    "one\r\rcaf\xE9 \x80\r", as_utf16(u"\uFEFFone\r\n\r\ncaf\u00E9 \u20AC", false),
                    as_utf16(u"\uFEFFone\n\ncaf\u00E9 \u20AC\n", true), as_utf16(u"one\n\ncaf\u00E9 \u20AC", false)}) {
        CHECK(lines_in(assay::text_reader::from_bytes(bytes, "t")) == expected);
    }
}

TEST_CASE("characters and line ends that straddle a read stay whole") {
    const support::scratch_folder folder;
    for (std::size_t lead = 65'526; lead < 65'538; ++lead) {
        const std::string padding(lead, 'x');
        const text_lines expected{padding + "\xF0\x9F\x99\x82", "end"};
        CHECK(lines_in(assay::text_reader(folder.write("t", padding + "\xF0\x9F\x99\x82\r\nend"))) == expected);
        CHECK(lines_in(assay::text_reader(
                  folder.write("t", as_utf16(std::u16string(lead, u'x') + u"\U0001F642\r\nend", true)))) == expected);
    }
}

TEST_CASE("blocks are whole lines, and add up to the file") {
    const support::scratch_folder folder;
    std::string whole;
    for (int i = 0; i < 30'000; ++i) whole += "line " + std::to_string(i) + "\n";
    assay::text_reader reader(folder.write("t", whole));
    std::string joined;
    for (std::string_view block; !(block = reader.next_block()).empty(); joined += block) CHECK(block.back() == '\n');
    CHECK(joined == whole);
}

TEST_CASE("CSV cells may hold delimiters, quotes and line ends, and empty ones stay empty") {
    auto reader = csv_from("a,\"b,\"\"c\"\"\n\",,d\n\n,,\n128,,7");
    REQUIRE(reader.next());
    CHECK(reader.cells() == std::vector<std::string_view>{"a", "b,\"c\"\n", "", "d"});
    REQUIRE(reader.next());
    CHECK(reader.cells() == std::vector<std::string_view>{"128", "", "7"});
    CHECK(reader.line_number() == 5);
    CHECK_FALSE(reader.next());
    CHECK_CONTAINS(support::error_of([] { csv_from("\n\"open,1\n2").next(); }), "t.csv:2: a quoted cell never closes");
}

TEST_CASE("a spreadsheet's title, delimiter and decimal comma are understood") {
    for (const char* text :
         {"Results, May\n\nOp Name;Max\nx;1,5\ny;2,5", "sep=|\nop_name|MAX\nx|1.5", "Op Name\tMax\nx\t1,5\n"}) {
        auto reader = csv_from(text);
        REQUIRE(
            reader.find_header([](const auto& cells) { return assay::detail::find_heading(cells, "op name") == 0U; }));
        REQUIRE(reader.next());
        CHECK(reader.number(reader.cells().at(1)) == 1.5);
    }
    CHECK_CONTAINS(support::error_of([] { (void)csv_from("a,b").number("1,234"); }),
                   "decimal comma or a thousands separator");
}

TEST_CASE("JSON numbers are exact, and Python's non-finite words are numbers") {
    const auto read = json_from(
        "{\"a\": [123.45678901234567, NaN,-Infinity, null],\n \"b\": \"NaN \\\" }\", \"c\": 9007199254740993}");
    const auto& list = read.at("a").as_array();
    CHECK(list[0].as_real() == 123.45678901234567);
    CHECK(std::isnan(list[1].as_real()));
    CHECK(list[2].as_real() == -HUGE_VAL);
    CHECK(list[3].is(assay::detail::json_kind::null));
    CHECK(read.at("b").as_string() == "NaN \" }");
    CHECK(read.at("c").as_integer() == 9007199254740993);
    CHECK(support::error_of([&] {
              (void)read.at("b").as_integer();
          }).starts_with("t.json:2: expected a whole number for \"b\""));
}

TEST_CASE("bad JSON is an error with its line") {
    CHECK_CONTAINS(support::error_of([] { json_from("{\n\"a\": oops}"); }), "t.json:2: not valid JSON");
    CHECK_CONTAINS(support::error_of([] { json_from("{\"a\": [1,\n2"); }), "t.json:2: the JSON ends early");
    CHECK_CONTAINS(support::error_of([] { json_from("{} {}"); }), "not valid JSON");
    CHECK_CONTAINS(support::error_of([] { json_from(""); }), "the file is empty");
    CHECK_CONTAINS(support::error_of([] { json_from(std::string(100'000, '[')); }), "nested deeper than the limit");
}
