/// Reads the locations of XLA's HLO text, in both of its forms:
///
///     metadata={op_name="mul" source_file="net.py" source_line=7}     the innermost frame only
///     metadata={op_name="mul" stack_frame_id=5}                       a whole stack, in tables at the top
#pragma once

#include <assay/trace/detail/ir/ir_table.hpp>
#include <assay/trace/detail/scanning.hpp>
#include <assay/trace/ir_reader.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trace {

class hlo_scan {
public:
    explicit hlo_scan(text_reader& ir)
        : ir_(&ir), files_(ir, "file name "), places_(ir, "file location "), frames_(ir, "stack frame ") {}

    ir_mentions run() {
        while (const auto line = ir_->next_line()) {
            found_.cut_short = in_braces_after(*line, found_.cut_short);
            read_line(trim(*line));
        }
        if (in_module_ && !entry_seen_) found_.cut_short = true;  // The entry computation comes last.
        found_.shows_callers = frames_.size() != 0;
        // XLA prints each parent one too high. Frame 1 has none, so it shows by how much.
        const frame* root = frames_.find(1);
        const std::size_t excess = root != nullptr ? root->parent : 0;
        frames_.visit_used([&](const frame& next) {
            const place& at = places_.at(next.place_id);
            found_.add(files_.at(at.file_id), at.line);
            if (next.parent > excess) frames_.use(next.parent - excess);
        });
        return std::move(found_);
    }

private:
    struct place {
        std::size_t file_id = 0;
        std::size_t line = 0;
        bool operator==(const place&) const = default;
    };

    struct frame {
        std::size_t place_id = 0;
        std::size_t parent = 0;
        bool operator==(const frame&) const = default;
    };

    static std::size_t field(std::string_view text, std::string_view key) {
        return number_after(text, key).value_or(0);
    }

    void read_line(std::string_view line) {
        if (line.starts_with("HloModule ") && std::exchange(in_module_, true)) {
            throw error(ir_->where(), "a second module starts here: give one module at a time");
        }
        // XLA schedules a module after it has optimized it.
        if (line.starts_with("HloModule ")) found_.optimized = contains(line, "is_scheduled=true");
        if (line.starts_with("ENTRY ") && line.ends_with('{')) entry_seen_ = true;
        if (is_one_of(line, {"FileNames", "FunctionNames", "FileLocations", "StackFrames"})) {
            table_ = line;
        } else if (const auto id = take_number(line)) {
            read_table_row(*id, trim(line));
        } else if (const std::size_t at = line.find("metadata={"); at != nowhere) {
            read_metadata(line.substr(at));
        }
    }

    void read_table_row(std::size_t id, std::string_view text) {
        if (table_ == "FileNames") {
            files_.define(id, unescaped(take_quoted(text).value_or(""), byte_escape::octal));
        } else if (table_ == "FileLocations") {
            places_.define(id, {field(text, "file_name_id="), field(text, "line=")});
        } else if (table_ == "StackFrames") {
            frames_.define(id, {field(text, "file_location_id="), field(text, "parent_frame_id=")});
        }
    }

    void read_metadata(std::string_view text) {
        if (!contains(text, "}")) return;  // Cut short, perhaps within a number.
        const std::size_t id = field(text, "stack_frame_id=");
        const std::size_t line = field(text, "source_line=");
        if (line != 0) found_.add(string_after(text, "source_file=", byte_escape::octal), line);
        // Some versions print both forms, but not the tables.
        if (id != 0 && (line == 0 || frames_.size() != 0)) frames_.use(id);
    }

    text_reader* ir_;
    std::string table_;
    ir_table<std::size_t, std::string> files_;
    ir_table<std::size_t, place> places_;
    ir_table<std::size_t, frame> frames_;
    ir_mentions found_;
    bool in_module_ = false;
    bool entry_seen_ = false;
};

struct hlo_reader {
    static std::string_view name() noexcept { return "hlo"; }

    static bool recognizes(std::string_view line) {
        return line.starts_with("HloModule ") || contains(line, ", metadata={");
    }

    static ir_mentions read(text_reader& ir) { return hlo_scan(ir).run(); }
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
