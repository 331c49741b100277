#include "destinations.hpp"

#include <utility>

namespace cli {

assay::error destinations::destination::located(const assay::error& problem) const {
    return problem.where().file.empty() ? assay::error({name}, problem.what()) : problem;
}

void destinations::add(std::string name, assay::any_writer writer) {
    all_.push_back({std::move(name), std::move(writer)});
}

template <class Step>
void destinations::for_each_working(Step step) {
    for (destination& each : all_) {
        try {
            if (each.writer) step(*each.writer);
        } catch (const assay::error& problem) {
            each.writer.reset();
            problems_.push_back(each.located(problem));
        }
    }
}

void destinations::throw_last_problem() {
    const assay::error last = problems_.back();
    problems_.pop_back();
    throw assay::error(last);
}

void destinations::begin(const assay::report_header& header) {
    for (destination& each : all_) {
        try {
            each.writer->begin(header);
        } catch (const assay::error& problem) {
            throw each.located(problem);
        }
    }
}

void destinations::write(const assay::row& next) {
    for_each_working([&](assay::any_writer& writer) { writer.write(next); });
    if (!problems_.empty() && problems_.size() == all_.size()) throw_last_problem();
}

void destinations::end(const assay::summary& totals) {
    for_each_working([&](assay::any_writer& writer) { writer.end(totals); });
    if (!problems_.empty()) throw_last_problem();
}

}  // namespace cli
