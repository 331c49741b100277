/// The bodies of dump/msprobe_input.hpp. Opt-in: link assay::json.
#pragma once

#include <assay/dump/msprobe_input.hpp>
#include <assay/io/detail/json/json_reader.hpp>

#include <string_view>

namespace assay::inline ASSAY_ABI {

ASSAY_API msprobe_input read_msprobe_input(const std::filesystem::path& path) {
    const detail::json_value root = detail::read_json(text_reader(path));
    const auto dump_at = [&](std::string_view key) {
        const detail::json_value& given = root.at(key);
        if (given.as_string().empty() || given.text.find('\0') != std::string::npos) given.reject("the path of a dump");
        return detail::path_from_text(given.text);
    };
    const auto numbers_at = [&](std::string_view key) {
        std::vector<std::int64_t> numbers;
        const detail::json_value* given = root.find(key);
        if (given == nullptr) return numbers;
        for (const detail::json_value& each : given->as_array()) numbers.push_back(each.as_integer<std::uint32_t>());
        return numbers;
    };
    return {dump_at("npu_path"), dump_at("bench_path"), numbers_at("rank_id"), numbers_at("step_id")};
}

}  // namespace assay::inline ASSAY_ABI
