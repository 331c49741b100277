/// Reads a pickle as data. A call is kept as a record of its name and arguments: nothing is looked up, and nothing
/// runs.
#pragma once

#include <assay/tensor/detail/formats/named_tensor.hpp>
#include <assay/tensor/detail/source/byte_range.hpp>

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t most_pickle_nodes = 2'000'000;
inline constexpr std::size_t most_pickle_opcodes = 8'000'000;

enum class pickle_kind { none, integer, real, text, bytes, global, sequence, dict, call, persistent };

/// Nodes may be shared, and may hold themselves.
struct pickle_node {
    pickle_kind kind = pickle_kind::none;
    bool is_keyed = false;    ///< `items` are keys and values in turn.
    std::int64_t number = 0;  ///< Of an integer or a bool.
    std::string text{};       ///< Cut just past the longest name. Of a global, "module.name".
    std::vector<const pickle_node*> items{};
    const pickle_node* callee = nullptr;
    const pickle_node* arguments = nullptr;  ///< Of a call, a sequence; of a persistent object, its id.
    const pickle_node* state = nullptr;

    [[nodiscard]] bool is(pickle_kind wanted) const noexcept { return kind == wanted; }

    /// What a call calls; empty for anything else.
    [[nodiscard]] std::string_view called() const noexcept {
        return callee != nullptr && callee->is(pickle_kind::global) ? std::string_view(callee->text) : "";
    }

    /// The value of a dict's key or of an object's attribute; null if it is absent or None.
    [[nodiscard]] const pickle_node* find(std::string_view key) const noexcept {
        const pickle_node& members = state != nullptr && !is_keyed ? *state : *this;
        for (std::size_t i = 0; members.is_keyed && i < members.items.size(); i += 2) {
            const pickle_node* const value = members.items[i + 1];
            if (members.items[i]->text == key) return value->is(pickle_kind::none) ? nullptr : value;
        }
        return nullptr;
    }
};

/// The binary protocols, 2 to 5, without out-of-band buffers and extension codes.
class pickle {
public:
    /// Reads one pickle, and leaves the cursor after it.
    explicit pickle(byte_cursor& input) : name_(input.range().name()) {
        for (std::size_t opcodes = 1;; ++opcodes) {
            require_within(opcodes, most_pickle_opcodes, "opcodes in its pickle", name_);
            at_ = input.position();
            const auto opcode = static_cast<unsigned char>(input.take(1)[0]);
            if (opcode == '.') break;
            if (!push_scalar(opcode, input) && !build_container(opcode) && !build_object(opcode, input) &&
                !keep_books(opcode, input))
                damaged("the opcode " + std::to_string(opcode) + " is not one that torch.save writes");
        }
        root_ = pop();
    }
    pickle(const pickle&) = delete;
    pickle& operator=(const pickle&) = delete;

    [[nodiscard]] const pickle_node& root() const noexcept { return *root_; }
    [[nodiscard]] const std::deque<pickle_node>& nodes() const noexcept { return nodes_; }

private:
    using enum pickle_kind;
    static constexpr std::size_t longest_text = longest_tensor_name + 1;

    [[noreturn]] void damaged(const std::string& problem) const {
        throw error({name_}, concat({"its pickle is damaged at byte ", count_text(at_), ": ", problem}));
    }

    pickle_node& push(pickle_kind kind) {
        require_within(nodes_.size() + 1, most_pickle_nodes, "objects in its pickle", name_);
        return *stack_.emplace_back(&nodes_.emplace_back(pickle_node{kind, kind == dict}));
    }

    [[nodiscard]] std::size_t above_mark() const noexcept {
        return stack_.size() - (marks_.empty() ? 0 : marks_.back());
    }

    [[nodiscard]] pickle_node* top() const {
        if (above_mark() == 0) damaged("the stack is empty");
        return stack_.back();
    }

    pickle_node* pop() {
        pickle_node* const popped = top();
        stack_.pop_back();
        return popped;
    }

