/// Undoes what llama.cpp's converter does to a Hugging Face model: it renames the tensors, and changes a few.
#pragma once

#include <assay/dump/detail/layouts/original_forms.hpp>
#include <assay/tensor/detail/formats/gguf_file.hpp>
#include <assay/tensor/detail/source/derived_source.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// ggml's rotary embedding turns neighbours, and Hugging Face's turns a head's two halves against each other. So within
/// a head, row i of the first half is stored at 2i, and row i of the second at 2i + 1.
class unpaired_rows_source final : public element_source {
public:
    unpaired_rows_source(shared_source stored, std::size_t element_size, std::uint64_t row_length,
                         std::uint64_t head_rows) noexcept
        : stored_(std::move(stored)), element_size_(element_size), row_length_(row_length), half_(head_rows / 2) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::byte* const gathered = buffer.room_for(count * element_size_);
        read_buffer piece;
        for (std::size_t done = 0; done < count;) {
            const std::uint64_t row = (position + done) / row_length_;
            const std::uint64_t column = (position + done) % row_length_;
            const std::uint64_t in_head = row % (2 * half_);
            const std::uint64_t stored_row = row - in_head + in_head % half_ * 2 + in_head / half_;
            const auto run = static_cast<std::size_t>((std::min<std::uint64_t>)(count - done, row_length_ - column));
            std::memcpy(gathered + done * element_size_, stored_->read(stored_row * row_length_ + column, run, piece),
                        run * element_size_);
            done += run;
        }
        return gathered;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return stored_->is_sequential(); }
    void confirm() const override { stored_->confirm(); }

private:
    shared_source stored_;
    std::size_t element_size_;
    std::uint64_t row_length_;
    std::uint64_t half_;
};

