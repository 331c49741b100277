/// Reads JSON, with exact numbers and the NaN and Infinity that Python writes. Opt-in: link assay::json.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/detail/json/json_value.hpp>
#include <assay/io/text_reader.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class json_parser;

/// Reads a document whose bulk is in one top-level member, handing out that member's children one at a time.
class json_stream {
public:
    ASSAY_API json_stream(text_reader text, std::string streamed_key);
    ASSAY_API ~json_stream();

    /// The next element or member of the streamed member; nothing once the whole document has been read.
    ASSAY_API std::optional<json_value> next();

    /// Both read ahead, and keep what they pass for next().
    ASSAY_API void read_to_first();
    ASSAY_API void read_to_end();

    /// As much of the document as has been read, without the streamed children.
    ASSAY_API json_value& document() noexcept;

private:
    std::unique_ptr<json_parser> parser_;
};

ASSAY_API json_value read_json(text_reader text);

/// For a document that is all in memory: refuses it before a tree of hundreds of megabytes is built.
ASSAY_API void require_few_json_values(std::string_view document, const std::string& name);

}  // namespace assay::inline ASSAY_ABI::detail

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/json_reader.hpp>
#endif
