// Python's objects as assay's values, and back.
#pragma once

#include <assay/core/value.hpp>
#include <assay/tensor/tensor.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace binding {

namespace nb = nanobind;

/// Names and paths come from files, so they need not be UTF-8.
inline nb::object to_python(std::string_view text) {
    PyObject* const made = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
    if (made == nullptr) throw nb::python_error();
    return nb::steal(made);
}

inline nb::object to_python(const std::string& text) { return to_python(std::string_view(text)); }
inline nb::object to_python(std::monostate) { return nb::none(); }
inline nb::object to_python(bool flag) { return nb::bool_(flag); }
inline nb::object to_python(std::int64_t number) { return nb::int_(number); }
inline nb::object to_python(double number) { return nb::float_(number); }
inline nb::object to_python(const assay::value& cell);

template <class Item>
nb::object to_python(const std::vector<Item>& items) {
    nb::list made;
    for (const Item& item : items) made.append(to_python(item));
    return std::move(made);
}

inline nb::object to_python(const assay::value& cell) {
    return cell.visit([](const auto& held) { return to_python(held); });
}

inline std::optional<assay::dtype> type_named(const std::optional<std::string>& name) {
    if (!name) return std::nullopt;
    if (const auto type = assay::parse_dtype(*name)) return type;
    throw assay::error("expected a type such as tf32, float16 or bfloat16, found \"" + *name + "\"");
}

/// A tensor, with the array that it borrows its memory from, if any.
struct held_tensor {
    assay::tensor values;
    nb::ndarray<nb::ro> owner{};
};

/// `type_code` replaces the array's DLPack code, for types that NumPy exports only as integers.
inline held_tensor borrow(const nb::ndarray<nb::ro>& array, std::optional<std::uint8_t> type_code) {
    nb::dlpack::dltensor described;
    described.data = const_cast<void*>(array.data());
    described.device = {array.device_type(), array.device_id()};
    described.ndim = static_cast<std::int32_t>(array.ndim());
    described.dtype = array.dtype();
    described.dtype.code = type_code.value_or(described.dtype.code);
    described.shape = const_cast<std::int64_t*>(array.shape_ptr());
    described.strides = const_cast<std::int64_t*>(array.stride_ptr());
    return {assay::tensor_of(described), array};
}

}  // namespace binding
