/// Finds a zip archive's members, so that they can be read in place. libzip does not say where they lie, and
/// refuses the CRC of 0 that PyTorch may write. Standard library only.
#pragma once

#include <assay/tensor/detail/formats/npy_header.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>
#include <assay/tensor/detail/source/checked_source.hpp>

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view zip_magic = "PK\x03\x04";

struct zip_entry {
    std::string name{};
    std::uint64_t header_offset = 0;
    std::uint64_t size = 0;
    std::uint32_t crc = 0;
    bool is_stored = true;     ///< Neither compressed nor encrypted.
    bool is_deflated = false;  ///< And not encrypted.
    std::uint64_t compressed_size = size;
};

inline constexpr std::string_view several_saves_text =
    "it holds more than what one call saved; save each object in a file of its own, or all in one list";

/// The central directory, by the records at the archive's end. If `must_be_alone`, throws where there are bytes before
/// or after the archive, such as another one.
inline byte_range find_zip_directory(const byte_range& archive, bool must_be_alone) {
    constexpr std::size_t end_size = 22;
    constexpr std::size_t locator_size = 20;
    constexpr std::size_t wide_size = 56;
    for (const std::uint64_t reach : {end_size + locator_size, end_size + locator_size + 0xFFFF}) {
        const std::uint64_t size = (std::min)(reach, archive.size());
        const std::string tail = archive.part(archive.size() - size, size, "").head(static_cast<std::size_t>(size));
        const std::size_t end = size < end_size ? std::string::npos : tail.rfind("PK\x05\x06", tail.size() - end_size);
        if (end == std::string::npos || (end < locator_size && size < archive.size())) continue;
        const auto number = [&](std::size_t at, std::size_t bytes) { return little_endian(tail.substr(at, bytes)); };
        const bool is_wide = end >= locator_size && tail.compare(end - locator_size, 4, "PK\x06\x07") == 0;
        const std::uint64_t stated_end =
            is_wide ? number(end - 12, 8) + wide_size + locator_size : number(end + 16, 4) + number(end + 12, 4);
        if (must_be_alone && stated_end + end_size + number(end + 20, 2) < archive.size())
            archive.reject(std::string(several_saves_text));
        if (!is_wide) return archive.part(number(end + 16, 4), number(end + 12, 4), "its zip directory");
        const std::string wide = archive.part(number(end - 12, 8), wide_size, "its zip directory").head(wide_size);
        return archive.part(little_endian(wide.substr(48)), little_endian(wide.substr(40, 8)), "its zip directory");
    }
    archive.reject("the file is cut short: its zip directory is missing");
}

inline zip_entry take_zip_entry(byte_cursor& directory) {
    const std::string record(directory.take(46));
    if (!record.starts_with("PK\x01\x02")) directory.range().reject("its zip directory is damaged");
    const auto number = [&](std::size_t at, std::size_t bytes) { return little_endian(record.substr(at, bytes)); };
    const auto take_text = [&](std::size_t at) { return directory.take(static_cast<std::size_t>(number(at, 2))); };
    zip_entry entry{std::string(take_text(28)), number(42, 4), number(24, 4), static_cast<std::uint32_t>(number(16, 4)),
                    number(10, 2) == 0 && number(8, 2) % 2 == 0};
    entry.is_deflated = number(10, 2) == 8 && number(8, 2) % 2 == 0;
    entry.compressed_size = number(20, 4);
    for (std::string_view extra = take_text(30); extra.size() >= 4;) {
        std::string_view field = extra.substr(4, static_cast<std::size_t>(little_endian(extra.substr(2, 2))));
        const bool is_zip64 = little_endian(extra.substr(0, 2)) == 1;
        extra.remove_prefix(4 + field.size());
        for (std::uint64_t* narrow : {&entry.size, &entry.compressed_size, &entry.header_offset}) {
            if (!is_zip64 || *narrow != 0xFFFF'FFFF || field.size() < 8) continue;
            *narrow = little_endian(field.substr(0, 8));
            field.remove_prefix(8);
        }
    }
    entry.is_stored = entry.is_stored && entry.compressed_size == entry.size;
    directory.skip(number(32, 2));
    return entry;
}

/// In the archive's order.
inline std::vector<zip_entry> read_zip_directory(const byte_range& archive, bool must_be_alone = false) {
    std::vector<zip_entry> entries;
    for (byte_cursor directory(find_zip_directory(archive, must_be_alone), "its zip directory"); directory.left() != 0;)
        entries.push_back(take_zip_entry(directory));
    return entries;
}

/// As they lie in the archive, which should be open.
inline byte_range member_bytes(const byte_range& archive, const zip_entry& entry) {
    const std::string what = "the member " + in_quotes(entry.name);
    constexpr std::size_t header_size = 30;
    const std::string header = archive.part(entry.header_offset, header_size, what).head(header_size);
    if (!header.starts_with(zip_magic)) archive.reject("the header of " + what + " is damaged");
    const std::uint64_t skipped = header_size + little_endian(header.substr(26, 2)) + little_endian(header.substr(28));
    return archive.part(entry.header_offset + skipped, entry.compressed_size, what);
}

/// Keeps the archive open. The CRC is checked once every byte has been read, if `check_crc`.
inline byte_range stored_member(const byte_range& closed, const zip_entry& entry, bool check_crc) {
    const byte_range archive = closed.opened();
    const std::string what = "the member " + in_quotes(entry.name);
    if (!entry.is_stored) archive.reject(what + " is compressed or encrypted; load the file and save it again");
    byte_range member = member_bytes(archive, entry);
    if (!check_crc) return member;
    const shared_source checked =
        std::make_shared<checked_source>(member.elements(1), entry.size, entry.crc, archive.name(), what);
    return {archive.name(), entry.size, [checked] { return shared_source(checked); }};
}

}  // namespace assay::inline ASSAY_ABI::detail
