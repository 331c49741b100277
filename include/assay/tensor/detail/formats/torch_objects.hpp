/// Finds the tensors among the objects of a pickle that torch.save wrote, and names each by the way to it.
#pragma once

#include <assay/tensor/detail/formats/pickle.hpp>
#include <assay/tensor/detail/formats/torch_view.hpp>

#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t deepest_pickle = 200;
inline constexpr std::string_view torch_fp4_name = "torch.float4_e2m1fn_x2";

/// The type of the elements of "torch.FloatStorage" and its like.
inline std::optional<dtype> storage_type(std::string_view name) {
    if (!name.ends_with("Storage")) return std::nullopt;
    name = name.substr(0, name.size() - 7).substr(name.rfind('.') + 1);
    using enum dtype;
    constexpr std::array<std::pair<std::string_view, dtype>, 11> known{{{"Long", i64},
                                                                        {"Int", i32},
                                                                        {"Short", i16},
                                                                        {"Char", i8},
                                                                        {"Byte", u8},
                                                                        {"Untyped", u8},
                                                                        {"ComplexFloat", c64},
                                                                        {"ComplexDouble", c128},
                                                                        {"QInt8", i8},
                                                                        {"QUInt8", u8},
                                                                        {"QInt32", i32}}};
    for (const auto& [word, type] : known) {
        if (word == name) return type;
    }
    return parse_dtype(name);
}

struct torch_object {
    std::string name;
    torch_view view{};
    std::string unread{};  ///< What it is, if assay does not decode it.
};

/// The Python numbers that dicts and lists hold beside the tensors. They are not compared.
struct plain_numbers {
    static constexpr std::size_t most_names = 8;

    std::size_t count = 0;
    std::vector<std::string> names{};  ///< Of the first few.

    void add(const std::string& name) {
        if (++count <= most_names) names.push_back(name);
    }
};

class torch_objects {
public:
    torch_objects(const pickle& source, std::string file)
        : file_(std::move(file)), most_visits_(16 * source.nodes().size() + 100'000) {
        walk(source.root());
    }

    std::vector<torch_object> tensors;  ///< In the order of their containers.
    plain_numbers numbers;

private:
    using enum pickle_kind;
    using nodes = std::span<const pickle_node* const>;

    void walk(const pickle_node& node) {
        // Containers that share containers can have exponentially many ways through them.
        require_within(++visits_, most_visits_, "ways to the objects in its pickle", file_);
        if ((node.is(integer) || node.is(real)) && objects_entered_ == 0) numbers.add(name_);
        if (node.kind < sequence || std::find(way_.begin(), way_.end(), &node) != way_.end()) return;
        way_.push_back(&node);
        require_within(way_.size(), deepest_pickle, "levels of nesting", file_);
        if (node.is(persistent)) {
            add({}, "a storage without a tensor");
        } else if (node.is(call)) {
            walk_call(node);
        } else {
            walk_items(node);
        }
        way_.pop_back();
    }

    void walk_under(std::string_view key, const pickle_node& node) {
        const std::size_t before = name_.size();
        // Without these, a whole module's tensors have the names of its state_dict().
        if (objects_entered_ == 0 || !is_one_of(key, {"_modules", "_parameters", "_buffers", "_local_tensor"}))
            name_.append(name_.empty() ? "" : ".").append(key);
        walk(node);
        name_.resize(before);
    }

    /// A key that is neither a text, an integer nor a tuple of those goes by its `place`.
    static std::string key_text(const pickle_node& key, std::size_t place) {
        const auto plain = [&](const pickle_node& part) {
            return part.is(text) ? part.text : std::to_string(part.is(integer) ? part.number : std::int64_t(place));
        };
        constexpr std::size_t most_parts = 8;
        if (!key.is(sequence) || key.items.empty() || key.items.size() > most_parts) return plain(key);
        std::vector<std::string> parts;
        parts.reserve(key.items.size());
        for (const pickle_node* part : key.items) parts.push_back(plain(*part));
        return join(parts, ".");
    }

    void walk_items(const pickle_node& node) {
        for (std::size_t i = 0; i < node.items.size(); i += node.is_keyed ? 2 : 1) {
            node.is_keyed ? walk_under(key_text(*node.items[i], i / 2), *node.items[i + 1])
                          : walk_under(std::to_string(i), *node.items[i]);
        }
    }

    void walk_call(const pickle_node& node) {
        std::string_view function = node.called();
        nodes arguments = node.arguments->items;
        const pickle_node* state = node.state;
        if (function == "torch._tensor._rebuild_from_type_v2" && arguments.size() == 4) {
            function = arguments[0]->text;
            state = arguments[3];
            arguments = arguments[2]->items;
        }
        if (take(function, "torch._utils._rebuild_") && function != "wrapper_subclass") {
            if (!seen_.insert(&node).second && only_new_ != 0) return;
            add_rebuilt(function, arguments);
            walk_state(function == "parameter_with_state" && arguments.size() == 4 ? arguments[3] : state);
        } else if (function.starts_with("numpy.") &&
                   (function.ends_with("._reconstruct") || function.ends_with("._frombuffer"))) {
            add({}, "a pickled NumPy array");
        } else if (function == "collections.OrderedDict") {
            walk_items(node);
            if (arguments.size() == 1) walk_pairs(*arguments[0]);
            walk_state(state);
        } else if (!function.ends_with(".DTensorSpec") && (state == nullptr || seen_.insert(&node).second)) {
            walk_object(
                node,
                function.starts_with("torch.return_types.") ? arguments.first(arguments.empty() ? 0 : 1) : arguments,
                state);
        }
    }

