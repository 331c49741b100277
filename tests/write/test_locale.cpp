#include <assay/write/csv.hpp>
#include <assay/write/html.hpp>
#include <assay/write/json.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/markdown.hpp>
#include <assay/write/png.hpp>
#include <assay/write/pretty.hpp>
#include <assay/write/svg.hpp>
#include <assay/write/xlsx.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"
#include "written.hpp"

#include <clocale>
#include <cstdlib>
#include <locale>

namespace {

constexpr const char* turkish_definition = "/usr/share/i18n/locales/tr_TR";

struct comma_and_points : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

std::vector<std::string> in_every_format(const assay::report& source) {
    const assay::chart_options tiny{.width = 400, .height = 240};
    return {support::written<assay::pretty_writer>(source),   support::written<assay::csv_writer>(source),
            support::written<assay::junit_writer>(source),    support::written<assay::json_writer>(source),
            support::written<assay::markdown_writer>(source), support::written<assay::xlsx_writer>(source),
            support::written<assay::html_writer>(source),     support::written<assay::svg_writer>(source, tiny),
            support::written<assay::png_writer>(source, tiny)};
}

}  // namespace

// Turkish has a decimal comma, points between thousands, and a capital I whose small letter is not i.
TEST_CASE("no format changes in a host that has chosen another locale" *
          doctest::skip(!std::filesystem::exists(turkish_definition) || support::lacks("xlsx") ||
                        support::lacks("png"))) {
    assay::report source = support::sample_report();
    source.rows[0].cells = {1'234'567, 1234.5};
    const std::vector<std::string> usual = in_every_format(source);

    const support::scratch_folder folder;
    REQUIRE(std::system(("localedef -i tr_TR -f ISO-8859-9 '" + (folder / "tr_TR").string() + "'").c_str()) == 0);
    ::setenv("LOCPATH", folder.path().c_str(), 1);
    const std::locale before = std::locale::global(std::locale(std::locale(), new comma_and_points));
    std::setlocale(LC_ALL, "tr_TR");
    const std::vector<std::string> turkish = in_every_format(source);
    const std::string decimal_sign = std::localeconv()->decimal_point;
    std::locale::global(before);
    std::setlocale(LC_ALL, "C");
    ::unsetenv("LOCPATH");

    CHECK(decimal_sign == ",");
    for (std::size_t format = 0; format < usual.size(); ++format) {
        CAPTURE(format);
        CHECK((turkish[format] == usual[format]));
    }
}
