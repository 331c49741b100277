/// Writes a fingerprint file, which appears whole or not at all.
#pragma once

#include <assay/dump/detail/fingerprint/fingerprint_reader.hpp>
#include <assay/dump/detail/fingerprint/kept_tensor.hpp>
#include <assay/io/output.hpp>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

class fingerprint_writer {
public:
    /// Throws if `path` holds something else than a fingerprint.
    fingerprint_writer(const std::filesystem::path& path, bool is_plain_tree) : output_(opened(path)) {
        write(first_fingerprint_line(is_plain_tree));
    }

    void begin_part(const dump_part& part, const dump_listing& listing) {
        write(part_line(part, listing.order_is_guess));
        for (const std::string& each : listing.warnings)
            write(index_line("warning").add("what", shortened_remark(each)));
    }

    void add_tensor(const dump_entry& entry, const kept_tensor& kept) {
        index_line line = entry_line("tensor", entry);
        add_type_and_shape(line, kept.values, entry.computed_as);
        if (kept.noise) add_noise(line, *kept.noise);
        if (is_sketched(kept.values)) line.add("sketch", std::to_string(kept.bytes.size()));
        write(line.add("offset", std::to_string(offset_of(kept.bytes))));
    }

    void add_statistics(const dump_entry& entry) {
        index_line line = entry_line("statistics", entry);
        detail::add_statistics(line, *entry.statistics);
        write(line);
    }

    void add_unread(const dump_entry& entry) { write(entry_line("unread", entry)); }

    /// Returns the file's size.
    std::uint64_t close() {
        send();
        const std::string last = last_fingerprint_line(crc_);
        output_.write(last);
        output_.close();
        return sent_ + last.size();
    }

private:
    static output opened(const std::filesystem::path& path) {
        std::error_code absent;
        if (is_regular_file(path, absent) && file_size(path, absent) != 0 && !is_fingerprint(path))
            throw error({path_text(path)}, "it exists and is no fingerprint, so it is not replaced");
        return output::atomic_file(path);
    }

    /// One module's output is the next one's input, so bytes that came lately are stored once.
    std::uint64_t offset_of(const std::string& bytes) {
        if (bytes.empty()) return 0;
        const auto is_same = [&](const auto& earlier) { return earlier.first == bytes; };
        if (const auto found = std::find_if(recent_.begin(), recent_.end(), is_same); found != recent_.end())
            return found->second;
        write(index_line("data").add("size", std::ssize(bytes)));
        recent_.emplace_front(bytes, sent_ + pending_.size());
        constexpr std::size_t most_recent = 64;
        if (recent_.size() > most_recent) recent_.pop_back();
        pending_.append(bytes) += '\n';
        return recent_.front().second;
    }

    void write(const index_line& line) {
        line.require_room("a tensor's name with its details");
        pending_.append(line.text()) += '\n';
        if (pending_.size() >= longest_index_line) send();
    }

    void send() {
        crc_ = continued_crc32(crc_, pending_);
        output_.write(pending_);
        sent_ += pending_.size();
        pending_.clear();
    }

    output output_;
    std::string pending_;
    std::uint64_t sent_ = 0;
    std::uint32_t crc_ = 0;
    std::deque<std::pair<std::string, std::uint64_t>> recent_;  // Bytes and their offset, the latest first.
};

}  // namespace assay::inline ASSAY_ABI::detail
