/// The bodies of io/detail/files/output_sink.hpp.
#pragma once

#include <assay/io/detail/files/output_sink.hpp>
#include <assay/io/detail/files/replacement.hpp>

#if !defined(_WIN32)
#include <sys/file.h>
#endif

#include <cerrno>

namespace assay::inline ASSAY_ABI::detail {

/// A stream does not say why it failed, but one that writes to the system leaves the cause in errno.
template <class Action>
void use_stream(const std::ostream& stream, Action action) {
    errno = 0;
    action();
    if (stream) return;
    if (errno != 0) throw_system_failure({}, "write");
    throw error("cannot write: the stream has failed");
}

ASSAY_API output_sink output_sink::atomic_file(const std::filesystem::path& path, bool append) {
    output_sink made;
    std::error_code missing;
    const std::filesystem::file_status existing = std::filesystem::status(path, missing);
    if (missing || std::filesystem::is_regular_file(existing)) {
        made.replacement_ = std::make_shared<replacement>(path);
        made.seekable_ = true;
        if (append && !missing) made.copy_earlier(path);
    } else {
        made.file_ = file::open(path, O_WRONLY);
    }
    return made;
}

ASSAY_API output_sink output_sink::live_file(const std::filesystem::path& path, bool append,
                                             std::size_t rows_per_batch) {
    output_sink made;
    made.file_ = file::open(path, O_CREAT | (append ? O_RDWR : O_WRONLY));
    made.seekable_ = made.file_.status().regular;
    if (made.seekable_) made.claim_file(append);
    made.rows_per_batch_ = rows_per_batch != 0 ? rows_per_batch : 1;
    return made;
}

ASSAY_API void output_sink::flush() {
    send({});
    if (stream_ != nullptr) use_stream(*stream_, [&] { stream_->flush(); });
}

ASSAY_API void output_sink::close() {
    flush();
    file_.close();
    if (replacement_) std::exchange(replacement_, nullptr)->commit();
}

ASSAY_API const file& output_sink::target() const noexcept { return replacement_ ? replacement_->content() : file_; }

ASSAY_API void output_sink::copy_earlier(const std::filesystem::path& path) {
    file_ = file::open(path);
    earlier_size_ = file_.status().size;
    while (!(pending_ = read_earlier(sent_, buffer_size)).empty()) send({});
}

ASSAY_API void output_sink::claim_file(bool append) {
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

ASSAY_API void output_sink::send(std::string_view trailer) {
    if (stream_ != nullptr) {
        use_stream(*stream_, [&] { stream_->write(pending_.data(), static_cast<std::streamsize>(pending_.size())); });
    } else if (seekable_) {
        send_over_trailer(trailer);
    } else {
        target().write(pending_);
    }
    sent_ += pending_.size();
    pending_.clear();
}

ASSAY_API void output_sink::send_over_trailer(std::string_view trailer) {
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

}  // namespace assay::inline ASSAY_ABI::detail
