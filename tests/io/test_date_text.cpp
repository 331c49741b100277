#include <assay/io/detail/text/date_text.hpp>

#include "support/support.hpp"

TEST_CASE("the usual spellings of a date give one ISO date") {
    for (const char* text :
         {"2024-03-07", "2024/3/7", "07.03.2024", "7 Mar 2024", "March 7, 2024", "07-Mar-24", "2024-03-07T00:00:00",
          "2024年3月7日", "Thursday, March 7, 2024", "2024/3/7 12:00 AM", "2024. 3. 7."}) {
        CHECK(assay::detail::as_iso_date(text).value_or(text) == "2024-03-07");
    }
    for (const char* text :
         {"2024-03-07T21:30:00", "07.03.2024 21:30", "7 Mar 2024 9:30:00 PM", "Thu Mar 7 21:30:00 UTC 2024"}) {
        CHECK(assay::detail::as_iso_date(text).value_or(text) == "2024-03-07 21:30:00");
    }
    CHECK(assay::detail::as_iso_date("2024/3/7 9:05").value() == "2024-03-07 09:05:00");
    for (const char* text : {"", "0307", "1.2.10", "2023-02-29", "4f2a9c1", "2024-03-07-rc1", "03/07/2024"}) {
        CHECK_FALSE(assay::detail::as_iso_date(text));
    }
}

TEST_CASE("the order of day and month is taken from the column, never guessed") {
    using texts = std::vector<std::string>;
    const auto respelled = [](texts column) {
        assay::detail::respell_dates(column);
        return column;
    };
    CHECK(respelled({"1/2/2024", "13/2/2024"}) == texts{"2024-02-01", "2024-02-13"});
    CHECK(respelled({"1/2/2024", "1/13/2024"}) == texts{"2024-01-02", "2024-01-13"});
    CHECK(respelled({"1/2/2024", "1/3/2024"}) == texts{"1/2/2024", "1/3/2024"});
}

TEST_CASE("a serial counts days as spreadsheets do") {
    using assay::detail::serial_date_text;
    CHECK(serial_date_text(59, false).value() == "1900-02-28");
    CHECK(serial_date_text(60, false).value() == "1900-02-29");
    CHECK(serial_date_text(61, false).value() == "1900-03-01");
    CHECK(serial_date_text(44197.75, false).value() == "2021-01-01 18:00:00");
    CHECK(serial_date_text(44196.9999999, false).value() == "2021-01-01");
    CHECK(serial_date_text(42735, true).value() == "2021-01-01");
    CHECK_FALSE(serial_date_text(1e300, false));
}
