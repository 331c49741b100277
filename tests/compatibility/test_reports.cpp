#include <assay/core/attachment.hpp>
#include <assay/core/error.hpp>
#include <assay/core/progress.hpp>
#include <assay/core/report.hpp>
#include <assay/core/value.hpp>
#include <assay/core/version.hpp>
#include <assay/core/writer.hpp>
#include <assay/io/mapped_reads.hpp>
#include <assay/io/output.hpp>
#include <assay/io/pattern.hpp>
#include <assay/io/report_reader.hpp>
#include <assay/io/text_reader.hpp>
#include <assay/write/chart_options.hpp>
#include <assay/write/compose.hpp>
#include <assay/write/csv.hpp>
#include <assay/write/html.hpp>
#include <assay/write/html_options.hpp>
#include <assay/write/json.hpp>
#include <assay/write/junit.hpp>
#include <assay/write/markdown.hpp>
#include <assay/write/png.hpp>
#include <assay/write/pretty.hpp>
#include <assay/write/sort_key.hpp>
#include <assay/write/sorted_by.hpp>
#include <assay/write/svg.hpp>
#include <assay/write/xlsx.hpp>

#include "release.hpp"

namespace {

STARTS_WITH_MEMBERS(series, x.values, x.marks, x.unit);
STARTS_WITH_MEMBERS(grid, x.columns, x.values, x.row_label, x.column_label, x.rows_per_cell, x.columns_per_cell);
STARTS_WITH_MEMBERS(histogram, x.labels, x.counts);
STARTS_WITH_MEMBERS(annotated_line, x.label, x.text, x.mark);
STARTS_WITH_MEMBERS(annotated_text, x.lines, x.listing);
STARTS_WITH_MEMBERS(attachment, x.title, x.content);
STARTS_WITH_MEMBERS(location, x.file, x.line);
STARTS_WITH_MEMBERS(column, x.name, x.type, x.unit, x.role);
STARTS_WITH_MEMBERS(tag, x.name, x.value);
STARTS_WITH_MEMBERS(field, x.name, x.value);
STARTS_WITH_MEMBERS(shard, x.index, x.count);
STARTS_WITH_MEMBERS(axis, x.name, x.labels);
STARTS_WITH_MEMBERS(report_header, x.job, x.columns, x.tags, x.settings, x.shard, x.axis);
STARTS_WITH_MEMBERS(row, x.name, x.verdict, x.message, x.cells, x.attachments);
STARTS_WITH_MEMBERS(highlight, x.title, x.row);
STARTS_WITH_MEMBERS(summary, x.passed, x.failed, x.skipped, x.errors, x.fields, x.notes, x.warnings, x.highlight,
                    x.attachments);
STARTS_WITH_MEMBERS(report, x.header, x.rows, x.summary);
STARTS_WITH_MEMBERS(atomic_file_options, x.append);
STARTS_WITH_MEMBERS(live_file_options, x.append, x.rows_per_batch);
STARTS_WITH_MEMBERS(chart_options, x.title, x.width, x.height, x.x_title, x.y_title, x.max_series, x.panel_spread);
STARTS_WITH_MEMBERS(error_plot_columns, x.error, x.limit, x.groups);
STARTS_WITH_MEMBERS(ratio_plot_columns, x.ratio, x.low, x.high);
STARTS_WITH_MEMBERS(html_options, x.max_rows, x.max_drawn_rows, x.error_plot, x.ratio_plot);
STARTS_WITH_MEMBERS(markdown_options, x.all, x.max_rows, x.max_bytes);
STARTS_WITH_MEMBERS(pretty_options, x.all, x.color, x.warnings, x.width, x.height);
STARTS_WITH_MEMBERS(sort_key, x.column, x.descending);
STARTS_WITH_MEMBERS(xlsx_options, x.max_rows_per_sheet);

static_assert(std::is_same_v<assay::ASSAY_ABI::row, assay::row> && sizeof(ASSAY_VERSION) > 1);
static_assert(to_string(assay::verdict::skip) == "skip" && assay::is_failure(assay::verdict::error));
static_assert(std::is_same_v<decltype(assay::enable_mapped_reads()), void>);
static_assert(std::is_constructible_v<assay::progress_callback, void (*)(std::size_t, std::size_t)>);

struct name_lister {
    std::string names;
    void begin(const assay::report_header&) { names += '('; }
    void write(const assay::row& next) { names += next.name; }
    void end(const assay::summary&) { names += ')'; }
};
static_assert(assay::report_writer<name_lister> && !assay::report_writer<int>);

assay::report every_kind_of_content() {
    using enum assay::column_type;
    using role = assay::column_role;
    using mark = assay::line_mark;
    const assay::annotated_text lines{
        {{"1", "a", mark::none}, {"2", "b", mark::good}, {"3", "c", mark::bad}, {"4", "d", mark::muted}}, false};
    const assay::row slow{
        .name = "slow",
        .verdict = assay::verdict::fail,
        .message = "too slow",
        .cells = {true, 8, 2.5, "x", std::vector<std::int64_t>{2, 3}, std::vector{0.5}, release::texts{"y"}},
        .attachments = {{"times", assay::series{{1, 2}, {1}, "s"}},
                        {"map", assay::grid{2, {1, 2}, "down", "across", 3, 4}},
                        {"spread", assay::histogram{{"low"}, {7}}},
                        {"log", lines}}};
    return {.header = {.job = "mine",
                       .columns = {{"ok", boolean},
                                   {"m", integer, "", role::key},
                                   {"time", real, "ms", role::duration},
                                   {"note", text, "", role::headline},
                                   {"shape", integers, "", role::detail},
                                   {"samples", reals},
                                   {"labels", texts}},
                       .tags = {{"run", "nightly"}},
                       .settings = {{"limit", 2}},
                       .shard = assay::shard{1, 2},
                       .axis = {"day", {"mon", "tue"}}},
            .rows = {slow, {"fast", assay::verdict::pass, "", {false, 4, 1.5, {}, {}, {}, {}}}},
            .summary = {.passed = 1,
                        .failed = 1,
                        .fields = {{"worst", "slow"}},
                        .notes = {"a note"},
                        .warnings = {"a doubt"},
                        .highlight = assay::highlight{"Slowest", slow},
                        .attachments = {{"all", lines}}}};
}

template <class Writer, class... Options>
std::string written_by(const Options&... options) {
    std::ostringstream text;
    Writer first(text, options...);
    assay::write_report(every_kind_of_content(), Writer(std::move(first)));
    return text.str();
}

}  // namespace

