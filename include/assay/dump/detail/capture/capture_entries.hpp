/// Lists the tensors of one step of a capture.
#pragma once

#include <assay/dump/detail/capture/capture_data.hpp>
#include <assay/dump/detail/capture/capture_outline.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/layout.hpp>
#include <assay/tensor/detail/shape_math.hpp>

#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// An op is not to blame for what it is given: an input, or the gradient of an output.
inline std::string hint_if_first(std::string_view name, const std::string& caller) {
    constexpr std::string_view gradient_ending = ".grad";
    const bool is_gradient = name.ends_with(gradient_ending);
    if (name.starts_with("input.") && !is_gradient && caller.empty()) return "the runs were given different inputs";
    const std::optional<op_port> port =
        op_port_of(name.substr(0, name.size() - (is_gradient ? gradient_ending.size() : 0)));
    // Without a caller, a name like that may be a parameter's.
    if (!port || port->is_input == is_gradient || (is_gradient && caller.empty())) return {};
    return concat({"the fault lies ", is_gradient ? "after " : "before ", port->op,
                   is_gradient ? ", whose output's gradient" : ", whose input", " already differs",
                   caller.empty() ? "" : ": in the code of " + caller});
}

inline dtype type_in(const index_record& record, std::string_view key) {
    const std::string name = record.required_text(key);
    const std::optional<dtype> type = parse_dtype(name);
    if (!type) record.reject("there is no type " + in_quotes(name));
    return *type;
}

inline dump_entry captured_entry(const index_record& record, const std::shared_ptr<const capture_outline>& rank) {
    const dtype type = type_in(record, "type");
    const auto offset = static_cast<std::uint64_t>(record.count("offset"));
    extents shape = record.counts("shape");
    const std::uint64_t size = element_count(shape, rank->index_path) * facts(type).size;

    dump_entry entry{record.required_text("name"), rank->data_path};
    if (size != 0 && offset + size > rank->data_status->size) {
        throw error({rank->data_path},
                    concat({"the file is cut short: ", entry.name, " ends at byte ", count_text(offset + size),
                            ", and it has ", count_text(rank->data_status->size)}));
    }
    entry.read = [rank, type, offset, shape = std::move(shape)] {
        const auto stored = std::make_shared<file_source>(file::open_named(rank->data_path), offset, facts(type).size,
                                                          *rank->data_status);
        return make_tensor({type, swapped_unless_little_endian(stored, type)}, shape);
    };
    if (!record.text("computed").empty()) entry.computed_as = type_in(record, "computed");
    entry.optional = record.text("optional") == "1";
    entry.origin = std::make_shared<const tensor_origin>(
        tensor_origin{record.text("source"), hint_if_first(entry.name, record.text("caller")), record.attributes()});
    return entry;
}

/// It stops at a damaged line, and keeps the tensors before it.
inline dump_listing list_captured_step(const std::shared_ptr<const capture_outline>& rank, const captured_step& step) {
    dump_listing found;
    try {
        const file index = file::open_named(rank->index_path);
        if (!rank->data_status) static_cast<void>(file::open_named(rank->data_path));  // Says why.
        if (!rank->data_status || !rank->data_status->regular) throw error({rank->data_path}, "not a regular file");
        for_each_index_line(index, step.lines, [&](std::string_view line, const index_span& place) {
            if (kind_of_index_line(line) != "tensor") return;
            found.entries.push_back(captured_entry({line, {index.name(), place.lines_before + 1}}, rank));
        });
        index.require_unchanged(rank->index_status);
    } catch (const error& problem) {
        found.problems.push_back({problem});
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
