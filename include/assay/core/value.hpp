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

/// Numbers in full; nothing for an unknown value.
inline std::string to_string(const value& cell) {
    const auto listed = [](const auto& items) {
        std::string text = "[";
        for (const auto& item : items) text.append(&item == items.data() ? "" : ", ") += to_string(value(item));
        return text += ']';
    };
    if (const auto* text = cell.get_if<std::string>()) return *text;
    if (const auto* flag = cell.get_if<bool>()) return *flag ? "true" : "false";
    if (const auto* integer = cell.get_if<std::int64_t>()) return std::to_string(*integer);
    if (const auto* real = cell.get_if<double>()) return detail::exact_text(*real);
    if (const auto* integers = cell.get_if<std::vector<std::int64_t>>()) return listed(*integers);
    if (const auto* reals = cell.get_if<std::vector<double>>()) return listed(*reals);
    if (const auto* texts = cell.get_if<std::vector<std::string>>()) return listed(*texts);
    return {};
}

/// The value of the field called `name`, or an unknown one.
inline value find_field(const std::vector<field>& fields, std::string_view name) {
    for (const field& candidate : fields) {
        if (candidate.name == name) return candidate.value;
    }
    return {};
}

}  // namespace assay::inline ASSAY_ABI
