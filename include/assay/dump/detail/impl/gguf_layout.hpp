/// The bodies of dump/gguf_layout.hpp.
#pragma once

#include <assay/dump/detail/layouts/file_listing.hpp>
#include <assay/dump/detail/layouts/gguf_originals.hpp>
#include <assay/dump/gguf_layout.hpp>

#include <memory>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {

inline void add_gguf_tensors(dump_listing& found, const std::shared_ptr<const gguf_file>& file,
                             const gguf_originals& originals) {
    for (const gguf_tensor& stored : file->tensors()) {
        std::function<tensor()> read = [file, &stored] { return stored.from(file->blocks_of(stored)); };
        if (stored.type == nullptr)
            read = undecoded_tensor(stored.name, file->name(), "of the type " + ggml_type_name(stored.type_id)).read;
        found.entries.push_back(
            {.name = stored.name, .file = file->name(), .read = read, .original = originals.of(file, stored, read)});
    }
}

}  // namespace detail

/// The first file of "model-00001-of-00003.gguf" and its like stands for them all, as it does in llama.cpp.
ASSAY_API dump_listing gguf_layout::list(const std::filesystem::path& file) {
    const std::string path = detail::path_text(file);
    const auto open = [](const std::string& each, const detail::gguf_file* first) {
        return std::make_shared<const detail::gguf_file>(detail::byte_range::of_file(each), first);
    };
    const auto first = open(path, nullptr);
    const detail::gguf_originals originals(*first);
    dump_listing found;
    detail::add_gguf_tensors(found, first, originals);
    const std::size_t number_at = path.rfind("-00001-of-");
    const auto count = number_at == std::string::npos
                           ? 1
                           : detail::parse_integer<std::uint16_t>(first->value("split.count")).value_or(1);
    for (int split = 2; split <= count && found.problems.empty(); ++split) {
        const std::string number = std::to_string(split);
        try {
            const std::string other = std::string(path).replace(number_at + 6 - number.size(), number.size(), number);
            found.used_files.push_back(other);
            detail::add_gguf_tensors(found, open(other, first.get()), originals);
        } catch (const error& problem) {
            found.problems.push_back({problem});
        }
    }
    return detail::in_run_order(std::move(found), false);
}

}  // namespace assay::inline ASSAY_ABI
