/// A rank and step of which both runs hold only statistic.csv files. Those may have millions of rows, so they stay
/// packed, and become entries a few at a time.
#pragma once

#include <assay/core/detail/parallel.hpp>
#include <assay/dump/detail/layouts/mindspore_step.hpp>
#include <assay/dump/detail/pairing/name_pairing.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// In run order. Nothing if a folder holds any other file, or a row is damaged: a listing has the means to say so.
inline std::optional<packed_records> read_packed(const dump_part& part, const std::string& root) try {
    packed_records found;
    if (part.claims.empty()) statistic_csv(root).add_to(found);
    for (const std::string& folder : part.claims) {
        std::size_t entries = 0;
        for_each_entry(folder, [&](std::string_view, entry_kind) { return ++entries < 2; });
        if (entries != 1) return std::nullopt;
        statistic_csv(path_in(folder, statistic_file_name)).add_to(found);
    }
    const auto earlier = [](const packed_record& a, const packed_record& b) { return a.time < b.time; };
    if (!std::is_sorted(found.records.begin(), found.records.end(), earlier))
        std::stable_sort(found.records.begin(), found.records.end(), earlier);
    return found;
} catch (const error&) {
    return std::nullopt;
}

class packed_part {
public:
    /// The pairs are those of pairs_of().
    packed_part(packed_records actual, packed_records expected, const name_matching& names)
        : actual_(std::move(actual)), expected_(std::move(expected)), places_(expected_.records.size()) {
        using records = std::span<const packed_record>;
        std::vector<bool> matched(actual_.records.size());
        for (std::uint32_t i = 0; i < places_.size(); ++i) places_[i].expected = i;
        for (const entry_match& match :
             match_keys(keyed_side(records(actual_.records), names, static_cast<bool>(names.rename)),
                        keyed_side(records(expected_.records), names, false))) {
            places_[match.expected].actual = static_cast<std::uint32_t>(match.actual);
            matched[match.actual] = true;
        }
        for (std::uint32_t i = 0; i < matched.size(); ++i) {
            if (!matched[i]) places_.push_back({i});
        }
        const std::vector<std::uint32_t> firsts =
            first_namesakes(places_.size(), [&](std::size_t i) { return name_at(places_[i]); });
        std::vector<std::uint32_t> seen(places_.size());
        for (std::size_t i = 0; i < places_.size(); ++i) places_[i].occurrence = seen[firsts[i]]++;
    }

    [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }

    [[nodiscard]] std::size_t batch_count() const noexcept { return (size() + batch_size - 1) / batch_size; }

    void keep_if(function_ref<bool(const entry_pair&)> is_wanted) {
        unpacked_pair scratch;
        std::erase_if(places_, [&](const pair_places& at) { return !is_wanted(unpack(at, scratch)); });
    }

    /// It lasts until pipeline_depth later ones have been asked for.
    std::span<const entry_pair> batch_at(std::size_t index) {
        batch& made = batches_[index % pipeline_depth];
        made.pairs.resize(smaller(batch_size, size() - index * batch_size));
        made.entries.resize(made.pairs.size());
        for (std::size_t i = 0; i < made.pairs.size(); ++i)
            made.pairs[i] = unpack(places_[index * batch_size + i], made.entries[i]);
        return made.pairs;
    }

private:
    static constexpr std::size_t batch_size = 256;
    static constexpr std::uint32_t absent = ~std::uint32_t{0};

    struct pair_places {
        std::uint32_t actual = absent;
        std::uint32_t expected = absent;
        std::uint32_t occurrence = 0;
    };

    struct unpacked_entry {
        std::shared_ptr<recorded_statistics> statistics = std::make_shared<recorded_statistics>();
        dump_entry entry{.statistics = statistics};

        const dump_entry* of(const packed_records& side, std::uint32_t place) {
            if (place == absent) return nullptr;
            packed_records::unpack(side.records[place], entry, *statistics);
            return &entry;
        }
    };
    using unpacked_pair = std::array<unpacked_entry, 2>;

    struct batch {
        std::vector<unpacked_pair> entries;
        std::vector<entry_pair> pairs;
    };

    [[nodiscard]] std::string_view name_at(const pair_places& at) const noexcept {
        return (at.expected != absent ? expected_.records[at.expected] : actual_.records[at.actual]).name;
    }

    entry_pair unpack(const pair_places& at, unpacked_pair& into) const {
        return {.actual = into[0].of(actual_, at.actual),
                .expected = into[1].of(expected_, at.expected),
                .occurrence = at.occurrence,
                .lasting_name = name_at(at)};
    }

    packed_records actual_;
    packed_records expected_;
    std::vector<pair_places> places_;
    std::array<batch, pipeline_depth> batches_;
};

}  // namespace assay::inline ASSAY_ABI::detail
