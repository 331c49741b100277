/// The three stages that every pair of tensors goes through, in compare() and in a dump alike: measure, judge,
/// diagnose. Each takes the records of the stages before it, and changes none.
#pragma once

#include <assay/core/attachment.hpp>
#include <assay/core/detail/function_ref.hpp>
#include <assay/tensor/detail/judge/control_use.hpp>
#include <assay/tensor/detail/judge/erased_rule.hpp>
#include <assay/tensor/detail/judge/quantisation_fit.hpp>
#include <assay/tensor/diagnosis.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class thread_pool;
struct kernel_set;
struct sketched_pair;

struct measure_settings {
    thread_pool* threads = nullptr;         ///< Null for the calling thread alone.
    function_ref<void(double)> progress{};  ///< Told the share done, after each chunk of a large pair.
    const kernel_set* kernels = nullptr;    ///< Null for the best.
};

struct measured_values {
    pair_context context{};
    extents actual_shape{};
    extents expected_shape{};
    tensor_statistics statistics{};  ///< Empty if the shapes differ, and the metrics are then still fresh.
    erased_metric of_rule{};
    std::vector<erased_metric> of_user{};
    std::vector<control_use> controls{};
    std::optional<quantisation_fit> quantisation{};   ///< Set if the pair is to be judged by it.
    bool is_estimated = false;                        ///< A side is known only by its sketch.
    std::shared_ptr<const sketched_pair> sketches{};  ///< Set if it is estimated and the shapes agree.
    control_use stored_control = control_use::used;   ///< Another value says why a fingerprint's noise was not used.

    [[nodiscard]] bool shapes_agree() const noexcept { return actual_shape == expected_shape; }
};

inline constexpr std::string_view fingerprints_lack_elements =
    "a fingerprint does not hold the elements of large tensors, so only the rule auto can judge it, without "
    "tolerances or further metrics";

/// One pass over both tensors and the `controls`, which set the noise. Any thread may call it. Throws if a side is
/// a sketch, and the rule or a metric needs elements.
ASSAY_API measured_values measure_values(const tensor& actual, const tensor& expected,
                                         std::span<const std::optional<tensor>> controls, const pair_context& context,
                                         const erased_rule& rule, std::span<const erased_metric> user_metrics,
                                         const measure_settings& settings);

struct ruling {
    assay::judgement judgement{};
    double noise = 0;                        ///< The rel_l2 that noise can explain in this pair, whatever the rule.
    std::optional<double> measured_noise{};  ///< By the controls.
    bool has_far_control = false;            ///< A control is further off than the pair could be without controls.
    bool is_by_noise = false;                ///< The rule is auto_rule.
};

/// Takes the pairs of a run in run order, since a limit depends on what was seen upstream.
class pair_judge {
public:
    pair_judge(erased_rule rule, bool in_run_order) noexcept : rule_(std::move(rule)), noise_(in_run_order) {}

    ASSAY_API ruling judge(const measured_values& measured);

    /// For the pairs that are known by their statistics alone.
    noise_model& noise() noexcept { return noise_; }

private:
    erased_rule rule_;
    noise_model noise_;
};

struct explanation {
    std::optional<assay::diagnosis> diagnosis{};  ///< Nothing if no policy explains the error.
    std::vector<attachment> pictures{};
};

/// Reads a failed pair again. The user's `policies` are tried before the built-in ones. Any thread may call it.
ASSAY_API explanation diagnose_values(const tensor& actual, const tensor& expected, const measured_values& measured,
                                      const ruling& ruled, const std::vector<any_diagnosis>& policies,
                                      bool with_pictures);

/// For a pair that no policy explains.
inline diagnosis unexplained(const std::string* earlier_failure) {
    if (earlier_failure == nullptr) return {"unknown", "no known pattern explains the error"};
    return {"upstream", "no pattern of its own, and " + *earlier_failure + " had already failed"};
}

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/tensor/detail/impl/stages.hpp>
#endif
