/// The bodies of profile/profile_report.hpp.
#pragma once

#include <assay/profile/detail/report/by_kind.hpp>
#include <assay/profile/detail/report/result_layout.hpp>
#include <assay/profile/profile_report.hpp>
#include <assay/write/detail/text/row_sorter.hpp>

#include <exception>

namespace assay::inline ASSAY_ABI {

struct detail::profile::live_report {
    profile_options options;
    result_layout layout{options.kinds, options.extra_columns, options.devices};
    row_sorter sorter{layout.header(), options.sort};
    fan_out at_once = fan_out();
    fan_out on_close = fan_out();
    summary totals{};
    bool closed = false;

    void require_no_results() const {
        if (closed || totals.total() != 0) throw error("writers must be added before the first result");
    }

    [[nodiscard]] any_writer begun(any_writer writer) const {
        require_no_results();
        report_header header = layout.header();
        header.tags = options.tags;
        writer.begin(header);
        return writer;
    }

    [[nodiscard]] any_writer open(const std::filesystem::path& path, const by_kind::opener& open_one) const {
        return begun(options.file_per_kind ? any_writer(by_kind(path, open_one)) : open_one(path));
    }
};

ASSAY_API profile_report::profile_report(profile_options options)
    : state_(new detail::profile::live_report{std::move(options)}) {}

ASSAY_API profile_report::profile_report(profile_report&& other) noexcept = default;

ASSAY_API profile_report::~profile_report() {
    try {
        close();
    } catch (const std::exception&) {
        return;
    }
}

ASSAY_API void profile_report::add_writer(any_writer writer) {
    (state_->options.sort.empty() ? state_->at_once : state_->on_close).add(state_->begun(std::move(writer)));
}

ASSAY_API void profile_report::add_monitor(any_writer writer) { state_->at_once.add(state_->begun(std::move(writer))); }

ASSAY_API void profile_report::add_file_of(const std::filesystem::path& path,
                                           const std::function<any_writer(output)>& make) {
    state_->require_no_results();
    const live_file_options live{state_->options.append, state_->options.rows_per_batch};
    const auto open_live = [=](const std::filesystem::path& to) { return make(output::live_file(to, live)); };
    if (state_->options.sort.empty()) return state_->at_once.add(state_->open(path, open_live));

    // Opened first, so that it starts from the file as it was before this run.
    any_writer in_order =
        state_->open(path, [=](const auto& to) { return make(output::atomic_file(to, {live.append})); });
    // A pipe or a device cannot be replaced, so it gets only the sorted rows.
    std::error_code missing;
    if (!std::filesystem::is_other(path, missing)) state_->at_once.add(state_->open(path, open_live));
    state_->on_close.add(std::move(in_order));
}

ASSAY_API void profile_report::add(const profile_result& result) {
    if (state_->closed) throw error("a result was added to a report that is closed");
    const row& next = state_->layout.to_row(result, problem_);
    state_->totals.count(next.verdict);
    if (!state_->options.sort.empty()) state_->sorter.add(next);
    state_->at_once.write(next);
}

ASSAY_API summary profile_report::close() {
    if (!state_) return {};
    if (std::exchange(state_->closed, true)) return state_->totals;
    try {
        state_->sorter.write_to(state_->on_close);
    } catch (const error&) {
        state_->at_once.end(state_->totals);  // The live files stay, so they need the batch in hand.
        throw;
    }
    // In this order, since the sorted files take the place of the live ones.
    fan_out(std::move(state_->at_once), std::move(state_->on_close)).end(state_->totals);
    return state_->totals;
}

}  // namespace assay::inline ASSAY_ABI
