/// Where a writer's bytes go: a stream, a file replaced atomically, or a file that is valid after every row.
///
///     assay::csv_writer to_screen(std::cout);
///     assay::csv_writer to_file(assay::output::atomic_file("report.csv"));
#pragma once

#include <assay/io/detail/files/output_sink.hpp>

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {
struct output_access;
}

struct atomic_file_options {
    bool append = false;  ///< Start from a copy of what the file holds now.
};

struct live_file_options {
    bool append = false;             ///< Keep what the file holds, and write after it.
    std::size_t rows_per_batch = 1;  ///< More is faster, and a killed process loses the batch in hand.
};

class output {
public:
    /// The stream must outlive the output.
    output(std::ostream& stream) noexcept : sink_(stream) {}

    /// The file appears, whole, on close(); until then an older one stays. A device or a pipe is written directly.
    static output atomic_file(const std::filesystem::path& path, const atomic_file_options& options = {}) {
        return output(detail::output_sink::atomic_file(path, options.append));
    }

    /// The file is a whole document after each checkpoint(), so a process that dies leaves its finished rows.
    /// A second live output to the same file is refused: each would write over the other's rows.
    static output live_file(const std::filesystem::path& path, const live_file_options& options = {}) {
        return output(detail::output_sink::live_file(path, options.append, options.rows_per_batch));
    }

    /// The file's path; empty for a stream.
    [[nodiscard]] const std::string& name() const noexcept { return sink_.name(); }
    [[nodiscard]] bool is_live() const noexcept { return sink_.is_live(); }

    void write(std::string_view bytes) { sink_.write(bytes); }

    /// Marks the end of a row: what was written, followed by `trailer`, is a whole document.
    /// True when a live file now holds that. Later writes go over the trailer.
    bool checkpoint(std::string_view trailer = {}) { return sink_.checkpoint(trailer); }

    /// Passes on what was written so far, as for someone who watches a terminal.
    void flush() { sink_.flush(); }

    /// Finishes the output; throws if any of it could not be written. An atomic file that is never closed is dropped.
    void close() { sink_.close(); }

private:
    friend struct detail::output_access;

    explicit output(detail::output_sink sink) noexcept : sink_(std::move(sink)) {}

    detail::output_sink sink_;
};

struct detail::output_access {
    static output_sink& sink_of(output& destination) noexcept { return destination.sink_; }
};

}  // namespace assay::inline ASSAY_ABI
