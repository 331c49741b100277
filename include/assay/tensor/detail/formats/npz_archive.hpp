/// The arrays of an npz archive, by name. Opt-in: link assay::zip.
#pragma once

#include <assay/tensor/detail/formats/npy_data.hpp>
#include <assay/tensor/detail/formats/zip_directory.hpp>
#include <assay/tensor/detail/source/zip_source.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class npz_archive {
public:
    /// Reads the archive's directory. Archives that share a `pool` share its few descriptors.
    npz_archive(const std::filesystem::path& path, const npy_options& options, std::shared_ptr<zip_pool> pool)
        : name_(path_text(path)), file_(byte_range::of_file(name_)), options_(options), pool_(std::move(pool)) {
        require_zip(file::open(path));
        std::unique_ptr<zip_archive> archive = pool_->borrow(name_);
        for (const zip_member& member : archive->members()) {
            if (member.name.ends_with('/') || member.name.starts_with("__MACOSX/")) continue;
            // Of two members with one name the later counts, as it does in NumPy.
            members_[member.name.substr(0, member.name.size() - (is_array(member) ? ending.size() : 0))] = member;
        }
        pool_->give_back(std::move(archive));
        refuse_bomb(file_.size());
        find_members();
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> all;
        all.reserve(members_.size());
        for (const auto& named : members_) all.push_back(named.first);
        return all;
    }

    /// Empty if they were written in the order of their names, which suggests that the writer sorted them.
    [[nodiscard]] std::vector<std::string> names_as_written() const {
        std::vector<std::string> all = names();
        const auto earlier = [&](const std::string& a, const std::string& b) {
            return members_.at(a).index < members_.at(b).index;
        };
        if (std::is_sorted(all.begin(), all.end(), earlier)) return {};
        std::sort(all.begin(), all.end(), earlier);
        return all;
    }

    [[nodiscard]] tensor read(std::string_view name) const {
        const auto found = members_.find(name);
        if (found == members_.end()) throw error({name_}, "it has no array " + in_quotes(name));
        const zip_member& member = found->second;
        const std::string place = name_ + "[" + member.name + "]";
        const zip_entry* const entry = is_array(member) ? entry_of(member) : nullptr;
        if (entry != nullptr && entry->is_stored && member.size > read_whole)
            return npy_in(stored_member(file_, *entry, true), place, options_);
        zip_cursor cursor(pool_, name_, member, deflated_place(entry));
        const auto head = std::make_shared<std::string>();
        const auto read_up_to = [&](std::uint64_t wanted) {
            const std::size_t had = head->size();
            const auto size = static_cast<std::size_t>((std::min)(wanted, member.size));
            if (size <= had) return;
            head->resize(size);
            cursor.read(had, head->data() + had, size - had);
        };
        constexpr std::uint64_t preamble_size = 12;
        read_up_to(member.size <= read_whole ? member.size : preamble_size);
        if (!is_array(member) && !head->starts_with(npy_magic)) {
            throw unsupported_array({place}, "not an array");
        }
        read_up_to(npy_preamble(*head, place).data_start);
        return tensor_from_npy(*head, member.size, place, options_,
                               [&](std::size_t start, std::size_t size) -> shared_source {
                                   if (head->size() >= member.size)
                                       return std::make_shared<memory_source>(head->data() + start, size, head);
                                   cursor.rewind();
                                   return std::make_shared<zip_source>(std::move(cursor), start, size);
                               });
    }

private:
    static constexpr std::string_view ending = ".npy";
    static constexpr std::uint64_t read_whole = 1 << 16;

    /// For reading in place, by any number of threads.
    void find_members() try { entries_ = read_zip_directory(file_.opened()); } catch (const error&) {
        entries_.clear();  // libzip has accepted the archive, so it reads them.
    }

    [[nodiscard]] const zip_entry* entry_of(const zip_member& member) const noexcept {
        const zip_entry* entry = member.index < entries_.size() ? &entries_[member.index] : nullptr;
        return entry != nullptr && entry->name == member.name && entry->size == member.size ? entry : nullptr;
    }

    /// Finding it is not worth while for a small member.
    [[nodiscard]] std::optional<deflated_member> deflated_place(const zip_entry* entry) const {
        if (entry == nullptr || !entry->is_deflated || entry->size <= read_whole) return std::nullopt;
        return deflated_member{member_bytes(file_, *entry), entry->name, entry->size, entry->crc};
    }

    static bool is_array(const zip_member& member) noexcept { return member.name.ends_with(ending); }

    void require_zip(const file& source) const {
        std::string head(32, '\0');
        head.resize(source.read(head.data(), head.size()));
        if (head.size() >= 2 && !head.starts_with("PK")) throw error({name_}, "it is " + unread_format_text("", head));
    }

    /// Deflate cannot pass 1,032 to 1. More takes members that overlap, or a method that NumPy never writes.
    void refuse_bomb(std::uint64_t archive_size) const {
        constexpr double most_inflation = 1100;
        double inflated = 0;
        for (const auto& named : members_) inflated += static_cast<double>(named.second.size);
        if (inflated <= most_inflation * static_cast<double>(archive_size)) return;
        throw error({name_}, "its members inflate to more than the limit of 1,100 times the archive's size");
    }

    std::string name_;
    byte_range file_;
    std::vector<zip_entry> entries_;  // In the archive's order.
    npy_options options_;
    std::shared_ptr<zip_pool> pool_;
    std::map<std::string, zip_member, std::less<>> members_;
};

}  // namespace assay::inline ASSAY_ABI::detail
