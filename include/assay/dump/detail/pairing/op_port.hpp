/// What a tensor's name says of the op that it belongs to.
#pragma once

#include <assay/core/detail/strings.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

struct op_port {
    std::string_view op;  ///< The start of the name.
    bool is_input = false;
};

/// Reads `{op}.input[.{anything}]`, `{op}.parameters.{anything}` and `{op}.output[.{digit}...]`, from the end, since
/// an op's scope may hold those words too.
constexpr std::optional<op_port> op_port_of(std::string_view name) noexcept {
    constexpr std::string_view output = "output.";
    for (std::size_t dot = name.rfind('.'); dot != 0 && dot != std::string_view::npos; dot = name.rfind('.', dot - 1)) {
        const std::string_view op = name.substr(0, dot);
        const std::string_view rest = name.substr(dot + 1);
        if (rest.starts_with("input.") || rest.starts_with("parameters.")) return op_port{op, true};
        if (rest.size() > output.size() && rest.starts_with(output) && is_digit(rest[output.size()]))
            return op_port{op, false};
        const bool is_keyword = op.ends_with(".input");  // As in f(input=x).
        if (!is_keyword && (rest == "input" || rest == "output")) return op_port{op, rest == "input"};
    }
    return std::nullopt;
}

/// A dumper's file names have "_" for the separators in an op's scope.
inline std::string spelled_as_file_name(std::string name) {
    for (char& c : name) c = c == '/' || c == '\\' || c == '.' || c == ' ' ? '_' : c;
    return name;
}

}  // namespace assay::inline ASSAY_ABI::detail
