/// Discrete choices that rounding can flip in a healthy run: an index at a near tie, and a ReLU's gate at zero. Each is
/// proved from an earlier pair that passed.
#pragma once

#include <assay/dump/detail/run/pair_reading.hpp>
#include <assay/tensor/detail/judge/controls.hpp>
#include <assay/tensor/detail/judge/rounding.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// What a flip spoils, with that set right, so that the rest of the tensor can still be judged.
struct mended_tensor {
    tensor actual;
    std::string remark;
};

class flip_tracker {
public:
    explicit flip_tracker(const dump_options& options) : options_(options) {}

    void add_passed(const entry_pair& pair, const measured_values& values) {
        const tensor_statistics& measured = values.statistics;
        if (is_exact(values.context.precision()) || values.expected_shape.empty()) return;
        constexpr std::size_t most_recent = 8;
        recent_.push_front(pair);
        if (recent_.size() > most_recent) recent_.pop_back();
        if (is_gated(measured) && measured.max_abs_err != 0) gated_.push_front({pair, measured.size});
    }

    /// Empty unless every index that differs is a near tie in the scores of one of the last few pairs.
    std::string explain_indexes(const entry_pair& pair) {
        const opened_pair indexes = open_pair(pair, options_);
        for (const entry_pair& earlier : recent_) {
            const opened_pair scores = open_pair(earlier, options_);
            const std::optional<std::set<std::uint64_t>> rows = tied_rows(indexes, scores);
            if (!rows) continue;
            const std::uint64_t row_count =
                scores.expected.size() / static_cast<std::uint64_t>(scores.expected.shape().back());
            if (std::exchange(row_count_, row_count) != row_count) tied_rows_.clear();
            tied_rows_.insert(rows->begin(), rows->end());
            tie_name_ = pair.expected->name;
            return concat({"a near tie in ", earlier.expected->name, " flipped the choice in ",
                           counted(rows->size(), "row"), ", which is noise"});
        }
        return {};
    }

    /// The tensor with the reference's values in the rows, such as tokens, that took another way at a near tie.
    [[nodiscard]] std::optional<mended_tensor> without_tied_rows(const opened_pair& opened) const {
        if (tied_rows_.empty() || 2 * tied_rows_.size() > row_count_ || !has_rows(opened.expected.shape(), row_count_))
            return std::nullopt;
        const std::uint64_t width = opened.expected.size() / row_count_;
        std::set<std::uint64_t> rows;
        for (const std::uint64_t row : tied_rows_) {
            const double actual = norm_of(opened.actual, row * width, width);
            const double expected = norm_of(opened.expected, row * width, width);
            // Another way gives other values, but of the same order of size.
            if (actual <= noise_margin * expected && expected <= noise_margin * actual) rows.insert(row);
        }
        const auto mend = [rows, width](std::uint64_t position, const std::array<double, 2>& both) {
            return rows.contains(position / width) && is_finite(both[0]) ? both[1] : both[0];
        };
        return mended_tensor{derived_from(std::array{opened.actual, opened.expected}, mend),
                             concat({counted(rows.size(), "row"), " left out, for a near tie in ", tie_name_})};
    }

    /// The gradient with the reference's values where an earlier ReLU was open on one side only.
    [[nodiscard]] std::optional<mended_tensor> without_flipped_gates(const opened_pair& opened,
                                                                     const tensor_statistics& measured) const {
        if (!is_gated(measured) || !is_one_sided(measured.worst.actual.real, measured.worst.expected.real))
            return std::nullopt;
        for (const gated_pair& earlier : gated_) {
            if (earlier.size != measured.size) continue;
            const opened_pair gates = open_pair(earlier.pair, options_);
            if (!is_one_sided(value_at(gates.actual, measured.worst.position),
                              value_at(gates.expected, measured.worst.position)))
                continue;
            const auto mend = [](std::uint64_t, const std::array<double, 4>& all) {
                const bool follows_gate = is_one_sided(all[2], all[3]) && (all[2] == 0 ? all[0] : all[1]) == 0;
                return follows_gate && is_finite(all[0]) ? all[1] : all[0];
            };
            return mended_tensor{
                derived_from(std::array{opened.actual, opened.expected, gates.actual, gates.expected}, mend),
                concat({"rounding flipped a gate of ", earlier.pair.expected->name, ", which is noise"})};
        }
        return std::nullopt;
    }

    [[nodiscard]] bool may_mend(const tensor_statistics& measured) const noexcept {
        return !tied_rows_.empty() || (!gated_.empty() && is_gated(measured));
    }

private:
    using token_flip = std::tuple<std::uint64_t, double, double>;  // The row, ACTUAL's token and EXPECTED's.

    struct gated_pair {
        entry_pair pair;
        std::uint64_t size;
    };

    static bool is_gated(const tensor_statistics& measured) noexcept {
        return measured.expected_zeros >= measured.size / 10 && measured.expected_zeros != measured.size;
    }
    static bool is_one_sided(double actual, double expected) noexcept { return (actual == 0) != (expected == 0); }

