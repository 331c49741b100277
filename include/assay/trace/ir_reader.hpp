/// The policy that finds the source lines in one kind of IR. List one in ir_options::readers.
///
///     struct tagged_reader {  // reads lines such as "@ net.py 12"
///         static std::string_view name() { return "tagged"; }
///         static bool recognizes(std::string_view line) { return line.starts_with("@ "); }
///         static assay::ir_mentions read(assay::text_reader& ir);
///     };
#pragma once

#include <assay/io/text_reader.hpp>
#include <assay/trace/ir_mentions.hpp>

#include <concepts>
#include <functional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// A dump goes to the reader that recognizes its earliest line. read() then gets the dump from its start.
template <class Reader>
concept ir_reader =
    std::copy_constructible<Reader> && requires(const Reader reader, std::string_view line, text_reader& ir) {
        { reader.name() } -> std::convertible_to<std::string_view>;
        { reader.recognizes(line) } -> std::same_as<bool>;  // The line has no blanks at either end.
        { reader.read(ir) } -> std::same_as<ir_mentions>;
    };

/// Owns a reader whose type is chosen at run time.
class any_ir_reader {
public:
    template <class Reader>
        requires(!std::same_as<Reader, any_ir_reader> && ir_reader<Reader>)
    any_ir_reader(const Reader& reader)
        : name_(reader.name()),
          recognizes_([reader](std::string_view line) { return reader.recognizes(line); }),
          read_([reader](text_reader& ir) { return reader.read(ir); }) {}

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, any_ir_reader> && !ir_reader<Other>)
    any_ir_reader(const Other&) = delete;  // The type does not satisfy the concept ir_reader.

    [[nodiscard]] std::string_view name() const noexcept { return name_; }
    [[nodiscard]] bool recognizes(std::string_view line) const { return recognizes_(line); }
    ir_mentions read(text_reader& ir) const { return read_(ir); }

private:
    std::string name_;
    std::function<bool(std::string_view)> recognizes_;
    std::function<ir_mentions(text_reader&)> read_;
};

}  // namespace assay::inline ASSAY_ABI
