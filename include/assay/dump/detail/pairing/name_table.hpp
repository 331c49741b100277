/// A CSV file that says what EXPECTED calls ACTUAL's tensors and ops.
#pragma once

#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/io/detail/table/csv_reader.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class name_table {
public:
    name_table() = default;

    explicit name_table(const std::filesystem::path& path) {
        for (csv_reader lines{text_reader(path)}; lines.next();) {
            const csv_reader::record cells = cells_of(lines.cells());
            if (cells.front().starts_with('#') || (!has_header_ && take_header(cells))) continue;
            const csv_reader::record names = names_in(cells);
            const bool is_title =
                names_.empty() && !has_header_ && names.size() != 2 && filled(lines.cells()).size() == 1;
            if (!is_title) add(names, lines.where());
        }
        if (names_.empty())
            throw error({path_text(path)}, "expected lines of two names, ACTUAL's and EXPECTED's, found none");
    }

    [[nodiscard]] std::optional<std::string> find(std::string_view name) const {
        if (const auto tensor = names_.find(name); tensor != names_.end()) return tensor->second;
        const std::optional<op_port> port = op_port_of(name);
        const auto op = port ? names_.find(port->op) : names_.end();
        if (op == names_.end()) return std::nullopt;
        return concat({op->second, name.substr(op->first.size())});
    }

    /// Tells tables apart, alike on every machine: the size, and the 64-bit FNV-1a of the content.
    [[nodiscard]] std::string fingerprint() const {
        std::uint64_t hash = 0xcbf29ce484222325;
        for (const auto& [from, to] : names_) {
            for (const char c : concat({from, "\n", to, "\n"}))
                hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
        }
        return counted(names_.size(), "name") + ", checksum " + std::to_string(hash);
    }

private:
    static csv_reader::record filled(csv_reader::record cells) {
        std::erase_if(cells, [](std::string_view cell) { return trim(cell).empty(); });
        return cells;
    }

    /// In a line without delimiters, blanks part the columns.
    static csv_reader::record cells_of(const csv_reader::record& line) {
        csv_reader::record cells = line.size() == 1 ? filled(split(line[0], ' ')) : line;
        for (std::string_view& cell : cells) cell = trim(cell);
        return cells;
    }

    /// A header that calls its columns "actual" and "expected" may have them in any order, among others.
    bool take_header(const csv_reader::record& cells) {
        const auto column = [&](std::string_view side, std::string_view long_form) {
            const std::optional<std::size_t> found = find_heading(cells, side);
            return found ? found : find_heading(cells, long_form);
        };
        const std::optional<std::size_t> actual = column("actual", "actual name");
        const std::optional<std::size_t> expected = column("expected", "expected name");
        if (!actual || !expected) return false;
        columns_ = {*actual, *expected};
        return has_header_ = true;
    }

    [[nodiscard]] csv_reader::record names_in(const csv_reader::record& cells) const {
        if (!has_header_) return filled(cells);
        const auto cell = [&](std::size_t at) { return at < cells.size() ? cells[at] : std::string_view(); };
        return filled({cell(columns_[0]), cell(columns_[1])});
    }

    void add(const csv_reader::record& names, const location& where) {
        if (names.size() != 2)
            throw error(where, "expected two names, ACTUAL's and EXPECTED's, found " + count_text(names.size()));
        const std::string& known = names_.emplace(names[0], names[1]).first->second;
        if (known != names[1]) throw error(where, in_quotes(names[0]) + " is already renamed to " + in_quotes(known));
    }

    std::map<std::string, std::string, std::less<>> names_;
    bool has_header_ = false;
    std::array<std::size_t, 2> columns_{};
};

}  // namespace assay::inline ASSAY_ABI::detail
