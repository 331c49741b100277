/// The bodies of io/pattern.hpp.
#pragma once

#include <assay/io/detail/text/metered_cursor.hpp>
#include <assay/io/detail/text/pattern_syntax.hpp>
#include <assay/io/pattern.hpp>

#include <boost/regex.hpp>

#include <algorithm>
#include <cstdint>
#include <locale>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {

struct pattern_groups {
    boost::match_results<metered_cursor> all;

    static std::optional<std::string_view> view_of(const boost::sub_match<metered_cursor>& found) {
        if (!found.matched) return std::nullopt;
        return std::string_view(found.first.position(), found.second.position());
    }
};

/// A fraction of a second's work, and more for a long text.
constexpr std::uint64_t read_budget(std::string_view text) noexcept {
    return 100'000'000 + std::uint64_t{50} * text.size();
}

struct compiled_pattern {
    // On Windows the default traits follow the system's locale.
    boost::basic_regex<char, boost::regex_traits<char, boost::cpp_regex_traits<char>>> regex;

    /// With no place to search `from`, all of the text must match.
    std::optional<pattern_match> run(const pattern& owner, std::string_view text, std::optional<std::size_t> from,
                                     std::uint64_t& reads_left) const {
        if (from > text.size()) return std::nullopt;
        const metered_cursor first(text.empty() ? "" : text.data(), &reads_left);
        const metered_cursor start = first + static_cast<std::ptrdiff_t>(from.value_or(0));
        const metered_cursor last = first + static_cast<std::ptrdiff_t>(text.size());
        const auto groups = std::make_shared<pattern_groups>();
        try {
            const bool matched = from
                                     ? boost::regex_search(start, last, groups->all, regex, boost::match_default, first)
                                     : boost::regex_match(first, last, groups->all, regex);
            if (!matched) return std::nullopt;
        } catch (const std::runtime_error&) {
            throw error(owner.origin(), "the pattern " + in_quotes(owner.source()) +
                                            " needs too many steps on a text of " + counted(text.size(), "byte") +
                                            "; avoid nested or overlapping repeats");
        }
        pattern_match found;
        found.text_ = *pattern_groups::view_of(groups->all[0]);
        found.position_ = static_cast<std::size_t>(groups->all[0].first - first);
        found.groups_ = groups;
        return found;
    }
};

inline std::string_view referred_group(const pattern& owner, const pattern_match& found, std::string_view reference) {
    const auto number = parse_integer<std::size_t>(reference);
    if (number && *number <= owner.group_count()) return found.group(*number).value_or("");
    for (const std::string& name : owner.group_names()) {
        if (name == reference) return found.group(reference).value_or("");
    }
    throw error(owner.origin(), "the pattern " + in_quotes(owner.source()) + " has no group " + in_quotes(reference));
}

inline void append_replacement(std::string& result, std::string_view rest, const pattern& owner,
                               const pattern_match& found) {
    for (std::size_t used = 0; !rest.empty(); rest.remove_prefix(used)) {
        if (rest.starts_with("\\g<") && contains(rest, ">")) {
            used = rest.find('>') + 1;
            result += referred_group(owner, found, rest.substr(3, used - 4));
        } else if (rest.size() > 1 && rest[0] == '\\' && is_digit(rest[1])) {
            used = rest.size() > 2 && is_digit(rest[2]) ? 3 : 2;
            result += referred_group(owner, found, rest.substr(1, used - 1));
        } else {
            used = rest.starts_with("\\\\") ? 2 : 1;
            result += rest.front();
        }
    }
}

ASSAY_API std::string required_text(std::string_view source) {
    return pattern_translator(source).translate().required_text;
}

}  // namespace detail

ASSAY_API std::optional<std::string_view> pattern_match::group(std::size_t number) const {
    if (!groups_ || number >= groups_->all.size()) return std::nullopt;
    return detail::pattern_groups::view_of(groups_->all[static_cast<int>(number)]);
}

ASSAY_API std::optional<std::string_view> pattern_match::group(std::string_view name) const {
    if (!groups_) return std::nullopt;
    return detail::pattern_groups::view_of(groups_->all.named_subexpression(name.data(), name.data() + name.size()));
}

ASSAY_API pattern::pattern(std::string_view source, location origin) : source_(source), origin_(std::move(origin)) {
    try {
        detail::translated_pattern translated = detail::pattern_translator(source).translate();
        names_ = std::move(translated.group_names);
        const auto made = std::make_shared<detail::compiled_pattern>();
        made->regex.imbue(std::locale::classic());
        made->regex.assign(translated.perl, boost::regex::perl | boost::regex::no_mod_m | boost::regex::no_mod_s);
        compiled_ = made;
    } catch (const std::runtime_error& problem) {
        const std::string_view cause = problem.what();
        throw error(origin_, "the pattern " + detail::in_quotes(source) + " is not a regular expression: " +
                                 std::string(detail::trim(cause.substr(0, cause.find("The error occurred")))));
    }
}

ASSAY_API std::size_t pattern::group_count() const { return compiled_->regex.mark_count(); }

ASSAY_API std::optional<pattern_match> pattern::search(std::string_view text, std::size_t from) const {
    std::uint64_t reads_left = detail::read_budget(text);
    return compiled_->run(*this, text, from, reads_left);
}

ASSAY_API std::optional<pattern_match> pattern::full_match(std::string_view text) const {
    std::uint64_t reads_left = detail::read_budget(text);
    return compiled_->run(*this, text, std::nullopt, reads_left);
}

ASSAY_API void pattern::visit_matches(std::string_view text,
                                      detail::function_ref<void(const pattern_match&)> visit) const {
    std::uint64_t reads_left = detail::read_budget(text);
    for (std::size_t from = 0; const auto found = compiled_->run(*this, text, from, reads_left);) {
        visit(*found);
        from = found->position() + (std::max)(found->length(), std::size_t{1});
    }
}

ASSAY_API std::string pattern::replace(std::string_view text, std::string_view replacement) const {
    std::string result;
    std::size_t copied = 0;
    visit_matches(text, [&](const pattern_match& found) {
        result += text.substr(copied, found.position() - copied);
        detail::append_replacement(result, replacement, *this, found);
        copied = found.position() + found.length();
    });
    return result.append(text.substr(copied));
}

}  // namespace assay::inline ASSAY_ABI
