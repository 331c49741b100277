/// Plain values as JSON text. Numbers read back exactly; non-finite ones are the strings "nan", "inf" and "-inf".
#pragma once

#include <assay/core/value.hpp>
#include <assay/write/detail/text/escape.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// `append(out, item)` for each item, between brackets.
template <class Item, class Append>
void append_json_array(std::string& out, const std::vector<Item>& items, Append append) {
    out += '[';
    for (const Item& item : items) append(&item == items.data() ? out : out += ", ", item);
    out += ']';
}

struct json_appender {
    std::string& out;

    void operator()(std::monostate) const { out += "null"; }
    void operator()(bool flag) const { out += flag ? "true" : "false"; }
    void operator()(std::int64_t number) const { append_integer(out, number); }
    void operator()(std::size_t number) const { append_chars(out, number); }
    void operator()(double number) const {
        if (!is_finite(number)) return append_json_string(out, exact_text(number));
        append_real(out, number);
    }
    void operator()(std::string_view text) const { append_json_string(out, text); }
    void operator()(const std::string& text) const { append_json_string(out, text); }
    void operator()(const char* text) const { append_json_string(out, text); }
    void operator()(const value& cell) const { cell.visit(*this); }
    template <class Item>
    void operator()(const std::vector<Item>& list) const {
        append_json_array(out, list, [this](std::string&, const Item& item) { (*this)(item); });
    }
};

/// Writes an object's members one after another.
class json_object {
public:
    explicit json_object(std::string& out) : out_(out) { out_ += '{'; }

    /// Starts a member; the caller appends its value to the result.
    std::string& key(std::string_view name) {
        append_json_string(std::exchange(empty_, false) ? out_ : out_ += ", ", name);
        return out_ += ": ";
    }

    template <class Content>
    json_object& add(std::string_view name, const Content& content) {
        json_appender{key(name)}(content);
        return *this;
    }

    json_object& add(const std::vector<field>& fields) {
        for (const field& each : fields) add(each.name, each.value);
        return *this;
    }

    void close() { out_ += '}'; }

private:
    std::string& out_;
    bool empty_ = true;
};

}  // namespace assay::inline ASSAY_ABI::detail
