/// Names the formats that may hold tensors and that assay does not read.
#pragma once

#include <assay/core/detail/strings.hpp>

#include <array>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

struct foreign_format {
    std::string_view name;
    std::string_view endings;  ///< Each between blanks.
    std::string_view magic{};
};

inline constexpr std::array<foreign_format, 19> foreign_formats{{
    {"a part of a distributed checkpoint without its .metadata", " .distcp "},
    {"a checkpoint", " .ckpt "},
    {"an HDF5 file", " .h5 .hdf5 ", "\x89HDF"},
    {"a pickle", " .pkl .pickle .joblib ", "\x80\x02"},
    {"a pickle", "", "\x80\x03"},
    {"a pickle", "", "\x80\x04"},
    {"a pickle", "", "\x80\x05"},
    {"a MATLAB file", " .mat ", "MATLAB "},
    {"a Parquet file", " .parquet ", "PAR1"},
    {"an Arrow file", " .arrow .feather ", "ARROW1"},
    {"a MessagePack file", " .msgpack "},
    {"a gzip file", " .gz .tgz ", "\x1F\x8B"},
    {"a zstd file", " .zst ", "\x28\xB5\x2F\xFD"},
    {"an xz file", " .xz ",
     "\xFD"
     "7zXZ"},
    {"a bzip2 file", " .bz2 ", "BZh"},
    {"a tar archive", " .tar "},
    {"a zip archive", " .zip ", "PK\x03\x04"},
    {"raw bytes", " .dat "},
    {"a Git LFS pointer", "", "version https://git-lfs"},
}};

/// " .pt " for "logits.PT"; nothing that a list of endings holds if the name has none.
inline std::string ending_between_blanks(std::string_view name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "(none)" : concat({" ", lower_case(name.substr(dot)), " "});
}

/// By the file's name, or else by its first bytes. Empty if neither tells.
inline std::string_view foreign_format_of(std::string_view name, std::string_view head) {
    const std::string ending = ending_between_blanks(name);
    for (const foreign_format& each : foreign_formats) {
        if (contains(each.endings, ending)) return each.name;
    }
    for (const foreign_format& each : foreign_formats) {
        if (!each.magic.empty() && head.starts_with(each.magic)) return each.name;
    }
    return {};
}

/// Whether a format's magic number starts it that is too long to start raw numbers by chance.
inline bool has_long_magic(std::string_view head) noexcept {
    for (const foreign_format& each : foreign_formats) {
        if (each.magic.size() >= 4 && head.starts_with(each.magic)) return true;
    }
    return head.starts_with("\x93NUMPY") || head.starts_with("GGUF");
}

/// "an HDF5 file, which assay does not read"
inline std::string unread_format_text(std::string_view name, std::string_view head) {
    if (head.starts_with("\x93NUMPY")) return "an npy file, which assay reads only by the ending .npy";
    if (head.starts_with("GGUF")) return "a GGUF file, which assay reads only by the ending .gguf";
    const std::string_view format = foreign_format_of(name, head);
    return format.empty() ? "in a format that assay does not read" : concat({format, ", which assay does not read"});
}

}  // namespace assay::inline ASSAY_ABI::detail
