/// Writes one rank of a capture. A tensor's line follows its data, so every whole line describes a whole tensor.
#pragma once

#include <assay/dump/capture_options.hpp>
#include <assay/dump/detail/capture/capture_folder.hpp>
#include <assay/dump/detail/capture/tensor_fields.hpp>
#include <assay/dump/detail/fingerprint/kept_tensor.hpp>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

inline void require_valid_rank(const capture_options& options) {
    const std::int64_t ranks = options.rank_count.value_or(most_capture_ranks);
    if (options.rank_count && !options.rank) throw error("a capture of several ranks needs this process's rank");
    if (ranks > most_capture_ranks)
        throw error("there are more ranks than the limit of " + count_text(most_capture_ranks));
    if (options.rank && (*options.rank < 0 || *options.rank >= ranks))
        throw error("there is no rank " + std::to_string(*options.rank) + " among " + std::to_string(ranks));
}

/// All of a tensor's line but its offset.
inline index_line tensor_line(std::string_view name, const tensor& values, std::optional<dtype> precision,
                              const capture_details& details, const location& source) {
    if (name.empty()) throw error("a captured tensor needs a name");
    index_line line("tensor");
    add_type_and_shape(line.add("name", name), values, precision);
    line.add_flag("optional", details.optional);
    line.add("source", source.line == 0 ? source.file : concat({source.file, ":", std::to_string(source.line)}));
    line.add("caller", details.caller);
    for (const tag& each : details.attributes) {
        const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
        if (each.name.empty() || !std::all_of(each.name.begin(), each.name.end(), in_word))
            throw error("an attribute's name must be of letters, digits and underscores; found " +
                        in_quotes(each.name));
        line.add("@" + each.name, each.value);
    }
    return line;
}

class capture_writer {
public:
    capture_writer(const std::filesystem::path& path, const capture_options& options)
        : precision_(options.precision), fingerprints_(options.fingerprints) {
        require_valid_rank(options);
        const capture_files files{options.rank};
        const capture_header header{options.rank_count, options.id, options.fingerprints};
        header.line().require_room("the capture's id");
        const capture_folder folder(path);
        folder.clear_for(files, header);
        index_ = file::open(path / files.index_name(), O_WRONLY | O_CREAT | O_EXCL);
        change_lock(index_, lock_action::attempt);
        data_ = capture_data(file::open(path / files.data_name(), O_RDWR | O_CREAT | O_EXCL));
        append(header.line());
    }

    capture_writer(const capture_writer&) = delete;
    capture_writer& operator=(const capture_writer&) = delete;

    ~capture_writer() {
        try {
            if (std::uncaught_exceptions() > exceptions_at_start_) abandon("an exception was thrown");
            close(index_line("end"));
        } catch (const std::exception&) {
            // The index lacks its last line, which tells the reader.
        }
    }

    void add(std::string_view name, const tensor& values, const capture_details& details, const location& source) {
        index_line line =
            tensor_line(name, values, details.precision ? details.precision : precision_, details, source);
        line.require_room("a tensor's name with its details");
        in_turn([&] {
            const std::uint64_t offset = fingerprints_ ? store_fingerprint(values, line) : data_.store(values);
            write(line.add("offset", std::to_string(offset)));
        });
    }

    void append(const index_line& line) {
        in_turn([&] { write(line); });
    }

    /// Does nothing once it is closed.
    void close(const index_line& last) {
        const std::lock_guard turn(mutex_);
        if (!index_.is_open()) return;
        file index = std::move(index_);
        change_lock(index, lock_action::release);  // Closing leaves it to a forked child.
        if (failure_) throw error(*failure_);
        data_.close();
        index.write(last.text() + '\n');
        index.close();
    }

    /// It never throws, since the caller has a failure of its own to report.
    void abandon(std::string_view reason) {
        try {
            close(index_line("abandoned").add("reason", shortened_remark(reason)));
        } catch (const error&) {
            // Without a last line, the run has ended early all the same.
        }
    }

private:
    std::uint64_t store_fingerprint(const tensor& values, index_line& line) {
        const kept_tensor kept = kept_of(values);
        if (is_sketched(kept.values)) line.add("sketch", std::to_string(kept.bytes.size()));
        const auto bytes = std::make_shared<memory_source>(kept.bytes.data(), 1);
        return data_.store(make_tensor({dtype::u8, bytes}, {std::ssize(kept.bytes)}));
    }

    /// A failure is final: going on would leave a gap in a run that looks complete.
    template <class Action>
    void in_turn(Action action) {
        const std::lock_guard turn(mutex_);
        if (failure_) throw error(*failure_);
        if (!index_.is_open()) throw error("the capture is closed");
        try {
            action();
        } catch (const error& problem) {
            failure_ = problem;
            throw;
        }
    }

    void write(const index_line& line) const { index_.write(line.text() + '\n'); }

    std::optional<dtype> precision_;
    bool fingerprints_;
    int exceptions_at_start_ = std::uncaught_exceptions();
    std::mutex mutex_;
    file index_;
    capture_data data_;
    std::optional<error> failure_;
};

}  // namespace assay::inline ASSAY_ABI::detail
