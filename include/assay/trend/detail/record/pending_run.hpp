/// Adds a run to a history's file all at once, or not at all. POSIX only.
#pragma once

#include <assay/io/detail/files/file_lock.hpp>
#include <assay/io/detail/files/replacement.hpp>
#include <assay/trend/detail/record/history_append.hpp>

#include <filesystem>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail::trend {

/// Locks a history against other processes that record. A file that was created only to be locked is removed again.
class history_lock {
public:
    explicit history_lock(const std::filesystem::path& path) : path_(path) {
        std::error_code problem;
        const bool absent = !std::filesystem::exists(path, problem);
        held_ = lock_for_replacing(path);
        when_locked_ = held_.status();
        if (absent && when_locked_.size == 0) created_ = std::filesystem::canonical(path, problem);
    }
    history_lock(const history_lock&) = delete;
    history_lock& operator=(const history_lock&) = delete;

    ~history_lock() {
        std::error_code ignored;
        if (!created_.empty() && std::filesystem::is_empty(created_, ignored))
            std::filesystem::remove(created_, ignored);
    }

    [[nodiscard]] std::string read() const { return held_.bytes_at(0, when_locked_.size); }

    /// An editor, git or `>>` takes no lock, and what it wrote meanwhile must not be replaced.
    void require_unchanged() const {
        if (file::open(path_).status() == when_locked_) return;
        throw error({held_.name()}, "another program changed the file meanwhile");
    }

private:
    std::filesystem::path path_;
    file held_;
    file_status when_locked_;
    std::filesystem::path created_;
};

/// The longer history is on the disk, beside the old one, and commit() only swaps them. So neither a race nor a kill
/// nor a full disk costs a row.
class pending_run {
public:
    pending_run(const std::filesystem::path& path, new_run run)
        : run_(storable(path, std::move(run))), lock_(path), fresh_(path) {
        fresh_.content().write(with_run(lock_.read(), path_text(path), run_));
        fresh_.content().sync();  // A full disk shows now, before any report says that the row was added.
        std::error_code problem;
        if (std::filesystem::hard_link_count(path, problem) > 1 && !problem) {
            run_.warnings.push_back(path_text(path) + " had other hard links, which keep the history without this row");
        }
    }

    [[nodiscard]] const new_run& run() const noexcept { return run_; }

    void commit() {
        lock_.require_unchanged();
        fresh_.commit_to_disk();
    }

private:
    static new_run storable(const std::filesystem::path& path, new_run run) {
        for (const std::string_view ending : {".xlsx", ".xlsm", ".xls", ".ods"}) {
            if (ends_with_ignoring_case(path_text(path), ending)) throw error({path_text(path)}, only_csv);
        }
        const std::string name = path_text(path.filename());
        std::error_code absent;
        if (contains(name, "=") && parse_real(name.substr(name.rfind('=') + 1)) &&
            !std::filesystem::exists(path, absent)) {
            throw error({path_text(path)}, "this looks like a value; name the history first");
        }
        make_storable(run);
        return run;
    }

    new_run run_;
    history_lock lock_;
    replacement fresh_;
};

}  // namespace assay::inline ASSAY_ABI::detail::trend
