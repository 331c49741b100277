#include <assay/io/detail/json/json_reader.hpp>
#include <assay/io/detail/table/csv_reader.hpp>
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

TEST_CASE("terminal codes are dropped, also where one piece of a file ends within them") {
    const support::scratch_folder folder;
    const std::string codes = "\x1B[1;31ma\x1B]0;title\ab\x1B]8;;link\x1B\\c\x1B(Bd\x1B[3\ne";
    for (std::size_t lead = 65'536 - codes.size(); lead <= 65'536; ++lead) {
        assay::text_reader reader(folder.write("t", std::string(lead, 'x') + codes));
        if (lead % 2 == 0) reader.peek(1);
        reader.drop_terminal_codes();
        CHECK(lines_in(std::move(reader)) == std::vector<std::string>{std::string(lead, 'x') + "abcd", "e"});
    }
}

TEST_CASE("a last line without its end is told from one with it, in UTF-16 too") {
    for (const std::u16string_view text : {u"a\nb", u"a\nb\r\n"}) {
        auto reader = assay::text_reader::from_bytes(as_utf16(text, false), "t");
        reader.next_line();
        CHECK(reader.line_was_ended());
        reader.next_line();
        CHECK(reader.line_was_ended() == text.ends_with('\n'));
    }
}

TEST_CASE("files joined end to end lose all their BOMs") {
    CHECK(lines_in(assay::text_reader::from_bytes("\uFEFFx\r\n\uFEFFy\uFEFF", "t")) == text_lines{"x", "y\uFEFF"});
}

