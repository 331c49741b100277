/// Reads a fingerprint file as the parts of a run.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/dump/detail/fingerprint/fingerprint_lines.hpp>
#include <assay/io/detail/files/crc32.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline std::uint32_t continued_crc32(std::uint32_t crc, std::string_view more) noexcept {
    return joined_crc32(crc, crc32_of(reinterpret_cast<const std::byte*>(more.data()), more.size()), more.size());
}

inline bool has_fingerprint_signature(const std::filesystem::path& path) {
    if (std::error_code absent; !is_regular_file(path, absent)) return false;
    const file opened = file::try_open(path.c_str(), O_RDONLY, path_text(path));
    return opened.is_open() && opened.bytes_at(0, fingerprint_signature.size()) == fingerprint_signature;
}

/// By its ending too, so that one whose start is lost is called a damaged fingerprint.
inline bool is_fingerprint(const std::filesystem::path& path) {
    std::error_code absent;
    return has_fingerprint_signature(path) ||
           (ends_with_ignoring_case(path_text(path), fingerprint_ending) && !is_directory(path, absent));
}

/// Calls `visit(record, rest)` for each line, where `rest` starts at that line. It steps over the data, whose
/// records count as two lines.
inline void for_each_record(const file& source, index_span rest,
                            function_ref<void(const index_record&, const index_span&)> visit) {
    std::string window;
    std::string_view unread;
    while (rest.begin < rest.end) {
        const location where{source.name(), rest.lines_before + 1};
        if (!contains(unread, "\n"))
            unread = window =
                source.bytes_at(rest.begin, smaller<std::uint64_t>(longest_index_line, rest.end - rest.begin));
        const std::size_t length = unread.find('\n');
        if (length == unread.npos) throw error(where, "the line has no end within " + counted(window.size(), "byte"));
        const index_record record(unread.substr(0, length), where);
        std::uint64_t size = length + 1;
        if (record.kind() == "data") {
            size += static_cast<std::uint64_t>(record.count("size")) + 1;
            if (size > rest.end - rest.begin) record.reject("the data goes past the end");
            ++rest.lines_before;
        } else {
            visit(record, rest);
        }
        unread.remove_prefix(static_cast<std::size_t>(smaller<std::uint64_t>(size, unread.size())));
        rest = {rest.begin + size, rest.end, rest.lines_before + 1};
    }
}

struct fingerprint_contents {
    std::vector<dump_part> parts{};
    bool is_plain_tree = false;
};

class fingerprint_reader {
public:
    /// Throws unless the file is whole.
    static fingerprint_contents read(const std::filesystem::path& path) {
        const file source = file::open_named(path_text(path));
        const auto data = std::make_shared<const data_file>(data_file{source.name(), source.status()});
        const std::string start = data->status.regular ? source.bytes_at(0, 256) : "";
        const index_record first(std::string_view(start).substr(0, start.find('\n')), {source.name(), 1});
        if (first.kind() != fingerprint_signature)
            throw error({source.name()},
                        "not a fingerprint: it does not start with " + in_quotes(fingerprint_signature));
        if (contains(start, "\n")) first.require_version("fingerprint", fingerprint_version);
        const index_span records{start.find('\n') + 1, checked_size(source, data->status.size), 1};

        fingerprint_contents found{.is_plain_tree = first.flag("tree")};
        std::vector<index_span> spans;
        for_each_record(source, records, [&](const index_record& record, const index_span& rest) {
            if (record.kind() != "part" && spans.empty()) record.reject("expected a line of the kind \"part\"");
            if (record.kind() != "part") return;
            if (!spans.empty()) spans.back().end = rest.begin;
            spans.push_back(rest);
            found.parts.push_back(part_in(record));
        });
        source.require_unchanged(data->status);
        if (spans.empty()) throw error({source.name()}, "the fingerprint holds nothing");
        for (std::size_t i = 0; i < spans.size(); ++i)
            found.parts[i].list = [data, span = spans[i]] { return list(data, span); };
        return found;
    }

private:
    /// How many bytes precede the last line.
    static std::uint64_t checked_size(const file& source, std::uint64_t whole) {
        const std::uint64_t size = whole - smaller<std::uint64_t>(whole, last_fingerprint_line(0).size());
        const std::string last = source.bytes_at(size, whole - size);
        if (!last.starts_with("end\tcrc="))
            throw error({source.name()}, "the fingerprint is cut short or damaged: its last line is missing");
        constexpr std::uint64_t step = 1 << 18;
        std::uint32_t crc = 0;
        for (std::uint64_t done = 0; done < size; done += step)
            crc = continued_crc32(crc, source.bytes_at(done, smaller(step, size - done)));
        if (last != last_fingerprint_line(crc)) throw error({source.name()}, "the fingerprint is damaged: CRC error");
        return size;
    }

    static dump_listing list(const std::shared_ptr<const data_file>& data, const index_span& span) {
        const file source = file::open_named(data->path);
        source.require_unchanged(data->status);
        dump_listing found;
        for_each_record(source, span, [&](const index_record& record, const index_span&) {
            if (record.kind() == "part") {
                found.order_is_guess = record.flag("unordered");
            } else if (record.kind() == "warning") {
                found.warnings.push_back(record.required_text("what"));
            } else {
                found.entries.push_back(entry_in(record, data));
            }
        });
        source.require_unchanged(data->status);
        return found;
    }
};

}  // namespace assay::inline ASSAY_ABI::detail
