/// Inflates a member of a zip archive with ISA-L, which is about half as fast again as zlib.
///
/// assay::zip defines ASSAY_WITH_ISAL where that library is installed.
#pragma once

#include <assay/tensor/detail/source/byte_range.hpp>

#if defined(ASSAY_WITH_ISAL)
#include <isa-l/igzip_lib.h>
#endif

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

struct deflated_member {
    byte_range bytes;
    std::string name;
    std::uint64_t size;  ///< Inflated.
    std::uint32_t crc;
};

#if defined(ASSAY_WITH_ISAL)
/// It keeps the archive open. Any one thread at a time may use it.
class quick_inflater {
public:
    explicit quick_inflater(const deflated_member& member)
        : member_(member), input_(member.bytes.elements(1)), unread_(member.size) {
        ::isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP_NO_HDR;
    }

    /// The bytes must lie within the member. The read that takes the last one also checks the length and the CRC.
    void read(void* into, std::size_t size) {
        auto* const bytes = static_cast<std::uint8_t*>(into);
        for (std::size_t done = 0; done < size;) {
            const std::size_t wanted = (std::min)(size - done, best_copy_size);
            if (inflate(bytes + done, wanted) != wanted) fail("it is shorter than the archive says");
            done += wanted;
        }
        unread_ -= size;
        if (unread_ != 0) return;
        if (std::uint8_t beyond = 0; inflate(&beyond, 1) != 0) fail("it is longer than the archive says");
        if (state_.crc != member_.crc) fail("CRC error");
    }

private:
    static constexpr std::uint64_t input_step =
        best_copy_size / 4;  // Too short to be mapped, which would tie it to one thread.

    /// Fewer than `size` bytes means the end of the stream.
    std::size_t inflate(std::uint8_t* into, std::size_t size) {
        state_.next_out = into;
        state_.avail_out = static_cast<std::uint32_t>(size);
        while (state_.avail_out != 0 && state_.block_state != ISAL_BLOCK_FINISH) {
            if (state_.avail_in == 0) take_input();
            const auto room = std::pair(state_.avail_in, state_.avail_out);
            if (::isal_inflate(&state_) != ISAL_DECOMP_OK) fail("its compressed data is damaged");
            if (state_.block_state != ISAL_BLOCK_FINISH && room == std::pair(state_.avail_in, state_.avail_out))
                fail("its compressed data is cut short");
        }
        return size - state_.avail_out;
    }

    void take_input() {
        const auto size = static_cast<std::size_t>((std::min)(member_.bytes.size() - taken_, input_step));
        // ISA-L does not write to its input, though its type allows that.
        state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(input_->read(taken_, size, buffer_)));
        state_.avail_in = static_cast<std::uint32_t>(size);
        taken_ += size;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        input_->confirm();  // A file that has changed is the likelier cause.
        member_.bytes.reject("cannot read the member " + in_quotes(member_.name) + ": " + cause);
    }

    deflated_member member_;
    shared_source input_;
    read_buffer buffer_;
    std::uint64_t taken_ = 0;
    std::uint64_t unread_;
    ::inflate_state state_{};
};
#endif

}  // namespace assay::inline ASSAY_ABI::detail
