#include <assay/core/strings.hpp>

#include "invocation.hpp"

#include <cstdlib>
#include <iostream>
#include <set>

namespace cli {
namespace {

std::string choices(const std::vector<format>& formats, std::string format::*member) {
    std::set<std::string> distinct;
    for (const format& each : formats) distinct.insert(each.*member);
    distinct.erase("");
    return assay::detail::join(distinct, ", ");
}

assay::any_writer open_file(const std::vector<format>& formats, const std::filesystem::path& path) {
    for (const format& each : formats) {
        if (!each.ending.empty() && assay::detail::ends_with_ignoring_case(path.native(), each.ending)) {
            return each.make(assay::output::atomic_file(path));
        }
    }
    throw assay::error({path}, "the ending picks the format, and must be one of " + choices(formats, &format::ending));
}

/// Also for a file that does not exist yet.
std::filesystem::path resolved(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::path found =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
    return problem ? path : found;
}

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
        throw assay::error(flag + ": expected NAME=VALUE, found " + assay::detail::in_quotes(text));
    }
    return {text.substr(0, sign), text.substr(sign + 1)};
}

void invocation::declare(flag_set& declared) {
    declared.heading("Options of every command");
    declared.option("-o,--output,--output_path", "FILE", flags.outputs,
                    "Also write the report here, repeatable: .csv .xml .json .md .xlsx .html .svg .png");
    declared.option("--format", "FORMAT", flags.format,
                    "Standard output: pretty (default), csv, junit, json, markdown");
    declared.toggle("--compat", flags.compat, "Use the replaced program's columns, wording and file names");
    declared.choice("--only", {"failed"}, flags.only, "Write only failed and error rows; the counts stay true");
    declared.toggle("--all", flags.all, "List every row in the pretty report");
    declared.option("--tag", "NAME=VALUE", flags.tags, "Label the report, repeatable");
    declared.option("--threads", "N", flags.threads, "Threads to use (default: one a core)");
    declared.toggle("-q,--quiet", flags.quiet, "Print no pretty report, warning or progress");
    declared.choice("--color", {"auto", "always", "never"}, flags.color, "auto: on a terminal, unless NO_COLOR is set");
}

void invocation::reads(const std::filesystem::path& input) const {
    for (const std::filesystem::path& path : flags.outputs) {
        std::error_code absent;
        if (std::filesystem::equivalent(path, input, absent) || resolved(path) == resolved(input)) {
            throw assay::error({path}, "this is an input, so it cannot also be an output");
        }
    }
}

void invocation::add_format(format own) { own_formats_.push_back(std::move(own)); }

void invocation::add_writer(assay::any_writer own) { destinations_.add(std::move(own)); }

assay::writer_ref invocation::writer() {
    std::vector<format> formats = own_formats_;
    for (format& each : common_formats({flags.all, colored()})) formats.push_back(std::move(each));
    for (const std::filesystem::path& path : flags.outputs) destinations_.add(open_file(formats, path));
    destinations_.add(bar_eraser{&bar_});
    if (!flags.quiet || !flags.format.empty()) destinations_.add(open_standard_output(formats));

    std::vector<assay::tag> tags;
    tags.reserve(flags.tags.size());
    for (const std::string& text : flags.tags) tags.push_back(split_assignment("--tag", text));
    assay::any_writer chosen = assay::tagged(assay::writer_ref(destinations_), std::move(tags));
    if (!flags.only.empty()) chosen = assay::only_failed(std::move(chosen));
    return writer_.emplace(std::move(chosen));
}

assay::any_writer invocation::open_standard_output(const std::vector<format>& formats) const {
    const std::string wanted = flags.format.empty() ? "pretty" : flags.format;
    for (const format& each : formats) {
        if (each.name == wanted) return each.make(std::cout);
    }
    throw assay::error("--format: expected one of " + choices(formats, &format::name) + "; found " +
                       assay::detail::in_quotes(wanted));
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
