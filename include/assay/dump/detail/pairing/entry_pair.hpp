/// What the pairing stage gives: each tensor with its partner, in the order of the report's rows.
#pragma once

#include <assay/dump/detail/pairing/key_matching.hpp>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline bool has_values(const dump_entry& entry) noexcept { return !entry.file.empty() || entry.read; }

struct lineup_note;

/// One side may be null.
struct entry_pair {
    const dump_entry* actual = nullptr;
    const dump_entry* expected = nullptr;
    std::size_t occurrence = 0;  ///< Among rows of the same name, from 0.
    /// Its entry in each further run: the controls, then the weights from before. Null where a run lacks it.
    std::span<const dump_entry* const> others{};
    const lineup_note* lineup =
        nullptr;                      ///< Set if it was joined, aligned or paired by value, and there is more to say.
    std::string_view lasting_name{};  ///< Set if the entries do not live until their part ends.

    [[nodiscard]] std::string_view name() const noexcept { return lasting_name.empty() ? either().name : lasting_name; }
    [[nodiscard]] bool is_whole() const noexcept { return actual != nullptr && expected != nullptr; }
    [[nodiscard]] const dump_entry& either() const noexcept { return expected != nullptr ? *expected : *actual; }

    /// ACTUAL's if it has one, since that is the code to mend. It may be null.
    [[nodiscard]] const tensor_origin* origin() const noexcept {
        if (actual != nullptr && actual->origin) return actual->origin.get();
        return expected != nullptr ? expected->origin.get() : nullptr;
    }

    /// Only a capture's names are known to say so.
    [[nodiscard]] bool is_gradient() const noexcept { return origin() != nullptr && either().name.ends_with(".grad"); }
};

inline void number_occurrences(std::vector<entry_pair>& pairs) {
    const auto name_at = [&](std::size_t i) -> std::string_view { return pairs[i].either().name; };
    const std::vector<std::uint32_t> firsts = first_namesakes(pairs.size(), name_at);
    std::vector<std::uint32_t> seen(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i].occurrence = seen[firsts[i]]++;
}

/// In EXPECTED's run order, with those only in ACTUAL last. Throws on matches that a policy must not make.
inline std::vector<entry_pair> pairs_of(std::span<const dump_entry> actual, std::span<const dump_entry> expected,
                                        const std::vector<entry_match>& matches) {
    std::vector<entry_pair> pairs;
    pairs.reserve(expected.size());
    for (const dump_entry& entry : expected) pairs.push_back({nullptr, &entry});
    std::vector<bool> matched(actual.size());
    for (const entry_match& match : matches) {
        if (match.actual >= actual.size() || match.expected >= expected.size() || matched[match.actual] ||
            pairs[match.expected].is_whole()) {
            throw error("the pairing policy matched an entry twice, or one that does not exist");
        }
        matched[match.actual] = true;
        pairs[match.expected].actual = &actual[match.actual];
    }
    for (std::size_t i = 0; i < actual.size(); ++i) {
        if (!matched[i]) pairs.push_back({&actual[i], nullptr});
    }
    number_occurrences(pairs);
    return pairs;
}

/// For when only ACTUAL knows the run order. Those missing from it come last.
inline void put_in_order_of_actual(std::vector<entry_pair>& pairs) {
    std::stable_sort(pairs.begin(), pairs.end(), [](const entry_pair& a, const entry_pair& b) {
        return a.actual != nullptr && (b.actual == nullptr || a.actual < b.actual);
    });
}

}  // namespace assay::inline ASSAY_ABI::detail
