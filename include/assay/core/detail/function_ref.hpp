/// A callable by reference. It lets one compiled function serve many lambdas, without the weight of <functional>.
#pragma once

#include <assay/core/version.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

template <class Signature>
class function_ref;

template <class Result, class... Arguments>
class function_ref<Result(Arguments...)> {
public:
    function_ref() = default;

    /// `callable` must outlive every call.
    template <class Callable>
        requires(!std::same_as<Callable, function_ref> && std::invocable<const Callable&, Arguments...>)
    function_ref(const Callable& callable) noexcept
        : target_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Arguments... arguments) const { return call_(target_, std::forward<Arguments>(arguments)...); }

private:
    const void* target_ = nullptr;
    Result (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace assay::inline ASSAY_ABI::detail
