#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/utf8.hpp>
#include <assay/core/value.hpp>

#include "support/support.hpp"

#include <cmath>
#include <cstdlib>
#include <locale>
#include <random>

TEST_CASE("any double reads back from its text, by strtod too") {
    using namespace assay::detail;
    std::mt19937_64 random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto number = std::bit_cast<double>(random());
        if (!std::isfinite(number)) continue;
        CHECK(std::strtod(exact_text(number).c_str(), nullptr) == number);
        CHECK(parse_real(exact_text(number)) == number);
    }
}

TEST_CASE("numbers are read whole or not at all") {
    using namespace assay::detail;
    CHECK(parse_real(" +2e-006 ") == 2e-6);
    CHECK(parse_real("-1e999") == -infinity);
    CHECK(parse_real("1e-999") == 0);
    CHECK(parse_real("1.#INF0000") == infinity);
    CHECK(std::isnan(parse_real("-1.#IND").value_or(0)));
    for (const char* text : {"", "1,5", "1.5s", "+-1", "1.#X", "0x10"}) CHECK_FALSE(parse_real(text));
    CHECK(parse_integer("+12") == 12);
    for (const char* text : {"", "1.0", "9223372036854775808"}) CHECK_FALSE(parse_integer(text));
}

TEST_CASE("numbers are read and written alike under a locale with decimal commas") {
    using namespace assay::detail;
    struct commas : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };
    const std::locale before = std::locale::global({std::locale::classic(), new commas});
    CHECK(parse_real("1.234") == 1.234);
    CHECK_FALSE(parse_real("1,5"));
    CHECK(fixed_text(1234.5, 1) == "1234.5");
    std::locale::global(before);
}

TEST_CASE("quoted text is cut between characters, and survives as a C string") {
    using assay::detail::in_quotes;
    CHECK(in_quotes(std::string(119, 'x') + "\u20AC") == '"' + std::string(119, 'x') + "...\"");
    CHECK(in_quotes({"a\0b", 3}) == R"("a\x00b")");
}

TEST_CASE("a share shows as 0% or 100% only when it is") {
    using namespace assay::detail;
    CHECK(percent_text(1.0 / 453120) == "0.000221%");
    CHECK(percent_text(0.99999) == "99.999%");
    CHECK(percent_text(1) == "100%");
    CHECK(counted(1234567, "row") == "1,234,567 rows");
}

TEST_CASE("natural order goes by the value of numbers, and is a strict order") {
    using assay::detail::natural_less;
    const std::vector<std::string> ordered{"", "a", "a01", "a1", "a1b", "a2", "a10", "a99999999999999999999999", "b"};
    for (std::size_t i = 0; i < ordered.size(); ++i) {
        for (std::size_t j = 0; j < ordered.size(); ++j) CHECK(natural_less(ordered[i], ordered[j]) == (i < j));
    }
}

TEST_CASE("control codes and broken UTF-8 are spelled out, and good text is kept") {
    using assay::detail::printable;
    CHECK(printable("caf\xC3\xA9 \xF0\x9F\x99\x82") == "caf\xC3\xA9 \xF0\x9F\x99\x82");
    CHECK(printable("\x1B[2J\xE9\xC0\xAF\xED\xA0\x80") == R"(\x1B[2J\xE9\xC0\xAF\xED\xA0\x80)");
    CHECK(printable("a\tb\n", "\n") == "a\\x09b\n");
}

TEST_CASE("a value keeps its kind") {
    CHECK(to_string(assay::value(std::vector<std::int64_t>{2, 3})) == "[2, 3]");
    CHECK(to_string(assay::value("text")) == "text");
    CHECK(assay::value(std::size_t{7}).number() == 7);
    CHECK(assay::value(std::uint64_t{1} << 63) == assay::value(0x1p63));
    CHECK_FALSE(assay::value(std::optional<double>()).known());
    CHECK(assay::value(1) != assay::value(1.0));
}
