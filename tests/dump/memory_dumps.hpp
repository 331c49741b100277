/// Two dumps that live in memory, read through a layout of the tests' own.
#pragma once

#include <assay/dump/compare.hpp>

#include <support/support.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace support {

class memory_dumps {
public:
    using values = std::vector<float>;

    std::int64_t rank = 0;  ///< Where the next tensors go.
    std::int64_t step = 0;
    assay::dump_options options;

    memory_dumps() { options.layouts.emplace_back(layout{this}); }

    void actual(const std::string& name, values held) { add("actual", name, std::move(held)); }
    void expected(const std::string& name, values held) { add("expected", name, std::move(held)); }

    /// A pair whose rel_l2 is `error`, to float's precision.
    void pair(const std::string& name, float error = 0) {
        actual(name, {1 + error, 2 + 2 * error, 4 + 4 * error, -8 - 8 * error});
        expected(name, {1, 2, 4, -8});
    }

    assay::summary compare(assay::writer_ref writer) const {
        return assay::compare_dumps(actual_, expected_, writer, options);
    }

    [[nodiscard]] assay::report compare() const {
        assay::report kept;
        compare(kept);
        return kept;
    }

    [[nodiscard]] const scratch_folder& folder() const noexcept { return folder_; }

private:
    struct layout {
        const memory_dumps* dumps;

        [[nodiscard]] static bool recognizes(const std::filesystem::path&) { return true; }
        [[nodiscard]] std::vector<assay::dump_part> parts(const std::filesystem::path& root) const {
            std::vector<assay::dump_part> found;
            for (const auto& [key, listing] : dumps->sides_.at(root.filename()))
                found.push_back({key.first, key.second, [held = &listing] { return *held; }});
            return found;
        }
    };

    void add(const std::string& side, const std::string& name, values held) {
        const std::size_t size = held.size();
        sides_[side][{rank, step}].entries.push_back(
            {.name = name, .read = [kept = assay::tensor(std::move(held), {size})] { return kept; }});
    }

    scratch_folder folder_;
    std::filesystem::path actual_ = folder_.write("actual", "");
    std::filesystem::path expected_ = folder_.write("expected", "");
    std::map<std::string, std::map<std::pair<std::int64_t, std::int64_t>, assay::dump_listing>> sides_{
        {"actual", {}}, {"expected", {}}};
};

/// "a:pass b:fail"
inline std::string verdicts_of(const assay::report& done) {
    std::string text;
    for (const assay::row& each : done.rows)
        text += (text.empty() ? "" : " ") + each.name + ":" + std::string(to_string(each.verdict));
    return text;
}

inline std::string field_of(const assay::report& done, std::string_view name) {
    return to_string(assay::find_field(done.summary.fields, name));
}

}  // namespace support
