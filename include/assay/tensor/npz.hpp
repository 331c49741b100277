/// Reads NumPy's npz archives, stored or deflated, of any size in bounded memory. Opt-in: link assay::zip.
///
///     const assay::npz_file outputs("outputs.npz");
///     assay::compare(outputs.read("logits"), assay::read_npy("logits.npy"));
#pragma once

#include <assay/tensor/npy.hpp>
#include <assay/tensor/zip_chunks.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Any thread may read from it, and its tensors outlive it.
class npz_file {
public:
    /// Reads the archive's directory. `pool` is for assay's own use.
    explicit npz_file(const std::filesystem::path& path, const npy_options& options = {},
                      std::shared_ptr<detail::zip_pool> pool = std::make_shared<detail::zip_pool>())
        : name_(detail::path_text(path)), options_(options), pool_(std::move(pool)) {
        std::unique_ptr<detail::zip_archive> archive = pool_->borrow(name_);
        for (const detail::zip_member& member : archive->members()) {
            if (member.name.ends_with('/') || member.name.starts_with("__MACOSX/")) continue;
            // Of two members with one name the later counts, as it does in NumPy.
            members_[member.name.substr(0, member.name.size() - (is_array(member) ? ending.size() : 0))] = member;
        }
        pool_->give_back(std::move(archive));
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> all;
        all.reserve(members_.size());
        for (const auto& named : members_) all.push_back(named.first);
        return all;
    }

    /// Throws on anything but a sound array of numbers. A large member's CRC is checked when its end is read.
    [[nodiscard]] tensor read(std::string_view name) const {
        const auto found = members_.find(name);
        if (found == members_.end()) throw error({name_}, "it has no array " + detail::in_quotes(name));
        const detail::zip_member& member = found->second;
        const std::string place = name_ + "[" + member.name + "]";
        detail::zip_cursor cursor(pool_, name_, member);
        const auto head = std::make_shared<std::string>();
        const auto read_up_to = [&](std::uint64_t wanted) {
            const std::size_t had = head->size();
            const auto size = static_cast<std::size_t>((std::min)(wanted, member.size));
            if (size <= had) return;
            head->resize(size);
            cursor.read(had, head->data() + had, size - had);
        };
        constexpr std::uint64_t read_whole = 1 << 20;
        constexpr std::uint64_t preamble_size = 12;
        read_up_to(member.size <= read_whole ? member.size : preamble_size);
        if (!is_array(member) && !head->starts_with(detail::npy_magic)) {
            throw detail::unsupported_array({place}, "not an array");
        }
        read_up_to(detail::npy_preamble(*head, place).data_start);
        return detail::tensor_from_npy(*head, member.size, place, options_,
                                       [&](std::size_t start) -> detail::shared_chunks {
                                           if (head->size() < member.size)
                                               return std::make_shared<detail::zip_chunks>(std::move(cursor), start);
                                           return std::make_shared<detail::memory_chunks>(head->data() + start, head);
                                       });
    }

private:
    static constexpr std::string_view ending = ".npy";

    static bool is_array(const detail::zip_member& member) noexcept { return member.name.ends_with(ending); }

    std::string name_;
    npy_options options_;
    std::shared_ptr<detail::zip_pool> pool_;
    std::map<std::string, detail::zip_member, std::less<>> members_;
};

}  // namespace assay::inline ASSAY_ABI
