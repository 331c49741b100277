/// The bodies of testing/stored_baseline.hpp.
#pragma once

#include <assay/dump/detail/fingerprint/fingerprint_writer.hpp>
#include <assay/testing/detail/baseline_updates.hpp>
#include <assay/testing/stored_baseline.hpp>

#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

using comparer = function_ref<comparison(const tensor&)>;

inline tensor read_baseline(const std::filesystem::path& file) {
    if (!is_fingerprint(file)) return read_npy(file);
    const std::vector<dump_part> parts = fingerprint_reader::read(file).parts;
    const std::vector<dump_entry> entries = parts.front().list().entries;
    if (parts.size() != 1 || entries.size() != 1 || !entries[0].read)
        throw error({path_text(file)}, "it is the fingerprint of a run, not of one tensor");
    return entries[0].read();
}

inline kept_tensor kept_with_noise(const tensor& actual, std::span<const tensor> controls) {
    kept_tensor kept = kept_of(actual);
    std::vector<dtype> types;
    for (const tensor& each : controls) types.push_back(each.type());
    measure_noise(kept, std::vector<std::optional<tensor>>(controls.begin(), controls.end()), types, nullptr);
    return kept;
}

inline void write_fingerprint(const kept_tensor& kept, const std::filesystem::path& file) {
    fingerprint_writer writer(file, false);
    writer.begin_part({}, {});
    writer.add_tensor({}, kept);
    writer.close();
}

inline comparison compare_with_file(const std::optional<std::filesystem::path>& file, comparer compare_to) {
    if (!file) return {.message = "there is no baseline"};
    try {
        comparison result = compare_to(read_baseline(*file));
        result.message.append("\n  baseline: ").append(full_path_text(*file));
        return result;
    } catch (const error& problem) {
        return {.message = std::string("the baseline cannot be used: ") + problem.what()};
    }
}

inline comparison update_baseline(const std::filesystem::path& file, const tensor& actual,
                                  std::span<const tensor> controls, comparer compare_to) {
    std::optional<kept_tensor> kept;
    if (file.extension() == fingerprint_ending) kept = kept_with_noise(actual, controls);
    // The default rule refuses all NaN, which the test's own rule may let pass.
    comparison result = assay::compare(actual, actual);
    if (result) result = compare_to(kept ? kept->values : actual);
    if (!result) {
        result.message = "no baseline was written, since this tensor would fail against itself: " + result.message;
        return result;
    }
    make_folder_for(file);
    kept ? write_fingerprint(*kept, file) : write_npy(actual, file);
    result.message = "wrote the baseline " + full_path_text(file);
    return result;
}

ASSAY_API comparison compare_with_baseline(const tensor& actual, const std::optional<std::filesystem::path>& found,
                                           const std::filesystem::path& own_path, std::span<const tensor> controls,
                                           comparer compare_to) {
    comparison result = compare_with_file(found, compare_to);
    if (result) return result;
    if (baseline_updates_wanted()) return update_baseline(own_path, actual, controls, compare_to);
    result.message.append("\n  to accept this result, ").append(how_to_accept(own_path));
    return result;
}

}  // namespace assay::inline ASSAY_ABI::detail
