/// Tells the files that plainly hold no tensor from those that may, among the files that no layout reads.
#pragma once

#include <assay/dump/detail/capture/capture_format.hpp>
#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/tensor/detail/formats/foreign_formats.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline bool is_named_as_no_tensor(std::string_view name) {
    constexpr std::string_view endings =
        " .log .out .err .md .rst .html .htm .xml .pdf .xlsx .docx .png .jpg .jpeg .gif .svg .yaml .yml .toml .ini .cfg"
        " .conf .lock .jinja .py .pyc .ipynb .sh .c .cc .cpp .cu .h .hpp .o .so .ir .mlir .ll .ptx .dot .tiktoken ";
    // What msprobe, MindSpore, TensorBoard and tokenizers leave beside tensors.
    const auto starts_name = [&](std::string_view start) { return name.starts_with(start); };
    const word_list starts{"stack.json",
                           "acl_dump_",
                           "construct.json",
                           "ms_output_trace_code_graph",
                           "ms_execution_order_graph",
                           "ms_global_execution_order",
                           "events.out.tfevents",
                           "tokenizer",
                           "vocab.",
                           "merges.txt",
                           "spiece.model"};
    return contains(endings, ending_between_blanks(name)) || std::any_of(starts.begin(), starts.end(), starts_name);
}

/// `path` is the way from the root. Version control and caches keep their own files in such places.
inline bool is_hidden(std::string_view path) noexcept {
    return path.starts_with('.') || contains(path, "/.") || contains(path, "__pycache__/");
}

/// Text that is mostly digits may be a tensor, and so may one long word, which is how base64 looks.
inline bool reads_as_words(std::string_view head) noexcept {
    constexpr std::size_t longest_word = 1000;
    std::size_t word = 0;
    std::size_t letters = 0;
    std::size_t digits = 0;
    for (const char c : head) {
        if ((static_cast<unsigned char>(c) < ' ' && !is_blank(c) && c != '\x1B') ||
            (word = is_letter(c) || is_digit(c) || c == '+' || c == '/' ? word + 1 : 0) > longest_word)
            return false;
        letters += is_letter(c) ? 1U : 0U;
        digits += is_digit(c) ? 1U : 0U;
    }
    return digits == 0 || letters > digits;
}

/// Why a file that may hold tensors is not compared; empty if it plainly holds none.
inline std::string why_not_compared(const std::string& path, std::string_view way_from_root, entry_kind kind) {
    const std::string_view name = dump_file_name(path);
    const bool known_by_name = !foreign_format_of(name, "").empty();
    if (is_named_as_no_tensor(name) || (!known_by_name && is_hidden(way_from_root))) return {};
    if (kind == entry_kind::dead_link) return "it is a link that leads nowhere";
    if (kind == entry_kind::special) return "it is not a regular file";
    if (name == api_file_name || name == statistic_file_name || capture_files::of_index(name))
        return "it belongs to a dump further down; give that dump's own folder";
    std::string head(known_by_name ? 0 : 4096, '\0');
    try {
        if (!known_by_name) head.resize(file::open_named(path).read(head.data(), head.size()));
    } catch (const error& problem) {
        return problem.what();
    }
    if (!known_by_name && foreign_format_of("", head).empty() && reads_as_words(head)) return {};
    return "it is " + unread_format_text(name, head);
}

}  // namespace assay::inline ASSAY_ABI::detail
