/// ONNX's TensorProto, alone in a file or as a model's initializers. Opt-in: link assay::onnx.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/formats/block_formats.hpp>
#include <assay/tensor/detail/formats/named_tensor.hpp>
#include <assay/tensor/detail/formats/protobuf_fields.hpp>
#include <assay/tensor/detail/source/memory_source.hpp>

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Values that are not plain bytes in the file are decoded into memory.
inline constexpr std::uint64_t most_decoded_onnx_bytes = std::uint64_t{1} << 28;

struct onnx_tensor {
    static constexpr std::uint64_t fp4_type = 23;
    enum field_number : std::uint64_t {
        dims = 1,
        data_type = 2,
        segment = 3,
        float_data = 4,
        int32_data = 5,
        int64_data = 7,
        tensor_name = 8,
        raw_data = 9,
        double_data = 10,
        uint64_data = 11,
        external_data = 13,
    };

    std::uint64_t begin = 0;  ///< Of the message.
    std::uint64_t end = 0;
    std::string name{};
    extents shape{};
    std::uint64_t type_id = 0;
    std::size_t data_fields = 0;
    protobuf_field data{};  ///< The last of them.
    std::string location{};
    std::uint64_t external_offset = 0;
    bool is_other_message = false;  ///< A segment of a tensor; or a sequence or an optional, which use that field.

    [[nodiscard]] std::optional<dtype> type() const noexcept {
        using enum dtype;
        constexpr std::array<std::optional<dtype>, 25> types{
            {{},  f32, u8,   i8,   u16,     i16,         i32,     i64,         {}, boolean, f16, f64,    u32,
             u64, c64, c128, bf16, f8_e4m3, f8_e4m3fnuz, f8_e5m2, f8_e5m2fnuz, {}, {},      u8,  f8_e8m0}};
        return type_id < types.size() ? types[static_cast<std::size_t>(type_id)] : std::nullopt;
    }

    static bool holds_varints(std::uint64_t field) noexcept {
        return field == int32_data || field == int64_data || field == uint64_data;
    }
    static bool holds_values(std::uint64_t field) noexcept {
        return holds_varints(field) || field == float_data || field == raw_data || field == double_data;
    }
};

/// Packs the values of a tensor's data fields as raw_data would have them.
inline byte_range decoded_onnx_values(const onnx_tensor& described, const byte_range& file, std::uint64_t needed) {
    require_within(needed, most_decoded_onnx_bytes, "bytes of a tensor outside raw_data", file.name());
    const std::size_t size = (std::min<std::size_t>)(facts(*described.type()).size, 8);
    const auto bytes = std::make_shared<std::string>();
    const auto require_room = [&](std::uint64_t more) {
        if (more > needed - bytes->size()) file.reject("a tensor has more values than its shape holds");
    };
    byte_cursor input(file, "a tensor");
    input.skip(described.begin);
    each_field(input, described.end, [&](const protobuf_field& field) {
        if (onnx_tensor::holds_varints(field.number)) {
            each_varint(input, field, [&](std::uint64_t number) {
                require_room(size);
                for (std::size_t i = 0; i < size; ++i) bytes->push_back(static_cast<char>(number >> (8 * i)));
            });
        } else if (onnx_tensor::holds_values(field.number)) {
            require_room(field.end - field.begin);
            bytes->append(input.take(static_cast<std::size_t>(field.end - field.begin)));
        }
    });
    return {file.name(), bytes->size(), [bytes] { return std::make_shared<memory_source>(bytes->data(), 1, bytes); }};
}

inline tensor open_onnx_tensor(const onnx_tensor& described, const byte_range& file) {
    const dtype type = *described.type();
    const bool is_fp4 = described.type_id == onnx_tensor::fp4_type;
    const std::uint64_t count = element_count(described.shape, file.name());
    const std::uint64_t needed = is_fp4 ? (count + 1) / 2 : count * facts(type).size;
    const protobuf_field& data = described.data;
    const std::string what = described.name.empty() ? "its tensor" : "the tensor " + in_quotes(described.name);
    const byte_range bytes = !described.location.empty()
                                 ? byte_range::of_file(described.location).part(described.external_offset, needed, what)
                             : described.data_fields == 1 && !onnx_tensor::holds_varints(data.number)
                                 ? file.part(data.begin, data.end - data.begin, what)
                                 : decoded_onnx_values(described, file, needed);
    if (bytes.size() != needed) {
        file.reject(concat({"the file is cut short or damaged: ", what, " needs ", counted(needed, "byte"),
                            ", and has ", count_text(bytes.size())}));
    }
    if (is_fp4) return quantised_tensor(bytes.elements(1), blocks::fp4, described.shape);
    return make_tensor({type, in_native_order(bytes.elements(facts(type).size), type)}, described.shape);
}

class onnx_file {
public:
    /// `path_of` gives the path of a file of external data, or throws.
    onnx_file(const byte_range& whole, bool is_model, function_ref<std::string(const std::string&)> path_of)
        : file_(whole), input_(whole, "a protobuf field"), path_of_(path_of) {
        if (whole.size() == 0) whole.reject("the file is empty");
        is_model ? read_model() : read_lone_tensor();
    }

    std::vector<named_tensor> tensors;
    std::set<std::string> external_files;

private:
    static constexpr std::size_t deepest_graph = 32;

