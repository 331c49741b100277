/// Bytes that a file holds as base64, decoded as they are read.
#pragma once

#include <assay/tensor/detail/source/byte_range.hpp>

#include <array>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

class base64_source final : public element_source {
public:
    /// `digits` is without its padding.
    explicit base64_source(byte_range digits) : digits_(std::move(digits)), text_(digits_.elements(1)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        static constexpr auto worth = [] {
            constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
            std::array<unsigned char, 256> made{};
            made.fill(0xFF);
            for (unsigned char i = 0; i < 64; ++i) made[static_cast<unsigned char>(alphabet[i])] = i;
            return made;
        }();
        const std::uint64_t first_digit = position * 4 / 3;
        const auto size = static_cast<std::size_t>(((position + count) * 4 + 2) / 3 - first_digit);
        read_buffer encoded;
        const std::byte* const text = text_->read(first_digit, size, encoded);
        std::byte* const bytes = buffer.room_for(count);
        for (std::size_t i = 0; i < count; ++i) {
            // Each byte lies within two digits.
            const std::uint64_t bit = (position + i) * 8;
            const std::byte* const pair = text + (bit / 6 - first_digit);
            const unsigned high = worth[std::to_integer<std::size_t>(pair[0])];
            const unsigned low = worth[std::to_integer<std::size_t>(pair[1])];
            if ((high | low) > 63) digits_.reject("an array's base64 is damaged");
            bytes[i] = static_cast<std::byte>((high << 6U | low) >> (4 - bit % 6));
        }
        return bytes;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return text_->is_sequential(); }
    void confirm() const override { text_->confirm(); }

private:
    byte_range digits_;
    shared_source text_;
};

inline byte_range decoded_base64(const byte_range& text) {
    if (text.size() % 4 != 0 || text.size() == 0) text.reject("an array's base64 is damaged");
    const std::string end = text.part(text.size() - 2, 2, "an array").head(2);
    const byte_range digits = text.part(0, text.size() - (end == "==" ? 2 : end[1] == '=' ? 1 : 0), "an array");
    return {text.name(), digits.size() * 3 / 4, [digits] { return std::make_shared<base64_source>(digits); }};
}

}  // namespace assay::inline ASSAY_ABI::detail
