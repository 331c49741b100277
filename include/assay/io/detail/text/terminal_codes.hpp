/// Takes colours and other terminal codes (ECMA-48) out of text that comes a piece at a time.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

class terminal_code_filter {
public:
    /// Filters `text` from `start` on. A code that is cut short ends with its line.
    void apply(std::string& text, std::size_t start) {
        if (within_ == part::text) start = text.find(escape, start);
        if (start == std::string::npos) return;
        std::size_t kept = start;
        for (std::size_t at = start; at < text.size(); ++at) {
            if (keeps(text[at])) text[kept++] = text[at];
        }
        text.resize(kept);
    }

private:
    static constexpr char escape = '\x1B';

    enum class part { text, opening, intermediates, parameters, title };

    bool keeps(char c) noexcept {
        const part before = within_;
        within_ = c == escape ? part::opening : part::text;
        if (c == escape || c == '\n' || before == part::text) return c != escape;
        if (before == part::title) {
            if (c != '\a') within_ = part::title;
        } else if (before == part::opening && (c == '[' || c == ']')) {
            within_ = c == '[' ? part::parameters : part::title;
        } else if (c >= ' ' && c <= (before == part::parameters ? '?' : '/')) {
            within_ = before == part::opening ? part::intermediates : before;
        } else {
            return c < '0' || c > '~';
        }
        return false;
    }

    part within_ = part::text;
};

}  // namespace assay::inline ASSAY_ABI::detail