    /// Python 2 saved an OrderedDict as a list of these.
    void walk_pairs(const pickle_node& list) {
        for (const pickle_node* pair : list.items)
            pair->items.size() == 2 ? walk_under(key_text(*pair->items[0], 0), *pair->items[1]) : walk(*pair);
    }

    /// A dict that is also a dataclass, as a model's output is, repeats its items in its arguments and its state.
    void walk_object(const pickle_node& node, nodes arguments, const pickle_node* state) {
        walk_items(node);
        ++objects_entered_;
        only_new_ += node.items.empty() ? 0U : 1U;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            arguments.size() == 1 ? walk(*arguments[i]) : walk_under(std::to_string(i), *arguments[i]);
        walk_state(state);
        only_new_ -= node.items.empty() ? 0U : 1U;
        --objects_entered_;
    }

    /// An object's attributes. Tensors may have them too, as Megatron's parameters have a `main_grad`.
    void walk_state(const pickle_node* state) {
        if (state == nullptr) return;
        ++objects_entered_;
        const bool has_slots = state->is(sequence) && state->items.size() == 2 && state->items[1]->is(dict) &&
                               (state->items[0]->is(none) || state->items[0]->is(dict));
        if (has_slots) {
            for (const pickle_node* part : state->items) walk(*part);
        } else {
            walk(*state);
        }
        --objects_entered_;
    }

    void add_rebuilt(std::string_view function, nodes arguments) {
        if (is_one_of(function, {"tensor", "tensor_v2", "tensor_v3"}))
            return add_view(arguments, function.ends_with('3'));
        if (!arguments.empty() && (function.starts_with("parameter") || function.starts_with("device_tensor_from")))
            return walk(*arguments[0]);
        add({}, function == "sparse_tensor" ? "a sparse tensor"
                : function == "qtensor"     ? "a tensor of torch.ao.quantization"
                : function == "meta_tensor_no_storage"
                    ? "a meta tensor without data"
                    : "an object made by " + in_quotes(concat({"_rebuild_", function})));
    }

    /// The arguments are a storage, an offset, a shape, strides, two about gradients, maybe a type, and maybe flags.
    void add_view(nodes arguments, bool has_type) {
        const bool is_sound = arguments.size() >= (has_type ? 7U : 4U) && arguments[0]->is(persistent) &&
                              arguments[0]->arguments->items.size() >= 5 && arguments[1]->is(integer) &&
                              arguments[1]->number >= 0 && arguments[2]->items.size() == arguments[3]->items.size();
        if (!is_sound) throw error({file_}, "the description of the tensor " + in_quotes(name_) + " is damaged");
        const std::vector<const pickle_node*>& id = arguments[0]->arguments->items;
        if (id.size() > 5 && !id[5]->is(none)) return add({}, "in a view of a storage, as PyTorch 0.3 wrote them");
        const std::string& type_name = (has_type ? arguments[6] : id[1])->text;
        const bool is_fp4 = type_name == torch_fp4_name;
        const std::optional<dtype> type = is_fp4     ? dtype::u8
                                          : has_type ? parse_dtype(type_name)
                                                     : storage_type(type_name);
        if (!type) return add({}, "of the type " + in_quotes(type_name));
        const auto has_flag = [&](std::string_view key) {
            const pickle_node* const flag = arguments.back()->items.size() <= 8 ? arguments.back()->find(key) : nullptr;
            return flag != nullptr && flag->number != 0;
        };
        if (has_flag("neg") && (is_exact(*type) || facts(*type).size == 1)) return add({}, "a negated view of codes");
        torch_view view{id[2]->text,
                        *type,
                        is_fp4,
                        static_cast<std::uint64_t>(arguments[1]->number),
                        pickled_extents(arguments[2], file_),
                        pickled_extents(arguments[3], file_),
                        has_flag("neg"),
                        has_flag("conj")};
        if (view.shape.size() != view.strides.size()) throw error({file_}, "a tensor's shape or place is damaged");
        add(std::move(view), {});
    }

    void add(torch_view view, std::string unread) {
        require_within(name_.size(), longest_tensor_name, "bytes in a tensor's name", file_);
        require_within(tensors.size() + 1, most_tensors_in_file, "tensors", file_);
        tensors.push_back({name_, std::move(view), std::move(unread)});
    }

    std::string file_;
    std::size_t most_visits_;
    std::size_t visits_ = 0;
    std::string name_;
    std::vector<const pickle_node*> way_;
    std::unordered_set<const pickle_node*> seen_;  // Tensors, and objects with a state, which are entered only once.
    std::size_t objects_entered_ = 0;
    std::size_t only_new_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail
