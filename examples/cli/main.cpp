/// The assay executable: flags in, one library call, exit status out.
#include <assay/core/components.hpp>
#include <assay/core/error.hpp>
#include <assay/io/mapped_reads.hpp>

#include "command.hpp"
#include "completion.hpp"
#include "console.hpp"
#include "process.hpp"
#include "words.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <new>

namespace cli {

std::vector<command_entry>& registered_commands() {
    static std::vector<command_entry> commands;
    return commands;
}

namespace {

enum exit_status { nothing_failed = 0, a_row_failed = 1, trouble = 2 };

std::vector<command_entry> sorted_commands() {
    std::vector<command_entry> commands = registered_commands();
    std::sort(commands.begin(), commands.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return commands;
}

std::vector<command_description> describe_commands() {
    std::vector<command_description> described;
    std::vector<std::string> jobs;
    for (const command_entry& entry : sorted_commands()) {
        const std::unique_ptr<command> job = entry.make();
        invocation call(entry.draws_charts);
        const auto declare = [&](flag_set& flags) {
            job->declare(flags);
            call.declare(flags);
        };
        described.push_back({jobs.emplace_back(entry.name), std::string(entry.purpose), describe_flags(declare)});
    }
    described.push_back({"completion", "Print the script with which a shell completes assay", {}, completion_shells()});
    described.push_back({"help", "List a command's options", {}, jobs});
    return described;
}

[[noreturn]] void refuse_command(const std::string& typed) {
    std::vector<std::string> known{"--version"};
    for (const command_description& each : describe_commands()) known.push_back(each.name);
    const std::string advice = suggestion(typed, known);
    throw assay::error("there is no command " + in_quotes(typed) + "; " +
                       (advice.empty() ? "see assay --help" : advice));
}

void print_version(std::ostream& out) {
    out << "assay " ASSAY_VERSION "\ncomponents: core";
    for (const assay::compiled_component& each : assay::compiled_components()) {
        if (each.present) out << ' ' << each.name;
    }
    out << '\n';
    for (const assay::compiled_component& each : assay::compiled_components()) {
        if (!each.present) out << "without " << each.name << ", which needs " << each.libraries << '\n';
    }
}

void print_overview(std::ostream& out) {
    const std::vector<command_entry> commands = sorted_commands();
    out << "assay tells whether a run changed, where, and why.\n\nUsage: assay COMMAND [ARGUMENTS] [OPTIONS]\n\n"
        << "Commands:\n";
    for (const command_entry& each : commands)
        out << "  " << std::left << std::setw(13) << each.name << each.purpose << '\n';
    out << "\nExamples:\n";
    for (const command_entry& each : commands) out << each.examples.substr(0, each.examples.find('\n')) << '\n';
    out << "\nassay COMMAND --help lists a command's options. assay completion bash|zsh|fish prints a shell's script.\n"
        << "Exit status: 0 nothing failed; 1 a row failed; 2 bad usage, or something could not be read or written.\n";
}

exit_status finish_printing() {
    if (!std::cout.flush()) throw assay::error({"standard output"}, "cannot write");
    return nothing_failed;
}

exit_status run_command(const command_entry& entry, std::vector<std::string> arguments) {
    const std::unique_ptr<command> chosen = entry.make();
    invocation call(entry.draws_charts);
    const usage text{"assay " + std::string(entry.name), std::string(entry.purpose), std::string(entry.examples)};
    const bool parsed = parse_flags(text, std::move(arguments), [&](flag_set& flags) {
        chosen->declare(flags);
        call.declare(flags);
    });
    if (!parsed) return finish_printing();

    assay::summary totals;
    try {
        totals = chosen->run(call);
    } catch (...) {
        call.print_problems();
        throw;
    }
    if (!call.flags.quiet) {
        for (const std::string& warning : totals.warnings) print_diagnostic("warning", warning);
    }
    return totals.errors != 0 ? trouble : totals.failed != 0 ? a_row_failed : nothing_failed;
}

exit_status run(const std::vector<std::string>& arguments) {
    if (arguments.empty()) {
        print_overview(std::cerr);
        return trouble;
    }
    const std::string& first = arguments.front();
    for (const command_entry& entry : registered_commands()) {
        if (entry.name == first) return run_command(entry, {arguments.begin() + 1, arguments.end()});
        if (first == "help" && entry.name == arguments.back()) return run_command(entry, {"--help"});
    }
    if (first == "--version") {
        print_version(std::cout);
    } else if (first == "completion") {
        std::cout << completion_script(arguments.size() == 2 ? arguments[1] : "", describe_commands());
    } else if (first == "--help" || first == "-h" || first == "help") {
        print_overview(std::cout);
    } else {
        refuse_command(first);
    }
    return finish_printing();
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
    cli::prepare_process();
    try {
        assay::enable_mapped_reads();
        return cli::run({argv + 1, argv + argc});
    } catch (const std::bad_alloc&) {
        cli::print_diagnostic("error", "out of memory");
    } catch (const std::exception& problem) {
        cli::print_diagnostic("error", problem.what());
    }
    return cli::trouble;
}
