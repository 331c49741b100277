/// One run of a command: the flags that every command takes, and the writers that they ask for.
#pragma once

#include <assay/core/progress.hpp>
#include <assay/io/path_guard.hpp>
#include <assay/write/destinations.hpp>
#include <assay/write/formats.hpp>

#include "console.hpp"
#include "flags.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cli {

struct common_flags {
    std::string format;  ///< Empty unless given.
    std::vector<std::filesystem::path> outputs;
    std::vector<std::string> tags;
    std::string only;
    std::string color = "auto";
    std::size_t threads = 0;
    bool compat = false;
    bool all = false;
    bool quiet = false;
};

/// Splits "NAME=VALUE", the value of `flag`, at its first "=".
assay::tag split_assignment(const std::string& flag, const std::string& text);

class invocation {
public:
    /// A command may change these before it calls writer().
    common_flags flags;

    explicit invocation(bool draws_charts) : draws_charts_(draws_charts) {}

    void declare(flag_set& declared);

    /// Name each file or folder that the job reads, and each file that it writes besides those of -o. The run is
    /// refused when an output is also an input or another output.
    void reads(const std::filesystem::path& input) { guard_.reads(input); }
    void writes(const std::filesystem::path& output) { guard_.writes(output); }

    /// Adds a format of the job's own. It takes the place of a common one with its name or ending.
    void add_format(assay::report_format own);

    /// Adds a writer that no flag names, such as a replaced program's fixed file.
    void add_writer(assay::any_writer own);

    /// Opens standard output and every -o file. Call it once, after adding formats and writers.
    assay::writer_ref writer();

    assay::progress_callback progress();
    [[nodiscard]] bool colored() const;

    /// After the job has thrown: the other destinations that failed.
    void print_problems();

private:
    [[nodiscard]] assay::report_formats formats() const;
    void open_destinations();

    bool draws_charts_;
    assay::path_guard guard_;
    std::vector<assay::report_format> own_formats_;
    assay::report_destinations destinations_;
    std::optional<assay::any_writer> writer_;
    progress_bar bar_;
};

}  // namespace cli