TEST_CASE("values, counts and errors") {
    const assay::value shape = std::vector<std::int64_t>{2, 3};
    CHECK(to_string(shape) == "[2, 3]");
    CHECK(shape.get_if<std::vector<std::int64_t>>()->back() == 3);
    CHECK(assay::value(std::optional(3U)).number() == 3.0);
    CHECK(assay::value(std::string_view("a")) == assay::value(std::string("a")));
    CHECK(assay::value().visit([]<class Held>(const Held&) { return std::is_same_v<Held, std::monostate>; }));
    CHECK_FALSE(assay::find_field({{"a", 1}}, "b").known());

    assay::summary totals;
    for (const auto each : {assay::verdict::pass, assay::verdict::skip, assay::verdict::fail}) totals.count(each);
    CHECK(totals.total() == 3);
    CHECK(totals.outcome() == assay::verdict::fail);
    CHECK_CONTAINS(to_string(totals), "1 failed");

    const assay::error problem({"run.log", 12}, "cut short");
    CHECK(problem.where() == assay::location{"run.log", 12});
    CHECK(static_cast<const std::runtime_error&>(problem).what() == std::string("run.log:12: cut short"));
    CHECK(assay::error("no place").where().file.empty());
}

TEST_CASE("a report survives JSON") {
    const support::scratch_folder folder;
    const assay::report made = every_kind_of_content();
    assay::write_report(made, assay::json_writer(assay::output::atomic_file(folder / "r.json")));
    assay::report kept;
    CHECK(assay::read_report(folder / "r.json", kept) == made.summary);
    CHECK(kept.header == made.header);
    CHECK(kept.rows == made.rows);
    CHECK(kept.cell(1, "time") == assay::value(1.5));
    CHECK(kept.rows[0].cell(kept.header.find_column("m").value_or(0)) == assay::value(8));

    assay::report_reader reader(release::stored("bench.json"));
    CHECK(reader.header().job == "bench");
    CHECK(reader.next().value_or(assay::row{}).name == "sort");
    CHECK(reader.finish().total() == 2);
    CHECK(assay::report_reader(assay::text_reader(release::stored("trend.json"))).header().axis.labels.size() == 12);
}

