/// Steps through the lines of a log that still hold something once the ignored parts are blanked, and can look ahead.
#pragma once

#include <assay/baseline/detail/cases/case_findings.hpp>
#include <assay/io/pattern.hpp>
#include <assay/io/text_reader.hpp>

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

struct masked_line {
    std::string text{};
    std::string blanked{};  ///< As long as the text; empty when nothing in it is ignored.
    std::size_t number = 0;
    bool unended = false;

    [[nodiscard]] std::string_view compared() const noexcept { return blanked.empty() ? text : blanked; }
    [[nodiscard]] numbered_line shown() const noexcept { return {text, number, unended}; }
};

class masked_lines {
public:
    masked_lines(const std::filesystem::path& log, const std::vector<pattern>& ignored)
        : lines_(log), ignored_(ignored) {
        lines_.drop_terminal_codes();
        advance();
    }

    /// The line so many after the current one. Null past the end, or further than it will look.
    const masked_line* peek(std::size_t distance = 0) {
        if (distance == 0) return has_current_ ? &current_ : nullptr;
        while (ahead_.size() < distance) {
            masked_line next;
            if (bytes_ahead_ > most_bytes_ahead || !read(next)) return nullptr;
            bytes_ahead_ += next.text.size();
            ahead_.push_back(std::move(next));
        }
        return &ahead_[distance - 1];
    }

    void advance() {
        if (ahead_.empty()) {
            has_current_ = read(current_);
            return;
        }
        current_ = std::move(ahead_.front());
        ahead_.pop_front();
        bytes_ahead_ -= current_.text.size();
    }

    [[nodiscard]] std::size_t bytes_read() const noexcept { return bytes_read_; }

private:
    static constexpr std::size_t most_bytes_ahead = std::size_t{4} << 20;

    bool read(masked_line& line) {
        while (const auto next = lines_.next_line()) {
            bytes_read_ += next->size() + 1;
            line.text = *next;
            line.number = lines_.line_number();
            line.unended = !lines_.line_was_ended();
            blank_ignored(line);
            if (!trim(line.compared()).empty()) return true;
        }
        return false;
    }

    void blank_ignored(masked_line& line) const {
        line.blanked.clear();
        try {
            for (const pattern& each : ignored_) {
                each.for_each_match(line.text, [&](const pattern_match& found) {
                    if (line.blanked.empty()) line.blanked = line.text;
                    line.blanked.replace(found.position(), found.length(), found.length(), ' ');
                });
            }
        } catch (const error& problem) {
            throw error(lines_.where(), problem.what());
        }
    }

    text_reader lines_;
    const std::vector<pattern>& ignored_;
    std::size_t bytes_read_ = 0;
    masked_line current_;
    bool has_current_ = false;
    std::deque<masked_line> ahead_;
    std::size_t bytes_ahead_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline
