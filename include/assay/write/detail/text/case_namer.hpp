/// Keeps JUnit test names short and unique: GitLab counts only the first of equal names, and others cut long ones.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/utf8.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace assay::inline ASSAY_ABI::detail {

class case_namer {
public:
    std::string name(std::string_view class_name, std::string_view wanted) {
        ++cases_;
        std::string base = shortened(printable(wanted.empty() ? "(unnamed)" : wanted));
        // To bound memory, later names are not remembered. Each gets its case's number, which makes it unique.
        constexpr std::size_t most_remembered = 100'000;
        const bool remembering = uses_.size() < most_remembered;
        if (!remembering) base += " (case " + std::to_string(cases_) + ")";
        for (std::string candidate = base;;) {
            const std::uint64_t key = hash(candidate, hash(class_name));
            const auto used = uses_.find(key);
            if (used == uses_.end()) {
                if (remembering) uses_.emplace(key, 1);
                return candidate;
            }
            candidate = base + " #" + std::to_string(++used->second);
        }
    }

    /// A long text keeps its start, and a hash of the whole in place of the rest.
    static std::string shortened(const std::string& text) {
        constexpr std::size_t longest = 200;
        if (text.size() <= longest) return text;
        std::size_t cut = longest - 20;
        while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80) --cut;
        std::string kept = text.substr(0, cut) + "~";
        append_chars(kept, hash(text), 16);
        return kept;
    }

private:
    /// FNV-1a, which is the same on every platform, as names must be.
    static std::uint64_t hash(std::string_view text, std::uint64_t state = 0xCBF2'9CE4'8422'2325) noexcept {
        for (const char c : text) state = (state ^ static_cast<unsigned char>(c)) * 0x100'0000'01B3;
        return state;
    }

    std::unordered_map<std::uint64_t, std::size_t> uses_;
    std::size_t cases_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
