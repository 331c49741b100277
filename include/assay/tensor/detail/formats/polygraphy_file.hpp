/// The results that Polygraphy saves: JSON whose arrays are npy or PyTorch files in base64. Opt-in: link assay::json.
#pragma once

#include <assay/io/detail/json/json_reader.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/detail/formats/torch_file.hpp>
#include <assay/tensor/detail/source/base64_source.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class polygraphy_file {
public:
    /// Each runner has a list of iterations, each with its outputs.
    explicit polygraphy_file(const byte_range& whole) {
        const json_value root = read_json(text_reader::from_bytes(without_arrays(whole), whole.name()));
        const std::vector<json_value>& runners = root.at("lst").as_array();
        for (std::size_t runner = 0; runner < runners.size(); ++runner) {
            if (runners[runner].as_array().size() != 2) runners[runner].reject("a runner's name and its results");
            const std::vector<json_value>& results = runners[runner].children[1].as_array();
            // Runners' names hold the time of the run, so they would never pair.
            const std::string prefix = runners.size() == 1 ? "" : "runner" + std::to_string(runner) + "/";
            if (iterations.size() < results.size()) iterations.resize(results.size());
            for (std::size_t i = 0; i < results.size(); ++i) {
                for (const json_value& output : results[i].at("outputs").as_object())
                    iterations[i].push_back(tensor_in(output, prefix + output.key, whole.name()));
            }
        }
    }

    std::vector<std::vector<named_tensor>> iterations;

private:
    static constexpr std::size_t longest_outline = std::size_t{64} << 20;

    /// The text, with each array's base64 left in the file and its index in `arrays_` put in its place.
    std::string without_arrays(const byte_range& whole) {
        constexpr std::size_t step = 1 << 16;
        std::string outline;
        for (byte_cursor input(whole, "an array"); input.left() != 0;) {
            const std::string_view ahead = input.peek(64);
            outline += input.take((std::min)(ahead.find('"'), ahead.size() - 1) + 1);
            require_within(outline.size(), longest_outline, "bytes beside its arrays", whole.name());
            if (!opens_array(outline)) continue;
            const std::uint64_t start = input.position();
            for (std::size_t end = std::string_view::npos; end == std::string_view::npos;) {
                const std::string_view digits = input.peek(step);
                end = digits.find('"');
                input.skip(end != std::string_view::npos ? end : (std::max<std::size_t>)(digits.size(), 1));
            }
            outline += std::to_string(arrays_.size());
            arrays_.push_back(whole.part(start, input.position() - start, "an array"));
            require_within(arrays_.size(), most_tensors_in_file, "tensors", whole.name());
        }
        require_few_json_values(outline, whole.name());
        return outline;
    }

    static bool opens_array(std::string_view text) noexcept {
        for (const std::string_view mark : {"\"", ":"}) {
            if (!text.ends_with(mark)) return false;
            text.remove_suffix(1);
            while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
        }
        return text.ends_with("\"array\"") || text.ends_with("\"tensor\"");
    }

    [[nodiscard]] named_tensor tensor_in(const json_value& output, std::string name, const std::string& file) const {
        const json_value* values = output.find("values");
        const bool is_torch = values != nullptr && values->find("tensor") != nullptr;
        const json_value* const index = values != nullptr ? values->find(is_torch ? "tensor" : "array") : nullptr;
        if (index == nullptr) return undecoded_tensor(std::move(name), file, "something other than an array");
        if (!index->is(json_kind::string) || index->as_integer<std::size_t>() >= arrays_.size())
            index->reject("base64");
        return {std::move(name), [text = arrays_[index->as_integer<std::size_t>()], is_torch] {
                    return is_torch ? only_torch_tensor(decoded_base64(text))
                                    : npy_in(decoded_base64(text).opened(), text.name(), {});
                }};
    }

    std::vector<byte_range> arrays_;
};

}  // namespace assay::inline ASSAY_ABI::detail
