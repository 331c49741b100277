/// One run of a command: the flags that every command takes, and the writers that they ask for.
#pragma once

#include <assay/core/progress.hpp>
#include <assay/core/writer.hpp>

#include "console.hpp"
#include "flags.hpp"
#include "formats.hpp"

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

    void declare(flag_set& declared);

    /// Refuses to go on if -o names this file.
    void reads(const std::filesystem::path& input) const;

    /// Adds a format of the job's own. It takes the place of a common one with its name or ending.
    void add_format(format own);

    /// Adds a writer that no flag names, such as a replaced program's fixed file.
    void add_writer(assay::any_writer own);

    /// Opens standard output and every -o file. Call it once, after the three functions above.
    assay::writer_ref writer();

    assay::progress_callback progress();
    [[nodiscard]] bool colored() const;

private:
    [[nodiscard]] assay::any_writer open_standard_output(const std::vector<format>& formats) const;

    std::vector<format> own_formats_;
    assay::fan_out destinations_;
    std::optional<assay::any_writer> writer_;
    progress_bar bar_;
};

}  // namespace cli
