/// Where a writer's bytes go: a stream, a file replaced atomically, or a file that is valid after every row.
///
///     assay::csv_writer to_screen(std::cout);
///     assay::csv_writer to_file(assay::output::atomic_file("report.csv"));
#pragma once

#include <assay/io/file.hpp>
#include <assay/io/replacement.hpp>

#if !defined(_WIN32)
#include <sys/file.h>
#endif

#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI {

struct atomic_file_options {
    bool append = false;  ///< Start from a copy of what the file holds now.
};

struct live_file_options {
    bool append = false;             ///< Keep what the file holds, and write after it.
    std::size_t rows_per_batch = 1;  ///< More is faster, and a killed process loses the batch in hand.
};

class output {
public:
    /// The stream must outlive the output.
    output(std::ostream& stream) noexcept : stream_(&stream) {}

    /// The file appears, whole, on close(); until then an older one stays. A device or a pipe is written directly.
    static output atomic_file(const std::filesystem::path& path, atomic_file_options options = {}) {
        output made;
        std::error_code missing;
        const std::filesystem::file_status existing = std::filesystem::status(path, missing);
        if (missing || std::filesystem::is_regular_file(existing)) {
            made.replacement_ = std::make_unique<detail::replacement>(path);
            made.seekable_ = true;
            if (options.append && !missing) made.copy_earlier(path);
        } else {
            made.file_ = detail::file::open(path, O_WRONLY);
        }
        return made;
    }

    /// The file is a whole document after each checkpoint(), so a process that dies leaves its finished rows.
    /// A second live output to the same file is refused: each would write over the other's rows.
    static output live_file(const std::filesystem::path& path, live_file_options options = {}) {
        output made;
        made.file_ = detail::file::open(path, O_CREAT | (options.append ? O_RDWR : O_WRONLY));
        made.seekable_ = made.file_.status().regular;
        if (made.seekable_) made.claim_file(options.append);
        made.rows_per_batch_ = options.rows_per_batch != 0 ? options.rows_per_batch : 1;
        return made;
    }

    void write(std::string_view bytes) {
        pending_ += bytes;
        if (pending_.size() >= buffer_size && !is_live() && !holding_) send({});
    }

    [[nodiscard]] bool is_live() const noexcept { return rows_per_batch_ != 0; }

    /// The file's path; empty for a stream.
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

    /// Marks the end of a row: what was written, followed by `trailer`, is a whole document.
    /// True when a live file now holds that. Later writes go over the trailer.
    bool checkpoint(std::string_view trailer = {}) {
        if (!is_live() || holding_ || checkpoints_++ % rows_per_batch_ != 0) return false;
        send(seekable_ ? trailer : std::string_view());
        return true;
    }

    /// Passes on what was written so far, as for someone who watches a terminal. Not for use with patch().
    void flush() {
        send({});
        if (stream_ != nullptr && !stream_->flush()) throw error("cannot write to the output stream");
    }

    /// Finishes the output; throws if any of it could not be written. An atomic file that is never closed is dropped.
    void close() {
        flush();
        file_.close();
        if (replacement_) std::exchange(replacement_, nullptr)->commit();
    }

private:
    static constexpr std::size_t buffer_size = std::size_t{1} << 16;

    output() = default;

    [[nodiscard]] const detail::file& target() const noexcept { return replacement_ ? replacement_->content() : file_; }

    void copy_earlier(const std::filesystem::path& path) {
        file_ = detail::file::open(path);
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
        if (!append && size != 0 && !file_.resize(0)) detail::throw_system_failure(name(), "write");
    }

    void send(std::string_view trailer) {
        if (stream_ != nullptr) {
            stream_->write(pending_.data(), static_cast<std::streamsize>(pending_.size()));
            if (!*stream_) throw error("cannot write to the output stream");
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
            detail::throw_system_failure(target().name(), "write");
        }
        pending_.resize(size);
        trailer_ = trailer;
    }

    std::ostream* stream_ = nullptr;
    detail::file file_;
    std::unique_ptr<detail::replacement> replacement_;
    std::string pending_;
    std::string trailer_;  // What follows the first `sent_` bytes in a live file.
    std::uint64_t sent_ = 0;
    std::uint64_t earlier_size_ = 0;
    std::size_t rows_per_batch_ = 0;  // 0 unless the file is live.
    std::size_t checkpoints_ = 0;
    bool seekable_ = false;
    bool holding_ = false;
};

}  // namespace assay::inline ASSAY_ABI
