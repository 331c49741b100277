/// The bodies of dump/polygraphy_layout.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/layouts/file_listing.hpp>
#include <assay/dump/polygraphy_layout.hpp>
#include <assay/tensor/detail/formats/polygraphy_file.hpp>

#include <utility>

namespace assay::inline ASSAY_ABI {

ASSAY_API bool polygraphy_layout::recognizes(const std::filesystem::path& root) {
    const std::string path = detail::path_text(root);
    return detail::ends_with_ignoring_case(path, ".json") && is_file(detail::entry_kind_of(root)) &&
           detail::is_polygraphy_results(detail::byte_range::of_file(path).head(256));
}

ASSAY_API std::vector<dump_part> polygraphy_layout::parts(const std::filesystem::path& root) {
    const std::string path = detail::path_text(root);
    std::vector<dump_part> found;
    try {
        auto iterations = detail::while_reading(
            path, [&] { return detail::polygraphy_file(detail::byte_range::of_file(path)).iterations; });
        for (std::vector<detail::named_tensor>& outputs : iterations) {
            dump_part& part = found.emplace_back();
            if (iterations.size() > 1) part.step = static_cast<std::int64_t>(found.size() - 1);
            part.list = [listed = detail::listing_of(std::move(outputs), path, true)] { return listed; };
            part.counts_from_zero = iterations.size() == 1;
        }
    } catch (const error& problem) {
        return {detail::unreadable_part({}, {}, path, problem)};
    }
    return found;
}

}  // namespace assay::inline ASSAY_ABI
