/// Fuzz targets: functions that give arbitrary bytes to parsers. libFuzzer drives them through main.cpp, and the
/// doctest suites replay corpus/NAME/ through replay.cpp.
///
///     const fuzz::target npy("npy", [](std::string_view bytes) { assay::read_npy(fuzz::file("a.npy", bytes)); });
///
/// assay::error is how a parser says no. Any other exception, a broken require(), a crash or a hang is a finding.
#pragma once

#include <assay/core/error.hpp>

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fuzz {

using function = void (*)(std::string_view bytes);

inline std::map<std::string, function>& targets() {
    static std::map<std::string, function> by_name;
    return by_name;
}

struct target {
    target(const char* name, function body) { targets().emplace(name, body); }
};

/// Whether `action` ran to its end. It lets one target give its input to several parsers in turn.
template <class Action>
bool accepted(Action action) {
    try {
        action();
        return true;
    } catch (const assay::error&) {
        return false;
    }
}

/// States what must hold for every input that a parser accepts.
inline void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(std::string("broken: ") + promise);
}

/// This process's own folder, which goes when it exits.
inline const std::filesystem::path& folder() {
    struct owner {
        std::filesystem::path path =
            std::filesystem::temp_directory_path() / ("assay-fuzz-" + std::to_string(::getpid()));
        ~owner() {
            std::error_code ignored;
            std::filesystem::remove_all(path, ignored);
        }
    };
    static const owner scratch;
    return scratch.path;
}

/// Writes `bytes` to that file in folder(), and returns its path.
inline std::filesystem::path file(const std::filesystem::path& name, std::string_view bytes) {
    std::filesystem::path path = folder() / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

}  // namespace fuzz
