/// Lists the folders that hold one step of a MindSpore dump: npy and raw files, mapping.csv, statistic.csv.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/layouts/mindspore_name.hpp>
#include <assay/dump/detail/layouts/statistic_csv.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/tensor/detail/formats/npy_data.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// adump writes the types that NumPy lacks as bare bytes, with the type in the name and the shape nowhere.
inline tensor open_raw_dump(const std::string& path, dtype type) {
    file source = file::open_named(path);
    const file_status status = source.status();
    const std::size_t size = facts(type).size;
    if (!status.regular) throw error({path}, "not a regular file");
    if (status.size == 0) throw error({path}, "the file is empty");
    if (status.size % size != 0) {
        throw error({path}, "the file is cut short: it has " + counted(status.size, "byte") + ", and a " +
                                std::string(to_string(type)) + " takes " + count_text(size));
    }
    const auto count = static_cast<std::int64_t>(status.size / size);
    return make_tensor({type, std::make_shared<file_source>(std::move(source), 0, size, status)}, {count});
}

class mindspore_folder {
public:
    mindspore_folder(std::string folder, timed_listing& found) : folder_(std::move(folder)), found_(found) {}

    void add() && {
        const std::vector<std::string> files = files_in(folder_);
        const auto has = [&](std::string_view name) { return std::count(files.begin(), files.end(), name) != 0; };
        if (has(mapping_file_name)) found_.add_guarded([&] { read_mapping(); });
        if (found_.entries.empty()) found_.reserve(files.size());
        const std::size_t first = found_.entries.size();
        for (const std::string& name : files) add_file(name, real_name(name));
        if (has(statistic_file_name)) add_statistics(first);
        if (!unconverted_.empty() && (has_tensors_ || !has(statistic_file_name))) report_unconverted(files);
    }

private:
    /// Tensors are the better evidence, so a row counts only where the dumper wrote no file. The folder's own tensors
    /// start at `first`.
    void add_statistics(std::size_t first) {
        const std::string path = path_in(folder_, statistic_file_name);
        std::map<std::string, std::size_t> files_by_name;
        for (std::size_t i = first; i < found_.entries.size(); ++i)
            ++files_by_name[spelled_as_file_name(found_.entries[i].name)];
        const std::size_t first_row = found_.entries.size();
        found_.add_guarded([&] { while_reading(path, [&] { statistic_csv(path).add_to(found_); }); });
        if (!has_tensors_) return;
        found_.drop_from(first_row, [&](const dump_entry& row) {
            std::size_t& files = files_by_name[spelled_as_file_name(row.name)];
            return files != 0 && files-- != 0;
        });
    }

    /// Lines of "short name,real name", for names too long for the file system. There is no header.
    void read_mapping() {
        csv_reader csv{text_reader(regular_path(found_.used_files.emplace_back(path_in(folder_, mapping_file_name))))};
        csv.keep_records_to_one_line();
        for (std::size_t damaged = 0; csv.next();) {
            std::span<const std::string_view> cells = csv.cells();
            while (trim(cells.back()).empty()) cells = cells.first(cells.size() - 1);
            const std::string_view short_name = trim(cells.front());
            const std::string real(trim(join(cells.subspan(1), std::string(1, csv.delimiter()))));  // It is unquoted.
            if (stays_inside(short_name) && stays_inside(real)) {
                real_names_[std::string(short_name)] = real;
                continue;
            }
            if (real.empty() && real_names_.empty() && !contains(short_name, ".")) continue;  // A title.
            if (++damaged > most_damaged_lines) throw too_many_damaged_lines(csv.where());
            const error problem(csv.where(),
                                "expected the names of two files in this folder, found " + in_quotes(join(cells, ",")));
            found_.problems.push_back({problem, {}});
        }
    }

    [[nodiscard]] std::string_view real_name(const std::string& name) const {
        const auto mapped = real_names_.find(name);
        return mapped != real_names_.end() ? mapped->second : name;
    }

    void add_file(const std::string& name, std::string_view real) {
        const bool is_npy = name.ends_with(npy_ending);
        if (real.ends_with(npy_ending) || real.ends_with(".bin")) real.remove_suffix(npy_ending.size());
        const auto parsed = parse_mindspore_name(real);
        if (is_npy && parsed) {
            add_named(*parsed, path_in(folder_, name));
        } else if (is_npy) {
            found_.add(~std::uint64_t{0}) = {std::string(real), path_in(folder_, name)};
        } else if (parsed && foreign_format_of(real, "").empty() && optional_layout_for(real).empty() &&
                   !real.ends_with(".json") && !real.ends_with(".txt")) {
            add_raw(*parsed, path_in(folder_, name), real.substr(real.rfind('.') + 1));
        } else if (unconverted_op_name(real)) {
            unconverted_.emplace(real);
            found_.used_files.push_back(path_in(folder_, name));
        }
    }

    dump_entry& add_named(const mindspore_name& name, std::string path) {
        has_tensors_ = true;
        dump_entry& entry = found_.add(name.timestamp);
        name.describe(entry);
        entry.file = std::move(path);
        return entry;
    }

    void add_raw(const mindspore_name& name, const std::string& path, std::string_view type_name) {
        dump_entry& entry = add_named(name, path);
        entry.shapeless = true;
        entry.read = [path, type = name.original_type, named = in_quotes(type_name)] {
            if (!type)
                throw unsupported_array({path},
                                        "it holds raw bytes of the type " + named + ", which assay does not read");
            return open_raw_dump(path, *type);
        };
    }

    /// One error for the folder, unless each such file lies beside what was converted from it.
    void report_unconverted(const std::vector<std::string>& files) {
        for (const std::string& name : files) {
            const std::string_view real = real_name(name);
            for (const std::string_view io : {".input.", ".output."}) {
                if (contains(real, io)) unconverted_.erase(std::string(real.substr(0, real.rfind(io))));
            }
        }
        if (unconverted_.empty()) return;
        const error problem({path_in(folder_, *unconverted_.begin())},
                            "an unconverted device dump (protobuf, not npy); convert the " +
                                counted(unconverted_.size(), "such file") +
                                " in this folder with \"msaccucmp.py convert\", or dump with \"file_format\": \"npy\"");
        std::vector<std::string> ops;
        ops.reserve(unconverted_.size());
        for (const std::string& name : unconverted_)
            ops.push_back(concat({unconverted_op_name(name).value_or(""), "."}));
        found_.problems.push_back({problem, std::move(ops)});
    }

    std::string folder_;
    timed_listing& found_;
    std::map<std::string, std::string> real_names_;
    std::set<std::string> unconverted_;
    bool has_tensors_ = false;
};

/// All nets and graphs of one rank and step, in the order of their timestamps.
inline dump_listing list_mindspore_step(const std::vector<std::string>& folders) {
    timed_listing found;
    for (const std::string& folder : folders) found.add_guarded([&] { mindspore_folder(folder, found).add(); });
    return std::move(found).in_run_order();
}

}  // namespace assay::inline ASSAY_ABI::detail
