/// Lists of words, for messages and scripts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli {

std::string joined(const std::vector<std::string>& words, std::string_view separator);

/// "did you mean X?" for the `known` words that `typed` most plausibly misspells or starts. Empty if none is close.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace cli