    std::vector<const pickle_node*> pop(std::size_t count) {
        if (count > above_mark()) damaged("the stack is empty");
        std::vector<const pickle_node*> popped(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return popped;
    }

    std::vector<const pickle_node*> pop_to_mark() {
        if (marks_.empty()) damaged("there is no mark");
        std::vector<const pickle_node*> popped = pop(above_mark());
        marks_.pop_back();
        return popped;
    }

    /// One that does not fit 64 bits counts as a real, whose value is not kept.
    void push_signed(byte_cursor& input, std::uint64_t size) {
        pickle_node& made = push(size > 8 ? real : integer);
        if (size == 0 || size > 8) return input.skip(size);
        const std::uint64_t unused = 64 - 8 * size;
        made.number = static_cast<std::int64_t>(input.number(static_cast<std::size_t>(size)) << unused) >> unused;
    }

    bool push_scalar(unsigned char opcode, byte_cursor& input) {
        const auto push_counted = [&](pickle_kind kind, std::size_t count_size) {
            push(kind).text = input.text(input.number(count_size), kind == text ? longest_text : 0);
        };
        // clang-format off
        switch (opcode) {
            case 'N': push(none); break;
            case 0x88: push(integer).number = 1; break;
            case 0x89: push(integer); break;
            case 'K': push(integer).number = static_cast<std::int64_t>(input.number(1)); break;
            case 'M': push(integer).number = static_cast<std::int64_t>(input.number(2)); break;
            case 'J': push_signed(input, 4); break;
            case 0x8A: push_signed(input, input.number(1)); break;
            case 0x8B: push_signed(input, input.number(4)); break;
            case 'G': push(real); input.skip(8); break;
            case 'U': case 0x8C: push_counted(text, 1); break;
            case 'T': case 'X': push_counted(text, 4); break;
            case 0x8D: push_counted(text, 8); break;
            case 'C': push_counted(bytes, 1); break;
            case 'B': push_counted(bytes, 4); break;
            case 0x8E: case 0x96: push_counted(bytes, 8); break;
            default: return false;
        }
        // clang-format on
        return true;
    }

    void add_items(const std::vector<const pickle_node*>& items, bool keyed) {
        pickle_node& target = *top();
        if (target.is(call) && target.items.empty()) target.is_keyed = keyed;
        if (target.kind < sequence || target.kind > call || target.is_keyed != keyed ||
            (keyed && items.size() % 2 != 0))
            damaged("items are added to something that cannot hold them");
        target.items.insert(target.items.end(), items.begin(), items.end());
    }

    bool build_container(unsigned char opcode) {
        const auto push_sequence = [&](std::vector<const pickle_node*> items) {
            push(sequence).items = std::move(items);
        };
        // clang-format off
        switch (opcode) {
            case ')': case ']': case 0x8F: push(sequence); break;
            case '}': push(dict); break;
            case 't': case 0x91: push_sequence(pop_to_mark()); break;
            case 0x85: case 0x86: case 0x87: push_sequence(pop(opcode - 0x84U)); break;
            case 'a': add_items(pop(1), false); break;
            case 'e': case 0x90: add_items(pop_to_mark(), false); break;
            case 's': add_items(pop(2), true); break;
            case 'u': add_items(pop_to_mark(), true); break;
            default: return false;
        }
        // clang-format on
        return true;
    }

    std::string take_line(byte_cursor& input) const {
        const std::string_view ahead = input.peek(longest_text);
        const std::size_t end = ahead.find('\n');
        if (end == std::string_view::npos && ahead.size() == longest_text) damaged("a name does not end");
        std::string line(ahead.substr(0, end));
        input.skip(line.size() + 1);
        return line;
    }

    void push_global(const std::string& module, const std::string& name) {
        constexpr std::size_t longest_kept = 64;  // More than any name that means something here.
        push(global).text = concat({module, ".", name}).substr(0, longest_kept);
    }

    void push_call(const std::vector<const pickle_node*>& parts) {
        if (!parts[1]->is(sequence)) damaged("a call's arguments are no tuple");
        pickle_node& made = push(call);
        made.callee = parts[0];
        made.arguments = parts[1];
    }

    bool build_object(unsigned char opcode, byte_cursor& input) {
        if (opcode == 'c') {
            const std::string module = take_line(input);
            push_global(module, take_line(input));
        } else if (opcode == 0x93) {
            const std::vector<const pickle_node*> names = pop(2);
            push_global(names[0]->text, names[1]->text);
        } else if (opcode == 'R' || opcode == 0x81 || opcode == 0x92) {
            push_call(pop(opcode == 0x92 ? 3 : 2));
        } else if (opcode == 'b') {
            const pickle_node* const state = pop();
            top()->state = state;
        } else if (opcode == 'Q') {
            const pickle_node* const id = pop();
            push(persistent).arguments = id;
        } else {
            return false;
        }
        return true;
    }

    /// Picklers number the memo in order, from 0 or 1.
    void remember(std::uint64_t index) {
        if (index > memo_.size() + 1) damaged("the memo is not numbered in order");
        if (index >= memo_.size()) memo_.resize(static_cast<std::size_t>(index) + 1);
        memo_[static_cast<std::size_t>(index)] = top();
    }

    void recall(std::uint64_t index) {
        if (index >= memo_.size() || memo_[static_cast<std::size_t>(index)] == nullptr)
            damaged("it refers to an object that it has not made");
        stack_.push_back(memo_[static_cast<std::size_t>(index)]);
    }

    bool keep_books(unsigned char opcode, byte_cursor& input) {
        switch (opcode) {
            case 0x80: input.skip(1); break;
            case 0x95: input.skip(8); break;
            case '(': marks_.push_back(stack_.size()); break;
            case '0': pop(); break;
            case '1': pop_to_mark(); break;
            case 'q': remember(input.number(1)); break;
            case 'r': remember(input.number(4)); break;
            case 0x94: remember(memo_.size()); break;
            case 'h': recall(input.number(1)); break;
            case 'j': recall(input.number(4)); break;
            default: return false;
        }
        return true;
    }

    std::string name_;
    std::uint64_t at_ = 0;
    std::deque<pickle_node> nodes_;
    std::vector<pickle_node*> stack_;
    std::vector<pickle_node*> memo_;
    std::vector<std::size_t> marks_;
    const pickle_node* root_ = nullptr;
};

/// The integers of a tuple, or of the one that a torch.Size is made of. Throws on anything else.
inline extents pickled_extents(const pickle_node* given, const std::string& file) {
    if (given != nullptr && given->is(pickle_kind::call) && given->arguments->items.size() == 1)
        given = given->arguments->items[0];
    const auto is_count = [](const pickle_node* each) { return each->is(pickle_kind::integer) && each->number >= 0; };
    if (given != nullptr) require_within(given->items.size(), most_axes, "axes in a tensor", file);
    if (given == nullptr || !given->is(pickle_kind::sequence) ||
        !std::all_of(given->items.begin(), given->items.end(), is_count))
        throw error({file}, "a tensor's shape or place is damaged");
    extents numbers;
    for (const pickle_node* each : given->items) numbers.push_back(each->number);
    return numbers;
}

}  // namespace assay::inline ASSAY_ABI::detail
