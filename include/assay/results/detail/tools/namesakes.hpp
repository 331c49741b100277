/// Tells apart the results of one name that are of different problems, so that they are not pooled as repetitions.
#pragma once

#include <assay/core/version.hpp>

#include <map>
#include <string>

namespace assay::inline ASSAY_ABI::detail::results {

class namesakes {
public:
    /// Nothing for the first `problem` seen under `key`, " #2" for the second, and so on.
    std::string suffix(const std::string& key, const std::string& problem) {
        std::map<std::string, std::size_t>& numbers = numbers_[key];
        const std::size_t number = numbers.try_emplace(problem, numbers.size() + 1).first->second;
        return number == 1 ? "" : " #" + std::to_string(number);
    }

private:
    std::map<std::string, std::map<std::string, std::size_t>> numbers_;
};

}  // namespace assay::inline ASSAY_ABI::detail::results
