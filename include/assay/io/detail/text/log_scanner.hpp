/// Reads a log's lines without their colours, and leaps over those that hold none of some keywords.
#pragma once

#include <assay/io/text_reader.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

// Loops over this many bytes, with no early exit, are vectorized.
inline constexpr std::size_t scan_stride = 128;

/// Where a non-empty `part` first occurs at or after `from`, or the size of `text`. Unlike string_view::find, it stays
/// fast when the first letter is common.
inline std::size_t find_or_end(std::string_view text, std::string_view part, std::size_t from) noexcept {
    const char first = part.front();
    const char last = part.back();
    for (; from + scan_stride + part.size() <= text.size(); from += scan_stride) {
        const char* const firsts = text.data() + from;
        const char* const lasts = firsts + part.size() - 1;
        unsigned char likely = 0;
        for (std::size_t i = 0; i < scan_stride; ++i) {
            likely |=
                static_cast<unsigned char>(-static_cast<int>(firsts[i] == first) & -static_cast<int>(lasts[i] == last));
        }
        if (likely == 0) continue;
        const std::size_t found = text.substr(from, scan_stride + part.size() - 1).find(part);
        if (found != std::string_view::npos) return from + found;
    }
    return (std::min)(text.find(part, from), text.size());
}

inline std::size_t count_line_ends(std::string_view text) noexcept {
    std::size_t count = 0;
    for (; text.size() >= scan_stride; text.remove_prefix(scan_stride)) {
        unsigned char some = 0;
        for (std::size_t i = 0; i < scan_stride; ++i) some = static_cast<unsigned char>(some + (text[i] == '\n'));
        count += some;
    }
    return count + static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

class log_scanner {
public:
    /// With no keywords, or an empty one, every line is of interest. Errors call the log `name`, if one is given.
    explicit log_scanner(const std::filesystem::path& path, const std::vector<std::string>& keywords = {},
                         const std::string& name = {})
        : text_(path) {
        text_.drop_terminal_codes();
        if (!name.empty()) text_.name_ = name;
        if (std::find(keywords.begin(), keywords.end(), "") != keywords.end()) return;
        for (const std::string& text : keywords) keywords_.push_back({text});
    }

    /// For the line's number, and for the next line whatever it holds.
    text_reader& text() noexcept { return text_; }
    [[nodiscard]] const text_reader& text() const noexcept { return text_; }

    std::optional<std::string_view> next_line_of_interest() {
        while (!keywords_.empty() && load_whole_lines()) {
            const std::size_t hit = next_hit();
            const std::string_view skipped = text_.unread().substr(0, hit - text_.start_);
            text_.line_number_ += count_line_ends(skipped);
            text_.start_ += hit == lines_end_ ? skipped.size() : skipped.rfind('\n') + 1;
            if (hit != lines_end_) break;
        }
        return text_.next_line();
    }

private:
    struct keyword {
        std::string text;
        std::optional<std::size_t> hit{};  // Its next place in the reader's buffer, once sought.
    };

    /// Sets lines_end_ to where the whole lines in the reader's buffer end. False at the end of the file.
    bool load_whole_lines() {
        if (refills_ == text_.refills_ && text_.start_ < lines_end_) return true;
        const bool unended = text_.find_line_end() == text_.text_.size();
        lines_end_ = unended ? text_.text_.size() : text_.text_.rfind('\n') + 1;
        refills_ = text_.refills_;
        for (keyword& each : keywords_) each.hit.reset();
        return text_.start_ < lines_end_;
    }

    std::size_t next_hit() noexcept {
        const std::string_view lines(text_.text_.data(), lines_end_);
        std::size_t nearest = lines_end_;
        for (keyword& each : keywords_) {
            if (!each.hit || *each.hit < text_.start_) each.hit = find_or_end(lines, each.text, text_.start_);
            nearest = (std::min)(nearest, *each.hit);
        }
        return nearest;
    }

    text_reader text_;
    std::vector<keyword> keywords_;
    std::size_t lines_end_ = 0;
    std::size_t refills_ = 0;  // The reader's count when lines_end_ was set.
};

}  // namespace assay::inline ASSAY_ABI::detail
