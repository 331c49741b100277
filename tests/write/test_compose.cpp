#include <assay/write/compose.hpp>

#include "support/sample_report.hpp"
#include "support/support.hpp"

namespace {

struct writer_on_a_full_disk {
    void begin(const assay::report_header&) {}
    void write(const assay::row&) {}
    void end(const assay::summary&) { throw assay::error("no space"); }
};

}  // namespace

TEST_CASE("a writer that cannot finish does not cost a later one its report") {
    const assay::report source = support::sample_report();
    assay::report kept;
    assay::fan_out both{writer_on_a_full_disk{}, assay::writer_ref(kept)};
    CHECK(support::error_of([&] { assay::write_report(source, both); }) == "no space");
    CHECK(kept.rows == source.rows);
    CHECK(kept.summary == source.summary);
}

TEST_CASE("only_failed passes on failures and errors, and the true counts") {
    assay::report kept;
    assay::write_report(support::sample_report(), assay::only_failed(assay::writer_ref(kept)));
    REQUIRE(kept.rows.size() == 2);
    CHECK(kept.rows[0].name == "second");
    CHECK(kept.rows[1].name == "fourth");
    CHECK(kept.summary.total() == 4);
}

TEST_CASE("an added tag takes the place of one of its name") {
    assay::report kept;
    const std::vector<assay::tag> tags{{"gpu", "h100"}, {"os", "linux"}};
    assay::write_report(support::sample_report(), assay::tagged(assay::writer_ref(kept), tags));
    CHECK(kept.header.tags == tags);
}
