/// What libxlsxwriter needs around it: a locale whose decimal sign is a point, and a check of what it wrote.
/// Opt-in: link assay::xlsx.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/detail/files/zip.hpp>

#include <algorithm>
#include <clocale>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// While it lives, this thread's printf writes 0.5 whatever locale the host program chose.
class plain_number_locale {
public:
    plain_number_locale() = default;
    plain_number_locale(const plain_number_locale&) = delete;
    plain_number_locale& operator=(const plain_number_locale&) = delete;

#if defined(LC_ALL_MASK)
    ~plain_number_locale() {
        ::uselocale(before_);
        if (plain_ != locale_t{}) ::freelocale(plain_);
    }

private:
    locale_t plain_ = ::newlocale(LC_ALL_MASK, "C", locale_t{});
    locale_t before_ = ::uselocale(plain_);
#endif
};

/// The rows that end in one XML part of a workbook; nothing if the part is cut short.
inline std::optional<std::uint64_t> rows_in_xlsx_part(zip_stream part) {
    constexpr std::string_view row_end = "</row>";
    constexpr std::size_t tail_size = 64;
    std::string block(std::size_t{1} << 16, '\0');
    std::string text;
    std::string root_end;
    std::uint64_t rows = 0;
    while (const std::size_t size = part.read(block.data(), block.size())) {
        text.erase(0, text.size() - (std::min)(text.size(), tail_size));
        std::size_t at = text.size() - (std::min)(text.size(), row_end.size() - 1);
        text.append(block, 0, size);
        for (; (at = text.find(row_end, at)) != std::string::npos; ++at) ++rows;
        if (!root_end.empty()) continue;
        const std::size_t name = text.find('<', 1) + 1;  // Past the declaration.
        root_end = "</" + text.substr(name, text.find_first_of(" >", name) - name) + ">";
    }
    return !root_end.empty() && trim(text).ends_with(root_end) ? std::optional(rows) : std::nullopt;
}

/// The library ignores failed writes to its temporary files, and then packs parts with pieces missing.
inline bool is_whole_workbook(const std::filesystem::path& path, std::uint64_t rows) {
    const zip_archive archive(path);
    std::uint64_t found = 0;
    for (const zip_member& member : archive.members()) {
        const auto in_part = rows_in_xlsx_part(archive.open(member, member.size));
        if (!in_part) return false;
        found += *in_part;
    }
    return found == rows;
}

}  // namespace assay::inline ASSAY_ABI::detail
