/// Finds logs by the shape of their paths, for trees that follow no baseline scheme. Standard library only.
///
///     assay::find_logs("runs", assay::glob_naming({"{model}/seed{seed}/*.log"}));
///
/// `*` is any text and `?` one byte, both within one part of a path; `{axis}` is a `*` that is kept. A glob describes
/// the end of a path, at any depth, and ignores letter case.
#pragma once

#include <assay/baseline/naming.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class glob_naming {
public:
    /// With no globs, it takes the usual endings of logs.
    explicit glob_naming(std::vector<std::string> globs = {}) : globs_(std::move(globs)) {
        if (globs_.empty()) globs_ = {"*.log", "*.out", "*.txt"};
        for (std::string& glob : globs_) {
            if (glob.starts_with("**/")) glob.erase(0, 3);
            add_axes(glob);
        }
    }

    [[nodiscard]] std::vector<std::string> axis_names() const { return axes_; }
    [[nodiscard]] bool marks_test(std::string_view path) const { return parse(path).has_value(); }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        for (const std::string& glob : globs_) {
            std::string_view tail = path;
            auto surplus = std::count(path.begin(), path.end(), '/') - std::count(glob.begin(), glob.end(), '/');
            for (; surplus > 0; --surplus) tail.remove_prefix(tail.find('/') + 1);
            if (platform found; matches(glob, tail, found)) return found;
        }
        return std::nullopt;
    }

private:
    void add_axes(std::string_view glob) {
        for (std::size_t at = glob.find('{'); at != std::string_view::npos; at = glob.find('{', at + 1)) {
            const std::size_t end = glob.find_first_of("{}/,*?", at + 1);
            if (end == std::string_view::npos || end == at + 1 || glob[end] != '}') {
                throw error("the glob " + detail::in_quotes(glob) + " must have one name between { and }");
            }
            const std::string_view name = glob.substr(at + 1, end - at - 1);
            if (std::find(axes_.begin(), axes_.end(), name) == axes_.end()) axes_.emplace_back(name);
        }
    }

    static bool matches(std::string_view glob, std::string_view text, platform& found) {
        for (; !glob.empty() && glob[0] != '*' && glob[0] != '{'; glob.remove_prefix(1), text.remove_prefix(1)) {
            if (text.empty()) return false;
            if (glob[0] == '?' ? text[0] == '/' : detail::to_lower(glob[0]) != detail::to_lower(text[0])) return false;
        }
        if (glob.empty()) return text.empty();
        const bool kept = glob[0] == '{';
        const std::size_t after = kept ? glob.find('}') + 1 : 1;
        for (std::size_t size = text.substr(0, text.find('/')).size() + 1; size-- > (kept ? 1U : 0U);) {
            if (!matches(glob.substr(after), text.substr(size), found)) continue;
            if (kept) found[std::string(glob.substr(1, after - 2))] = text.substr(0, size);
            return true;
        }
        return false;
    }

    std::vector<std::string> globs_;
    std::vector<std::string> axes_;
};

}  // namespace assay::inline ASSAY_ABI
