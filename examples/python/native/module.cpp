// assay._native: binds the library for the package in ../assay, whose _native.pyi gives the types.
#include <assay/dump/all_layouts.hpp>
#include <assay/dump/capture.hpp>
#include <assay/dump/compare.hpp>
#include <assay/dump/name_choice.hpp>
#include <assay/dump/onnx_layout.hpp>
#include <assay/dump/rule_choice.hpp>
#include <assay/dump/tolerance_choice.hpp>
#include <assay/io/path_guard.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/testing/run_baseline.hpp>
#include <assay/write/formats.hpp>
#include <assay/write/html.hpp>

#include "conversions.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <sstream>

namespace binding {
namespace {

using namespace nb::literals;
using path = std::filesystem::path;
using without_gil = nb::call_guard<nb::gil_scoped_release>;
using optional_text = std::optional<std::string>;
using text_pairs = std::vector<std::pair<std::string, std::string>>;

/// Lets Ctrl-C stop a job. Taking the GIL can mean waiting for other threads, so it is done seldom.
assay::progress_callback signal_check() {
    using clock = std::chrono::steady_clock;
    return [last = clock::now()](std::size_t, std::size_t) mutable {
        if (clock::now() - last < std::chrono::milliseconds(50)) return;
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        last = clock::now();
    };
}

void bind_error(nb::module_& module) {
    const nb::handle type = PyErr_NewExceptionWithDoc(
        "assay.Error", "Unusable input, or output that could not be written.", PyExc_Exception, nullptr);
    module.attr("Error") = type;
    const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
        try {
            std::rethrow_exception(thrown);
        } catch (const assay::error& problem) {
            PyErr_SetObject(static_cast<PyObject*>(python_type), to_python(std::string_view(problem.what())).ptr());
        }
    };
    nb::register_exception_translator(translate, type.ptr());
}

void bind_tensor(nb::module_& module) {
    using bytes = nb::ndarray<std::uint8_t, nb::c_contig, nb::device::cpu>;
    nb::class_<held_tensor>(module, "Tensor")
        .def_prop_ro("type", [](const held_tensor& self) { return to_python(to_string(self.values.stored_type())); })
        .def_prop_ro("shape", [](const held_tensor& self) { return self.values.shape(); })
        .def(
            "read_into",
            [](const held_tensor& self, const bytes& target) {
                self.values.read_bytes(0, std::as_writable_bytes(std::span(target.data(), target.size())));
            },
            "target"_a.noconvert(), without_gil());
    module.def("borrow", borrow, "array"_a.noconvert(), "type_code"_a = nb::none());
}

void bind_capture(nb::module_& module) {
    const auto open = [](assay::capture* self, const path& folder, std::optional<std::int64_t> rank,
                         std::optional<std::int64_t> rank_count, const std::string& id, const optional_text& precision,
                         bool fingerprints) {
        const nb::gil_scoped_release released;
        new (self) assay::capture(folder, {rank, rank_count, id, type_named(precision), fingerprints});
    };
    const auto add = [](assay::capture& self, const std::string& name, const held_tensor& tensor,
                        const optional_text& precision, bool optional, const std::string& file, std::size_t line,
                        const std::string& caller, const text_pairs& attributes) {
        assay::capture_details details{type_named(precision), optional, {file, line}, caller};
        for (const auto& [key, text] : attributes) details.attributes.push_back({key, text});
        self.add(name, tensor.values, details);
    };
    nb::class_<assay::capture>(module, "Capture")
        .def("__init__", open, "folder"_a, "rank"_a.none(), "rank_count"_a.none(), "id"_a, "precision"_a.none(),
             "fingerprints"_a)
        .def("add", add, "name"_a, "tensor"_a, "precision"_a.none(), "optional"_a, "file"_a, "line"_a, "caller"_a,
             "attributes"_a, without_gil())
        .def("next_step", &assay::capture::next_step, without_gil())
        .def(
            "note_not_captured", [](assay::capture& self, const std::string& what) { self.note_not_captured(what); },
            without_gil())
        .def(
            "abandon", [](assay::capture& self, const std::string& why) { self.abandon(why); }, without_gil())
        .def("close", &assay::capture::close, without_gil());
}

/// A report, with what it was made from, which saving it must not replace.
struct comparison_report : assay::report {
    std::vector<path> inputs{};
};

nb::object row_of(const comparison_report& self, std::size_t index) {
    const assay::row& found = self.rows.at(index);
    nb::dict cells;
    for (std::size_t i = 0; i < self.header.columns.size(); ++i)
        cells[to_python(self.header.columns[i].name)] = to_python(found.cell(i));
    return nb::make_tuple(to_python(found.name), to_python(to_string(found.verdict)), to_python(found.message), cells);
}

nb::object summary_of(const comparison_report& self) {
    const assay::summary& totals = self.summary;
    nb::dict fields;
    for (const assay::field& each : totals.fields) fields[to_python(each.name)] = to_python(each.value);
    return nb::make_tuple(to_python(to_string(totals.outcome())), to_python(to_string(totals)), fields,
                          to_python(totals.notes), to_python(totals.warnings));
}

nb::object text_of(const comparison_report& self, bool all, bool color, std::size_t width) {
    std::ostringstream text;
    write_report(self, assay::pretty_writer(text, {.all = all, .color = color, .width = width}));
    return to_python(text.str());
}

nb::object html_of(const comparison_report& self) {
    std::ostringstream text;
    write_report(self, assay::html_writer(text));
    return to_python(text.str());
}

void save(const comparison_report& self, const path& file) {
    assay::path_guard guard;
    for (const path& input : self.inputs) guard.reads(input);
    guard.writes_report(file);
    write_report(self, assay::report_formats({.charts = false}).open(file));
}

void bind_report(nb::module_& module) {
    nb::class_<comparison_report>(module, "Report")
        .def("__len__", [](const comparison_report& self) { return self.rows.size(); })
        .def("row", row_of)
        .def("summary", summary_of)
        .def("add_note", [](comparison_report& self, const std::string& text) { self.summary.notes.push_back(text); })
        .def("set_subject", [](comparison_report& self, const std::string& text) { self.header.subject = text; })
        .def("text", text_of)
        .def("html", html_of)
        .def("save", save, without_gil());
}

using named_tensors = std::vector<std::pair<std::string, held_tensor>>;
using run = std::variant<named_tensors, path>;

assay::dump_run side_of(const run& given, const std::string& label) {
    if (const auto* on_disk = std::get_if<path>(&given)) return {*on_disk};
    assay::dump_listing listing;
    for (const auto& [name, tensor] : std::get<named_tensors>(given))
        listing.entries.push_back({.name = name, .read = [values = tensor.values] { return values; }});
    return {label, std::vector<assay::dump_part>{{.list = [listing] { return listing; }}}};
}

/// One call of the library on runs.
struct job {
    comparison_report report{};
    assay::dump_options options;

