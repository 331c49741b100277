/// Tells the files that plainly hold no tensor from those that may, among the files that no layout reads.
#pragma once

#include <assay/dump/detail/capture/capture_format.hpp>
#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/tensor/detail/formats/foreign_formats.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// What msprobe, MindSpore, TensorBoard, tokenizers, version control and caches leave beside tensors.
inline bool is_known_side_file(std::string_view way_from_root) {
    const std::string_view name = dump_file_name(way_from_root);
    const word_list starts{"ms_output_trace_code_graph_", "ms_global_execution_order_graph_", "events.out.tfevents.",
                           ".assay-"};
    const word_list folders{"/.git/", "/.hg/", "/.svn/", "/.cache/", "/.dump_metadata/", "/__pycache__/"};
    const std::string way = concat({"/", way_from_root});
    return is_one_of(name, {"stack.json", "construct.json", "tokenizer.model", "spiece.model",
                            "sentencepiece.bpe.model", ".DS_Store"}) ||
           std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return name.starts_with(start); }) ||
           std::any_of(folders.begin(), folders.end(), [&](std::string_view folder) { return contains(way, folder); });
}

/// Pictures, documents and programs, by their first bytes.
inline bool is_media(std::string_view name, std::string_view head) {
    const word_list magics{"\x89PNG", "\xFF\xD8\xFF", "GIF8", "%PDF-", "\177ELF"};
    return (head.starts_with("PK") && contains(" .xlsx .docx .pptx ", ending_between_blanks(name))) ||
           std::any_of(magics.begin(), magics.end(), [&](std::string_view magic) { return head.starts_with(magic); });
}

inline bool is_polygraphy_results(std::string_view head) noexcept {
    for (const std::string_view word : {"{", "\"lst\"", ":", "["}) {
        take_blanks(head);
        if (!take(head, word)) return false;
    }
    return true;
}

inline constexpr std::string_view unread_polygraphy_text =
    "it holds Polygraphy's results, which polygraphy_layout reads by the ending .json";

/// Text may be a tensor if it is nearly all numbers, or holds base64: one very long word, or the start of an npy file.
inline bool is_prose(std::string_view name, std::string_view head) {
    const auto is_binary = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_blank(c) && c != '\x1B'; };
    if (std::any_of(head.begin(), head.end(), is_binary)) return false;
    const auto is_separator = [](char c) { return is_blank(c) || contains(",;[]{}()\"", {&c, 1}); };
    const bool is_page = contains(" .html .htm .svg .ipynb ", ending_between_blanks(name));
    constexpr std::size_t longest_word = 1000;
    std::size_t words = 0;
    std::size_t numbers = 0;
    std::string_view word;
    for (take_while(head, is_separator); !head.empty(); take_while(head, is_separator)) {
        word = take_while(head, [&](char c) { return !is_separator(c); });
        if ((word.size() > longest_word || word.starts_with("k05VTVBZ")) && !is_page) return false;
        const bool is_number = parse_real(word).has_value() || is_one_of_ignoring_case(word, {"true", "false"});
        (is_number ? numbers : words) += word != ":" ? 1U : 0U;
    }
    if (words == 0 && numbers == 1) return all_digits(word);  // A process id, say.
    return numbers == 0 ||
           (!contains(" .csv .tsv ", ending_between_blanks(name)) ? numbers <= 2 * words : numbers < words);
}

/// Why a file that may hold tensors is not compared; empty if it plainly holds none. Its content decides, since an
/// ending such as ".out" is given to logs and to tensors alike.
inline std::string why_not_compared(const std::string& path, std::string_view way_from_root, entry_kind kind) {
    const std::string_view name = dump_file_name(path);
    if (is_known_side_file(way_from_root)) return {};
    if (kind == entry_kind::dead_link) return "it is a link that leads nowhere";
    if (kind == entry_kind::special) return "it is not a regular file";
    if (name == api_file_name || name == statistic_file_name || capture_files::of_index(name))
        return "it belongs to a dump further down; give that dump's own folder";
    if (ends_with_ignoring_case(name, ".fingerprint")) return "it is a fingerprint, which is read only as a whole run";
    if (!foreign_format_of(name, "").empty()) return "it is " + unread_format_text(name, "");
    std::string head(4096, '\0');
    try {
        head.resize(file::open_named(path).read(head.data(), head.size()));
    } catch (const error& problem) {
        return problem.what();
    }
    if (is_polygraphy_results(head)) return std::string(unread_polygraphy_text);
    if (is_media(name, head) || (foreign_format_of("", head).empty() && is_prose(name, head))) return {};
    return "it is " + unread_format_text(name, head);
}

}  // namespace assay::inline ASSAY_ABI::detail
