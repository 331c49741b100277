/// The one exception that assay throws. A failed comparison is a result, never an error.
#pragma once

#include <assay/core/version.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

struct location {
    std::string file{};    ///< Empty when the trouble is with an argument, not a file.
    std::size_t line = 0;  ///< From 1; 0 when the whole file is meant.

    friend bool operator==(const location&, const location&) = default;
};

/// Unusable input, or output that could not be written.
/// what() reads like a compiler's: `run.log:12: expected a number, found "n/a"`.
class error : public std::runtime_error {
public:
    explicit error(const std::string& problem) : std::runtime_error(problem) {}
    error(location place, const std::string& problem)
        : std::runtime_error(prefix(place) + problem), where_(std::move(place)) {}

    [[nodiscard]] const location& where() const noexcept { return where_; }

private:
    static std::string prefix(const location& place) {
        if (place.file.empty()) return {};
        return place.file + (place.line == 0 ? "" : ":" + std::to_string(place.line)) + ": ";
    }

    location where_;
};

}  // namespace assay::inline ASSAY_ABI
