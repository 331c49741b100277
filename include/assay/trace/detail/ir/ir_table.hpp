/// The entries that an IR defines in one place and refers to in another: aliases, metadata, frames, files.
#pragma once

#include <assay/io/text_reader.hpp>

#include <cstdint>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::trace {

/// std::hash leaves a number as it is, so ids at even steps could all share a bucket. Neighbors still stay close.
struct ir_key_hash {
    std::size_t operator()(std::size_t id) const noexcept {
        const std::uint64_t mixed = (id >> 10U) * std::uint64_t{0x9E37'79B9'7F4A'7C15};
        return id + static_cast<std::uint32_t>(mixed >> 32U);
    }
    std::size_t operator()(const std::string& name) const { return std::hash<std::string>()(name); }
};

template <class Key, class Entry>
class ir_table {
public:
    /// Messages call an entry `label` and its key: "#loc7", "frame 7".
    ir_table(const text_reader& ir, std::string label) : ir_(&ir), label_(std::move(label)) {}

    void define(const Key& key, const Entry& entry) {
        const auto [known, added] = entries_.try_emplace(key, entry);
        if (added || known->second == entry) return;
        throw error(ir_->where(), called(key) + " is defined a second time: give one module at a time");
    }

    [[nodiscard]] Entry* find(const Key& key) {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : &found->second;
    }

    Entry& at(const Key& key) {
        if (Entry* found = find(key)) return *found;
        throw error({ir_->name()}, called(key) + " is used but never defined: is the dump cut short?");
    }

    void use(const Key& key) {
        if (used_.insert(key).second) unvisited_.push_back(key);
    }

    /// Visits each used entry once. The visitor may use() others, so cycles and long chains cost no stack.
    template <class Visitor>
    void visit_used(Visitor visit) {
        while (!unvisited_.empty()) {
            const Entry& next = at(unvisited_.back());
            unvisited_.pop_back();
            visit(next);
        }
    }

    [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

private:
    [[nodiscard]] std::string called(const Key& key) const {
        if constexpr (std::is_integral_v<Key>) {
            return label_ + std::to_string(key);
        } else {
            return label_ + key;
        }
    }

    const text_reader* ir_;
    std::string label_;
    std::unordered_map<Key, Entry, ir_key_hash> entries_;
    std::unordered_set<Key, ir_key_hash> used_;
    std::vector<Key> unvisited_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trace
