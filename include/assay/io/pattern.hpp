/// A regular expression as users write them: Perl's syntax, and Python's where the two differ.
///
///     const assay::pattern loss(R"(loss=(?P<value>\S+))");
///     if (const auto found = loss.search("step 3 loss=0.25")) use(*found->group("value"));
///
/// Text is UTF-8, whatever the locale: a character beyond ASCII may be repeated or listed in a set, but `.` takes one
/// byte, and `\w` only ASCII. There is no recursion. One that does not compile, or that explodes while matching,
/// throws assay::error. Threads may share one. Needs the headers of Boost.Regex.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>
#include <assay/io/detail/text/metered_cursor.hpp>
#include <assay/io/detail/text/pattern_syntax.hpp>

#include <boost/regex.hpp>

#include <algorithm>
#include <cstdint>
#include <locale>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Where a pattern matched. It refers to the text that was searched.
class pattern_match {
public:
    [[nodiscard]] std::string_view text() const { return *group(0); }

    /// Where text() starts in the searched text.
    [[nodiscard]] std::size_t position() const { return static_cast<std::size_t>(groups_[0].first - origin_); }
    [[nodiscard]] std::size_t length() const { return text().size(); }

    /// Groups count from 1. Nothing for one that does not exist or took no part.
    [[nodiscard]] std::optional<std::string_view> group(std::size_t number) const {
        return number < groups_.size() ? view_of(groups_[static_cast<int>(number)]) : std::nullopt;
    }
    [[nodiscard]] std::optional<std::string_view> group(std::string_view name) const {
        return view_of(groups_.named_subexpression(name.data(), name.data() + name.size()));
    }

private:
    friend class pattern;

    static std::optional<std::string_view> view_of(const boost::sub_match<detail::metered_cursor>& found) {
        if (!found.matched) return std::nullopt;
        return std::string_view(found.first.position(), found.second.position());
    }

    boost::match_results<detail::metered_cursor> groups_;
    detail::metered_cursor origin_;
};

class pattern {
public:
    /// Errors name `origin`, the place where the pattern was written.
    explicit pattern(std::string_view source, location origin = {}) : source_(source), origin_(std::move(origin)) {
        try {
            detail::translated_pattern translated = detail::pattern_translator(source).translate();
            names_ = std::move(translated.group_names);
            regex_.imbue(std::locale::classic());
            regex_.assign(translated.perl, boost::regex::perl | boost::regex::no_mod_m | boost::regex::no_mod_s);
        } catch (const std::runtime_error& problem) {
            const std::string_view cause = problem.what();
            throw error(origin_, "the pattern " + detail::in_quotes(source) + " is not a regular expression: " +
                                     std::string(detail::trim(cause.substr(0, cause.find("The error occurred")))));
        }
    }

    [[nodiscard]] const std::string& source() const noexcept { return source_; }
    [[nodiscard]] const location& origin() const noexcept { return origin_; }
    [[nodiscard]] std::size_t group_count() const { return regex_.mark_count(); }

    /// The names of the groups that have one, from left to right.
    [[nodiscard]] const std::vector<std::string>& group_names() const noexcept { return names_; }

    /// The leftmost match that starts at or after `from`.
    [[nodiscard]] std::optional<pattern_match> search(std::string_view text, std::size_t from = 0) const {
        std::uint64_t reads_left = read_budget(text);
        return run(text, from, false, reads_left);
    }

    /// A match of all of `text`.
    [[nodiscard]] std::optional<pattern_match> full_match(std::string_view text) const {
        std::uint64_t reads_left = read_budget(text);
        return run(text, 0, true, reads_left);
    }

    /// Calls `visit` with each match, from left to right.
    template <class Visit>
    void for_each_match(std::string_view text, Visit visit) const {
        std::uint64_t reads_left = read_budget(text);
        for (std::size_t from = 0; from <= text.size();) {
            const std::optional<pattern_match> found = run(text, from, false, reads_left);
            if (!found) return;
            visit(*found);
            from = found->position() + (std::max)(found->length(), std::size_t{1});
        }
    }

    /// `text` with each match replaced. In `replacement`, `\1` and `\g<name>` stand for groups, and `\\` for `\`.
    [[nodiscard]] std::string replace(std::string_view text, std::string_view replacement) const {
        std::string result;
        std::size_t copied = 0;
        for_each_match(text, [&](const pattern_match& found) {
            result += text.substr(copied, found.position() - copied);
            expand(replacement, found, result);
            copied = found.position() + found.length();
        });
        return result.append(text.substr(copied));
    }

private:
    /// A fraction of a second's work, and more for a long text.
    static std::uint64_t read_budget(std::string_view text) noexcept {
        return 100'000'000 + std::uint64_t{50} * text.size();
    }

    [[nodiscard]] std::optional<pattern_match> run(std::string_view text, std::size_t from, bool whole,
                                                   std::uint64_t& reads_left) const {
        if (from > text.size()) return std::nullopt;
        pattern_match found;
        const detail::metered_cursor first = found.origin_ = {text.empty() ? "" : text.data(), &reads_left};
        const detail::metered_cursor start = first + static_cast<std::ptrdiff_t>(from);
        const detail::metered_cursor last = first + static_cast<std::ptrdiff_t>(text.size());
        try {
            const bool matched =
                whole ? boost::regex_match(first, last, found.groups_, regex_)
                      : boost::regex_search(start, last, found.groups_, regex_, boost::match_default, first);
            if (!matched) return std::nullopt;
        } catch (const std::runtime_error&) {
            throw error(origin_, "the pattern " + detail::in_quotes(source_) + " needs too many steps on a text of " +
                                     detail::counted(text.size(), "byte") + "; avoid nested or overlapping repeats");
        }
        return found;
    }

    void expand(std::string_view rest, const pattern_match& found, std::string& result) const {
        while (!rest.empty()) {
            std::size_t used = 1;
            if (rest.starts_with("\\g<") && detail::contains(rest, ">")) {
                used = rest.find('>') + 1;
                result += referred_group(rest.substr(3, used - 4), found);
            } else if (rest.size() > 1 && rest[0] == '\\' && detail::is_digit(rest[1])) {
                used = rest.size() > 2 && detail::is_digit(rest[2]) ? 3 : 2;
                result += referred_group(rest.substr(1, used - 1), found);
            } else {
                used = rest.starts_with("\\\\") ? 2 : 1;
                result += rest.front();
            }
            rest.remove_prefix(used);
        }
    }

    [[nodiscard]] std::string_view referred_group(std::string_view reference, const pattern_match& found) const {
        const auto number = detail::parse_integer<std::size_t>(reference);
        if (number && *number <= group_count()) return found.group(*number).value_or("");
        for (const std::string& name : names_) {
            if (name == reference) return found.group(reference).value_or("");
        }
        throw error(origin_,
                    "the pattern " + detail::in_quotes(source_) + " has no group " + detail::in_quotes(reference));
    }

    std::string source_;
    location origin_;
    std::vector<std::string> names_;
    // On Windows the default traits follow the system's locale.
    boost::basic_regex<char, boost::regex_traits<char, boost::cpp_regex_traits<char>>> regex_;
};

}  // namespace assay::inline ASSAY_ABI
