/// The whole tensors of a folder that torch.distributed.checkpoint wrote.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/formats/torch_file.hpp>
#include <assay/tensor/detail/source/tiled_source.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// `.metadata` is a pickle that lists each tensor's chunks, and where each lies as a file of torch.save's.
class torch_checkpoint {
public:
    /// `path_of` gives the path of a file that the metadata names, or throws.
    torch_checkpoint(const byte_range& metadata, function_ref<std::string(const std::string&)> path_of)
        : name_(metadata.name()) {
        byte_cursor cursor(metadata, "its pickle");
        const pickle description(cursor);
        const pickle_node& places = table(description.root(), "storage_data");
        for (std::size_t i = 0; i < places.items.size(); i += 2)
            add_place(*places.items[i], *places.items[i + 1], path_of);
        const pickle_node& described = table(description.root(), "state_dict_metadata");
        require_within(described.items.size() / 2, most_tensors_in_file, "tensors", name_);
        for (std::size_t i = 0; i < described.items.size(); i += 2)
            add(described.items[i]->text, *described.items[i + 1]);
    }

    std::vector<named_tensor> tensors;
    plain_numbers numbers;
    std::map<std::string, std::string> files;  ///< Their paths, by the names that the metadata gives them.

private:
    struct place {
        std::string file;
        std::uint64_t offset;
        std::uint64_t length;
        bool is_transformed;
    };

    [[nodiscard]] const pickle_node& member(const pickle_node& object, std::string_view key) const {
        constexpr std::size_t most_members = 64;  // Looking for one takes a pass over them all.
        const bool is_small =
            object.items.empty() && object.state != nullptr && object.state->items.size() <= 2 * most_members;
        const pickle_node* const found = is_small ? object.find(key) : nullptr;
        if (found == nullptr)
            throw error({name_}, "it is not the metadata of a checkpoint: " + in_quotes(key) + " is missing");
        return *found;
    }

    [[nodiscard]] const pickle_node& table(const pickle_node& object, std::string_view key) const {
        const pickle_node& found = member(object, key);
        if (!found.is_keyed) throw error({name_}, in_quotes(key) + " is no dict");
        return found;
    }

    void count_chunk() { require_within(++chunks_, 2 * most_tensors_in_file, "chunks and places of chunks", name_); }

    void add_place(const pickle_node& index, const pickle_node& stored,
                   function_ref<std::string(const std::string&)> path_of) {
        count_chunk();
        const std::string& tensor_name = member(index, "fqn").text;
        const std::string& file_name = member(stored, "relative_path").text;
        if (!files.contains(file_name)) files[file_name] = path_of(file_name);
        const pickle_node* const corner = index.find("offset");
        const pickle_node* const transforms = stored.find("transform_descriptors");
        places_[{tensor_name, corner != nullptr ? pickled_extents(corner, name_) : extents()}] = {
            files[file_name], static_cast<std::uint64_t>(member(stored, "offset").number),
            static_cast<std::uint64_t>(member(stored, "length").number),
            transforms != nullptr && !transforms->items.empty()};
    }

    static shared_source open_chunk(const place& stored, dtype type, std::uint64_t count) {
        const byte_range bytes = byte_range::of_file(stored.file).part(stored.offset, stored.length, "a chunk");
        const tensor chunk = only_torch_tensor(bytes);
        if (chunk.type() != type || chunk.size() != count) bytes.reject("a chunk is not what the metadata says");
        return data_of(chunk).source;
    }

    /// Objects that share their bytes would let a short file take any time to list.
    torch_file open_object(const place& stored) {
        const byte_range file = byte_range::of_file(stored.file);
        const byte_range bytes = file.part(stored.offset, stored.length, "an object");
        object_bytes_[stored.file] += stored.length;
        if (object_bytes_[stored.file] > file.size()) file.reject("two of its objects overlap");
        return torch_file(bytes);
    }

    /// Anything but a tensor is saved whole: a step count, say, or an object that has tensors of its own.
    void add_object(const std::string& name) {
        const auto found = places_.find({name, extents()});
        if (found == places_.end()) throw error({name_}, "it does not say where " + in_quotes(name) + " is");
        if (found->second.is_transformed)
            return tensors.push_back(undecoded_tensor(name, name_, "compressed by an extension"));
        const auto whole_name = [&](const std::string& inner) {
            return inner.empty() ? name : concat({name, ".", inner});
        };
        try {
            torch_file object = open_object(found->second);
            for (named_tensor& each : object.tensors)
                tensors.push_back({whole_name(each.name), std::move(each.read), each.is_decoded});
            for (const std::string& inner : object.numbers.names) numbers.add(whole_name(inner));
            numbers.count += object.numbers.count - object.numbers.names.size();
        } catch (const error& problem) {
            tensors.push_back({name, [problem]() -> tensor { throw error(problem); }});
        }
        require_within(tensors.size(), most_tensors_in_file, "tensors", name_);
    }

    void add(const std::string& name, const pickle_node& described) {
        if (described.called().ends_with("BytesStorageMetadata")) return add_object(name);
        const pickle_node& properties = member(described, "properties");
        const bool is_tuple =
            properties.state != nullptr && !properties.state->is_keyed && !properties.state->items.empty();
        const std::string& type_name = (is_tuple ? *properties.state->items[0] : member(properties, "dtype")).text;
        const std::optional<dtype> type = parse_dtype(type_name);
        if (!type) return tensors.push_back(undecoded_tensor(name, name_, "of the type " + in_quotes(type_name)));
        const extents shape = pickled_extents(&member(described, "size"), name_);
        const std::string mismatch = "the chunks of " + in_quotes(name) + " do not fit together";
        std::vector<stored_tile> tiles;
        std::uint64_t missing = element_count(shape, name_);
        for (const pickle_node* chunk : member(described, "chunks").items) {
            count_chunk();
            stored_tile tile{pickled_extents(&member(*chunk, "offsets"), name_),
                             pickled_extents(&member(*chunk, "sizes"), name_),
                             {}};
            const std::uint64_t count = element_count(tile.shape, name_);
            if (count == 0) continue;
            const auto found = places_.find({name, tile.corner});
            if (found == places_.end() || count > missing || !lies_within(tile, shape)) throw error({name_}, mismatch);
            if (found->second.is_transformed)
                return tensors.push_back(undecoded_tensor(name, name_, "compressed by an extension"));
            missing -= count;
            tile.open = [stored = found->second, type, count] { return open_chunk(stored, *type, count); };
            tiles.push_back(std::move(tile));
        }
        if (missing != 0) throw error({name_}, mismatch);
        tensors.push_back(
            {name, [tiles = std::move(tiles), shape, type, file = name_, mismatch] {
                 return make_tensor(
                     {*type, std::make_shared<tiled_source>(tiles, shape, facts(*type).size, file, mismatch)}, shape);
             }});
    }

    static bool lies_within(const stored_tile& tile, const extents& shape) noexcept {
        if (tile.corner.size() != shape.size() || tile.shape.size() != shape.size()) return false;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (tile.corner[axis] > shape[axis] - tile.shape[axis]) return false;
        }
        return true;
    }

    std::string name_;
    std::map<std::pair<std::string, extents>, place> places_;
    std::map<std::string, std::uint64_t> object_bytes_;  // Read so far, by file.
    std::size_t chunks_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
