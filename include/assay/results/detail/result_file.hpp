/// A file of results in any format that we read. Opt-in: link assay::json.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/text_reader.hpp>
#include <assay/results/decompressor.hpp>
#include <assay/results/detail/table/result_table.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::results {

/// It can be read more than once. For that, what comes from a pipe or is compressed is kept in memory, and a trace is
/// summed up at once.
class result_file {
public:
    ASSAY_API result_file(const std::filesystem::path& path, const decompressor& decompress);

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] ASSAY_API bool is_own_report() const;
    [[nodiscard]] ASSAY_API bool is_own_csv() const;

    [[nodiscard]] text_reader text() const {
        return content_ ? text_reader::from_bytes(*content_, name_) : text_reader(path_);
    }

    /// Throws if the file is unusable, or holds no result.
    ASSAY_API void read(const measure_hint& hint, result_table& table) const;

private:
    std::filesystem::path path_;
    std::string name_;
    std::optional<std::string> content_;
    std::optional<std::vector<result_record>> trace_;
    std::vector<std::string> trace_warnings_;
};

/// Throws unless `unit` is empty or one of time.
ASSAY_API measure_hint checked_hint(const std::string& column, const std::string& unit);

}  // namespace assay::inline ASSAY_ABI::detail::results

#if ASSAY_DEFINE_BODIES
#include <assay/results/detail/impl/result_file.hpp>
#endif
