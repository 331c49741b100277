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
            if (platform found; ends_like(glob, path, found)) return found;
        }
        return std::nullopt;
    }

private:
    void add_axes(std::string_view glob) {
        if (detail::contains(glob, "**")) {
            throw error("the glob " + detail::in_quotes(glob) + " has **, but only its start is at any depth");
        }
        for (std::size_t at = 0; (at = glob.find_first_of("{}", at)) != std::string_view::npos; ++at) {
            const std::size_t end = glob.find_first_of("{}/,*?", at + 1);
            if (glob[at] != '{' || end == std::string_view::npos || end == at + 1 || glob[end] != '}') {
                throw error("the glob " + detail::in_quotes(glob) + " must have one name between { and }");
            }
            const std::string_view name = glob.substr(at + 1, end - at - 1);
            if (std::find(axes_.begin(), axes_.end(), name) == axes_.end()) axes_.emplace_back(name);
            at = end;
        }
    }

    static bool ends_like(std::string_view glob, std::string_view path, platform& found) {
        for (;;) {
            const std::size_t in_glob = glob.rfind('/') + 1;
            const std::size_t in_path = path.rfind('/') + 1;
            if (!part_matches(glob.substr(in_glob), path.substr(in_path), found)) return false;
            if (in_glob == 0 || in_path == 0) return in_glob == 0;
            glob = glob.substr(0, in_glob - 1);
            path = path.substr(0, in_path - 1);
        }
    }

    /// Each piece of fixed text goes as far right as it can, so earlier stars are greedy and nothing is tried twice.
    static bool part_matches(std::string_view glob, std::string_view text, platform& found) {
        std::string_view axis;  // That of the star after the piece, if it is kept.
        for (bool before_star = false;; before_star = true) {
            const std::size_t start = glob.find_last_of("*}") + 1;
            const std::string_view piece = glob.substr(start);
            const std::size_t least = piece.size() + (axis.empty() ? 0 : 1);
            if (text.size() < least) return false;
            std::size_t at = start == 0 && before_star ? 0 : text.size() - least;
            for (; !starts_like(piece, text.substr(at)); --at) {
                if (!before_star || at == 0) return false;
            }
            if (!axis.empty()) found[std::string(axis)] = text.substr(at + piece.size());
            if (start == 0) return at == 0;
            const std::size_t star = glob[start - 1] == '}' ? glob.rfind('{') : start - 1;
            axis = glob[star] == '{' ? glob.substr(star + 1, start - star - 2) : std::string_view();
            glob = glob.substr(0, star);
            text = text.substr(0, at);
        }
    }

    static bool starts_like(std::string_view piece, std::string_view text) noexcept {
        return std::equal(piece.begin(), piece.end(), text.begin(),
                          [](char a, char b) { return a == '?' || detail::to_lower(a) == detail::to_lower(b); });
    }

    std::vector<std::string> globs_;
    std::vector<std::string> axes_;
};

}  // namespace assay::inline ASSAY_ABI
