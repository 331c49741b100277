/// Pairs the rows of two runs by their key columns, and explains it when they do not pair.
/// Opt-in: link assay::json.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/profile/detail/bench/benchmark_run.hpp>

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

enum side : std::size_t { old_side, new_side };
inline constexpr std::array both_sides{old_side, new_side};

/// The rows that share a key. Several on one side are repetitions.
struct benchmark {
    std::array<std::vector<std::size_t>, 2> rows{};

    [[nodiscard]] bool is_paired() const noexcept { return !rows[old_side].empty() && !rows[new_side].empty(); }
};

/// A column of both runs.
struct key_column {
    std::array<const identifying_column*, 2> sides{};

    [[nodiscard]] const results::input_column& described() const noexcept { return sides[old_side]->described; }
    [[nodiscard]] bool is_name() const noexcept { return described().use == results::column_use::name; }

    /// Integer, real or text: the first that holds both sides.
    [[nodiscard]] column_type type() const noexcept {
        const auto [narrower, wider] = std::minmax(sides[old_side]->described.type, sides[new_side]->described.type);
        return narrower < column_type::integer || wider > column_type::real ? column_type::text : wider;
    }

    /// As a user would type it.
    [[nodiscard]] std::string name() const { return described().name == "input.name" ? "name" : described().name; }

    [[nodiscard]] text_pool::id cell(const benchmark& of) const {
        const side from = of.rows[old_side].empty() ? new_side : old_side;
        return sides[from]->cells[of.rows[from].front()];
    }

    [[nodiscard]] bool is_constant() const {
        return !sides[old_side]->varies() && !sides[new_side]->varies() &&
               sides[old_side]->cells.front() == sides[new_side]->cells.front();
    }
};

class matching {
public:
    /// Without `keys`, every identifying column that both runs have is one.
    matching(const benchmark_run& old_run, const benchmark_run& new_run, const std::vector<std::string>& keys,
             const std::vector<std::string>& ignored, const text_pool& texts)
        : runs_{&old_run, &new_run}, texts_(texts) {
        for (const std::string& name : ignored) require_somewhere(name);
        for (const std::string& name : keys) keys_.push_back({{&required(old_run, name), &required(new_run, name)}});
        if (keys.empty()) add_shared_columns();
        std::erase_if(keys_, [&](const key_column& key) { return is_among(*key.sides[old_side], old_run, ignored); });
        for (const key_column& key : keys_) {
            if (key.is_name()) name_ = key;
        }
        varying_ = keys_ | ranges::views::filter([](auto& key) { return !key.is_constant(); }) | ranges::to_vector;
        group();
        find_distinguishing_keys();
        find_pooled_columns(ignored);
    }

    /// In the old run's order, and then those that are only in the new.
    [[nodiscard]] const std::vector<benchmark>& benchmarks() const noexcept { return benchmarks_; }
    [[nodiscard]] std::vector<std::string> key_names() const { return names(keys_); }

    /// The keys that do not have one value throughout.
    [[nodiscard]] const std::vector<key_column>& varying_keys() const noexcept { return varying_; }

    /// Columns that differ among rows that were taken for repetitions.
    [[nodiscard]] const std::vector<std::string>& pooled_columns() const noexcept { return pooled_; }

    /// The name, with whichever keys are needed to tell it from others: "gemm_128 m=512 n=64".
    [[nodiscard]] std::string label(const benchmark& of) const {
        std::string text = name_ ? texts_[name_->cell(of)] : "";
        for (const key_column& key : distinguishing_) {
            const std::string& cell = texts_[key.cell(of)];
            if (!cell.empty()) text.append(text.empty() ? "" : " ").append(key.name()).append("=").append(cell);
        }
        return text.empty() ? "(unnamed)" : text;
    }

    /// Leaves out the benchmarks whose labels are not `wanted`, and returns how many those are.
    std::size_t keep_only(function_ref<bool(const std::string&)> wanted) {
        return std::erase_if(benchmarks_, [&](const benchmark& each) { return !wanted(label(each)); });
    }

    /// Which columns keep removed benchmarks from added ones of their name, and the flag to use; empty if none do.
    [[nodiscard]] std::string advice() const {
        const std::vector<std::string> differing = names(keys_that_prevent_matches());
        if (differing.empty()) return {};
        return "they differ in " + join(differing, ", ") + "; to match them anyway, use --ignore " +
               join(differing, ",") + (name_ ? " or --key " + name_->name() : "");
    }

private:
    static std::vector<std::string> names(const std::vector<key_column>& keys) {
        return keys | ranges::views::transform(&key_column::name) | ranges::to_vector;
    }

    static bool is_among(const identifying_column& wanted, const benchmark_run& run,
                         const std::vector<std::string>& listed) {
        return std::any_of(listed.begin(), listed.end(), [&](auto& name) { return run.find(name) == &wanted; });
    }

    static const identifying_column& required(const benchmark_run& run, const std::string& name) {
        if (const identifying_column* found = run.find(name)) return *found;
        throw error({run.file},
                    "--key: there is no key column " + in_quotes(name) + " among " + join(run.headings, ", "));
    }

    void require_somewhere(const std::string& name) const {
        for (const benchmark_run* run : runs_) {
            if (run->find(name) != nullptr || find_heading(run->headings, name)) return;
        }
        throw error("--ignore: there is no column " + in_quotes(name) + " among " +
                    join(runs_[old_side]->headings, ", "));
    }

    void add_shared_columns() {
        keys_.push_back({{&runs_[old_side]->names, &runs_[new_side]->names}});
        for (const identifying_column& each : runs_[old_side]->columns) {
            const identifying_column* other = runs_[new_side]->find(each.described.name);
            if (other == nullptr || !each.described.identifies() || !other->described.identifies()) continue;
            if (each.described.use != results::column_use::label || each.varies_within_a_file ||
                other->varies_within_a_file)
                keys_.push_back({{&each, other}});
        }
    }

