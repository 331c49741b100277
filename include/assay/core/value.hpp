/// One cell of a report: unknown, a flag, a number, text, or a list of numbers or texts.
///
///     assay::value shape = std::vector<std::int64_t>{2, 3};
///     to_string(shape);  // "[2, 3]"
#pragma once

#include <assay/core/detail/number_text.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI {

class value {
public:
    value() = default;  ///< Unknown: null in JSON, empty in CSV.
    template <std::same_as<bool> Flag>
    value(Flag flag) : held_(flag) {}
    /// One that std::int64_t cannot hold becomes a real.
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    value(Integer number) : held_(static_cast<std::int64_t>(number)) {
        if constexpr (std::is_unsigned_v<Integer> && sizeof(Integer) >= sizeof(std::int64_t)) {
            if (number >> 63U != 0) held_ = static_cast<double>(number);
        }
    }
    value(double number) : held_(number) {}
    value(std::string text) : held_(std::move(text)) {}
    value(std::string_view text) : held_(std::string(text)) {}
    value(const char* text) : held_(std::string(text)) {}
    value(std::vector<std::int64_t> list) : held_(std::move(list)) {}
    value(std::vector<double> list) : held_(std::move(list)) {}
    value(std::vector<std::string> list) : held_(std::move(list)) {}
    template <class Known>
    value(const std::optional<Known>& maybe) : value(maybe ? value(*maybe) : value()) {}

    [[nodiscard]] bool known() const noexcept { return held_.index() != 0; }

    /// The content, if it is a bool, std::int64_t, double, std::string, or std::vector of one of the last three.
    template <class Held>
    [[nodiscard]] const Held* get_if() const noexcept {
        return std::get_if<Held>(&held_);
    }

    /// An integer or a real, as a double.
    [[nodiscard]] std::optional<double> number() const noexcept {
        if (const auto* real = get_if<double>()) return *real;
        if (const auto* integer = get_if<std::int64_t>()) return static_cast<double>(*integer);
        return std::nullopt;
    }

    /// Calls `visitor` with the content; with std::monostate when it is unknown.
    template <class Visitor>
    decltype(auto) visit(Visitor&& visitor) const {
        return std::visit(std::forward<Visitor>(visitor), held_);
    }

    friend bool operator==(const value& a, const value& b) { return a.held_ == b.held_; }

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::int64_t>,
                 std::vector<double>, std::vector<std::string>>
        held_;
};

/// A named value: a setting, or a result of a whole run.
struct field {
    std::string name{};
    assay::value value{};

    friend bool operator==(const field&, const field&) = default;
};

namespace detail {

struct plain_text_appender {
    std::string& text;

    void operator()(std::monostate) const {}
    void operator()(bool flag) const { text += flag ? "true" : "false"; }
    void operator()(std::int64_t number) const { append_integer(text, number); }
    void operator()(double number) const { append_real(text, number); }
    void operator()(const std::string& content) const { text += content; }
    template <class Item>
    void operator()(const std::vector<Item>& list) const {
        text += '[';
        for (const Item& item : list) {
            if (&item != list.data()) text += ", ";
            (*this)(item);
        }
        text += ']';
    }
};

}  // namespace detail

/// Numbers in full; nothing for an unknown value.
inline std::string to_string(const value& cell) {
    std::string text;
    cell.visit(detail::plain_text_appender{text});
    return text;
}

/// The value of the field called `name`, or an unknown one.
inline value find_field(const std::vector<field>& fields, std::string_view name) {
    for (const field& candidate : fields) {
        if (candidate.name == name) return candidate.value;
    }
    return {};
}

}  // namespace assay::inline ASSAY_ABI
