/// Gathers the pairs that were found by value, as a table that name_table reads.
#pragma once

#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/io/output.hpp>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class pair_table {
public:
    /// Names may repeat, and then pair by their order. A line is kept only if that gives pairs which were `proved`.
    void add(std::span<const dump_entry> actual, std::span<const dump_entry> expected,
             const std::vector<entry_match>& proved) {
        std::map<std::string, std::string, std::less<>> lines;
        std::set<std::pair<std::size_t, std::size_t>> known;
        std::vector<bool> is_taken(expected.size());
        for (const entry_match& match : proved) {
            known.emplace(match.actual, match.expected);
            if (is_taken[match.expected]) continue;
            const std::string& name = expected[match.expected].name;
            is_taken[match.expected] = lines.try_emplace(actual[match.actual].name, name).first->second == name;
        }
        const name_matching by_table{.rename = [&](std::string_view name) {
            const auto line = lines.find(name);
            return line != lines.end() ? line->second : std::string(name);
        }};
        for (std::size_t dropped = 1; std::exchange(dropped, 0) != 0;) {
            for (const entry_match& match : match_names(actual, expected, by_table)) {
                if (!known.contains({match.actual, match.expected})) dropped += lines.erase(actual[match.actual].name);
            }
        }
        for (const entry_match& match : proved) {
            const auto line = lines.find(actual[match.actual].name);
            if (line != lines.end() && listed_.insert(line->first).second)
                text_ += concat({cell(line->first), ",", cell(line->second), "\n"});
        }
    }

    void save(const std::filesystem::path& path) const {
        output file = output::atomic_file(path);
        file.write(text_);
        file.close();
    }

private:
    static std::string cell(std::string_view name) {
        if (name.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(name);
        std::string quoted = "\"";
        for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
        return quoted += '"';
    }

    std::set<std::string> listed_;
    std::string text_ = "actual,expected\n";
};

}  // namespace assay::inline ASSAY_ABI::detail
