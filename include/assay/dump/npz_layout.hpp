/// An npz archive as a dump, alone or in a tree. Opt-in: link assay::zip.
///
///     assay::compare_dumps("new.npz", "reference.npz", writer, {.layouts = {assay::npz_layout()}});
#pragma once

#include <assay/dump/layout.hpp>
#include <assay/tensor/npy_options.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Names are the archive's keys. docs/compare.md says how the run order is found.
class npz_layout {
public:
    ASSAY_API explicit npz_layout(const npy_options& options = {});

    [[nodiscard]] static std::vector<std::string> endings() { return {".npz"}; }
    [[nodiscard]] ASSAY_API dump_listing list(const std::filesystem::path& file) const;

    [[nodiscard]] ASSAY_API static bool recognizes(const std::filesystem::path& root);
    [[nodiscard]] std::vector<dump_part> parts(const std::filesystem::path& root) const {
        return {{.list = [self = *this, root] { return self.list(root); }}};
    }

private:
    struct shared_pool;

    npy_options options_;
    std::shared_ptr<shared_pool> pool_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES
#include <assay/dump/detail/impl/npz_layout.hpp>
#endif
