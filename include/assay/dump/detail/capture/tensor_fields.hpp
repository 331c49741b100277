/// The fields with which captures and fingerprints describe a tensor's bytes.
#pragma once

#include <assay/dump/detail/capture/capture_data.hpp>
#include <assay/dump/detail/capture/capture_format.hpp>
#include <assay/tensor/detail/fingerprint/sketch_bytes.hpp>
#include <assay/tensor/detail/shape_math.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::string shape_field(const extents& shape) {
    std::string text;
    for (const std::int64_t extent : shape) append_integer(text.empty() ? text : text += ',', extent);
    return text;
}

/// `precision` is what it was computed in, if that is known.
inline void add_type_and_shape(index_line& line, const tensor& values, std::optional<dtype> precision) {
    const dtype stored = values.stored_type();
    const dtype computed = precision && !is_exact(values.type()) ? coarser(values.type(), *precision) : values.type();
    line.add("type", to_string(stored)).add("shape", shape_field(values.shape()));
    line.add("precision", computed != stored ? to_string(computed) : "");
}

/// Three digits are enough for a limit, and are the same on every platform.
inline void add_noise(index_line& line, const stored_noise& stored) {
    const measured_noise& noise = stored.noise;
    std::string text;
    for (const double figure : {noise.rel_l2, noise.peak, noise.typical_row, noise.worst_row})
        text.append(text.empty() ? "" : ",").append(rounded_text(figure));
    line.add("noise", text).add("control", to_string(stored.control_type));
}

inline dtype type_in(const index_record& record, std::string_view key) {
    const std::string name = record.required_text(key);
    const std::optional<dtype> type = parse_dtype(name);
    if (!type) record.reject("there is no type " + in_quotes(name));
    return *type;
}

inline std::optional<dtype> optional_type_in(const index_record& record, std::string_view key) {
    return record.text(key).empty() ? std::nullopt : std::optional(type_in(record, key));
}

inline std::optional<stored_noise> noise_in(const index_record& record) {
    const std::string text = record.text("noise");
    if (text.empty()) return std::nullopt;
    std::vector<double> figures;
    for (const std::string_view item : split(text, ',')) figures.push_back(parse_real(item).value_or(quiet_nan));
    if (figures.size() != 4 || std::any_of(figures.begin(), figures.end(), [](double x) { return is_nan(x) || x < 0; }))
        record.reject("expected four figures in noise, found " + in_quotes(text));
    return stored_noise{{figures[0], figures[1], figures[2], figures[3]}, type_in(record, "control")};
}

/// A file that holds tensors' bytes, as it was when it was listed.
struct data_file {
    std::string path;
    file_status status;
};

/// A tensor's line, with all that is needed to read it later.
class stored_tensor {
public:
    stored_tensor(const index_record& record, std::shared_ptr<const data_file> data)
        : data_(std::move(data)),
          type_(type_in(record, "type")),
          shape_(record.counts("shape")),
          count_(element_count(shape_, record.where().file)),
          offset_(static_cast<std::uint64_t>(record.count("offset"))),
          is_sketch_(!record.text("sketch").empty()),
          size_(is_sketch_ ? static_cast<std::uint64_t>(record.count("sketch")) : count_ * facts(type_).size),
          noise_(noise_in(record)) {
        if (is_sketch_ && size_ > most_fingerprint_bytes)
            record.reject("the sketch is larger than the limit of " + counted(most_fingerprint_bytes, "byte"));
        if (size_ != 0 && offset_ + size_ > data_->status.size) {
            throw error({data_->path},
                        concat({"the file is cut short: ", record.text("name"), " ends at byte ",
                                count_text(offset_ + size_), ", and it has ", count_text(data_->status.size)}));
        }
    }

    tensor operator()() const {
        file opened = file::open_named(data_->path);
        if (is_sketch_) return as_fingerprint(nullptr, read_sketch(opened));
        const auto stored = std::make_shared<file_source>(std::move(opened), offset_, facts(type_).size, data_->status);
        shared_source values = swapped_unless_little_endian(stored, type_);
        return noise_ ? as_fingerprint(std::move(values), nullptr) : make_tensor({type_, std::move(values)}, shape_);
    }

private:
    [[nodiscard]] tensor as_fingerprint(shared_source values, shared_sketch sketch) const {
        const auto source =
            std::make_shared<fingerprint_source>(std::move(values), std::move(sketch), noise_, data_->path);
        return make_tensor({type_, source}, shape_);
    }

    [[nodiscard]] shared_sketch read_sketch(const file& opened) const {
        const std::string bytes = opened.bytes_at(offset_, size_);
        opened.require_unchanged(data_->status);
        std::optional<tensor_sketch> sketch = sketch_from(bytes, count_);
        if (!sketch) throw error({data_->path}, "the sketch at byte " + count_text(offset_) + " is damaged");
        return std::make_shared<const tensor_sketch>(std::move(*sketch));
    }

    std::shared_ptr<const data_file> data_;
    dtype type_;
    extents shape_;
    std::uint64_t count_;
    std::uint64_t offset_;
    bool is_sketch_;
    std::uint64_t size_;
    std::optional<stored_noise> noise_;
};

}  // namespace assay::inline ASSAY_ABI::detail
