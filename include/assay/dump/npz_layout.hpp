/// An npz archive as a dump, alone or in a tree. Opt-in: link assay::zip.
///
///     assay::compare_dumps("new.npz", "reference.npz", writer, {.layouts = {assay::npz_layout()}});
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/layout.hpp>
#include <assay/tensor/detail/formats/npz_archive.hpp>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Names are the archive's keys, in natural order.
class npz_layout {
public:
    explicit npz_layout(const npy_options& options = {}) : options_(options) {}

    [[nodiscard]] static bool recognizes(const std::filesystem::path& root) {
        return detail::ends_with_ignoring_case(detail::path_text(root), detail::npz_ending) &&
               !detail::is_folder(detail::entry_kind_of(root));
    }

    [[nodiscard]] std::vector<dump_part> parts(const std::filesystem::path& root) const {
        return {{.list = [self = *this, path = detail::path_text(root)] { return self.list(path); }}};
    }

private:
    /// Archives share their descriptors only while their tensors live: a later run must open the files afresh.
    struct shared_pool {
        std::mutex mutex;
        std::weak_ptr<detail::zip_pool> current;

        std::shared_ptr<detail::zip_pool> join() {
            const std::lock_guard lock(mutex);
            std::shared_ptr<detail::zip_pool> pool = current.lock();
            if (!pool) current = pool = std::make_shared<detail::zip_pool>();
            return pool;
        }
    };

    [[nodiscard]] dump_listing list(const std::string& path) const {
        const auto archive =
            std::make_shared<const detail::npz_archive>(detail::regular_path(path), options_, pool_->join());
        dump_listing found;
        for (const std::string& key : archive->names())
            found.entries.push_back({key, path, [archive, key] { return archive->read(key); }});
        return detail::in_natural_order(std::move(found));
    }

    npy_options options_;
    std::shared_ptr<shared_pool> pool_ = std::make_shared<shared_pool>();
};

}  // namespace assay::inline ASSAY_ABI
