/// Tells the Python statements that an IR without call stacks cannot show: those that only call other Python code.
#pragma once

#include <assay/trace/detail/source/python_lexer.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// Such as `x.cos`, but not `self.cos`, which may be a layer, nor `helpers.cos`.
inline bool is_tensor_method(std::string_view callee, const import_table& imports) {
    const std::string_view receiver = first_word(callee);
    const std::string_view method = last_word(callee);
    if (method == callee || receiver == "self" || imports.contains(receiver)) return false;
    return is_one_of(
        method,
        {"abs",     "add",    "argmax",      "astype", "bmm",     "chunk",     "clamp",   "clone",     "contiguous",
         "cos",     "cumsum", "detach",      "div",    "exp",     "expand",    "flatten", "float",     "gather",
         "half",    "log",    "masked_fill", "matmul", "max",     "mean",      "min",     "mul",       "permute",
         "pow",     "repeat", "reshape",     "rsqrt",  "sigmoid", "sin",       "size",    "softmax",   "sqrt",
         "squeeze", "sub",    "sum",         "tanh",   "to",      "transpose", "type_as", "unsqueeze", "view"});
}

/// Whether a call of `callee` is known to leave its operations, if any, on the caller's own line.
inline bool stays_on_its_line(std::string_view callee) {
    if (take(callee, "torch.")) {
        const bool written_in_python = is_one_of(callee, {"broadcast_tensors", "cdist", "einsum", "meshgrid", "norm",
                                                          "split", "stft", "tensordot", "unique"});
        return callee.starts_with("ops.") || (!contains(callee, ".") && !written_in_python);
    }
    return starts_with_any(callee, {"jax.", "math.", "numpy."}) ||
           is_one_of(callee, {"and",   "assert", "bool",   "dict",       "elif",  "else",  "enumerate", "float",
                              "if",    "in",     "int",    "isinstance", "len",   "list",  "not",       "or",
                              "print", "range",  "return", "tuple",      "while", "yield", "zip"});
}

/// The calls in `code` whose operations may be recorded on other lines. A callee without a name is empty.
inline std::vector<std::string> callees_in(std::string_view code, const import_table& imports) {
    std::vector<std::string> callees;
    if (contains(code, "](") || contains(code, ")(")) callees.emplace_back();
    for_each_name(code, [&](std::string_view name, std::string_view, std::string_view after) {
        if (!after.starts_with('(') || is_tensor_method(name, imports)) return;
        if (!stays_on_its_line(expand_import(imports, name))) callees.emplace_back(name);
    });
    return callees;
}

/// An operator outside the brackets leaves an operation on the statement's own line.
inline bool has_own_operator(std::string_view code) {
    return top_level_of(code).find_first_of("+-*/%@&|^~<>") != nowhere;
}

}  // namespace assay::inline ASSAY_ABI::detail::trace
