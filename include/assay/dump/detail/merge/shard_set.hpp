/// Checks that some reports are all the shards of one comparison, and puts them in order. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/report/summary_parts.hpp>
#include <assay/dump/detail/run/shard_limits.hpp>
#include <assay/io/report_reader.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class shard_set {
public:
    explicit shard_set(const std::vector<std::filesystem::path>& reports) {
        if (reports.empty()) throw error("there is no report to merge");
        for (const std::filesystem::path& path : reports) admit(path, reports.size() == 1);
        require_all();
    }

    [[nodiscard]] bool is_sharded() const noexcept { return count_ != 0; }

    /// Of the whole run. It has the tags on which all shards agree.
    [[nodiscard]] const report_header& header() const noexcept { return header_; }
    [[nodiscard]] std::string file_name(std::size_t index) const { return path_text(members_.at(index).path); }

    /// Once for each shard.
    std::unique_ptr<report_reader> open(std::size_t index) {
        member& shard = members_.at(index);
        if (shard.held) return std::move(shard.held);
        auto reader = std::make_unique<report_reader>(text_reader(shard.path));
        if (is_sharded() && index_of(reader->header(), {file_name(index)}) != index)
            throw error({file_name(index)}, "changed while it was being merged");
        return reader;
    }

private:
    struct member {
        std::filesystem::path path;
        std::unique_ptr<report_reader> held;  ///< Only what cannot be opened twice, such as a pipe, stays open.
    };

    void admit(const std::filesystem::path& path, bool alone) {
        auto reader = std::make_unique<report_reader>(text_reader(path));
        const report_header& next = reader->header();
        const location where{path_text(path)};
        if (members_.empty()) {
            header_ = next;
            header_.shard.reset();
            count_ = next.shard ? next.shard->count : 0;
            first_file_ = where.file;
        }
        const std::size_t index = alone && !is_sharded() ? 0 : index_of(next, where);
        if (members_.contains(index))
            throw error(where, "shard " + std::to_string(index) + " is repeated: it is also in " + file_name(index));
        keep_shared_tags(next.tags);
        std::error_code unknown;
        if (std::filesystem::is_regular_file(path, unknown)) reader.reset();
        members_[index] = {path, std::move(reader)};
    }

    void keep_shared_tags(const std::vector<tag>& next) {
        std::set<std::pair<std::string_view, std::string_view>> present;
        for (const tag& each : next) present.emplace(each.name, each.value);
        std::erase_if(header_.tags, [&](const tag& old) { return !present.contains({old.name, old.value}); });
    }

    /// Throws unless it is a shard of the same comparison as the first.
    [[nodiscard]] std::size_t index_of(const report_header& next, const location& where) const {
        if (next.job != "compare")
            throw error(where, "only reports of compare can be merged, not of " + in_quotes(next.job));
        if (!next.shard) throw error(where, "this report is not a shard: it was written without --shard");
        const shard share = require_valid(*next.shard, where);
        require_same("the number of shards", share.count, count_, where);
        std::map<std::string_view, std::array<value, 2>> settings;
        for (const field& each : next.settings) settings[each.name][0] = each.value;
        for (const field& each : header_.settings) settings[each.name][1] = each.value;
        for (const std::vector<field>* listed : {&next.settings, &header_.settings}) {
            for (const field& each : *listed)
                require_same("the setting " + in_quotes(each.name), settings[each.name][0], settings[each.name][1],
                             where);
        }
        if (next.columns != header_.columns) throw error(where, "the columns differ from those of " + first_file_);
        return share.index;
    }

    void require_same(const std::string& what, const value& here, const value& first, const location& where) const {
        const auto shown = [](const value& setting) { return setting.known() ? to_string(setting) : "not set"; };
        if (here == first) return;
        throw error(where, what + " differs: " + shown(here) + " here, but " + shown(first) + " in " + first_file_);
    }

    void require_all() const {
        std::set<std::int64_t> missing;
        for (std::size_t index = 0; index < count_; ++index) {
            if (!members_.contains(index)) missing.insert(missing.end(), static_cast<std::int64_t>(index));
        }
        if (missing.empty()) return;
        throw error(numbers_text("shard", missing) + " of " + std::to_string(count_) +
                    (missing.size() == 1 ? " is" : " are") +
                    " missing; note that mpirun stops the other shards when one fails, unless told not to");
    }

    report_header header_;
    std::size_t count_ = 0;
    std::string first_file_;
    std::map<std::size_t, member> members_;
};

}  // namespace assay::inline ASSAY_ABI::detail
