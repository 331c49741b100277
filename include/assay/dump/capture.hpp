/// Saves the tensors of a run, for compare_dumps() and `assay compare`. Standard library only.
///
///     assay::capture run("run/");
///     run.add("block0.qkv", assay::tensor_view(qkv, {tokens, 3 * width}));
///     run.next_step();
///
/// A tensor is in the files when add() returns, so a process that dies leaves all that it added.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/dump/capture_options.hpp>
#include <assay/tensor/tensor.hpp>

#include <filesystem>
#include <memory>
#include <source_location>
#include <string_view>

namespace assay::inline ASSAY_ABI {

namespace detail {
class capture_writer;
}  // namespace detail

/// Several threads may use one capture. Once a write has failed, every call throws, and the run has ended early.
class capture {
public:
    /// Makes the folder, or replaces the capture in it. Throws if it holds files and is no capture.
    ASSAY_API explicit capture(const std::filesystem::path& folder, const capture_options& options = {});
    capture(capture&&) noexcept = default;
    capture& operator=(capture&&) noexcept = default;

    /// The order of the calls is the run order, and a name may repeat. Values that were added lately are stored once.
    template <comparable_tensor Tensor>
    void add(std::string_view name, const Tensor& values, const capture_details& details = {},
             const std::source_location& call = std::source_location::current()) {
        add_tensor(name, tensor_of(values), details, call);
    }

    ASSAY_API void next_step();

    /// Says what could not be captured. A comparison repeats it as a warning.
    ASSAY_API void note_not_captured(std::string_view what);

    /// Marks the run as complete. So does the destructor, unless an exception is passing, but it hides failures.
    ASSAY_API void close();

    /// Closes it as a run that ended early.
    ASSAY_API void abandon(std::string_view reason);

private:
    ASSAY_API void add_tensor(std::string_view name, const tensor& values, const capture_details& details,
                              const std::source_location& call);

    std::shared_ptr<detail::capture_writer> writer_;  // Not unique_ptr, which needs the whole type to be destroyed.
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/capture.hpp>
#endif
