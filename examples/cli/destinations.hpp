/// Everywhere that one run's report goes. A closed pipe or a full disk costs only the destination that it hits: the
/// others would else keep an earlier run's verdict.
#pragma once

#include <assay/write/compose.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cli {

class destinations {
public:
    /// `name` stands before those of the writer's errors that name no file.
    void add(std::string name, assay::any_writer writer);

    /// Throws if any destination cannot start: nothing is lost yet.
    void begin(const assay::report_header& header);
    /// Throws only once every destination has failed.
    void write(const assay::row& next);
    /// Finishes all that it can, then throws if any has failed.
    void end(const assay::summary& totals);

    /// The failures before the one that was thrown.
    [[nodiscard]] const std::vector<assay::error>& problems() const noexcept { return problems_; }

private:
    struct destination {
        std::string name;
        std::optional<assay::any_writer> writer;  // Dropped, with its unfinished file, when it fails.

        [[nodiscard]] assay::error located(const assay::error& problem) const;
    };

    template <class Step>
    void for_each_working(Step step);
    [[noreturn]] void throw_last_problem();

    std::vector<destination> all_;
    std::vector<assay::error> problems_;
};

}  // namespace cli
