/// The bodies of io/text_reader.hpp.
#pragma once

#include <assay/io/text_reader.hpp>

#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API text_reader::text_reader(const std::filesystem::path& path)
    : file_(detail::file::open(path)), name_(file_.name()), when_opened_(file_.status()) {}

ASSAY_API text_reader text_reader::from_bytes(std::string_view bytes, std::string name) {
    detail::require_text(bytes, name);
    text_reader made;
    made.name_ = std::move(name);
    made.decoder_.decode(bytes, true, made.text_);
    if (!bytes.starts_with(detail::zip_signature)) made.decoder_.require_one_encoding(bytes, true, made.name_);
    return made;
}

ASSAY_API void text_reader::drop_terminal_codes() {
    if (!terminal_codes_) terminal_codes_.emplace().apply(text_, start_);
}

ASSAY_API bool text_reader::refill() {
    if (!file_.is_open()) return false;
    try {
        read_piece();
    } catch (const error&) {
        abandon();
        throw;
    }
    return true;
}

ASSAY_API void text_reader::read_piece() {
    // Reading straight into place spares plain ASCII a copy.
    const std::size_t kept = unread().size();
    if (start_ != 0) std::char_traits<char>::move(text_.data(), text_.data() + start_, kept);
    start_ = 0;
    // Doubling up to the limit would touch three times the memory, and take most of the time to refuse a line.
    if (kept > longest_line / 4) text_.reserve(longest_line + 4 * piece_size);
    text_.resize(kept + piece_size);
    const std::size_t size = file_.read(text_.data() + kept, piece_size);
    text_.resize(kept + size);
    file_.require_unchanged(when_opened_);
    const std::string_view piece = std::string_view(text_).substr(kept);
    if (refills_++ == 0) {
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
    if (terminal_codes_) terminal_codes_->apply(text_, kept);
    if (last) file_ = {};
}

ASSAY_API void text_reader::refuse_long_line() {
    abandon();
    throw error({name_, line_number_ + 1},
                "the line is longer than the limit of " + std::to_string(longest_line >> 20) + " MiB");
}

}  // namespace assay::inline ASSAY_ABI
