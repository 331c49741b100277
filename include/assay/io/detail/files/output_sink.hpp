/// The workings of assay::output, with what our own writers need to continue a file and to correct what they wrote.
#pragma once

#include <assay/core/detail/linkage.hpp>
#include <assay/io/detail/files/file.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class replacement;

class output_sink {
public:
    explicit output_sink(std::ostream& stream) noexcept : stream_(&stream) {}

    ASSAY_API static output_sink atomic_file(const std::filesystem::path& path, bool append);
    ASSAY_API static output_sink live_file(const std::filesystem::path& path, bool append, std::size_t rows_per_batch);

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
        return offset < earlier_size_ ? file_.bytes_at(offset, size) : std::string();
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

    ASSAY_API void flush();
    ASSAY_API void close();

private:
    static constexpr std::size_t buffer_size = std::size_t{1} << 16;

    output_sink() = default;

    [[nodiscard]] ASSAY_API const file& target() const noexcept;
    ASSAY_API void copy_earlier(const std::filesystem::path& path);
    ASSAY_API void claim_file(bool append);
    ASSAY_API void send(std::string_view trailer);
    ASSAY_API void send_over_trailer(std::string_view trailer);

    std::ostream* stream_ = nullptr;
    file file_;
    std::shared_ptr<replacement> replacement_;  // Never shared, but this pointer needs no complete type.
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

#if ASSAY_DEFINE_BODIES
#include <assay/io/detail/impl/output_sink.hpp>
#endif
