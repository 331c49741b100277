/// CNTK's scheme: testcases.yml marks a test, whose baselines are baseline[.os][.flavor][.cpu|.gpu[.ccN]].txt.
///
///     assay::find_baseline("Speech/Simple", {{"device", "gpu"}, {"cc", "6"}}, assay::cntk_naming{});
///
/// The axis "cc" is the card's major CUDA compute capability. Standard library only.
#pragma once

#include <assay/baseline/naming.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class cntk_naming {
public:
    static constexpr std::string_view rules_file = "testcases.yml";

    [[nodiscard]] static std::vector<std::string> axis_names() { return {"os", "device", "flavor", "cc"}; }
    [[nodiscard]] bool marks_test(std::string_view path) const { return plain_.marks_test(path); }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        const std::size_t at = path.rfind(with_capability);
        if (auto found = plain_.parse(path); found || at == std::string_view::npos) return found;
        const std::string_view rest = path.substr(at + with_capability.size());
        const std::string_view capability = rest.substr(0, rest.find('.'));
        if (!detail::all_digits(capability) || rest.substr(capability.size()) != plain_.ending) return std::nullopt;
        auto found = plain_.parse(std::string(path.substr(0, at)).append(gpu_ending));
        if (found) (*found)["cc"] = capability;
        return found;
    }

    [[nodiscard]] std::vector<std::string> candidates(platform run) const {
        const std::string capability = run["cc"];
        run.erase("cc");
        if (!capability.empty() && !detail::all_digits(capability)) {
            throw error("cc: expected a whole number, found " + detail::in_quotes(capability));
        }
        std::vector<std::string> names;
        for (const std::string& name : plain_.candidates(run)) {
            if (!capability.empty() && name.ends_with(gpu_ending)) {
                names.push_back(name.substr(0, name.size() - gpu_ending.size()));
                names.back().append(with_capability).append(capability).append(plain_.ending);
            }
            names.push_back(name);
        }
        return names;
    }

    [[nodiscard]] std::string new_name(platform run) const {
        run.erase("flavor");
        run.erase("cc");
        return plain_.new_name(run);
    }

private:
    static constexpr std::string_view gpu_ending = ".gpu.txt";
    static constexpr std::string_view with_capability = ".gpu.cc";

    dotted_naming plain_{.marker = std::string(rules_file)};
};

}  // namespace assay::inline ASSAY_ABI
