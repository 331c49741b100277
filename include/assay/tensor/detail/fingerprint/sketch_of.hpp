/// Makes the sketch of a tensor. A few huge rows, such as a language model's first tokens, would hide all others in it,
/// so a tensor that has them is sketched once more with those rows shrunk.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch_metric.hpp>
#include <assay/tensor/detail/measure/pass.hpp>
#include <assay/tensor/detail/measure/row_metric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Reads whole rows as `Real`.
template <class Real>
class row_reader {
public:
    row_reader(const tensor& values, std::size_t width, const kernel_set& kernels) noexcept
        : data_(data_of(values)), width_(width), kernels_(kernels) {}

    /// Appends `count` rows to `values`.
    void read(std::uint64_t first, std::size_t count, std::vector<Real>& values) {
        const std::size_t size = count * width_;
        values.resize(values.size() + size);
        Real* const room = values.data() + values.size() - size;
        const Real* widened =
            widen(data_.stored, data_.source->read(first * width_, size, buffer_), size, room, kernels_);
        if (widened != room) std::copy_n(widened, size, room);
    }

    /// The same bits on every platform. It first puts zeros for what is not finite.
    static double norm_of(std::span<Real> row) noexcept {
        const double squares = squares_of(row);
        if (is_finite(squares)) return std::sqrt(squares);
        for (Real& each : row) each = is_finite(each) ? each : 0;
        return std::sqrt(squares_of(row));
    }

private:
    static double squares_of(std::span<const Real> row) noexcept {
        const auto square = [](double x) { return std::same_as<Real, float> ? x * x : unfused_product(x, x); };
        std::array<double, sketch_lanes::count> lanes{};
        std::size_t done = 0;
        for (; done + lanes.size() <= row.size(); done += lanes.size()) {
            for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += square(row[done + i]);
        }
        for (std::size_t i = 0; done + i < row.size(); ++i) lanes[i] += square(row[done + i]);
        return total_in_order(lanes);
    }

    const tensor_data& data_;
    std::size_t width_;
    const kernel_set& kernels_;
    read_buffer buffer_;
};

/// The norm that two thirds of a sample of the rows stay within. It moves no further than the rows do, so both sides
/// of a healthy pair shrink their rows alike.
template <class Real>
double usual_row_norm(row_reader<Real>& reader, std::uint64_t rows) {
    const std::uint64_t samples = smaller<std::uint64_t>(rows, 24);
    std::vector<double> norms;
    std::vector<Real> row;
    for (std::uint64_t i = 0; i < samples; ++i) {
        const std::uint64_t first = rows * i / samples;
        row.clear();
        reader.read(first + scrambled(i) % (rows * (i + 1) / samples - first), 1, row);
        norms.push_back(reader.norm_of(row));
    }
    std::sort(norms.begin(), norms.end());
    return norms[2 * (norms.size() - 1) / 3];
}

template <class Real>
clipped_sketch sketch_with_rows_clipped(const tensor& values, std::size_t width, double whole_norm,
                                        const kernel_set& kernels) {
    const std::uint64_t rows = values.size() / width;
    row_reader<Real> reader(values, width, kernels);
    constexpr double least_radius = 1e-30;
    const double radius = larger(2 * usual_row_norm(reader, rows), least_radius);
    if (radius > 1e30 || whole_norm <= radius * std::sqrt(static_cast<double>(rows))) return {};
    // Most rows are zero. Without sums, this would pass for a partner whose rows are not.
    if (radius == least_radius) return {radius, 0, std::vector<double>(clipped_sketch::width)};

    const double unit = std::ldexp(1.0, -std::ilogb(radius));  // It keeps all in the first band, and rounds nothing.
    const std::size_t batch = larger<std::size_t>(64 * block_size / width, 1);
    sketch_metric metric(false);
    std::vector<Real> waiting;
    std::uint64_t offset = 0;
    for (std::uint64_t row = 0; row < rows; row += batch) {
        std::size_t start = waiting.size();
        reader.read(row, static_cast<std::size_t>(smaller<std::uint64_t>(batch, rows - row)), waiting);
        for (; start < waiting.size(); start += width) {
            Real* const next = waiting.data() + start;
            const double factor = unit * (radius / larger(reader.norm_of({next, width}), radius));
            vectorised_loop(width, [&](std::size_t i) { next[i] = static_cast<Real>(next[i] * factor); });
        }
        std::span<const Real> ready(waiting);
        while (ready.size() >= block_size || (row + batch >= rows && !ready.empty())) {
            const std::span<const Real> block = ready.first(smaller(block_size, ready.size()));
            metric.add(tensor_block<Real>{block, block, offset, {.kernels = &kernels}});
            offset += block.size();
            ready = ready.subspan(block.size());
        }
        waiting.erase(waiting.begin(), waiting.end() - std::ssize(ready));
    }
    const band_sketch band = metric.value().bands[0];
    clipped_sketch made{radius, std::sqrt(band.squares) / unit, std::vector<double>(clipped_sketch::width)};
    for (std::size_t i = 0; i < band.weighted.size(); ++i)
        made.weighted[i % made.weighted.size()] += band.weighted[i] / unit;
    return made;
}

/// The one that is stored, or else a new one.
inline shared_sketch sketch_of(const tensor& values, const pass_settings& settings = {}) {
    if (is_sketched(values)) return data_of(values).source->fingerprint()->sketch();
    std::vector<erased_metric> metrics;
    metrics.push_back(erased_metric::of(sketch_metric(is_exact(values.type()))));
    run_pass(values, values, metrics, settings);
    tensor_sketch made = metrics[0].as<sketch_metric>().value();

    const std::uint64_t width = row_width(values.shape(), values.size());
    if (width != 0 && width <= chunk_size && !is_exact(values.type()) && !is_complex(values.type())) {
        const double norm = larger(std::sqrt(made.bands[0].squares + made.bands[1].squares),
                                   std::sqrt(made.bands[2].squares) / last_band_unit);
        const auto clip =
            values.stored_type() == dtype::f64 ? sketch_with_rows_clipped<double> : sketch_with_rows_clipped<float>;
        made.clipped = clip(values, static_cast<std::size_t>(width), norm, *settings.kernels);
        data_of(values).source->confirm();
    }
    return std::make_shared<const tensor_sketch>(std::move(made));
}

}  // namespace assay::inline ASSAY_ABI::detail
