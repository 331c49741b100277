/// Reads a text file of any size as UTF-8 lines, whatever its encoding and line ends. Every text format starts here,
/// and policies that read text are handed one.
///
///     assay::text_reader log("run.log");
///     while (const auto line = log.next_line()) use(*line, log.line_number());
///
/// A file that changes while it is being read is an error: what was read may be a part of it, or a mix of two.
#pragma once

#include <assay/core/error.hpp>
#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/text/text_decoder.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {
namespace detail {

inline constexpr std::size_t longest_text_line = std::size_t{128} << 20;

struct text_reader_access;

}  // namespace detail

/// The views it returns last until the next call that reads.
class text_reader {
public:
    explicit text_reader(const std::filesystem::path& path)
        : file_(detail::file::open(path)), name_(file_.name()), when_opened_(file_.status()) {}

    /// Reads bytes that are already in memory. Errors call them `name`.
    static text_reader from_bytes(std::string_view bytes, std::string name) {
        detail::require_text(bytes, name);
        text_reader made;
        made.name_ = std::move(name);
        made.decoder_.decode(bytes, true, made.text_);
        if (!bytes.starts_with(detail::zip_signature)) made.decoder_.require_one_encoding(bytes, true, made.name_);
        return made;
    }

    /// The next line, without its end.
    std::optional<std::string_view> next_line() {
        const std::size_t end = find_line_end();
        if (start_ == text_.size()) return std::nullopt;
        const std::string_view line = unread().substr(0, end - start_);
        line_was_ended_ = end != text_.size();
        start_ = end + (line_was_ended_ ? 1 : 0);
        ++line_number_;
        return line;
    }

    /// Up to `size` bytes of what is still to be read.
    std::string_view peek(std::size_t size) {
        while (unread().size() < size && refill()) {
        }
        return unread().substr(0, size);
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    /// The number, from 1, of the line that next_line() last gave.
    [[nodiscard]] std::size_t line_number() const noexcept { return line_number_; }
    [[nodiscard]] location where() const { return {name_, line_number_}; }

    /// False if that line is the last and has no line end, as when its writer was stopped.
    [[nodiscard]] bool line_was_ended() const noexcept { return line_was_ended_; }

private:
    friend struct detail::text_reader_access;

    static constexpr std::size_t piece_size = std::size_t{1} << 16;

    text_reader() = default;

    [[nodiscard]] std::string_view unread() const noexcept { return std::string_view(text_).substr(start_); }

    std::string_view take_block() {
        const bool unterminated = find_line_end() == text_.size();
        const std::string_view block = unterminated ? unread() : unread().substr(0, unread().rfind('\n') + 1);
        if (!block.empty()) line_was_ended_ = !unterminated;
        start_ += block.size();
        return block;
    }

    /// The position in text_ of the next LF, or its size when the file ends first.
    std::size_t find_line_end() {
        for (std::size_t searched = 0;;) {
            const std::size_t found = unread().find('\n', searched);
            if (found != std::string_view::npos) return start_ + found;
            searched = unread().size();
            if (searched > detail::longest_text_line) {
                abandon();
                throw error({name_, line_number_ + 1}, "the line is longer than the limit of " +
                                                           std::to_string(detail::longest_text_line >> 20) + " MiB");
            }
            if (!refill()) return text_.size();
        }
    }

    bool refill() {
        if (!file_.is_open()) return false;
        try {
            read_piece();
        } catch (const error&) {
            abandon();
            throw;
        }
        return true;
    }

    /// So that a caller who goes on after an error comes to the end.
    void abandon() noexcept {
        file_ = {};
        start_ = text_.size();
    }

    void read_piece() {
        // Reading straight into place spares plain ASCII a copy.
        const std::size_t kept = unread().size();
        if (start_ != 0) std::char_traits<char>::move(text_.data(), text_.data() + start_, kept);
        start_ = 0;
        // Doubling up to the limit would touch three times the memory, and take most of the time to refuse a line.
        if (kept > detail::longest_text_line / 4) text_.reserve(detail::longest_text_line + 4 * piece_size);
        text_.resize(kept + piece_size);
        const std::size_t size = file_.read(text_.data() + kept, piece_size);
        text_.resize(kept + size);
        file_.require_unchanged(when_opened_);
        const std::string_view piece = std::string_view(text_).substr(kept);
        if (!std::exchange(started_, true)) {
            detail::require_text(piece, name_);
            is_archive_ = piece.starts_with(detail::zip_signature);
        }
        const bool last = size < piece_size;
        const bool unchanged = decoder_.passes_unchanged(piece);
        if (!unchanged) {
            undecoded_ = piece;
            text_.resize(kept);
            decoder_.decode(undecoded_, last, text_);
        }
        if (!is_archive_) decoder_.require_one_encoding(unchanged ? piece : undecoded_, last, name_);
        if (last) file_ = {};
    }

    detail::file file_;
    std::string name_;
    detail::file_status when_opened_;
    detail::text_decoder decoder_;
    std::string undecoded_;
    std::string text_;
    std::size_t start_ = 0;
    std::size_t line_number_ = 0;
    bool line_was_ended_ = true;
    bool started_ = false;
    bool is_archive_ = false;  // Callers peek at it to tell a workbook from CSV.
};

namespace detail {

struct text_reader_access {
    static std::string_view take_block(text_reader& text) { return text.take_block(); }
};

/// Many whole lines at once, with their ends, for searching faster than line by line. Empty at the end of the file.
/// It leaves line_number() alone: a caller that needs numbers counts the line ends.
inline std::string_view next_block_of(text_reader& text) { return text_reader_access::take_block(text); }

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI
