/// The names of a capture's files, and the lines of its index. docs/capture.md describes the format.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/core/detail/strings.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view capture_signature = "assay-capture";
inline constexpr std::int64_t capture_version = 1;
inline constexpr std::string_view capture_lock_name = "capture.lock";
inline constexpr std::size_t longest_index_line = 1 << 16;
inline constexpr std::int64_t most_capture_ranks = 1'000'000;

/// The two files of one rank, or of a run without ranks.
struct capture_files {
    std::optional<std::int64_t> rank{};

    [[nodiscard]] std::string index_name() const { return stem() + ".index"; }
    [[nodiscard]] std::string data_name() const { return stem() + ".data"; }

    /// Nothing unless `name` is an index's.
    static std::optional<capture_files> of_index(std::string_view name) {
        std::string_view rest = name;
        if (!take(rest, "capture")) return std::nullopt;
        capture_files found;
        if (take(rest, "-rank")) found.rank = parse_integer(take_while(rest, is_digit));
        return found.index_name() == name ? std::optional(found) : std::nullopt;
    }

private:
    [[nodiscard]] std::string stem() const { return rank ? "capture-rank" + std::to_string(*rank) : "capture"; }
};

/// Consecutive lines of an index.
struct index_span {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::size_t lines_before = 0;
};

// Each of these bytes is written as a backslash and the letter at the same place.
inline constexpr std::string_view index_special_bytes = "\\\t\n\r";
inline constexpr std::string_view index_escape_letters = "\\tnr";

/// A line to be written: its kind, then a tab before each `key=value`.
class index_line {
public:
    explicit index_line(std::string_view kind) : text_(kind) {}

    /// An empty value is left out.
    index_line& add(std::string_view key, std::string_view content) {
        if (content.empty()) return *this;
        text_.append("\t").append(key).append("=");
        for (const char byte : content) {
            if (byte == '\\' || byte == '\t' || byte == '\n' || byte == '\r') {
                (text_ += '\\') += index_escape_letters[index_special_bytes.find(byte)];
            } else {
                text_ += byte;
            }
        }
        return *this;
    }

    index_line& add(std::string_view key, std::optional<std::int64_t> number) {
        return number ? add(key, std::to_string(*number)) : *this;
    }

    index_line& add_flag(std::string_view key, bool is_set) { return add(key, is_set ? "1" : ""); }

    [[nodiscard]] const std::string& text() const noexcept { return text_; }

    /// Throws unless it fits the limit, also when its place in the data has been added.
    void require_room(const std::string& what) const {
        constexpr std::size_t room_for_place = 64;
        if (text_.size() + room_for_place > longest_index_line)
            throw error(what + " is longer than the limit of " + counted(longest_index_line, "byte"));
    }

private:
    std::string text_;
};

/// Free text, such as an exception's, cut so that its line fits whatever must be escaped.
inline std::string_view shortened_remark(std::string_view text) noexcept {
    constexpr std::size_t longest = 1000;
    std::size_t size = (std::min)(text.size(), longest);
    while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
    return text.substr(0, size);
}

constexpr std::string_view kind_of_index_line(std::string_view line) noexcept {
    return line.substr(0, line.find('\t'));
}

/// A line that was read, which must outlive it. Its functions throw on what is missing or malformed.
class index_record {
public:
    index_record(std::string_view line, location where) : fields_(split(line, '\t')), where_(std::move(where)) {}

    [[nodiscard]] std::string_view kind() const noexcept { return fields_.front(); }

    [[nodiscard]] const location& where() const noexcept { return where_; }
    [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "1"; }

    /// Empty if the line has no such key.
    [[nodiscard]] std::string text(std::string_view key) const {
        for (std::string_view field : fields_) {
            if (take(field, key) && take(field, "=")) return unescaped(field);
        }
        return {};
    }

    [[nodiscard]] std::string required_text(std::string_view key) const {
        std::string found = text(key);
        if (found.empty()) reject("the line has no " + std::string(key));
        return found;
    }

    [[nodiscard]] std::int64_t count(std::string_view key) const { return count_in(required_text(key), key); }

    [[nodiscard]] std::vector<std::int64_t> counts(std::string_view key) const {
        const std::string list = text(key);
        std::vector<std::int64_t> numbers;
        if (list.empty()) return numbers;
        for (const std::string_view item : split(list, ',')) numbers.push_back(count_in(item, key));
        return numbers;
    }

    [[nodiscard]] std::vector<tag> attributes() const {
        std::vector<tag> found;
        for (const std::string_view field : fields_) {
            const std::size_t sign = field.find('=');
            if (field.starts_with('@') && sign != std::string_view::npos)
                found.push_back({std::string(field.substr(1, sign - 1)), unescaped(field.substr(sign + 1))});
        }
        return found;
    }

    void require_version(std::string_view format, std::int64_t known) const {
        if (const std::int64_t version = count("version"); version != known) {
            reject(concat({"the ", format, " is of format version ", std::to_string(version),
                           ", and this release of assay reads version ", std::to_string(known)}));
        }
    }

    [[noreturn]] void reject(const std::string& problem) const { throw error(where_, problem); }

private:
    [[nodiscard]] std::int64_t count_in(std::string_view digits, std::string_view key) const {
        const std::optional<std::int64_t> number = all_digits(digits) ? parse_integer(digits) : std::nullopt;
        if (!number) reject(concat({"expected a whole number in ", key, ", found ", in_quotes(digits)}));
        return *number;
    }

    [[nodiscard]] std::string unescaped(std::string_view field) const {
        std::string plain;
        for (std::size_t at = 0; (at = field.find('\\')) != std::string_view::npos; field.remove_prefix(at + 2)) {
            const std::size_t which = at + 1 < field.size() ? index_escape_letters.find(field[at + 1]) : field.npos;
            if (which == std::string_view::npos) reject("a backslash must be followed by t, n, r or another");
            plain.append(field.substr(0, at)) += index_special_bytes[which];
        }
        return plain.append(field);
    }

    std::vector<std::string_view> fields_;
    location where_;
};

/// The first line of an index. All ranks of a run have the same.
struct capture_header {
    std::optional<std::int64_t> rank_count{};
    std::string id{};
    bool fingerprints = false;

    friend bool operator==(const capture_header&, const capture_header&) = default;

    [[nodiscard]] index_line line() const {
        return index_line(capture_signature)
            .add("version", capture_version)
            .add("rank_count", rank_count)
            .add("id", id)
            .add_flag("fingerprints", fingerprints);
    }

    static capture_header of(const index_record& first) {
        if (first.kind() != capture_signature) first.reject("not the index of a capture");
        first.require_version("capture", capture_version);
        capture_header read{.id = first.text("id"), .fingerprints = first.flag("fingerprints")};
        if (!first.text("rank_count").empty()) read.rank_count = first.count("rank_count");
        if (read.rank_count > most_capture_ranks)
            first.reject("there are more ranks than the limit of " + count_text(most_capture_ranks));
        return read;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
