#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/markdown_text.hpp>

#include "support/support.hpp"

#include <random>

namespace {

std::string as_markup(std::string_view text, bool in_attribute = false) {
    std::string out;
    assay::detail::append_markup(out, text, in_attribute);
    return out;
}

std::string as_json_string(std::string_view text) {
    std::string out;
    assay::detail::append_json_string(out, text);
    return out;
}

std::string as_csv_cell(std::string_view text) {
    std::string out;
    assay::detail::append_csv_cell(out, text);
    return out;
}

}  // namespace

TEST_CASE("markup cannot be opened or closed by text") {
    CHECK(as_markup("]]></b>&\"") == "]]&gt;&lt;/b&gt;&amp;\"");
    CHECK(as_markup("\"'\n", true) == "&#34;&#39;&#10;");
    CHECK(as_markup("\x1B[0m \xFF é") == "\\x1B[0m \\xFF é");
}

TEST_CASE("a JSON string escapes quotes and controls, and spells out bytes that are not UTF-8") {
    CHECK(as_json_string("a\"b\\\n\t") == R"("a\"b\\\n\u0009")");
    CHECK(as_json_string("é\xE9") == R"("é\\xE9")");
}

TEST_CASE("a CSV cell is quoted where needed, and is never a formula") {
    CHECK(as_csv_cell("plain") == "plain");
    CHECK(as_csv_cell("a,\"b\"") == R"("a,""b""")");
    CHECK(as_csv_cell("=cmd()") == "\"'=cmd()\"");
    CHECK(as_csv_cell("-1.5e3") == "-1.5e3");
    CHECK(assay::detail::without_formula_guard("'=cmd()") == "=cmd()");
    CHECK(assay::detail::without_formula_guard("'tis") == "'tis");
}

TEST_CASE("Markdown shows text as it is") {
    using assay::detail::markdown_text;
    CHECK(markdown_text("a|b `c` *d* [e](f) <b>&") == R"(a\|b \`c\` \*d\* \[e\](f) &lt;b&gt;&amp;)");
    CHECK(markdown_text("__init__ rel_l2") == R"(\_\_init\_\_ rel_l2)");
    CHECK(markdown_text("one\ntwo") == "one<br>two");
    CHECK(markdown_text("- item") == "\\- item");
    CHECK(markdown_text("12. item") == "12\\. item");
    CHECK(markdown_text("-0.5") == "-0.5");
    CHECK(markdown_text("@team bert@0307") == "@&#8203;team bert@0307");
    CHECK(assay::detail::markdown_code_block("```\n", "") == "````\n```\n````\n");
}

TEST_CASE("any bytes come out of every encoder as valid UTF-8 without an escape code") {
    std::mt19937 random(7);
    for (int i = 0; i < 300; ++i) {
        std::string text(random() % 24, ' ');
        for (char& c : text) c = static_cast<char>(random());
        for (const std::string& out :
             {as_markup(text), as_json_string(text), as_csv_cell(text), assay::detail::markdown_text(text)}) {
            REQUIRE(assay::detail::printable(out, "\t\n\r") == out);
        }
    }
}
