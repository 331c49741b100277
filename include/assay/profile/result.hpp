/// What a profiler learns from running one kernel on one problem.
///
///     assay::profile_result result{.provider = "mine", .kind = "gemm", .operation = "tiled_64",
///                                  .arguments = {{"m", m}, {"n", n}, {"k", k}}, .flops = 2 * m * n * k};
///     result.verify("reference_host", assay::compare(actual, expected));
///     result.runtime_ms = 0.25;
#pragma once

#include <assay/core/detail/float_bits.hpp>
#include <assay/core/report.hpp>
#include <assay/profile/outcome.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// True when two results agree, with a `message` for when they do not. assay::comparison is one.
template <class Outcome>
concept verification_outcome = requires(const Outcome& outcome) {
    static_cast<bool>(outcome);
    std::string(outcome.message);
};

/// A family of kernels that take the same arguments, such as "gemm".
struct operation_kind {
    std::string name{};
    std::vector<column> arguments{};
};

struct profile_result {
    struct verification {
        std::string provider{};
        assay::disposition disposition = assay::disposition::not_run;
    };

    std::string provider{};
    std::string kind{};  ///< May be left empty in a report that has only one.
    std::string operation{};
    launch_status status = launch_status::success;
    assay::disposition disposition = assay::disposition::not_verified;
    std::vector<verification> verifiers{};
    std::vector<field> arguments{};  ///< In any order; those left out are empty.
    std::int64_t bytes = 0;
    std::int64_t flops = 0;
    double runtime_ms = 0;                     ///< Mean of an iteration. If left 0, that of the devices or samples.
    std::vector<double> device_runtimes_ms{};  ///< One for each device, where there are several.
    std::vector<double> samples_ms{};          ///< With these, `assay bench` can tell a change from noise.
    std::vector<field> extras{};               ///< Values for the report's extra_columns.
    std::string message{};

    /// Records one verifier's finding, and sets the disposition: a failure outweighs any number of passes.
    void verify(std::string verifier, assay::disposition found) {
        verifiers.push_back({std::move(verifier), found});
        const auto fails = [](assay::disposition each) {
            return each == assay::disposition::failed || each == assay::disposition::incorrect;
        };
        if (fails(disposition)) return;
        if (found == assay::disposition::passed || fails(found)) {
            disposition = found;
        } else if (disposition != assay::disposition::passed) {
            disposition = assay::disposition::not_verified;
        }
    }

    template <verification_outcome Outcome>
    void verify(std::string verifier, const Outcome& outcome) {
        const bool agrees = static_cast<bool>(outcome);
        if (!agrees && message.empty()) message = std::string(outcome.message);
        verify(std::move(verifier), agrees ? assay::disposition::passed : assay::disposition::incorrect);
    }

    /// The runtime, if it is finite and positive. Without it there are no rates.
    [[nodiscard]] std::optional<double> measured_ms() const noexcept {
        const auto is_measured = [](double time) { return detail::is_finite(time) && time > 0; };
        if (is_measured(runtime_ms)) return runtime_ms;
        if (detail::magnitude_bits(runtime_ms) != 0) return std::nullopt;
        const std::vector<double>& times = device_runtimes_ms.empty() ? samples_ms : device_runtimes_ms;
        double sum = 0;
        for (const double time : times) {
            if (!is_measured(time)) return std::nullopt;
            sum += time;
        }
        return is_measured(sum) ? std::optional(sum / static_cast<double>(times.size())) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> flops_per_byte() const noexcept {
        return bytes > 0 ? std::optional(static_cast<double>(flops) / static_cast<double>(bytes)) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> gibibytes_per_second() const noexcept {
        const auto time = measured_ms();
        return time ? std::optional(static_cast<double>(bytes) / 0x1p30 / *time * 1e3) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> gigaflops_per_second() const noexcept {
        const auto time = measured_ms();
        return time ? std::optional(static_cast<double>(flops) / *time / 1e6) : std::nullopt;
    }
};

}  // namespace assay::inline ASSAY_ABI