    job(const assay::dump_options& chosen, const std::vector<run>& controls) : options(chosen) {
        options.progress = signal_check();
        for (const run& control : controls)
            options.controls.push_back(input(control, "controls[" + std::to_string(options.controls.size()) + "]"));
    }

    assay::dump_run input(const run& given, const std::string& label) {
        if (const auto* on_disk = std::get_if<path>(&given)) report.inputs.push_back(absolute(*on_disk));
        return side_of(given, label);
    }
};

using baseline = assay::stored_baseline<>;

comparison_report compare(const run& actual, const std::variant<const baseline*, run>& expected,
                          const std::vector<run>& controls, const std::optional<run>& before,
                          const assay::dump_options& options) {
    job call(options, controls);
    if (before) call.options.before = call.input(*before, "before");
    const assay::dump_run side = call.input(actual, "actual");
    if (const auto* stored = std::get_if<const baseline*>(&expected)) {
        assay::compare_dumps(side, **stored, call.report, call.options);
    } else {
        assay::compare_dumps(side, call.input(std::get<run>(expected), "expected"), call.report, call.options);
    }
    return std::move(call.report);
}

comparison_report fingerprint(const run& given, const path& file, const std::vector<run>& controls,
                              const assay::dump_options& options) {
    job call(options, controls);
    assay::fingerprint(call.input(given, "run"), file, call.report, call.options);
    return std::move(call.report);
}

void bind_compare(nb::module_& module) {
    using options = assay::dump_options;
    const auto start = [](options* self, const optional_text& precision, const optional_text& byte_type) {
        const assay::npy_options npy =
            type_named(byte_type) ? *assay::parse_byte_type(*byte_type) : assay::npy_options{};
        new (self) options{.precision = type_named(precision), .npy = npy, .layouts = assay::all_layouts(npy)};
        self->layouts.emplace_back(assay::onnx_layout());
    };
    const auto choose_rule = [](options& self, const std::string& name, std::optional<double> rtol,
                                std::optional<double> atol, std::optional<std::size_t> ulps) {
        assay::rule_choice{name, rtol, atol, ulps}.apply_to(self);
    };
    const auto choose = [](options& self, const std::vector<std::string>& include,
                           const std::vector<std::string>& exclude, const text_pairs& rename,
                           const std::optional<path>& table) {
        assay::name_choice{include, exclude, rename, table.value_or(path())}.apply_to(self);
    };
    nb::class_<options>(module, "Options")
        .def("__init__", start, "precision"_a.none(), "byte_type"_a.none())
        .def("choose_rule", choose_rule, "name"_a, "rtol"_a.none(), "atol"_a.none(), "ulps"_a.none())
        .def("choose_names", choose, "include"_a, "exclude"_a, "rename"_a, "rename_file"_a.none())
        .def("choose_tolerances", [](options& self, const path& file) { assay::tolerance_choice{file}.apply_to(self); })
        .def("ignore_op_numbers", [](options& self, bool ignores) { self.names.ignore_op_numbers = ignores; })
        .def_rw("allow_missing", &options::allow_missing)
        .def_rw("min_paired", &options::min_paired)
        .def_rw("ranks", &options::ranks)
        .def_rw("steps", &options::steps)
        .def_rw("pair_by_value", &options::pair_by_value)
        .def_rw("save_pairs", &options::save_pairs)
        .def_rw("join", &options::join)
        .def_rw("align", &options::align)
        .def_rw("threads", &options::threads);
    module.def("compare", compare, "actual"_a, "expected"_a, "controls"_a, "before"_a.none(), "options"_a,
               without_gil());
    module.def("fingerprint", fingerprint, "run"_a, "file"_a, "controls"_a, "options"_a, without_gil());
    nb::class_<baseline>(module, "Baseline").def(nb::init<const path&, assay::platform>(), "path"_a, "platform"_a);
}

/// The entries of a part, and what of it could not be listed.
nb::object list_part(const assay::dump_part& part) {
    const assay::dump_listing listing = [&] {
        const nb::gil_scoped_release released;
        return part.list();
    }();
    std::vector<std::string> problems;
    problems.reserve(listing.problems.size());
    for (const assay::dump_problem& each : listing.problems) problems.emplace_back(each.cause.what());
    return nb::make_tuple(listing.entries, to_python(problems));
}

held_tensor open_entry(const assay::dump_entry& entry, const assay::dump_options& options) {
    if (entry.read) return {entry.read()};
    if (entry.file.empty()) throw assay::error("the dump has only statistics of " + entry.name);
    return {assay::read_npy(entry.file, options.npy)};
}

void bind_listing(nb::module_& module) {
    nb::class_<assay::dump_entry>(module, "Entry")
        .def_prop_ro("name", [](const assay::dump_entry& self) { return to_python(self.name); })
        .def("open", open_entry, without_gil());
    nb::class_<assay::dump_part>(module, "Part")
        .def_ro("rank", &assay::dump_part::rank)
        .def_ro("step", &assay::dump_part::step)
        .def("list", list_part);
    module.def("parts", &assay::dump_parts, without_gil());
}

}  // namespace
}  // namespace binding

NB_MODULE(_native, module) {
    nanobind::set_leak_warnings(false);  // Frameworks keep variables alive past the end of the interpreter.
    module.attr("version") = ASSAY_VERSION;
    binding::bind_error(module);
    binding::bind_tensor(module);
    binding::bind_capture(module);
    binding::bind_report(module);
    binding::bind_compare(module);
    binding::bind_listing(module);
}