TEST_CASE("each writer takes a stream, with and without its options") {
    CHECK_CONTAINS(written_by<assay::csv_writer>(), "nightly,slow,fail,too slow,true,8,2.5,x,");
    CHECK_CONTAINS(written_by<assay::junit_writer>(), R"(tests="2" failures="1")");
    CHECK_CONTAINS(written_by<assay::pretty_writer>(), "a doubt");
    CHECK_CONTAINS(written_by<assay::pretty_writer>(assay::pretty_options{.color = true}), "\x1B[");
    CHECK_CONTAINS(written_by<assay::markdown_writer>(), "too slow");
    CHECK_CONTAINS(written_by<assay::markdown_writer>(assay::markdown_options{.all = true, .max_rows = 1}), "fast");
    CHECK_CONTAINS(written_by<assay::html_writer>(), "too slow");
    CHECK_CONTAINS(written_by<assay::html_writer>(assay::html_options{.error_plot = {.error = "time"}}), "</html>");
    CHECK_CONTAINS(written_by<assay::svg_writer>(), "</svg>");
    const assay::chart_options titled{.title = "Nightly", .width = 400, .height = 300};
    CHECK_CONTAINS(written_by<assay::svg_writer>(titled), "Nightly");
    CHECK(written_by<assay::png_writer>(titled).starts_with("\x89PNG"));
    CHECK(written_by<assay::xlsx_writer>(assay::xlsx_options{.max_rows_per_sheet = 1}).starts_with("PK"));
    static_assert(std::is_constructible_v<assay::png_writer, assay::output>);
    static_assert(std::is_constructible_v<assay::xlsx_writer, assay::output>);
}

TEST_CASE("writers compose") {
    name_lister failed;
    name_lister sorted;
    assay::report labelled;
    assay::fan_out all(assay::only_failed(assay::writer_ref{failed}),
                       assay::sorted_by(assay::writer_ref(sorted), {{.column = "time", .descending = false}}));
    all.add(assay::any_writer(assay::tagged<assay::writer_ref>(labelled, {{"run", "weekly"}})));
    assay::write_report(every_kind_of_content(), all);
    CHECK(failed.names == "(slow)");
    CHECK(sorted.names == "(fastslow)");
    CHECK(labelled.header.tags == std::vector<assay::tag>{{"run", "weekly"}});
}

TEST_CASE("files are written atomically or live") {
    const support::scratch_folder folder;
    const std::filesystem::path path = folder.write("out.txt", "a");
    assay::output whole = assay::output::atomic_file(path, {.append = true});
    whole.write("b");
    whole.flush();
    CHECK(support::content_of(path) == "a");
    CHECK(whole.name() == path.string());
    whole.close();

    assay::output live = assay::output::live_file(path, {.append = true, .rows_per_batch = 1});
    CHECK(live.is_live());
    live.write("c");
    CHECK(live.checkpoint("."));
    CHECK(support::content_of(path) == "abc.");
    live.write("d");
    CHECK(live.checkpoint());
    live.close();
    CHECK(support::content_of(path) == "abcd");
    CHECK(assay::output::live_file(folder / "new.txt").is_live());
}

TEST_CASE("text is read by lines, and searched") {
    assay::text_reader log = assay::text_reader::from_bytes("a=1 b=22\r\nlast", "run.log");
    CHECK(log.peek(3) == "a=1");
    const std::string line(log.next_line().value_or(""));
    CHECK(log.line_was_ended());
    CHECK(log.line_number() == 1);
    CHECK(log.where() == assay::location{log.name(), 1});

    const assay::pattern pair(R"((?P<key>\w)=(\d+))", {"rules", 3});
    CHECK(pair.source().size() == 17);
    CHECK(pair.origin().line == 3);
    CHECK(pair.group_count() == 2);
    CHECK(pair.group_names() == release::texts{"key"});
    CHECK(pair.search(line).has_value());
    CHECK_FALSE(pair.search(line, 5).has_value());
    CHECK_FALSE(pair.full_match(line).has_value());
    CHECK(assay::pattern(R"(=(\d+))").replace(line, R"([\1])") == "a[1] b[22]");
    std::ostringstream seen;
    pair.for_each_match(line, [&](const assay::pattern_match& found) {
        seen << found.text() << ' ' << found.position() << found.length() << found.group("key").value_or("")
             << found.group(2).value_or("") << ';';
    });
    CHECK(seen.str() == "a=1 03a1;b=22 44b22;");
}
