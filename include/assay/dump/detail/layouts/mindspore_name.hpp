/// The names of MindSpore's dump files:
/// `{op_type}.{op_name}.{task}.{stream}.{timestamp}.{input|output}.{slot}.{format}[.{dtype}].npy`, and their variants.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/dump/layout.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Shorter numbers in a name are ids, not microseconds since 1970.
inline constexpr std::size_t shortest_timestamp = 13;

/// Also the device's "DT_FLOAT".
inline std::optional<dtype> parse_mindspore_type(std::string_view name) {
    return parse_dtype(name.substr(name.starts_with("DT_") ? 3 : 0));
}

struct mindspore_name {
    std::string_view op_type{};
    std::string_view op_name{};
    std::string_view site{};  ///< "{task}.{stream}"
    std::uint64_t timestamp = 0;
    std::string_view io{};
    std::string_view slot{};
    std::optional<dtype> original_type{};

    /// Fills in all that the name tells.
    void describe(dump_entry& entry) const {
        entry.name.assign(op_name.size() + io.size() + slot.size() + 2, '.');
        op_name.copy(entry.name.data(), op_name.size());
        io.copy(entry.name.data() + op_name.size() + 1, io.size());
        slot.copy(entry.name.data() + entry.name.size() - slot.size(), slot.size());
        entry.site.append(site);
        entry.computed_as = original_type;
    }
};

/// `stem` is a base name without ".npy". Op names may hold dots, so it is read outward from the last "input" or
/// "output" that has numbers on both sides.
inline std::optional<mindspore_name> parse_mindspore_name(std::string_view stem) {
    const std::vector<std::string_view> fields = split(stem, '.');
    const auto span_of = [&](std::size_t first, std::size_t last) {
        return std::string_view(fields[first].data(), fields[last].data() + fields[last].size());
    };
    const auto is_anchor = [&](std::size_t at) {
        return (fields[at] == "input" || fields[at] == "output") && all_digits(fields[at - 1]) &&
               all_digits(fields[at + 1]);
    };
    constexpr std::size_t earliest_anchor = 4;  // After type, name, task and timestamp.
    if (fields.size() < earliest_anchor + 2) return std::nullopt;
    std::size_t anchor = fields.size() - 2;
    while (anchor >= earliest_anchor && !is_anchor(anchor)) --anchor;
    if (anchor < earliest_anchor) return std::nullopt;

    // Further numbers may follow the timestamp, which is known by its length.
    std::size_t time = anchor - 1;
    for (std::size_t at = time; at >= 3 && all_digits(fields[at]); --at) {
        if (fields[at].size() >= shortest_timestamp) time = at;
    }
    const auto timestamp = parse_integer<std::uint64_t>(fields[time]);
    if (!timestamp || !all_digits(fields[time - 1])) return std::nullopt;
    const std::size_t task = time >= 4 && all_digits(fields[time - 2]) ? time - 2 : time - 1;

    std::size_t slot_end = anchor + 1;
    while (slot_end + 2 < fields.size() && all_digits(fields[slot_end + 1])) ++slot_end;
    return mindspore_name{fields[0],
                          span_of(1, task - 1),
                          span_of(task, time - 1),
                          *timestamp,
                          fields[anchor],
                          span_of(anchor + 1, slot_end),
                          fields.size() > slot_end + 2 ? parse_mindspore_type(fields.back()) : std::nullopt};
}

/// The op of a device dump that has not been converted: `{op_type}.{op_name}.{task}[.{stream}].{timestamp}`.
inline std::optional<std::string_view> unconverted_op_name(std::string_view name) {
    const std::vector<std::string_view> fields = split(name, '.');
    const std::size_t time = fields.size() - 1;
    if (time < 3 || fields[time].size() < shortest_timestamp || !all_digits(fields[time]) ||
        !all_digits(fields[time - 1])) {
        return std::nullopt;
    }
    const std::size_t task = time >= 4 && all_digits(fields[time - 2]) ? time - 2 : time - 1;
    return std::string_view(fields[1].data(), fields[task].data() - 1);
}

}  // namespace assay::inline ASSAY_ABI::detail
