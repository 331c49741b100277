/// The header of an npy file: a magic string, a version, and a Python dict of descr, fortran_order and shape.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/tensor/detail/formats/foreign_formats.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/detail/unsupported_array.hpp>
#include <assay/tensor/dtype.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::size_t longest_npy_header = std::size_t{1} << 20;

/// Where the dict lies, from the file's first 12 bytes or all that it has.
struct npy_preamble {
    std::size_t dict_start = 0;
    std::size_t data_start = 0;

    npy_preamble(std::string_view start, const std::string& file) {
        if (start.empty()) throw error({file}, "the file is empty");
        if (!npy_magic.starts_with(start.substr(0, npy_magic.size()))) {
            throw error({file}, "it is " + unread_format_text(file, start));
        }
        if (start.size() < 12) throw error({file}, "the file is cut short in its header");
        const int major = static_cast<unsigned char>(start[6]);
        if (major < 1 || major > 3) throw error({file}, "unknown npy version " + std::to_string(major));
        dict_start = major == 1 ? 10 : 12;
        const std::uint64_t length = little_endian(start.substr(8, dict_start - 8));
        if (length > longest_npy_header) {
            throw error({file}, "the header claims " + counted(length, "byte") + ", over the limit of 1 MiB");
        }
        data_start = dict_start + static_cast<std::size_t>(length);
    }
};

struct npy_dict {
    std::string_view descr;  ///< A record type is the whole list, from its "[".
    bool fortran_order = false;
    extents shape;
};

class npy_dict_parser {
public:
    npy_dict_parser(std::string_view text, const std::string& file) noexcept : rest_(text), file_(file) {}

    npy_dict parse() {
        npy_dict found;
        unsigned seen = 0;
        expect("{");
        while (!take("}")) {
            const std::string_view key = string();
            expect(":");
            if (key == "descr") {
                found.descr = trim(rest_).starts_with('[') ? list() : string();
            } else if (key == "fortran_order") {
                found.fortran_order = take("True");
                if (!found.fortran_order) expect("False");
            } else if (key == "shape") {
                found.shape = tuple();
            } else {
                throw error({file_}, "the npy header has an unknown key, " + in_quotes(key));
            }
            seen |= key == "descr" ? 1U : key == "shape" ? 2U : 4U;
            if (!take(",") && !rest_.starts_with('}')) reject("\",\"");
        }
        if (seen != 7) throw error({file_}, "the npy header lacks one of descr, fortran_order and shape");
        return found;
    }

private:
    bool take(std::string_view token) noexcept {
        while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) reject(in_quotes(token));
    }

    [[noreturn]] void reject(const std::string& wanted) const {
        throw error({file_},
                    "the npy header is damaged: expected " + wanted + " at " + in_quotes(trim(rest_.substr(0, 24))));
    }

    std::string_view string() {
        take("u");  // Python 2
        const std::size_t end =
            rest_.starts_with('\'') || rest_.starts_with('"') ? rest_.find(rest_[0], 1) : std::string_view::npos;
        if (end == std::string_view::npos) reject("a string");
        return std::exchange(rest_, rest_.substr(end + 1)).substr(1, end - 1);
    }

    std::string_view list() {
        take("");
        const std::string_view whole = rest_;
        for (std::size_t depth = 0;;) {
            if (take("[")) {
                ++depth;
            } else if (take("]")) {
                if (--depth == 0) return whole.substr(0, whole.size() - rest_.size());
            } else if (rest_.empty() || rest_[0] == '\'' || rest_[0] == '"') {
                string();
            } else {
                rest_.remove_prefix(1);
            }
        }
    }

    extents tuple() {
        extents numbers;
        expect("(");
        while (!take(")")) {
            const std::string_view digits = rest_.substr(0, rest_.find_first_of("L,) "));
            const auto number = parse_integer(digits);
            if (!number) reject("a dimension");
            numbers.push_back(*number);
            rest_.remove_prefix(digits.size());
            take("L");  // Python 2
            if (!take(",") && !rest_.starts_with(')')) reject("\",\"");
        }
        return numbers;
    }

    std::string_view rest_;
    const std::string& file_;
};

