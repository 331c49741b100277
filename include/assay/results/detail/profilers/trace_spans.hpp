/// The spans of a trace, by thread, and their self times: what is left of each once the spans within it are taken out.
///
/// A writer may give spans in any order, so they are all kept, at 16 bytes each.
#pragma once

#include <assay/results/detail/profilers/launches.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

class trace_spans {
public:
    explicit trace_spans(std::string file) : where_{std::move(file)} {}

    /// Times are nanoseconds.
    void add(const std::string& thread, std::string_view category, std::string_view name, std::int64_t start,
             std::int64_t duration) {
        if (duration >= longest_span) refuse("a span is longer than the limit of 4 hours");
        if (++span_count_ > most_spans) refuse("the trace has more spans than the limit of " + count_text(most_spans));
        if (current_ == nullptr || thread != current_thread_) {
            const auto [found, is_new] = thread_positions_.try_emplace(current_thread_ = thread, threads_.size());
            if (threads_.size() > most_threads)
                refuse("the trace has more threads than the limit of " + count_text(most_threads));
            current_ = is_new ? &threads_.emplace_back() : &threads_[found->second];
        }
        current_->push_back({start, static_cast<std::uint64_t>(duration) << name_bits | number_of(category, name)});
    }

    /// A row for each name, in the order of their first appearance.
    [[nodiscard]] std::vector<result_record> summarize() && {
        for (std::deque<span>& thread : threads_) add_self_times(thread);
        std::vector<result_record> records;
        for (named_spans& each : names_) {
            result_record& record = records.emplace_back(result_record{{std::move(each.name)}});
            const auto count = static_cast<double>(each.self.count());
            record.set(open_column("category", column_use::problem), each.category.empty() ? value() : each.category);
            std::move(each.self).describe(record, "mean", "s");
            record.set(real_column("inclusive", "s"), each.whole / count / 1e9);
        }
        return records;
    }

private:
    static constexpr unsigned name_bits = 20;
    static constexpr std::size_t most_names = 100'000;
    static constexpr std::size_t most_threads = 100'000;
    static constexpr std::uint64_t most_spans = 200'000'000;
    static constexpr std::int64_t longest_span = 4 * 3'600'000'000'000;

    struct span {
        std::int64_t start;
        std::uint64_t duration_and_name;

        [[nodiscard]] std::int64_t duration() const noexcept {
            return static_cast<std::int64_t>(duration_and_name >> name_bits);
        }
        [[nodiscard]] std::size_t name() const noexcept { return duration_and_name & ((1U << name_bits) - 1); }
    };

    struct named_spans {
        std::string category;
        std::string name;
        bool runs_on_device = false;  // Then it holds no other span, though the next launch may overlap it.
        launches self{};
        double whole = 0;
    };

    struct open_span {
        std::size_t name;
        std::int64_t end;
        std::int64_t self;
    };

    [[noreturn]] void refuse(const std::string& problem) const { throw error(where_, problem); }

    /// Takes off what differs from run to run: the step's number, or an object's address.
    static std::string_view lasting_part(std::string_view name) {
        if (name.starts_with("ProfilerStep#")) return name.substr(0, name.find('#'));
        return name.starts_with('<') ? name.substr(0, name.find(" at 0x")) : name;
    }

    std::size_t number_of(std::string_view category, std::string_view name) {
        name = lasting_part(name);
        const auto [found, is_new] =
            name_positions_.try_emplace(key_.assign(category).append(1, '\0').append(name), names_.size());
        if (!is_new) return found->second;
        if (names_.size() == most_names) refuse("the trace has more names than the limit of " + count_text(most_names));
        const bool on_device =
            is_one_of_ignoring_case(category, {"kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset"});
        names_.push_back({std::string(category), std::string(name), on_device});
        return found->second;
    }

    /// A span lies within another if its middle does, since the rounding of times lets it reach past the end.
    void add_self_times(std::deque<span>& thread) {
        const auto outer_first = [](const span& a, const span& b) {
            return a.start != b.start             ? a.start < b.start
                   : a.duration() != b.duration() ? a.duration() > b.duration()
                                                  : a.name() < b.name();
        };
        if (!std::is_sorted(thread.begin(), thread.end(), outer_first))
            std::sort(thread.begin(), thread.end(), outer_first);
        std::vector<open_span> open;
        const auto close = [&] {
            names_[open.back().name].self.add(static_cast<double>((std::max)(open.back().self, std::int64_t{0})) / 1e9);
            open.pop_back();
        };
        for (; !thread.empty(); thread.pop_front()) {
            const span next = thread.front();
            const std::int64_t end = next.start + next.duration();
            while (!open.empty() && open.back().end <= next.start + next.duration() / 2) close();
            if (!open.empty()) open.back().self -= (std::min)(end, open.back().end) - next.start;
            names_[next.name()].whole += static_cast<double>(next.duration());
            open.push_back({next.name(), end, next.duration()});
            if (names_[next.name()].runs_on_device) close();
        }
        while (!open.empty()) close();
    }

    location where_;
    std::deque<std::deque<span>> threads_;  // A deque grows without copying, and gives its memory back as it is read.
    std::unordered_map<std::string, std::size_t> thread_positions_;
    std::deque<span>* current_ = nullptr;
    std::string current_thread_;
    std::uint64_t span_count_ = 0;
    std::vector<named_spans> names_;
    std::unordered_map<std::string, std::size_t> name_positions_;
    std::string key_;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
