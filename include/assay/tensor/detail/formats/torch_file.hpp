/// The tensors of a file that torch.save wrote, as a zip archive or in the legacy format. Standard library only.
#pragma once

#include <assay/tensor/detail/formats/torch_objects.hpp>
#include <assay/tensor/detail/formats/zip_directory.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t torch_magic_size = 32;

/// The legacy format starts with a pickle of this number, in any protocol.
inline bool is_legacy_torch(std::string_view head) noexcept {
    return head.starts_with('\x80') && contains(head, "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19");
}

inline bool has_torch_magic(std::string_view head) noexcept {
    return head.starts_with(zip_magic) || is_legacy_torch(head);
}

class torch_file {
public:
    explicit torch_file(const byte_range& whole) : storages_(std::make_shared<storages>(storages{whole})) {
        const byte_range input = whole.opened();
        const std::string head = input.head(torch_magic_size);
        if (head.starts_with(zip_magic)) {
            read_zip(input);
        } else if (is_legacy_torch(head)) {
            read_legacy(input);
        } else if (head.size() < torch_magic_size && (head.size() < 4 || head.starts_with("\x80\x02\x8A"))) {
            input.reject(head.empty() ? "the file is empty" : "the file is cut short in its header");
        } else {
            input.reject("torch.save did not write it: it is " + unread_format_text("", head));
        }
        input.elements(1)->confirm();
    }

    std::vector<named_tensor> tensors;
    plain_numbers numbers;

private:
    struct storages {
        byte_range file;
        std::endian order = std::endian::little;
        bool is_zip = false;
        std::map<std::string, zip_entry> by_key{};  // In a legacy file, the offset is that of the data itself.

        [[nodiscard]] byte_range open(const std::string& key) const {
            const auto found = by_key.find(key);
            if (found == by_key.end()) file.reject("the storage " + in_quotes(key) + " is missing");
            const zip_entry& entry = found->second;
            // After set_crc32_options(False), every CRC is 0.
            return is_zip ? stored_member(file, entry, entry.crc != 0) : file.part(entry.header_offset, entry.size, "");
        }
    };

    void read_zip(const byte_range& input) {
        storages_->is_zip = true;
        const std::vector<zip_entry> entries = read_zip_directory(input, true);
        const zip_entry* description = nullptr;
        for (const zip_entry& entry : entries) {
            std::string_view name = std::string_view(entry.name).substr(entry.name.find('/') + 1);
            if (name == "data.pkl") description = &entry;
            if (name == "byteorder" && stored_member(input, entry, entry.crc != 0).head(8) == "big")
                storages_->order = std::endian::big;
            if (take(name, "data/")) storages_->by_key[std::string(name)] = entry;
        }
        if (description == nullptr) input.reject("torch.save did not write it: it is a zip archive without a data.pkl");
        byte_cursor cursor(stored_member(input, *description, description->crc != 0), "its pickle");
        add_tensors(pickle(cursor));
    }

    /// Five pickles: a magic number, a version, facts of the machine, the object, and the keys of the storages that
    /// follow. The data is little-endian on every machine.
    void read_legacy(const byte_range& input) {
        byte_cursor cursor(input, "its data");
        for (int skipped = 0; skipped < 3; ++skipped) static_cast<void>(pickle(cursor).root());
        const pickle object(cursor);
        std::map<std::string, std::size_t> element_sizes;
        for (const pickle_node& node : object.nodes()) {
            if (!node.is(pickle_kind::persistent) || node.arguments->items.size() < 5) continue;
            const std::vector<const pickle_node*>& id = node.arguments->items;
            if (const std::optional<dtype> type = storage_type(id[1]->text))
                element_sizes[id[2]->text] = facts(*type).size;
        }
        const pickle keys(cursor);
        for (const pickle_node* key : keys.root().items) {
            const std::size_t size = element_sizes[key->text];
            if (size == 0) input.reject("the storage " + in_quotes(key->text) + " has no type that assay knows");
            const std::uint64_t count = (std::min)(cursor.number(8), input.size());
            storages_->by_key[key->text] = {{}, cursor.position(), count * size};
            cursor.skip(count * size);
        }
        if (cursor.left() != 0) input.reject(std::string(several_saves_text));
        add_tensors(object);
    }

    /// Strides of 0 and shared storages let a small file claim any number of elements.
    void add_tensors(const pickle& description) {
        const byte_range& file = storages_->file;
        torch_objects found(description, file.name());
        numbers = std::move(found.numbers);
        std::uint64_t claimed = 0;
        for (torch_object& each : found.tensors) {
            claimed += element_count(each.view.shape, file.name());
            require_within(claimed, (std::uint64_t{1} << 28) + 1024 * file.size(), "elements for its size",
                           file.name());
            if (!each.unread.empty()) {
                tensors.push_back(undecoded_tensor(std::move(each.name), file.name(), each.unread));
                continue;
            }
            tensors.push_back({std::move(each.name), [held = storages_, view = std::move(each.view)] {
                                   return tensor_of_view(view, held->open(view.storage), held->order);
                               }});
        }
    }

    std::shared_ptr<storages> storages_;
};

/// For where a file stands for one tensor.
inline tensor only_torch_tensor(const byte_range& bytes) {
    const torch_file found(bytes);
    if (found.tensors.size() != 1)
        bytes.reject("it should hold one tensor, and has " + count_text(found.tensors.size()));
    return found.tensors[0].read();
}

}  // namespace assay::inline ASSAY_ABI::detail
