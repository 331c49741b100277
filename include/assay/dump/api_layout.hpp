/// msprobe's API-level dumps: `step{S}/rank{R}/dump.json`, with statistics, checksums, or npy files beside it in
/// dump_tensor_data. One step's folder, one rank's folder or one dump.json is also a dump. Opt-in: link assay::json.
#pragma once

#include <assay/dump/folder.hpp>
#include <assay/dump/layout.hpp>
#include <assay/io/json_reader.hpp>

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class api_lister {
public:
    explicit api_lister(std::string path) : path_(std::move(path)), folder_(path_.substr(0, path_.rfind('/') + 1)) {}

    /// A file that was cut short, as by a crash of the run, still gives the calls before the cut.
    dump_listing list() && {
        try {
            json_stream calls(text_reader(path_from_text(path_)), "data");
            while (const auto call = calls.next()) add_call(*call);
            static_cast<void>(calls.document().at("data").as_object());
        } catch (const error& problem) {
            found_.unreadable.push_back({path_.substr(folder_.size()), problem.what(), any_name});
        }
        return std::move(found_);
    }

private:
    void add_call(const json_value& call) {
        op_ = call.key;
        for (const json_value& group : call.children) {
            const bool is_input = group.key == "input_args" || group.key == "input_kwargs" || group.key == "input";
            direction_ = group.key == "output"                   ? direction::output
                         : is_input || group.key == "parameters" ? direction::input
                                                                 : direction::unknown;
            add_item(group, op_ + "." + (is_input ? "input" : group.key));
        }
    }

    /// Lists and objects nest to any depth that the JSON reader allows.
    void add_item(const json_value& item, const std::string& name) {
        const json_value* type = item.find("type");
        if ((type != nullptr && type->is(json_kind::string)) || is_tensor(item)) return add_leaf(item, name);
        for (std::size_t i = 0; i < item.children.size(); ++i) {
            const json_value& child = item.children[i];
            add_item(child, name + "." + (item.is(json_kind::array) ? std::to_string(i) : child.key));
        }
    }

    static bool is_tensor(const json_value& item) noexcept {
        const json_value* type = item.find("dtype");
        return type != nullptr && type->is(json_kind::string) && item.find("shape") != nullptr;
    }

    /// Tensors and plain numbers count; texts, slices and the like do not.
    void add_leaf(const json_value& item, const std::string& name) {
        const json_value* plain = item.find("value");
        const bool is_number = plain != nullptr && (plain->is(json_kind::number) || plain->is(json_kind::boolean));
        if (!is_tensor(item) && !is_number) return;
        dump_entry entry{.name = name, .direction = direction_, .op_length = op_.size()};
        try {
            const recorded_statistics recorded = is_tensor(item) ? tensor_record(item) : number_record(*plain);
            entry.file = data_file(item);
            entry.computed_as = recorded.type;
            entry.statistics = std::make_shared<const recorded_statistics>(recorded);
        } catch (const error& problem) {
            entry.read = [problem]() -> tensor { throw error(problem); };
        }
        found_.entries.push_back(std::move(entry));
    }

    static double figure_of(const json_value& given) {
        return given.is(json_kind::boolean) ? (given.as_boolean() ? 1 : 0) : given.as_real();
    }

    static recorded_statistics tensor_record(const json_value& item) {
        recorded_statistics made{parse_dtype(item.at("dtype").as_string())};
        for (const json_value& extent : item.at("shape").as_array()) made.shape.push_back(extent.as_integer());
        constexpr std::array keys{"Max", "Min", "Mean", "Norm"};
        for (std::size_t i = 0; i < keys.size(); ++i) {
            // A complex tensor's figures are a pair, or Python's text for one.
            const json_value* given = made.type && is_complex(*made.type) ? nullptr : item.find(keys[i]);
            if (given != nullptr) made.figures.set(main_statistics[i], figure_of(*given));
        }
        if (const json_value* checksum = item.find("md5")) made.checksums = lower_case(checksum->as_string());
        return made;
    }

    static recorded_statistics number_record(const json_value& number) {
        recorded_statistics made{number.is(json_kind::boolean) ? dtype::boolean
                                 : parse_integer(number.text)  ? dtype::i64
                                                               : dtype::f64};
        const double figure = figure_of(number);
        for (const statistic which : main_statistics)
            made.figures.set(which, which == statistic::l2norm ? std::abs(figure) : figure);
        return made;
    }

    /// Empty where there is none to read: PyTorch's .pt files are pickles, so their statistics stand in for them.
    /// "dump_data_dir" is ignored, since it is a path on the machine that made the dump.
    [[nodiscard]] std::string data_file(const json_value& item) const {
        const json_value* name = item.find("data_name");
        if (name == nullptr || !name->text.ends_with(".npy")) return {};
        if (!stays_inside(name->text)) name->reject("a file inside the dump");
        return inside(data_folder_, name->text);
    }

    [[nodiscard]] std::string find_data_folder() const {
        std::error_code absent;
        const std::string usual = folder_ + "dump_tensor_data";
        return std::filesystem::is_directory(path_from_text(usual), absent) ? usual : folder_;
    }

    std::string path_;
    std::string folder_;  // Empty, or with its slash.
    std::string data_folder_ = find_data_folder();
    dump_listing found_;
    std::string op_;
    direction direction_ = direction::unknown;
};

}  // namespace detail

/// Names are `{call}.input.{i}`, `{call}.output.{i}` and `{call}.parameters.{name}`, in the order of recording.
class api_layout {
public:
    [[nodiscard]] static bool recognises(const std::filesystem::path& root) { return !parts(root).empty(); }

    [[nodiscard]] static std::vector<dump_part> parts(const std::filesystem::path& root) {
        const std::string top = detail::path_text(root);
        std::vector<dump_part> found;
        if (!std::filesystem::is_directory(root)) {
            if (detail::ends_with_ignoring_case(top, ".json") && !is_shard_index(root)) add(found, top, {}, {});
        } else if (std::filesystem::exists(root / file_name)) {
            add(found, detail::inside(top, file_name), {}, {});
        } else {
            add_ranks(found, top, {});
        }
        return found;
    }

private:
    using number = std::optional<std::int64_t>;

    static constexpr std::string_view file_name = "dump.json";

    static bool is_shard_index(const std::filesystem::path& path) {
        constexpr std::size_t sample_size = 1 << 16;
        if (detail::ends_with_ignoring_case(detail::path_text(path), ".index.json")) return true;
        return path.filename() != file_name && detail::contains(text_reader(path).peek(sample_size), "\"weight_map\"");
    }

    static void add(std::vector<dump_part>& found, const std::string& path, number rank, number step) {
        found.push_back({rank, step, [path] { return detail::api_lister(path).list(); }, true});
    }

    /// A run on one device has a plain "rank", which is rank 0.
    static void add_ranks(std::vector<dump_part>& found, const std::string& folder, number step) {
        for (const std::string& name : detail::list_folder(folder).folders) {
            const number rank = name == "rank" ? 0 : detail::number_after("rank", name);
            const std::string path = detail::inside(detail::inside(folder, name), file_name);
            std::error_code absent;
            if (rank && std::filesystem::exists(detail::path_from_text(path), absent)) add(found, path, rank, step);
            const number inner_step = step ? std::nullopt : detail::number_after("step", name);
            if (inner_step) add_ranks(found, detail::inside(folder, name), inner_step);
        }
    }
};

}  // namespace assay::inline ASSAY_ABI
