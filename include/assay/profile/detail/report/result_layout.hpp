/// Turns a profiler's results into the rows of one report.
#pragma once

#include <assay/core/error.hpp>
#include <assay/profile/result.hpp>
#include <assay/results/detail/cutlass/headings.hpp>
#include <assay/results/detail/cutlass/outcomes.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

class result_layout {
public:
    result_layout(const std::vector<operation_kind>& kinds, const std::vector<column>& extras, std::size_t devices)
        : devices_(devices > 1 ? devices : 0) {
        if (kinds.empty()) throw error("a profile report needs at least one kind of operation");
        header_.job = "report";
        for (const results::standard_column& each : results::columns_before_arguments) add_column(each.described());
        for (const operation_kind& kind : kinds) add_kind(kind);
        first_measure_ = header_.columns.size();
        for (const results::standard_column& each : results::columns_after_arguments) {
            add_column(each.described());
            for (std::size_t i = 0; each.name == results::heading::runtime && i < devices_; ++i) {
                add_column({std::string(each.name) + "_" + std::to_string(i), column_type::real, "ms"});
            }
        }
        for (const column& extra : extras) extras_.push_back({extra.name, add_column(extra)});
        row_.cells.resize(header_.columns.size());
    }

    [[nodiscard]] const report_header& header() const noexcept { return header_; }

    /// Lasts until the next call. Throws if the result has something for which there is no column.
    const row& to_row(const profile_result& result, std::size_t problem) {
        const kind_slots& kind = find_kind(result.kind);
        if (std::exchange(last_kind_, kind.position) != kind.position) row_.cells.assign(row_.cells.size(), {});
        row_.name = result.operation;
        judge_outcome(row_, results::statuses[static_cast<std::size_t>(result.status)],
                      results::dispositions[static_cast<std::size_t>(result.disposition)]);
        if (!result.message.empty()) row_.message.append(row_.message.empty() ? "" : ": ").append(result.message);
        fill(0, problem, std::string_view(result.provider), std::string_view(kind.name),
             std::string_view(result.operation), to_string(result.disposition), to_string(result.status));
        fill_by_name(kind.arguments, result.arguments, "argument");
        fill_measures(result);
        fill_by_name(extras_, result.extras, "extra column");
        return row_;
    }

private:
    struct slot {
        std::string name;
        std::size_t index = 0;
    };

    struct kind_slots {
        std::string name;
        std::size_t position = 0;
        std::vector<slot> arguments{};
    };

    std::size_t add_column(column added) {
        added.name = input_column_name(added.name);
        if (header_.find_column(added.name)) throw error("two columns are called " + in_quotes(added.name));
        header_.columns.push_back(std::move(added));
        return header_.columns.size() - 1;
    }

    void add_kind(const operation_kind& kind) {
        if (std::any_of(kinds_.begin(), kinds_.end(), [&](const auto& each) { return each.name == kind.name; })) {
            throw error("two kinds are called " + in_quotes(kind.name));
        }
        kind_slots added{kind.name, kinds_.size()};
        const std::size_t shared_end = header_.columns.size();
        std::vector<std::string> names;
        for (column argument : kind.arguments) {
            argument.role = column_role::key;
            names.push_back(input_column_name(argument.name));
            const std::size_t found = header_.find_column(names.back()).value_or(0);
            const bool shared = found >= results::columns_before_arguments.size() && found < shared_end;
            added.arguments.push_back({argument.name, shared ? found : add_column(argument)});
        }
        header_.settings.push_back({std::string(results::arguments_setting) + kind.name, std::move(names)});
        kinds_.push_back(std::move(added));
    }

    [[nodiscard]] const kind_slots& find_kind(const std::string& name) const {
        for (const kind_slots& kind : kinds_) {
            if (kind.name == name || (name.empty() && kinds_.size() == 1)) return kind;
        }
        throw error("the report was not told of the kind " + in_quotes(name));
    }

    /// Most of a result's texts are those of the one before, and need no copy.
    static void set(value& cell, std::string_view text) {
        const auto* held = cell.get_if<std::string>();
        if (held == nullptr || *held != text) cell = text;
    }

    static void set(value& cell, value given) { cell = std::move(given); }

    /// Sets cells from `index` on, and returns the index that follows them.
    template <class... Cells>
    std::size_t fill(std::size_t index, Cells&&... cells) {
        (set(row_.cells[index++], std::forward<Cells>(cells)), ...);
        return index;
    }

    void fill_by_name(const std::vector<slot>& slots, const std::vector<field>& fields, const char* noun) {
        // Fields mostly come in the order of their columns.
        std::size_t i = 0;
        for (; i < slots.size() && i < fields.size() && slots[i].name == fields[i].name; ++i) {
            value& cell = row_.cells[slots[i].index];
            if (const auto* text = fields[i].value.get_if<std::string>()) {
                set(cell, std::string_view(*text));
            } else {
                cell = fields[i].value;
            }
        }
        for (std::size_t rest = i; rest < slots.size(); ++rest) row_.cells[slots[rest].index] = {};
        for (; i < fields.size(); ++i) {
            const auto is_its = [&](const slot& each) { return each.name == fields[i].name; };
            const auto found = std::find_if(slots.begin(), slots.end(), is_its);
            if (found == slots.end()) {
                throw error(row_.name + ": the report was not told of the " + noun + " " + in_quotes(fields[i].name));
            }
            row_.cells[found->index] = fields[i].value;
        }
    }

    void fill_measures(const profile_result& result) {
        const std::vector<double>& times = result.device_runtimes_ms;
        if (!times.empty() && times.size() != (std::max)(devices_, std::size_t{1})) {
            throw error(row_.name + ": " + counted(times.size(), "device runtime") + " for a report of " +
                        counted((std::max)(devices_, std::size_t{1}), "device"));
        }
        std::size_t next =
            fill(first_measure_, result.bytes, result.flops, result.flops_per_byte(), result.measured_ms());
        for (std::size_t i = 0; i < devices_; ++i) {
            next = fill(next, i < times.size() && is_finite(times[i]) && times[i] > 0 ? value(times[i]) : value());
        }
        std::vector<std::string> findings;
        findings.reserve(result.verifiers.size());
        for (const profile_result::verification& each : result.verifiers) {
            findings.push_back((each.provider + ": ").append(to_string(each.disposition)));
        }
        fill(next, result.gibibytes_per_second(), result.gigaflops_per_second(),
             result.verifiers.empty() ? value() : value(std::move(findings)),
             result.samples_ms.empty() ? value() : value(result.samples_ms));
    }

    report_header header_;
    std::vector<kind_slots> kinds_;
    std::vector<slot> extras_;
    std::size_t devices_;
    std::size_t first_measure_ = 0;
    std::size_t last_kind_ = 0;
    row row_;  // Used again, so that its strings keep their memory.
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
