/// Reads the members of a zip archive, such as an npz or xlsx file, as streams. Opt-in: link assay::zip.
#pragma once

#include <assay/core/detail/number_text.hpp>
#include <assay/io/detail/files/file.hpp>

#include <zip.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class zip_method { stored, deflated, other };

struct zip_member {
    std::string name{};
    std::uint64_t index = 0;
    std::uint64_t size = 0;  ///< Inflated, as the archive declares it. A stream never gives more.
    std::uint64_t compressed_size = 0;
    zip_method method = zip_method::stored;
};

/// One member's bytes. It keeps its archive open.
class zip_stream {
public:
    /// Fewer than `size` bytes means the end. The read that takes the last byte also checks the length and the CRC.
    std::size_t read(void* into, std::size_t size) {
        const auto wanted = static_cast<std::size_t>((std::min)(std::uint64_t{size}, unread_));
        for (std::size_t done = 0; done < wanted;) {
            const std::size_t got = read_some(static_cast<char*>(into) + done, wanted - done);
            if (got == 0) fail("it is shorter than the archive says");
            done += got;
        }
        unread_ -= wanted;
        // libzip compares the CRC only when asked for more than there is.
        char beyond = 0;
        if (unread_ == 0 && read_some(&beyond, 1) != 0) fail("it is longer than the archive says");
        return wanted;
    }

    [[nodiscard]] std::uint64_t unread() const noexcept { return unread_; }

private:
    friend class zip_archive;

    struct closer {
        std::shared_ptr<zip_t> archive;
        void operator()(zip_file_t* member) const noexcept { zip_fclose(member); }
    };

    zip_stream(const std::shared_ptr<zip_t>& archive, std::string archive_name, const zip_member& member)
        : file_(zip_fopen_index(archive.get(), member.index, 0), closer{archive}),
          archive_name_(std::move(archive_name)),
          member_name_(member.name),
          unread_(member.size) {
        if (!file_) fail(zip_strerror(archive.get()));
    }

    std::size_t read_some(char* into, std::size_t size) {
        constexpr std::size_t largest_step = std::size_t{1} << 30;  // zlib counts in 32 bits.
        const zip_int64_t got = zip_fread(file_.get(), into, (std::min)(size, largest_step));
        if (got < 0) fail(zip_file_strerror(file_.get()));
        return static_cast<std::size_t>(got);
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw error({archive_name_}, "cannot read the member " + in_quotes(member_name_) + ": " + cause);
    }

    std::unique_ptr<zip_file_t, closer> file_;
    std::string archive_name_;
    std::string member_name_;
    std::uint64_t unread_;
};

/// An archive and its streams serve one thread at a time; to read in parallel, open it once a thread.
class zip_archive {
public:
    explicit zip_archive(const std::filesystem::path& path) : name_(path_text(path)) {
        // Opening it ourselves first gives a missing or forbidden file the usual message.
        if (!file::open(path).status().regular) throw error({name_}, "a zip archive must be a regular file");
        int code = 0;
        zip_t* opened = zip_open(name_.c_str(), ZIP_RDONLY, &code);
        if (opened == nullptr) throw error({name_}, describe_open_failure(code));
        archive_.reset(opened, zip_discard);
        const auto count = static_cast<std::uint64_t>(zip_get_num_entries(opened, 0));
        for (std::uint64_t index = 0; index < count; ++index) members_.push_back(describe_member(index));
    }

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

    /// In the archive's order.
    [[nodiscard]] const std::vector<zip_member>& members() const noexcept { return members_; }

    /// The member of that name, else one that differs only in letter case, else nullptr.
    [[nodiscard]] const zip_member* find(const std::string& member_name) const noexcept {
        zip_int64_t index = zip_name_locate(archive_.get(), member_name.c_str(), 0);
        if (index < 0) index = zip_name_locate(archive_.get(), member_name.c_str(), ZIP_FL_NOCASE);
        return index < 0 ? nullptr : &members_[static_cast<std::size_t>(index)];
    }

    /// Refuses, before inflating anything, a member of more than `size_limit` bytes.
    [[nodiscard]] zip_stream open(const zip_member& member, std::uint64_t size_limit) const {
        if (member.size > size_limit) {
            throw error({name_}, "the member " + in_quotes(member.name) + " inflates to " + count_text(member.size) +
                                     " bytes, past the limit of " + count_text(size_limit));
        }
        return {archive_, name_, member};
    }

    /// A whole member. Memory grows with the bytes that arrive, not with the size declared.
    [[nodiscard]] std::string read(const zip_member& member, std::uint64_t size_limit) const {
        constexpr std::uint64_t piece_size = std::uint64_t{1} << 20;
        zip_stream stream = open(member, size_limit);
        std::string bytes;
        do {
            const auto size = static_cast<std::size_t>((std::min)(stream.unread(), piece_size));
            bytes.resize(bytes.size() + size);
            stream.read(bytes.data() + bytes.size() - size, size);
        } while (stream.unread() != 0);
        return bytes;
    }

private:
    static std::string describe_open_failure(int code) {
        if (code == ZIP_ER_NOZIP) return "not a zip archive, or one that is cut short";
#if defined(ZIP_ER_TRUNCATED_ZIP)  // From libzip 1.11 on.
        if (code == ZIP_ER_TRUNCATED_ZIP) return "the zip archive is cut short, or damaged";
#endif
        zip_error_t problem;
        zip_error_init_with_code(&problem, code);
        const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> release(&problem, zip_error_fini);
        return "cannot read the zip archive: " + std::string(zip_error_strerror(&problem));
    }

    [[nodiscard]] zip_member describe_member(std::uint64_t index) const {
        zip_stat_t found;
        if (zip_stat_index(archive_.get(), index, 0, &found) != 0) {
            throw error({name_}, "cannot read the zip archive: " + std::string(zip_strerror(archive_.get())));
        }
        const zip_method method = found.comp_method == ZIP_CM_STORE     ? zip_method::stored
                                  : found.comp_method == ZIP_CM_DEFLATE ? zip_method::deflated
                                                                        : zip_method::other;
        return {found.name, index, found.size, found.comp_size, method};
    }

    std::string name_;
    std::shared_ptr<zip_t> archive_;
    std::vector<zip_member> members_;
};

}  // namespace assay::inline ASSAY_ABI::detail
