/// The extractor concept: what turns the lines of one log into named values. Standard library only.
///
///     struct warning_counter {
///         int count = 0;
///         void read(std::string_view line, std::size_t) { count += line.starts_with("WARNING"); }
///         assay::extraction result() const { return {{{{"warnings", assay::column_type::integer}, count}}}; }
///     };
///     assay::extract_log("run.log", warning_counter{});
#pragma once

#include <assay/core/detail/function_ref.hpp>
#include <assay/core/detail/linkage.hpp>
#include <assay/core/error.hpp>
#include <assay/core/report.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct extracted_value {
    assay::column column{};
    assay::value value{};     ///< Unknown when the log does not have it.
    bool infer_type = false;  ///< The value is text, which becomes a number if the same column's does in every log.
};

struct extraction {
    std::vector<extracted_value> values{};
    std::vector<std::string> failures{};  ///< Each fails the log's row.
};

/// Each log gets a copy, which may throw assay::error. Two more members are optional, for speed:
/// `keywords()` gives texts of which a line must hold one to be read, and `wants_next_line()` suspends that.
template <class Extractor>
concept log_extractor =
    std::copy_constructible<Extractor> && requires(Extractor extractor, std::string_view line, std::size_t number) {
        extractor.read(line, number);
        { std::as_const(extractor).result() } -> std::same_as<extraction>;
    };

namespace detail::baseline {

template <class Extractor>
std::vector<std::string> keywords_of(const Extractor& extractor) {
    if constexpr (requires { extractor.keywords(); }) return extractor.keywords();
    return {""};
}

template <class Extractor>
bool wants_next_line(const Extractor& extractor) {
    if constexpr (requires { extractor.wants_next_line(); }) return extractor.wants_next_line();
    return false;
}

ASSAY_API extraction scan_log(const std::filesystem::path& log, const std::vector<std::string>& keywords,
                              function_ref<bool()> wants_next, function_ref<void(std::string_view, std::size_t)> read,
                              function_ref<extraction()> result);

}  // namespace detail::baseline

/// Two extractors in one pass.
template <log_extractor First, log_extractor Second>
class combined_extractor {
public:
    combined_extractor(First first, Second second) : first_(std::move(first)), second_(std::move(second)) {}

    [[nodiscard]] std::vector<std::string> keywords() const {
        std::vector<std::string> all = detail::baseline::keywords_of(first_);
        for (std::string& each : detail::baseline::keywords_of(second_)) all.push_back(std::move(each));
        return all;
    }

    [[nodiscard]] bool wants_next_line() const {
        return detail::baseline::wants_next_line(first_) || detail::baseline::wants_next_line(second_);
    }

    void read(std::string_view line, std::size_t number) {
        first_.read(line, number);
        second_.read(line, number);
    }

    [[nodiscard]] extraction result() const {
        extraction all = first_.result();
        extraction more = second_.result();
        all.values.reserve(all.values.size() + more.values.size());
        for (extracted_value& each : more.values) all.values.push_back(std::move(each));
        for (std::string& each : more.failures) all.failures.push_back(std::move(each));
        return all;
    }

private:
    First first_;
    Second second_;
};

/// What `extractor` makes of one log. Its errors gain the log's name and line.
template <log_extractor Extractor>
extraction extract_log(const std::filesystem::path& log, Extractor extractor) {
    return detail::baseline::scan_log(
        log, detail::baseline::keywords_of(extractor), [&] { return detail::baseline::wants_next_line(extractor); },
        [&](std::string_view line, std::size_t number) { extractor.read(line, number); },
        [&] { return extractor.result(); });
}

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/baseline/detail/impl/extractor.hpp>
#endif