    void group() {
        std::unordered_map<std::u32string, std::size_t> positions;
        positions.reserve(runs_[old_side]->rows.size());
        std::u32string key;  // The cells' numbers: a string, since those can be hashed.
        for (const side from : both_sides) {
            for (std::size_t i = 0; i < runs_[from]->rows.size(); ++i) {
                key.clear();
                for (const key_column& each : varying_) key += static_cast<char32_t>(each.sides[from]->cells[i]);
                const auto [found, is_new] = positions.try_emplace(key, benchmarks_.size());
                (is_new ? benchmarks_.emplace_back() : benchmarks_[found->second]).rows[from].push_back(i);
            }
        }
    }

    [[nodiscard]] text_pool::id name_of(const benchmark& of) const {
        return name_ ? name_->cell(of) : text_pool::empty;
    }

    /// Takes each key that splits a set of benchmarks which the name and the keys before it leave together.
    void find_distinguishing_keys() {
        if (!name_) {
            distinguishing_ = keys_;
            return;
        }
        std::vector<std::uint64_t> sets =
            benchmarks_ | ranges::views::transform([&](auto& each) -> std::uint64_t { return name_of(each); }) |
            ranges::to_vector;
        std::size_t count = renumber(sets);
        for (auto key = varying_.begin(); key != varying_.end() && count < benchmarks_.size(); ++key) {
            for (std::size_t i = 0; i < sets.size(); ++i) sets[i] = sets[i] << 32U | key->cell(benchmarks_[i]);
            const std::size_t finer = renumber(sets);
            if (std::exchange(count, finer) < finer) distinguishing_.push_back(*key);
        }
    }

    /// Numbers the distinct values from 0, and returns how many there are.
    static std::size_t renumber(std::vector<std::uint64_t>& values) {
        std::unordered_map<std::uint64_t, std::uint64_t> numbers;
        numbers.reserve(values.size());
        for (std::uint64_t& each : values) each = numbers.try_emplace(each, numbers.size()).first->second;
        return numbers.size();
    }

    void find_pooled_columns(const std::vector<std::string>& ignored) {
        for (const side from : both_sides) {
            const auto check = [&](const identifying_column& candidate) {
                const auto is_mixed = [&](const benchmark& each) {
                    const std::vector<std::size_t>& rows = each.rows[from];
                    return std::any_of(rows.begin(), rows.end(),
                                       [&](std::size_t i) { return candidate.cells[i] != candidate.cells[rows[0]]; });
                };
                if (is_among(candidate, *runs_[from], ignored) || find_heading(pooled_, candidate.described.name))
                    return;
                if (std::any_of(benchmarks_.begin(), benchmarks_.end(), is_mixed))
                    pooled_.push_back(candidate.described.name);
            };
            if (!has_repetitions(from)) continue;
            check(runs_[from]->names);
            for (const identifying_column& each : runs_[from]->columns) {
                if (each.described.identifies() || is_alike_in_both_runs(each)) check(each);
            }
        }
    }

    /// Fractions that come out the same in both runs are more likely a setting than a measurement.
    [[nodiscard]] bool is_alike_in_both_runs(const identifying_column& candidate) const {
        const identifying_column* before = runs_[old_side]->find(candidate.described.name);
        const identifying_column* after = runs_[new_side]->find(candidate.described.name);
        return before != nullptr && after != nullptr && before->cells == after->cells;
    }

    [[nodiscard]] bool has_repetitions(side from) const {
        return std::any_of(benchmarks_.begin(), benchmarks_.end(),
                           [&](auto& each) { return each.rows[from].size() > 1; });
    }

    /// Holds each added benchmark against the most alike of the first few removed ones that have its name.
    [[nodiscard]] std::vector<key_column> keys_that_prevent_matches() const {
        constexpr std::size_t most_candidates = 64;
        std::unordered_map<text_pool::id, std::vector<const benchmark*>> removed;
        std::vector<bool> differs(varying_.size());
        for (const benchmark& each : benchmarks_ | ranges::views::filter([](auto& one) { return !one.is_paired(); })) {
            std::vector<const benchmark*>& same_name = removed[name_of(each)];
            if (each.rows[new_side].empty()) {
                if (same_name.size() < most_candidates) same_name.push_back(&each);
            } else if (const benchmark* closest = closest_to(each, same_name)) {
                for (std::size_t i = 0; i < varying_.size(); ++i) {
                    if (varying_[i].cell(each) != varying_[i].cell(*closest)) differs[i] = true;
                }
            }
        }
        std::vector<key_column> found;
        for (std::size_t i = 0; i < varying_.size(); ++i) {
            if (differs[i]) found.push_back(varying_[i]);
        }
        return found;
    }

    [[nodiscard]] const benchmark* closest_to(const benchmark& added,
                                              const std::vector<const benchmark*>& among) const {
        const benchmark* closest = nullptr;
        auto fewest = static_cast<std::ptrdiff_t>(varying_.size()) + 1;
        for (const benchmark* each : among) {
            const auto differences = std::count_if(varying_.begin(), varying_.end(),
                                                   [&](auto& key) { return key.cell(added) != key.cell(*each); });
            if (differences < fewest) closest = each;
            fewest = (std::min)(fewest, differences);
        }
        return closest;
    }

    std::array<const benchmark_run*, 2> runs_;
    const text_pool& texts_;
    std::vector<key_column> keys_;
    std::optional<key_column> name_;
    std::vector<key_column> varying_;
    std::vector<key_column> distinguishing_;
    std::vector<benchmark> benchmarks_;
    std::vector<std::string> pooled_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