    std::string take_text(const protobuf_field& field) {
        require_within(field.end - field.begin, longest_tensor_name, "bytes in a name", file_.name());
        return input_.text(field.end - field.begin, longest_tensor_name);
    }

    /// A protobuf has no magic number, but a tensor's starts with its shape or its type.
    void read_lone_tensor() {
        const std::string head(input_.peek(32));
        const bool has_packed_dims = head[0] == '\x0A' && head.size() > 1 &&
                                     static_cast<std::size_t>(head[1]) + 2 < head.size() && head[1] >= 0 &&
                                     head[static_cast<std::size_t>(head[1]) + 2] == '\x10';
        const bool is_model =
            head.size() > 2 && head[0] == '\x08' && head[1] > 0 && head[2] != '\x08' && head[2] != '\x10';
        if (has_packed_dims || head[0] == '\x10' || (head[0] == '\x08' && !is_model)) {
            onnx_tensor found = take_tensor(file_.size());
            found.name.clear();  // Test data goes by its file's name.
            // A sequence or an optional has its name where a tensor may have packed axes, and its content in 3 to 6.
            const bool is_named_message =
                has_packed_dims &&
                (found.data_fields == 0 ||
                 (found.type_id == 3 && found.data.number == onnx_tensor::int32_data && is_letter(head[2])));
            if (!found.is_other_message && !is_named_message) return add(std::move(found));
        }
        tensors.push_back(undecoded_tensor({}, file_.name(), "a protobuf of something other than one ONNX tensor"));
    }

    void read_model() {
        if (const std::string_view head = input_.peek(32); head[0] != '\x08')
            file_.reject("it is " + unread_format_text("", head));
        bool has_graph = false;
        each_field(input_, file_.size(), [&](const protobuf_field& field) {
            if (field.number != 7 || !field.is_delimited()) return;
            has_graph = true;
            read_graph(field.end, 1);
        });
        if (!has_graph) file_.reject("the model is cut short: it has no graph");
    }

    void read_graph(std::uint64_t end, std::size_t depth) {
        require_within(depth, deepest_graph, "levels of graphs", file_.name());
        each_field(input_, end, [&](const protobuf_field& field) {
            if (field.number == 1) read_node(field.end, depth);
            if (field.number == 5) add(take_tensor(field.end));
            if (field.number == 15) add(undecoded_tensor("(sparse initializer)", file_.name(), "a sparse tensor"));
        });
    }

    /// The graphs of If, Loop and Scan have initializers of their own.
    void read_node(std::uint64_t end, std::size_t depth) {
        each_field(input_, end, [&](const protobuf_field& attribute) {
            if (attribute.number != 5) return;
            each_field(input_, attribute.end, [&](const protobuf_field& field) {
                if (field.number == 6 || field.number == 11) read_graph(field.end, depth + 1);
            });
        });
    }

    onnx_tensor take_tensor(std::uint64_t end) {
        onnx_tensor made{input_.position(), end};
        each_field(input_, end, [&](const protobuf_field& field) {
            if (field.number == onnx_tensor::dims) {
                each_varint(input_, field, [&](std::uint64_t extent) {
                    made.shape.push_back(static_cast<std::int64_t>(extent));
                    require_within(made.shape.size(), most_axes, "axes in a tensor", file_.name());
                });
            }
            if (field.number == onnx_tensor::data_type) made.type_id = field.value;
            if (field.number == onnx_tensor::tensor_name) made.name = take_text(field);
            if (field.number == onnx_tensor::external_data) read_external(field.end, made);
            if (field.number == onnx_tensor::segment) made.is_other_message = true;
            if (!onnx_tensor::holds_values(field.number)) return;
            ++made.data_fields;
            made.data = field;
        });
        return made;
    }

    void read_external(std::uint64_t end, onnx_tensor& made) {
        std::array<std::string, 2> entry;
        each_field(input_, end, [&](const protobuf_field& field) {
            if (field.number <= 2) entry[static_cast<std::size_t>(field.number - 1)] = take_text(field);
        });
        const auto& [key, text] = entry;
        if (key == "location") made.location = *external_files.insert(path_of_(text)).first;
        if (key != "offset") return;
        const std::optional<std::uint64_t> offset = parse_integer<std::uint64_t>(text);
        if (!offset) file_.reject("the offset of external data is " + in_quotes(text));
        made.external_offset = *offset;
    }

    void add(named_tensor found) {
        require_within(tensors.size() + 1, most_tensors_in_file, "tensors", file_.name());
        tensors.push_back(std::move(found));
    }

    void add(onnx_tensor found) {
        if (found.type_id == 0) file_.reject("the file is cut short or damaged: a tensor has no type");
        if (!found.type() || found.is_other_message) {
            return add(undecoded_tensor(found.name, file_.name(),
                                        found.is_other_message ? "a segment of a tensor"
                                        : found.type_id == 8   ? "text"
                                                               : "of the ONNX type " + std::to_string(found.type_id)));
        }
        std::string name = found.name;
        add(named_tensor{std::move(name),
                         [described = std::move(found), file = file_] { return open_onnx_tensor(described, file); }});
    }

    byte_range file_;
    byte_cursor input_;
    function_ref<std::string(const std::string&)> path_of_;
};

}  // namespace assay::inline ASSAY_ABI::detail
