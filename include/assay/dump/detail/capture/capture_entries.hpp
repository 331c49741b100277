/// Lists the tensors of one step of a capture.
#pragma once

#include <assay/dump/detail/capture/capture_outline.hpp>
#include <assay/dump/detail/capture/tensor_fields.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/layout.hpp>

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

inline dump_entry captured_entry(const index_record& record, const std::shared_ptr<const data_file>& data) {
    dump_entry entry{record.required_text("name"), data->path, stored_tensor(record, data)};
    entry.computed_as = optional_type_in(record, "precision");
    entry.optional = record.flag("optional");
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
        const auto data = std::make_shared<const data_file>(data_file{rank->data_path, *rank->data_status});
        for_each_index_line(index, step.lines, [&](std::string_view line, const index_span& place) {
            if (kind_of_index_line(line) != "tensor") return;
            found.entries.push_back(captured_entry({line, {index.name(), place.lines_before + 1}}, data));
        });
        index.require_unchanged(rank->index_status);
    } catch (const error& problem) {
        found.problems.push_back({problem});
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail
