/// What the doctest suites share: scratch folders, the optional real data, and catching an error's text.
#pragma once

#include <assay/core/components.hpp>
#include <assay/core/error.hpp>

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>

namespace support {

/// A new folder, removed with its content at the end of the scope.
class scratch_folder {
public:
    scratch_folder() {
        std::string name = std::filesystem::temp_directory_path() / "assay-test-XXXXXX";
        REQUIRE(::mkdtemp(name.data()) != nullptr);
        path_ = name;
    }
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Creates the file, with any folders above it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

inline std::string content_of(const std::filesystem::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

/// Real files that are not ours to ship. Mark a case that needs them `* doctest::skip(!support::has_real_data())`.
inline std::filesystem::path real_data(const std::filesystem::path& name = {}) {
    return std::filesystem::path(ASSAY_REAL_DATA) / name;
}

inline bool has_real_data() { return std::filesystem::is_directory(real_data()); }

inline bool lacks(std::string_view component) {
    for (const assay::compiled_component& each : assay::compiled_components()) {
        if (each.name == component) return !each.present;
    }
    return false;
}

/// Mark a case `* support::needs("xlsx")` to skip it in a build without that component.
template <class... Names>
doctest::skip needs(const Names&... components) {
    return doctest::skip((lacks(components) || ...));
}

/// The text of the assay::error that `action` throws, or "(nothing was thrown)".
template <class Action>
std::string error_of(Action action) {
    try {
        action();
    } catch (const assay::error& problem) {
        return problem.what();
    }
    return "(nothing was thrown)";
}

}  // namespace support

/// Checks that `text` holds `part`, and shows both when it does not.
#define CHECK_CONTAINS(text, part) CHECK(doctest::String(std::string(text).c_str()) == doctest::Contains(part))