/// A float32 that holds 1 + weight keeps the weight only to the steps that it has near 1. The converter adds in float16
/// if the model has that type, and the sum then has 13 bits fewer.
inline void decode_shifted(const std::byte* stored, decoded_block& out) noexcept {
    std::uint32_t bits = 0;
    for (std::size_t i = 4; i-- > 0;) bits = bits << 8U | blocks::byte_at(stored, i);
    out.values[0] = std::bit_cast<float>(bits) - 1;
    out.steps[0] = std::bit_cast<float>(bits & 0x7F80'0000U) * (bits % 0x2000 == 0 ? 0x1p-10F : 0x1p-23F);
    out.slack = 0;
}

inline constexpr block_format shifted_f32{"shifted F32", 1, 4, 0.05, decode_shifted};

class gguf_originals {
public:
    /// `described` has the metadata. Of a model in several files, only the first does.
    explicit gguf_originals(const gguf_file& described) : family_(described.value("general.architecture")) {
        const auto count = [&](const char* key) { return parse_integer(described.value(family_ + key)); };
        query_heads_ = count(".attention.head_count").value_or(0);
        key_heads_ = count(".attention.head_count_kv").value_or(query_heads_);
    }

    /// Null for an architecture or a tensor whose conversion is not known.
    [[nodiscard]] std::shared_ptr<const original_form> of(const std::shared_ptr<const gguf_file>& file,
                                                          const gguf_tensor& stored,
                                                          std::function<tensor()> read) const {
        if (!pairs_rows() && !shifts_norms() && !is_one_of(family_, {"qwen2", "qwen3", "phi3", "olmo2"}))
            return nullptr;
        if (stored.name.starts_with("rope_")) return std::make_shared<const original_form>(original_form{stored.name});
        const std::string name = original_name(stored.name);
        if (name.empty()) return nullptr;
        const bool is_query = contains(name, ".q_proj.");
        if (stored.type != nullptr && pairs_rows() && (is_query || contains(name, ".k_proj.")))
            read = [file, stored, heads = is_query ? query_heads_ : key_heads_] {
                return with_rows_unpaired(*file, stored, heads);
            };
        const bool is_shifted = shifts_norms() && name.ends_with("norm.weight");
        if (is_shifted && stored.type == ggml_types.data()) {  // F32, as the converter writes every norm.
            read = [file, stored] { return quantised_tensor(file->blocks_of(stored), shifted_f32, stored.shape); };
        } else if (is_shifted) {
            read = [shifted = std::move(read)] {
                return derived_from(std::array{shifted()},
                                    [](std::uint64_t, const std::array<double, 1>& each) { return each[0] - 1; });
            };
        }
        // A model without a head has no "model." in front, and one that also sees pictures has more.
        std::string_view inner = name;
        take(inner, "model.");
        return std::make_shared<const original_form>(original_form{
            stored.name,
            {name, std::string(inner), "language_model." + name, concat({"model.language_model.", inner})},
            std::move(read)});
    }

private:
    [[nodiscard]] bool pairs_rows() const noexcept {
        return is_one_of(family_, {"llama", "granite", "olmo", "smollm3"});
    }

    /// Gemma multiplies by 1 + weight, and the converter adds that 1.
    [[nodiscard]] bool shifts_norms() const noexcept { return is_one_of(family_, {"gemma", "gemma2", "gemma3"}); }

    [[nodiscard]] std::string_view module_in_layer(std::string_view stored) const noexcept {
        if (stored == "ffn_norm" && is_one_of(family_, {"gemma2", "gemma3"})) return "pre_feedforward_layernorm";
        if (stored == "ffn_up" && family_ == "phi3") return "mlp.gate_up_proj";
        constexpr std::array<std::pair<std::string_view, std::string_view>, 14> modules{
            {{"attn_norm", "input_layernorm"},
             {"attn_q", "self_attn.q_proj"},
             {"attn_k", "self_attn.k_proj"},
             {"attn_v", "self_attn.v_proj"},
             {"attn_qkv", "self_attn.qkv_proj"},
             {"attn_output", "self_attn.o_proj"},
             {"attn_q_norm", "self_attn.q_norm"},
             {"attn_k_norm", "self_attn.k_norm"},
             {"post_attention_norm", "post_attention_layernorm"},
             {"ffn_norm", "post_attention_layernorm"},
             {"ffn_gate", "mlp.gate_proj"},
             {"ffn_up", "mlp.up_proj"},
             {"ffn_down", "mlp.down_proj"},
             {"post_ffw_norm", "post_feedforward_layernorm"}}};
        for (const auto& [known, original] : modules) {
            if (known == stored) return original;
        }
        return {};
    }

    /// "model.layers.0.mlp.up_proj.weight" for "blk.0.ffn_up.weight".
    [[nodiscard]] std::string original_name(std::string_view stored) const {
        const std::vector<std::string_view> parts = split(stored, '.');
        if (parts.size() == 2 && parts[0] == "token_embd") return concat({"model.embed_tokens.", parts[1]});
        if (parts.size() == 2 && parts[0] == "output_norm") return concat({"model.norm.", parts[1]});
        if (parts.size() == 2 && parts[0] == "output") return concat({"lm_head.", parts[1]});
        if (parts.size() != 4 || parts[0] != "blk" || module_in_layer(parts[2]).empty()) return {};
        return concat({"model.layers.", parts[1], ".", module_in_layer(parts[2]), ".", parts[3]});
    }

    static tensor with_rows_unpaired(const gguf_file& file, const gguf_tensor& stored, std::int64_t heads) {
        const std::int64_t rows = stored.shape.empty() ? 0 : stored.shape[0];
        const std::uint64_t blocks = stored.bytes / stored.type->block_bytes();
        if (heads <= 0 || blocks == 0 || rows == 0 || rows % heads != 0 || rows / heads % 2 != 0 ||
            blocks % static_cast<std::uint64_t>(rows) != 0) {
            throw error({file.name()},
                        concat({in_quotes(stored.name), " of the shape ", extents_text(stored.shape),
                                " does not split into the ", std::to_string(heads), " heads that the metadata gives"}));
        }
        return stored.from(std::make_shared<unpaired_rows_source>(file.blocks_of(stored), stored.type->block_bytes(),
                                                                  blocks / static_cast<std::uint64_t>(rows),
                                                                  static_cast<std::uint64_t>(rows / heads)));
    }

    std::string family_;
    std::int64_t query_heads_ = 0;
    std::int64_t key_heads_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
