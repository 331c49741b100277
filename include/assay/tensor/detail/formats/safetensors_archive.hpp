/// The tensors of a safetensors file, by name. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/json/json_reader.hpp>
#include <assay/tensor/detail/formats/block_formats.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class safetensors_archive {
public:
    /// Reads the header, and throws unless its tensors tile the rest of the file exactly.
    explicit safetensors_archive(std::filesystem::path path) : path_(std::move(path)), name_(path_text(path_)) {
        const file source = file::open(path_);
        status_ = source.status();
        const std::string header = read_header(source, status_.size);
        data_start_ = length_size + header.size();
        require_few_json_values(header, name_);
        const json_value root = read_json(text_reader::from_bytes(header, name_));
        for (const json_value& described : root.as_object()) {
            if (described.key != "__metadata__") members_.push_back(parse_member(described));
        }
        check_tiling(status_.size - data_start_);
        std::sort(members_.begin(), members_.end(), [](const member& a, const member& b) { return a.name < b.name; });
        const auto twin = std::adjacent_find(members_.begin(), members_.end(),
                                             [](const member& a, const member& b) { return a.name == b.name; });
        if (twin != members_.end()) throw error({name_}, "two tensors are called " + in_quotes(twin->name));
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> all;
        all.reserve(members_.size());
        for (const member& each : members_) all.push_back(each.name);
        return all;
    }

    /// Empty if the writer has sorted them, as the safetensors library does by type and then by name.
    [[nodiscard]] std::vector<std::string> names_as_written() const {
        std::vector<const member*> written;
        written.reserve(members_.size());
        for (const member& each : members_) written.push_back(&each);
        std::stable_sort(written.begin(), written.end(), [](const member* a, const member* b) {
            return std::pair(a->begin, a->end) < std::pair(b->begin, b->end);
        });
        const auto unsorted = [](const member* a, const member* b) {
            return a->type == b->type && b->name < a->name && a->begin != a->end && b->begin != b->end;
        };
        std::vector<std::string> all;
        if (std::adjacent_find(written.begin(), written.end(), unsorted) == written.end()) return all;
        for (const member* each : written) all.push_back(each->name);
        return all;
    }

    [[nodiscard]] tensor read(std::string_view name) const {
        const auto found = std::partition_point(members_.begin(), members_.end(),
                                                [&](const member& each) { return each.name < name; });
        if (found == members_.end() || found->name != name) throw error({name_}, "it has no tensor " + in_quotes(name));
        if (!found->type && !found->is_fp4)
            throw unsupported_array({name_}, "it holds packed 6-bit floats, which assay does not read");
        const dtype type = found->type.value_or(dtype::u8);
        shared_source data =
            std::make_shared<file_source>(file::open(path_), data_start_ + found->begin, facts(type).size, status_);
        if (found->is_fp4) return quantised_tensor(std::move(data), blocks::fp4, found->shape);
        if constexpr (std::endian::native == std::endian::big) data = std::make_shared<swapped_source>(data, type);
        return make_tensor({type, std::move(data)}, found->shape);
    }

private:
    static constexpr std::size_t length_size = 8;
    static constexpr std::uint64_t longest_header = 100'000'000;

    struct member {
        std::string name;
        std::optional<dtype> type;  // Nothing for the packed types.
        extents shape;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        bool is_fp4 = false;
    };

    [[nodiscard]] std::string read_header(const file& source, std::uint64_t file_size) const {
        constexpr std::size_t magic_size = 32;
        std::string bytes(magic_size, '\0');
        const std::size_t got = source.read_at(0, bytes.data(), magic_size);
        if (got > length_size && bytes[length_size] != '{' && !is_blank(bytes[length_size])) {
            throw error({name_}, "it is " + unread_format_text("", bytes));
        }
        bytes.resize(length_size);
        if (got < length_size || file_size < length_size) {
            throw error({name_}, got == 0 ? "the file is empty" : "the file is cut short in its header");
        }
        const std::uint64_t length = little_endian(bytes);
        if (length > longest_header)
            throw error({name_}, "not a safetensors file: its header would be over the limit of 100 MB");
        if (length <= file_size - length_size) bytes.resize(static_cast<std::size_t>(length));
        if (bytes.size() != length || source.read_at(length_size, bytes.data(), bytes.size()) != length) {
            throw error({name_}, "the file is cut short in its header, which claims " + counted(length, "byte"));
        }
        return bytes;
    }

    [[nodiscard]] member parse_member(const json_value& described) const {
        const auto reject = [&](const std::string& problem) {
            return error({name_}, "tensor " + in_quotes(described.key) + " " + problem);
        };
        const std::string& type_name = described.at("dtype").as_string();
        const std::uint64_t packed_bits = type_name == "F4" ? 4 : type_name.starts_with("F6_") ? 6 : 0;
        member parsed{described.key, parse_dtype(type_name), {}};
        if (!parsed.type && packed_bits == 0) throw reject("has the unknown type " + in_quotes(type_name));
        for (const json_value& extent : described.at("shape").as_array()) parsed.shape.push_back(extent.as_integer());
        const auto& offsets = described.at("data_offsets").as_array();
        if (offsets.size() != 2) throw reject("needs two data_offsets");
        parsed.begin = offsets[0].as_integer<std::uint64_t>();
        parsed.end = offsets[1].as_integer<std::uint64_t>();
        const std::uint64_t count = element_count(parsed.shape, name_);
        if (count * packed_bits % 8 != 0) throw reject("does not fill its last byte");
        parsed.is_fp4 = packed_bits == 4;
        const std::uint64_t needed = parsed.type ? count * facts(*parsed.type).size : count * packed_bits / 8;
        if (parsed.end < parsed.begin || parsed.end - parsed.begin != needed) {
            throw reject("needs " + counted(needed, "byte") + ", but its data_offsets are " + offsets[0].text + " to " +
                         offsets[1].text);
        }
        return parsed;
    }

    void check_tiling(std::uint64_t data_size) {
        std::sort(members_.begin(), members_.end(), [](const member& a, const member& b) {
            return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
        });
        std::uint64_t covered = 0;
        for (const member& each : members_) {
            if (each.begin != covered) {
                throw error({name_},
                            "tensor " + in_quotes(each.name) +
                                (each.begin < covered ? " overlaps the one before it" : " leaves a gap before it"));
            }
            covered = each.end;
        }
        if (covered == data_size) return;
        throw error({name_},
                    (covered > data_size ? "the file is cut short: " : "the file is longer than its header says: ") +
                        ("its tensors need " + counted(covered, "byte")) + ", and it has " + count_text(data_size));
    }

    std::filesystem::path path_;
    std::string name_;
    file_status status_;
    std::uint64_t data_start_ = 0;
    std::vector<member> members_;
};

}  // namespace assay::inline ASSAY_ABI::detail
