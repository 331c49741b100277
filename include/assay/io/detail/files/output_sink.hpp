/// The workings of assay::output, with what our own writers need to continue a file and to correct what they wrote.
#pragma once

#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/files/replacement.hpp>

#if !defined(_WIN32)
#include <sys/file.h>
#endif

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class output_sink {
public:
    explicit output_sink(std::ostream& stream) noexcept : stream_(&stream) {}

    static output_sink atomic_file(const std::filesystem::path& path, bool append) {
        output_sink made;
        std::error_code missing;
        const std::filesystem::file_status existing = std::filesystem::status(path, missing);
        if (missing || std::filesystem::is_regular_file(existing)) {
            made.replacement_ = std::make_unique<replacement>(path);
            made.seekable_ = true;
            if (append && !missing) made.copy_earlier(path);
        } else {
            made.file_ = file::open(path, O_WRONLY);
        }
        return made;
    }

    static output_sink live_file(const std::filesystem::path& path, bool append, std::size_t rows_per_batch) {
        output_sink made;
        made.file_ = file::open(path, O_CREAT | (append ? O_RDWR : O_WRONLY));
        made.seekable_ = made.file_.status().regular;
        if (made.seekable_) made.claim_file(append);
        made.rows_per_batch_ = rows_per_batch != 0 ? rows_per_batch : 1;
        return made;
    }

    void write(std::string_view bytes) {
        pending_ += bytes;
        if (pending_.size() >= buffer_size && !is_live() && !holding_) send({});
    }

    [[nodiscard]] bool is_live() const noexcept { return rows_per_batch_ != 0; }

    [[nodiscard]] const std::string& name() const noexcept { return target().name(); }

    /// How many bytes a file that is being appended to held when it was opened.
    [[nodiscard]] std::uint64_t earlier_size() const noexcept { return earlier_size_; }

    /// Up to `size` of those bytes. Call it before the first write().
    [[nodiscard]] std::string read_earlier(std::uint64_t offset, std::size_t size) const {
        std::string bytes(size, '\0');
        bytes.resize(offset < earlier_size_ ? file_.read_at(offset, bytes.data(), size) : 0);
        return bytes;
    }

    /// Makes the first write() go over `trailer`. False, with no effect, unless the earlier bytes end with it.
    [[nodiscard]] bool resume_before(std::string_view trailer) {
        if (sent_ < trailer.size() || read_earlier(sent_ - trailer.size(), trailer.size()) != trailer) return false;
        sent_ -= trailer.size();
        trailer_ = trailer;
        return true;
    }

    /// How many bytes precede the next write().
    [[nodiscard]] std::uint64_t position() const noexcept { return sent_ + pending_.size(); }

    /// Announces patch(). A stream cannot go back, so it then gets nothing before close().
    void expect_patches() noexcept { holding_ = !seekable_; }

    /// Overwrites bytes that an earlier write() gave.
    void patch(std::uint64_t offset, std::string_view bytes) {
        if (offset < sent_) return target().write_at(offset, bytes);
        pending_.replace(static_cast<std::size_t>(offset - sent_), bytes.size(), bytes);
    }

    bool checkpoint(std::string_view trailer = {}) {
        if (!is_live() || holding_ || checkpoints_++ % rows_per_batch_ != 0) return false;
        send(seekable_ ? trailer : std::string_view());
        return true;
    }

    void flush() {
        send({});
        if (stream_ != nullptr) use_stream([&] { stream_->flush(); });
    }

    void close() {
        flush();
        file_.close();
        if (replacement_) std::exchange(replacement_, nullptr)->commit();
    }

private:
    static constexpr std::size_t buffer_size = std::size_t{1} << 16;

    output_sink() = default;

    [[nodiscard]] const file& target() const noexcept { return replacement_ ? replacement_->content() : file_; }

    void copy_earlier(const std::filesystem::path& path) {
        file_ = file::open(path);
        earlier_size_ = file_.status().size;
        while (!(pending_ = read_earlier(sent_, buffer_size)).empty()) send({});
    }

    void claim_file(bool append) {
#if !defined(_WIN32)
        // Any other failure means a file system without locks, which is no reason to lose a report.
        if (::flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            throw error({name()}, "cannot write: another report is being written to this file");
        }
#endif
        const std::uint64_t size = file_.status().size;
        if (append) sent_ = earlier_size_ = size;
        if (!append && size != 0 && !file_.resize(0)) throw_system_failure(name(), "write");
    }

    /// A stream does not say why it failed, but one that writes to the system leaves the cause in errno.
    template <class Action>
    void use_stream(Action action) {
        errno = 0;
        action();
        if (*stream_) return;
        if (errno != 0) throw_system_failure({}, "write");
        throw error("cannot write: the stream has failed");
    }

    void send(std::string_view trailer) {
        if (stream_ != nullptr) {
            use_stream([&] { stream_->write(pending_.data(), static_cast<std::streamsize>(pending_.size())); });
        } else if (seekable_) {
            send_over_trailer(trailer);
        } else {
            target().write(pending_);
        }
        sent_ += pending_.size();
        pending_.clear();
    }

    void send_over_trailer(std::string_view trailer) {
        const std::size_t size = pending_.size();
        pending_ += trailer;
        try {
            target().write_at(sent_, pending_);
        } catch (const error&) {
            // A full disk may have taken part of a row: go back to the last whole document.
            pending_.resize(size);
            if (target().resize(sent_ + trailer_.size())) target().write_at(sent_, trailer_);
            throw;
        }
        if (pending_.size() < trailer_.size() && !target().resize(sent_ + pending_.size())) {
            throw_system_failure(target().name(), "write");
        }
        pending_.resize(size);
        trailer_ = trailer;
    }

    std::ostream* stream_ = nullptr;
    file file_;
    std::unique_ptr<replacement> replacement_;
    std::string pending_;
    std::string trailer_;  // What follows the first `sent_` bytes in a live file.
    std::uint64_t sent_ = 0;
    std::uint64_t earlier_size_ = 0;
    std::size_t rows_per_batch_ = 0;  // 0 unless the file is live.
    std::size_t checkpoints_ = 0;
    bool seekable_ = false;
    bool holding_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail
