/// Reads a text file of any size as UTF-8 lines, whatever its encoding and line ends. Every text format starts here,
/// and policies that read text are handed one.
///
///     assay::text_reader log("run.log");
///     while (const auto line = log.next_line()) use(*line, log.line_number());
///
/// A file that changes while it is being read is an error: what was read may be a part of it, or a mix of two.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>
#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/text/terminal_codes.hpp>
#include <assay/io/detail/text/text_decoder.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {
namespace detail {
class log_scanner;
}

/// The views it returns last until the next call that reads.
class text_reader {
public:
    ASSAY_API explicit text_reader(const std::filesystem::path& path);

    /// Reads bytes that are already in memory. Errors call them `name`.
    ASSAY_API static text_reader from_bytes(std::string_view bytes, std::string name);

    /// From here on, colours and other terminal codes are no part of the text.
    ASSAY_API void drop_terminal_codes();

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
    friend class detail::log_scanner;

    static constexpr std::size_t piece_size = std::size_t{1} << 16;
    static constexpr std::size_t longest_line = std::size_t{128} << 20;

    text_reader() = default;

    [[nodiscard]] std::string_view unread() const noexcept { return std::string_view(text_).substr(start_); }

    /// The position in text_ of the next LF, or its size when the file ends first.
    std::size_t find_line_end() {
        for (std::size_t searched = 0;;) {
            const std::size_t found = unread().find('\n', searched);
            if (found != std::string_view::npos) return start_ + found;
            searched = unread().size();
            if (searched > longest_line) refuse_long_line();
            if (!refill()) return text_.size();
        }
    }

    /// False at the end of the file.
    ASSAY_API bool refill();
    ASSAY_API void read_piece();
    [[noreturn]] ASSAY_API void refuse_long_line();

    /// So that a caller who goes on after an error comes to the end.
    void abandon() noexcept {
        file_ = {};
        start_ = text_.size();
    }

    detail::file file_;
    std::string name_;
    detail::file_status when_opened_;
    detail::text_decoder decoder_;
    std::optional<detail::terminal_code_filter> terminal_codes_;
    std::string undecoded_;
    std::string text_;
    std::size_t start_ = 0;
    std::size_t refills_ = 0;
    std::size_t line_number_ = 0;
    bool line_was_ended_ = true;
    bool is_archive_ = false;  // Callers peek at it to tell a workbook from CSV.
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/text_reader.hpp>
#endif
