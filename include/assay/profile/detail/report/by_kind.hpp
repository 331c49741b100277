/// Splits a report of profiler results into one for each kind of operation, with only that kind's arguments.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/results/detail/cutlass/headings.hpp>
#include <assay/write/compose.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

inline std::filesystem::path without_ending(std::filesystem::path path, std::string_view ending) {
    if (equal_ignoring_case(path_text(path.extension()), ending)) path.replace_extension();
    return path;
}

/// Puts the kind before the ending: out.csv gives out.gemm.csv, and out.junit.xml gives out.gemm.junit.xml.
inline std::filesystem::path path_for_kind(std::filesystem::path path, std::string_view kind) {
    if (kind.empty()) return path;
    if (kind.find_first_of(std::string_view("/\\:\0", 4)) != std::string_view::npos) {
        throw error("the kind " + in_quotes(kind) + " cannot be part of a file's name");
    }
    std::string ending = path_text(path.extension());
    if (path.replace_extension().extension() == ".junit") {
        ending.insert(0, ".junit");
        path.replace_extension();
    }
    return path += path_from_text(std::string(".").append(kind).append(ending));
}

class by_kind {
public:
    using opener = std::function<any_writer(const std::filesystem::path&)>;

    /// `open` gets path_for_kind() of `path`.
    by_kind(std::filesystem::path path, opener open) : path_(std::move(path)), open_(std::move(open)) {}

    void begin(const report_header& header) {
        header_ = header;
        kind_column_ = header.find_column(results::heading::kind);
        operation_column_ = header.find_column(results::heading::operation);
        for (const std::string& kind : results::kinds_of(header)) part_for(kind);
    }

    void write(const row& next) {
        // A row that stands for an unreadable file is of no kind, and concerns them all.
        if (results::text_at(next, operation_column_).empty() && results::text_at(next, kind_column_).empty() &&
            !parts_.empty()) {
            for (auto& [kind, each] : parts_) write_to(each, next);
        } else {
            write_to(part_for(results::text_at(next, kind_column_)), next);
        }
    }

    void end(const summary& totals) {
        if (parts_.empty()) part_for("");
        fan_out all;
        for (auto& [kind, each] : parts_) all.add(own_counts{&each});
        all.end(totals);
    }

private:
    struct part {
        any_writer writer;
        std::vector<std::size_t> columns;
        summary totals{};
    };

    /// Lets fan_out end every part, even after one has failed.
    struct own_counts {
        part* ended;

        void begin(const report_header&) {}
        void write(const row&) {}
        void end(const summary&) const { ended->writer.end(ended->totals); }
    };

    part& part_for(std::string_view kind) {
        if (const auto found = parts_.find(kind); found != parts_.end()) return found->second;
        results::require_few_kinds(parts_.size() + 1);
        part added{open_(path_for_kind(path_, kind)), results::columns_of_kind(header_, kind)};
        report_header narrowed{header_.job, {}, header_.tags, {}, header_.shard, header_.axis, header_.subject};
        for (const std::size_t i : added.columns) narrowed.columns.push_back(header_.columns[i]);
        for (const field& each : header_.settings) {
            std::string_view name = each.name;
            if (!take(name, results::arguments_setting) || name == kind) narrowed.settings.push_back(each);
        }
        added.writer.begin(narrowed);
        return parts_.emplace(kind, std::move(added)).first->second;
    }

    static void write_to(part& to, const row& next) {
        to.totals.count(next.verdict);
        row narrowed{next.name, next.verdict, next.message, {}, next.attachments};
        narrowed.cells.reserve(to.columns.size());
        for (const std::size_t i : to.columns) narrowed.cells.push_back(next.cell(i));
        to.writer.write(narrowed);
    }

    std::filesystem::path path_;
    opener open_;
    report_header header_;
    std::optional<std::size_t> kind_column_;
    std::optional<std::size_t> operation_column_;
    std::map<std::string, part, std::less<>> parts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile
