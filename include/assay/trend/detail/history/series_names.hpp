/// Finds the series that a user names.
#pragma once

#include <assay/core/error.hpp>
#include <assay/io/detail/table/heading.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trend {

/// Finds names as find_heading() does, but in constant time: a history may have a million series.
class series_index {
public:
    /// `names` must outlive it.
    explicit series_index(const std::vector<std::string>& names) : names_(names) {}

    [[nodiscard]] std::optional<std::size_t> find(std::string_view wanted) {
        for (std::size_t i = indexed_; i < names_.size(); indexed_ = ++i) {
            exact_.emplace(names_[i], i);
            loose_.emplace(loose_key(names_[i]), i);
        }
        if (const auto found = exact_.find(wanted); found != exact_.end()) return found->second;
        const auto found = loose_.find(loose_key(wanted));
        return found != loose_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// The error lists what there is.
    [[nodiscard]] std::size_t require(std::string_view wanted, const std::string& source) {
        if (const auto found = find(wanted)) return *found;
        constexpr std::size_t most_listed = 12;
        const std::span listed(names_.data(), (std::min)(names_.size(), most_listed));
        throw error({source}, "there is no series " + in_quotes(wanted) + "; there are " + join(listed, ", ") +
                                  (names_.size() > most_listed ? ", ..." : ""));
    }

    /// A command line splits a name such as `sort<int, 2>` at its comma. This puts such pieces together again.
    [[nodiscard]] std::vector<std::string> rejoined(std::span<const std::string> wanted) {
        constexpr std::size_t most_pieces = 256;
        std::vector<std::string> whole;
        while (!wanted.empty()) {
            const std::size_t reach = (std::min)(wanted.size(), most_pieces);
            std::size_t pieces = 1;
            while (pieces <= reach && !find(join(wanted.first(pieces), ","))) ++pieces;
            if (pieces > reach) pieces = 1;
            whole.push_back(join(wanted.first(pieces), ","));
            wanted = wanted.subspan(pieces);
        }
        return whole;
    }

private:
    static std::string loose_key(std::string_view name) {
        std::string key;
        while (!name.empty()) {
            if (take(name, no_break_space) || take(name, "_") || take(name, "-") || !take_while(name, is_blank).empty())
                continue;
            append_utf8(key, take_lowered(name));
        }
        return key;
    }

    const std::vector<std::string>& names_;
    std::size_t indexed_ = 0;  // Most calls name no series, so the maps wait for the first that does.
    std::unordered_map<std::string_view, std::size_t> exact_;
    std::unordered_map<std::string, std::size_t> loose_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
