/// A regular expression as users write them: Perl's syntax, and Python's where the two differ.
///
///     const assay::pattern loss(R"(loss=(?P<value>\S+))");
///     if (const auto found = loss.search("step 3 loss=0.25")) use(*found->group("value"));
///
/// Text is UTF-8, whatever the locale: a character beyond ASCII may be repeated or listed in a set, but `.` takes one
/// byte, and `\w` only ASCII. There is no recursion. One that does not compile, or that explodes while matching,
/// throws assay::error. Threads may share one. Needs the headers of Boost.Regex.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

struct compiled_pattern;
struct pattern_groups;

/// Text that every match of the pattern holds; empty when none is certain.
ASSAY_API std::string required_text(std::string_view source);

}  // namespace detail

/// Where a pattern matched. It refers to the text that was searched.
class pattern_match {
public:
    [[nodiscard]] std::string_view text() const { return text_; }

    /// Where text() starts in the searched text.
    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] std::size_t length() const { return text_.size(); }

    /// Groups count from 1. Nothing for one that does not exist or took no part.
    [[nodiscard]] ASSAY_API std::optional<std::string_view> group(std::size_t number) const;
    [[nodiscard]] ASSAY_API std::optional<std::string_view> group(std::string_view name) const;

private:
    friend struct detail::compiled_pattern;

    std::string_view text_;
    std::size_t position_ = 0;
    std::shared_ptr<const detail::pattern_groups> groups_;
};

class pattern {
public:
    /// Errors name `origin`, the place where the pattern was written.
    ASSAY_API explicit pattern(std::string_view source, location origin = {});

    [[nodiscard]] const std::string& source() const noexcept { return source_; }
    [[nodiscard]] const location& origin() const noexcept { return origin_; }
    [[nodiscard]] ASSAY_API std::size_t group_count() const;

    /// The names of the groups that have one, from left to right.
    [[nodiscard]] const std::vector<std::string>& group_names() const noexcept { return names_; }

    /// The leftmost match that starts at or after `from`.
    [[nodiscard]] ASSAY_API std::optional<pattern_match> search(std::string_view text, std::size_t from = 0) const;

    /// A match of all of `text`.
    [[nodiscard]] ASSAY_API std::optional<pattern_match> full_match(std::string_view text) const;

    /// Calls `visit` with each match, from left to right.
    template <class Visit>
    void for_each_match(std::string_view text, Visit visit) const {
        visit_matches(text, [&](const pattern_match& found) { visit(found); });
    }

    /// `text` with each match replaced. In `replacement`, `\1` and `\g<name>` stand for groups, and `\\` for `\`.
    [[nodiscard]] ASSAY_API std::string replace(std::string_view text, std::string_view replacement) const;

private:
    ASSAY_API void visit_matches(std::string_view text, detail::function_ref<void(const pattern_match&)> visit) const;

    std::string source_;
    location origin_;
    std::vector<std::string> names_;
    std::shared_ptr<const detail::compiled_pattern> compiled_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/pattern.hpp>
#endif
