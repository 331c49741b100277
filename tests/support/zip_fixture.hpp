/// Writes small zip archives for tests, with libzip's writer.
#pragma once

#include <doctest/doctest.h>
#include <zip.h>

#include <filesystem>
#include <map>
#include <string>

namespace support {

/// `members` maps names to contents. Returns `path`.
inline std::filesystem::path write_zip(const std::filesystem::path& path,
                                       const std::map<std::string, std::string>& members,
                                       zip_int32_t method = ZIP_CM_DEFLATE) {
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    REQUIRE(archive != nullptr);
    for (const auto& [name, bytes] : members) {
        zip_source_t* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
        const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
        REQUIRE(zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), method, 1) == 0);
    }
    REQUIRE(zip_close(archive) == 0);
    return path;
}

}  // namespace support
