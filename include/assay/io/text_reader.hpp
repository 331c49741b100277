/// Reads a text file of any size as UTF-8 lines, whatever its encoding and line ends. Every text format starts here.
///
///     assay::text_reader log("run.log");
///     while (const auto line = log.next_line()) use(*line, log.line_number());
#pragma once

#include <assay/core/error.hpp>
#include <assay/io/file.hpp>
#include <assay/io/text_decoder.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// The views it returns last until the next call that reads.
class text_reader {
public:
    static constexpr std::size_t longest_line = std::size_t{128} << 20;

    explicit text_reader(const std::filesystem::path& path) : file_(detail::file::open(path)), name_(file_.name()) {}

    /// Reads bytes that are already in memory. Errors call them `name`.
    static text_reader from_bytes(std::string_view bytes, std::string name) {
        text_reader made;
        made.name_ = std::move(name);
        made.decoder_.decode(bytes, true, made.text_);
        return made;
    }

    /// The next line, without its end.
    std::optional<std::string_view> next_line() {
        const std::size_t end = find_line_end();
        if (start_ == text_.size()) return std::nullopt;
        const std::string_view line = unread().substr(0, end - start_);
        start_ = (std::min)(end + 1, text_.size());
        ++line_number_;
        return line;
    }

    /// Many whole lines at once, with their ends, for searching faster than line by line. Empty at the end of the
    /// file. It leaves line_number() alone: a caller that needs numbers counts the line ends.
    std::string_view next_block() {
        const bool unterminated = find_line_end() == text_.size();
        const std::string_view block = unterminated ? unread() : unread().substr(0, unread().rfind('\n') + 1);
        start_ += block.size();
        return block;
    }

    /// Up to `size` bytes of what is still to be read, for telling formats apart.
    std::string_view peek(std::size_t size) {
        while (unread().size() < size && refill()) {
        }
        return unread().substr(0, size);
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    /// The number, from 1, of the line that next_line() last gave.
    [[nodiscard]] std::size_t line_number() const noexcept { return line_number_; }
    [[nodiscard]] location where() const { return {name_, line_number_}; }

private:
    static constexpr std::size_t piece_size = std::size_t{1} << 16;

    text_reader() = default;

    [[nodiscard]] std::string_view unread() const noexcept { return std::string_view(text_).substr(start_); }

    /// The position in text_ of the next LF, or its size when the file ends first.
    std::size_t find_line_end() {
        for (std::size_t searched = 0;;) {
            const std::size_t found = unread().find('\n', searched);
            if (found != std::string_view::npos) return start_ + found;
            searched = unread().size();
            if (searched > longest_line) {
                throw error({name_, line_number_ + 1},
                            "the line is longer than the limit of " + std::to_string(longest_line >> 20) + " MiB");
            }
            if (!refill()) return text_.size();
        }
    }

    bool refill() {
        if (!file_.is_open()) return false;
        // Reading straight into place spares plain ASCII a copy.
        const std::size_t kept = unread().size();
        if (start_ != 0) std::char_traits<char>::move(text_.data(), text_.data() + start_, kept);
        start_ = 0;
        text_.resize(kept + piece_size);
        const std::size_t size = file_.read(text_.data() + kept, piece_size);
        text_.resize(kept + size);
        const bool last = size < piece_size;
        if (!decoder_.passes_unchanged(std::string_view(text_).substr(kept))) {
            undecoded_.assign(text_, kept);
            text_.resize(kept);
            decoder_.decode(undecoded_, last, text_);
        }
        if (last) file_ = {};
        return true;
    }

    detail::file file_;
    std::string name_;
    detail::text_decoder decoder_;
    std::string undecoded_;
    std::string text_;
    std::size_t start_ = 0;
    std::size_t line_number_ = 0;
};

}  // namespace assay::inline ASSAY_ABI
