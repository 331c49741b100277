/// The columns of a table of profiler results. Their names are CUTLASS's, so that its files and ours compare.
#pragma once

#include <assay/core/report.hpp>
#include <assay/results/detail/table/limits.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// In the order of the table. Tags precede `problem`, arguments follow `status`, and devices' times follow `runtime`.
namespace heading {
inline constexpr std::string_view problem = "Problem";
inline constexpr std::string_view provider = "Provider";
inline constexpr std::string_view kind = "OperationKind";
inline constexpr std::string_view operation = "Operation";
inline constexpr std::string_view disposition = "Disposition";
inline constexpr std::string_view status = "Status";
inline constexpr std::string_view bytes = "Bytes";
inline constexpr std::string_view flops = "Flops";
inline constexpr std::string_view intensity = "Flops/Byte";
inline constexpr std::string_view runtime = "Runtime";
inline constexpr std::string_view bandwidth = "GB/s";
inline constexpr std::string_view throughput = "GFLOPs";
inline constexpr std::string_view verifiers = "Verifiers";
inline constexpr std::string_view samples = "Samples";
}  // namespace heading

struct standard_column {
    std::string_view name;
    column_type type = column_type::text;
    std::string_view unit{};
    column_role role = column_role::detail;

    [[nodiscard]] column described() const { return {std::string(name), type, std::string(unit), role}; }
};

inline constexpr std::array<standard_column, 6> columns_before_arguments{{
    {heading::problem, column_type::integer},
    {heading::provider, column_type::text, "", column_role::key},
    {heading::kind, column_type::text, "", column_role::key},
    {heading::operation},
    {heading::disposition},
    {heading::status},
}};

inline constexpr std::array<standard_column, 8> columns_after_arguments{{
    {heading::bytes, column_type::integer},
    {heading::flops, column_type::integer},
    {heading::intensity, column_type::real},
    {heading::runtime, column_type::real, "ms", column_role::duration},
    {heading::bandwidth, column_type::real, "GiB/s"},
    {heading::throughput, column_type::real, "", column_role::headline},
    {heading::verifiers, column_type::texts},
    {heading::samples, column_type::reals, "ms"},
}};

/// A report has one setting for each kind: this and the kind are its name, and the kind's arguments its value.
inline constexpr std::string_view arguments_setting = "arguments.";

/// A kind's columns: all but the other kinds' arguments, with its own in their order. Without a kind, simply all.
inline std::vector<std::size_t> columns_of_kind(const report_header& header, std::optional<std::string_view> kind) {
    const value setting = kind ? find_field(header.settings, std::string(arguments_setting).append(*kind)) : value();
    const auto status = header.find_column(heading::status);
    const auto bytes = header.find_column(heading::bytes);
    const bool narrowed = setting.known() && status && bytes;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (std::size_t i = 0; narrowed && i < header.columns.size(); ++i) positions.emplace(header.columns[i].name, i);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < header.columns.size(); ++i) {
        if (!narrowed || i <= *status || i >= *bytes) kept.push_back(i);
        const auto* arguments = narrowed && i == *status ? setting.get_if<std::vector<std::string>>() : nullptr;
        if (arguments == nullptr) continue;
        for (const std::string& name : *arguments) {
            if (const auto found = positions.extract(name)) kept.push_back(found.mapped());
        }
    }
    return kept;
}

inline std::vector<std::string> kinds_of(const report_header& header) {
    std::vector<std::string> kinds;
    for (const field& setting : header.settings) {
        if (setting.name.starts_with(arguments_setting)) kinds.push_back(setting.name.substr(arguments_setting.size()));
    }
    require_few_kinds(kinds.size());
    return kinds;
}

/// "gpu:a100,day:mon", as --tags takes them and a block shows them.
inline std::vector<tag> parse_cutlass_tags(std::string_view text) {
    std::vector<tag> tags;
    for (const std::string_view each : split(text, ',')) {
        const std::size_t colon = each.find(':');
        const std::string_view given = colon == std::string_view::npos ? "" : each.substr(colon + 1);
        if (!each.empty()) tags.push_back({std::string(each.substr(0, colon)), std::string(given)});
    }
    return tags;
}

/// A cell that holds text; empty for any other, or when there is no such column.
inline std::string_view text_at(const row& source, std::optional<std::size_t> index) noexcept {
    const auto* text = index ? source.cell(*index).get_if<std::string>() : nullptr;
    return text != nullptr ? std::string_view(*text) : std::string_view();
}

}  // namespace assay::inline ASSAY_ABI::detail::results