TEST_CASE("a file that is cut, lengthened or rewritten under its reader is an error, and then ends") {
    const support::scratch_folder folder;
    const auto problem_at_size = [&](std::size_t size) {
        const auto path = folder.write("t", std::string(200'000, '\n'));
        std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::seconds(5));
        assay::text_reader reader(path);
        reader.next_line();
        folder.write("t", std::string(size, '\n'));
        const std::string problem = support::error_of([&] {
            while (reader.next_line()) {
            }
        });
        return reader.next_line() ? "it went on" : problem;
    };
    CHECK_CONTAINS(problem_at_size(100'000), "t: the file was cut short while it was being read");
    CHECK_CONTAINS(problem_at_size(200'000), "t: the file changed while it was being read");
    CHECK_CONTAINS(problem_at_size(300'000), "t: the file changed while it was being read");
}

TEST_CASE("what is not text is named, not decoded") {
    const support::scratch_folder folder;
    const auto problem = [&](std::string_view bytes) {
        return support::error_of([&] { assay::detail::csv_reader(assay::text_reader(folder.write("t", bytes))); });
    };
    CHECK_CONTAINS(problem("\x1F\x8B\x08"), "t: the file is compressed");
    CHECK_CONTAINS(problem({"\xFF\xFE\0\0x\0\0\0", 8}), "UTF-32");
    CHECK_CONTAINS(problem("\xD0\xCF\x11\xE0"), "old .xls");
    CHECK_CONTAINS(problem("PK\3\4"), "save the table as CSV");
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

TEST_CASE("text that is only in part UTF-16 is refused") {
    const auto read = [](const std::string& bytes) {
        return support::error_of([&] { assay::text_reader::from_bytes(bytes, "a.log"); });
    };
    std::string wide;
    for (const char c : std::string_view("loss=nan\r\n")) wide += {c, '\0'};
    CHECK_CONTAINS(read("loss=0.5\n" + wide), "a.log: the text is partly UTF-16");
    CHECK_CONTAINS(read(wide + "loss=0.5\n"), "a.log: the text is partly UTF-16");
    CHECK(read(wide) == "(nothing was thrown)");
    CHECK(read("loss=0.5\n" + std::string(100, '\0')) == "(nothing was thrown)");
}

TEST_CASE("headings match in any letter case beyond ASCII, and across no-break spaces") {
    CHECK(assay::detail::same_heading("Größe", "GRÖßE"));
    CHECK(assay::detail::same_heading("Время", "ВРЕМЯ"));
    CHECK(assay::detail::same_heading("Max\u00A0Value", "max_value"));
    CHECK_FALSE(assay::detail::same_heading("a×b", "a÷b"));
}

TEST_CASE("with semicolons, 1.250 beside 980 is refused unless another cell shows the decimal mark") {
    const auto read = [](const char* text) {
        return support::error_of([&] {
            for (auto reader = csv_from(text); reader.next();) {
                for (const std::string_view cell : reader.cells()) static_cast<void>(reader.number(cell));
            }
        });
    };
    CHECK_CONTAINS(read("a;b\nx;980\ny;1.250\n"), ":3: \"1.250\" may hold a decimal point or a thousands separator");
    CHECK_CONTAINS(read("a;b\nx;1,250\ny;980\n"), ":2: \"1,250\" may hold a decimal comma");
    for (const char* text : {"a;b\nx;980\ny;1,250\nz;0,5\n", "a;b\n980;1,250\n", "a,b\nx,980\ny,1.250\n"}) {
        CHECK(read(text) == "(nothing was thrown)");
    }
}

TEST_CASE("a sep= line that names a quote, or a part of a number, is refused") {
    for (const char* text : {"sep=\"\n,\",\"2", "sep=.\na.b\n1.5"}) {
        CHECK_CONTAINS(support::error_of([&] { csv_from(text); }), "cannot part cells");
    }
}

TEST_CASE("a spreadsheet's title, delimiter and decimal comma are understood") {
    for (const char* text :
         {"Results, May\n\nOp Name;Max\nx;1,5\ny;2,5", "sep=|\nop_name|MAX\nx|1.5", "Op Name\tMax\nx\t1,5\n",
          "On a 5\" disk\nOp Name;Max\nx;1,5", "Results, May\nBuild 7, release\nOp Name;Max\nx;1,5\ny;2,5"}) {
        auto reader = csv_from(text);
        REQUIRE(
            reader.find_header([](const auto& cells) { return assay::detail::find_heading(cells, "op name") == 0U; }));
        REQUIRE(reader.next());
        CHECK(reader.number(reader.cells().at(1)) == 1.5);
    }
    CHECK_CONTAINS(support::error_of([] { (void)csv_from("a,b").number("1,234"); }),
                   "decimal comma or a thousands separator");
}

TEST_CASE("grouped digits are read where they can mean only one number") {
    for (const char* text : {"-1,234.5", "-1.234,5", "\u22121\u00A0234,5", "-1'234.5", "-1\u202F234,50"}) {
        CHECK(csv_from("a;b").number(text) == -1234.5);
    }
    for (const char* text : {"128,128,256", "1,23.5", "10.0.0.1", "1,2,3", "1234,567.5", ",", "--1", "+-1", "- 1"}) {
        CHECK_FALSE(csv_from("a;b").number(text));
    }
}

TEST_CASE("1.234 is refused in a file with decimal commas, and 1,234 in one with decimal points") {
    const auto problem = [](const char* text) {
        return support::error_of([&] {
            for (auto reader = csv_from(text); reader.next();) (void)reader.number(reader.cells().at(1));
        });
    };
    CHECK_CONTAINS(problem("a;987,5\nb;1.234"), "t.csv:2: \"1.234\" may hold a decimal point or a thousands");
    CHECK_CONTAINS(problem("a;1.234\nb;987,5"), "t.csv:1: \"1.234\" may hold");
    CHECK_CONTAINS(problem("a;1,234\nb;2.5"), "t.csv:1: \"1,234\" may hold a decimal comma");
    for (const char* text : {"a;1,234\nb;2,5", "a;1.234\nb;2.5", "a\t2,5\nb\t1,234", "a;0.234\nb;2,5"}) {
        CHECK(problem(text) == "(nothing was thrown)");
    }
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
