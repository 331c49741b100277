/// Takes a run to its fingerprint, one rank and step at a time, and reports each tensor.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/dump/detail/fingerprint/fingerprint_writer.hpp>
#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/report/conclusion.hpp>
#include <assay/dump/detail/report/control_watch.hpp>
#include <assay/dump/detail/run/pair_reading.hpp>
#include <assay/dump/detail/run/plan.hpp>
#include <assay/dump/detail/run/run_reading.hpp>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class fingerprint_run {
public:
    /// The run takes the place of EXPECTED in a comparison with nothing, so that its controls pair as they would there.
    fingerprint_run(const dump_run& run, std::filesystem::path file, writer_ref writer, const dump_options& options)
        : sides_(all_runs({.parts = std::vector<dump_part>()}, run, checked(options))),
          path_(std::move(file)),
          writer_(writer),
          options_(options),
          plan_(sides_, options),
          threads_(affordable_threads(options.threads, sides_.size())),
          file_(path_, plan_.is_numbered_by_names()),
          unmatched_(options.names.watched) {}

    summary run() {
        writer_.begin(header());
        for (const auto& [key, parts] : plan_.parts()) {
            add_part(key, parts);
            ++parts_done_;
        }
        return conclude();
    }

private:
    /// Without `kept`, the entry has only statistics, or `reason` says why it was not read.
    struct reduced_entry {
        std::optional<kept_tensor> kept{};
        std::vector<control_use> controls{};
        std::string reason{};
        bool is_error = false;
    };

    static const dump_options& checked(const dump_options& options) {
        require_fit_for_fingerprints(options);
        if (options.shard) throw error("a fingerprint is one file, so it cannot be made in shards");
        return options;
    }

    [[nodiscard]] report_header header() const {
        using enum column_type;
        const std::string run = path_text(sides_[expected_run].path);
        return {.job = "fingerprint",
                .columns = {{"rank", integer, "", column_role::key},
                            {"step", integer, "", column_role::key},
                            {"dtype", text, "", column_role::headline},
                            {"shape", integers, "", column_role::headline},
                            {"basis", text, "", column_role::headline},
                            {"noise", real, "", column_role::headline}},
                .settings = {{"run", run},
                             {"file", path_text(path_)},
                             {"controls", find_field(plan_.settings(), "controls")}},
                .subject = run};
    }

    void write(const row& next) {
        writer_.write(next);
        totals_.count(next.verdict);
    }

    /// Of the run and its controls. A lone tensor has no name, and so pairs with any other.
    std::vector<dump_listing> list(const part_key& key, const dump_plan::parts_by_run& parts) {
        std::vector<dump_listing> listings;
        for (std::size_t run = expected_run; run < sides_.size(); ++run) {
            dump_listing& listed = listings.emplace_back(list_run(sides_[run], parts[run]));
            if (is_lone_tensor(sides_[run], listed)) listed.entries[0].name.clear();
            for (const dump_problem& each : listed.problems)
                write({problem_row_name(each.cause.where()), verdict::error, each.cause.what(), {key.rank, key.step}});
        }
        std::erase_if(listings[0].entries, [&](const dump_entry& entry) {
            std::erase_if(unmatched_, [&](const watched_pattern& each) { return each.matches(entry.name); });
            return options_.names.select && !options_.names.select(entry.name);
        });
        return listings;
    }

    /// For each tensor, its entry in each control; null where that lacks it.
    [[nodiscard]] std::vector<std::vector<const dump_entry*>> partners_in(
        const std::vector<dump_listing>& listings) const {
        const std::vector<dump_entry>& entries = listings[0].entries;
        std::vector partners(entries.size(), std::vector<const dump_entry*>(listings.size() - 1));
        for (std::size_t control = 1; control < listings.size(); ++control) {
            const std::vector<dump_entry>& others = listings[control].entries;
            for (const entry_match& match :
                 match_names(others, entries, {.ignore_op_numbers = options_.names.ignore_op_numbers}))
                partners[match.expected][control - 1] = &others[match.actual];
        }
        return partners;
    }

    void add_part(const part_key& key, const dump_plan::parts_by_run& parts) {
        std::vector<dump_listing> listings = list(key, parts);
        std::vector<dump_entry>& entries = listings[0].entries;
        dump_part whole{key.rank, key.step};
        for (const dump_part& each : parts[expected_run]) {
            whole.has_statistics |= each.has_statistics;
            whole.has_origins |= each.has_origins;
            whole.counts_from_zero |= each.counts_from_zero;
        }
        file_.begin_part(whole, listings[0]);
        warnings_.add({}, listings[0].warnings);

        const auto partners = partners_in(listings);
        control_watch controls(options_);
        // As in a comparison, a large tensor waits for its turn and then gets all threads.
        const std::uint64_t most_elements = entries.size() >= 2 * threads_.size() ? 1 << 24 : 1 << 20;
        parallel_in_order(
            entries.size(), threads_,
            [&](std::size_t i) { return reduce(entries[i], partners[i], nullptr, most_elements); },
            [&](std::size_t i, std::optional<reduced_entry> reduced) {
                if (!reduced)
                    reduced = reduce(entries[i], partners[i], &threads_, (std::numeric_limits<std::uint64_t>::max)());
                controls.add_uses(entries[i].name, reduced->controls, doubts_);
                store(key, entries[i], *reduced);
                constexpr std::size_t steps = 1000;
                if (options_.progress)
                    options_.progress(parts_done_ * steps + (i + 1) * steps / entries.size(),
                                      plan_.parts().size() * steps);
            });
        controls.end_part(doubts_);
    }

    [[nodiscard]] tensor open(const dump_entry& entry) const {
        tensor values = read_entry(entry, options_);
        if (!entry.typeless) return values;
        if (options_.npy.byte_type) return flat_bytes_as(values, entry.file, *options_.npy.byte_type);
        throw error({entry.file}, "it is raw bytes; name their type with --byte-type, or --exclude it");
    }

    /// Nothing for a tensor of more than `most_elements`. Any thread may call it.
    [[nodiscard]] std::optional<reduced_entry> reduce(const dump_entry& entry,
                                                      const std::vector<const dump_entry*>& partners,
                                                      thread_pool* threads, std::uint64_t most_elements) const try {
        if (!has_values(entry)) return reduced_entry{};
        std::optional<memory_gate::pass> room;  // It outlives what the tensors hold.
        const tensor values = open(entry);
        if (values.size() > most_elements) return std::nullopt;
        std::vector<std::optional<tensor>> controls;
        std::vector<dtype> types;
        for (const dump_entry* partner : partners) {
            const std::optional<tensor>& control = controls.emplace_back(open_other(partner, values, options_));
            types.push_back(control ? partner->computed_as.value_or(control->type()) : values.type());
        }
        room.emplace(gate_, bytes_for_pass(values) + bytes_for_pass(controls));
        reduced_entry made{kept_of(values, {threads})};
        if (!controls.empty()) made.controls = measure_noise(*made.kept, controls, types, threads);
        return made;
    } catch (const unsupported_array& cause) {
        return reduced_entry{.reason = cause.what()};
    } catch (const error& cause) {
        return reduced_entry{.reason = cause.what(), .is_error = true};
    }

    void store(const part_key& key, dump_entry entry, const reduced_entry& reduced) {
        row told{entry.name.empty() ? path_text(sides_[expected_run].path.stem()) : entry.name,
                 verdict::pass,
                 reduced.reason,
                 {key.rank, key.step}};
        if (const std::optional<kept_tensor>& kept = reduced.kept) {
            if (options_.precision)
                entry.computed_as = coarser(entry.computed_as.value_or(dtype::f64), *options_.precision);
            entry.shapeless |= entry.typeless;
            file_.add_tensor(entry, *kept);
            if (kept->noise && noise_margin * kept->noise->noise.rel_l2 >= hopeless_limit)
                doubts_.add(doubt::far_control, told.name);
            told.cells.insert(told.cells.end(), {to_string(kept->values.type()), kept->values.shape(),
                                                 is_sketched(kept->values) ? "fingerprint" : "values",
                                                 kept->noise ? value(kept->noise->noise.rel_l2) : value()});
        } else if (reduced.is_error) {
            told.verdict = verdict::error;
        } else if (entry.statistics) {
            file_.add_statistics(entry);
            told.cells.insert(told.cells.end(), {value(), entry.statistics->shape, "statistics"});
            if (!options_.controls.empty())
                doubts_.add(doubt::unused_control, told.name + ": it is known by its statistics alone");
        } else {
            file_.add_unread(entry);
            told.verdict = verdict::skip;
            doubts_.add(doubt::not_compared, told.name);
        }
        write(told);
    }

    summary conclude() {
        if (totals_.passed == 0 && totals_.errors == 0)
            write({std::string(closing_row_name), verdict::error, "there is no tensor to keep"});
        if (totals_.errors == 0) {
            const std::uint64_t size = file_.close();
            totals_.fields.push_back({"bytes", size});
            totals_.notes.push_back(concat(
                {"Wrote ", path_text(path_), ": ", counted(totals_.passed, "tensor"), " in ", counted(size, "byte")}));
        } else {
            totals_.notes.push_back(path_text(path_) + " was not written");
        }
        warnings_.describe(totals_);
        doubts_.describe(totals_);
        for (const watched_pattern& each : unmatched_)
            totals_.warnings.push_back("no name matches " + each.description);
        if (!plan_.facts().not_found.empty()) totals_.warnings.push_back("the run has no " + plan_.facts().not_found);
        writer_.end(totals_);
        return totals_;
    }

    std::vector<dump_run> sides_;
    std::filesystem::path path_;
    writer_ref writer_;
    const dump_options& options_;
    dump_plan plan_;
    thread_pool threads_;
    mutable memory_gate gate_;
    fingerprint_writer file_;
    std::vector<watched_pattern> unmatched_;
    dump_warnings warnings_;
    doubt_tally doubts_;
    summary totals_;
    std::size_t parts_done_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