    static double value_at(const tensor& source, std::uint64_t position) {
        double value = 0;
        source.read(position, {&value, 1});
        return value;
    }

    /// Of the finite ones of `count` elements.
    static double norm_of(const tensor& source, std::uint64_t first, std::uint64_t count) {
        std::vector<double> values;
        double squares = 0;
        for (std::uint64_t done = 0; done < count; done += values.size()) {
            values.resize(static_cast<std::size_t>(smaller<std::uint64_t>(count - done, 4096)));
            source.read(first + done, values);
            for (const double each : values) squares += is_finite(each) ? each * each : 0;
        }
        return std::sqrt(squares);
    }

    /// Whether some leading axes make `count` rows.
    static bool has_rows(const extents& shape, std::uint64_t count) noexcept {
        std::uint64_t rows = 1;
        for (auto axis = shape.begin(); axis != shape.end() && rows < count; ++axis)
            rows *= static_cast<std::uint64_t>(*axis);
        return rows == count;
    }

    /// Whether the scores of two indexes are no further apart than their errors, and the reference chose among its
    /// best.
    static bool is_near_tie(std::span<const double> actual, std::span<const double> expected, double ours,
                            double theirs, std::uint64_t chosen, double roundoff) {
        const auto size = static_cast<double>(expected.size());
        if (ours < 0 || theirs < 0 || ours >= size || theirs >= size) return false;
        const auto a = static_cast<std::size_t>(ours);
        const auto e = static_cast<std::size_t>(theirs);
        const auto above =
            std::count_if(expected.begin(), expected.end(), [&](double score) { return score > expected[e]; });
        const bool all_alike = std::count(expected.begin(), expected.end(), expected[e]) == std::ssize(expected);
        const double slack =
            std::abs(actual[a] - expected[a]) + std::abs(actual[e] - expected[e]) + roundoff * std::abs(expected[e]);
        return !all_alike && static_cast<std::uint64_t>(above) < chosen && is_finite(slack) &&
               std::abs(expected[a] - expected[e]) <= slack;
    }

    /// Whether they are generated tokens, which differ only by earlier flips and perhaps a new one at the end.
    [[nodiscard]] bool continues_sequence(std::uint64_t row, std::span<const double> ours,
                                          std::span<const double> theirs, bool last_is_tied) const {
        for (std::size_t i = 0; i < ours.size() - (last_is_tied ? 1 : 0); ++i) {
            if (ours[i] != theirs[i] && !flipped_tokens_.contains({row, ours[i], theirs[i]})) return false;
        }
        return true;
    }

    /// The rows in which the indexes differ; nothing unless each difference is a near tie in these scores.
    std::optional<std::set<std::uint64_t>> tied_rows(const opened_pair& indexes, const opened_pair& scores) {
        const auto width = static_cast<std::uint64_t>(scores.expected.shape().back());
        const std::uint64_t rows = width == 0 ? 0 : scores.expected.size() / width;
        constexpr std::uint64_t widest = 1 << 22;
        if (rows == 0 || width > widest || !has_rows(indexes.expected.shape(), rows) ||
            indexes.expected.size() / rows > width)
            return std::nullopt;
        const auto chosen = static_cast<std::size_t>(indexes.expected.size() / rows);
        const double roundoff = unit_roundoff(coarser(scores.actual.type(), scores.expected.type()));
        std::vector<double> ours(chosen);
        std::vector<double> theirs(chosen);
        std::vector<double> actual(static_cast<std::size_t>(width));
        std::vector<double> expected(actual.size());
        std::set<std::uint64_t> tied;
        std::set<token_flip> tokens;
        for (std::uint64_t row = 0; row < rows; ++row) {
            indexes.actual.read(row * chosen, ours);
            indexes.expected.read(row * chosen, theirs);
            if (ours == theirs) continue;
            scores.actual.read(row * width, actual);
            scores.expected.read(row * width, expected);
            tied.insert(row);
            if (continues_sequence(row, ours, theirs,
                                   is_near_tie(actual, expected, ours.back(), theirs.back(), 1, roundoff))) {
                tokens.insert({row, ours.back(), theirs.back()});
                continue;
            }
            for (std::size_t i = 0; i < chosen; ++i) {
                if (ours[i] != theirs[i] && !is_near_tie(actual, expected, ours[i], theirs[i], chosen, roundoff))
                    return std::nullopt;
            }
            std::sort(ours.begin(), ours.end());
            if (std::adjacent_find(ours.begin(), ours.end()) != ours.end()) return std::nullopt;
        }
        flipped_tokens_.merge(tokens);
        return tied.empty() ? std::nullopt : std::optional(tied);
    }

    const dump_options& options_;
    std::deque<entry_pair> recent_;  // The latest first.
    std::deque<gated_pair> gated_;   // Likewise.
    std::uint64_t row_count_ = 0;
    std::set<std::uint64_t> tied_rows_;
    std::set<token_flip> flipped_tokens_;
    std::string tie_name_;
};

}  // namespace assay::inline ASSAY_ABI::detail
