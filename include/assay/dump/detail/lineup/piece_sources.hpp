/// Tensors that are made of others as they are read: cut, put side by side, summed, or chosen among.
#pragma once

#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/shape_math.hpp>
#include <assay/tensor/tensor.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline tensor reshaped(const tensor& source, extents shape) {
    const tensor_data& data = data_of(source);
    return make_tensor({data.type, data.source, data.stored}, std::move(shape));
}

class composite_source : public element_source {
public:
    explicit composite_source(std::span<const tensor> inputs) : inputs_(inputs.begin(), inputs.end()) {}

    [[nodiscard]] bool is_sequential() const noexcept final {
        return std::any_of(inputs_.begin(), inputs_.end(),
                           [](const tensor& each) { return data_of(each).source->is_sequential(); });
    }

    void confirm() const final {
        for (const tensor& each : inputs_) data_of(each).source->confirm();
    }

protected:
    [[nodiscard]] const std::vector<tensor>& inputs() const noexcept { return inputs_; }

private:
    std::vector<tensor> inputs_;
};

/// A range of one input's indexes along an axis.
struct axis_slice {
    std::size_t input = 0;
    std::int64_t start = 0;
    std::int64_t length = 0;
};

/// Slices side by side along one axis. Those of one input are in their order, so each input is only read forwards.
class sliced_source final : public composite_source {
public:
    sliced_source(std::span<const tensor> pieces, std::size_t axis, const std::vector<axis_slice>& slices)
        : composite_source(pieces) {
        const auto inner = static_cast<std::uint64_t>(row_major_strides(pieces[0].shape())[axis]);
        const auto elements = [&](std::int64_t extent) { return static_cast<std::uint64_t>(extent) * inner; };
        for (const axis_slice& each : slices) {
            runs_.push_back(
                {each.input, elements(each.start), elements(each.length), elements(pieces[each.input].shape()[axis])});
            period_ += runs_.back().length;
        }
    }

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::size_t size = data_of(inputs()[0]).element_size();
        std::vector<window> windows(inputs().size());
        for_each_run(position, count, [&](std::size_t input, std::uint64_t from, std::size_t length) {
            windows[input].last = from + length;
        });
        std::byte* const gathered = buffer.room_for(count * size);
        std::byte* to = gathered;
        for_each_run(position, count, [&](std::size_t input, std::uint64_t from, std::size_t length) {
            window& held = windows[input];
            if (from + length > held.end) {
                // Runs may be short, and many are then worth one read.
                held.first = from;
                held.end = smaller<std::uint64_t>(held.last, from + larger<std::uint64_t>(length, 1 << 15));
                held.bytes =
                    data_of(inputs()[input]).source->read(from, static_cast<std::size_t>(held.end - from), held.buffer);
            }
            std::memcpy(to, held.bytes + (from - held.first) * size, length * size);
            to += length * size;
        });
        return gathered;
    }

private:
    /// A slice, in elements. It comes again every `period` elements of its input.
    struct run {
        std::size_t input;
        std::uint64_t start;
        std::uint64_t length;
        std::uint64_t period;
    };

    struct window {
        read_buffer buffer;
        const std::byte* bytes = nullptr;
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        std::uint64_t last = 0;  ///< The end of all that this read needs.
    };

    template <class Visit>
    void for_each_run(std::uint64_t position, std::size_t count, Visit visit) const {
        if (count == 0) return;
        std::uint64_t skipped = position % period_;
        for (std::uint64_t turn = position / period_; count != 0; ++turn) {
            for (auto each = runs_.begin(); each != runs_.end() && count != 0; ++each) {
                if (skipped >= each->length) {
                    skipped -= each->length;
                    continue;
                }
                const auto length = static_cast<std::size_t>(smaller<std::uint64_t>(each->length - skipped, count));
                visit(each->input, turn * each->period + each->start + std::exchange(skipped, 0), length);
                count -= length;
            }
        }
    }

    std::vector<run> runs_;
    std::uint64_t period_ = 0;
};

/// The pieces are of one type, and differ in shape only along `axis`.
inline tensor sliced(std::span<const tensor> pieces, std::size_t axis, const std::vector<axis_slice>& slices) {
    extents shape = pieces[0].shape();
    shape[axis] = 0;
    for (const axis_slice& each : slices) shape[axis] += each.length;
    return make_tensor(
        {pieces[0].type(), std::make_shared<sliced_source>(pieces, axis, slices), pieces[0].stored_type()}, shape);
}

/// Gives doubles.
class summed_source final : public composite_source {
public:
    summed_source(std::span<const tensor> terms, double factor) : composite_source(terms), factor_(factor) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        std::vector<double> sums(count);
        std::vector<double> term(count);
        for (const tensor& each : inputs()) {
            each.read(position, term);
            for (std::size_t i = 0; i < count; ++i) sums[i] += term[i] * factor_;
        }
        std::byte* const bytes = buffer.room_for(count * sizeof(double));
        if (count != 0) std::memcpy(bytes, sums.data(), count * sizeof(double));
        return bytes;
    }

private:
    double factor_;
};

inline tensor summed(std::span<const tensor> terms, double factor = 1) {
    return make_tensor({terms[0].type(), std::make_shared<summed_source>(terms, factor), dtype::f64}, terms[0].shape());
}

/// At each position, the replica that is furthest from the reference, which is the last input. No replica can then be
/// off unseen.
class worst_replica_source final : public composite_source {
public:
    using composite_source::composite_source;

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        const std::size_t size = data_of(inputs()[0]).element_size();
        std::byte* const chosen = buffer.room_for(count * size);
        std::vector<double> reference(count);
        std::vector<double> values(count);
        std::vector<double> worst(count, -1);
        inputs().back().read(position, reference);
        read_buffer own;
        for (const tensor& replica : std::span(inputs()).first(inputs().size() - 1)) {
            replica.read(position, values);
            const std::byte* const bytes = data_of(replica).source->read(position, count, own);
            for (std::size_t i = 0; i < count; ++i) {
                const double error = gap(values[i], reference[i]);
                if (error <= worst[i]) continue;
                worst[i] = error;
                std::memcpy(chosen + i * size, bytes + i * size, size);
            }
        }
        return chosen;
    }

private:
    static double gap(double a, double b) noexcept {
        if (is_finite(a) && is_finite(b)) return std::abs(a - b);
        return same_nonfinite(a, b) ? 0 : facts(dtype::f64).largest;
    }
};

inline tensor worst_of(std::vector<tensor> replicas, const tensor& reference) {
    replicas.push_back(reference);
    return make_tensor(
        {replicas[0].type(), std::make_shared<worst_replica_source>(replicas), replicas[0].stored_type()},
        reference.shape());
}

/// Calls `visit(position, blocks)` with the next values of each of the tensors, which are of one size.
template <class Visit>
void for_each_block_of(std::span<const tensor> all, Visit visit) {
    std::vector<std::vector<double>> blocks(all.size());
    for (std::uint64_t at = 0; at < all[0].size(); at += blocks[0].size()) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            blocks[i].resize(static_cast<std::size_t>(smaller<std::uint64_t>(all[0].size() - at, 1 << 14)));
            all[i].read(at, blocks[i]);
        }
        visit(at, std::as_const(blocks));
    }
}

}  // namespace assay::inline ASSAY_ABI::detail
