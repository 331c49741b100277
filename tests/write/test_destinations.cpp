#include <assay/write/destinations.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"

namespace {

/// Throws on its call number `failing_call`, where begin() is number 0.
struct failing_writer {
    int failing_call = 0;
    std::string file{};

    void begin(const assay::report_header&) { step(); }
    void write(const assay::row&) { step(); }
    void end(const assay::summary&) { step(); }
    void step() {
        if (failing_call-- == 0) throw assay::error({file}, "no space");
    }
};

}  // namespace

TEST_CASE("destinations that fail do not cost the others their report, and each is named") {
    const assay::report source = support::sample_report();
    assay::report kept;
    assay::report_destinations all;
    all.add("the screen", failing_writer{1});
    all.add("the folder", failing_writer{2, "a.xlsx"});
    all.add("memory", assay::writer_ref(kept));
    CHECK(support::error_of([&] { assay::write_report(source, all); }) == "a.xlsx: no space");
    REQUIRE(all.problems().size() == 1);
    CHECK(all.problems()[0].where().file == "the screen");
    CHECK(kept.rows == source.rows);
    CHECK(kept.summary == source.summary);
}

TEST_CASE("a destination that cannot start stops the job at once") {
    assay::report_destinations all;
    all.add("first", failing_writer{0});
    all.add("second", failing_writer{9});
    CHECK(support::error_of([&] { all.begin({}); }) == "first: no space");
}

TEST_CASE("the job stops when its last destination fails") {
    assay::report_destinations all;
    all.add("first", failing_writer{1});
    all.add("second", failing_writer{2});
    all.begin({});
    all.write({});
    CHECK(support::error_of([&] { all.write({}); }) == "second: no space");
}
