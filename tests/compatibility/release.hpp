/// What the tests of the release's API share.
#pragma once

#include <support/support.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace release {

using texts = std::vector<std::string>;

inline std::filesystem::path folder() {
    return std::filesystem::path(ASSAY_FUZZ_CORPUS).parent_path().parent_path() / "compatibility";
}

inline std::filesystem::path input(const char* name) { return folder() / "inputs" / name; }
inline std::filesystem::path stored(const char* name) { return folder() / "stored" / name; }

inline void ignore_progress(std::size_t /*done*/, std::size_t /*total*/) {}

}  // namespace release

/// Compiles only while an aggregate starts with these members of `x`, so that it can be initialised by position.
#define STARTS_WITH_MEMBERS(Type, ...) static_assert(requires(const assay::Type x) { assay::Type{__VA_ARGS__}; })
