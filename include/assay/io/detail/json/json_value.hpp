/// A parsed JSON value that knows its file and line, so that whoever finds it wanting can say where.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/error.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Of a tree in memory, at 120 bytes each. What a json_stream has handed out no longer counts.
inline constexpr std::size_t most_json_values = 2'000'000;

enum class json_kind { null, boolean, number, string, array, object };

/// The as_ functions and at() throw a located error when the value is not what they ask for.
struct json_value {
    json_kind kind = json_kind::null;
    std::string key{};                   ///< Its name, in an object.
    std::string text{};                  ///< A string's content; a number or a boolean as it was written.
    std::vector<json_value> children{};  ///< Elements or members in file order, repeated keys included.
    std::shared_ptr<const std::string> file{};
    std::size_t line = 0;

    [[nodiscard]] location where() const { return {file ? *file : std::string(), line}; }
    [[nodiscard]] bool is(json_kind wanted) const noexcept { return kind == wanted; }

    /// The last member of that name, as Python reads it; nullptr when it is absent or null.
    [[nodiscard]] const json_value* find(std::string_view name) const noexcept {
        if (!is(json_kind::object)) return nullptr;
        for (std::size_t i = children.size(); i-- > 0;) {
            if (children[i].key == name) return children[i].is(json_kind::null) ? nullptr : &children[i];
        }
        return nullptr;
    }

    [[nodiscard]] const json_value& at(std::string_view name) const {
        require(json_kind::object);
        if (const json_value* member = find(name)) return *member;
        throw error(where(), in_quotes(name) + " is missing" + (key.empty() ? "" : " from " + in_quotes(key)));
    }

    [[nodiscard]] const std::vector<json_value>& as_array() const { return require(json_kind::array).children; }
    [[nodiscard]] const std::vector<json_value>& as_object() const { return require(json_kind::object).children; }
    [[nodiscard]] const std::string& as_string() const { return require(json_kind::string).text; }
    [[nodiscard]] bool as_boolean() const { return require(json_kind::boolean).text == "true"; }

    /// Exact. It also takes a string that holds a number, such as "nan".
    [[nodiscard]] double as_real() const {
        if (const auto number = parse_real(text)) return *number;
        reject("a number");
    }

    template <std::integral Integer = std::int64_t>
    [[nodiscard]] Integer as_integer() const {
        if (const auto number = parse_integer<Integer>(text)) return *number;
        reject(std::is_signed_v<Integer> ? "a whole number" : "a whole number from 0 up");
    }

    /// Throws "expected `wanted` for "key", found ...".
    [[noreturn]] void reject(std::string_view wanted) const {
        throw error(where(), "expected " + std::string(wanted) + (key.empty() ? "" : " for " + in_quotes(key)) +
                                 ", found " + (text.empty() ? std::string(describe(kind)) : in_quotes(text)));
    }

private:
    static std::string_view describe(json_kind described) noexcept {
        constexpr std::array names{"null", "true or false", "a number", "a string", "an array", "an object"};
        return names[static_cast<std::size_t>(described)];
    }

    const json_value& require(json_kind wanted) const {  // NOLINT(modernize-use-nodiscard): also called to check
        if (!is(wanted)) reject(describe(wanted));
        return *this;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
