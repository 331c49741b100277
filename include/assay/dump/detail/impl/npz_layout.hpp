/// The bodies of dump/npz_layout.hpp. Opt-in: link assay::zip.
#pragma once

#include <assay/dump/detail/layouts/dump_files.hpp>
#include <assay/dump/detail/layouts/run_order.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/tensor/detail/formats/npz_archive.hpp>

#include <mutex>

namespace assay::inline ASSAY_ABI {

/// Archives share their descriptors only while their tensors live: a later run must open the files afresh.
struct npz_layout::shared_pool {
    std::mutex mutex;
    std::weak_ptr<detail::zip_pool> current;

    std::shared_ptr<detail::zip_pool> join() {
        const std::lock_guard lock(mutex);
        std::shared_ptr<detail::zip_pool> pool = current.lock();
        if (!pool) current = pool = std::make_shared<detail::zip_pool>();
        return pool;
    }
};

ASSAY_API npz_layout::npz_layout(const npy_options& options)
    : options_(options), pool_(std::make_shared<shared_pool>()) {}

ASSAY_API bool npz_layout::recognizes(const std::filesystem::path& root) {
    return detail::ends_with_ignoring_case(detail::path_text(root), detail::npz_ending) &&
           !detail::is_folder(detail::entry_kind_of(root));
}

ASSAY_API dump_listing npz_layout::list(const std::filesystem::path& file) const {
    const std::string path = detail::path_text(file);
    const auto archive =
        std::make_shared<const detail::npz_archive>(detail::regular_path(path), options_, pool_->join());
    dump_listing found;
    const std::vector<std::string> written = archive->names_as_written();
    for (const std::string& key : written.empty() ? archive->names() : written)
        found.entries.push_back({key, path, [archive, key] { return archive->read(key); }});
    return detail::in_run_order(std::move(found), !written.empty());
}

}  // namespace assay::inline ASSAY_ABI
