/// The first line of a CSV file that may hold earlier rows.
#pragma once

#include <assay/core/detail/strings.hpp>
#include <assay/io/detail/text/text_decoder.hpp>
#include <assay/io/output.hpp>

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Writes the header line, unless `destination` continues a file that has it already.
inline void start_csv(output& destination, const std::string& headings, std::string_view line_end) {
    output_sink& out = output_access::sink_of(destination);
    const std::string start = out.read_earlier(0, headings.size() + 200);
    const std::string_view earlier = std::string_view(start).substr(byte_order_mark_size(start));
    std::size_t same = 0;
    while (same < earlier.size() && same < headings.size() && earlier[same] == headings[same]) ++same;
    if (earlier.empty()) {
        out.write(headings);
    } else if (same < headings.size() || (same < earlier.size() && earlier[same] != '\r' && earlier[same] != '\n')) {
        const std::size_t from = same == 0 ? 0 : earlier.rfind(',', same - 1) + 1;
        throw error({out.name(), 1}, "cannot append rows with other columns: the file has " +
                                         in_quotes(earlier.substr(from, earlier.find_first_of("\r\n", from) - from)) +
                                         " where the report has " + in_quotes(headings.substr(from)));
    }
    // A last line that was torn must not swallow the first new row.
    if (earlier.empty() || out.read_earlier(out.earlier_size() - 1, 1) != "\n") out.write(line_end);
    out.checkpoint();
}

}  // namespace assay::inline ASSAY_ABI::detail
