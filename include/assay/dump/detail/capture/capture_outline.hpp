/// Goes through the index of one rank for what concerns all of it: where its steps are, and how it ended.
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/dump/detail/capture/capture_format.hpp>
#include <assay/io/detail/files/file.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Calls `visit(line, span)` for each line, with a span of that line alone. A last line without its end is one that a
/// dying writer left, and is passed over.
inline void for_each_index_line(const file& index, index_span rest,
                                function_ref<void(std::string_view, const index_span&)> visit) {
    std::string piece;
    while (rest.begin < rest.end) {
        piece.resize(static_cast<std::size_t>((std::min<std::uint64_t>)(longest_index_line, rest.end - rest.begin)));
        if (index.read_at(rest.begin, piece.data(), piece.size()) != piece.size()) throw_cut_short(index.name());
        std::string_view unread = piece;
        for (std::size_t size = 0; (size = unread.find('\n')) != unread.npos; unread.remove_prefix(size + 1)) {
            const bool has_return = size != 0 && unread[size - 1] == '\r';
            visit(unread.substr(0, size - (has_return ? 1 : 0)),
                  {rest.begin, rest.begin + size + 1, rest.lines_before});
            rest.begin += size + 1;
            ++rest.lines_before;
        }
        if (rest.begin + unread.size() == rest.end) return;
        if (unread.size() == piece.size()) {
            throw error({index.name(), rest.lines_before + 1},
                        "the line is longer than the limit of " + counted(longest_index_line, "byte"));
        }
    }
}

struct captured_step {
    std::int64_t number = 0;
    index_span lines{};
};

struct capture_outline {
    std::string index_path{};
    std::string data_path{};
    std::string lock_path{};  ///< Of the folder, for the one rank that accounts for it.
    file_status index_status{};
    std::optional<file_status> data_status{};  ///< Nothing if the file cannot be opened.
    std::optional<capture_header> header{};    ///< Nothing if the writer died before that line.
    std::vector<captured_step> steps{};        ///< Those that have tensors.
    std::int64_t last_step = 0;
    std::vector<std::string> not_captured{};
    std::optional<error> cut{};  ///< Why nothing is known past the last tensor.
};

class capture_outliner {
public:
    capture_outliner(std::string index_path, std::string data_path)
        : found_{std::move(index_path), std::move(data_path)} {}

    capture_outline read() && {
        try {
            const file index = file::open_named(found_.index_path);
            found_.index_status = index.status();
            if (!found_.index_status.regular) throw error({index.name()}, "not a regular file");
            for_each_index_line(index, {0, found_.index_status.size},
                                [&](std::string_view line, const index_span& place) { take(line, place); });
            if (!has_ended_) found_.cut = ended_early(", or is still going");
            found_.data_status = file::open_named(found_.data_path).status();
        } catch (const error& problem) {
            if (!found_.cut) found_.cut = problem;
        }
        return std::move(found_);
    }

private:
    void take(std::string_view line, const index_span& place) {
        if (found_.header && !has_ended_ && kind_of_index_line(line) == "tensor") return take_tensor(line, place);
        const index_record record(line, {found_.index_path, place.lines_before + 1});
        if (!found_.header) {
            found_.header = capture_header::of(record);
        } else if (has_ended_) {
            if (!line.empty()) record.reject("there is more after the last line of the capture");
        } else if (record.kind() == "step") {
            ++found_.last_step;
        } else if (record.kind() == "not_captured") {
            take_not_captured(record.required_text("what"));
        } else if (record.kind() == "end" || record.kind() == "abandoned") {
            has_ended_ = true;
            if (record.kind() == "abandoned") found_.cut = ended_early(" (" + record.required_text("reason") + ")");
        } else {
            record.reject("a capture has no line of the kind " + in_quotes(record.kind()));
        }
    }

    void take_tensor(std::string_view line, const index_span& place) {
        if (found_.steps.empty() || found_.steps.back().number != found_.last_step)
            found_.steps.push_back({found_.last_step, place});
        found_.steps.back().lines.end = place.end;
        last_tensor_ = line;
        last_tensor_line_ = place.lines_before + 1;
    }

    void take_not_captured(std::string what) {
        std::vector<std::string>& known = found_.not_captured;
        constexpr std::size_t most_kept = 100;
        if (known.size() < most_kept && std::find(known.begin(), known.end(), what) == known.end())
            known.push_back(std::move(what));
    }

    [[nodiscard]] error ended_early(const std::string& how) const {
        if (last_tensor_.empty()) return {{found_.index_path}, "the run ended early" + how + ", before any tensor"};
        const std::string name = index_record(last_tensor_, {found_.index_path, last_tensor_line_}).text("name");
        const std::int64_t step = found_.steps.back().number;
        return {{found_.index_path},
                concat({"the run ended early", how, ", after ", name,
                        found_.last_step == 0 ? "" : " of step " + std::to_string(step)})};
    }

    capture_outline found_;
    bool has_ended_ = false;
    std::string last_tensor_;
    std::size_t last_tensor_line_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
