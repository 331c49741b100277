/// What a fingerprint keeps of a tensor, and the source that stands for such a tensor in a comparison.
#pragma once

#include <assay/tensor/detail/fingerprint/sketch_kernel.hpp>
#include <assay/tensor/detail/measure/element_math.hpp>
#include <assay/tensor/detail/unsupported_array.hpp>
#include <assay/tensor/rule.hpp>
#include <assay/tensor/tensor.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// A tensor of no more bytes than this is kept whole.
inline constexpr std::uint64_t most_fingerprint_bytes = 4096;

inline constexpr std::size_t band_count = band_ends.size() + 1;

/// The last band's values are multiplied by this, so that even the largest double can be squared.
inline constexpr double last_band_unit = 0x1p-536;

/// Of the finite elements in one band of magnitudes. A complex element counts by its modulus in all but `weighted`.
struct band_sketch {
    std::uint64_t count = 0;
    std::uint64_t places = 0;  ///< A hash of their positions. The first band has none.
    double max = 0;
    double min = 0;
    double least = 0;  ///< The least magnitude. The first band has none.
    double sum = 0;
    double squares = 0;
    std::vector<double> weighted{};  ///< 256 sums if no other band has elements, else 128. None if it has none itself.

    [[nodiscard]] double largest_magnitude() const noexcept { return larger(max, -min); }
};

/// The sketch of a tensor whose huge rows were shrunk to the length `radius`, so that they hide no others.
struct clipped_sketch {
    static constexpr std::size_t width = 64;

    double radius = 0;  ///< 0 unless a few rows carry most of the norm. There are then no sums.
    double norm = 0;
    std::vector<double> weighted{};
};

/// The sums are linear in the elements, so the difference of two sketches is the sketch of the error.
struct tensor_sketch {
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t nonfinite_places = 0;  ///< A hash of their positions and kinds.
    std::uint64_t exact_values = 0;      ///< A hash of all elements, if they are of an exact type.
    std::array<band_sketch, band_count> bands{};
    clipped_sketch clipped{};

    /// How many weighted sums each band with elements has.
    [[nodiscard]] std::size_t width() const noexcept {
        std::size_t used = 0;
        for (const band_sketch& band : bands) used += band.count != 0 ? 1U : 0U;
        return used > 1 ? sketch_width / 2 : sketch_width;
    }
};

using shared_sketch = std::shared_ptr<const tensor_sketch>;

/// What the controls showed when a fingerprint was made.
struct stored_noise {
    measured_noise noise{};
    dtype control_type = dtype::f32;  ///< The coarsest that they were computed in.
};

/// It has either the values or a sketch of them.
class fingerprint_source final : public element_source {
public:
    fingerprint_source(shared_source values, shared_sketch sketch, std::optional<stored_noise> noise,
                       std::string file) noexcept
        : values_(std::move(values)), sketch_(std::move(sketch)), noise_(noise), file_(std::move(file)) {}

    const std::byte* read(std::uint64_t position, std::size_t count, read_buffer& buffer) const override {
        if (!values_) throw unsupported_array({file_}, "a fingerprint does not hold the elements of a large tensor");
        return values_->read(position, count, buffer);
    }

    void confirm() const override {
        if (values_) values_->confirm();
    }

    [[nodiscard]] const fingerprint_source* fingerprint() const noexcept override { return this; }

    [[nodiscard]] const shared_sketch& sketch() const noexcept { return sketch_; }
    [[nodiscard]] const std::optional<stored_noise>& noise() const noexcept { return noise_; }

private:
    shared_source values_;
    shared_sketch sketch_;
    std::optional<stored_noise> noise_;
    std::string file_;
};

/// Whether only a sketch of it is known.
inline bool is_sketched(const tensor& given) noexcept {
    const fingerprint_source* stored = data_of(given).source->fingerprint();
    return stored != nullptr && stored->sketch();
}

inline std::optional<stored_noise> noise_stored_with(const tensor& given) noexcept {
    const fingerprint_source* stored = data_of(given).source->fingerprint();
    return stored != nullptr ? stored->noise() : std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail
