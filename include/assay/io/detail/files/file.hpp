/// An open file: the only place that calls the operating system to read and write. Failures name the file and cause.
#pragma once

#include <assay/core/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// A path as UTF-8 with forward slashes, as reports and messages show it.
inline std::string path_text(const std::filesystem::path& path) {
#if defined(_WIN32)
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
#else
    return path.native();
#endif
}

/// The reverse of path_text().
inline std::filesystem::path path_from_text(std::string_view text) {
#if defined(_WIN32)
    return std::u8string(text.begin(), text.end());
#else
    return text;
#endif
}

/// Throws "`name`: cannot `action`: " and what errno says.
[[noreturn]] inline void throw_system_failure(const std::string& name, std::string_view action, int code = errno) {
    throw error({name}, "cannot " + std::string(action) + ": " + std::generic_category().message(code));
}

[[noreturn]] inline void throw_cut_short(const std::string& name) {
    throw error({name}, "the file was cut short while it was being read");
}

struct file_status {
    std::uint64_t size = 0;
    bool regular = false;
    std::int64_t modified = 0;  ///< In nanoseconds where the system has them. It only serves to see a change.

    friend bool operator==(const file_status&, const file_status&) = default;
};

class file {
public:
    file() = default;
    file(file&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
    file& operator=(file&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~file() {
        if (is_open()) ::close(descriptor_);
    }

    /// `flags` are open()'s. Errors will call the file `name`. The result is closed, with errno set, on failure.
    static file try_open(const std::filesystem::path::value_type* path, int flags, std::string name) noexcept {
        file opened;
        opened.name_ = std::move(name);
#if defined(_WIN32)
        opened.descriptor_ = ::_wopen(path, flags | O_BINARY, S_IREAD | S_IWRITE);
#else
        opened.descriptor_ = ::open(path, flags | O_CLOEXEC, 0666);
#endif
        return opened;
    }

    static file open(const std::filesystem::path& path, int flags = O_RDONLY) {
        file opened = try_open(path.c_str(), flags, path_text(path));
        if (!opened.is_open()) throw_system_failure(opened.name_, flags == O_RDONLY ? "read" : "write");
        return opened;
    }

    /// For reading, by a path_text(). It never waits, as opening a pipe would, and builds no path.
    static file open_named(const std::string& name) {
#if defined(_WIN32)
        return open(path_from_text(name));
#else
        file opened = try_open(name.c_str(), O_RDONLY | O_NONBLOCK, name);
        if (!opened.is_open()) throw_system_failure(name, "read");
        return opened;
#endif
    }

    [[nodiscard]] bool is_open() const noexcept { return descriptor_ >= 0; }
    [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    [[nodiscard]] file_status status() const {
#if defined(_WIN32)
        struct ::_stat64 found {};
        if (::_fstat64(descriptor_, &found) != 0) throw_system_failure(name_, "read");
#else
        struct ::stat found {};
        if (::fstat(descriptor_, &found) != 0) throw_system_failure(name_, "read");
#endif
#if defined(__linux__)
        const std::int64_t modified = found.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + found.st_mtim.tv_nsec;
#else
        const std::int64_t modified = found.st_mtime;
#endif
        return {static_cast<std::uint64_t>(found.st_size), (found.st_mode & S_IFMT) == S_IFREG, modified};
    }

    /// Throws unless a regular file is as it was `before`. One that was saved anew may have its old size again.
    void require_unchanged(const file_status& before) const {
        const file_status now = before.regular ? status() : before;
        if (now.size < before.size) throw_cut_short(name_);
        if (now != before)
            throw error({name_}, "the file changed while it was being read; wait for its writer, or read a copy");
    }

    /// Reads on from the current position. Fewer than `size` bytes means the end of the file.
    std::size_t read(void* into, std::size_t size) const {
        return transfer(size, "read", [&](std::size_t done, unsigned step) {
            return ::read(descriptor_, static_cast<char*>(into) + done, step);
        });
    }

    /// As read(), from `offset`. On Windows one thread at a time may call it.
    std::size_t read_at(std::uint64_t offset, void* into, std::size_t size) const {
#if defined(_WIN32)
        seek(offset);
        return read(into, size);
#else
        return transfer(size, "read", [&](std::size_t done, unsigned step) {
            return ::pread(descriptor_, static_cast<char*>(into) + done, step, static_cast<off_t>(offset + done));
        });
#endif
    }

    /// As read_at(), so there may be fewer than `size`.
    [[nodiscard]] std::string bytes_at(std::uint64_t offset, std::uint64_t size) const {
        std::string bytes(static_cast<std::size_t>(size), '\0');
        bytes.resize(read_at(offset, bytes.data(), bytes.size()));
        return bytes;
    }

    void write(std::string_view bytes) const {
        const std::size_t written = transfer(bytes.size(), "write", [&](std::size_t done, unsigned step) {
            return ::write(descriptor_, bytes.data() + done, step);
        });
        if (written != bytes.size()) throw_system_failure(name_, "write", ENOSPC);
    }

    void write_at(std::uint64_t offset, std::string_view bytes) const {
#if defined(_WIN32)
        seek(offset);
        write(bytes);
#else
        const std::size_t written = transfer(bytes.size(), "write", [&](std::size_t done, unsigned step) {
            return ::pwrite(descriptor_, bytes.data() + done, step, static_cast<off_t>(offset + done));
        });
        if (written != bytes.size()) throw_system_failure(name_, "write", ENOSPC);
#endif
    }

    /// False when the file cannot be cut or grown to `size`.
    [[nodiscard]] bool resize(std::uint64_t size) const noexcept {
#if defined(_WIN32)
        return ::_chsize_s(descriptor_, static_cast<long long>(size)) == 0;
#else
        return ::ftruncate(descriptor_, static_cast<off_t>(size)) == 0;
#endif
    }

    /// Waits until what was written is on the disk.
    void sync() const {
#if defined(_WIN32)
        if (::_commit(descriptor_) != 0) throw_system_failure(name_, "write");
#else
        if (::fsync(descriptor_) != 0 && errno != EINVAL) throw_system_failure(name_, "write");
#endif
    }

    /// Network file systems may report a full disk only now.
    void close() {
        if (is_open() && ::close(std::exchange(descriptor_, -1)) != 0) throw_system_failure(name_, "write");
    }

private:
    template <class Step>
    std::size_t transfer(std::size_t size, std::string_view action, Step step) const {
        constexpr std::size_t largest_step = std::size_t{1} << 30;
        std::size_t done = 0;
        while (done < size) {
            const auto moved =
                step(done, static_cast<unsigned>(size - done < largest_step ? size - done : largest_step));
            if (moved == 0) break;
            if (moved < 0 && errno != EINTR) throw_system_failure(name_, action);
            if (moved > 0) done += static_cast<std::size_t>(moved);
        }
        return done;
    }

#if defined(_WIN32)
    void seek(std::uint64_t offset) const {
        if (::_lseeki64(descriptor_, static_cast<long long>(offset), SEEK_SET) < 0) throw_system_failure(name_, "seek");
    }
#endif

    int descriptor_ = -1;
    std::string name_;
};

}  // namespace assay::inline ASSAY_ABI::detail