/// A descr without its byte order.
struct npy_code {
    std::string_view code;
    dtype type;
};

/// V2 and f1 are what ml_dtypes writes, h2 and E2 what MindSpore does. A type's first code is the one to write.
inline constexpr std::array<npy_code, 18> npy_codes{{
    {"f4", dtype::f32},
    {"f2", dtype::f16},
    {"f8", dtype::f64},
    {"V2", dtype::bf16},
    {"h2", dtype::bf16},
    {"E2", dtype::bf16},
    {"f1", dtype::f8_e5m2},
    {"i1", dtype::i8},
    {"i2", dtype::i16},
    {"i4", dtype::i32},
    {"i8", dtype::i64},
    {"u1", dtype::u8},
    {"u2", dtype::u16},
    {"u4", dtype::u32},
    {"u8", dtype::u64},
    {"b1", dtype::boolean},
    {"c8", dtype::c64},
    {"c16", dtype::c128},
}};

struct npy_type {
    dtype type;
    bool swapped;  ///< Not in this machine's byte order.
};

inline npy_type parse_descr(std::string_view descr, std::optional<dtype> byte_type, const std::string& file) {
    const bool ordered = !descr.empty() && contains("<>|=", descr.substr(0, 1));
    const std::string_view code = descr.substr(ordered ? 1 : 0);
    const bool swapped = descr.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    for (const npy_code& known : npy_codes) {
        if (known.code == code) return {known.type, swapped};
    }
    const auto unsupported = [&](const char* what) {
        return unsupported_array({file}, what + (" (" + in_quotes(descr) + ")"));
    };
    if (code.starts_with('O') || (code.starts_with('[') && contains(code, "|O"))) {
        throw error({file}, "it holds pickled Python objects, which are never loaded");
    }
    if (code.starts_with('[')) throw unsupported("a record array, not numbers");
    if (code.starts_with('S') || code.starts_with('U')) throw unsupported("a text array, not numbers");
    if (code.starts_with("M8") || code.starts_with("m8")) throw unsupported("dates or durations, not numbers");
    if (code == "V1") {
        if (byte_type && facts(*byte_type).size == 1) return {*byte_type, false};
        throw error({file}, "its one-byte elements have no type (\"V1\"); name it, as in --byte-type e4m3");
    }
    if (code.starts_with('V')) throw unsupported("raw bytes, not numbers");
    if (code == "f16" || code == "f12" || code == "c32" || code == "c24") {
        throw error({file}, "long double (" + in_quotes(descr) + ") differs between machines; save it as float64");
    }
    if (const auto named = code.size() > 3 ? parse_dtype(code) : std::nullopt) return {*named, swapped};
    throw error({file}, "unknown element type " + in_quotes(descr));
}

inline std::string npy_header_for(dtype type, const extents& shape) {
    const dtype stored_type = type == dtype::tf32 ? dtype::f32 : type;
    const auto* known = std::find_if(npy_codes.begin(), npy_codes.end(),
                                     [&](const npy_code& each) { return each.type == stored_type; });
    std::string dict = std::endian::native == std::endian::little ? "{'descr': '<" : "{'descr': '>";
    dict.append(known != npy_codes.end() ? known->code : to_string(type))
        .append("', 'fortran_order': False, 'shape': (");
    for (const std::int64_t extent : shape) dict.append(std::to_string(extent)).append(", ");
    dict += "), }";
    constexpr std::size_t preamble_size = 10;
    constexpr std::size_t alignment = 64;
    dict.append(alignment - 1 - (preamble_size + dict.size()) % alignment, ' ') += '\n';
    return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(dict.size() % 256) +
           static_cast<char>(dict.size() / 256) + dict;
}

}  // namespace assay::inline ASSAY_ABI::detail
