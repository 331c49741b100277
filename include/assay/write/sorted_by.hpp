/// A writer that puts the rows in order for another. It keeps them all until the end.
///
///     assay::sorted_by slowest_first(assay::csv_writer(std::cout), {{.column = "ratio", .descending = true}});
///
/// Numbers precede text, "op9" precedes "op10", and equal rows keep their order. Unknown cells and NaN come last in
/// either direction.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/write/detail/text/row_sorter.hpp>
#include <assay/write/sort_key.hpp>

#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Later keys break the ties of earlier ones. Without keys, the rows pass straight through.
template <report_writer Writer>
class sorted_by {
public:
    sorted_by(Writer writer, std::vector<sort_key> keys) : writer_(std::move(writer)), keys_(std::move(keys)) {}

    void begin(const report_header& header) {
        sorter_ = {header, keys_};
        writer_.begin(header);
    }

    void write(const row& next) {
        if (keys_.empty()) {
            writer_.write(next);
        } else {
            sorter_.add(next);
        }
    }

    void end(const summary& totals) {
        sorter_.write_to(writer_);
        writer_.end(totals);
    }

private:
    Writer writer_;
    std::vector<sort_key> keys_;
    detail::row_sorter sorter_;
};

}  // namespace assay::inline ASSAY_ABI
