/// What the three frameworks' tests compare.
#pragma once

#include <vector>

inline const std::vector<float> reference{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
inline const std::vector<float> doubled{2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24};
inline const std::vector<float> rounded{1.004F, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};  // As TF32 might leave it.
