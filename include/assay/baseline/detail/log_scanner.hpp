/// Reads a log's lines without their color codes, and leaps over those that hold none of some keywords.
#pragma once

#include <assay/baseline/detail/error_cause.hpp>
#include <assay/io/text_reader.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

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

/// The size of the terminal code that `text` starts with (ECMA-48). One that is cut short ends with its line.
inline std::size_t terminal_code_size(std::string_view text) noexcept {
    if (text.starts_with("\x1B]")) {
        const std::size_t end = (std::min)(text.find_first_of("\a\x1B\n", 2), text.size());
        return text.substr(end).starts_with('\a') ? end + 1 : end;
    }
    const bool has_parameters = text.starts_with("\x1B[");
    std::size_t size = has_parameters ? 2 : 1;
    while (size < text.size() && text[size] >= ' ' && text[size] <= (has_parameters ? '?' : '/')) ++size;
    return size < text.size() && text[size] >= '0' && text[size] <= '~' ? size + 1 : size;
}

class log_scanner {
public:
    /// With no keywords, or an empty one, every line is of interest.
    explicit log_scanner(const std::filesystem::path& path, const std::vector<std::string>& keywords = {})
        : reader_(path) {
        if (std::find(keywords.begin(), keywords.end(), "") != keywords.end()) return;
        for (const std::string& text : keywords) keywords_.push_back({text});
    }
    log_scanner(const log_scanner&) = delete;
    log_scanner& operator=(const log_scanner&) = delete;

    /// The next line, whatever it holds. It lasts until the next call.
    std::optional<std::string_view> next_line() {
        while (at_ == block_.size()) {
            if (!load_block()) return std::nullopt;
        }
        const std::string_view line = block_.substr(at_, block_.find('\n', at_) - at_);
        at_ = (std::min)(at_ + line.size() + 1, block_.size());
        ++line_number_;
        return line;
    }

    std::optional<std::string_view> next_line_of_interest() {
        while (!keywords_.empty()) {
            const std::size_t hit = next_hit();
            const std::string_view skipped = block_.substr(at_, hit - at_);
            line_number_ += count_line_ends(skipped);
            if (hit != block_.size()) {
                at_ += skipped.rfind('\n') + 1;
                break;
            }
            if (!load_block()) return std::nullopt;
        }
        return next_line();
    }

    /// Whether the line last given is the file's last, and has no line end.
    [[nodiscard]] bool line_is_open() const noexcept { return at_ == block_.size() && !block_.ends_with('\n'); }

    [[nodiscard]] std::size_t line_number() const noexcept { return line_number_; }
    [[nodiscard]] location where() const { return {reader_.name(), line_number_}; }

private:
    struct keyword {
        std::string text;
        std::optional<std::size_t> hit{};  // Its next place in the block, once sought.
    };

    std::size_t next_hit() noexcept {
        std::size_t nearest = block_.size();
        for (keyword& each : keywords_) {
            if (!each.hit || *each.hit < at_) each.hit = find_or_end(block_, each.text, at_);
            nearest = (std::min)(nearest, *each.hit);
        }
        return nearest;
    }

    bool load_block() {
        at_ = 0;
        for (keyword& each : keywords_) each.hit.reset();
        block_ = read_block();
        if (block_.empty()) return false;
        if (block_.find('\x1B') != std::string_view::npos) remove_terminal_codes();
        return true;
    }

    std::string_view read_block() {
        try {
            return next_block_of(reader_);
        } catch (const error& problem) {
            if (problem.where().line == 0) throw;
            // The reader does not count the lines of blocks.
            throw error({reader_.name(), line_number_ + 1}, cause_of(problem));
        }
    }

    void remove_terminal_codes() {
        cleaned_.clear();
        for (std::size_t code = 0; (code = block_.find('\x1B')) != std::string_view::npos;) {
            cleaned_ += block_.substr(0, code);
            block_.remove_prefix(code + terminal_code_size(block_.substr(code)));
        }
        block_ = cleaned_ += block_;
    }

    text_reader reader_;
    std::vector<keyword> keywords_;
    std::string cleaned_;
    std::string_view block_;
    std::size_t at_ = 0;
    std::size_t line_number_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
