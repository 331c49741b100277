/// The lines of a fingerprint file, both ways. docs/fingerprints.md describes the format.
#pragma once

#include <assay/dump/detail/capture/tensor_fields.hpp>
#include <assay/dump/layout.hpp>

#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view fingerprint_signature = "assay-fingerprint";
inline constexpr std::string_view fingerprint_ending = ".fingerprint";
inline constexpr std::int64_t fingerprint_version = 1;

/// The zero byte tells git that the file is binary, so that it never changes the line ends.
inline index_line first_fingerprint_line(bool is_plain_tree) {
    return index_line(fingerprint_signature)
        .add("version", fingerprint_version)
        .add_flag("tree", is_plain_tree)
        .add("binary", std::string(1, '\0'));
}

/// Always of one length, so that a reader finds it. The CRC is of all bytes before it.
inline std::string last_fingerprint_line(std::uint32_t crc) {
    const std::string digits = std::to_string(crc);
    return concat({"end\tcrc=", std::string(10 - digits.size(), '0'), digits, "\n"});
}

inline index_line part_line(const dump_part& part, bool order_is_guess) {
    return index_line("part")
        .add("rank", part.rank)
        .add("step", part.step)
        .add_flag("from_zero", part.counts_from_zero)
        .add_flag("unordered", order_is_guess)
        .add_flag("origins", part.has_origins)
        .add_flag("statistics", part.has_statistics);
}

inline dump_part part_in(const index_record& record) {
    const auto number = [&](std::string_view key) {
        return record.text(key).empty() ? std::nullopt : std::optional(record.count(key));
    };
    return {.rank = number("rank"),
            .step = number("step"),
            .has_statistics = record.flag("statistics"),
            .has_origins = record.flag("origins"),
            .counts_from_zero = record.flag("from_zero"),
            .has_fingerprints = true};
}

/// What any kind of entry has. Of a source only the file's name is kept, since its folder differs between machines.
inline index_line entry_line(std::string_view kind, const dump_entry& entry) {
    index_line line(kind);
    line.add("name", entry.name).add("site", entry.site).add_flag("optional", entry.optional);
    line.add_flag("shapeless", entry.shapeless).add_flag("origin", entry.origin != nullptr);
    if (!entry.origin) return line;
    const std::string& source = entry.origin->source;
    return line.add("source", source.substr(source.find_last_of("/\\") + 1)).add("hint", entry.origin->hint);
}

/// In the order of dump_statistic.
inline constexpr std::array<std::string_view, 11> statistic_keys{"max",       "min",           "mean",         "l2norm",
                                                                 "negatives", "positives",     "zeros",        "count",
                                                                 "nans",      "negative_infs", "positive_infs"};

inline void add_statistics(index_line& line, const recorded_statistics& record) {
    line.add("type", record.type ? to_string(*record.type) : "").add("shape", shape_field(record.shape));
    line.add("digits", record.digits).add("checksums", join(record.checksums, ","));
    for (std::size_t i = 0; i < statistic_keys.size(); ++i) {
        if (const auto figure = record.figures[static_cast<dump_statistic>(i)])
            line.add(statistic_keys[i], exact_text(*figure));
    }
}

inline recorded_statistics statistics_in(const index_record& record) {
    constexpr std::int64_t most_digits = 17;
    recorded_statistics read{.type = optional_type_in(record, "type"),
                             .shape = record.counts("shape"),
                             .digits = static_cast<int>(smaller(record.count("digits"), most_digits))};
    const std::string checksums = record.text("checksums");
    for (const std::string_view each : split(checksums, ',')) {
        if (!each.empty()) read.checksums.emplace_back(each);
    }
    for (std::size_t i = 0; i < statistic_keys.size(); ++i) {
        const std::string text = record.text(statistic_keys[i]);
        const std::optional<double> figure = parse_real(text);
        if (figure) read.figures.set(static_cast<dump_statistic>(i), *figure);
        if (!figure && !text.empty()) record.reject("expected a number, found " + in_quotes(text));
    }
    return read;
}

inline dump_entry entry_in(const index_record& record, const std::shared_ptr<const data_file>& data) {
    dump_entry entry{.name = record.text("name"),
                     .site = record.text("site"),
                     .computed_as = optional_type_in(record, "precision"),
                     .shapeless = record.flag("shapeless"),
                     .optional = record.flag("optional")};
    if (record.flag("origin"))
        entry.origin = std::make_shared<const tensor_origin>(tensor_origin{record.text("source"), record.text("hint")});
    if (record.kind() == "statistics") {
        entry.statistics = std::make_shared<const recorded_statistics>(statistics_in(record));
        return entry;
    }
    entry.file = data->path;
    if (record.kind() == "tensor") {
        entry.read = stored_tensor(record, data);
    } else if (record.kind() == "unread") {
        entry.read = [data]() -> tensor {
            throw unsupported_array({data->path}, "assay could not read it as numbers when the fingerprint was made");
        };
    } else {
        record.reject("a fingerprint has no line of the kind " + in_quotes(record.kind()));
    }
    return entry;
}

}  // namespace assay::inline ASSAY_ABI::detail
