/// Walks a protobuf message in a file without loading what its fields hold. Opt-in: link assay::onnx.
#pragma once

#include <assay/tensor/detail/source/byte_range.hpp>

#include <protozero/exception.hpp>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>

namespace assay::inline ASSAY_ABI::detail {

inline std::uint64_t take_varint(byte_cursor& input) {
    const std::string_view ahead = input.peek(static_cast<std::size_t>(protozero::max_varint_length));
    const char* at = ahead.data();
    try {
        const std::uint64_t number = protozero::decode_varint(&at, at + ahead.size());
        input.skip(static_cast<std::uint64_t>(at - ahead.data()));
        return number;
    } catch (const protozero::exception&) {
        input.range().reject("the file is cut short or damaged: a number does not end");
    }
}

/// One field of a message. It lies where a cursor over the whole file was.
struct protobuf_field {
    std::uint64_t number = 0;
    protozero::pbf_wire_type wire = protozero::pbf_wire_type::varint;
    std::uint64_t value = 0;  ///< Of a varint.
    std::uint64_t begin = 0;  ///< Of what it holds, which is for the caller to read or to skip.
    std::uint64_t end = 0;

    [[nodiscard]] bool is_delimited() const noexcept { return wire == protozero::pbf_wire_type::length_delimited; }
};

/// Calls `visit(field)` for each field up to `end`, with the cursor at what the field holds.
template <class Visit>
void each_field(byte_cursor& input, std::uint64_t end, Visit visit) {
    using enum protozero::pbf_wire_type;
    while (input.position() < end) {
        const std::uint64_t key = take_varint(input);
        protobuf_field field{key / 8, static_cast<protozero::pbf_wire_type>(key % 8)};
        std::uint64_t size = field.wire == fixed64 ? 8 : field.wire == fixed32 ? 4 : 0;
        if (field.number == 0 || (size == 0 && field.wire != varint && !field.is_delimited()))
            input.range().reject("the protobuf is damaged before byte " + count_text(input.position()));
        if (size == 0) (field.is_delimited() ? size : field.value) = take_varint(input);
        field.begin = input.position();
        if (field.begin > end || size > end - field.begin)
            input.range().reject("the file is cut short or damaged: a field runs past the end of its message");
        field.end = field.begin + size;
        visit(field);
        input.skip(field.end - input.position());
    }
}

/// Calls `take(number)` for each value of a repeated integer, packed or not.
template <class Take>
void each_varint(byte_cursor& input, const protobuf_field& field, Take take) {
    if (field.wire == protozero::pbf_wire_type::varint) return take(field.value);
    while (input.position() < field.end) take(take_varint(input));
}

}  // namespace assay::inline ASSAY_ABI::detail
