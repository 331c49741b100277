#include <assay/core/error.hpp>

#include "flags.hpp"
#include "words.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iostream>

namespace cli {
namespace {

/// Breaks `text` at blanks, to fit 100 columns beside the flags' names.
std::string folded(std::string_view text) {
    std::string help(text);
    if (CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 205) return help;  // From 2.5 on, CLI11 does it.
    constexpr std::size_t width = 70;
    for (std::size_t start = 0; help.size() - start > width; ++start) {
        const std::size_t blank = help.rfind(' ', start + width);
        if (blank == std::string::npos || blank < start) break;
        help[start = blank] = '\n';
    }
    return help;
}

std::vector<std::string> parted(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) letter == separator ? void(parts.emplace_back()) : parts.back().push_back(letter);
    return parts;
}

/// The words of a placeholder such as "auto|always|never". Capitals stand for the user's own text.
std::vector<std::string> choices_in(std::string_view placeholder) {
    const bool has_capitals =
        std::any_of(placeholder.begin(), placeholder.end(), [](char letter) { return letter >= 'A' && letter <= 'Z'; });
    return placeholder.empty() || has_capitals ? std::vector<std::string>() : parted(placeholder, '|');
}

/// Tools such as wc pad the numbers that scripts pass on.
std::string unpadded(std::string text) {
    constexpr const char* blanks = " \t\r\n";
    return text.erase(text.find_last_not_of(blanks) + 1).erase(0, text.find_first_not_of(blanks));
}

/// Nothing unless all of `text` is a number. The program stays in the C locale, so the decimal mark is a point.
std::optional<double> real_in(const std::string& text) {
    const std::string digits = unpadded(text);
    char* end = nullptr;
    const double number = std::strtod(digits.c_str(), &end);
    if (digits.empty() || *end != '\0' || std::isnan(number)) return std::nullopt;
    return number;
}

std::string without_double_gaps(std::string text) {
    for (std::size_t at = 0; (at = text.find("\n\n\n", at)) != std::string::npos;) text.erase(at, 1);
    if (text.ends_with("\n\n")) text.pop_back();
    return text;
}

/// Throws for the first argument that looks like a flag. The parser's own complaint is often only a consequence of it.
void refuse_unknown_flag(const std::vector<std::string>& unused, const flag_set& flags, const std::string& see_help) {
    std::vector<std::string> known;
    for (const flag_description& each : flags.described()) known.push_back(each.name);
    for (const std::string& argument : unused) {
        if (argument == "--") return;
        const std::string name = argument.substr(0, argument.find('='));
        if (name.size() < 2 || name[0] != '-' || real_in(name)) continue;
        const std::string advice = suggestion(name, known);
        throw assay::error("there is no flag " + in_quotes(name) + "; " + (advice.empty() ? see_help : advice));
    }
}

}  // namespace

void parse(const std::string& text, std::string& target) { target = text; }

void parse(const std::string& text, std::filesystem::path& target) {
    if (text.empty()) throw assay::error("expected a path, found an empty argument");
    target = text;
}

void parse(const std::string& text, double& target) {
    const auto number = real_in(text);
    if (!number) throw assay::error("expected a number, found " + in_quotes(text));
    target = *number;
}

void parse(const std::string& text, std::size_t& target) {
    const std::string digits = unpadded(text);
    const char* const last = digits.data() + digits.size();
    const auto [end, problem] = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), last, target);
    if (problem != std::errc{} || end != last) {
        throw assay::error("expected a whole number from 0 up, found " + in_quotes(text));
    }
}

void parse(const std::string& text, percentage& target) {
    const auto number = real_in(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
    if (!number) throw assay::error("expected a percentage, found " + in_quotes(text));
    target.share = *number / 100;
}

void parse(const std::string& text, share& target) {
    const bool percent = text.ends_with('%');
    const auto number = real_in(text.substr(0, text.size() - (percent ? 1 : 0)));
    if (!number || *number < 0 || *number > (percent ? 100 : 1)) {
        throw assay::error("expected a share such as 80% or 0.8, found " + in_quotes(text));
    }
    target.value = percent ? *number / 100 : *number;
}

void flag_set::toggle(std::string_view names, bool& target, std::string_view help) {
    app_.add_flag(std::string(names), target, folded(help));
    describe(names, {"", std::string(help)});
}

void flag_set::choice(std::string_view names, const std::vector<std::string>& choices, std::string& target,
                      std::string_view help) {
    add(names, joined(choices, "|"), help, arity::one, [choices, &target](const std::string& text) {
        if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
            throw assay::error("expected one of " + joined(choices, ", ") + "; found " + in_quotes(text));
        }
        target = text;
    });
}

void flag_set::require_last() { app_.get_options().back()->required(); }

void flag_set::heading(std::string_view title) { app_.option_defaults()->group(std::string(title)); }

void flag_set::add(std::string_view names, std::string_view placeholder, std::string_view help, arity count,
                   const receiver& receive) {
    const auto receive_all = [flag = std::string(names), receive](const std::vector<std::string>& texts) {
        try {
            for (const std::string& text : texts) receive(text);
        } catch (const assay::error& problem) {
            throw assay::error(flag + ": " + problem.what());
        }
        return true;
    };
    CLI::Option* added = app_.add_option(std::string(names), receive_all, folded(help))
                             ->option_text(std::string(placeholder.empty() ? " " : placeholder));
    describe(names, {"", std::string(help), true, choices_in(placeholder)});
    if (count == arity::one) return;
    added->take_all();
    if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
    if (count == arity::comma_separated) added->delimiter(',');
}

void flag_set::describe(std::string_view names, flag_description flag) {
    if (!names.starts_with('-')) return;
    for (const std::string& name : parted(names, ',')) {
        flag.name = name;
        described_.push_back(flag);
    }
}

std::vector<flag_description> describe_flags(const std::function<void(flag_set&)>& declare) {
    CLI::App app;
    flag_set flags(app);
    declare(flags);
    return flags.described();
}

bool parse_flags(const usage& text, std::vector<std::string> arguments, const std::function<void(flag_set&)>& declare) {
    CLI::App app(text.purpose, text.program);
    app.get_formatter()->label("Positionals", "Arguments");
    flag_set flags(app);
    declare(flags);
    std::reverse(arguments.begin(), arguments.end());
    const std::string see_help = "see " + text.program + " --help";
    try {
        app.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        std::cout << without_double_gaps(app.help() + "\nExamples:\n" + text.examples + '\n');
        return false;
    } catch (const CLI::ParseError& problem) {
        refuse_unknown_flag(app.remaining(), flags, see_help);
        throw assay::error(problem.what() + ("; " + see_help));
    }
    return true;
}

}  // namespace cli
