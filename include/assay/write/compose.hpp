/// Writers made of other writers: several at once, only the failures, with tags added.
///
///     assay::fan_out both(assay::pretty_writer(std::cout), assay::csv_writer(assay::output::atomic_file("r.csv")));
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/writer.hpp>

#include <exception>
#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Owns a writer whose type is chosen at run time. The built-in writers derive from it, which hides their workings.
class any_writer {
public:
    template <report_writer Writer>
        requires(!std::same_as<Writer, any_writer>)
    any_writer(Writer writer)
        : owned_(new Writer(std::move(writer)), [](void* held) { delete static_cast<Writer*>(held); }),
          target_(*static_cast<Writer*>(owned_.get())) {}

    void begin(const report_header& header) { target_.begin(header); }
    void write(const row& next) { target_.write(next); }
    void end(const summary& totals) { target_.end(totals); }

private:
    std::unique_ptr<void, void (*)(void*)> owned_;
    writer_ref target_;
};

/// Gives one report to any number of writers. To keep hold of one, pass a writer_ref to it.
class fan_out {
public:
    template <report_writer... Writers>
    explicit fan_out(Writers... writers) {
        (add(std::move(writers)), ...);
    }

    void add(any_writer writer) { writers_.push_back(std::move(writer)); }

    void begin(const report_header& header) {
        for (any_writer& writer : writers_) writer.begin(header);
    }

    void write(const row& next) {
        for (any_writer& writer : writers_) writer.write(next);
    }

    /// A writer that cannot finish does not cost the others their reports; the first error is thrown afterwards.
    void end(const summary& totals) {
        std::exception_ptr first_failure;
        for (any_writer& writer : writers_) {
            try {
                writer.end(totals);
            } catch (const error&) {
                if (!first_failure) first_failure = std::current_exception();
            }
        }
        if (first_failure) std::rethrow_exception(first_failure);
    }

private:
    std::vector<any_writer> writers_;
};

/// Passes on only failed and error rows. The summary still counts them all.
template <report_writer Writer>
class only_failed {
public:
    explicit only_failed(Writer writer) : writer_(std::move(writer)) {}

    void begin(const report_header& header) { writer_.begin(header); }
    void write(const row& next) {
        if (is_failure(next.verdict)) writer_.write(next);
    }
    void end(const summary& totals) { writer_.end(totals); }

private:
    Writer writer_;
};

/// Adds tags to the report, in place of any of the same name.
template <report_writer Writer>
class tagged {
public:
    tagged(Writer writer, std::vector<tag> tags) : writer_(std::move(writer)), tags_(std::move(tags)) {}

    void begin(report_header header) {
        for (const tag& added : tags_) {
            std::erase_if(header.tags, [&](const tag& old) { return old.name == added.name; });
            header.tags.push_back(added);
        }
        writer_.begin(header);
    }
    void write(const row& next) { writer_.write(next); }
    void end(const summary& totals) { writer_.end(totals); }

private:
    Writer writer_;
    std::vector<tag> tags_;
};

}  // namespace assay::inline ASSAY_ABI
