/// Lists the tensors of one dump.json of msprobe. Opt-in: link assay::json.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/recorded/statistic_names.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/tensor/detail/formats/torch_file.hpp>

#include <array>
#include <cmath>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

class api_lister {
public:
    explicit api_lister(std::string path) : path_(std::move(path)), data_folder_(find_data_folder(path_)) {}

    /// A file that was cut short, as by a crash of the run, still gives the calls before the cut.
    dump_listing list() && {
        found_.used_files.push_back(path_);
        try {
            json_stream calls(text_reader(regular_path(path_)), "data");
            while (const auto call = calls.next()) add_call(*call);
            if (calls.document().find("data") == nullptr && dump_file_name(path_) != api_file_name)
                throw error({path_}, "it is JSON in a format that assay does not read");
            static_cast<void>(calls.document().at("data").as_object());
        } catch (const error& problem) {
            found_.problems.push_back({problem});
        }
        return std::move(found_);
    }

private:
    /// Each tensor repeats the keys above it, so long ones would let a small file fill the memory.
    static constexpr std::size_t longest_name = 1024;

    void add_call(const json_value& call) {
        for (const json_value& group : call.children) {
            const bool is_input = group.key == "input_args" || group.key == "input_kwargs";
            add_item(group, concat({call.key, ".", is_input ? "input" : std::string_view(group.key)}));
        }
    }

    /// Lists and objects nest to any depth that the JSON reader allows.
    void add_item(const json_value& item, const std::string& name) {
        if (name.size() > longest_name) {
            throw error(item.where(), "the name " + in_quotes(name) + " is longer than the limit of " +
                                          counted(longest_name, "byte"));
        }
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

    /// Tensors, plain numbers and the sizes of torch.Size count; texts, slices and the like do not.
    void add_leaf(const json_value& item, const std::string& name) {
        const json_value* plain = item.find("value");
        if (plain != nullptr && plain->is(json_kind::array) && !is_tensor(item) &&
            item.at("type").text == "torch.Size") {
            for (std::size_t i = 0; i < plain->children.size(); ++i) {
                found_.entries.push_back(
                    {.name = name + "." + std::to_string(i),
                     .statistics = std::make_shared<const recorded_statistics>(number_record(plain->children[i]))});
            }
        }
        const bool is_number = plain != nullptr && (plain->is(json_kind::number) || plain->is(json_kind::boolean));
        if (!is_tensor(item) && !is_number) return;
        dump_entry entry{.name = name};
        try {
            const recorded_statistics recorded = is_tensor(item) ? tensor_record(item) : number_record(*plain);
            entry.file = data_file(item);
            if (entry.file.ends_with(".pt"))
                entry.read = [path = entry.file] { return only_torch_tensor(byte_range::of_file(path)); };
            entry.computed_as = recorded.type;
            entry.statistics = std::make_shared<const recorded_statistics>(recorded);
        } catch (const error& problem) {
            mark_unreadable(entry, problem);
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
            const json_value* given = item.find(keys[i]);
            // A complex tensor's figures are those of its moduli. Older versions give a pair, or Python's text for one.
            const bool is_pair =
                given != nullptr && made.type && is_complex(*made.type) && !given->is(json_kind::number);
            if (given != nullptr && !is_pair) made.figures.set(main_statistics[i], figure_of(*given));
        }
        const json_value* checksum = item.find("md5");
        if (checksum != nullptr && !checksum->as_string().empty()) made.checksums = {lower_case(checksum->text)};
        return made;
    }

    static recorded_statistics number_record(const json_value& number) {
        recorded_statistics made{number.is(json_kind::boolean) ? dtype::boolean
                                 : parse_integer(number.text)  ? dtype::i64
                                                               : dtype::f64};
        const double figure = figure_of(number);
        // A double cannot tell such integers apart.
        if (made.type == dtype::i64 && std::abs(figure) >= 0x1p53) made.checksums = {number.text};
        for (const dump_statistic which : main_statistics)
            made.figures.set(which, which == dump_statistic::l2norm ? std::abs(figure) : figure);
        return made;
    }

    /// Empty where there is none to read. Statistics stand in for .pt files that were left behind.
    /// "dump_data_dir" is ignored, since it is a path on the machine that made the dump.
    std::string data_file(const json_value& item) {
        const json_value* name = item.find("data_name");
        if (name == nullptr) return {};
        const bool is_torch = name->text.ends_with(".pt");
        if (!is_torch && !name->text.ends_with(npy_ending)) return {};
        if (!stays_inside(name->text)) name->reject("a file inside the dump");
        std::string path = path_in(data_folder_, path_text(path_from_text(name->text).lexically_normal()));
        if (!is_torch || may_exist(path)) return path;
        found_.used_files.push_back(std::move(path));
        return {};
    }

    static std::string find_data_folder(const std::string& path) {
        const std::string usual = dump_folder_of(path) + "dump_tensor_data";
        return may_exist(usual) ? usual : dump_folder_of(path);
    }

    std::string path_;
    std::string data_folder_;
    dump_listing found_;
};

}  // namespace assay::inline ASSAY_ABI::detail
