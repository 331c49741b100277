/// The layout concepts: how a path on disk becomes named tensors. One is for a whole dump, and one for a kind of file.
///
///     struct my_layout {
///         bool recognizes(const std::filesystem::path& root) const { return exists(root / "manifest.txt"); }
///         std::vector<assay::dump_part> parts(const std::filesystem::path& root) const;
///     };
///     struct my_format {
///         std::vector<std::string> endings() const { return {".mat"}; }
///         assay::dump_listing list(const std::filesystem::path& file) const;
///     };
#pragma once

#include <assay/core/error.hpp>
#include <assay/core/report.hpp>
#include <assay/dump/recorded.hpp>
#include <assay/tensor/tensor.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

namespace detail {
struct original_form;
}  // namespace detail

/// Where in the program a tensor was made.
struct tensor_origin {
    std::string source{};  ///< "model.py:12"
    std::string hint{};    ///< Where the fault lies if this tensor is the first to differ, unless that is its own op.
    std::vector<tag> attributes{};  ///< What was stored with it, such as a piece's placement.
};

/// One tensor of a dump. Name it `{op}.input.{slot}` or `{op}.output.{slot}` to have error traced across ops.
struct dump_entry {
    std::string name{};  ///< Pairs it with the other dump's tensor. Equal names pair by their order.
    std::string file{};
    std::function<tensor()> read{};  ///< Without it, `file` is an npy file. Any thread may call it, and more than once.
    std::string site{};              ///< Tells equal names apart, if the two dumps agree on it: task and stream.
    std::optional<dtype> computed_as{};  ///< The type that it had before it was widened for saving.
    bool shapeless = false;              ///< Its shape was not saved, so it takes its partner's if the sizes agree.

    /// What the dump records of it. They are compared unless both sides have a `file` or `read`.
    std::shared_ptr<const recorded_statistics> statistics{};
    bool optional = false;  ///< Without a partner it is "not compared", which does not fail the run by itself.
    std::shared_ptr<const tensor_origin> origin{};
    bool typeless = false;  ///< It is read as bytes, which take their partner's type and shape.
    std::shared_ptr<const detail::original_form> original{};  ///< What it was before its model was converted.
};

/// Something that could not even be listed. It becomes one error row.
struct dump_problem {
    error cause;
    /// Tensors whose names start with one of these are not also reported missing. The default, "", starts them all.
    std::vector<std::string> may_hold = std::vector<std::string>(1);
};

struct dump_listing {
    std::vector<dump_entry> entries{};  ///< In run order.
    std::vector<dump_problem> problems{};
    bool order_is_guess = false;            ///< The dump does not say in which order the tensors were computed.
    std::vector<std::string> used_files{};  ///< Those that were read and are no entry's `file`, such as an index.
    std::size_t other_files = 0;            ///< How many plainly hold no tensor, such as logs.
    std::vector<std::string> warnings{};    ///< For the summary, such as what the dumper could not see.
};

/// The tensors of one rank and step. They are listed only when their turn comes.
struct dump_part {
    std::optional<std::int64_t> rank{};
    std::optional<std::int64_t> step{};
    std::function<dump_listing()> list{};  ///< An assay::error from it becomes one error row.
    bool has_statistics = false;           ///< Some entries may have them, so the report needs their columns.
    /// The files and folders that it lists. If a layout's parts name any, compare_dumps() itself accounts for each file
    /// under the root that no listing has used. If they name none, the layout answers for the whole root.
    std::vector<std::string> claims{};
    bool has_origins = false;       ///< Some entries may have one, so the report needs the column "source".
    bool counts_from_zero = false;  ///< If it has no rank or no step, that is 0 against a run that has them.
    bool has_fingerprints = false;  ///< Some entries may be read from one, so only auto_rule can judge them.
};

/// A run to compare or to fingerprint.
struct dump_run {
    std::filesystem::path path{};
    std::optional<std::vector<dump_part>> parts{};  ///< For tensors that are in no file. `path` is then only a name.
};

template <class Layout>
concept dump_layout = std::copyable<Layout> && requires(const Layout layout, const std::filesystem::path& root) {
    { layout.recognizes(root) } -> std::convertible_to<bool>;
    { layout.parts(root) } -> std::same_as<std::vector<dump_part>>;
};

/// Reads the files that have one of its endings, in any letter case, alone or anywhere in a tree. A file is like a
/// folder of its entries; one entry without a name is named like an npy file. Files that the entries name, as an index
/// names its shards, are not read again on their own.
template <class Layout>
concept file_layout = std::copyable<Layout> && requires(const Layout layout, const std::filesystem::path& file) {
    { layout.endings() } -> std::convertible_to<std::vector<std::string>>;
    { layout.list(file) } -> std::same_as<dump_listing>;
};

/// Any layout, of either kind.
class any_layout {
public:
    template <class Layout>
        requires(!std::same_as<Layout, any_layout> && (dump_layout<Layout> || file_layout<Layout>))
    any_layout(Layout layout) {
        if constexpr (file_layout<Layout>) endings_ = layout.endings();
        if constexpr (dump_layout<Layout>) {
            recognizes_ = [layout](const std::filesystem::path& root) { return layout.recognizes(root); };
            parts_ = [layout](const std::filesystem::path& root) { return layout.parts(root); };
        } else {
            parts_ = [layout](const std::filesystem::path& file) {
                return std::vector<dump_part>{{.list = [layout, file] { return layout.list(file); }}};
            };
        }
    }

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, any_layout> && !dump_layout<Other> && !file_layout<Other>)
    any_layout(const Other&) = delete;  // The type satisfies neither of the concepts dump_layout and file_layout.

    [[nodiscard]] ASSAY_API bool recognizes(const std::filesystem::path& root) const;
    [[nodiscard]] std::vector<dump_part> parts(const std::filesystem::path& root) const { return parts_(root); }
    [[nodiscard]] const std::vector<std::string>& endings() const noexcept { return endings_; }

private:
    std::vector<std::string> endings_;
    std::function<bool(const std::filesystem::path&)> recognizes_;
    std::function<std::vector<dump_part>(const std::filesystem::path&)> parts_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/layout.hpp>
#endif
