#include "invocation.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace cli {
namespace {

/// Takes the progress bar off the screen before the report is printed.
struct bar_eraser {
    progress_bar* bar;

    void begin(const assay::report_header&) {}
    void write(const assay::row&) {}
    void end(const assay::summary&) const { bar->erase(); }
};

}  // namespace

assay::tag split_assignment(const std::string& flag, const std::string& text) {
    const std::size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos) {
        throw assay::error(flag + ": expected NAME=VALUE, found " + in_quotes(text));
    }
    return {text.substr(0, sign), text.substr(sign + 1)};
}

void invocation::declare(flag_set& declared) {
    declared.heading("Options of every command");
    declared.option("-o,--output,--output_path", "FILE", flags.outputs,
                    std::string("Also write the report here, repeatable. The ending picks the format: .csv, .xml "
                                "(JUnit), .json, .md, .xlsx, .html") +
                        (draws_charts_ ? "; charts: .svg, .png" : ""));
    declared.option("--format", "pretty|csv|junit|json|markdown", flags.format, "Of standard output (default: pretty)");
    declared.toggle("--compat", flags.compat, "Use the replaced program's columns, wording and file names");
    declared.choice("--only", {"failed"}, flags.only, "Write only failed and error rows; the counts stay true");
    declared.toggle("--all", flags.all, "List every row in the pretty and Markdown reports");
    declared.option("--tag", "NAME=VALUE", flags.tags, "Label the report, repeatable");
    declared.option("--threads", "N", flags.threads, "Threads to use (default: one a core)");
    declared.toggle("-q,--quiet", flags.quiet, "Print no pretty report, warning or progress");
    declared.choice("--color", {"auto", "always", "never"}, flags.color, "auto: on a terminal, unless NO_COLOR is set");
}

void invocation::add_format(assay::report_format own) { own_formats_.push_back(std::move(own)); }

void invocation::add_writer(assay::any_writer own) { destinations_.add("", std::move(own)); }

assay::report_formats invocation::formats() const {
    assay::pretty_options pretty{.all = flags.all, .color = colored(), .warnings = false};
    if (const auto size = terminal_size(standard_stream::output)) {
        pretty.width = size->columns;
        pretty.height = std::max(size->rows, pretty.height);
    }
    assay::report_formats all({.pretty = pretty, .markdown = {.all = flags.all}, .charts = draws_charts_});
    for (const assay::report_format& own : own_formats_) all.add(own);
    return all;
}

void invocation::open_destinations() {
    const assay::report_formats known = formats();
    assay::any_writer printed = known.open(flags.format.empty() ? "pretty" : flags.format, std::cout);
    for (const std::filesystem::path& path : flags.outputs) {
        guard_.writes_report(path);
        destinations_.add(path, known.open(path));
    }
    if (flags.quiet && flags.format.empty()) return;
    destinations_.add("standard output", assay::fan_out(bar_eraser{&bar_}, std::move(printed)));
}

assay::writer_ref invocation::writer() {
    std::vector<assay::tag> tags;
    tags.reserve(flags.tags.size());
    for (const std::string& text : flags.tags) tags.push_back(split_assignment("--tag", text));
    open_destinations();
    assay::any_writer chosen = assay::tagged(assay::writer_ref(destinations_), std::move(tags));
    if (!flags.only.empty()) chosen = assay::only_failed(std::move(chosen));
    return writer_.emplace(std::move(chosen));
}

void invocation::print_problems() {
    bar_.erase();
    for (const assay::error& problem : destinations_.problems()) print_diagnostic("error", problem.what());
}

assay::progress_callback invocation::progress() {
    const bool rows_reach_the_screen =
        !flags.format.empty() && flags.format != "pretty" && terminal_size(standard_stream::output);
    if (flags.quiet || rows_reach_the_screen) return {};
    return [this](std::size_t done, std::size_t total) { bar_.update(done, total); };
}

bool invocation::colored() const {
    if (flags.color != "auto") return flags.color == "always";
    const char* refused = std::getenv("NO_COLOR");
    return terminal_size(standard_stream::output) && (refused == nullptr || *refused == '\0');
}

}  // namespace cli
