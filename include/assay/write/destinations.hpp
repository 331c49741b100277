/// A writer for all the places that one run's report goes to, each of which may fail alone.
///
///     assay::report_destinations all;
///     all.add("standard output", assay::pretty_writer(std::cout));
///     all.add("junit.xml", assay::junit_writer(assay::output::atomic_file("junit.xml")));
///
/// Unlike fan_out it goes on after a closed pipe or a full disk, so the other files do not keep an earlier verdict.
#pragma once

#include <assay/write/compose.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

class report_destinations {
public:
    /// Those of the writer's errors that name no file get `name` as their place.
    void add(std::string name, any_writer writer) { all_.push_back({std::move(name), std::move(writer)}); }

    /// Throws if any destination cannot start, since no work is lost yet.
    void begin(const report_header& header) {
        for_each_working([&](any_writer& writer) { writer.begin(header); }, 1);
    }

    /// Throws only once every destination has failed.
    void write(const row& next) {
        for_each_working([&](any_writer& writer) { writer.write(next); }, all_.size());
    }

    /// Finishes all that it can, then throws if any has failed.
    void end(const summary& totals) {
        for_each_working([&](any_writer& writer) { writer.end(totals); }, all_.size());
        if (!problems_.empty()) throw take_last_problem();
    }

    /// The failures before the one that was thrown.
    [[nodiscard]] const std::vector<error>& problems() const noexcept { return problems_; }

private:
    struct destination {
        std::string name;
        std::optional<any_writer> writer;  // Dropped, with its unfinished file, when it fails.
    };

    template <class Step>
    void for_each_working(Step step, std::size_t fatal_failures) {
        for (destination& each : all_) {
            try {
                if (each.writer) step(*each.writer);
            } catch (const error& problem) {
                each.writer.reset();
                problems_.push_back(problem.where().file.empty() ? error({each.name}, problem.what()) : problem);
                if (problems_.size() == fatal_failures) throw take_last_problem();
            }
        }
    }

    error take_last_problem() {
        error last = problems_.back();
        problems_.pop_back();
        return last;
    }

    std::vector<destination> all_;
    std::vector<error> problems_;
};

}  // namespace assay::inline ASSAY_ABI
