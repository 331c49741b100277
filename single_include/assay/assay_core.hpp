// assay 0.1.0: tells whether a run changed, where, and why.
// Generated from include/assay/ by tests/tools/amalgamate.py: edit those files, not this one.
//
// The core: comparing tensors, npy files, test assertions, baseline names, a profiler's report and the text writers.
// It needs C++20 and nothing else.

#if defined(ASSAY_VERSION) && !defined(ASSAY_DETAIL_0_1_0_HAS_CORE)
#error "this source file already includes another copy of assay: another version, or its separate headers"
#endif

#if !defined(ASSAY_DETAIL_0_1_0_HAS_CORE)
#define ASSAY_DETAIL_0_1_0_HAS_CORE

// ---- assay/core/version.hpp
/// The release, and the inline namespace that lets two vendored releases share one program.

#define ASSAY_VERSION "0.1.0"
#define ASSAY_ABI v0_1_0

// ---- assay/core/detail/strings.hpp
/// Small string helpers that ignore the locale.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) noexcept { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_blank(char c) noexcept { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool all_digits(std::string_view text) noexcept {
    for (const char c : text) {
        if (!is_digit(c)) return false;
    }
    return !text.empty();
}

constexpr std::string_view trim(std::string_view text) noexcept {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
    return text.find(part) != std::string_view::npos;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) noexcept {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (to_lower(a[i]) != to_lower(b[i])) return false;
    }
    return true;
}

constexpr bool ends_with_ignoring_case(std::string_view text, std::string_view ending) noexcept {
    return text.size() >= ending.size() && equal_ignoring_case(text.substr(text.size() - ending.size()), ending);
}

using word_list = std::initializer_list<std::string_view>;

constexpr bool is_one_of(std::string_view word, word_list choices) noexcept {
    for (const std::string_view choice : choices) {
        if (word == choice) return true;
    }
    return false;
}

constexpr bool is_one_of_ignoring_case(std::string_view word, word_list choices) noexcept {
    for (const std::string_view choice : choices) {
        if (equal_ignoring_case(word, choice)) return true;
    }
    return false;
}

/// The first position from `at` on whose character does not belong.
template <class Test>
constexpr std::size_t skip_while(std::string_view text, std::size_t at, Test belongs) noexcept {
    while (at < text.size() && belongs(text[at])) ++at;
    return at;
}

constexpr std::size_t skip_blanks(std::string_view text, std::size_t at) noexcept {
    return skip_while(text, at, [](char c) { return is_blank(c); });
}

constexpr std::size_t skip_digits(std::string_view text, std::size_t at) noexcept {
    return skip_while(text, at, [](char c) { return is_digit(c); });
}

/// The take functions remove what they find from the front of `text`.
template <class Test>
constexpr std::string_view take_while(std::string_view& text, Test belongs) noexcept {
    const std::string_view taken = text.substr(0, skip_while(text, 0, belongs));
    text.remove_prefix(taken.size());
    return taken;
}

constexpr void take_blanks(std::string_view& text) noexcept { text.remove_prefix(skip_blanks(text, 0)); }

constexpr bool take(std::string_view& text, std::string_view expected) noexcept {
    if (!text.starts_with(expected)) return false;
    text.remove_prefix(expected.size());
    return true;
}

inline std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) c = to_lower(c);
    return lowered;
}

/// Keeps empty parts: "a,,b" has three.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        parts.push_back(text.substr(0, end));
    }
    parts.push_back(text);
    return parts;
}

/// Compiles to far less code than a chain of +.
inline std::string concat(std::initializer_list<std::string_view> parts) {
    std::string whole;
    for (const std::string_view part : parts) whole += part;
    return whole;
}

template <class Texts>
std::string join(const Texts& parts, std::string_view separator) {
    std::string joined;
    std::string_view before;
    for (const auto& part : parts) {
        joined.append(before).append(part);
        before = separator;
    }
    return joined;
}

/// A user's text for an error message: in quotes, and cut when long.
inline std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::size_t size = text.size() < longest ? text.size() : longest;
    while (size < text.size() && size > longest - 3 && (text[size] & 0xC0) == 0x80) --size;  // Within a character.
    std::string quoted = "\"";
    // A zero byte would end what().
    for (const char& c : text.substr(0, size)) quoted += c == '\0' ? "\\x00" : std::string_view(&c, 1);
    return quoted += size < text.size() ? "...\"" : "\"";
}

/// Orders runs of digits by value, so that "op9" precedes "op10". Only equal texts tie.
constexpr bool natural_less(std::string_view a, std::string_view b) noexcept {
    const auto take_number = [](std::string_view text, std::size_t& at) {
        while (at < text.size() && text[at] == '0') ++at;
        const std::size_t first = at;
        while (at < text.size() && is_digit(text[at])) ++at;
        return text.substr(first, at - first);
    };
    std::size_t i = 0;
    std::size_t j = 0;
    while (i < a.size() && j < b.size()) {
        if (is_digit(a[i]) && is_digit(b[j])) {
            const std::string_view x = take_number(a, i);
            const std::string_view y = take_number(b, j);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (a[i++] != b[j++]) {
            return static_cast<unsigned char>(a[i - 1]) < static_cast<unsigned char>(b[j - 1]);
        }
    }
    return i == a.size() && j == b.size() ? a < b : i == a.size();
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/core/error.hpp
/// The one exception that assay throws. A failed comparison is a result, never an error.

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

struct location {
    std::string file{};    ///< Empty when the trouble is with an argument, not a file.
    std::size_t line = 0;  ///< From 1; 0 when the whole file is meant.

    friend bool operator==(const location&, const location&) = default;
};

/// Unusable input, or output that could not be written.
/// what() reads like a compiler's: `run.log:12: expected a number, found "n/a"`.
class error : public std::runtime_error {
public:
    explicit error(const std::string& problem) : std::runtime_error(problem) {}
    error(location place, const std::string& problem)
        : std::runtime_error(prefix(place) + problem), where_(std::move(place)) {}

    [[nodiscard]] const location& where() const noexcept { return where_; }

private:
    static std::string prefix(const location& place) {
        if (place.file.empty()) return {};
        return place.file + (place.line == 0 ? "" : ":" + std::to_string(place.line)) + ": ";
    }

    location where_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/io/detail/files/file.hpp
/// An open file: the only place that calls the operating system to read and write. Failures name the file and cause.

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

// ---- assay/baseline/naming.hpp
/// How logs and baselines are named, and which baseline serves a platform. Standard library only.
///
///     const assay::dotted_naming naming{.stem = "gemm", .ending = ".npy"};
///     assay::find_baseline("tests/data", {{"os", "linux"}, {"device", "gpu"}}, naming);
///     // The first that exists of gemm.linux.gpu.npy, gemm.linux.npy, gemm.gpu.npy and gemm.npy.

#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A value for each axis, such as {{"os", "linux"}}. An axis that is absent means "any".
using platform = std::map<std::string, std::string>;

/// Enough to list the logs of a tree. A `path` leads from the tree's root to a file, with forward slashes.
template <class Naming>
concept log_naming = requires(const Naming naming, std::string_view path) {
    { naming.axis_names() } -> std::same_as<std::vector<std::string>>;
    { naming.marks_test(path) } -> std::same_as<bool>;                // Does this file make its folder a test?
    { naming.parse(path) } -> std::same_as<std::optional<platform>>;  // Nothing for a file that is no log.
};

/// Also enough to choose a baseline, and to name a new one.
template <class Naming>
concept baseline_naming = log_naming<Naming> && requires(const Naming naming, const platform& run) {
    { naming.candidates(run) } -> std::same_as<std::vector<std::string>>;  // File names, the best first.
    { naming.new_name(run) } -> std::same_as<std::string>;
};

struct naming_axis {
    std::string name{};
    std::vector<std::string> values{};  ///< Empty allows any word; a file name must then give the axes before it too.
};

/// `stem[.value]...ending`: an optional value for each axis, in order. An earlier axis outranks all later ones.
struct dotted_naming {
    std::string stem = "baseline";
    std::string ending = ".txt";
    std::vector<naming_axis> axes{
        {"os", {"windows", "linux", "macos"}}, {"flavor", {"debug", "release"}}, {"device", {"cpu", "gpu"}}};
    std::string marker{};  ///< The file that makes its folder a test. If empty, any baseline does.

    [[nodiscard]] std::vector<std::string> axis_names() const {
        std::vector<std::string> names;
        names.reserve(axes.size());
        for (const naming_axis& each : axes) names.push_back(each.name);
        return names;
    }

    [[nodiscard]] bool marks_test(std::string_view path) const {
        return marker.empty() ? parse(path).has_value() : last_part(path) == marker;
    }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        std::string_view file_name = last_part(path);
        if (!file_name.starts_with(stem)) return std::nullopt;
        file_name.remove_prefix(stem.size());
        if (!file_name.ends_with(ending)) return std::nullopt;
        file_name.remove_suffix(ending.size());
        const std::vector<std::string_view> parts = detail::split(file_name, '.');
        platform found;
        std::size_t next = 1;
        for (const naming_axis& each : axes) {
            if (next == parts.size()) break;
            if (const auto known = spelling_of(each, parts[next]); known == parts[next])
                found[each.name] = parts[next++];
        }
        if (!parts.front().empty() || next != parts.size()) return std::nullopt;
        return found;
    }

    [[nodiscard]] std::vector<std::string> candidates(const platform& run) const {
        std::vector<std::string> names{stem};
        for (const std::string& value : values_of(run)) {
            std::vector<std::string> refined;
            for (const std::string& name : names) {
                refined.push_back(std::string(name).append(".").append(value));
                refined.push_back(name);
            }
            names = std::move(refined);
        }
        for (std::string& name : names) name += ending;
        return names;
    }

    [[nodiscard]] std::string new_name(const platform& run) const { return candidates(run).front(); }

private:
    static constexpr std::size_t most_axes = 12;  // Each doubles the names to try.
    static constexpr std::string_view separators = "./\\";

    static std::string_view last_part(std::string_view path) noexcept { return path.substr(path.rfind('/') + 1); }

    static std::optional<std::string_view> spelling_of(const naming_axis& along, std::string_view value) {
        if (value.empty() || value.find_first_of(separators) != std::string_view::npos) return std::nullopt;
        for (const std::string& known : along.values) {
            if (detail::equal_ignoring_case(known, value)) return known;
        }
        return along.values.empty() ? std::optional(value) : std::nullopt;
    }

    /// A misspelt platform must not fall back on a general baseline in silence.
    [[nodiscard]] std::vector<std::string> values_of(const platform& run) const {
        platform unused = run;
        std::vector<std::string> values;
        for (const naming_axis& each : axes) {
            const auto given = unused.extract(each.name);
            if (given.empty() || given.mapped().empty()) continue;
            const auto known = spelling_of(each, given.mapped());
            if (!known) {
                const bool word = given.mapped().find_first_of(separators) == std::string::npos;
                const std::string wanted = word ? detail::join(each.values, " or ") : "a word without dots or slashes";
                throw error(each.name + ": expected " + wanted + ", found " + detail::in_quotes(given.mapped()));
            }
            values.emplace_back(*known);
        }
        if (values.size() > most_axes) {
            throw error("the platform has more than the limit of " + std::to_string(most_axes) + " axes");
        }
        if (unused.empty()) return values;
        throw error("baseline names have no axis " + detail::in_quotes(unused.begin()->first) + "; they have " +
                    detail::join(axis_names(), ", "));
    }
};

/// The baseline in `folder` that serves `run` best, if there is one.
template <baseline_naming Naming = dotted_naming>
std::optional<std::filesystem::path> find_baseline(const std::filesystem::path& folder, const platform& run,
                                                   const Naming& naming = {}) {
    for (const std::string& name : naming.candidates(run)) {
        std::filesystem::path path = folder / detail::path_from_text(name);
        // A broken link still counts: reading it then fails, where passing it over would use the wrong baseline.
        std::error_code absent;
        if (std::filesystem::exists(std::filesystem::symlink_status(path, absent))) return path;
    }
    return std::nullopt;
}

/// As find_baseline(), but when there is none it throws, and lists the names that it tried.
template <baseline_naming Naming = dotted_naming>
std::filesystem::path require_baseline(const std::filesystem::path& folder, const platform& run,
                                       const Naming& naming = {}) {
    if (auto found = find_baseline(folder, run, naming)) return *found;
    throw error({detail::path_text(folder)}, "there is no baseline; an update would create " + naming.new_name(run) +
                                                 ". Looked for " + detail::join(naming.candidates(run), ", "));
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/baseline/cntk_naming.hpp
/// CNTK's scheme: testcases.yml marks a test, whose baselines are baseline[.os][.flavor][.cpu|.gpu[.ccN]].txt.
///
///     assay::find_baseline("Speech/Simple", {{"device", "gpu"}, {"cc", "6"}}, assay::cntk_naming{});
///
/// The axis "cc" is the card's major CUDA compute capability. Standard library only.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

class cntk_naming {
public:
    static constexpr std::string_view rules_file = "testcases.yml";

    [[nodiscard]] static std::vector<std::string> axis_names() { return {"os", "device", "flavor", "cc"}; }
    [[nodiscard]] bool marks_test(std::string_view path) const { return plain_.marks_test(path); }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        const std::size_t at = path.rfind(with_capability);
        if (auto found = plain_.parse(path); found || at == std::string_view::npos) return found;
        const std::string_view rest = path.substr(at + with_capability.size());
        const std::string_view capability = rest.substr(0, rest.find('.'));
        if (!detail::all_digits(capability) || rest.substr(capability.size()) != plain_.ending) return std::nullopt;
        auto found = plain_.parse(std::string(path.substr(0, at)).append(gpu_ending));
        if (found) (*found)["cc"] = capability;
        return found;
    }

    [[nodiscard]] std::vector<std::string> candidates(platform run) const {
        const std::string capability = run["cc"];
        run.erase("cc");
        if (!capability.empty() && !detail::all_digits(capability)) {
            throw error("cc: expected a whole number, found " + detail::in_quotes(capability));
        }
        std::vector<std::string> names;
        for (const std::string& name : plain_.candidates(run)) {
            if (!capability.empty() && name.ends_with(gpu_ending)) {
                names.push_back(name.substr(0, name.size() - gpu_ending.size()));
                names.back().append(with_capability).append(capability).append(plain_.ending);
            }
            names.push_back(name);
        }
        return names;
    }

    [[nodiscard]] std::string new_name(platform run) const {
        run.erase("flavor");
        run.erase("cc");
        return plain_.new_name(run);
    }

private:
    static constexpr std::string_view gpu_ending = ".gpu.txt";
    static constexpr std::string_view with_capability = ".gpu.cc";

    dotted_naming plain_{.marker = std::string(rules_file)};
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/baseline/detail/error_cause.hpp
/// Lets an error be told again with a better place.

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::baseline {

/// An error's text without its place.
inline std::string cause_of(const error& problem) {
    return std::string(problem.what()).substr(std::string_view(error(problem.where(), "").what()).size());
}

}  // namespace assay::inline ASSAY_ABI::detail::baseline

// ---- assay/core/detail/function_ref.hpp
/// A callable by reference. It lets one compiled function serve many lambdas, without the weight of <functional>.

#include <concepts>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

template <class Signature>
class function_ref;

template <class Result, class... Arguments>
class function_ref<Result(Arguments...)> {
public:
    function_ref() = default;

    /// `callable` must outlive every call.
    template <class Callable>
        requires(!std::same_as<Callable, function_ref> && std::invocable<const Callable&, Arguments...>)
    function_ref(const Callable& callable) noexcept
        : target_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Arguments... arguments) const { return call_(target_, std::forward<Arguments>(arguments)...); }

private:
    const void* target_ = nullptr;
    Result (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/detail/files/folder.hpp
/// Lists one folder, quickly enough for a million files. Paths are UTF-8 text, as path_text() gives them.

#if !defined(_WIN32)
#include <dirent.h>
#endif

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

enum class entry_kind {
    file,  ///< Or a link to one, or a broken link, so that reading it reports it.
    folder,
    linked_folder,
    special,  ///< A pipe, socket or device: reading it could wait for ever.
};

constexpr bool is_folder(entry_kind kind) noexcept {
    return kind == entry_kind::folder || kind == entry_kind::linked_folder;
}

inline std::string path_in(std::string_view folder, std::string_view name) {
    std::string path;
    path.reserve(folder.size() + 1 + name.size());
    path.append(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
    return path;
}

inline entry_kind entry_kind_of(const std::filesystem::path& path) {
    std::error_code broken;
    const std::filesystem::file_status target = std::filesystem::status(path, broken);
    if (!is_directory(target)) return is_other(target) ? entry_kind::special : entry_kind::file;
    return std::filesystem::is_symlink(path, broken) ? entry_kind::linked_folder : entry_kind::folder;
}

/// Calls `visit(name, kind)` for the things in `folder`, in no order, while it returns true.
inline void for_each_entry(const std::string& folder, function_ref<bool(std::string_view, entry_kind)> visit) {
    // macOS leaves "._" files of metadata beside those that it copies.
    const auto is_content = [](std::string_view name) {
        return name != "." && name != ".." && !name.starts_with("._");
    };
#if defined(DT_UNKNOWN)
    // Twice as fast as directory_iterator, which builds and parses a path for each file.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), &::closedir);
    if (!stream) throw_system_failure(folder, "read");
    while (const dirent* found = (errno = 0, ::readdir(stream.get()))) {
        const std::string_view name = static_cast<const char*>(found->d_name);
        if (!is_content(name)) continue;
        const entry_kind kind = found->d_type == DT_REG   ? entry_kind::file
                                : found->d_type == DT_DIR ? entry_kind::folder
                                                          : entry_kind_of(path_from_text(path_in(folder, name)));
        if (!visit(name, kind)) return;
    }
    if (errno != 0) throw_system_failure(folder, "read");
#else
    std::error_code problem;
    for (std::filesystem::directory_iterator at(path_from_text(folder), problem), end; !problem && at != end;
         at.increment(problem)) {
        const std::string name = path_text(at->path().filename());
        if (is_content(name) && !visit(name, entry_kind_of(at->path()))) return;
    }
    if (problem) throw error({folder}, "cannot read: " + problem.message());
#endif
}

/// Base names.
struct folder_listing {
    std::vector<std::string> files;    ///< All that is no folder, in no order: sorting a million takes time.
    std::vector<std::string> folders;  ///< In natural order.
};

inline folder_listing read_folder(const std::string& folder) {
    folder_listing found;
    for_each_entry(folder, [&](std::string_view name, entry_kind kind) {
        (is_folder(kind) ? found.folders : found.files).emplace_back(name);
        return true;
    });
    std::sort(found.folders.begin(), found.folders.end(), natural_less);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/baseline/detail/folder_walk.hpp
/// Visits each folder of a tree once. Links wait until all real folders are done, so that those keep their own names.

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::baseline {

class folder_walk {
public:
    explicit folder_walk(std::filesystem::path root) : root_(std::move(root)) {}

    /// Calls `visit(folder, paths of its files)`. Returns the folders that could not be listed, each with its problem.
    template <class Visit>
    std::map<std::string, std::string> run(Visit visit) && {
        while (!waiting_.empty()) {
            const pending next = std::move(waiting_.front());
            waiting_.pop_front();
            visit(next.folder, list(next));
        }
        return std::move(unreadable_);
    }

private:
    struct pending {
        std::string folder;
        std::string real{};  // Its path without links; empty when that has to be looked up.
    };

    [[nodiscard]] std::string real_path(const std::string& folder) const {
        std::error_code problem;
        const std::filesystem::path real = std::filesystem::canonical(root_ / path_from_text(folder), problem);
        if (problem) throw error("cannot read: " + problem.message());
        return path_text(real);
    }

    std::vector<std::string> list(const pending& next) {
        std::vector<std::string> files;
        std::set<std::string> links;
        try {
            const std::string real = next.real.empty() ? real_path(next.folder) : next.real;
            if (!seen_.insert(real).second) return {};
            for_each_entry(real, [&](std::string_view name, entry_kind kind) {
                const std::string path = path_in(next.folder == "." ? "" : std::string_view(next.folder), name);
                if (kind == entry_kind::file) files.push_back(path);
                if (kind == entry_kind::folder) waiting_.push_front({path, path_in(real, name)});
                if (kind == entry_kind::linked_folder) links.insert(path);
                return true;
            });
        } catch (const error& problem) {
            if (next.folder == ".") throw error({path_text(root_)}, cause_of(problem));
            unreadable_[next.folder] = cause_of(problem);
        }
        for (const std::string& link : links) waiting_.push_back({link});
        return files;
    }

    std::filesystem::path root_;
    std::deque<pending> waiting_{pending{"."}};
    std::set<std::string> seen_;
    std::map<std::string, std::string> unreadable_;
};

}  // namespace assay::inline ASSAY_ABI::detail::baseline

// ---- assay/baseline/discovery.hpp
/// Lists the tests of a tree and their logs, as a naming policy tells them. Standard library only.
///
///     for (const assay::found_log& log : assay::find_logs("tests", assay::dotted_naming{}).logs) use(log.path);
///
/// Tests may nest. Links are followed, and a folder that several paths lead to is listed once.

#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct found_log {
    std::string path{};  ///< From the root, with forward slashes.
    std::string test{};  ///< Its folder, likewise; "." for the root itself.
    assay::platform platform{};
};

struct unreadable_folder {
    std::string path{};
    std::string problem{};
};

struct log_listing {
    std::filesystem::path root{};
    std::vector<std::string> axes{};
    std::vector<found_log> logs{};  ///< By test, then by path, bytewise.
    std::vector<unreadable_folder> unreadable{};
};

/// Throws only when `root` itself cannot be listed. A `root` that is a file is the one log, whatever its name.
template <log_naming Naming = dotted_naming>
log_listing find_logs(const std::filesystem::path& root, const Naming& naming = {}) {
    if (std::error_code absent; std::filesystem::is_regular_file(root, absent)) {
        const std::string name = detail::path_text(root.filename());
        return {root.parent_path(), naming.axis_names(), {{name, ".", naming.parse(name).value_or(platform{})}}};
    }
    log_listing found{root, naming.axis_names()};
    const auto add_logs = [&](const std::string& folder, const std::vector<std::string>& files) {
        if (std::none_of(files.begin(), files.end(), [&](const auto& path) { return naming.marks_test(path); })) return;
        for (const std::string& path : files) {
            if (auto served = naming.parse(path)) found.logs.push_back({path, folder, std::move(*served)});
        }
    };
    for (const auto& [path, problem] : detail::baseline::folder_walk(root).run(add_logs)) {
        found.unreadable.push_back({path, problem});
    }
    std::sort(found.logs.begin(), found.logs.end(), [](const found_log& a, const found_log& b) {
        return std::tie(a.test, a.path) < std::tie(b.test, b.path);
    });
    return found;
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/baseline/glob_naming.hpp
/// Finds logs by the shape of their paths, for trees that follow no baseline scheme. Standard library only.
///
///     assay::find_logs("runs", assay::glob_naming({"{model}/seed{seed}/*.log"}));
///
/// `*` is any text and `?` one byte, both within one part of a path; `{axis}` is a `*` that is kept. A glob describes
/// the end of a path, at any depth, and ignores letter case.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class glob_naming {
public:
    /// With no globs, it takes the usual endings of logs.
    explicit glob_naming(std::vector<std::string> globs = {}) : globs_(std::move(globs)) {
        if (globs_.empty()) globs_ = {"*.log", "*.out", "*.txt"};
        for (std::string& glob : globs_) {
            if (glob.starts_with("**/")) glob.erase(0, 3);
            add_axes(glob);
        }
    }

    [[nodiscard]] std::vector<std::string> axis_names() const { return axes_; }
    [[nodiscard]] bool marks_test(std::string_view path) const { return parse(path).has_value(); }

    [[nodiscard]] std::optional<platform> parse(std::string_view path) const {
        for (const std::string& glob : globs_) {
            if (platform found; ends_like(glob, path, found)) return found;
        }
        return std::nullopt;
    }

private:
    void add_axes(std::string_view glob) {
        if (detail::contains(glob, "**")) {
            throw error("the glob " + detail::in_quotes(glob) + " has **, but only its start is at any depth");
        }
        for (std::size_t at = 0; (at = glob.find_first_of("{}", at)) != std::string_view::npos; ++at) {
            const std::size_t end = glob.find_first_of("{}/,*?", at + 1);
            if (glob[at] != '{' || end == std::string_view::npos || end == at + 1 || glob[end] != '}') {
                throw error("the glob " + detail::in_quotes(glob) + " must have one name between { and }");
            }
            const std::string_view name = glob.substr(at + 1, end - at - 1);
            if (std::find(axes_.begin(), axes_.end(), name) == axes_.end()) axes_.emplace_back(name);
            at = end;
        }
    }

    static bool ends_like(std::string_view glob, std::string_view path, platform& found) {
        for (;;) {
            const std::size_t in_glob = glob.rfind('/') + 1;
            const std::size_t in_path = path.rfind('/') + 1;
            if (!part_matches(glob.substr(in_glob), path.substr(in_path), found)) return false;
            if (in_glob == 0 || in_path == 0) return in_glob == 0;
            glob = glob.substr(0, in_glob - 1);
            path = path.substr(0, in_path - 1);
        }
    }

    /// Each piece of fixed text goes as far right as it can, so earlier stars are greedy and nothing is tried twice.
    static bool part_matches(std::string_view glob, std::string_view text, platform& found) {
        std::string_view axis;  // That of the star after the piece, if it is kept.
        for (bool before_star = false;; before_star = true) {
            const std::size_t start = glob.find_last_of("*}") + 1;
            const std::string_view piece = glob.substr(start);
            const std::size_t least = piece.size() + (axis.empty() ? 0 : 1);
            if (text.size() < least) return false;
            std::size_t at = start == 0 && before_star ? 0 : text.size() - least;
            for (; !starts_like(piece, text.substr(at)); --at) {
                if (!before_star || at == 0) return false;
            }
            if (!axis.empty()) found[std::string(axis)] = text.substr(at + piece.size());
            if (start == 0) return at == 0;
            const std::size_t star = glob[start - 1] == '}' ? glob.rfind('{') : start - 1;
            axis = glob[star] == '{' ? glob.substr(star + 1, start - star - 2) : std::string_view();
            glob = glob.substr(0, star);
            text = text.substr(0, at);
        }
    }

    static bool starts_like(std::string_view piece, std::string_view text) noexcept {
        return std::equal(piece.begin(), piece.end(), text.begin(),
                          [](char a, char b) { return a == '?' || detail::to_lower(a) == detail::to_lower(b); });
    }

    std::vector<std::string> globs_;
    std::vector<std::string> axes_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/core/attachment.hpp
/// What a row or a summary may carry besides its cells. A writer draws what it can and ignores the rest.

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Values along the report's axis (see report_header).
struct series {
    std::vector<double> values{};       ///< NaN is a gap.
    std::vector<std::int64_t> marks{};  ///< Positions in `values` to point out, such as change points.
    std::string unit{};

    friend bool operator==(const series&, const series&) = default;
};

/// A heat map.
struct grid {
    std::size_t columns = 0;
    std::vector<double> values{};  ///< Row by row.
    std::string row_label{};       ///< What runs down the map, and what across.
    std::string column_label{};
    std::size_t rows_per_cell = 1;  ///< Above 1 when the map has been shrunk.
    std::size_t columns_per_cell = 1;

    friend bool operator==(const grid&, const grid&) = default;
};

struct histogram {
    std::vector<std::string> labels{};  ///< One for each count.
    std::vector<std::int64_t> counts{};

    friend bool operator==(const histogram&, const histogram&) = default;
};

enum class line_mark { none, good, bad, muted };

struct annotated_line {
    std::string label{};  ///< Stands in the margin: a line number, "expected", "log:12".
    std::string text{};
    line_mark mark = line_mark::none;

    friend bool operator==(const annotated_line&, const annotated_line&) = default;
};

struct annotated_text {
    std::vector<annotated_line> lines{};
    bool listing = false;  ///< A whole file rather than a few lines of evidence: terminals and comments leave it out.

    friend bool operator==(const annotated_text&, const annotated_text&) = default;
};

struct attachment {
    std::string title{};
    std::variant<series, grid, histogram, annotated_text> content{};

    friend bool operator==(const attachment&, const attachment&) = default;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/core/detail/float_bits.hpp
/// Tests for non-finite values that read the bits, so that they hold under a host's -ffast-math.

#include <bit>
#include <cstdint>
#include <limits>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr double quiet_nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::uint64_t infinity_bits = 0x7FF0'0000'0000'0000;

inline std::uint64_t bits_of(double number) noexcept {
    auto bits = std::bit_cast<std::uint64_t>(number);
#if defined(__GNUC__) && __FINITE_MATH_ONLY__
    // Hides where the bits came from, or the optimiser would reason that they cannot be a NaN's.
    __asm__("" : "+r"(bits));
#endif
    return bits;
}

inline std::uint64_t magnitude_bits(double number) noexcept { return bits_of(number) & (~std::uint64_t{0} >> 1); }
inline bool is_finite(double number) noexcept { return magnitude_bits(number) < infinity_bits; }
inline bool is_infinite(double number) noexcept { return magnitude_bits(number) == infinity_bits; }
inline bool is_nan(double number) noexcept { return magnitude_bits(number) > infinity_bits; }
inline bool has_sign_bit(double number) noexcept { return (bits_of(number) >> 63) != 0; }

/// Both NaN, or infinities of one sign.
inline bool same_nonfinite(double a, double b) noexcept {
    return (is_nan(a) && is_nan(b)) || (is_infinite(a) && bits_of(a) == bits_of(b));
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/core/detail/linkage.hpp
/// Whether assay's heavy functions are inline, or compiled once. docs/embedding.md shows how to choose.
///
/// A header declares such a function as ASSAY_API. Its body is in the folder's detail/impl/, in a file of the header's
/// name, which the header includes last, `#if ASSAY_DEFINE_BODIES`.

#ifdef ASSAY_SEPARATE_COMPILATION
#define ASSAY_API
#else
#define ASSAY_API inline
#endif

#if defined(ASSAY_IMPLEMENTATION) || !defined(ASSAY_SEPARATE_COMPILATION)
#define ASSAY_DEFINE_BODIES 1
#else
#define ASSAY_DEFINE_BODIES 0
#endif

#if defined(ASSAY_IMPLEMENTATION) && !defined(ASSAY_SEPARATE_COMPILATION)
#error "ASSAY_IMPLEMENTATION needs ASSAY_SEPARATE_COMPILATION too, in this file and in every other that includes assay"
#endif

// ---- assay/core/detail/number_text.hpp
/// Numbers to text and back, exactly and whatever the locale.

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

template <class... Arguments>
void append_chars(std::string& text, Arguments... arguments) {
    std::array<char, 400> buffer;  // The largest double has 309 digits before the point.
    const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr;
    text.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
}

inline void append_integer(std::string& text, std::int64_t number) { append_chars(text, number); }

template <class... Format>
void append_formatted(std::string& text, double number, Format... format) {
    if (is_finite(number)) return append_chars(text, number, format...);
    text += is_nan(number) ? "nan" : has_sign_bit(number) ? "-inf" : "inf";
}

/// The shortest text that reads back as `number`; "nan", "inf" or "-inf" when it is not finite.
inline void append_real(std::string& text, double number) { append_formatted(text, number); }

inline std::string exact_text(double number) {
    std::string text;
    append_real(text, number);
    return text;
}

/// As printf's %.{digits}g.
inline std::string rounded_text(double number, int digits = 3) {
    std::string text;
    append_formatted(text, number, std::chars_format::general, digits);
    return text;
}

/// As printf's %.{decimals}f, for up to 60 decimals.
inline std::string fixed_text(double number, int decimals) {
    std::string text;
    append_formatted(text, number, std::chars_format::fixed, decimals);
    return text;
}

/// "1,536"
inline std::string count_text(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3;) text.insert(end -= 3, 1, ',');
    return text;
}

/// "1 row", "1,536 rows"
inline std::string counted(std::uint64_t count, std::string_view noun) {
    return count_text(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

/// A share as a percentage. Only none shows as 0%, and only all as 100%.
inline std::string percent_text(double share) {
    int digits = 3;
    while (share != 1 && digits < 17 && rounded_text(100 * share, digits) == "100") ++digits;
    return (share >= 9.995 ? fixed_text(100 * share, 0) : rounded_text(100 * share, digits)) + "%";
}

constexpr std::string_view without_plus(std::string_view text) noexcept {
    return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

/// The whole of `text`, blanks aside, as an integer; nothing if it is none or does not fit.
template <std::integral Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text) noexcept {
    text = without_plus(trim(text));
    Integer number{};
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

/// What a well-formed number beyond the range of double rounds to: zero or infinity.
inline double out_of_range_value(std::string_view text) noexcept {
    const std::size_t exponent_at = text.find_first_of("eE");
    const std::string_view digits = text.substr(0, exponent_at);
    const std::size_t point = contains(digits, ".") ? digits.find('.') : digits.size();
    double magnitude = static_cast<double>(point) - static_cast<double>(digits.find_first_of("123456789"));
    if (exponent_at != std::string_view::npos) {
        const std::string_view exponent = text.substr(exponent_at + 1);
        magnitude += parse_integer<int>(exponent).value_or(exponent.starts_with('-') ? -1'000'000'000 : 1'000'000'000);
    }
    const std::uint64_t sign = text.starts_with('-') ? std::uint64_t{1} << 63 : 0;
    return std::bit_cast<double>(sign | (magnitude > 0 ? infinity_bits : 0));
}

/// The whole of `text`, blanks aside, as a number. Takes nan, inf, Infinity and Microsoft's 1.#INF, 1.#QNAN, -1.#IND.
inline std::optional<double> parse_real(std::string_view text) noexcept {
    text = without_plus(trim(text));
    double number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem == std::errc::invalid_argument) return std::nullopt;
    std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
    if (rest.empty()) return problem == std::errc{} ? number : out_of_range_value(text);
    if (!text.starts_with("1.#") && !text.starts_with("-1.#")) return std::nullopt;
    while (rest.ends_with('0')) rest.remove_suffix(1);
    if (rest == "#INF") return text.starts_with('-') ? -infinity : infinity;
    if (rest == "#QNAN" || rest == "#SNAN" || rest == "#IND") return quiet_nan;
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/core/detail/parallel.hpp
/// Work spread over threads, with results taken in order so that they never depend on the thread count.

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// 0 asks for one thread a core.
inline std::size_t thread_count(std::size_t asked) noexcept {
    const std::size_t count = asked != 0 ? asked : std::thread::hardware_concurrency();
    return count != 0 ? count : 1;
}

/// Hands out indexes, and holds finished results until it is their turn.
template <class Result>
class ordered_queue {
public:
    ordered_queue(std::size_t count, std::size_t window) : count_(count), slots_(window) {}

    /// Works until all is done or something has thrown. Only the thread that `consumes` takes results.
    template <class Produce, class Consume>
    void work(Produce& produce, Consume& consume, bool consumes) noexcept {
        std::unique_lock lock(mutex_);
        try {
            while (!failure_ && (consumes ? taken_ : started_) < count_) {
                if (consumes && slot(taken_)) {
                    Result result = *std::exchange(slot(taken_), std::nullopt);
                    const std::size_t index = taken_++;
                    unlocked(lock, [&] { consume(index, std::move(result)); });
                } else if (started_ < count_ && started_ < taken_ + slots_.size()) {
                    const std::size_t index = started_++;
                    Result result = unlocked(lock, [&] { return produce(index); });
                    slot(index).emplace(std::move(result));
                } else {
                    changed_.wait(lock);
                    continue;
                }
                changed_.notify_all();
            }
        } catch (...) {
            if (!failure_) failure_ = std::current_exception();
            changed_.notify_all();
        }
    }

    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    template <class Action>
    static auto unlocked(std::unique_lock<std::mutex>& lock, Action action) {
        struct relock {
            std::unique_lock<std::mutex>& held;
            ~relock() { held.lock(); }
        } const afterwards{lock};
        lock.unlock();
        return action();
    }

    std::optional<Result>& slot(std::size_t index) { return slots_[index % slots_.size()]; }

    std::size_t count_;
    std::size_t started_ = 0;
    std::size_t taken_ = 0;
    std::vector<std::optional<Result>> slots_;
    std::exception_ptr failure_;
    std::mutex mutex_;
    std::condition_variable changed_;
};

/// Calls `produce(i)` for each i below `count` on up to `threads` threads, and `consume(i, result)` in order of i on
/// the calling thread. Only a few results a thread wait at any time. An exception stops the work and is rethrown.
template <class Produce, class Consume>
void parallel_in_order(std::size_t count, std::size_t threads, Produce produce, Consume consume) {
    threads = thread_count(threads) < count ? thread_count(threads) : count;
    if (threads <= 1) {
        for (std::size_t i = 0; i < count; ++i) consume(i, produce(i));
        return;
    }
    constexpr std::size_t waiting_results_per_thread = 16;
    ordered_queue<std::invoke_result_t<Produce&, std::size_t>> queue(count, threads * waiting_results_per_thread);
    std::vector<std::thread> workers;
    workers.reserve(threads - 1);
    while (workers.size() + 1 < threads) {
        try {
            workers.emplace_back([&] { queue.work(produce, consume, false); });
        } catch (const std::exception&) {
            break;  // The system allows no more threads; those that started do all the work.
        }
    }
    queue.work(produce, consume, true);
    for (std::thread& worker : workers) worker.join();
    queue.rethrow_failure();
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/core/detail/utf8.hpp
/// UTF-8 coding, and making arbitrary bytes safe to show.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view no_break_space = "\xC2\xA0";

struct code_point {
    char32_t value = 0;    ///< The first byte, when not valid.
    std::size_t size = 1;  ///< In bytes.
    bool valid = false;
};

/// The character that a non-empty text starts with. Overlong forms and surrogates are not valid.
constexpr code_point first_code_point(std::string_view text) noexcept {
    const char32_t lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1, true};
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return {lead};
    char32_t decoded = lead & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const char32_t next = static_cast<unsigned char>(text[i]);
        if ((next & 0xC0U) != 0x80) return {lead};
        decoded = decoded << 6U | (next & 0x3FU);
    }
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    if (decoded < least[size] || decoded > 0x10FFFF || (decoded >= 0xD800 && decoded < 0xE000)) return {lead};
    return {decoded, size, true};
}

inline void append_utf8(std::string& text, char32_t character) {
    if (character < 0x80) {
        text += static_cast<char>(character);
        return;
    }
    const unsigned trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80U >> trailing | character >> (6 * trailing));
    for (unsigned i = trailing; i-- > 0;) text += static_cast<char>(0x80U | (character >> (6 * i) & 0x3FU));
}

inline void append_hex_byte(std::string& text, char byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    text += digits[static_cast<unsigned char>(byte) / 16U];
    text += digits[static_cast<unsigned char>(byte) % 16U];
}

/// Controls, the marks that reorder a line, and the two characters that XML forbids.
constexpr bool is_unprintable(char32_t c) noexcept {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) ||
           c == 0xFFFE || c == 0xFFFF;
}

/// `text` with invalid bytes and control characters spelled `\x1B`, other than the controls in `kept`.
inline std::string printable(std::string_view text, std::string_view kept = {}) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        std::size_t plain = 0;
        while (plain < text.size() && text[plain] >= ' ' && text[plain] <= '~') ++plain;
        shown += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) break;
        const code_point next = first_code_point(text);
        const std::string_view bytes = text.substr(0, next.size);
        if (next.valid && (!is_unprintable(next.value) || kept.find(bytes) != std::string_view::npos)) {
            shown += bytes;
        } else {
            for (const char byte : bytes) append_hex_byte(shown += "\\x", byte);
        }
        text.remove_prefix(next.size);
    }
    return shown;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/core/progress.hpp
/// How a long job tells its caller where it is.

#include <cstddef>
#include <functional>

namespace assay::inline ASSAY_ABI {

/// Called often, on the thread that started the job. It may throw to stop the job.
using progress_callback = std::function<void(std::size_t done, std::size_t total)>;

}  // namespace assay::inline ASSAY_ABI

// ---- assay/core/value.hpp
/// One cell of a report: unknown, a flag, a number, text, or a list of numbers or texts.
///
///     assay::value shape = std::vector<std::int64_t>{2, 3};
///     to_string(shape);  // "[2, 3]"

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace assay::inline ASSAY_ABI {

class value {
public:
    value() = default;  ///< Unknown: null in JSON, empty in CSV.
    template <std::same_as<bool> Flag>
    value(Flag flag) : held_(flag) {}
    /// One that std::int64_t cannot hold becomes a real.
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    value(Integer number) : held_(static_cast<std::int64_t>(number)) {
        if constexpr (std::is_unsigned_v<Integer> && sizeof(Integer) >= sizeof(std::int64_t)) {
            if (number >> 63U != 0) held_ = static_cast<double>(number);
        }
    }
    value(double number) : held_(number) {}
    value(std::string text) : held_(std::move(text)) {}
    value(std::string_view text) : held_(std::string(text)) {}
    value(const char* text) : held_(std::string(text)) {}
    value(std::vector<std::int64_t> list) : held_(std::move(list)) {}
    value(std::vector<double> list) : held_(std::move(list)) {}
    value(std::vector<std::string> list) : held_(std::move(list)) {}
    template <class Known>
    value(const std::optional<Known>& maybe) : value(maybe ? value(*maybe) : value()) {}

    [[nodiscard]] bool known() const noexcept { return held_.index() != 0; }

    /// The content, if it is a bool, std::int64_t, double, std::string, or std::vector of one of the last three.
    template <class Held>
    [[nodiscard]] const Held* get_if() const noexcept {
        return std::get_if<Held>(&held_);
    }

    /// An integer or a real, as a double.
    [[nodiscard]] std::optional<double> number() const noexcept {
        if (const auto* real = get_if<double>()) return *real;
        if (const auto* integer = get_if<std::int64_t>()) return static_cast<double>(*integer);
        return std::nullopt;
    }

    /// Calls `visitor` with the content; with std::monostate when it is unknown.
    template <class Visitor>
    decltype(auto) visit(Visitor&& visitor) const {
        return std::visit(std::forward<Visitor>(visitor), held_);
    }

    friend bool operator==(const value& a, const value& b) { return a.held_ == b.held_; }

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::int64_t>,
                 std::vector<double>, std::vector<std::string>>
        held_;
};

/// A named value: a setting, or a result of a whole run.
struct field {
    std::string name{};
    assay::value value{};

    friend bool operator==(const field&, const field&) = default;
};

namespace detail {

struct plain_text_appender {
    std::string& text;

    void operator()(std::monostate) const {}
    void operator()(bool flag) const { text += flag ? "true" : "false"; }
    void operator()(std::int64_t number) const { append_integer(text, number); }
    void operator()(double number) const { append_real(text, number); }
    void operator()(const std::string& content) const { text += content; }
    template <class Item>
    void operator()(const std::vector<Item>& list) const {
        text += '[';
        for (const Item& item : list) {
            if (&item != list.data()) text += ", ";
            (*this)(item);
        }
        text += ']';
    }
};

}  // namespace detail

/// Numbers in full; nothing for an unknown value.
inline std::string to_string(const value& cell) {
    std::string text;
    cell.visit(detail::plain_text_appender{text});
    return text;
}

/// The value of the field called `name`, or an unknown one.
inline value find_field(const std::vector<field>& fields, std::string_view name) {
    for (const field& candidate : fields) {
        if (candidate.name == name) return candidate.value;
    }
    return {};
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/core/report.hpp
/// The report model. Every job yields a header, rows and a summary, and every writer takes them.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI {

enum class verdict { pass, fail, skip, error };

enum class column_type { boolean, integer, real, text, integers, reals, texts };

/// What a column means to a writer that cannot show them all.
enum class column_role {
    detail,    ///< Only in formats that hold everything.
    headline,  ///< Also in short tables.
    key,       ///< Tells rows of one name apart, as rank and step do.
    duration,  ///< A headline that is the row's running time, in the column's unit: s, ms, us or ns.
};

namespace detail {

// Each enumeration's names in reports, in the order of its values.
inline constexpr std::array<std::string_view, 4> verdict_names{"pass", "fail", "skip", "error"};
inline constexpr std::array<std::string_view, 7> column_type_names{"boolean",  "integer", "real", "text",
                                                                   "integers", "reals",   "texts"};
inline constexpr std::array<std::string_view, 4> column_role_names{"detail", "headline", "key", "duration"};
inline constexpr std::array<std::string_view, 4> line_mark_names{"none", "good", "bad", "muted"};

/// The "schema" of JSON reports. It rises only when an older reader would misread a newer report.
inline constexpr int report_schema = 1;

/// What a column that the user named is called in a report, where some names belong to the row itself.
inline std::string input_column_name(std::string_view name) {
    const bool taken = name == "name" || name == "verdict" || name == "message" || name == "attachments";
    return (taken ? "input." : "") + std::string(name);
}

}  // namespace detail

constexpr std::string_view to_string(verdict outcome) noexcept {
    return detail::verdict_names[static_cast<std::size_t>(outcome)];
}

constexpr bool is_failure(verdict outcome) noexcept { return outcome == verdict::fail || outcome == verdict::error; }

struct column {
    std::string name{};  ///< Never "name", "verdict", "message" or "attachments", which are the row's own.
    column_type type = column_type::text;
    std::string unit{};
    column_role role = column_role::detail;

    friend bool operator==(const column&, const column&) = default;
};

struct tag {
    std::string name{};
    std::string value{};

    friend bool operator==(const tag&, const tag&) = default;
};

/// One of `count` fixed shares of a job's work.
struct shard {
    std::size_t index = 0;  ///< From 0.
    std::size_t count = 1;

    friend bool operator==(const shard&, const shard&) = default;
};

/// What the positions of a report's series stand for, such as dates.
struct axis {
    std::string name{};
    std::vector<std::string> labels{};

    friend bool operator==(const axis&, const axis&) = default;
};

struct report_header {
    std::string job{};
    std::vector<column> columns{};
    std::vector<tag> tags{};
    std::vector<field> settings{};
    std::optional<assay::shard> shard{};
    assay::axis axis{};

    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const noexcept {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].name == name) return i;
        }
        return std::nullopt;
    }

    friend bool operator==(const report_header&, const report_header&) = default;
};

struct row {
    std::string name{};
    assay::verdict verdict = assay::verdict::pass;
    std::string message{};
    std::vector<value> cells{};  ///< In the order of the header's columns; those left off the end are unknown.
    std::vector<attachment> attachments{};

    [[nodiscard]] const value& cell(std::size_t index) const noexcept {
        static const value unknown;
        return index < cells.size() ? cells[index] : unknown;
    }

    friend bool operator==(const row&, const row&) = default;
};

/// The row to read first, such as the first divergence.
struct highlight {
    std::string title{};
    assay::row row{};

    friend bool operator==(const highlight&, const highlight&) = default;
};

struct summary {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t skipped = 0;
    std::size_t errors = 0;
    std::vector<field> fields{};          ///< The job's results, for programs.
    std::vector<std::string> notes{};     ///< The job's results, as sentences.
    std::vector<std::string> warnings{};  ///< Reasons to doubt the result.
    std::optional<assay::highlight> highlight{};
    std::vector<attachment> attachments{};

    void count(verdict outcome) noexcept {
        switch (outcome) {
            case verdict::pass: ++passed; break;
            case verdict::fail: ++failed; break;
            case verdict::skip: ++skipped; break;
            case verdict::error: ++errors; break;
        }
    }

    [[nodiscard]] std::size_t total() const noexcept { return passed + failed + skipped + errors; }

    /// The verdict on the whole run.
    [[nodiscard]] verdict outcome() const noexcept {
        return errors != 0 ? verdict::error : failed != 0 ? verdict::fail : verdict::pass;
    }

    friend bool operator==(const summary&, const summary&) = default;
};

/// "3 failed, 1 error, 36 passed"
inline std::string to_string(const summary& totals) {
    std::string text;
    if (totals.failed != 0) text += detail::count_text(totals.failed) + " failed, ";
    if (totals.errors != 0) text += detail::counted(totals.errors, "error") + ", ";
    text += detail::count_text(totals.passed) + " passed";
    if (totals.skipped != 0) text += ", " + detail::count_text(totals.skipped) + " skipped";
    return text;
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/core/writer.hpp
/// The writer concept, and the two writers that need no format: a reference to any writer, and a report in memory.
///
///     assay::report kept;
///     some_job(..., kept);
///     assay::write_report(kept, assay::csv_writer(std::cout));

#include <concepts>
#include <memory>
#include <type_traits>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Gets begin() once, write() for each row, then end() once. The arguments live only for the call.
template <class Writer>
concept report_writer = requires(Writer writer, const report_header& header, const row& next, const summary& totals) {
    writer.begin(header);
    writer.write(next);
    writer.end(totals);
};

/// How jobs take their writer: any writer converts to it. Like std::string_view, it owns nothing.
class writer_ref {
public:
    template <class Writer>
        requires(!std::same_as<std::remove_cvref_t<Writer>, writer_ref> && report_writer<Writer>)
    writer_ref(Writer&& writer) noexcept  // NOLINT(bugprone-forwarding-reference-overload): constrained above
        : target_(std::addressof(writer)),
          begin_([](void* target, const report_header& header) { restore<Writer>(target).begin(header); }),
          write_([](void* target, const row& next) { restore<Writer>(target).write(next); }),
          end_([](void* target, const summary& totals) { restore<Writer>(target).end(totals); }) {}

    /// Only for the error message: g++ does not say why a conversion is not viable.
    template <class Other>
        requires(!std::same_as<Other, writer_ref> && !report_writer<Other>)
    writer_ref(const Other&) = delete;  // The type does not satisfy the concept report_writer.

    void begin(const report_header& header) const { begin_(target_, header); }
    void write(const row& next) const { write_(target_, next); }
    void end(const summary& totals) const { end_(target_, totals); }

private:
    template <class Writer>
    static auto& restore(void* target) noexcept {
        return *static_cast<std::remove_reference_t<Writer>*>(target);
    }

    void* target_;
    void (*begin_)(void*, const report_header&);
    void (*write_)(void*, const row&);
    void (*end_)(void*, const summary&);
};

/// A whole report, and the writer that collects one.
struct report {
    report_header header{};
    std::vector<row> rows{};
    assay::summary summary{};

    void begin(const report_header& first) { *this = {first}; }
    void write(const row& next) { rows.push_back(next); }
    void end(const assay::summary& totals) { summary = totals; }

    /// A row's cell by its column's name; unknown if there is no such column.
    [[nodiscard]] const value& cell(std::size_t row_index, std::string_view column_name) const {
        const row& found = rows.at(row_index);
        return found.cell(header.find_column(column_name).value_or(found.cells.size()));
    }
};

inline void write_report(const report& source, writer_ref writer) {
    writer.begin(source.header);
    for (const row& next : source.rows) writer.write(next);
    writer.end(source.summary);
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/io/detail/files/mapped_window.hpp
/// A part of a file mapped into memory. Its pages leave the process with it, so reading a huge file window by window
/// keeps little resident.

#if !defined(_WIN32)
#include <sys/mman.h>
#endif

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

#if !defined(_WIN32)
/// It is made, read and destroyed by one thread, which is also the one that gets SIGBUS if its pages are lost.
class mapped_window {
public:
    /// Set once a handler of SIGBUS calls rescue(). Until then nothing should be mapped.
    static inline std::atomic<bool> guarded = false;

    /// `lost` is set if the file is cut, or its device fails, under the window.
    mapped_window(const file& source, std::uint64_t offset, std::size_t size, std::atomic<bool>& lost) noexcept
        : lead_(static_cast<std::size_t>(offset % static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)))),
          length_(lead_ + size),
          start_(
              ::mmap(nullptr, length_, PROT_READ, MAP_SHARED, source.descriptor(), static_cast<off_t>(offset - lead_))),
          lost_(lost),
          older_(std::exchange(newest, this)) {
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    mapped_window(const mapped_window&) = delete;
    mapped_window& operator=(const mapped_window&) = delete;

    ~mapped_window() {
        mapped_window** link = &newest;
        while (*link != this) link = &(*link)->older_;
        *link = older_;
        if (start_ != MAP_FAILED) ::munmap(start_, length_);
    }

    /// Null where the system will not map the file.
    [[nodiscard]] const std::byte* bytes() const noexcept {
        return start_ == MAP_FAILED ? nullptr : static_cast<const std::byte*>(start_) + lead_;
    }

    /// If `address` is in a window of this thread, puts zeros in its place so that the read can run to its end.
    static bool rescue(const void* address) noexcept {
        for (const mapped_window* each = newest; each != nullptr; each = each->older_) {
            const auto distance =
                reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(each->start_);
            if (each->start_ == MAP_FAILED || distance >= each->length_) continue;
            each->lost_ = true;
            return ::mmap(each->start_, each->length_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
                   MAP_FAILED;
        }
        return false;
    }

private:
    static inline thread_local mapped_window* newest = nullptr;

    std::size_t lead_;
    std::size_t length_;
    void* start_;
    std::atomic<bool>& lost_;
    mapped_window* older_;
};
#endif

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/detail/files/same_file.hpp
/// Whether two paths lead to one file, however they are spelled or linked.

#include <filesystem>
#include <optional>
#include <system_error>

namespace assay::inline ASSAY_ABI::detail {

/// Where a chain of symbolic links ends, whether or not a file is there. Nothing if it goes in a circle.
inline std::optional<std::filesystem::path> behind_links(std::filesystem::path path) {
    constexpr int max_links = 40;
    std::error_code not_a_link;
    for (int i = 0; i < max_links; ++i) {
        const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / next;
    }
    return std::nullopt;
}

/// Where a file that does not exist yet would be made.
inline std::filesystem::path future_place(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::path whole = std::filesystem::absolute(behind_links(path).value_or(path), problem);
    const std::filesystem::path place = std::filesystem::weakly_canonical(whole, problem);
    return problem ? path : place;
}

/// Also for a file that does not exist yet.
inline bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code problem;
    if (std::filesystem::exists(a, problem)) return std::filesystem::equivalent(a, b, problem);
    return !std::filesystem::exists(b, problem) && future_place(a) == future_place(b);
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/detail/files/temporary_file.hpp
/// Files that last no longer than the work they serve. Where the system allows it they have no name, so that even a
/// killed process leaves nothing behind.

#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// While it lives, Ctrl-C and its like wait before they reach this thread.
class interruptions_held {
public:
    interruptions_held(const interruptions_held&) = delete;
    interruptions_held& operator=(const interruptions_held&) = delete;

#if defined(_WIN32)
    interruptions_held() noexcept {}
#else
    interruptions_held() noexcept {
        sigset_t held;
        sigemptyset(&held);
        for (const int each : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&held, each);
        ::pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    ~interruptions_held() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
#endif
};

class temporary_file {
public:
    /// Of its name, while it needs one.
    static constexpr std::string_view name_start = ".assay-";
    static constexpr std::string_view name_end = ".tmp";

    /// For reading and writing, in the system's temporary folder.
    temporary_file() : temporary_file(system_folder(), "the temporary folder " + path_text(system_folder())) {
        std::error_code problem;
        if (!can_reopen() || listed_.empty() || !std::filesystem::remove(listed_, problem)) return;
        listed_.clear();
    }

    /// In a `folder` where it may be kept. Errors will call the file `name`.
    temporary_file(std::filesystem::path folder, const std::string& name) : folder_(std::move(folder)) {
#if defined(O_TMPFILE)
        if (can_reopen()) file_ = file::try_open(folder_.empty() ? "." : folder_.c_str(), O_TMPFILE | O_RDWR, name);
#endif
        if (file_.is_open()) return;
        claim_name(name, [&](const std::filesystem::path& candidate) {
            file_ = file::try_open(candidate.c_str(), O_RDWR | O_CREAT | O_EXCL, name);
            return file_.is_open();
        });
    }

    temporary_file(const temporary_file&) = delete;
    temporary_file& operator=(const temporary_file&) = delete;

    ~temporary_file() {
        file_ = {};
        std::error_code ignored;
        if (!listed_.empty()) std::filesystem::remove(listed_, ignored);
    }

    [[nodiscard]] const file& content() const noexcept { return file_; }

    /// By which this process can open the file again.
    [[nodiscard]] std::filesystem::path path() const {
        return listed_.empty() ? std::filesystem::path("/proc/self/fd/" + std::to_string(file_.descriptor())) : listed_;
    }

    /// Closes the file and puts it in the place of `target`, which is in the same folder.
    void keep_as(const std::filesystem::path& target) {
        const interruptions_held until_renamed;
        const std::string name = file_.name();
#if defined(O_TMPFILE)
        if (listed_.empty()) {
            claim_name(name, [unlisted = path()](const std::filesystem::path& candidate) {
                return ::linkat(AT_FDCWD, unlisted.c_str(), AT_FDCWD, candidate.c_str(), AT_SYMLINK_FOLLOW) == 0;
            });
        }
#endif
        file_.close();
        std::error_code problem;
        std::filesystem::rename(listed_, target, problem);
        if (problem) throw error({name}, "cannot write: " + problem.message());
        listed_.clear();
    }

private:
    static std::filesystem::path system_folder() {
        std::error_code problem;
        std::filesystem::path folder = std::filesystem::temp_directory_path(problem);
        if (problem) throw error("cannot use the temporary folder (TMPDIR): " + problem.message());
        return folder;
    }

    /// Whether a file without a name can be opened again, or be given one.
    static bool can_reopen() {
        std::error_code absent;
        return std::filesystem::exists("/proc/self/fd", absent);
    }

    static std::string process_number() {
#if defined(_WIN32)
        return "0";
#else
        return std::to_string(::getpid());
#endif
    }

    template <class Create>
    void claim_name(const std::string& name, Create create) {
        const std::string start = std::string(name_start) + process_number() + "-";
        for (unsigned attempt = 0;; ++attempt) {
            std::filesystem::path candidate = folder_ / (start + std::to_string(attempt)).append(name_end);
            if (create(candidate)) {
                listed_ = std::move(candidate);
                return;
            }
            if (errno != EEXIST) throw_system_failure(name, "write");
        }
    }

    std::filesystem::path folder_;
    std::filesystem::path listed_;  // Empty while the file has no name.
    file file_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/detail/files/replacement.hpp
/// A new file that takes the place of an old one all at once, or not at all.

#include <filesystem>

namespace assay::inline ASSAY_ABI::detail {

class replacement {
public:
    /// A link is followed, so that it stays a link. A file that is protected against writing is refused.
    explicit replacement(const std::filesystem::path& path)
        : target_(real_place(path)), fresh_(target_.parent_path(), path_text(path)) {
#if !defined(_WIN32)
        if (::faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0 &&
            (errno == EACCES || errno == ENAMETOOLONG)) {
            throw_system_failure(content().name(), "write");
        }
#endif
    }

    [[nodiscard]] const file& content() const noexcept { return fresh_.content(); }

    void commit() {
        take_over_rights();
        fresh_.keep_as(target_);
    }

    /// For what cannot be made again: it returns only once a power cut would not undo it.
    void commit_to_disk() {
        content().sync();
        commit();
#if !defined(_WIN32)
        // The file is in place, so a folder that cannot be synchronised is no reason to report a failure.
        const file folder = file::try_open((target_.parent_path() / ".").c_str(), O_RDONLY, {});
        if (folder.is_open()) ::fsync(folder.descriptor());
#endif
    }

private:
    static std::filesystem::path real_place(const std::filesystem::path& path) {
        if (const auto place = behind_links(path)) return *place;
        throw_system_failure(path_text(path), "write", ELOOP);
    }

    /// As far as this user may: a history that a team shares must stay writable for the team.
    void take_over_rights() const noexcept {
#if !defined(_WIN32)
        struct ::stat old {};
        if (::stat(target_.c_str(), &old) != 0) return;
        const int descriptor = content().descriptor();
        [[maybe_unused]] const bool same_group = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                                 ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
        ::fchmod(descriptor, old.st_mode & 0777U);
#endif
    }

    std::filesystem::path target_;
    temporary_file fresh_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/detail/files/output_sink.hpp
/// The workings of assay::output, with what our own writers need to continue a file and to correct what they wrote.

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

// ---- assay/io/detail/text/text_decoder.hpp
/// Turns text as people save it into UTF-8 with LF line ends, a piece at a time.
///
/// UTF-16 is known by its BOM, or by the zero bytes of its first characters. Bytes that are not UTF-8 are read as
/// Windows-1252, which includes Latin-1. CRLF and a lone CR both end a line.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

inline constexpr std::string_view zip_signature = "PK\3\4";

/// 0 if `bytes` start with none.
constexpr std::size_t byte_order_mark_size(std::string_view bytes) noexcept {
    if (bytes.starts_with(utf8_byte_order_mark)) return utf8_byte_order_mark.size();
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? 2 : 0;
}

enum class text_encoding { utf8, utf16_little, utf16_big };

/// By a file's first bytes.
constexpr text_encoding encoding_of(std::string_view start) noexcept {
    const auto zero_at = [&](std::size_t first) {
        return start.size() >= 4 && start[first] == 0 && start[first + 2] == 0 && start[1 - first] != 0 &&
               start[3 - first] != 0;
    };
    if (start.starts_with("\xFF\xFE") || zero_at(1)) return text_encoding::utf16_little;
    return start.starts_with("\xFE\xFF") || zero_at(0) ? text_encoding::utf16_big : text_encoding::utf8;
}

/// Names the files that people take for text, and that would decode to nonsense. `start` is a file's first bytes.
inline void require_text(std::string_view start, const std::string& name) {
    const auto refuse = [&](std::string_view signature, const char* problem) {
        if (start.starts_with(signature)) throw error({name}, problem);
    };
    for (const char* packed : {"\x1F\x8B\x08",
                               "\xFD"
                               "7zXZ",
                               "\x28\xB5\x2F\xFD", "BZh91AY&SY"}) {
        refuse(packed, "the file is compressed; unpack it first");
    }
    for (const char* mark : {"\xFF\xFE\0\0", "\0\0\xFE\xFF"}) refuse({mark, 4}, "the text is UTF-32; save it as UTF-8");
    refuse("\xD0\xCF\x11\xE0", "this is an old .xls workbook, or one with a password; save it as plain .xlsx or CSV");
}

/// Whether bytes that are read as UTF-8 hold a stretch of ASCII in UTF-16, as PowerShell's `>>` appends it.
constexpr bool holds_utf16(std::string_view bytes) noexcept {
    constexpr std::size_t telling_run = 8;
    for (std::size_t at = 0; (at = bytes.find('\0', at)) != std::string_view::npos; ++at) {
        std::size_t run = 0;
        for (; at + 2 < bytes.size() && bytes[at + 1] >= '\t' && bytes[at + 1] <= '~' && bytes[at + 2] == 0; at += 2) {
            if (++run == telling_run) return true;
        }
    }
    return false;
}

/// Whether bytes that are read as UTF-16 end with a line of plain ASCII.
constexpr bool ends_in_ascii(std::string_view bytes) noexcept {
    constexpr std::size_t telling_run = 5;
    if (bytes.size() < telling_run || bytes.back() != '\n') return false;
    bytes.remove_prefix(bytes.size() - telling_run);
    return skip_while(bytes, 0, [](char c) { return c >= '\t' && c <= '~'; }) == telling_run;
}

class text_decoder {
public:
    /// Appends the text of `bytes`. A character cut by the end of a piece waits for the next one, unless it is `last`.
    /// `text` keeps what it had of an unfinished line.
    void decode(std::string_view bytes, bool last, std::string& text) {
        if (!encoding_) bytes.remove_prefix(detect_encoding(bytes));
        std::string joined;
        if (!waiting_.empty()) bytes = joined = waiting_.append(bytes);
        waiting_ = bytes.substr(encoding_ == text_encoding::utf8 ? decode_utf8(bytes, last, text)
                                                                 : decode_utf16(bytes, last, text));
    }

    /// True when decoding would leave `bytes` as they are, as it does most files.
    [[nodiscard]] bool passes_unchanged(std::string_view bytes) noexcept {
        if (!encoding_ && plain_prefix(bytes.substr(0, 4)) == 4) detect_encoding(bytes);  // No BOM.
        return encoding_ == text_encoding::utf8 && waiting_.empty() && !after_return_ &&
               plain_prefix(bytes) == bytes.size();
    }

    /// Throws if `bytes`, which it has taken, are in part of another encoding: those lines would match nothing.
    void require_one_encoding(std::string_view bytes, bool last, const std::string& name) const {
        if (encoding_ == text_encoding::utf8
                ? holds_utf16(bytes)
                : last && encoding_ == text_encoding::utf16_little && ends_in_ascii(bytes)) {
            throw error({name}, "the text is partly UTF-16 and partly not; save all of it as UTF-8");
        }
    }

private:
    /// Returns the size of the BOM.
    std::size_t detect_encoding(std::string_view bytes) noexcept {
        encoding_ = encoding_of(bytes);
        return byte_order_mark_size(bytes);
    }

    static bool is_plain(char byte) noexcept { return byte != '\r' && static_cast<unsigned char>(byte) < 0x80; }

    /// How many leading bytes are plain.
    static std::size_t plain_prefix(std::string_view bytes) noexcept {
        constexpr std::size_t stride = 64;
        std::size_t size = 0;
        for (; size + stride <= bytes.size(); size += stride) {
            unsigned char special = 0;  // Without an early exit this loop vectorises.
            for (std::size_t i = 0; i < stride; ++i) {
                const auto byte = static_cast<unsigned char>(bytes[size + i]);
                special |= static_cast<unsigned char>(byte | -static_cast<int>(byte == '\r'));
            }
            if (special >= 0x80) break;
        }
        while (size < bytes.size() && is_plain(bytes[size])) ++size;
        return size;
    }

    static char32_t from_windows_1252(char32_t byte) noexcept {
        constexpr std::u16string_view from_0x80 =
            u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
            u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
        return byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
    }

    void put(char32_t character, std::string& text) {
        // Files joined end to end leave their BOMs at the start of lines.
        if (character == 0xFEFF && (text.empty() || text.back() == '\n')) return;
        const bool ends_the_same_line = character == '\n' && after_return_;
        after_return_ = character == '\r';
        if (!ends_the_same_line) append_utf8(text, after_return_ ? U'\n' : character);
    }

    /// Both return how many bytes they used.
    std::size_t decode_utf8(std::string_view bytes, bool last, std::string& text) {
        std::size_t at = 0;
        while (at < bytes.size()) {
            if (!after_return_ && is_plain(bytes[at])) {
                const std::size_t plain = plain_prefix(bytes.substr(at));
                text += bytes.substr(at, plain);
                at += plain;
                continue;
            }
            const code_point next = first_code_point(bytes.substr(at));
            if (!next.valid && !last && bytes.size() - at < 4) break;
            put(next.valid ? next.value : from_windows_1252(next.value), text);
            at += next.size;
        }
        return at;
    }

    /// Appends the UTF-16 at the start of `bytes` that is plain ASCII, and returns how many bytes that was.
    static std::size_t copy_plain_units(std::string_view bytes, std::size_t high, std::string& text) {
        std::size_t count = 0;
        while (2 * count + 2 <= bytes.size() && bytes[2 * count + high] == 0 && is_plain(bytes[2 * count + 1 - high]))
            ++count;
        text.resize(text.size() + count);
        char* const copy = text.data() + text.size() - count;
        for (std::size_t i = 0; i < count; ++i) copy[i] = bytes[2 * i + 1 - high];
        return 2 * count;
    }

    std::size_t decode_utf16(std::string_view bytes, bool last, std::string& text) {
        constexpr char32_t replacement_character = 0xFFFD;
        const std::size_t high = encoding_ == text_encoding::utf16_little ? 1 : 0;
        const auto unit = [&](std::size_t at) -> char32_t {
            if (at + 2 > bytes.size()) return replacement_character;
            return static_cast<unsigned char>(bytes[at + high]) * 256U +
                   static_cast<unsigned char>(bytes[at + 1 - high]);
        };
        std::size_t at = 0;
        for (; at < bytes.size() && (last || at + 4 <= bytes.size()); at += 2) {
            const char32_t first = unit(at);
            if (first < 0x80 && first != '\r' && !after_return_) {
                at += copy_plain_units(bytes.substr(at), high, text) - 2;
            } else if ((first & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
                at += 2;
                put(0x10000 + ((first & 0x3FFU) << 10U | (unit(at) & 0x3FFU)), text);
            } else {
                put((first & 0xF800U) == 0xD800 ? replacement_character : first, text);
            }
        }
        return at < bytes.size() ? at : bytes.size();
    }

    std::optional<text_encoding> encoding_;
    std::string waiting_;
    bool after_return_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/io/mapped_reads.hpp
/// Lets assay map large tensor files instead of copying them, which is faster. Standard library only.
///
///     int main() { assay::enable_mapped_reads(); ... }
///
/// It is not the default because it takes a signal handler: touching a mapped file that has been cut raises SIGBUS.

#include <csignal>

namespace assay::inline ASSAY_ABI {
namespace detail {

#if !defined(_WIN32)
inline struct ::sigaction earlier_bus_action {};

inline void on_bus_error(int number, siginfo_t* about, void* context) {
    if (about->si_code > 0 && mapped_window::rescue(about->si_addr)) return;
    if ((earlier_bus_action.sa_flags & SA_SIGINFO) != 0) return earlier_bus_action.sa_sigaction(number, about, context);
    ::sigaction(number, &earlier_bus_action, nullptr);
    ::raise(number);
}
#endif

}  // namespace detail

/// Installs, for the rest of the process, a handler of SIGBUS under which a file that is cut while it is mapped is an
/// assay::error like any other. Other bus errors go to the earlier handler. On Windows it does nothing.
inline void enable_mapped_reads() noexcept {
#if !defined(_WIN32)
    static const bool installed = [] {
        struct ::sigaction action {};
        action.sa_sigaction = detail::on_bus_error;
        action.sa_flags = SA_SIGINFO;
        return ::sigaction(SIGBUS, &action, &detail::earlier_bus_action) == 0;
    }();
    detail::mapped_window::guarded = installed;
#endif
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/io/output.hpp
/// Where a writer's bytes go: a stream, a file replaced atomically, or a file that is valid after every row.
///
///     assay::csv_writer to_screen(std::cout);
///     assay::csv_writer to_file(assay::output::atomic_file("report.csv"));

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

namespace detail {
struct output_access;
}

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
    output(std::ostream& stream) noexcept : sink_(stream) {}

    /// The file appears, whole, on close(); until then an older one stays. A device or a pipe is written directly.
    static output atomic_file(const std::filesystem::path& path, const atomic_file_options& options = {}) {
        return output(detail::output_sink::atomic_file(path, options.append));
    }

    /// The file is a whole document after each checkpoint(), so a process that dies leaves its finished rows.
    /// A second live output to the same file is refused: each would write over the other's rows.
    static output live_file(const std::filesystem::path& path, const live_file_options& options = {}) {
        return output(detail::output_sink::live_file(path, options.append, options.rows_per_batch));
    }

    /// The file's path; empty for a stream.
    [[nodiscard]] const std::string& name() const noexcept { return sink_.name(); }
    [[nodiscard]] bool is_live() const noexcept { return sink_.is_live(); }

    void write(std::string_view bytes) { sink_.write(bytes); }

    /// Marks the end of a row: what was written, followed by `trailer`, is a whole document.
    /// True when a live file now holds that. Later writes go over the trailer.
    bool checkpoint(std::string_view trailer = {}) { return sink_.checkpoint(trailer); }

    /// Passes on what was written so far, as for someone who watches a terminal.
    void flush() { sink_.flush(); }

    /// Finishes the output; throws if any of it could not be written. An atomic file that is never closed is dropped.
    void close() { sink_.close(); }

private:
    friend struct detail::output_access;

    explicit output(detail::output_sink sink) noexcept : sink_(std::move(sink)) {}

    detail::output_sink sink_;
};

struct detail::output_access {
    static output_sink& sink_of(output& destination) noexcept { return destination.sink_; }
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/detail/limits.hpp
/// The limits that keep the work on a file of results in proportion to its size.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::profile {

inline constexpr std::size_t most_result_columns = 2000;

inline void require_few_columns(std::size_t count, const location& where) {
    if (count <= most_result_columns) return;
    throw error(where, "there are more columns than the limit of " + count_text(most_result_columns));
}

/// Each kind has its own file or table.
inline void require_few_kinds(std::size_t count, const location& where = {}) {
    constexpr std::size_t most_kinds = 500;
    if (count > most_kinds) throw error(where, "there are more kinds than the limit of " + count_text(most_kinds));
}

inline constexpr std::size_t longest_repeated_text = 4096;

/// For text that a file gives once, and each of its rows repeats.
inline void require_short(std::size_t size, std::string_view what, const location& where) {
    if (size <= longest_repeated_text) return;
    throw error(where, concat({what, " is longer than the limit of ", counted(longest_repeated_text, "byte")}));
}

/// Each row has a cell for every column, also for those that only other rows name.
inline void require_dense(std::uint64_t cells, std::uint64_t given, const location& where) {
    constexpr std::uint64_t free_cells = 5'000'000;
    constexpr std::uint64_t most_cells_per_given = 50;
    if (cells <= free_cells || cells <= most_cells_per_given * given) return;
    throw error(where, "the results share so few columns that their table passes the limit of " +
                           count_text(most_cells_per_given) + " cells for each that they fill");
}

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/profile/detail/headings.hpp
/// The columns of a table of profiler results. Their names are CUTLASS's, so that its files and ours compare.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// In the order of the table. Tags precede `problem`, arguments follow `status`, and devices' times follow `runtime`.
namespace heading {
inline constexpr std::string_view problem = "Problem";
inline constexpr std::string_view provider = "Provider";
inline constexpr std::string_view kind = "OperationKind";
inline constexpr std::string_view operation = "Operation";
inline constexpr std::string_view disposition = "Disposition";
inline constexpr std::string_view status = "Status";
inline constexpr std::string_view bytes = "Bytes";
inline constexpr std::string_view flops = "Flops";
inline constexpr std::string_view intensity = "Flops/Byte";
inline constexpr std::string_view runtime = "Runtime";
inline constexpr std::string_view bandwidth = "GB/s";
inline constexpr std::string_view throughput = "GFLOPs";
inline constexpr std::string_view verifiers = "Verifiers";
inline constexpr std::string_view samples = "Samples";
}  // namespace heading

struct standard_column {
    std::string_view name;
    column_type type = column_type::text;
    std::string_view unit{};
    column_role role = column_role::detail;

    [[nodiscard]] column described() const { return {std::string(name), type, std::string(unit), role}; }
};

inline constexpr std::array<standard_column, 6> columns_before_arguments{{
    {heading::problem, column_type::integer},
    {heading::provider, column_type::text, "", column_role::key},
    {heading::kind, column_type::text, "", column_role::key},
    {heading::operation},
    {heading::disposition},
    {heading::status},
}};

inline constexpr std::array<standard_column, 8> columns_after_arguments{{
    {heading::bytes, column_type::integer},
    {heading::flops, column_type::integer},
    {heading::intensity, column_type::real},
    {heading::runtime, column_type::real, "ms", column_role::duration},
    {heading::bandwidth, column_type::real, "GiB/s"},
    {heading::throughput, column_type::real, "", column_role::headline},
    {heading::verifiers, column_type::texts},
    {heading::samples, column_type::reals, "ms"},
}};

/// A report has one setting for each kind: this and the kind are its name, and the kind's arguments its value.
inline constexpr std::string_view arguments_setting = "arguments.";

/// A kind's columns: all but the other kinds' arguments, with its own in their order. Without a kind, simply all.
inline std::vector<std::size_t> columns_of_kind(const report_header& header, std::optional<std::string_view> kind) {
    const value setting = kind ? find_field(header.settings, std::string(arguments_setting).append(*kind)) : value();
    const auto status = header.find_column(heading::status);
    const auto bytes = header.find_column(heading::bytes);
    const bool narrowed = setting.known() && status && bytes;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (std::size_t i = 0; narrowed && i < header.columns.size(); ++i) positions.emplace(header.columns[i].name, i);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < header.columns.size(); ++i) {
        if (!narrowed || i <= *status || i >= *bytes) kept.push_back(i);
        const auto* arguments = narrowed && i == *status ? setting.get_if<std::vector<std::string>>() : nullptr;
        if (arguments == nullptr) continue;
        for (const std::string& name : *arguments) {
            if (const auto found = positions.extract(name)) kept.push_back(found.mapped());
        }
    }
    return kept;
}

inline std::vector<std::string> kinds_of(const report_header& header) {
    std::vector<std::string> kinds;
    for (const field& setting : header.settings) {
        if (setting.name.starts_with(arguments_setting)) kinds.push_back(setting.name.substr(arguments_setting.size()));
    }
    require_few_kinds(kinds.size());
    return kinds;
}

/// "gpu:a100,day:mon", as --tags takes them and a block shows them.
inline std::vector<tag> parse_cutlass_tags(std::string_view text) {
    std::vector<tag> tags;
    for (const std::string_view each : split(text, ',')) {
        const std::size_t colon = each.find(':');
        const std::string_view given = colon == std::string_view::npos ? "" : each.substr(colon + 1);
        if (!each.empty()) tags.push_back({std::string(each.substr(0, colon)), std::string(given)});
    }
    return tags;
}

/// A cell that holds text; empty for any other, or when there is no such column.
inline std::string_view text_at(const row& source, std::optional<std::size_t> index) noexcept {
    const auto* text = index ? source.cell(*index).get_if<std::string>() : nullptr;
    return text != nullptr ? std::string_view(*text) : std::string_view();
}

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/write/compose.hpp
/// Writers made of other writers: several at once, only the failures, with tags added.
///
///     assay::fan_out both(assay::pretty_writer(std::cout), assay::csv_writer(assay::output::atomic_file("r.csv")));

#include <algorithm>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Owns a writer whose type is chosen at run time.
class any_writer {
public:
    template <report_writer Writer>
        requires(!std::same_as<Writer, any_writer>)
    any_writer(Writer writer)
        : owned_(new Writer(std::move(writer)), [](void* held) { delete static_cast<Writer*>(held); }),
          target_(*static_cast<Writer*>(owned_.get())) {}

    void begin(const report_header& header) { target_.begin(header); }
    void write(const row& next) { target_.write(next); }
    void end(const summary& totals) { target_.end(totals); }

private:
    std::unique_ptr<void, void (*)(void*)> owned_;
    writer_ref target_;
};

/// Gives one report to any number of writers. To keep hold of one, pass a writer_ref to it.
class fan_out {
public:
    template <report_writer... Writers>
    explicit fan_out(Writers... writers) {
        (add(std::move(writers)), ...);
    }

    void add(any_writer writer) { writers_.push_back(std::move(writer)); }

    void begin(const report_header& header) {
        for (any_writer& writer : writers_) writer.begin(header);
    }

    void write(const row& next) {
        for (any_writer& writer : writers_) writer.write(next);
    }

    /// A writer that cannot finish does not cost the others their reports; the first error is thrown afterwards.
    void end(const summary& totals) {
        std::exception_ptr first_failure;
        for (any_writer& writer : writers_) {
            try {
                writer.end(totals);
            } catch (const error&) {
                if (!first_failure) first_failure = std::current_exception();
            }
        }
        if (first_failure) std::rethrow_exception(first_failure);
    }

private:
    std::vector<any_writer> writers_;
};

/// Passes on only failed and error rows. The summary still counts them all.
template <report_writer Writer>
class only_failed {
public:
    explicit only_failed(Writer writer) : writer_(std::move(writer)) {}

    void begin(const report_header& header) { writer_.begin(header); }
    void write(const row& next) {
        if (is_failure(next.verdict)) writer_.write(next);
    }
    void end(const summary& totals) { writer_.end(totals); }

private:
    Writer writer_;
};

/// Adds tags to the report, in place of any of the same name.
template <report_writer Writer>
class tagged {
public:
    tagged(Writer writer, std::vector<tag> tags) : writer_(std::move(writer)), tags_(std::move(tags)) {}

    void begin(report_header header) {
        for (const tag& added : tags_) {
            std::erase_if(header.tags, [&](const tag& old) { return old.name == added.name; });
            header.tags.push_back(added);
        }
        writer_.begin(header);
    }
    void write(const row& next) { writer_.write(next); }
    void end(const summary& totals) { writer_.end(totals); }

private:
    Writer writer_;
    std::vector<tag> tags_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/detail/by_kind.hpp
/// Splits a report of profiler results into one for each kind of operation, with only that kind's arguments.

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// Puts the kind before the ending: out.csv gives out.gemm.csv, and out.junit.xml gives out.gemm.junit.xml.
inline std::filesystem::path path_for_kind(std::filesystem::path path, std::string_view kind) {
    if (kind.empty()) return path;
    if (kind.find_first_of(std::string_view("/\\:\0", 4)) != std::string_view::npos) {
        throw error("the kind " + in_quotes(kind) + " cannot be part of a file's name");
    }
    std::string ending = path_text(path.extension());
    if (path.replace_extension().extension() == ".junit") {
        ending.insert(0, ".junit");
        path.replace_extension();
    }
    return path += path_from_text(std::string(".").append(kind).append(ending));
}

class by_kind {
public:
    using opener = std::function<any_writer(const std::string& kind)>;

    explicit by_kind(opener open) : open_(std::move(open)) {}

    void begin(const report_header& header) {
        header_ = header;
        kind_column_ = header.find_column(heading::kind);
        operation_column_ = header.find_column(heading::operation);
        for (const std::string& kind : kinds_of(header)) part_for(kind);
    }

    void write(const row& next) {
        // A row that stands for an unreadable file is of no kind, and concerns them all.
        if (text_at(next, operation_column_).empty() && text_at(next, kind_column_).empty() && !parts_.empty()) {
            for (auto& [kind, each] : parts_) write_to(each, next);
        } else {
            write_to(part_for(text_at(next, kind_column_)), next);
        }
    }

    void end(const summary& totals) {
        if (parts_.empty()) part_for("");
        fan_out all;
        for (auto& [kind, each] : parts_) all.add(own_counts{&each});
        all.end(totals);
    }

private:
    struct part {
        any_writer writer;
        std::vector<std::size_t> columns;
        bool takes_rows_as_they_are = false;
        summary totals{};
    };

    /// Lets fan_out end every part, even after one has failed.
    struct own_counts {
        part* ended;

        void begin(const report_header&) {}
        void write(const row&) {}
        void end(const summary&) const { ended->writer.end(ended->totals); }
    };

    part& part_for(std::string_view kind) {
        if (const auto found = parts_.find(kind); found != parts_.end()) return found->second;
        require_few_kinds(parts_.size() + 1);
        part added{open_(std::string(kind)), columns_of_kind(header_, kind)};
        report_header narrowed{header_.job, {}, header_.tags, {}, header_.shard, header_.axis};
        for (const std::size_t i : added.columns) narrowed.columns.push_back(header_.columns[i]);
        for (const field& each : header_.settings) {
            std::string_view name = each.name;
            if (!take(name, arguments_setting) || name == kind) narrowed.settings.push_back(each);
        }
        added.takes_rows_as_they_are = narrowed.columns == header_.columns;
        added.writer.begin(narrowed);
        return parts_.emplace(kind, std::move(added)).first->second;
    }

    static void write_to(part& to, const row& next) {
        to.totals.count(next.verdict);
        if (to.takes_rows_as_they_are) return to.writer.write(next);
        row narrowed{next.name, next.verdict, next.message, {}, next.attachments};
        narrowed.cells.reserve(to.columns.size());
        for (const std::size_t i : to.columns) narrowed.cells.push_back(next.cell(i));
        to.writer.write(narrowed);
    }

    opener open_;
    report_header header_;
    std::optional<std::size_t> kind_column_;
    std::optional<std::size_t> operation_column_;
    std::map<std::string, part, std::less<>> parts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/profile/outcome.hpp
/// How a profiled kernel fared: what its launch returned, and what verification found.
///
///     to_string(assay::disposition::not_run);  // "not_run"

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI {

enum class disposition {
    passed,
    failed,  ///< The kernel gave an error.
    not_run,
    incorrect,  ///< The kernel gave a wrong answer.
    not_verified,
    invalid_problem,
    not_supported,
    invalid,
};

enum class launch_status {
    success,
    misaligned_operand,
    invalid_problem,
    not_supported,
    internal,
    invalid_data_type,
    invalid_layout,
    workspace_null,
    arch_mismatch,
    insufficient_driver,
    memory_allocation,
    invalid,
};

namespace detail::profile {
inline constexpr std::array<std::string_view, 8> disposition_names{
    "passed", "failed", "not_run", "incorrect", "not_verified", "invalid_problem", "not_supported", "invalid"};
inline constexpr std::array<std::string_view, 12> status_names{
    "success",       "misaligned_operand",  "invalid_problem",   "not_supported",
    "internal",      "invalid_data_type",   "invalid_layout",    "workspace_null",
    "arch_mismatch", "insufficient_driver", "memory_allocation", "invalid"};
}  // namespace detail::profile

constexpr std::string_view to_string(disposition found) noexcept {
    return detail::profile::disposition_names[static_cast<std::size_t>(found)];
}

constexpr std::string_view to_string(launch_status status) noexcept {
    return detail::profile::status_names[static_cast<std::size_t>(status)];
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/detail/outcome_meaning.hpp
/// What each disposition and status means for a row's verdict, and how CUTLASS's console spells it.

#include <array>
#include <cstddef>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail::profile {

struct outcome_meaning {
    std::string_view pretty;
    assay::verdict verdict;
};

inline constexpr std::array<outcome_meaning, 8> disposition_meanings{{
    {"Passed", verdict::pass},
    {"Failed", verdict::fail},
    {"Not run", verdict::skip},
    {"Incorrect", verdict::fail},
    {"Not verified", verdict::pass},
    {"Invalid problem", verdict::error},
    {"Not supported", verdict::skip},
    {"Invalid", verdict::error},
}};

// A kernel that declines a problem is skipped; one that should have run and did not is an error.
inline constexpr std::array<outcome_meaning, 12> status_meanings{{
    {"Success", verdict::pass},
    {"Error: misaligned operand", verdict::skip},
    {"Error: invalid problem", verdict::error},
    {"Error: not supported", verdict::skip},
    {"Error: internal", verdict::error},
    {"Error: invalid data type", verdict::skip},
    {"Error: invalid layout", verdict::skip},
    {"Error: workspace null", verdict::error},
    {"Error: arch mismatch", verdict::skip},
    {"Error: insufficient driver", verdict::error},
    {"Error: memory allocation", verdict::error},
    {"Invalid", verdict::error},
}};

constexpr const outcome_meaning& meaning_of(disposition found) noexcept {
    return disposition_meanings[static_cast<std::size_t>(found)];
}

constexpr const outcome_meaning& meaning_of(launch_status status) noexcept {
    return status_meanings[static_cast<std::size_t>(status)];
}

/// From either spelling. Any other text is invalid.
template <class Outcome>
constexpr Outcome parse_outcome(std::string_view text) noexcept {
    for (int i = 0; i < static_cast<int>(Outcome::invalid); ++i) {
        const auto each = static_cast<Outcome>(i);
        if (is_one_of_ignoring_case(text, {to_string(each), meaning_of(each).pretty})) return each;
    }
    return Outcome::invalid;
}

/// Sets a row's verdict, and its message to the cause.
inline void judge_outcome(row& judged, launch_status status, disposition found) {
    const outcome_meaning& verified = meaning_of(found);
    const outcome_meaning& launched = meaning_of(status);
    const bool never_launched = status == launch_status::invalid && verified.verdict == verdict::skip;
    const bool status_speaks = status != launch_status::success && !never_launched;
    judged.verdict = status_speaks && !is_failure(verified.verdict) ? launched.verdict : verified.verdict;
    judged.message = verified.verdict == verdict::pass ? std::string_view() : to_string(found);
    if (status_speaks)
        judged.message.append(judged.message.empty() ? "status " : ", status ").append(to_string(status));
}

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/write/detail/text/escape.hpp
/// One encoder for each syntax, so that users' text stays text wherever it is written.

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Safe as the content of an XML or HTML element, and inside a quoted attribute.
inline void append_markup(std::string& out, std::string_view text, bool in_attribute = false) {
    for (const char c : printable(text, "\t\n\r")) {
        if (c == '<') {
            out += "&lt;";
        } else if (c == '>') {
            out += "&gt;";
        } else if (c == '&') {
            out += "&amp;";
        } else if (c == '\r' || (in_attribute && (c == '"' || c == '\'' || c == '\t' || c == '\n'))) {
            out.append("&#").append(std::to_string(static_cast<int>(c))).append(";");
        } else {
            out += c;
        }
    }
}

/// ` name="text"`
inline void append_attribute(std::string& out, std::string_view name, std::string_view text) {
    out.append(" ").append(name).append("=\"");
    append_markup(out, text, true);
    out += '"';
}

/// With its quotes. JSON cannot hold bytes that are not UTF-8, so they are spelled `\xE9`.
inline void append_json_string(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        std::size_t plain = 0;
        while (plain < text.size() && text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' &&
               text[plain] != '\\') {
            ++plain;
        }
        out += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) break;
        const code_point next = first_code_point(text);
        if (!next.valid) {
            append_hex_byte(out += "\\\\x", text[0]);
        } else if (next.value == '"' || next.value == '\\' || next.value == '\n') {
            out.append("\\").append(1, next.value == '\n' ? 'n' : text[0]);
        } else if (is_unprintable(next.value)) {
            append_hex_byte(out += "\\u", static_cast<char>(next.value >> 8U));
            append_hex_byte(out, static_cast<char>(next.value));
        } else {
            out += text.substr(0, next.size);
        }
        text.remove_prefix(next.size);
    }
    out += '"';
}

/// Whether a spreadsheet would run `text` as a formula. Numbers, such as -1, are safe.
inline bool looks_like_formula(std::string_view text) noexcept {
    text = trim(text);
    return text.size() > 1 && contains("=+-@", text.substr(0, 1)) && !parse_real(text);
}

/// Undoes the apostrophe of append_csv_cell(), for readers of our own files.
inline std::string_view without_formula_guard(std::string_view text) noexcept {
    return text.substr(text.starts_with('\'') && looks_like_formula(text.substr(1)) ? 1 : 0);
}

/// One cell as RFC 4180 has it. Text that looks like a formula gets a leading apostrophe.
inline void append_csv_cell(std::string& out, std::string_view text, bool always_quote = false) {
    const bool formula = looks_like_formula(text);
    bool plain = !always_quote && !formula;
    // Semicolons and tabs are quoted too: some spreadsheets split on them.
    for (const char c : text) plain = plain && c >= ' ' && c <= '~' && c != ',' && c != '"' && c != ';';
    if (plain) {
        out += text;
        return;
    }
    out += formula ? "\"'" : "\"";
    for (const char c : printable(text, "\t\n\r")) {
        if (c == '"') out += c;
        out += c;
    }
    out += '"';
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/csv_line.hpp
/// Builds one line of CSV. A row has dozens of short cells, so those that need no quotes go straight into a buffer.

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

class csv_line {
public:
    /// `cells` are encoded already, each with its comma.
    void start(std::string_view cells) {
        size_ = 0;
        add_encoded(cells);
    }

    void add_text(std::string_view text) {
        char* out = room_for(text.size());
        unsigned found = text.empty() ? 0U : marks[static_cast<unsigned char>(text[0])] & unsafe_start;
        for (const char c : text) {
            found |= marks[static_cast<unsigned char>(c)] & unsafe;
            *out++ = c;
        }
        if (found == 0) return end_cell(out);
        add_with_care(text);
    }

    /// `format` is as for std::to_chars; without one, the number reads back exactly.
    template <class... Format>
    void add_real(double number, Format... format) {
        if (!is_finite(number)) return add_text(exact_text(number));
        add_chars(number, format...);
    }

    void add(const value& cell) {
        if (const auto* text = cell.get_if<std::string>()) return add_text(*text);
        if (const auto* integer = cell.get_if<std::int64_t>()) return add_chars(*integer);
        if (const auto* real = cell.get_if<double>()) return add_real(*real);
        add_text(cell.known() ? to_string(cell) : std::string());
    }

    /// Lasts until start(). At least one cell must have been added.
    std::string_view finish(std::string_view line_end) {
        --size_;
        add_encoded(line_end);
        return {buffer_.data(), size_};
    }

private:
    static constexpr unsigned char unsafe = 1;
    static constexpr unsigned char unsafe_start = 2;

    /// Marks more bytes than append_csv_cell() would, which has the last word on them.
    static constexpr std::array<unsigned char, 256> marks = [] {
        std::array<unsigned char, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i) {
            const auto c = static_cast<char>(i);
            if (!is_digit(c) && !is_letter(c)) table[i] = contains(" _.:/-+=", {&c, 1}) ? unsafe_start : unsafe;
        }
        return table;
    }();

    void add_with_care(std::string_view text) {
        encoded_.clear();
        append_csv_cell(encoded_, text);
        add_encoded(encoded_ += ',');
    }

    /// With one more byte, for the comma.
    char* room_for(std::size_t size) {
        if (size_ + size >= buffer_.size()) buffer_.resize(2 * (size_ + size + 1));
        return buffer_.data() + size_;
    }

    void end_cell(char* end) noexcept {
        *end = ',';
        size_ = static_cast<std::size_t>(end + 1 - buffer_.data());
    }

    void add_encoded(std::string_view bytes) { size_ += bytes.copy(room_for(bytes.size()), bytes.size()); }

    template <class... Arguments>
    void add_chars(Arguments... arguments) {
        constexpr std::size_t longest_number = 400;
        char* const out = room_for(longest_number);
        end_cell(std::to_chars(out, out + longest_number, arguments...).ptr);
    }

    std::string buffer_;
    std::size_t size_ = 0;
    std::string encoded_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/terminal.hpp
/// Text on a terminal: its width in columns, cutting, wrapping, colour and sparklines.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Combining marks take no column; East Asian characters and emoji take two.
constexpr std::size_t columns_of(char32_t c) noexcept {
    const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
    if (within(0x300, 0x36F) || within(0x200B, 0x200F) || within(0xFE00, 0xFE0F)) return 0;
    const bool wide = within(0x1100, 0x115F) || within(0x2E80, 0xA4CF) || within(0xAC00, 0xD7A3) ||
                      within(0xF900, 0xFAFF) || within(0xFF00, 0xFF60) || within(0x1F300, 0x1FAFF) ||
                      within(0x20000, 0x3FFFD);
    return wide ? 2 : 1;
}

constexpr std::size_t display_width(std::string_view text) noexcept {
    std::size_t width = 0;
    for (code_point next; !text.empty(); text.remove_prefix(next.size)) {
        next = first_code_point(text);
        width += columns_of(next.value);
    }
    return width;
}

/// The longest start of `text` that fits in `width` columns.
constexpr std::string_view leading_columns(std::string_view text, std::size_t width) noexcept {
    std::size_t size = 0;
    while (size < text.size()) {
        const code_point next = first_code_point(text.substr(size));
        if (columns_of(next.value) > width) break;
        width -= columns_of(next.value);
        size += next.size;
    }
    return text.substr(0, size);
}

inline std::string cut_end(std::string_view text, std::size_t width) {
    if (display_width(text) <= width) return std::string(text);
    return std::string(leading_columns(text, width > 3 ? width - 3 : 0)) + "...";
}

/// Names tend to differ at their ends, so those are kept.
inline std::string cut_middle(std::string_view text, std::size_t width) {
    const std::size_t whole = display_width(text);
    if (whole <= width || width < 6) return cut_end(text, width);
    const std::size_t head = (width - 3) / 3;
    const std::size_t tail_start = leading_columns(text, whole - (width - 3 - head)).size();
    return std::string(leading_columns(text, head)).append("...").append(text.substr(tail_start));
}

inline std::string padded(std::string_view text, std::size_t width, bool to_the_right = false) {
    const std::string blanks(width - (std::min)(width, display_width(text)), ' ');
    return to_the_right ? blanks + std::string(text) : std::string(text) + blanks;
}

/// The columns that the labels of the first `count` lines take, with the gap after them.
inline std::size_t label_margin(const std::vector<annotated_line>& lines, std::size_t count) {
    std::size_t widest = 0;
    for (std::size_t i = 0; i < count; ++i) widest = (std::max)(widest, display_width(printable(lines[i].label)));
    return widest == 0 ? 0 : widest + 2;
}

/// Makes `text` printable and breaks it at its line ends and at blanks. A longer word, such as a path, stays whole.
inline std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (const std::string_view paragraph : split(text, '\n')) {
        const std::string shown = printable(paragraph);
        std::string_view rest = shown;
        for (std::size_t fitting = 0; (fitting = leading_columns(rest, width).size()) < rest.size();) {
            std::size_t blank = rest.rfind(' ', fitting);
            if (blank == std::string_view::npos || blank == 0) blank = rest.find(' ', fitting);
            if (blank == std::string_view::npos) break;
            lines.emplace_back(rest.substr(0, blank));
            rest.remove_prefix(blank + 1);
        }
        lines.emplace_back(rest);
    }
    return lines;
}

/// The values are ANSI's codes.
enum class ink { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

inline std::string inked(std::string_view text, ink shade, bool color) {
    if (!color || shade == ink::plain) return std::string(text);
    return ("\x1B[" + std::to_string(static_cast<int>(shade)) + "m").append(text).append("\x1B[0m");
}

/// Each character shows the mean of its share of the values; a blank is a gap.
inline std::string sparkline(const std::vector<double>& values, std::size_t width) {
    width = (std::min)(width, values.size());
    std::vector<double> means(width);
    std::vector<std::size_t> counts(width);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t at = i * width / values.size();
        if (is_finite(values[i])) means[at] += (values[i] / 2 - means[at]) / static_cast<double>(++counts[at]);
    }
    std::vector<double> present;
    for (std::size_t i = 0; i < width; ++i) {
        if (counts[i] != 0) present.push_back(means[i]);
    }
    if (present.empty()) return {};
    const auto [lowest, highest] = std::minmax_element(present.begin(), present.end());
    // The bars span at least a tenth of the values' size, or a steady series' noise would look like steps.
    const double spread = *highest - *lowest;
    const double span = (std::max)(spread, (std::max)(std::abs(*lowest), std::abs(*highest)) / 10);
    constexpr char32_t lowest_bar = 0x2581;
    std::string line;
    for (std::size_t i = 0; i < width; ++i) {
        const double height = span > 0 ? (means[i] - *lowest + (span - spread) / 2) / span : 0.5;
        append_utf8(line, counts[i] == 0 ? U' ' : lowest_bar + static_cast<char32_t>(height * 7.999));
    }
    return line;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/profile/detail/cutlass_text.hpp
/// A row of profiler results as CUTLASS's profiler spells it: a line of CSV, or a block for the console.

#include <cmath>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

inline constexpr std::string_view cutlass_rule = "=============================";

class cutlass_text {
public:
    /// With a `kind`, only that kind's arguments are written.
    explicit cutlass_text(std::shared_ptr<const report_header> shared, std::optional<std::string_view> kind = {})
        : header_(std::move(shared)) {
        const report_header& header = *header_;
        for (const std::string_view needed : {heading::operation, heading::status, heading::bytes, heading::runtime}) {
            if (!header.find_column(needed)) {
                throw error("CUTLASS's layout is for profiler results, and these have no column " + in_quotes(needed));
            }
        }
        operation_ = *header.find_column(heading::operation);
        status_ = *header.find_column(heading::status);
        problem_ = header.find_column(heading::problem).value_or(0);
        bytes_ = *header.find_column(heading::bytes);
        runtime_ = *header.find_column(heading::runtime);
        const std::size_t last = header.find_column(heading::throughput).value_or(header.columns.size());
        for (const std::size_t i : columns_of_kind(header, kind)) {
            if (i <= last) columns_.push_back({i, style_of(i)});
        }
        for (const tag& each : header.tags) {
            append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
    }

    /// False for the row that stands for an unreadable file.
    [[nodiscard]] bool is_result(const row& next) const noexcept {
        return next.cell(operation_).known() || next.cell(status_).known();
    }

    [[nodiscard]] std::string csv_header() const {
        std::string line;
        for (const tag& each : header_->tags) {
            append_csv_cell(line += ',', (header_->find_column(each.name) ? "tag." : "") + each.name);
        }
        for (const styled_column& each : columns_) append_csv_cell(line += ',', name_of_column(each.index));
        return line.substr(1);
    }

    /// Lasts as long as `built` is left alone.
    std::string_view csv_row(const row& next, csv_line& built) const {
        built.start(tag_cells_);
        for (const auto& [i, how] : columns_) {
            if (how < style::truncated && i < next.cells.size()) {
                built.add(next.cells[i]);
            } else {
                add_figure(built, next.cell(i), how);
            }
        }
        return built.finish("\n");
    }

    [[nodiscard]] std::string block(const row& next, bool color) const {
        const auto bright = [&](std::string_view text) { return painted(text, "1;37", color); };
        std::string text = std::string(cutlass_rule) + "\n  Problem ID: " + shown(next, heading::problem) + "\n";
        if (const std::string tags = tags_of(next); !tags.empty()) text += "        Tags: " + tags + "\n";
        text += "\n" + line("Provider", bright(shown(next, heading::provider)));
        if (header_->find_column(heading::kind)) text += line("OperationKind", bright(shown(next, heading::kind)));
        text += line("Operation", shown(next, heading::operation)) + "\n";
        text += line("Status", bright(meaning_of(parse_outcome<launch_status>(shown(next, heading::status))).pretty));
        return text + verification(next, color) + "\n" + arguments(next) + "\n\n" + measures(next);
    }

private:
    enum class style { tag, plain, argument, truncated, runtime, rate };

    struct styled_column {
        std::size_t index = 0;
        style how = style::plain;
    };

    [[nodiscard]] style style_of(std::size_t i) const {
        const std::string& name = header_->columns[i].name;
        if (name == heading::intensity) return style::truncated;
        if (name == heading::bandwidth || name == heading::throughput) return style::rate;
        if (i < problem_) return style::tag;
        if (i > status_ && i < bytes_) return style::argument;
        return i >= runtime_ ? style::runtime : style::plain;
    }

    /// As the input had it, without the prefix that keeps it apart from a row's own name.
    [[nodiscard]] std::string_view name_of_column(std::size_t i) const {
        const std::string_view name = header_->columns[i].name;
        const std::string_view bare = name.substr(name.find('.') + 1);
        return input_column_name(bare) == name ? bare : name;
    }

    static void add_figure(csv_line& built, const value& cell, style how) {
        const std::optional<double> number = cell.number();
        if (!number) return how == style::runtime && !cell.known() ? built.add_text("0") : built.add(cell);
        if (how == style::truncated) return built.add_real(std::trunc(*number), std::chars_format::fixed);
        built.add_real(*number, std::chars_format::general, 6);
    }

    [[nodiscard]] const value& cell(const row& next, std::string_view name) const {
        return next.cell(header_->find_column(name).value_or(next.cells.size()));
    }

    [[nodiscard]] std::string shown(const row& next, std::string_view name, style how = style::plain) const {
        if (how == style::plain) return printable(to_string(cell(next, name)));
        csv_line built;
        add_figure(built, cell(next, name), how);
        return printable(built.finish(""));
    }

    static std::string painted(std::string_view text, std::string_view code, bool color) {
        return color ? std::string("\x1B[").append(code).append("m").append(text).append("\x1B[0m") : std::string(text);
    }

    static std::string line(std::string_view label, std::string_view text) {
        constexpr std::size_t label_width = 16;
        return padded(label, label_width, true).append(": ").append(text).append("\n");
    }

    [[nodiscard]] std::string tags_of(const row& next) const {
        std::vector<std::string> tags;
        tags.reserve(header_->tags.size());
        for (const tag& each : header_->tags) tags.push_back(each.name + ":" + each.value);
        for (const auto& [i, how] : columns_) {
            if (how == style::tag) tags.push_back(std::string(name_of_column(i)) + ":" + to_string(next.cell(i)));
        }
        return printable(join(tags, ","));
    }

    [[nodiscard]] std::string verification(const row& next, bool color) const {
        const auto found = parse_outcome<disposition>(shown(next, heading::disposition));
        const value& verifiers = cell(next, heading::verifiers);
        const bool verified = verifiers.known() || found == disposition::passed || found == disposition::incorrect;
        const char* code = found == disposition::passed                 ? "1;32"
                           : meaning_of(found).verdict == verdict::fail ? "1;31"
                                                                        : "0";
        std::string text = line("Verification", painted(verified ? "ON" : "OFF", "1;37", color)) +
                           line("Disposition", painted(meaning_of(found).pretty, code, color)) + "\n";
        const auto* findings = verifiers.get_if<std::vector<std::string>>();
        if (findings == nullptr) return text;
        for (const std::string_view finding : *findings) {
            const std::size_t colon = finding.rfind(':');
            const auto its = parse_outcome<disposition>(trim(finding.substr(colon + 1)));
            text += line(printable(finding.substr(0, colon)), meaning_of(its).pretty);
        }
        return text;
    }

    [[nodiscard]] std::string arguments(const row& next) const {
        constexpr std::size_t wrap_after = 98;
        std::string text = "       Arguments:";
        std::size_t line_start = text.size();
        for (const auto& [i, how] : columns_) {
            const std::string given = how == style::argument ? to_string(next.cell(i)) : "";
            if (given.empty()) continue;
            text += printable(std::string(" --").append(name_of_column(i)).append("=").append(given));
            if (text.size() - line_start > wrap_after) line_start = text.append("  \\\n").append(17, ' ').size();
        }
        return text;
    }

    [[nodiscard]] std::string measures(const row& next) const {
        std::string text = line("Bytes", shown(next, heading::bytes) + "  bytes") +
                           line("FLOPs", shown(next, heading::flops) + "  flops");
        if (header_->find_column(heading::intensity)) {
            text += "           FLOPs/Byte: " + shown(next, heading::intensity, style::truncated) + "\n";
        }
        text += '\n';
        if (!cell(next, heading::runtime).known()) return text;
        return text + line("Runtime", shown(next, heading::runtime, style::runtime) + "  ms") +
               line("Memory", shown(next, heading::bandwidth, style::rate) + " GiB/s") + "\n" +
               line("Math", shown(next, heading::throughput, style::rate) + " GFLOP/s");
    }

    std::shared_ptr<const report_header> header_;
    std::vector<styled_column> columns_;
    std::size_t problem_ = 0, operation_ = 0, status_ = 0, bytes_ = 0, runtime_ = 0;
    std::string tag_cells_;
};

/// The text of each kind, since each has its own arguments.
class cutlass_text_by_kind {
public:
    explicit cutlass_text_by_kind(const report_header& header)
        : header_(std::make_shared<const report_header>(header)),
          kind_column_(header.find_column(heading::kind)),
          of_no_kind_(header_) {
        for (const std::string& kind : kinds_of(header)) texts_.emplace_back(kind, cutlass_text(header_, kind));
    }

    const cutlass_text& for_row(const row& next) {
        if (!of_no_kind_.is_result(next)) return of_no_kind_;
        const std::string_view wanted = text_at(next, kind_column_);
        for (const auto& [kind, text] : texts_) {
            if (kind == wanted) return text;
        }
        require_few_kinds(texts_.size() + 1);
        return texts_.emplace_back(wanted, cutlass_text(header_, wanted)).second;
    }

    [[nodiscard]] const auto& all() const noexcept { return texts_; }

private:
    std::shared_ptr<const report_header> header_;
    std::optional<std::size_t> kind_column_;
    cutlass_text of_no_kind_;
    std::list<std::pair<std::string, cutlass_text>> texts_;
};

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/write/detail/text/csv_start.hpp
/// The first line of a CSV file that may hold earlier rows.

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Writes the header line, unless `destination` continues a file that has it already.
inline void start_csv(output& destination, const std::string& headings, std::string_view line_end) {
    output_sink& out = output_access::sink_of(destination);
    const std::string start = out.read_earlier(0, headings.size() + 200);
    const std::string_view earlier = std::string_view(start).substr(byte_order_mark_size(start));
    std::size_t same = 0;
    while (same < earlier.size() && same < headings.size() && earlier[same] == headings[same]) ++same;
    if (earlier.empty()) {
        out.write(headings);
    } else if (same < headings.size() || (same < earlier.size() && earlier[same] != '\r' && earlier[same] != '\n')) {
        const std::size_t from = same == 0 ? 0 : earlier.rfind(',', same - 1) + 1;
        throw error({out.name(), 1}, "cannot append rows with other columns: the file has " +
                                         in_quotes(earlier.substr(from, earlier.find_first_of("\r\n", from) - from)) +
                                         " where the report has " + in_quotes(headings.substr(from)));
    }
    // A last line that was torn must not swallow the first new row.
    if (earlier.empty() || out.read_earlier(out.earlier_size() - 1, 1) != "\n") out.write(line_end);
    out.checkpoint();
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/case_namer.hpp
/// Keeps JUnit test names short and unique: GitLab counts only the first of equal names, and others cut long ones.

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace assay::inline ASSAY_ABI::detail {

class case_namer {
public:
    std::string name(std::string_view class_name, std::string_view wanted) {
        ++cases_;
        std::string base = shortened(printable(wanted.empty() ? "(unnamed)" : wanted));
        // Past this many names memory stays constant, and a case's number keeps it apart instead.
        constexpr std::size_t most_remembered = 100'000;
        const bool remembering = uses_.size() < most_remembered;
        if (!remembering) base += " (case " + std::to_string(cases_) + ")";
        for (std::string candidate = base;;) {
            const std::uint64_t key = hash(candidate, hash(class_name));
            const auto used = uses_.find(key);
            if (used == uses_.end()) {
                if (remembering) uses_.emplace(key, 1);
                return candidate;
            }
            candidate = base + " #" + std::to_string(++used->second);
        }
    }

    /// A long text keeps its start, and a hash of the whole in place of the rest.
    static std::string shortened(const std::string& text) {
        constexpr std::size_t longest = 200;
        if (text.size() <= longest) return text;
        std::size_t cut = longest - 20;
        while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80) --cut;
        std::string kept = text.substr(0, cut) + "~";
        append_chars(kept, hash(text), 16);
        return kept;
    }

private:
    /// FNV-1a, which is the same on every platform, as names must be.
    static std::uint64_t hash(std::string_view text, std::uint64_t state = 0xCBF2'9CE4'8422'2325) noexcept {
        for (const char c : text) state = (state ^ static_cast<unsigned char>(c)) * 0x100'0000'01B3;
        return state;
    }

    std::unordered_map<std::uint64_t, std::size_t> uses_;
    std::size_t cases_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/row_text.hpp
/// Parts of a row as text for people, shared by the writers that people read.

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Nothing unless `unit` is one of time.
constexpr std::optional<double> seconds_per(std::string_view unit) noexcept {
    if (unit == "s") return 1;
    if (unit == "ms") return 1e-3;
    if (unit == "us") return 1e-6;
    if (unit == "ns") return 1e-9;
    return std::nullopt;
}

/// Four significant digits, without an exponent for everyday sizes.
inline std::string brief_real(double number) {
    const bool whole_digits_suffice = is_finite(number) && std::abs(number) >= 1e3 && std::abs(number) < 1e9;
    return whole_digits_suffice ? fixed_text(number, 0) : rounded_text(number, 4);
}

/// The largest unit of time in which `seconds` is at least 1.
inline std::string_view duration_unit(double seconds) noexcept {
    std::string_view unit = "s";
    for (const std::string_view finer : {"ms", "us", "ns"}) {
        if (is_finite(seconds) && seconds != 0 && std::abs(seconds) < *seconds_per(unit)) unit = finer;
    }
    return unit;
}

/// "1.8 ns", "22.41 ms"
inline std::string duration_text(double seconds) {
    const std::string_view unit = duration_unit(seconds);
    return brief_real(seconds / *seconds_per(unit)).append(" ").append(unit);
}

inline bool is_numeric(const column& described) noexcept {
    return described.type == column_type::integer || described.type == column_type::real;
}

/// A column's heading in a short table. Times carry their unit in each cell instead.
inline std::string brief_heading(const column& described) {
    return described.unit.empty() || described.unit == described.name || seconds_per(described.unit)
               ? described.name
               : described.name + " (" + described.unit + ")";
}

/// A cell in a short table.
inline std::string brief_text(const value& cell, const column& described) {
    const auto scale = seconds_per(described.unit);
    if (const auto number = cell.number(); number && scale) return duration_text(*number * *scale);
    if (const auto* real = cell.get_if<double>()) return brief_real(*real);
    return to_string(cell);
}

/// "rank 3, step 0": the row's key columns.
inline std::string key_text(const row& described, const std::vector<column>& columns) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role == column_role::key && described.cell(i).known()) {
            parts.push_back(columns[i].name + " " + to_string(described.cell(i)));
        }
    }
    return join(parts, ", ");
}

/// "conv1 (rank 3, step 0)"
inline std::string name_with_keys(const row& described, const std::vector<column>& columns) {
    const std::string keys = key_text(described, columns);
    return described.name + (keys.empty() ? "" : " (" + keys + ")");
}

/// "gpu=a100 os=linux"
inline std::string tag_text(const std::vector<tag>& tags) {
    std::string text;
    for (const tag& each : tags) text.append(text.empty() ? "" : " ").append(each.name).append("=").append(each.value);
    return text;
}

inline std::string_view outcome_word(const summary& totals) noexcept {
    return totals.errors != 0 ? "ERROR" : totals.failed != 0 ? "FAIL" : "PASS";
}

/// The attachment as a few lines to print beside its row; nullptr if it is anything else.
inline const annotated_text* as_evidence(const attachment& attached) noexcept {
    const auto* text = std::get_if<annotated_text>(&attached.content);
    return text != nullptr && !text->listing ? text : nullptr;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/junit.hpp
/// A report as JUnit XML that is valid against junit-10.xsd: one suite, with a test case for each row.
///
///     assay::junit_writer writer(assay::output::atomic_file("junit.xml"));
///
/// Key columns make the class name, the duration column the time, and the cells go to system-out. The counts are those
/// of the cases in the file. They stand at its top, so a stream gets the document at the end; a file streams.
/// An output that appends gets one more suite.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class junit_writer {
public:
    explicit junit_writer(output destination) : out_(std::move(detail::output_access::sink_of(destination))) {}

    void begin(const report_header& header) {
        job_ = header.job;
        columns_ = header.columns;
        out_.expect_patches();
        if (out_.earlier_size() != 0) {
            resume();
        } else {
            out_.write(std::string(root_opening) + counts(file_, false) + ">\n");
        }
        // GitLab drops a case whose suite, class and name it has seen before.
        const std::size_t earlier = file_.cases.total();
        detail::append_attribute(text_ = "  <testsuite", "name",
                                 earlier == 0 ? job_ : job_ + " from case " + std::to_string(earlier + 1));
        suite_counts_at_ = out_.position() + text_.size();
        text_ += counts(suite_, true) + ">\n";
        if (!header.tags.empty()) {
            text_ += "    <properties>\n";
            for (const tag& each : header.tags) {
                detail::append_attribute(text_ += "      <property", "name", each.name);
                detail::append_attribute(text_, "value", each.value);
                text_ += "/>\n";
            }
            text_ += "    </properties>\n";
        }
        out_.write(text_);
        out_.checkpoint(closing);
    }

    void write(const row& next) {
        const std::string class_name = class_of(next);
        const double seconds = seconds_of(next);
        detail::append_attribute(text_ = "    <testcase", "name", namer_.name(class_name, next.name));
        detail::append_attribute(text_, "classname", class_name);
        detail::append_attribute(text_, "time", seconds == 0 ? "0" : detail::fixed_text(seconds, 9));
        text_ += ">\n";
        if (next.verdict != verdict::pass) append_outcome(next);
        append_cells(next);
        out_.write(text_ += "    </testcase>\n");
        for (tally* each : {&suite_, &file_}) {
            each->cases.count(next.verdict);
            each->seconds += seconds;
        }
        if (out_.checkpoint(closing)) patch_counts();
    }

    void end(const summary& totals) {
        detail::append_markup(text_ = "    <system-out>", to_string(totals));
        if (const auto& first = totals.highlight)
            detail::append_markup(text_, "\n" + first->title + ": " + first->row.name);
        for (const std::string& note : totals.notes) detail::append_markup(text_ += '\n', note);
        for (const std::string& warning : totals.warnings) detail::append_markup(text_ += "\nwarning: ", warning);
        out_.write(text_.append("</system-out>\n").append(closing));
        patch_counts();
        out_.close();
    }

private:
    struct tally {
        summary cases;
        double seconds = 0;
    };

    static constexpr std::string_view root_opening =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"assay\"";
    static constexpr std::string_view closing = "  </testsuite>\n</testsuites>\n";
    static constexpr std::string_view root_closing = closing.substr(closing.find('\n') + 1);
    static constexpr double longest_seconds = 1e9;

    /// Padded to one length, so that the counts can be put right in place.
    static std::string counts(const tally& counted, bool with_skipped) {
        constexpr std::size_t width = 112;
        std::string text = " tests=\"" + std::to_string(counted.cases.total());
        text.append("\" failures=\"").append(std::to_string(counted.cases.failed));
        text.append("\" errors=\"").append(std::to_string(counted.cases.errors));
        text.append("\" time=\"").append(detail::fixed_text(counted.seconds, 3));
        if (with_skipped) text.append("\" skipped=\"").append(std::to_string(counted.cases.skipped));
        (text += '"').resize(width, ' ');
        return text;
    }

    /// Takes over the counts of a document that this writer made before.
    void resume() {
        const std::size_t size = counts({}, false).size();
        const std::string start = out_.read_earlier(0, root_opening.size() + size + 1);
        const std::vector<std::string_view> parts = detail::split(
            std::string_view(start).substr(start.starts_with(root_opening) ? root_opening.size() : start.size()), '"');
        const bool ours = parts.size() == 9 && start.ends_with(" >") && detail::all_digits(parts[1]);
        if (!ours || !out_.resume_before(root_closing)) {
            throw error({out_.name()}, "cannot append: this is not a whole JUnit file as assay writes it");
        }
        const auto count = [&](std::size_t i) { return detail::parse_integer<std::size_t>(parts[i]).value_or(0); };
        file_ = {{count(1) - count(3) - count(5), count(3), 0, count(5)}, detail::parse_real(parts[7]).value_or(0)};
    }

    void patch_counts() {
        out_.patch(suite_counts_at_, counts(suite_, true));
        out_.patch(root_opening.size(), counts(file_, false));
    }

    /// Readers split package from class at the last dot, so the class has none.
    [[nodiscard]] std::string class_of(const row& next) const {
        std::string keys = detail::case_namer::shortened(detail::printable(detail::key_text(next, columns_)));
        for (char& c : keys) c = c == '.' ? '_' : c;
        return keys.empty() ? "assay." + job_ : job_ + "." + keys;
    }

    [[nodiscard]] double seconds_of(const row& next) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].role != column_role::duration || !next.cell(i).known()) continue;
            const double seconds =
                next.cell(i).number().value_or(0) * detail::seconds_per(columns_[i].unit).value_or(1);
            return detail::is_finite(seconds) && seconds > 0 && seconds < longest_seconds ? seconds : 0;
        }
        return 0;
    }

    /// Some readers show the attribute and others the content, so both hold the message.
    void append_outcome(const row& next) {
        const char* element = next.verdict == verdict::fail   ? "failure"
                              : next.verdict == verdict::skip ? "skipped"
                                                              : "error";
        detail::append_attribute(text_.append("      <").append(element), "message", next.message);
        detail::append_attribute(text_, "type", to_string(next.verdict));
        detail::append_markup(text_ += '>', next.message);
        for (const attachment& attached : next.attachments) {
            const annotated_text* evidence = detail::as_evidence(attached);
            if (evidence == nullptr) continue;
            for (const annotated_line& line : evidence->lines) {
                detail::append_markup(text_ += '\n', line.label.empty() ? line.text : line.label + ": " + line.text);
            }
        }
        text_.append("</").append(element).append(">\n");
    }

    void append_cells(const row& next) {
        cells_ = next.verdict == verdict::pass ? next.message : "";
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (!next.cell(i).known()) continue;
            cells_.append(cells_.empty() ? "" : "\n").append(columns_[i].name).append(": ");
            next.cell(i).visit(detail::plain_text_appender{cells_});
            if (!columns_[i].unit.empty()) cells_.append(" ").append(columns_[i].unit);
        }
        if (cells_.empty()) return;
        detail::append_markup(text_ += "      <system-out>", cells_);
        text_ += "</system-out>\n";
    }

    detail::output_sink out_;
    std::string job_;
    std::vector<column> columns_;
    std::uint64_t suite_counts_at_ = 0;
    detail::case_namer namer_;
    tally suite_;
    tally file_;
    std::string text_;
    std::string cells_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/cutlass_writers.hpp
/// Writers for the layouts of CUTLASS's profiler: its CSV, its console blocks, its closing text, and its JUnit suite.
///
///     report.add_file<assay::cutlass_csv_writer>("out.csv");
///     report.add_monitor(assay::cutlass_block_writer(std::cout));
///
/// They take any report that has the columns of profiler results. Scripts read the last CSV column as GFLOPs, so
/// verifiers, samples and extra columns are left out of it.

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class cutlass_csv_writer {
public:
    explicit cutlass_csv_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        text_.emplace(std::make_shared<const report_header>(header));
        detail::start_csv(out_, text_->csv_header(), "\n");
    }

    void write(const row& next) {
        if (!text_->is_result(next)) return;
        out_.write(text_->csv_row(next, line_));
        out_.checkpoint();
    }

    void end(const summary&) { out_.close(); }

private:
    output out_;
    std::optional<detail::profile::cutlass_text> text_;
    detail::csv_line line_;
};

/// Valid JUnit, under the suite name that CUTLASS's has.
class cutlass_junit_writer {
public:
    explicit cutlass_junit_writer(output destination) : junit_(std::move(destination)) {}

    void begin(report_header header) {
        header.job = "cutlass_profiler";
        junit_.begin(header);
    }

    void write(const row& next) { junit_.write(next); }
    void end(const summary& totals) { junit_.end(totals); }

private:
    junit_writer junit_;
};

struct cutlass_block_options {
    bool color = false;
};

/// Shows each result as it arrives.
class cutlass_block_writer {
public:
    explicit cutlass_block_writer(output destination, cutlass_block_options options = {})
        : out_(std::move(destination)), options_(options) {}

    void begin(const report_header& header) { texts_.emplace(header); }

    void write(const row& next) {
        const detail::profile::cutlass_text& text = texts_->for_row(next);
        if (!text.is_result(next)) return;
        out_.write("\n\n\n" + text.block(next, options_.color));
        out_.flush();
    }

    void end(const summary&) { out_.close(); }

private:
    output out_;
    cutlass_block_options options_;
    std::optional<detail::profile::cutlass_text_by_kind> texts_;
};

/// The paths that a user gave. The files' own names also hold the kind: see csv_path() and junit_path().
struct cutlass_files {
    std::filesystem::path output{};
    std::filesystem::path junit_output{};

    /// out and out.csv give out.gemm.csv.
    [[nodiscard]] std::filesystem::path csv_path(std::string_view kind = {}) const {
        return detail::profile::path_for_kind(without(output, ".csv") += ".csv", kind);
    }

    /// out, out.xml and out.junit.xml give out.gemm.junit.xml.
    [[nodiscard]] std::filesystem::path junit_path(std::string_view kind = {}) const {
        return detail::profile::path_for_kind(without(without(junit_output, ".xml"), ".junit") += ".junit.xml", kind);
    }

private:
    static std::filesystem::path without(std::filesystem::path path, std::string_view ending) {
        if (detail::equal_ignoring_case(detail::path_text(path.extension()), ending)) path.replace_extension();
        return path;
    }
};

/// For each kind: where its results went or, without a CSV file, the table under "CSV Results:".
class cutlass_closing_writer {
public:
    explicit cutlass_closing_writer(output destination, cutlass_files files = {})
        : out_(std::move(destination)), files_(std::move(files)) {}

    void begin(const report_header& header) { texts_.emplace(header); }

    void write(const row& next) {
        const detail::profile::cutlass_text& text = texts_->for_row(next);
        if (text.is_result(next) && files_.output.empty()) tables_[&text] += text.csv_row(next, line_);
    }

    void end(const summary&) {
        for (const auto& [kind, text] : texts_->all()) {
            if (const auto table = tables_.find(&text); table != tables_.end()) {
                out_.write(std::string("\n\n").append(detail::profile::cutlass_rule) + "\n\nCSV Results:\n\n");
                out_.write(text.csv_header() + "\n" + table->second);
            }
            if (!files_.output.empty()) announce("results", files_.csv_path(kind));
            if (!files_.junit_output.empty()) announce("jUnit results", files_.junit_path(kind));
        }
        out_.close();
    }

private:
    void announce(const std::string& what, const std::filesystem::path& path) {
        out_.write("\nWrote " + what + " to '" + detail::printable(detail::path_text(path)) + "'\n");
    }

    output out_;
    cutlass_files files_;
    std::optional<detail::profile::cutlass_text_by_kind> texts_;
    std::map<const detail::profile::cutlass_text*, std::string> tables_;
    detail::csv_line line_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/result.hpp
/// What a profiler learns from running one kernel on one problem.
///
///     assay::profile_result result{.provider = "mine", .kind = "gemm", .operation = "tiled_64",
///                                  .arguments = {{"m", m}, {"n", n}, {"k", k}}, .flops = 2 * m * n * k};
///     result.verify("reference_host", assay::compare(actual, expected));
///     result.runtime_ms = 0.25;

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail::profile {

inline bool is_measured(double time) noexcept { return is_finite(time) && time > 0; }

/// Nothing unless there are times, and every one was measured.
inline std::optional<double> mean_time(const std::vector<double>& times) noexcept {
    double sum = 0;
    for (const double time : times) {
        if (!is_measured(time)) return std::nullopt;
        sum += time;
    }
    return is_measured(sum) ? std::optional(sum / static_cast<double>(times.size())) : std::nullopt;
}

}  // namespace detail::profile

/// True when two results agree, with a `message` for when they do not. assay::comparison is one.
template <class Outcome>
concept verification_outcome = requires(const Outcome& outcome) {
    static_cast<bool>(outcome);
    std::string(outcome.message);
};

/// A family of kernels that take the same arguments, such as "gemm".
struct operation_kind {
    std::string name{};
    std::vector<column> arguments{};
};

struct profile_result {
    struct verification {
        std::string provider{};
        assay::disposition disposition = assay::disposition::not_run;
    };

    std::string provider{};
    std::string kind{};  ///< May be left empty in a report that has only one.
    std::string operation{};
    launch_status status = launch_status::success;
    assay::disposition disposition = assay::disposition::not_verified;
    std::vector<verification> verifiers{};
    std::vector<field> arguments{};  ///< In any order; those left out are empty.
    std::int64_t bytes = 0;
    std::int64_t flops = 0;
    double runtime_ms = 0;                     ///< Mean of an iteration. If left 0, that of the devices or samples.
    std::vector<double> device_runtimes_ms{};  ///< One for each device, where there are several.
    std::vector<double> samples_ms{};          ///< With these, `assay bench` can tell a change from noise.
    std::vector<field> extras{};               ///< Values for the report's extra_columns.
    std::string message{};

    /// Records one verifier's finding, and sets the disposition: a failure outweighs any number of passes.
    void verify(std::string verifier, assay::disposition found) {
        verifiers.push_back({std::move(verifier), found});
        const auto fails = [](assay::disposition each) {
            return each == assay::disposition::failed || each == assay::disposition::incorrect;
        };
        if (fails(disposition)) return;
        if (found == assay::disposition::passed || fails(found)) {
            disposition = found;
        } else if (disposition != assay::disposition::passed) {
            disposition = assay::disposition::not_verified;
        }
    }

    template <verification_outcome Outcome>
    void verify(std::string verifier, const Outcome& outcome) {
        const bool agrees = static_cast<bool>(outcome);
        if (!agrees && message.empty()) message = std::string(outcome.message);
        verify(std::move(verifier), agrees ? assay::disposition::passed : assay::disposition::incorrect);
    }

    /// The runtime, if it is finite and positive. Without it there are no rates.
    [[nodiscard]] std::optional<double> measured_ms() const noexcept {
        if (detail::profile::is_measured(runtime_ms)) return runtime_ms;
        if (detail::magnitude_bits(runtime_ms) != 0) return std::nullopt;
        return detail::profile::mean_time(device_runtimes_ms.empty() ? samples_ms : device_runtimes_ms);
    }

    [[nodiscard]] std::optional<double> flops_per_byte() const noexcept {
        return bytes > 0 ? std::optional(static_cast<double>(flops) / static_cast<double>(bytes)) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> gibibytes_per_second() const noexcept {
        const auto time = measured_ms();
        return time ? std::optional(static_cast<double>(bytes) / 0x1p30 / *time * 1e3) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> gigaflops_per_second() const noexcept {
        const auto time = measured_ms();
        return time ? std::optional(static_cast<double>(flops) / *time / 1e6) : std::nullopt;
    }
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/detail/result_layout.hpp
/// Turns a profiler's results into the rows of one report.

#include <algorithm>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::profile {

/// For texts of a few letters, of which a row has dozens, a word from each end is much quicker than calling memcmp.
inline bool same_short_text(std::string_view a, std::string_view b) noexcept {
    const std::size_t size = a.size();
    const auto same_ends = [&](auto width) {
        return std::memcmp(a.data(), b.data(), width) == 0 &&
               std::memcmp(a.data() + size - width, b.data() + size - width, width) == 0;
    };
    if (size != b.size() || size > 16) return a == b;
    if (size >= 8) return same_ends(std::integral_constant<std::size_t, 8>{});
    if (size >= 4) return same_ends(std::integral_constant<std::size_t, 4>{});
    return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

class result_layout {
public:
    result_layout(const std::vector<operation_kind>& kinds, const std::vector<column>& extras, std::size_t devices)
        : devices_(devices > 1 ? devices : 0) {
        if (kinds.empty()) throw error("a profile report needs at least one kind of operation");
        header_.job = "report";
        for (const standard_column& each : columns_before_arguments) add_column(each.described());
        for (const operation_kind& kind : kinds) add_kind(kind);
        first_measure_ = header_.columns.size();
        for (const standard_column& each : columns_after_arguments) {
            add_column(each.described());
            for (std::size_t i = 0; each.name == heading::runtime && i < devices_; ++i) {
                add_column({std::string(each.name) + "_" + std::to_string(i), column_type::real, "ms"});
            }
        }
        for (const column& extra : extras) extras_.push_back({extra.name, add_column(extra)});
        row_.cells.resize(header_.columns.size());
    }

    [[nodiscard]] const report_header& header() const noexcept { return header_; }

    /// Lasts until the next call. Throws if the result has something for which there is no column.
    const row& to_row(const profile_result& result, std::size_t problem) {
        const kind_slots& kind = find_kind(result.kind);
        if (std::exchange(last_kind_, kind.position) != kind.position) row_.cells.assign(row_.cells.size(), {});
        row_.name = result.operation;
        judge_outcome(row_, result.status, result.disposition);
        if (!result.message.empty()) row_.message.append(row_.message.empty() ? "" : ": ").append(result.message);
        fill(0, problem, std::string_view(result.provider), std::string_view(kind.name),
             std::string_view(result.operation), to_string(result.disposition), to_string(result.status));
        fill_by_name(kind.arguments, result.arguments, "argument");
        fill_measures(result);
        fill_by_name(extras_, result.extras, "extra column");
        return row_;
    }

private:
    struct slot {
        std::string name;
        std::size_t index = 0;
    };

    struct kind_slots {
        std::string name;
        std::size_t position = 0;
        std::vector<slot> arguments{};
    };

    std::size_t add_column(column added) {
        added.name = input_column_name(added.name);
        if (header_.find_column(added.name)) throw error("two columns are called " + in_quotes(added.name));
        header_.columns.push_back(std::move(added));
        return header_.columns.size() - 1;
    }

    void add_kind(const operation_kind& kind) {
        if (std::any_of(kinds_.begin(), kinds_.end(), [&](const auto& each) { return each.name == kind.name; })) {
            throw error("two kinds are called " + in_quotes(kind.name));
        }
        kind_slots added{kind.name, kinds_.size()};
        const std::size_t shared_end = header_.columns.size();
        std::vector<std::string> names;
        for (column argument : kind.arguments) {
            argument.role = column_role::key;
            names.push_back(input_column_name(argument.name));
            const std::size_t found = header_.find_column(names.back()).value_or(0);
            const bool shared = found >= columns_before_arguments.size() && found < shared_end;
            added.arguments.push_back({argument.name, shared ? found : add_column(argument)});
        }
        header_.settings.push_back({std::string(arguments_setting) + kind.name, std::move(names)});
        kinds_.push_back(std::move(added));
    }

    [[nodiscard]] const kind_slots& find_kind(const std::string& name) const {
        for (const kind_slots& kind : kinds_) {
            if (kind.name == name || (name.empty() && kinds_.size() == 1)) return kind;
        }
        throw error("the report was not told of the kind " + in_quotes(name));
    }

    /// Most of a result's texts are those of the one before, and need no copy.
    static void set(value& cell, std::string_view text) {
        const auto* held = cell.get_if<std::string>();
        if (held == nullptr || !same_short_text(*held, text)) cell = text;
    }

    static void set(value& cell, value given) { cell = std::move(given); }

    /// Sets cells from `index` on, and returns the index that follows them.
    template <class... Cells>
    std::size_t fill(std::size_t index, Cells&&... cells) {
        (set(row_.cells[index++], std::forward<Cells>(cells)), ...);
        return index;
    }

    void fill_by_name(const std::vector<slot>& slots, const std::vector<field>& fields, const char* noun) {
        std::size_t i = 0;
        for (; i < slots.size() && i < fields.size() && same_short_text(slots[i].name, fields[i].name); ++i) {
            if (const auto* text = fields[i].value.get_if<std::string>()) {
                set(row_.cells[slots[i].index], std::string_view(*text));
            } else {
                row_.cells[slots[i].index] = fields[i].value;
            }
        }
        for (std::size_t rest = i; rest < slots.size(); ++rest) row_.cells[slots[rest].index] = {};
        for (; i < fields.size(); ++i) {
            const auto is_its = [&](const slot& each) { return each.name == fields[i].name; };
            const auto found = std::find_if(slots.begin(), slots.end(), is_its);
            if (found == slots.end()) {
                throw error(row_.name + ": the report was not told of the " + noun + " " + in_quotes(fields[i].name));
            }
            row_.cells[found->index] = fields[i].value;
        }
    }

    void fill_measures(const profile_result& result) {
        const std::vector<double>& times = result.device_runtimes_ms;
        if (!times.empty() && times.size() != (std::max)(devices_, std::size_t{1})) {
            throw error(row_.name + ": " + counted(times.size(), "device runtime") + " for a report of " +
                        counted((std::max)(devices_, std::size_t{1}), "device"));
        }
        std::size_t next =
            fill(first_measure_, result.bytes, result.flops, result.flops_per_byte(), result.measured_ms());
        for (std::size_t i = 0; i < devices_; ++i) {
            next = fill(next, i < times.size() && is_measured(times[i]) ? value(times[i]) : value());
        }
        std::vector<std::string> findings;
        findings.reserve(result.verifiers.size());
        for (const profile_result::verification& each : result.verifiers) {
            findings.push_back((each.provider + ": ").append(to_string(each.disposition)));
        }
        fill(next, result.gibibytes_per_second(), result.gigaflops_per_second(),
             result.verifiers.empty() ? value() : value(std::move(findings)),
             result.samples_ms.empty() ? value() : value(result.samples_ms));
    }

    report_header header_;
    std::vector<kind_slots> kinds_;
    std::vector<slot> extras_;
    std::size_t devices_;
    std::size_t first_measure_ = 0;
    std::size_t last_kind_ = 0;
    row row_;  // Used again, so that its strings keep their memory.
};

}  // namespace assay::inline ASSAY_ABI::detail::profile

// ---- assay/write/sort_key.hpp
/// What to put a report's rows in order by.
///
///     assay::sort_key slowest_first{.column = "ratio", .descending = true};

#include <string>

namespace assay::inline ASSAY_ABI {

struct sort_key {
    std::string column{};  ///< Or "name", "verdict" or "message".
    bool descending = false;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/write/detail/text/row_sorter.hpp
/// Keeps rows, and hands them over in order.

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The column that a user means by `name`: spelled exactly so if there is one, else in any letter case.
inline std::size_t named_column(const std::vector<column>& columns, std::string_view name) {
    const std::string wanted = input_column_name(name);
    std::vector<std::string_view> names;
    names.reserve(columns.size());
    for (const column& each : columns) names.push_back(each.name);
    auto found = std::find(names.begin(), names.end(), wanted);
    if (found == names.end()) {
        found = std::find_if(names.begin(), names.end(), [&](auto each) { return equal_ignoring_case(each, wanted); });
    }
    if (found == names.end()) throw error("there is no column " + in_quotes(name) + " among " + join(names, ", "));
    return static_cast<std::size_t>(found - names.begin());
}

class row_sorter {
public:
    row_sorter() = default;

    /// Throws unless every key is a column.
    row_sorter(const report_header& header, const std::vector<sort_key>& keys) {
        for (const sort_key& key : keys) {
            const bool own = key.column == "name" || key.column == "verdict" || key.column == "message";
            keys_.insert(keys_.begin(), {key, own ? not_a_cell : named_column(header.columns, key.column)});
        }
    }

    void add(const row& next) { rows_.push_back(next); }

    /// Hands over the rows, and forgets them.
    void write_to(writer_ref writer) {
        const std::vector<row> rows = std::exchange(rows_, {});
        std::vector<std::size_t> order(rows.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        for (const located_key& key : keys_) {
            std::vector<rank> ranks;
            ranks.reserve(rows.size());
            for (const row& each : rows) ranks.push_back(key.rank_of(each));
            std::stable_sort(order.begin(), order.end(),
                             [&](std::size_t a, std::size_t b) { return key.precedes(ranks[a], ranks[b]); });
        }
        for (const std::size_t i : order) writer.write(rows[i]);
    }

private:
    static constexpr std::size_t not_a_cell = ~std::size_t{0};

    enum class group { number, text, missing };

    struct rank {
        group among = group::missing;
        double number = 0;
        std::string text{};
    };

    struct located_key : sort_key {
        std::size_t index = 0;

        [[nodiscard]] rank rank_of(const row& each) const {
            if (index == not_a_cell) {
                const std::string outcome(to_string(each.verdict));
                return {group::text, 0, column == "name" ? each.name : column == "message" ? each.message : outcome};
            }
            std::optional<double> number = each.cell(index).number();
            std::string text = number ? std::string() : to_string(each.cell(index));
            if (!number) number = parse_real(text);
            if (number) return {is_nan(*number) ? group::missing : group::number, *number};
            return {text.empty() ? group::missing : group::text, 0, std::move(text)};
        }

        [[nodiscard]] bool precedes(const rank& a, const rank& b) const noexcept {
            if (a.among != b.among || a.among == group::missing) return a.among < b.among;
            const rank& first = descending ? b : a;
            const rank& second = descending ? a : b;
            return a.among == group::number ? first.number < second.number : natural_less(first.text, second.text);
        }
    };

    std::vector<located_key> keys_;  // The weakest first, as stable sorts must be applied.
    std::vector<row> rows_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/profile/profile_report.hpp
/// The report that a profiler embeds. Each result reaches the files at once, so a run that dies keeps what it finished.
///
///     assay::profile_report report({.kinds = {{"gemm", {{"m"}, {"n"}, {"k"}}}}, .sort = {{"Runtime"}}});
///     report.add_file<assay::csv_writer>("gemm.csv");
///     report.add_writer(assay::pretty_writer(std::cout));
///     report.next_problem();
///     report.add(result);
///     report.close();
///
/// Include the writers that you pick. Standard library only; one thread at a time.

#include <exception>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct profile_options {
    std::vector<operation_kind> kinds{};  ///< All that the run may meet: headers are written before the first kernel.
    std::vector<column> extra_columns{};
    std::vector<tag> tags{};
    std::vector<sort_key> sort{};    ///< Keeps every result in memory. Files are replaced by sorted ones on close().
    bool append = false;             ///< For CSV and JUnit files. Sorting leaves their earlier rows where they are.
    bool file_per_kind = false;      ///< out.csv stands for out.gemm.csv, out.conv2d.csv and so on.
    std::size_t rows_per_batch = 1;  ///< More is faster, and a killed process loses the batch in hand.
    std::size_t devices = 1;         ///< Several add the columns Runtime_0, Runtime_1 and so on.
};

class profile_report {
public:
    explicit profile_report(profile_options options)
        : options_(std::move(options)),
          layout_(options_.kinds, options_.extra_columns, options_.devices),
          sorter_(layout_.header(), options_.sort) {}

    profile_report(profile_report&&) = default;
    profile_report& operator=(profile_report&&) = delete;

    /// Closes the report, but has no way to tell of a failure: call close() yourself.
    ~profile_report() {
        try {
            close();
        } catch (const std::exception&) {
            return;
        }
    }

    /// Opens a file that is valid after every result. `Writer` is made from an assay::output and `arguments`.
    template <report_writer Writer, class... Arguments>
    void add_file(const std::filesystem::path& path, const Arguments&... arguments) {
        add_file_of(path, [=](output to) { return any_writer(Writer(std::move(to), arguments...)); });
    }

    /// Adds a writer of any sort. In a sorted report it gets its rows on close().
    void add_writer(any_writer writer) { (options_.sort.empty() ? at_once_ : on_close_).add(begun(std::move(writer))); }

    /// Adds a writer that shows progress: it gets each result at once, even in a sorted report.
    void add_monitor(any_writer writer) { at_once_.add(begun(std::move(writer))); }

    /// The results that follow belong to a new problem. The first is number 1.
    std::size_t next_problem() noexcept { return ++problem_; }

    /// Throws if a file cannot be written, or if the result has a kind, argument or extra that was not declared.
    void add(const profile_result& result) {
        if (closed_) throw error("a result was added to a report that is closed");
        const row& next = layout_.to_row(result, problem_);
        totals_.count(next.verdict);
        if (!options_.sort.empty()) sorter_.add(next);
        at_once_.write(next);
    }

    /// Finishes every output, and throws if any could not be written. Calling it again only returns the counts.
    summary close() {
        if (std::exchange(closed_, true)) return totals_;
        try {
            sorter_.write_to(on_close_);
        } catch (const error&) {
            at_once_.end(totals_);  // The live files stay, so they need the batch in hand.
            throw;
        }
        // In this order, since the sorted files take the place of the live ones.
        fan_out both(std::move(at_once_), std::move(on_close_));
        both.end(totals_);
        return totals_;
    }

private:
    using writer_maker = std::function<any_writer(output)>;

    void require_no_results() const {
        if (closed_ || totals_.total() != 0) throw error("writers must be added before the first result");
    }

    [[nodiscard]] any_writer begun(any_writer writer) const {
        require_no_results();
        report_header header = layout_.header();
        header.tags = options_.tags;
        writer.begin(header);
        return writer;
    }

    [[nodiscard]] any_writer open(const std::filesystem::path& path,
                                  const std::function<any_writer(const std::filesystem::path&)>& open_one) const {
        if (!options_.file_per_kind) return open_one(path);
        return detail::profile::by_kind(
            [path, open_one](const std::string& kind) { return open_one(detail::profile::path_for_kind(path, kind)); });
    }

    void add_file_of(const std::filesystem::path& path, const writer_maker& make) {
        require_no_results();
        const live_file_options live{options_.append, options_.rows_per_batch};
        const auto open_live = [=](const std::filesystem::path& to) { return make(output::live_file(to, live)); };
        if (options_.sort.empty()) return at_once_.add(begun(open(path, open_live)));

        // Begun first, so that it starts from the file as it was before this run.
        any_writer in_order =
            begun(open(path, [=](const auto& to) { return make(output::atomic_file(to, {live.append})); }));
        // A pipe or a device cannot be replaced, so it gets only the sorted rows.
        std::error_code missing;
        if (!std::filesystem::is_other(path, missing)) at_once_.add(begun(open(path, open_live)));
        on_close_.add(std::move(in_order));
    }

    profile_options options_;
    detail::profile::result_layout layout_;
    detail::row_sorter sorter_;
    fan_out at_once_;
    fan_out on_close_;
    summary totals_;
    std::size_t problem_ = 0;
    bool closed_ = false;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/profile/cutlass.hpp
/// A stand-in for CUTLASS's PerformanceReport: its flags, file names and layouts.
///
///     assay::profile_report report =
///         assay::cutlass_report(assay::parse_cutlass_flags(argc, argv), {.kinds = {{"gemm", {{"m"}, {"n"}}}}},
///         std::cout);
///
/// Standard library only.

#include <cstdlib>
#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct cutlass_flags {
    cutlass_files files{};                  ///< --output, --junit-output
    bool append = false;                    ///< --append
    std::vector<tag> tags{};                ///< --tags=name:value,name:value
    bool verbose = true;                    ///< --verbose
    bool sort_by_flops_per_byte = false;    ///< --sort-results, --sort-results-flops-per-byte; ascending
    bool sort_by_flops_per_second = false;  ///< --sort-results-flops-per-sec; descending
    bool color = false;
};

namespace detail::profile {

inline bool standard_output_takes_color() {
#if defined(_WIN32)
    return false;
#else
    const char* refused = std::getenv("NO_COLOR");
    return ::isatty(STDOUT_FILENO) == 1 && (refused == nullptr || *refused == '\0');
#endif
}

}  // namespace detail::profile

/// Picks the report's flags out of a command line, and leaves the others to the profiler. It turns colour on if
/// standard output is a terminal and NO_COLOR is not set.
inline cutlass_flags parse_cutlass_flags(int argc, const char* const* argv) {
    cutlass_flags flags{.color = detail::profile::standard_output_takes_color()};
    for (int i = 1; i < argc; ++i) {
        const std::string_view argument = argv[i];
        const std::string_view name = argument.substr(0, argument.find('='));
        const std::string_view given = argument.substr((std::min)(argument.size(), name.size() + 1));
        const bool on = given != "0" && given != "false";
        if ((name == "--output" || name == "--junit-output") && name == argument) {
            throw error(std::string(name).append(" takes its path as ").append(name).append("=PATH"));
        }
        if (name == "--output") flags.files.output = given;
        if (name == "--junit-output") flags.files.junit_output = given;
        if (name == "--append") flags.append = on;
        if (name == "--tags") flags.tags = detail::profile::parse_cutlass_tags(given);
        if (name == "--verbose") flags.verbose = on;
        if (name == "--sort-results" || name == "--sort-results-flops-per-byte") flags.sort_by_flops_per_byte = on;
        if (name == "--sort-results-flops-per-sec") flags.sort_by_flops_per_second = on;
    }
    return flags;
}

/// A report with the writers that `flags` ask for, and a file for each of the kinds in `options`. More writers can
/// be added to it. `console` must outlive it.
inline profile_report cutlass_report(const cutlass_flags& flags, profile_options options, std::ostream& console) {
    namespace heading = detail::profile::heading;
    options.tags.insert(options.tags.end(), flags.tags.begin(), flags.tags.end());
    if (flags.sort_by_flops_per_second) options.sort.push_back({std::string(heading::throughput), true});
    if (flags.sort_by_flops_per_byte) options.sort.push_back({std::string(heading::intensity)});
    options.append = options.append || flags.append;
    options.file_per_kind = true;

    profile_report report(std::move(options));
    if (!flags.files.output.empty()) report.add_file<cutlass_csv_writer>(flags.files.csv_path());
    if (!flags.files.junit_output.empty()) report.add_file<cutlass_junit_writer>(flags.files.junit_path());
    if (flags.verbose) {
        report.add_monitor(cutlass_block_writer(console, {flags.color}));
        report.add_writer(cutlass_closing_writer(console, flags.files));
    }
    return report;
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/dtype.hpp
/// The element types, and what each can hold.

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace assay::inline ASSAY_ABI {

/// tf32 is stored as f32; it serves to name a compute precision.
enum class dtype {
    f64,
    f32,
    tf32,
    f16,
    bf16,
    f8_e4m3,
    f8_e5m2,
    f8_e4m3fnuz,
    f8_e5m2fnuz,
    f8_e8m0,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    boolean,
    c64,
    c128,
};

namespace detail {

struct dtype_facts {
    std::string_view name;
    std::string_view aliases;  ///< Other programs' names, in lower case, each between blanks.
    std::size_t size;
    int digits;   ///< Of the significand, hidden bit included; 0 for exact types.
    double tiny;  ///< The step between the values next to zero.
    double largest;
};

inline constexpr std::array<dtype_facts, 21> all_dtype_facts{{
    {"float64", " f64 fp64 double ", 8, 53, 0x1p-1074, 0x1.fffffffffffffp1023},
    {"float32", " f32 fp32 float ", 4, 24, 0x1p-149, 0x1.fffffep127},
    {"tf32", " tfloat32 tensorfloat32 ", 4, 11, 0x1p-136, 0x1.ffcp127},
    {"float16", " f16 fp16 half ", 2, 11, 0x1p-24, 65504},
    {"bfloat16", " bf16 ", 2, 8, 0x1p-133, 0x1.fep127},
    {"float8_e4m3", " f8_e4m3 e4m3 fp8_e4m3 float8_e4m3fn ", 1, 4, 0x1p-9, 448},
    {"float8_e5m2", " f8_e5m2 e5m2 fp8_e5m2 ", 1, 3, 0x1p-16, 57344},
    {"float8_e4m3fnuz", " f8_e4m3fnuz e4m3fnuz ", 1, 4, 0x1p-10, 240},
    {"float8_e5m2fnuz", " f8_e5m2fnuz e5m2fnuz ", 1, 3, 0x1p-17, 57344},
    {"float8_e8m0", " f8_e8m0 e8m0 float8_e8m0fnu ", 1, 0, 0x1p-127, 0x1p127},
    {"int8", " i8 ", 1, 0, 1, 127},
    {"int16", " i16 ", 2, 0, 1, 32767},
    {"int32", " i32 ", 4, 0, 1, 0x1p31 - 1},
    {"int64", " i64 ", 8, 0, 1, 0x1p63},
    {"uint8", " u8 ", 1, 0, 1, 255},
    {"uint16", " u16 ", 2, 0, 1, 65535},
    {"uint32", " u32 ", 4, 0, 1, 0x1p32 - 1},
    {"uint64", " u64 ", 8, 0, 1, 0x1p64},
    {"bool", " bool_ boolean ", 1, 0, 1, 1},
    {"complex64", " c64 ", 8, 24, 0x1p-149, 0x1.fffffep127},
    {"complex128", " c128 ", 16, 53, 0x1p-1074, 0x1.fffffffffffffp1023},
}};

constexpr const dtype_facts& facts(dtype type) noexcept { return all_dtype_facts[static_cast<std::size_t>(type)]; }
constexpr bool is_exact(dtype type) noexcept { return facts(type).digits == 0; }
constexpr bool is_complex(dtype type) noexcept { return type == dtype::c64 || type == dtype::c128; }

/// The largest relative error of one rounding to `type`.
constexpr double unit_roundoff(dtype type) noexcept {
    return is_exact(type) ? 0 : 1 / static_cast<double>(1ULL << facts(type).digits);
}

/// The one that rounds more; `a` on a tie.
constexpr dtype coarser(dtype a, dtype b) noexcept { return unit_roundoff(b) > unit_roundoff(a) ? b : a; }

}  // namespace detail

/// NumPy's name: "float32".
constexpr std::string_view to_string(dtype type) noexcept { return detail::facts(type).name; }

/// Takes the names of NumPy, PyTorch, MindSpore and safetensors, in any letter case: "bf16", "torch.bfloat16".
inline std::optional<dtype> parse_dtype(std::string_view name) {
    const std::string word = detail::lower_case(detail::trim(name.substr(name.rfind('.') + 1)));
    const std::string alias = ' ' + word + ' ';
    for (std::size_t i = 0; i < detail::all_dtype_facts.size(); ++i) {
        const detail::dtype_facts& known = detail::all_dtype_facts[i];
        if (known.name == word || detail::contains(known.aliases, alias)) return static_cast<dtype>(i);
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/measure/simd.hpp
/// Which vector instructions to use. The choice is made at run time, so users need no compiler flags.

#include <string_view>

// The kernels use the vector extensions of GCC and Clang, and rely on how NaN compares, which -ffast-math gives up.
#if defined(__GNUC__) && !__FINITE_MATH_ONLY__
#define ASSAY_DETAIL_VECTORS 1
#else
#define ASSAY_DETAIL_VECTORS 0
#endif

// GCC on Windows does not align the stack for 32-byte vectors.
#if ASSAY_DETAIL_VECTORS && defined(__x86_64__) && !defined(_WIN32)
#define ASSAY_DETAIL_AVX2 1
#define ASSAY_DETAIL_TARGET_AVX2 __attribute__((target("avx2,fma,f16c")))
#else
#define ASSAY_DETAIL_AVX2 0
#endif

namespace assay::inline ASSAY_ABI::detail {

enum class instruction_set { portable, avx2 };

inline instruction_set best_instruction_set() noexcept {
#if ASSAY_DETAIL_AVX2
    // Clang 16 cannot ask for F16C, which every processor with AVX2 and FMA has.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return instruction_set::avx2;
#endif
    return instruction_set::portable;
}

constexpr std::string_view name_of(instruction_set instructions) noexcept {
    return instructions == instruction_set::avx2 ? "avx2" : "portable";
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/element.hpp
/// One element of any type, held exactly.

#include <cmath>
#include <cstdint>
#include <string>

namespace assay::inline ASSAY_ABI {

/// Its value is real + rest + i·imag.
struct element {
    double real = 0;
    double imag = 0;
    double rest = 0;  ///< What a 64-bit integer loses when it is rounded to `real`.
};

/// Both sides at one place.
struct element_pair {
    std::uint64_t position = 0;  ///< In row-major order, whatever the order in memory.
    element actual{};
    element expected{};
};

namespace detail {

constexpr double real_part(double number) noexcept { return number; }
constexpr double real_part(const element& number) noexcept { return number.real; }
constexpr element as_element(double number) noexcept { return {number}; }
constexpr element as_element(const element& number) noexcept { return number; }

inline bool is_finite(const element& number) noexcept { return is_finite(number.real) && is_finite(number.imag); }
inline bool is_nan(const element& number) noexcept { return is_nan(number.real) || is_nan(number.imag); }

/// Both have a NaN, or both have the same infinite parts.
inline bool same_nonfinite(const element& a, const element& b) noexcept {
    const auto same = [](double x, double y) { return is_finite(x) && is_finite(y) ? x == y : same_nonfinite(x, y); };
    return is_nan(a) || is_nan(b) ? is_nan(a) && is_nan(b) : same(a.real, b.real) && same(a.imag, b.imag);
}

inline double magnitude(double number) noexcept { return std::abs(number); }
inline double magnitude(const element& number) noexcept {
    return number.imag == 0 ? std::abs(number.real) : std::hypot(number.real, number.imag);
}

inline double distance(double a, double b) noexcept { return std::abs(a - b); }
inline double distance(const element& a, const element& b) noexcept {
    // Volatile, or -ffast-math would regroup the sum and lose the rests.
    const volatile double rounded = a.real - b.real;
    return magnitude(element{rounded + (a.rest - b.rest), a.imag - b.imag});
}

/// The shortest text that tells a value from its neighbours in float, if it is one, or else in double.
inline std::string shortest_text(double number) {
    const bool whole = is_finite(number) && std::abs(number) < 1e15 && number == std::trunc(number);
    if (whole) return fixed_text(number, 0);
    if (!is_finite(number) || std::abs(number) > 3e38 || static_cast<float>(number) != number)
        return exact_text(number);
    std::string text;
    append_chars(text, static_cast<float>(number));
    return text;
}

}  // namespace detail

/// "0.5", "9007199254740993", "1-5j"
inline std::string to_string(const element& number) {
    const double size = std::abs(number.real);
    if (detail::is_finite(size) && size >= 1e15 && size <= 0x1p64 && size == std::trunc(size) && number.imag == 0) {
        // 2^64 itself does not fit; the sum wraps round to the right value.
        const std::uint64_t rounded = size == 0x1p64 ? 0 : static_cast<std::uint64_t>(size);
        const auto rest = static_cast<std::int64_t>(number.real < 0 ? -number.rest : number.rest);
        const std::uint64_t whole = rounded + static_cast<std::uint64_t>(rest);
        if (whole != 0) return (number.real < 0 ? "-" : "") + std::to_string(whole);
    }
    std::string text = detail::shortest_text(number.real);
    if (detail::magnitude_bits(number.imag) == 0) return text;
    return text.append(number.imag < 0 ? "" : "+").append(detail::shortest_text(number.imag)).append("j");
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/metric.hpp
/// The metric concept. All metrics of a comparison share one pass over the data.
///
///     struct sign_flips {
///         std::size_t count = 0;
///         void add(const assay::tensor_block<double>& next) {
///             for (std::size_t i = 0; i < next.size(); ++i) count += next.actual[i] * next.expected[i] < 0;
///         }
///         void merge(const sign_flips& later) { count += later.count; }
///     };

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Both sides of a block, and a widened copy of each, stay in the first-level cache.
inline constexpr std::size_t block_size = 1024;

/// Bytes that will be needed next, for a kernel to fetch while it computes.
struct upcoming_bytes {
    const std::byte* start = nullptr;
    std::size_t per_element = 0;
};

struct kernel_hints {
    instruction_set instructions = instruction_set::portable;
    bool complex = false;
    upcoming_bytes actual{};
    upcoming_bytes expected{};
};

}  // namespace detail

/// Consecutive elements of both tensors, non-finite ones included. `Work` is float, double or element.
template <class Work>
struct tensor_block {
    std::span<const Work> actual;
    std::span<const Work> expected;
    std::uint64_t offset = 0;  ///< The row-major position of the first.
    detail::kernel_hints hints{};

    [[nodiscard]] std::size_t size() const noexcept { return actual.size(); }
    [[nodiscard]] element_pair pair_at(std::size_t i) const noexcept {
        return {offset + i, detail::as_element(actual[i]), detail::as_element(expected[i])};
    }
};

/// A small value that takes blocks, and merges with a copy of itself that took the blocks after them.
///
/// It may also take tensor_block<float>, which spares a conversion, and tensor_block<element>, which is exact for
/// complex numbers and 64-bit integers. Without that, a complex block comes as two: the real parts, then the imaginary
/// ones.
template <class Metric>
concept tensor_metric =
    std::copyable<Metric> && requires(Metric metric, const Metric later, const tensor_block<double>& next) {
        metric.add(next);
        metric.merge(later);
    };

namespace detail {

template <class Work, tensor_metric Metric>
void feed(Metric& metric, const tensor_block<Work>& next) {
    if constexpr (requires { metric.add(next); }) {
        metric.add(next);
    } else {
        std::array<double, block_size> actual;
        std::array<double, block_size> expected;
        const auto add_part = [&](double element::*part) {
            for (std::size_t i = 0; i < next.size(); ++i) {
                actual[i] = as_element(next.actual[i]).*part;
                expected[i] = as_element(next.expected[i]).*part;
            }
            metric.add(tensor_block<double>{{actual.data(), next.size()}, {expected.data(), next.size()}, next.offset});
        };
        add_part(&element::real);
        if (next.hints.complex) add_part(&element::imag);
    }
}

struct no_metric {
    template <class Work>
    void add(const tensor_block<Work>&) noexcept {}
    void merge(const no_metric&) noexcept {}
};

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/statistics.hpp
/// The default metrics of a tensor pair. They run over the positions that are finite on both sides.

#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI {

/// Of complex elements, `max`, `min` and `mean` are those of the moduli.
struct side_statistics {
    double max = 0;
    double min = 0;
    double mean = 0;
    double l2norm = 0;
};

/// All zero when `count` is.
struct error_statistics {
    std::uint64_t count = 0;  ///< The positions that the figures cover.
    side_statistics actual{};
    side_statistics expected{};
    double cosine = 0;     ///< 1 when both sides are all zeros; NaN when just one is.
    double euclidean = 0;  ///< ‖a−e‖
    double rel_l2 = 0;     ///< ‖a−e‖/‖e‖; 0 when the sides are equal.
    double max_abs_err = 0;
    double max_rel_err = 0;  ///< Leaves out e = 0.
    double within_1e_3 = 0;  ///< The share with |a−e| < 0.001·|e| or a = e.
    double within_5e_3 = 0;
    std::uint64_t expected_zeros = 0;
    element_pair worst{};  ///< The first position of the largest absolute error.
};

struct nonfinite_statistics {
    std::uint64_t actual = 0;  ///< How many NaNs and infinities each side has.
    std::uint64_t expected = 0;
    std::uint64_t both_nan = 0;
    std::uint64_t mismatched = 0;  ///< Positions where the sides disagree in kind or sign, or only one is finite.
    element_pair first_mismatch{};
};

struct tensor_statistics : error_statistics {
    std::uint64_t size = 0;  ///< All positions, finite or not.
    nonfinite_statistics nonfinite{};

    /// Set when EXPECTED holds a mask, such as -1e9 among attention scores: the figures of the other positions.
    std::optional<error_statistics> unmasked{};
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/rule.hpp
/// The verdict rule concept.
///
///     struct cosine_rule {
///         assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context&) const {
///             return measured.cosine >= 0.999 ? assay::judgement{} : assay::judgement{false, "cosine is under 0.999"};
///         }
///     };
///
/// Other shapes, and non-finite values that disagree, fail a pair whatever its rule says.

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

struct pair_context {
    std::string_view name{};    ///< Empty outside a dump.
    dtype actual = dtype::f32;  ///< As computed: bf16, if a dump says that it widened that to float32.
    dtype expected = dtype::f32;
    std::optional<dtype> compute{};  ///< The precision that the user named, if any.

    /// The coarsest of the three. Integers on both sides stay exact.
    [[nodiscard]] constexpr dtype precision() const noexcept {
        const dtype stored_type = detail::coarser(actual, expected);
        return compute && !detail::is_exact(stored_type) ? detail::coarser(stored_type, *compute) : stored_type;
    }
};

struct judgement {
    bool passed = true;
    std::string reason{};  ///< Of a failure: the error beside its limit.
    std::optional<double> rel_l2_limit{};
    std::optional<double> max_abs_limit{};
    std::string limit_source{};
    std::optional<element_pair> offender{};  ///< The element to show, if it is not the one with the largest error.
};

namespace detail {

template <class Rule>
concept rule_with_metric = requires(Rule rule, const tensor_statistics& measured, const pair_context& pair) {
    { std::as_const(rule).metric(pair) } -> tensor_metric;
    { rule.judge(measured, pair, rule.metric(pair)) } -> std::same_as<judgement>;
};

template <class Rule>
concept rule_without_metric = requires(Rule rule, const tensor_statistics& measured, const pair_context& pair) {
    { rule.judge(measured, pair) } -> std::same_as<judgement>;
};

}  // namespace detail

/// Has `judgement judge(const tensor_statistics&, const pair_context&)`. A rule that must see the elements also has
/// `metric(const pair_context&) const`; that metric joins the pass, and comes back as judge()'s third argument.
///
/// In a dump, each rank and step gets a copy of the rule, which judges its pairs in run order and may remember them.
template <class Rule>
concept verdict_rule = std::copyable<Rule> && (detail::rule_with_metric<Rule> || detail::rule_without_metric<Rule>);

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/shape.hpp
/// Shapes, strides and indexes.

#include <cstdint>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// A number for each axis. As a shape, an empty one is a scalar's.
using extents = std::vector<std::int64_t>;

namespace detail {

inline constexpr std::size_t most_axes = 64;

/// "[2, 3]"
inline std::string extents_text(const extents& numbers) {
    std::string text = "[";
    for (const std::int64_t number : numbers) append_integer(text.size() == 1 ? text : text += ", ", number);
    return text += ']';
}

/// Throws, naming `file`, on a shape that no tensor can have. The count times any element size fits 63 bits.
inline std::uint64_t element_count(const extents& shape, const std::string& file = {}) {
    if (shape.size() > most_axes)
        throw error({file}, "the shape has more axes than the limit of " + std::to_string(most_axes));
    constexpr std::uint64_t most_elements = std::uint64_t{1} << 58;
    std::uint64_t product = 1;
    bool empty = false;
    for (const std::int64_t extent : shape) {
        empty = empty || extent == 0;
        if (extent < 0 || static_cast<std::uint64_t>(extent) > most_elements / product) {
            throw error({file}, "no tensor can have the shape " + extents_text(shape));
        }
        if (extent != 0) product *= static_cast<std::uint64_t>(extent);
    }
    return empty ? 0 : product;
}

inline extents row_major_strides(const extents& shape) {
    extents strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
    return strides;
}

inline extents column_major_strides(const extents& shape) {
    extents strides(shape.size(), 1);
    for (std::size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
    return strides;
}

inline bool is_row_major(const extents& shape, const extents& strides) noexcept {
    std::int64_t packed = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; packed *= shape[axis]) {
        if (shape[axis] > 1 && packed != 0 && strides[axis] != packed) return false;
    }
    return true;
}

/// The index of the element at `position` in row-major order.
inline extents index_at(std::uint64_t position, const extents& shape) {
    extents index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const auto extent = static_cast<std::uint64_t>(shape[axis]);
        index[axis] = static_cast<std::int64_t>(position % extent);
        position /= extent;
    }
    return index;
}

inline std::int64_t offset_of(const extents& index, const extents& strides) noexcept {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) offset += index[axis] * strides[axis];
    return offset;
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/judge/judging.hpp
/// Applies a verdict rule, and words its judgement.

#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

template <verdict_rule Rule>
auto metric_of(const Rule& rule, const pair_context& pair) {
    if constexpr (rule_with_metric<Rule>) {
        return rule.metric(pair);
    } else {
        return no_metric{};
    }
}

template <verdict_rule Rule, class Metric>
judgement apply_rule(Rule& rule, const tensor_statistics& measured, const pair_context& pair, const Metric& metric) {
    judgement made;
    if constexpr (rule_with_metric<Rule>) {
        made = rule.judge(measured, pair, metric);
    } else {
        made = rule.judge(measured, pair);
    }
    if (measured.nonfinite.mismatched != 0) {
        made.passed = false;
        made.reason = "NaN or inf differs at " + counted(measured.nonfinite.mismatched, "position");
        made.offender = measured.nonfinite.first_mismatch;
    }
    return made;
}

/// "rel_l2 0.44 is over its limit 6.1e-05", with digits enough to tell the two apart.
inline std::string over_limit_text(std::string_view what, double figure, double limit) {
    int digits = 3;
    while (digits < 17 && rounded_text(figure, digits) == rounded_text(limit, digits)) ++digits;
    return std::string(what)
        .append(" ")
        .append(rounded_text(figure, digits))
        .append(" is over its limit ")
        .append(rounded_text(limit, digits));
}

/// "1 of 453,120 elements (0.000221%)"
inline std::string share_text(std::uint64_t part, std::uint64_t whole) {
    return count_text(part)
        .append(" of ")
        .append(counted(whole, "element"))
        .append(" (")
        .append(percent_text(static_cast<double>(part) / static_cast<double>(whole)))
        .append(")");
}

inline judgement shapes_differ(const extents& actual, const extents& expected) {
    return {false, "shapes differ: actual " + extents_text(actual) + ", expected " + extents_text(expected)};
}

/// "[0, 13, 5]: actual 0, expected 2.88"; empty if no element is to blame.
inline std::string offender_text(const judgement& made, const tensor_statistics& measured, const extents& shape) {
    if (!made.offender && measured.max_abs_err == 0) return {};
    const element_pair& shown = made.offender ? *made.offender : measured.worst;
    return extents_text(index_at(shown.position, shape))
        .append(": actual ")
        .append(to_string(shown.actual))
        .append(", expected ")
        .append(to_string(shown.expected));
}

/// The reason, with where its limit came from.
inline std::string reason_text(const judgement& made, const tensor_statistics& measured) {
    if (made.limit_source.empty() || measured.nonfinite.mismatched != 0 || measured.count == 0) return made.reason;
    return made.reason + " (" + made.limit_source + ")";
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/measure/kernel.hpp
/// The vector kernel behind the default metrics: one body, compiled for 16-byte vectors and again for AVX2.
///
/// It assumes ordinary values. Its caller sees from the results when they were not, and takes a careful path.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

/// The kernel takes whole groups of this many elements.
inline constexpr std::size_t kernel_group = 8;

struct kernel_sums {
    double actual = 0, expected = 0, actual_squares = 0, expected_squares = 0, products = 0, error_squares = 0;
};

template <class Real>
struct kernel_result {
    kernel_sums sums;
    Real actual_max, actual_min, expected_max, expected_min, max_relative;
    std::size_t beyond_1e_3, beyond_5e_3, expected_zeros;
    std::size_t lanes;
    std::array<Real, kernel_group> max_error;  ///< Lane i has seen the elements at i, i + lanes, ...
};

#if ASSAY_DETAIL_VECTORS

template <class Real, std::size_t Bytes>
struct vectors;

// clang-format off
template <> struct vectors<float, 16> { using real = float __attribute__((vector_size(16))); using mask = std::int32_t __attribute__((vector_size(16))); };
template <> struct vectors<float, 32> { using real = float __attribute__((vector_size(32))); using mask = std::int32_t __attribute__((vector_size(32))); };
template <> struct vectors<double, 16> { using real = double __attribute__((vector_size(16))); using mask = std::int64_t __attribute__((vector_size(16))); };
template <> struct vectors<double, 32> { using real = double __attribute__((vector_size(32))); using mask = std::int64_t __attribute__((vector_size(32))); };
// clang-format on

// Vectors go by reference throughout: by value, their calling convention would depend on the instruction set.

template <class Doubles, class Real>
[[gnu::always_inline]] inline void load_as_doubles(Doubles& loaded, const Real* values) noexcept {
    if constexpr (sizeof(Doubles) == 32) {
        loaded = Doubles{values[0], values[1], values[2], values[3]};
    } else {
        loaded = Doubles{values[0], values[1]};
    }
}

template <class Vector>
[[gnu::always_inline]] inline auto sum_of_lanes(const Vector& lanes) noexcept {
    auto sum = lanes[0];
    for (std::size_t i = 1; i < sizeof lanes / sizeof sum; ++i) sum += lanes[i];
    return sum;
}

template <class Vector>
[[gnu::always_inline]] inline auto largest_lane(const Vector& lanes) noexcept {
    auto largest = lanes[0];
    for (std::size_t i = 1; i < sizeof lanes / sizeof largest; ++i) largest = lanes[i] > largest ? lanes[i] : largest;
    return largest;
}

/// Sums in double, whatever the input. Two sets of accumulators hide the latency of an addition.
template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline void sum_block(const Real* actual, const Real* expected, std::size_t count,
                                             upcoming_bytes upcoming, kernel_sums& sums) noexcept {
    using doubles = typename vectors<double, Bytes>::real;
    constexpr std::size_t lanes = Bytes / sizeof(double);
    struct accumulators {
        doubles actual, expected, actual_squares, expected_squares, products, error_squares;

        [[gnu::always_inline]] void add(const Real* actual_values, const Real* expected_values) noexcept {
            doubles a;
            doubles e;
            load_as_doubles(a, actual_values);
            load_as_doubles(e, expected_values);
            actual += a;
            expected += e;
            actual_squares += a * a;
            expected_squares += e * e;
            products += a * e;
            a -= e;
            error_squares += a * a;
        }
    } even{}, odd{};
    for (std::size_t i = 0; i < count; i += 2 * lanes) {
        __builtin_prefetch(upcoming.start + i * upcoming.per_element);
        even.add(actual + i, expected + i);
        odd.add(actual + i + lanes, expected + i + lanes);
    }
    sums = {sum_of_lanes(even.actual + odd.actual),
            sum_of_lanes(even.expected + odd.expected),
            sum_of_lanes(even.actual_squares + odd.actual_squares),
            sum_of_lanes(even.expected_squares + odd.expected_squares),
            sum_of_lanes(even.products + odd.products),
            sum_of_lanes(even.error_squares + odd.error_squares)};
}

/// Extremes and counts, in the input's own type.
template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline void scan_block(const Real* actual, const Real* expected, std::size_t count,
                                              upcoming_bytes upcoming, kernel_result<Real>& result) noexcept {
    using real = typename vectors<Real, Bytes>::real;
    using mask = typename vectors<Real, Bytes>::mask;
    constexpr std::size_t lanes = Bytes / sizeof(Real);
    const real zero{};
    const mask magnitude_only = ~reinterpret_cast<mask>(-zero);
    real actual_max = zero + actual[0];
    real actual_min = actual_max;
    real expected_max = zero + expected[0];
    real expected_min = expected_max;
    real max_error{};
    real max_relative{};
    mask beyond_1e_3{};
    mask beyond_5e_3{};
    mask zeros{};
    for (std::size_t i = 0; i < count; i += lanes) {
        __builtin_prefetch(upcoming.start + i * upcoming.per_element);
        real a;
        real e;
        std::memcpy(&a, actual + i, sizeof a);
        std::memcpy(&e, expected + i, sizeof e);
        actual_max = actual_max > a ? actual_max : a;
        actual_min = actual_min < a ? actual_min : a;
        expected_max = expected_max > e ? expected_max : e;
        expected_min = expected_min < e ? expected_min : e;
        const real difference = a - e;
        const real error = reinterpret_cast<real>(reinterpret_cast<mask>(difference) & magnitude_only);
        max_error = max_error > error ? max_error : error;
        // Where e is 0 this is NaN if a is too, which is beyond no bound, and else infinite, which is beyond both.
        const mask relative = reinterpret_cast<mask>(difference / e) & magnitude_only;
        beyond_1e_3 -= reinterpret_cast<real>(relative) >= static_cast<Real>(1e-3);
        beyond_5e_3 -= reinterpret_cast<real>(relative) >= static_cast<Real>(5e-3);
        const mask is_zero = e == zero;
        zeros -= is_zero;
        const real defined = reinterpret_cast<real>(relative & ~is_zero);
        max_relative = max_relative > defined ? max_relative : defined;
    }
    result.actual_max = largest_lane(actual_max);
    result.actual_min = -largest_lane(-actual_min);
    result.expected_max = largest_lane(expected_max);
    result.expected_min = -largest_lane(-expected_min);
    result.max_relative = largest_lane(max_relative);
    result.beyond_1e_3 = static_cast<std::size_t>(sum_of_lanes(beyond_1e_3));
    result.beyond_5e_3 = static_cast<std::size_t>(sum_of_lanes(beyond_5e_3));
    result.expected_zeros = static_cast<std::size_t>(sum_of_lanes(zeros));
    result.lanes = lanes;
    std::memcpy(result.max_error.data(), &max_error, sizeof max_error);
}

template <std::size_t Bytes, class Real>
[[gnu::always_inline]] inline kernel_result<Real> run_kernel_with(const tensor_block<Real>& next) noexcept {
    kernel_result<Real> result{};
    sum_block<Bytes>(next.actual.data(), next.expected.data(), next.size(), next.hints.actual, result.sums);
    scan_block<Bytes>(next.actual.data(), next.expected.data(), next.size(), next.hints.expected, result);
    return result;
}

#if ASSAY_DETAIL_AVX2
template <class Real>
ASSAY_DETAIL_TARGET_AVX2 kernel_result<Real> run_avx2_kernel(const tensor_block<Real>& next) noexcept {
    return run_kernel_with<32>(next);
}
#endif

/// `next` holds one or more whole groups.
template <class Real>
kernel_result<Real> run_kernel(const tensor_block<Real>& next) noexcept {
#if ASSAY_DETAIL_AVX2
    if (next.hints.instructions == instruction_set::avx2) return run_avx2_kernel(next);
#endif
    return run_kernel_with<16>(next);
}

#endif

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/measure/totals.hpp
/// Running totals over pairs of finite elements, and the two ways to get those of a block: quick and careful.

#include <cmath>
#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

// Not std::max: a host may have made that a macro, and <algorithm> is slow to compile.
template <class Number>
constexpr Number larger(Number a, Number b) noexcept {
    return a < b ? b : a;
}

template <class Number>
constexpr Number smaller(Number a, Number b) noexcept {
    return b < a ? b : a;
}

/// fraction · 2^exponent, so that the squares of 1e200 and of 1e-200 can be summed.
struct scaled_real {
    double fraction = 0;
    int exponent = 0;

    void add(const scaled_real& other) noexcept {
        if (other.exponent == exponent) {
            fraction += other.fraction;
        } else if (other.fraction != 0) {
            const int common = fraction == 0 ? other.exponent : larger(exponent, other.exponent);
            fraction = std::ldexp(fraction, exponent - common) + std::ldexp(other.fraction, other.exponent - common);
            exponent = common;
        }
    }

    /// The exponent of a sum of squares is even.
    [[nodiscard]] scaled_real root() const noexcept { return {std::sqrt(fraction), exponent / 2}; }
    [[nodiscard]] double value() const noexcept { return exponent == 0 ? fraction : std::ldexp(fraction, exponent); }
    [[nodiscard]] double over(const scaled_real& divisor) const noexcept {
        return scaled_real{fraction / divisor.fraction, exponent - divisor.exponent}.value();
    }
};

struct side_totals {
    double max = 0;
    double min = 0;
    scaled_real sum{};
    scaled_real squares{};

    [[nodiscard]] double largest_magnitude() const noexcept { return larger(max, -min); }

    void merge(const side_totals& later) noexcept {
        max = larger(max, later.max);
        min = smaller(min, later.min);
        sum.add(later.sum);
        squares.add(later.squares);
    }
};

struct totals {
    std::uint64_t count = 0;
    side_totals actual{};
    side_totals expected{};
    scaled_real products{};
    scaled_real error_squares{};
    double max_relative = 0;
    std::uint64_t beyond_1e_3 = 0;
    std::uint64_t beyond_5e_3 = 0;
    std::uint64_t expected_zeros = 0;
    double max_error = 0;
    element_pair worst{};

    void merge(const totals& later) noexcept {
        if (later.count == 0) return;
        if (count == 0) {
            *this = later;
            return;
        }
        count += later.count;
        actual.merge(later.actual);
        expected.merge(later.expected);
        products.add(later.products);
        error_squares.add(later.error_squares);
        max_relative = larger(max_relative, later.max_relative);
        beyond_1e_3 += later.beyond_1e_3;
        beyond_5e_3 += later.beyond_5e_3;
        expected_zeros += later.expected_zeros;
        if (later.max_error > max_error) {
            max_error = later.max_error;
            worst = later.worst;
        }
    }
};

/// Exact for any finite values: each side, and the error, is scaled to about 1 before it is squared.
/// The extremes and the sum of complex elements are those of their moduli.
template <class Work>
totals careful_totals(const tensor_block<Work>& next) noexcept {
    totals found{next.size()};
    const auto ordered = [&](const Work& number) { return next.hints.complex ? magnitude(number) : real_part(number); };
    for (std::size_t i = 0; i < next.size(); ++i) {
        const double a = ordered(next.actual[i]);
        const double e = ordered(next.expected[i]);
        const double error = distance(next.actual[i], next.expected[i]);
        found.actual = {i == 0 ? a : larger(found.actual.max, a), i == 0 ? a : smaller(found.actual.min, a)};
        found.expected = {i == 0 ? e : larger(found.expected.max, e), i == 0 ? e : smaller(found.expected.min, e)};
        if (i == 0 || error > found.max_error) {
            found.max_error = error;
            found.worst = next.pair_at(i);
        }
        if (e != 0) found.max_relative = larger(found.max_relative, error / std::abs(e));
        found.expected_zeros += e == 0 ? 1U : 0U;
        found.beyond_1e_3 += error != 0 && error >= 1e-3 * std::abs(e) ? 1U : 0U;
        found.beyond_5e_3 += error != 0 && error >= 5e-3 * std::abs(e) ? 1U : 0U;
    }
    const auto exponent_of = [](double size) { return size == 0 ? 0 : larger(-1000, smaller(1000, std::ilogb(size))); };
    const int a_exponent = exponent_of(found.actual.largest_magnitude());
    const int e_exponent = exponent_of(found.expected.largest_magnitude());
    const int error_exponent = exponent_of(found.max_error);
    const double a_scale = std::ldexp(1.0, -a_exponent);
    const double e_scale = std::ldexp(1.0, -e_exponent);
    const double error_scale = std::ldexp(1.0, -error_exponent);
    kernel_sums sums;
    for (std::size_t i = 0; i < next.size(); ++i) {
        const element_pair both = next.pair_at(i);
        const double a = ordered(next.actual[i]) * a_scale;
        const double e = ordered(next.expected[i]) * e_scale;
        const double error = distance(next.actual[i], next.expected[i]) * error_scale;
        sums.actual += a;
        sums.expected += e;
        sums.actual_squares += a * a;
        sums.expected_squares += e * e;
        sums.products += (both.actual.real * a_scale) * (both.expected.real * e_scale) +
                         (both.actual.imag * a_scale) * (both.expected.imag * e_scale);
        sums.error_squares += error * error;
    }
    found.actual.sum = {sums.actual, a_exponent};
    found.expected.sum = {sums.expected, e_exponent};
    found.actual.squares = {sums.actual_squares, 2 * a_exponent};
    found.expected.squares = {sums.expected_squares, 2 * e_exponent};
    found.products = {sums.products, a_exponent + e_exponent};
    found.error_squares = {sums.error_squares, 2 * error_exponent};
    return found;
}

template <class Work>
tensor_block<Work> part_of(const tensor_block<Work>& whole, std::size_t first, std::size_t count) noexcept {
    return {whole.actual.subspan(first, count), whole.expected.subspan(first, count), whole.offset + first,
            whole.hints};
}

#if ASSAY_DETAIL_VECTORS

/// Finds the first largest error exactly. Only lanes that reached the kernel's rounded maximum can hold it.
template <class Real>
void locate_worst(const tensor_block<Real>& next, const kernel_result<Real>& quick, totals& found) noexcept {
    std::size_t worst = 0;
    double worst_error = 0;
    for (std::size_t lane = 0; lane < quick.lanes; ++lane) {
        for (std::size_t i = lane; i < next.size() && quick.max_error[lane] == found.max_error; i += quick.lanes) {
            const double error = distance(next.actual[i], next.expected[i]);
            if (error < worst_error || (error == worst_error && i > worst)) continue;
            worst = i;
            worst_error = error;
        }
    }
    found.max_error = worst_error;
    found.worst = next.pair_at(worst);
}

/// The totals of whole groups; nothing if a value is not finite, or so extreme that the kernel may have lost it.
/// The worst element is located only if its error can beat `to_beat`.
template <class Real>
std::optional<totals> kernel_totals(const tensor_block<Real>& next, double to_beat) noexcept {
    const kernel_result<Real> quick = run_kernel(next);
    const kernel_sums& sums = quick.sums;
    totals found{next.size(),
                 {quick.actual_max, quick.actual_min, {sums.actual}, {sums.actual_squares}},
                 {quick.expected_max, quick.expected_min, {sums.expected}, {sums.expected_squares}},
                 {sums.products},
                 {sums.error_squares},
                 quick.max_relative,
                 quick.beyond_1e_3,
                 quick.beyond_5e_3,
                 quick.expected_zeros};
    for (const Real error : quick.max_error) found.max_error = larger<double>(found.max_error, error);
    const auto ordinary = [](double size) { return size == 0 || (size > 1e-100 && size < 1e100); };
    if (!is_finite(sums.error_squares) || !is_finite(found.max_relative) || !ordinary(found.max_error) ||
        !ordinary(found.actual.largest_magnitude()) || !ordinary(found.expected.largest_magnitude())) {
        return std::nullopt;
    }
    // The difference of two close floats is exact. Otherwise the true error may be a rounding above the kernel's.
    const double most = found.max_relative < 0.5 ? found.max_error : found.max_error * (1 + 0x1p-23);
    found.worst = next.pair_at(0);
    if (most > to_beat) locate_worst(next, quick, found);
    return found;
}

#endif

template <class Work>
bool all_finite(const tensor_block<Work>& next) noexcept {
    for (std::size_t i = 0; i < next.size(); ++i) {
        if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) return false;
    }
    return true;
}

/// Nothing if the block holds a value that is not finite.
template <class Work>
std::optional<totals> block_totals(const tensor_block<Work>& next, [[maybe_unused]] double to_beat) noexcept {
    std::optional<totals> found;
#if ASSAY_DETAIL_VECTORS
    if constexpr (!std::same_as<Work, element>) {
        const std::size_t grouped = next.size() - next.size() % kernel_group;
        if (grouped != 0) found = kernel_totals(part_of(next, 0, grouped), to_beat);
    }
#endif
    const auto done = static_cast<std::size_t>(found ? found->count : 0);
    if (found && done == next.size()) return found;
    const tensor_block<Work> left = part_of(next, done, next.size() - done);
    if (!all_finite(left)) return std::nullopt;
    if (!found) found.emplace();
    found->merge(careful_totals(left));
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/measure/statistics_metric.hpp
/// Works out tensor_statistics in one pass, and tells a mask from the values beside it.

#include <array>
#include <cstdint>
#include <optional>

namespace assay::inline ASSAY_ABI::detail {

inline error_statistics statistics_of(const totals& sums) noexcept {
    if (sums.count == 0) return {};
    const auto count = static_cast<double>(sums.count);
    const auto side = [&](const side_totals& of) {
        return side_statistics{of.max, of.min, of.sum.over({count}), of.squares.root().value()};
    };
    const scaled_real actual_norm = sums.actual.squares.root();
    const scaled_real expected_norm = sums.expected.squares.root();
    const scaled_real norms{actual_norm.fraction * expected_norm.fraction,
                            actual_norm.exponent + expected_norm.exponent};
    const scaled_real euclidean = sums.error_squares.root();
    const bool equal = sums.max_error == 0;
    return {sums.count,
            side(sums.actual),
            side(sums.expected),
            equal                 ? 1
            : norms.fraction == 0 ? quiet_nan
                                  : larger(-1.0, smaller(1.0, sums.products.over(norms))),
            euclidean.value(),
            equal                         ? 0
            : expected_norm.fraction == 0 ? infinity
                                          : euclidean.over(expected_norm),
            sums.max_error,
            sums.max_relative,
            static_cast<double>(sums.count - sums.beyond_1e_3) / count,
            static_cast<double>(sums.count - sums.beyond_5e_3) / count,
            sums.expected_zeros,
            sums.worst};
}

inline double largest_magnitude(const side_statistics& side) noexcept { return larger(side.max, -side.min); }

/// Masks are -1e4 (-9984 in bfloat16) or below, since exp() must take them to zero; positive ones are huge.
inline constexpr double shallow_mask = -9900;
inline constexpr double huge_mask = 1e8;
inline constexpr double least_mask_gap = 16;  ///< The factor by which a mask stands above all other values.

constexpr bool may_be_mask(double expected, double highest = shallow_mask) noexcept {
    return expected <= highest || expected >= huge_mask;
}

/// Whether `expected` is one of the values that `measured.unmasked` leaves out.
inline bool is_mask(const tensor_statistics& measured, double expected) noexcept {
    return measured.unmasked && may_be_mask(expected) &&
           std::abs(expected) > largest_magnitude(measured.unmasked->expected);
}

/// The figures that a rule should go by: those beside the mask, if there is one.
inline const error_statistics& telling_part(const tensor_statistics& measured) noexcept {
    return measured.unmasked ? *measured.unmasked : measured;
}

/// The metric that yields tensor_statistics.
class statistics_metric {
public:
    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        size_ += next.size();
        // Blocks without a mask go into both totals, so they locate any error that would be the worst in either.
        const double to_beat = masks_.seen() ? unmasked_.max_error : all_.max_error;
        std::optional<totals> found = block_totals(next, to_beat);
        if (!found) {
            count_nonfinite(next);
            found = totals_where(next, to_beat, [](double) { return true; });
        }
        if (!mask_ruled_out_) add_unmasked(next, *found, to_beat);
        all_.merge(*found);
    }

    void merge(const statistics_metric& later) noexcept {
        size_ += later.size_;
        totals both = unmasked();
        both.merge(later.unmasked());
        unmasked_ = both;
        all_.merge(later.all_);
        masks_.merge(later.masks_);
        mask_ruled_out_ = mask_ruled_out_ || later.mask_ruled_out_;
        if (nonfinite_.mismatched == 0) nonfinite_.first_mismatch = later.nonfinite_.first_mismatch;
        nonfinite_.actual += later.nonfinite_.actual;
        nonfinite_.expected += later.nonfinite_.expected;
        nonfinite_.both_nan += later.nonfinite_.both_nan;
        nonfinite_.mismatched += later.nonfinite_.mismatched;
    }

    [[nodiscard]] tensor_statistics value() const noexcept {
        tensor_statistics measured{statistics_of(all_), size_, nonfinite_};
        if (has_mask()) measured.unmasked = statistics_of(unmasked_);
        return measured;
    }

private:
    /// The magnitudes of the values that may be a mask.
    struct mask_range {
        double least = 0;
        double most = 0;
        bool positive = false;

        [[nodiscard]] bool seen() const noexcept { return most != 0; }
        [[nodiscard]] bool stand_above(const totals& others) const noexcept {
            return least >= least_mask_gap * others.expected.largest_magnitude();
        }
        void merge(const mask_range& other) noexcept {
            if (other.seen()) least = seen() ? smaller(least, other.least) : other.least;
            most = larger(most, other.most);
            positive = positive || other.positive;
        }
    };

    [[nodiscard]] const totals& unmasked() const noexcept { return masks_.seen() ? unmasked_ : all_; }

    /// Large data with exact zeros also has a gap, but unlike a mask it takes many values.
    [[nodiscard]] bool has_mask() const noexcept {
        if (mask_ruled_out_ || !masks_.seen() || unmasked_.count == 0 || !masks_.stand_above(unmasked_)) return false;
        return masks_.most <= 4 * masks_.least || (!masks_.positive && unmasked_.expected.largest_magnitude() != 0);
    }

    template <class Work>
    void add_unmasked(const tensor_block<Work>& next, const totals& found, double to_beat) noexcept {
        const auto holds_mask = [&] {
            return may_be_mask(found.expected.min, highest_mask_) || may_be_mask(found.expected.max, highest_mask_);
        };
        if (!next.hints.complex && holds_mask()) {
            if (split(next, found, to_beat)) return;
            // Data that itself reaches -1e4 may still lie under a mask of -1e9.
            mask_ruled_out_ = highest_mask_ != shallow_mask || (masks_.seen() && masks_.least < huge_mask);
            highest_mask_ = -huge_mask;
            if (mask_ruled_out_) return;
            if (holds_mask()) {
                mask_ruled_out_ = !split(next, found, to_beat);
                return;
            }
        }
        if (masks_.seen()) unmasked_.merge(found);
    }

    /// Takes in a block's masks and its other values, unless they cannot be told apart.
    template <class Work>
    bool split(const tensor_block<Work>& next, const totals& found, double to_beat) noexcept {
        mask_range masks{found.expected.largest_magnitude(), found.expected.largest_magnitude(),
                         found.expected.max >= huge_mask};
        totals others = unmasked();
        others.merge(totals_where(next, to_beat, [&masks, highest = highest_mask_](double expected) {
            const bool masked = may_be_mask(expected, highest);
            masks.least = smaller(masks.least, masked ? std::abs(expected) : masks.least);
            return !masked;
        }));
        masks.merge(masks_);
        if (!masks.stand_above(others) || (masks.positive && masks.most > 4 * masks.least)) return false;
        masks_ = masks;
        unmasked_ = others;
        return true;
    }

    /// The totals of the finite pairs whose expected value `wanted` accepts.
    template <class Work, class Predicate>
    static totals totals_where(const tensor_block<Work>& next, double to_beat, Predicate wanted) noexcept {
        std::array<Work, block_size> actual;
        std::array<Work, block_size> expected;
        std::array<std::uint16_t, block_size> places;
        std::size_t kept = 0;
        for (std::size_t i = 0; i < next.size(); ++i) {
            actual[kept] = next.actual[i];
            expected[kept] = next.expected[i];
            places[kept] = static_cast<std::uint16_t>(i);
            kept += is_finite(actual[kept]) && is_finite(expected[kept]) && wanted(real_part(expected[kept])) ? 1U : 0U;
        }
        if (kept == 0) return {};
        totals found =
            *block_totals(tensor_block<Work>{{actual.data(), kept}, {expected.data(), kept}, 0, next.hints}, to_beat);
        found.worst.position = next.offset + places[static_cast<std::size_t>(found.worst.position)];
        return found;
    }

    template <class Work>
    void count_nonfinite(const tensor_block<Work>& next) noexcept {
        for (std::size_t i = 0; i < next.size(); ++i) {
            const Work& actual = next.actual[i];
            const Work& expected = next.expected[i];
            if (is_finite(actual) && is_finite(expected)) continue;
            nonfinite_.actual += is_finite(actual) ? 0U : 1U;
            nonfinite_.expected += is_finite(expected) ? 0U : 1U;
            nonfinite_.both_nan += is_nan(actual) && is_nan(expected) ? 1U : 0U;
            if (!same_nonfinite(actual, expected) && nonfinite_.mismatched++ == 0)
                nonfinite_.first_mismatch = next.pair_at(i);
        }
    }

    std::uint64_t size_ = 0;
    totals all_;
    totals unmasked_;  // Kept apart from all_ only once a mask has been seen.
    mask_range masks_;
    double highest_mask_ = shallow_mask;
    bool mask_ruled_out_ = false;
    nonfinite_statistics nonfinite_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/judge/rounding.hpp
/// How much error rounding explains. docs/verdicts.md derives the figures.

#include <cmath>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// How much rounding error a tensor may hold.
struct error_budget {
    double rel_l2 = 0;
    double peak = 0;  ///< What one element may be off by, over the largest magnitude, however quiet the others are.
    double gain = rel_l2;  ///< The part of rel_l2 that may be a common factor. Rounding is mostly unbiased.
};

/// Below this a tensor's error is one draw rather than an average, and the tensor is likely the result of a long sum.
inline constexpr std::uint64_t many_elements = 16;

/// Independent roundings add up as a random walk: n of them give about √n unit roundoffs. Wide types are also the
/// accumulators, so they get room for long sums; narrow ones only round each op's result.
constexpr error_budget budget_of(dtype precision, std::uint64_t count = many_elements) noexcept {
    const double u = unit_roundoff(precision);
    const int digits = facts(precision).digits;
    if (digits > 24) return {65536 * u, 8192 * u};
    if (digits > 11) return {(count < many_elements ? 2048 : 1024) * u, 128 * u};
    if (digits > 8) return {16 * u, 8 * u, 6 * u};
    if (digits > 4) return {12 * u, 8 * u, 6 * u};
    return {2 * u, 2 * u, 1.5 * u};
}

/// The error of rounding values too small for the type to hold in full.
constexpr double underflow_step(const pair_context& pair) noexcept {
    const auto step = [](dtype type) { return is_exact(type) ? 0 : facts(type).tiny; };
    // Widened fp8 data has usually been rescaled, so its range says nothing.
    return larger(larger(step(pair.actual), step(pair.expected)), pair.compute == dtype::f16 ? step(dtype::f16) : 0);
}

/// How far the best-fitting factor between the sides is from 1. It is never more than rel_l2.
inline double gain_error(const error_statistics& part) noexcept {
    if (part.max_abs_err == 0 || is_nan(part.cosine)) return part.rel_l2;
    return smaller(part.rel_l2, std::abs(part.cosine * (part.actual.l2norm / part.expected.l2norm) - 1));
}

struct error_limits {
    double rel_l2 = 0;
    double max_abs = 0;
    double gain = 0;

    [[nodiscard]] bool admit(const error_statistics& part) const noexcept {
        return is_finite(part.rel_l2) && part.rel_l2 <= rel_l2 && part.max_abs_err <= max_abs &&
               gain_error(part) <= gain;
    }
};

inline error_limits limits_for(const error_statistics& part, const error_budget& budget, double underflow) noexcept {
    const double largest = largest_magnitude(part.expected);
    if (largest == 0) return {budget.rel_l2, 0};
    // One element may stand well above the tensor's own noise, but not without bound.
    const double peak = larger(budget.peak, smaller(16 * part.rel_l2, 2 * budget.rel_l2));
    // A tensor that has underflowed altogether is lost, not rounded.
    if (largest_magnitude(part.actual) == 0) underflow = 0;
    const double underflow_share = underflow * std::sqrt(static_cast<double>(part.count)) / part.expected.l2norm;
    const double underflow_error = smaller(underflow_share / 2, 1.0);
    // Where a few elements carry the norm, plain noise also looks like a factor.
    const double chance_gain = 2 * part.rel_l2 * largest / part.expected.l2norm;
    return {budget.rel_l2 + underflow_error, peak * largest + 2 * underflow,
            budget.gain + underflow_error + chance_gain};
}

/// What rounding can explain of each pair of a run, given the pairs before it.
class rounding_model {
public:
    judgement judge(const tensor_statistics& measured, const pair_context& pair) {
        const dtype precision = pair.precision();
        const error_budget allowed = budget(pair, measured.count);
        const double underflow = underflow_step(pair);
        const error_statistics& telling = telling_part(measured);
        const error_limits limits = limits_for(telling, allowed, underflow);

        judgement made{.rel_l2_limit = limits.rel_l2, .max_abs_limit = limits.max_abs};
        made.limit_source = allowed.rel_l2 > budget_of(precision, measured.count).rel_l2
                                ? inherited(measured.count).source
                                : own_source(precision);
        if (measured.size != 0 && measured.nonfinite.both_nan == measured.size) {
            made.reason = "every element is NaN on both sides";
        } else if (!limits.admit(telling)) {
            made.reason = (measured.unmasked ? "beside the mask, " : "") + excess(telling, limits, precision);
            made.offender = telling.worst;
        } else if (const auto whole = limits_for(measured, allowed, underflow); !whole.admit(measured)) {
            made.reason = excess(measured, whole, precision);
            made.max_abs_limit = whole.max_abs;
        }
        made.passed = made.reason.empty();
        if (made.passed && measured.nonfinite.mismatched == 0) pass_on(telling, allowed, pair);
        return made;
    }

    /// Learns from a pair as judge() does, without wording a verdict.
    void observe(const tensor_statistics& measured, const pair_context& pair) {
        const error_budget allowed = budget(pair, measured.count);
        const error_statistics& telling = telling_part(measured);
        if (limits_for(telling, allowed, underflow_step(pair)).admit(telling)) pass_on(telling, allowed, pair);
    }

    /// The budget of the next pair.
    [[nodiscard]] error_budget budget(const pair_context& pair, std::uint64_t count = many_elements) const noexcept {
        if (is_exact(pair.precision())) return {};
        const error_budget own = budget_of(pair.precision(), count);
        const error_budget& earlier = inherited(count).budget;
        return {larger(own.rel_l2, earlier.rel_l2), larger(own.peak, earlier.peak), larger(own.gain, earlier.gain)};
    }

private:
    struct inheritance {
        error_budget budget;
        std::string source;
    };

    [[nodiscard]] const inheritance& inherited(std::uint64_t count) const noexcept {
        return count < many_elements ? for_few_ : for_many_;
    }

    static std::string own_source(dtype precision) {
        return std::string(to_string(precision)).append(is_exact(precision) ? " is exact" : " rounding");
    }

    static std::string excess(const error_statistics& part, const error_limits& limits, dtype precision) {
        if (is_exact(precision)) return "exact values differ by up to " + shortest_text(part.max_abs_err);
        if (largest_magnitude(part.expected) == 0) return "expected is all zeros and actual is not";
        if (part.rel_l2 > limits.rel_l2) return over_limit_text("rel_l2", part.rel_l2, limits.rel_l2);
        if (part.max_abs_err > limits.max_abs) return over_limit_text("max_abs_err", part.max_abs_err, limits.max_abs);
        return over_limit_text("the common factor's error", gain_error(part), limits.gain);
    }

    /// Error may grow eightfold within the budget that it passed under, and threefold beyond it, up to a ceiling.
    void pass_on(const error_statistics& seen, const error_budget& allowed, const pair_context& pair) {
        if (seen.max_abs_err == 0) return;
        const double own = budget_of(pair.precision()).rel_l2;
        const double ceiling = larger(smaller(16 * own, 0.25), own);
        // What this tensor adds to the ceiling is bounded by its own error, so one flipped fp8 value lifts little.
        ceiling_ = larger(ceiling_, smaller(ceiling, 1024 * seen.rel_l2));
        const auto raise = [&](inheritance& heir, double growth) {
            const auto grown = [&](double error, double budget) {
                return larger(smaller(8 * error, budget), growth * error);
            };
            const double peak = grown(seen.max_abs_err / largest_magnitude(seen.expected), allowed.peak);
            heir.budget.peak = larger(heir.budget.peak, smaller(peak, larger(ceiling, ceiling_)));
            // Noise may turn into a common factor of its own size, but only a factor grows as one.
            const double gain = larger(grown(gain_error(seen), allowed.gain),
                                       larger(smaller(8 * seen.rel_l2, allowed.gain), seen.rel_l2));
            heir.budget.gain = larger(heir.budget.gain, smaller(gain, ceiling_));
            const double rel_l2 = smaller(grown(seen.rel_l2, allowed.rel_l2), ceiling_);
            if (rel_l2 <= heir.budget.rel_l2) return;
            heir.budget.rel_l2 = rel_l2;
            heir.source = concat({"error ", rounded_text(seen.rel_l2), " upstream in ", pair.name});
        };
        raise(for_few_, 3);
        // One unlucky draw, such as a mean that cancels, is no sign that the run's error is growing.
        raise(for_many_, seen.count < many_elements ? 1 : 3);
    }

    inheritance for_few_;
    inheritance for_many_;
    double ceiling_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/auto_rule.hpp
/// The default rule: is the error more than rounding explains? docs/verdicts.md derives the figures.

namespace assay::inline ASSAY_ABI {

/// Passes a pair whose error, as a whole and at its worst element, is what the types' rounding can cause.
/// In a dump, error that passed upstream raises the limits downstream, in proportion to what was seen.
class auto_rule {
public:
    judgement judge(const tensor_statistics& measured, const pair_context& pair) {
        return model_.judge(measured, pair);
    }

private:
    detail::rounding_model model_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/comparison.hpp
/// The result of comparing two tensors.

#include <iosfwd>
#include <string>

namespace assay::inline ASSAY_ABI {

struct comparison {
    bool passed = false;
    std::string message{};   ///< All of the result, in a few lines for people.
    std::string cause{};     ///< Of a failure: "scale", "region", "unknown", ...
    std::string evidence{};  ///< One sentence that bears out the cause.
    extents worst_index{};   ///< Of the largest absolute error.
    assay::judgement judgement{};
    tensor_statistics statistics{};

    explicit operator bool() const noexcept { return passed; }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                        const comparison& result) {
        return stream << result.message;
    }
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/source/chunk_source.hpp
/// Where a tensor's bytes come from. Any part can be read, and read again, so no tensor has to fit in memory.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// Keeps what a read returned alive. Each reader has its own, reuses it, and keeps it on one thread.
struct chunk_storage {
    std::vector<std::byte> copied;
    std::shared_ptr<const void> mapped;

    std::byte* room_for(std::size_t size) {
        if (copied.size() < size) copied.resize(size);
        return copied.data();
    }
};

class chunk_source {
public:
    virtual ~chunk_source() = default;

    /// The bytes last until `storage` is used again. Several threads may read at once.
    virtual const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const = 0;

    /// True when going back is slow, so that one thread should read it from start to end.
    [[nodiscard]] virtual bool is_sequential() const noexcept { return false; }

    /// Throws if what was read so far cannot be trusted, because its file has changed. Call it before any verdict.
    virtual void confirm() const {}
};

using shared_chunks = std::shared_ptr<const chunk_source>;

class memory_chunks final : public chunk_source {
public:
    explicit memory_chunks(const void* data, std::shared_ptr<const void> owner = {}) noexcept
        : data_(static_cast<const std::byte*>(data)), owner_(std::move(owner)) {}

    const std::byte* read(std::uint64_t offset, std::size_t, chunk_storage&) const override { return data_ + offset; }

private:
    const std::byte* data_;
    std::shared_ptr<const void> owner_;
};

/// Copies `count` elements of `size` bytes; the steps are in elements.
inline void copy_strided(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                         std::int64_t count, std::size_t size) noexcept {
    const auto copy_each = [&](auto known_size) {
        const auto bytes = static_cast<std::int64_t>(known_size);
        for (std::int64_t i = 0; i < count; ++i)
            std::memcpy(to + i * to_step * bytes, from + i * from_step * bytes, known_size);
    };
    if (from_step == 1 && to_step == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * size);
    } else if (size == 4) {
        copy_each(std::integral_constant<std::size_t, 4>());
    } else if (size == 2) {
        copy_each(std::integral_constant<std::size_t, 2>());
    } else {
        copy_each(size);
    }
}

/// Strided memory, of at least one axis, read in row-major order.
class strided_chunks final : public chunk_source {
public:
    strided_chunks(const void* origin, std::size_t element_size, extents shape, extents strides) noexcept
        : origin_(static_cast<const std::byte*>(origin)),
          element_size_(element_size),
          shape_(std::move(shape)),
          strides_(std::move(strides)) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        std::byte* const gathered = storage.room_for(size);
        const auto bytes = static_cast<std::int64_t>(element_size_);
        const auto wanted = static_cast<std::int64_t>(size / element_size_);
        extents index = index_at(offset / element_size_, shape_);
        for (std::int64_t done = 0; done < wanted;) {
            const std::int64_t row_left = shape_.back() - index.back();
            const std::int64_t run = row_left < wanted - done ? row_left : wanted - done;
            copy_strided(origin_ + offset_of(index, strides_) * bytes, strides_.back(), gathered + done * bytes, 1, run,
                         element_size_);
            done += run;
            index.back() = 0;
            for (std::size_t axis = index.size() - 1; axis-- > 0 && ++index[axis] == shape_[axis];) index[axis] = 0;
        }
        return gathered;
    }

private:
    const std::byte* origin_;
    std::size_t element_size_;
    extents shape_;
    extents strides_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/source/decode.hpp
/// The value of one stored element, from its bytes in this machine's order.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace assay::inline ASSAY_ABI::detail {

/// Data in files need not be aligned.
template <class Stored>
Stored load(const std::byte* bytes) noexcept {
    Stored loaded;
    std::memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

inline constexpr std::uint32_t float_nan_bits = 0x7FC0'0000;

/// A sign bit, then an exponent with `Bias`, then `Fraction` bits. Patterns from `FirstSpecial` up are not finite.
/// It has no branch, so that loops over it vectorise, and makes no subnormal float, which a host may flush to zero.
template <unsigned Width, unsigned Fraction, unsigned Bias, std::uint32_t FirstSpecial>
float decode_small_float(std::uint32_t bits) noexcept {
    const std::uint32_t size = bits & ((1U << (Width - 1)) - 1);
    const std::uint32_t shifted = size << (23 - Fraction);
    constexpr float tiny = 1.0F / (1U << (Bias + Fraction - 1));
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(size)) * tiny);
    const std::uint32_t is_subnormal = 0U - static_cast<std::uint32_t>(size < (1U << Fraction));
    const std::uint32_t is_special = 0U - static_cast<std::uint32_t>(size >= FirstSpecial);
    const std::uint32_t finite = (subnormal & is_subnormal) | ((shifted + ((127 - Bias) << 23)) & ~is_subnormal);
    return std::bit_cast<float>(finite | (is_special & 0x7F80'0000U) | (bits >> (Width - 1)) << 31);
}

/// These formats have no infinity and no negative zero; its pattern is their NaN.
template <unsigned Fraction, unsigned Bias>
float decode_fnuz(std::uint32_t bits) noexcept {
    return bits == 0x80 ? std::bit_cast<float>(float_nan_bits) : decode_small_float<8, Fraction, Bias, 0x80>(bits);
}

inline float decode_e8m0(std::uint32_t bits) noexcept {
    return std::bit_cast<float>(bits == 0xFF ? float_nan_bits : bits == 0 ? 0x40'0000U : bits << 23);
}

template <class Integer>
element decode_wide_integer(Integer number) noexcept {
    // Both parts are exact in a double, and so is what their sum rounds away.
    const auto low = static_cast<double>(number & 0x7FF);
    const auto high = static_cast<double>(number - (number & 0x7FF));
    const volatile double rounded = high + low;
    const volatile double kept = rounded - high;
    return {rounded, 0, low - kept};
}

/// Returns the narrowest of float, double and element that holds every value of `Type`.
template <dtype Type>
auto decode(const std::byte* bytes) noexcept {
    using enum dtype;
    // clang-format off
    if constexpr (Type == f64) return load<double>(bytes);
    if constexpr (Type == f32 || Type == tf32) return load<float>(bytes);
    if constexpr (Type == f16) return decode_small_float<16, 10, 15, 0x7C00>(load<std::uint16_t>(bytes));
    if constexpr (Type == bf16) return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
    if constexpr (Type == f8_e4m3) return decode_small_float<8, 3, 7, 0x7F>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e5m2) return decode_small_float<8, 2, 15, 0x7C>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e4m3fnuz) return decode_fnuz<3, 8>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e5m2fnuz) return decode_fnuz<2, 16>(load<std::uint8_t>(bytes));
    if constexpr (Type == f8_e8m0) return decode_e8m0(load<std::uint8_t>(bytes));
    if constexpr (Type == i8) return static_cast<float>(load<std::int8_t>(bytes));
    if constexpr (Type == u8) return static_cast<float>(load<std::uint8_t>(bytes));
    if constexpr (Type == i16) return static_cast<float>(load<std::int16_t>(bytes));
    if constexpr (Type == u16) return static_cast<float>(load<std::uint16_t>(bytes));
    if constexpr (Type == i32) return static_cast<double>(load<std::int32_t>(bytes));
    if constexpr (Type == u32) return static_cast<double>(load<std::uint32_t>(bytes));
    if constexpr (Type == i64) return decode_wide_integer(load<std::int64_t>(bytes));
    if constexpr (Type == u64) return decode_wide_integer(load<std::uint64_t>(bytes));
    if constexpr (Type == boolean) return static_cast<float>(load<std::uint8_t>(bytes) != 0 ? 1 : 0);
    if constexpr (Type == c64) return element{load<float>(bytes), load<float>(bytes + 4)};
    if constexpr (Type == c128) return element{load<double>(bytes), load<double>(bytes + 8)};
    // clang-format on
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/element_traits.hpp
/// Tells assay what a C++ type holds. Specialise it for a number type of your own:
///
///     template <> struct assay::element_traits<my_half> {   // has the bits of a type that assay knows
///         static constexpr assay::dtype type = assay::dtype::f16;
///     };
///     template <> struct assay::element_traits<my_fixed> {  // converts, and is judged as precise as `type`
///         static constexpr assay::dtype type = assay::dtype::f16;
///         static double to_double(const my_fixed& number) { return number.raw / 2048.0; }
///     };

#include <array>
#include <bit>
#include <concepts>
#include <type_traits>
#include <utility>

// CUDA's types, admitted without its headers.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace assay::inline ASSAY_ABI {

/// The raw bits of a `Type`, for formats that C++ lacks: `raw_bits<dtype::bf16>{0x3F80}` is 1.
template <dtype Type>
    requires(detail::facts(Type).size <= 2)
struct raw_bits {
    std::conditional_t<detail::facts(Type).size == 1, unsigned char, unsigned short> bits;
};

namespace detail {

template <dtype Type>
struct has_bits_of {
    static constexpr dtype type = Type;
};

template <std::integral Integer>
constexpr dtype integer_dtype() noexcept {
    constexpr std::array signed_types{dtype::i8, dtype::i16, dtype::i32, dtype::i64};
    constexpr std::array unsigned_types{dtype::u8, dtype::u16, dtype::u32, dtype::u64};
    if (std::same_as<Integer, bool>) return dtype::boolean;
    return (std::is_signed_v<Integer> ? signed_types : unsigned_types).at(std::countr_zero(sizeof(Integer)));
}

/// std::complex and its look-alikes, recognized without the cost of <complex>.
template <class Number, class Part>
concept complex_of = sizeof(Number) == 2 * sizeof(Part) && requires(const Number number) {
    { number.real() } -> std::same_as<Part>;
    { number.imag() } -> std::same_as<Part>;
};

}  // namespace detail

template <class Number>
struct element_traits {};

// clang-format off
template <std::integral Integer> struct element_traits<Integer> : detail::has_bits_of<detail::integer_dtype<Integer>()> {};
template <detail::complex_of<float> Complex> struct element_traits<Complex> : detail::has_bits_of<dtype::c64> {};
template <detail::complex_of<double> Complex> struct element_traits<Complex> : detail::has_bits_of<dtype::c128> {};
template <dtype Type> struct element_traits<raw_bits<Type>> : detail::has_bits_of<Type> {};
template <> struct element_traits<float> : detail::has_bits_of<dtype::f32> {};
template <> struct element_traits<double> : detail::has_bits_of<dtype::f64> {};
template <> struct element_traits<::__half> : detail::has_bits_of<dtype::f16> {};
template <> struct element_traits<::__nv_bfloat16> : detail::has_bits_of<dtype::bf16> {};
template <> struct element_traits<::__nv_fp8_e4m3> : detail::has_bits_of<dtype::f8_e4m3> {};
template <> struct element_traits<::__nv_fp8_e5m2> : detail::has_bits_of<dtype::f8_e5m2> {};
// Off x86, g++ 12 describes _Float16 but has it only in C.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && (defined(__clang__) || defined(__SSE2__) || __GNUC__ >= 13)
__extension__ template <> struct element_traits<_Float16> : detail::has_bits_of<dtype::f16> {};
#endif
// clang-format on

namespace detail {

template <class Number>
concept converts_itself = requires(const Number& number) {
    { element_traits<Number>::to_double(number) } -> std::convertible_to<double>;
};

}  // namespace detail

template <class Number>
concept tensor_element = requires {
    { element_traits<Number>::type } -> std::convertible_to<dtype>;
} && (detail::converts_itself<Number> || sizeof(Number) == detail::facts(element_traits<Number>::type).size);

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/source/codec.hpp
/// Widens runs of stored elements to a type that metrics work in: float, double or element.

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Returns `count` values: in `buffer`, or in place when they need no change.
template <class Work>
using widener = const Work* (*)(const std::byte* bytes, std::size_t count, Work* buffer, instruction_set instructions);

struct codec {
    dtype type;
    std::size_t size;
    std::size_t work_size;      ///< Of the narrowest working type that is exact.
    widener<float> to_float;    ///< Null unless float is exact.
    widener<double> to_double;  ///< Keeps only the rounded real part of an element.
    widener<element> to_element;
    bool converts = true;         ///< A user's type, whose bytes are not those of `type`.
    const codec* part = nullptr;  ///< Of a complex type's real and imaginary parts.

    template <class Work>
    [[nodiscard]] widener<Work> to() const noexcept {
        if constexpr (std::same_as<Work, float>) return to_float;
        if constexpr (std::same_as<Work, double>) return to_double;
        if constexpr (std::same_as<Work, element>) return to_element;
    }
};

template <dtype Type>
struct known_format {
    static constexpr dtype type = Type;
    static constexpr std::size_t size = facts(Type).size;
    static auto value_at(const std::byte* bytes) noexcept { return decode<Type>(bytes); }
};

template <class Number>
struct user_format {
    static constexpr dtype type = element_traits<Number>::type;
    static constexpr std::size_t size = sizeof(Number);
    static double value_at(const std::byte* bytes) {
        return element_traits<Number>::to_double(*reinterpret_cast<const Number*>(bytes));
    }
};

template <class Number>
using format_of =
    std::conditional_t<converts_itself<Number>, user_format<Number>, known_format<element_traits<Number>::type>>;

template <class Format>
using work_type = decltype(Format::value_at(nullptr));

template <class Work, class Value>
Work as_work(const Value& decoded) noexcept {
    if constexpr (std::same_as<Work, element>) {
        return as_element(decoded);
    } else if constexpr (std::same_as<Value, element>) {
        return decoded.real;
    } else {
        return decoded;
    }
}

#if ASSAY_DETAIL_AVX2
/// Returns how many it did: all but the last few.
template <dtype Type>
ASSAY_DETAIL_TARGET_AVX2 std::size_t widen_halves_avx2(const std::byte* bytes, std::size_t count,
                                                       float* buffer) noexcept {
    using halves = short __attribute__((vector_size(16)));
    using words = unsigned __attribute__((vector_size(32)));
    constexpr std::size_t lanes = 8;
    std::size_t done = 0;
    for (; done + lanes <= count; done += lanes) {
        halves narrow;
        words wide;
        std::memcpy(&narrow, bytes + 2 * done, sizeof narrow);
        // One instruction each, without <immintrin.h>, which would double the cost of including assay.
        if constexpr (Type == dtype::f16) {
            __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
        } else {
            __asm__("vpmovzxwd {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));
            wide <<= 16;
        }
        std::memcpy(buffer + done, &wide, sizeof wide);
    }
    return done;
}
#endif

template <class Format, class Work>
const Work* widen(const std::byte* __restrict bytes, std::size_t count, Work* __restrict buffer,
                  [[maybe_unused]] instruction_set instructions) {
    if constexpr ((std::same_as<Format, known_format<dtype::f32>> && std::same_as<Work, float>) ||
                  (std::same_as<Format, known_format<dtype::f64>> && std::same_as<Work, double>)) {
        if (reinterpret_cast<std::uintptr_t>(bytes) % alignof(Work) == 0) return reinterpret_cast<const Work*>(bytes);
    }
    std::size_t done = 0;
#if ASSAY_DETAIL_AVX2
    if constexpr (std::same_as<Work, float> && (Format::type == dtype::f16 || Format::type == dtype::bf16)) {
        if (instructions == instruction_set::avx2) done = widen_halves_avx2<Format::type>(bytes, count, buffer);
    }
#endif
    // At -O2 GCC vectorises only loops of a known length.
    constexpr std::size_t stride = 16;
    for (; !std::same_as<Work, element> && done + stride <= count; done += stride) {
        for (std::size_t i = 0; i < stride; ++i) {
            buffer[done + i] = as_work<Work>(Format::value_at(bytes + (done + i) * Format::size));
        }
    }
    for (; done < count; ++done) buffer[done] = as_work<Work>(Format::value_at(bytes + done * Format::size));
    return buffer;
}

template <class Format>
constexpr codec make_codec(const codec* part = nullptr) noexcept {
    codec made{Format::type, Format::size,          sizeof(work_type<Format>),
               nullptr,      widen<Format, double>, widen<Format, element>};
    if constexpr (std::same_as<work_type<Format>, float>) made.to_float = widen<Format, float>;
    made.converts = !std::same_as<Format, known_format<Format::type>>;
    made.part = part;
    return made;
}

template <class Format>
inline constexpr codec codec_of = make_codec<Format>();

template <dtype Type>
    requires(is_complex(Type))
inline constexpr codec codec_of<known_format<Type>> =
    make_codec<known_format<Type>>(&codec_of<known_format<Type == dtype::c64 ? dtype::f32 : dtype::f64>>);

/// For a type known only at run time. It is a template so that only callers pay for compiling every format.
template <std::size_t Count = all_dtype_facts.size()>
const codec& codec_for(dtype type) noexcept {
    static constexpr auto all = []<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{&codec_of<known_format<static_cast<dtype>(Index)>>...};
    }(std::make_index_sequence<Count>());
    return *all[static_cast<std::size_t>(type)];
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/view.hpp
/// A tensor in host memory that someone else owns.
///
///     assay::tensor_view flat(values);                        // any contiguous range
///     assay::tensor_view matrix(values, {rows, columns});     // row-major
///     assay::tensor_view padded(pointer, {rows, columns}, {leading_dimension, 1});
///     assay::tensor_view blas(pointer, {rows, columns}, {1, leading_dimension});  // column-major

#include <concepts>
#include <iterator>
#include <type_traits>
#include <utility>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// A shape or strides as an argument: extents, or braces round integers of any type.
struct extents_argument {
    template <std::integral... Integers>
    extents_argument(Integers... each) : numbers{static_cast<std::int64_t>(each)...} {}
    extents_argument(extents all) noexcept : numbers(std::move(all)) {}

    extents numbers;
};

template <class Range>
using range_element = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

template <class Range>
concept element_range = requires(const Range& range) { std::size(range); } && tensor_element<range_element<Range>>;

}  // namespace detail

template <tensor_element Number>
class tensor_view {
public:
    using value_type = Number;

    /// Strides count elements, and may be zero or negative.
    template <std::convertible_to<const Number*> Pointer>
        requires(!detail::element_range<Pointer>)
    tensor_view(const Pointer& data, detail::extents_argument shape, detail::extents_argument strides = {})
        : data_(data), shape_(std::move(shape.numbers)), strides_(std::move(strides.numbers)) {
        size_ = detail::element_count(shape_);
        if (strides_.empty()) strides_ = detail::row_major_strides(shape_);
        if (strides_.size() != shape_.size()) reject("need one stride for each axis");
    }

    template <detail::element_range Range>
    explicit tensor_view(const Range& range) : tensor_view(std::data(range), {std::size(range)}) {}

    /// Throws if the view would reach outside the range or, without strides, leave part of it out.
    template <detail::element_range Range>
    tensor_view(const Range& range, detail::extents_argument shape, const detail::extents_argument& strides = {})
        : tensor_view(std::data(range), std::move(shape), strides) {
        const auto held = static_cast<std::uint64_t>(std::size(range));
        if (strides.numbers.empty() ? size_ != held : !stays_within(held)) {
            reject("do not fit a range of " + detail::counted(held, "element"));
        }
    }

    [[nodiscard]] const Number* origin() const noexcept { return data_; }  ///< The element at index 0.
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] const extents& strides() const noexcept { return strides_; }

private:
    [[nodiscard]] bool stays_within(std::uint64_t held) const noexcept {
        if (size_ == 0) return true;
        double last = 0;  // A double cannot overflow, and is exact for any range that fits in memory.
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            if (strides_[axis] < 0 && shape_[axis] > 1) return false;
            last += static_cast<double>(shape_[axis] - 1) * static_cast<double>(strides_[axis]);
        }
        return last < static_cast<double>(held);
    }

    [[noreturn]] void reject(const std::string& problem) const {
        throw error("shape " + detail::extents_text(shape_) + " and strides " + detail::extents_text(strides_) + " " +
                    problem);
    }

    const Number* data_;
    extents shape_;
    extents strides_;
    std::uint64_t size_ = 0;
};

template <class Number>
tensor_view(Number*, detail::extents_argument, detail::extents_argument = {})
    -> tensor_view<std::remove_const_t<Number>>;
template <detail::element_range Range>
    requires(!std::is_array_v<Range>)
tensor_view(const Range&, detail::extents_argument, detail::extents_argument = {})
    -> tensor_view<detail::range_element<Range>>;
template <detail::element_range Range>
tensor_view(const Range&) -> tensor_view<detail::range_element<Range>>;

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/tensor.hpp
/// A tensor whose type is known at run time, wherever its data is: in memory, in a file or in an archive.
///
///     const assay::tensor borrowed(assay::tensor_view(values, {rows, columns}));
///     const assay::tensor owning(std::move(values), {rows, columns});

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class tensor;

namespace detail {

/// `chunks` gives the elements in row-major order, in this machine's byte order.
struct tensor_data {
    const codec* format;
    shared_chunks chunks;

    const std::byte* bytes(std::uint64_t position, std::size_t count, chunk_storage& storage) const {
        return chunks->read(position * format->size, count * format->size, storage);
    }
};

inline tensor make_tensor(tensor_data data, extents shape);
inline const tensor_data& data_of(const tensor& source) noexcept;

}  // namespace detail

/// Cheap to copy: copies share the data, which is read on demand.
class tensor {
public:
    /// The memory that `view` shows must outlive the tensor.
    template <class Number>
    explicit tensor(const tensor_view<Number>& view)
        : tensor({&detail::codec_of<detail::format_of<Number>>, nullptr}, view.shape()) {
        data_.chunks.reset(detail::is_row_major(shape_, view.strides())
                               ? static_cast<detail::chunk_source*>(new detail::memory_chunks(view.origin()))
                               : new detail::strided_chunks(view.origin(), sizeof(Number), shape_, view.strides()));
    }

    /// Keeps `values`, which are in row-major order. Throws unless they fill the shape.
    template <tensor_element Number>
    tensor(std::vector<Number> values, detail::extents_argument shape) : tensor(tensor_view(values, std::move(shape))) {
        const auto kept = std::make_shared<const std::vector<Number>>(std::move(values));
        data_.chunks = std::make_shared<detail::memory_chunks>(kept->data(), kept);
    }

    [[nodiscard]] dtype type() const noexcept { return data_.format->type; }
    [[nodiscard]] const extents& shape() const noexcept { return shape_; }
    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    /// Fills `values` from `position` on, in row-major order. Of complex elements it gives the real parts.
    void read(std::uint64_t position, std::span<double> values) const {
        if (position > size_ || values.size() > size_ - position) throw error("cannot read past the end of a tensor");
        if (values.empty()) return;
        detail::chunk_storage storage;
        const double* widened =
            data_.format->to_double(data_.bytes(position, values.size(), storage), values.size(), values.data(), {});
        if (widened != values.data()) std::memcpy(values.data(), widened, values.size_bytes());
        data_.chunks->confirm();
    }

private:
    friend tensor detail::make_tensor(detail::tensor_data, extents);
    friend const detail::tensor_data& detail::data_of(const tensor&) noexcept;

    tensor(detail::tensor_data data, extents shape)
        : data_(std::move(data)), shape_(std::move(shape)), size_(detail::element_count(shape_)) {}

    detail::tensor_data data_;
    extents shape_;
    std::uint64_t size_;
};

inline tensor detail::make_tensor(tensor_data data, extents shape) { return {std::move(data), std::move(shape)}; }
inline const detail::tensor_data& detail::data_of(const tensor& source) noexcept { return source.data_; }

/// A contiguous range, a tensor_view, or a tensor read from a file.
template <class Tensor>
concept comparable_tensor = std::same_as<Tensor, tensor> || detail::element_range<Tensor> ||
                            std::same_as<Tensor, tensor_view<typename Tensor::value_type>>;

namespace detail {

template <comparable_tensor Tensor>
tensor as_tensor(const Tensor& given) {
    if constexpr (std::same_as<Tensor, tensor>) {
        return given;
    } else if constexpr (element_range<Tensor>) {
        return tensor(tensor_view<range_element<Tensor>>(given));
    } else {
        return tensor(given);
    }
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/measure/measure.hpp
/// The one pass over a pair of tensors. Chunks of a fixed size are measured apart and merged in index order, so the
/// result is the same, to the bit, for any number of threads.

#include <array>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::size_t chunk_size = std::size_t{1} << 20;

struct pass_settings {
    std::size_t threads = 1;
    instruction_set instructions = best_instruction_set();
    function_ref<void(double)> progress{};  ///< Told the share done, after each chunk of a large pair.
};

/// Two metrics as one.
template <tensor_metric First, tensor_metric Second>
struct metric_pair {
    First first;
    Second second;

    template <class Work>
    void add(const tensor_block<Work>& next) {
        feed(first, next);
        feed(second, next);
    }
    void merge(const metric_pair& later) {
        first.merge(later.first);
        second.merge(later.second);
    }
};

/// Hands `count` elements from `first` on to `visit`, a block at a time.
template <class Work, class Visit>
void for_each_block(const tensor& actual, const tensor& expected, std::uint64_t first, std::size_t count,
                    instruction_set instructions, Visit&& visit) {
    struct side {
        const codec& format;
        chunk_storage storage{};
        const std::byte* bytes = nullptr;
        alignas(64) std::array<Work, block_size> buffer;

        side(const tensor& of, std::uint64_t from, std::size_t size)
            : format(*data_of(of).format), bytes(data_of(of).bytes(from, size, storage)) {}
        [[nodiscard]] upcoming_bytes at(std::size_t done) const noexcept {
            return {bytes + done * format.size, format.size};
        }
        std::span<const Work> widened(std::size_t done, std::size_t size, instruction_set with) {
            return {format.to<Work>()(at(done).start, size, buffer.data(), with), size};
        }
    };
    side a(actual, first, count);
    side e(expected, first, count);
    const bool complex = is_complex(actual.type()) || is_complex(expected.type());
    for (std::size_t done = 0; done < count; done += block_size) {
        const std::size_t size = smaller(block_size, count - done);
        const std::size_t ahead = smaller(done + block_size, count - size);
        visit(tensor_block<Work>{a.widened(done, size, instructions),
                                 e.widened(done, size, instructions),
                                 first + done,
                                 {instructions, complex, a.at(ahead), e.at(ahead)}});
    }
    data_of(actual).chunks->confirm();
    data_of(expected).chunks->confirm();
}

/// What copies of the `fresh` metric make of two tensors of one size.
template <class Work, tensor_metric Metric>
Metric measure_as(const tensor& actual, const tensor& expected, const Metric& fresh, const pass_settings& settings) {
    const std::uint64_t size = expected.size();
    const auto measure_chunk = [&](std::size_t index) {
        const std::uint64_t first = std::uint64_t{index} * chunk_size;
        Metric metric = fresh;
        for_each_block<Work>(actual, expected, first,
                             static_cast<std::size_t>(smaller<std::uint64_t>(chunk_size, size - first)),
                             settings.instructions, [&](const tensor_block<Work>& next) { feed(metric, next); });
        return metric;
    };
    if (size <= chunk_size) return size == 0 ? fresh : measure_chunk(0);
    const bool sequential = data_of(actual).chunks->is_sequential() || data_of(expected).chunks->is_sequential();
    Metric merged = fresh;
    parallel_in_order(static_cast<std::size_t>((size + chunk_size - 1) / chunk_size), sequential ? 1 : settings.threads,
                      measure_chunk, [&](std::size_t index, Metric&& part) {
                          if (settings.progress)
                              settings.progress(static_cast<double>(index * chunk_size) / static_cast<double>(size));
                          if (index == 0) {
                              merged = std::move(part);
                          } else {
                              merged.merge(part);
                          }
                      });
    return merged;
}

/// Stands for a working type that is known only at run time.
struct any_work {};

/// Measures in `Work`, or with any_work in the narrowest type that holds both sides exactly.
template <class Work = any_work, tensor_metric Metric>
Metric measure(const tensor& actual, const tensor& expected, const Metric& fresh, const pass_settings& settings) {
    if constexpr (std::same_as<Work, any_work>) {
        switch (larger(data_of(actual).format->work_size, data_of(expected).format->work_size)) {
            case sizeof(float): return measure_as<float>(actual, expected, fresh, settings);
            case sizeof(double): return measure_as<double>(actual, expected, fresh, settings);
            default: return measure_as<element>(actual, expected, fresh, settings);
        }
    } else {
        return measure_as<Work>(actual, expected, fresh, settings);
    }
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/compare_steps.hpp
/// The steps of compare() on either side of its pass: its arguments as tensors and one metric, its result in words.

#include <string>
#include <type_traits>

namespace assay::inline ASSAY_ABI::detail {

template <class Tensor>
auto work_value() {
    if constexpr (std::same_as<Tensor, tensor>) {
        return any_work{};
    } else if constexpr (element_range<Tensor>) {
        return work_type<format_of<range_element<Tensor>>>{};
    } else {
        return work_type<format_of<typename Tensor::value_type>>{};
    }
}

/// The wider working type. Types known at compile time instantiate only their own kernel.
template <class A, class B>
using common_work =
    std::conditional_t<std::same_as<A, any_work> || (!std::same_as<B, any_work> && sizeof(A) > sizeof(B)), A, B>;

inline no_metric joined_metrics() noexcept { return {}; }

template <class First, class... Others>
auto joined_metrics(const First& first, const Others&... others) {
    return metric_pair<First, decltype(joined_metrics(others...))>{first, joined_metrics(others...)};
}

inline void hand_back(const no_metric&) noexcept {}

template <class Joined, class First, class... Others>
void hand_back(const Joined& joined, First& first, Others&... others) {
    first = joined.first;
    hand_back(joined.second, others...);
}

inline void describe(comparison& result, const tensor& actual, const tensor& expected) {
    const tensor_statistics& measured = result.statistics;
    result.passed = result.judgement.passed;
    if (measured.count != 0) result.worst_index = index_at(measured.worst.position, expected.shape());
    std::string& text = result.message;
    text.append(result.passed ? "tensors agree (" : "tensors differ (").append(to_string(actual.type()));
    if (actual.type() != expected.type()) text.append(" against ").append(to_string(expected.type()));
    if (actual.shape() == expected.shape()) text.append(" ").append(extents_text(expected.shape()));
    if (result.passed) {
        text.append("): rel_l2 ").append(rounded_text(measured.rel_l2));
        text.append(", max_abs_err ").append(rounded_text(measured.max_abs_err));
        return;
    }
    text.append("): ").append(reason_text(result.judgement, measured));
    const std::string offender = offender_text(result.judgement, measured, expected.shape());
    if (!offender.empty()) text.append("\n  worst at ").append(offender);
    if (!result.cause.empty()) text.append("\n  cause: ").append(result.cause).append(": ").append(result.evidence);
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/causes/index_set.hpp
/// The indexes along one axis at which there are wrong elements, and the simplest way to put them.

#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

class index_set {
public:
    /// Unless `may_list`, it only finds even progressions, and takes no memory.
    explicit index_set(std::uint64_t extent, bool may_list = true) noexcept
        : extent_(extent), may_list_(may_list && extent <= longest_listed_axis) {}

    void insert(std::uint64_t index) {
        if (may_list_) {
            if (listed_.empty()) listed_.resize(static_cast<std::size_t>(extent_));
            if (is_listed(index)) return;
            listed_[static_cast<std::size_t>(index)] = true;
        }
        if (inserted_++ == 0) first_ = last_ = index;
        if (step_ != 1) step_ = std::gcd(step_, larger(index, first_) - smaller(index, first_));
        first_ = smaller(first_, index);
        last_ = larger(last_, index);
    }

    /// Takes the indexes as listed or as an even progression, whichever makes `wrong` elements least likely to have
    /// fallen on them by chance. Returns that evidence, in nats, less what it costs to name the indexes.
    double settle(std::uint64_t wrong) noexcept {
        const auto evidence = [&](std::uint64_t numbers_named) {
            const auto extent = static_cast<double>(extent_);
            return static_cast<double>(wrong) * std::log(extent / static_cast<double>(size())) -
                   static_cast<double>(numbers_named) * std::log(extent);
        };
        step_ = larger<std::uint64_t>(step_, 1);
        as_listed_ = false;
        const double of_progression = evidence(first_ == last_ ? 1 : step_ == 1 ? 2 : 3);
        if (listed_.empty()) return of_progression;
        std::uint64_t run_ends = 0;
        for (std::uint64_t index = first_; index <= last_; ++index) {
            run_ends += is_listed(index) && !(is_listed(index - 1) && is_listed(index + 1)) ? 1U : 0U;
        }
        as_listed_ = true;
        const double of_list = evidence(run_ends);
        as_listed_ = of_list > of_progression;
        return larger(of_list, of_progression);
    }

    [[nodiscard]] std::uint64_t size() const noexcept { return as_listed_ ? inserted_ : (last_ - first_) / step_ + 1; }

    [[nodiscard]] std::uint64_t extent() const noexcept { return extent_; }

    [[nodiscard]] bool contains(std::uint64_t index) const noexcept {
        return as_listed_ ? is_listed(index) : index >= first_ && index <= last_ && (index - first_) % step_ == 0;
    }

    /// "row 4", "rows 13 to 15", "rows 2 and 5", "every 32nd column from 31 to 255"
    [[nodiscard]] std::string text(std::string_view noun, std::string_view plural) const {
        if (first_ == last_) return concat({noun, " ", std::to_string(first_)});
        if (!as_listed_ && step_ != 1 && size() > 2) {
            return concat(
                {"every ", ordinal(step_), " ", noun, " from ", std::to_string(first_), " to ", std::to_string(last_)});
        }
        if (size() == 2 || !as_listed_)
            return concat({plural, " ", std::to_string(first_), size() == 2 ? " and " : " to ", std::to_string(last_)});
        constexpr std::size_t most_runs = 4;
        std::string text(plural);
        std::uint64_t named = 0;
        for (std::uint64_t start = first_, runs = 0; start <= last_ && runs < most_runs; ++start) {
            if (!is_listed(start)) continue;
            std::uint64_t end = start;
            while (is_listed(end + 1)) ++end;
            text += concat({runs++ == 0    ? " "
                            : end == last_ ? " and "
                                           : ", ",
                            std::to_string(start), end == start ? "" : " to " + std::to_string(end)});
            named += end - start + 1;
            start = end;
        }
        return named == size() ? text : concat({text, " and ", count_text(size() - named), " more"});
    }

private:
    static constexpr std::uint64_t longest_listed_axis = 1 << 22;  // Keeps memory bounded.

    static std::string ordinal(std::uint64_t number) {
        const std::uint64_t last = number % 100 / 10 == 1 ? 0 : number % 10;
        return concat({std::to_string(number), last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th"});
    }

    [[nodiscard]] bool is_listed(std::uint64_t index) const noexcept {
        return index < listed_.size() && listed_[static_cast<std::size_t>(index)];
    }

    std::uint64_t extent_;
    bool may_list_;
    std::vector<bool> listed_;
    std::uint64_t inserted_ = 0;
    std::uint64_t first_ = 0;
    std::uint64_t last_ = 0;
    std::uint64_t step_ = 0;
    bool as_listed_ = false;
};

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/causes/misfit.hpp
/// How far a block of finite values is from actual = factor · expected + offset. Diagnosis spends its time here.

namespace assay::inline ASSAY_ABI::detail::causes {

struct straight_line {
    double factor = 1;
    double offset = 0;
    double unit = 1;  ///< Values are multiplied by it first.
};

/// All in the line's unit.
struct misfit {
    double squares = 0;
    double guess_squares = 0;
    double worst = 0;

    void add(const straight_line& line, double actual, double expected) noexcept {
        const double guess = line.factor * (expected * line.unit) + line.offset * line.unit;
        const double left = std::abs(actual * line.unit - guess);
        merge({left * left, guess * guess, left});
    }

    void merge(const misfit& other) noexcept {
        squares += other.squares;
        guess_squares += other.guess_squares;
        worst = larger(worst, other.worst);
    }
};

#if ASSAY_DETAIL_VECTORS

/// Of the first `count` elements, a multiple of kernel_group.
template <std::size_t Bytes>
[[gnu::always_inline]] inline misfit misfit_with(const tensor_block<double>& next, std::size_t count,
                                                 straight_line line) noexcept {
    using doubles = typename vectors<double, Bytes>::real;
    doubles squares{};
    doubles guess_squares{};
    doubles highest{};
    doubles lowest{};
    for (std::size_t i = 0; i < count; i += Bytes / sizeof(double)) {
        __builtin_prefetch(next.hints.actual.start + i * next.hints.actual.per_element);
        __builtin_prefetch(next.hints.expected.start + i * next.hints.expected.per_element);
        doubles left;
        doubles guess;
        load_as_doubles(left, next.actual.data() + i);
        load_as_doubles(guess, next.expected.data() + i);
        guess = line.factor * (guess * line.unit) + line.offset * line.unit;
        left = left * line.unit - guess;
        squares += left * left;
        guess_squares += guess * guess;
        highest = highest > left ? highest : left;
        lowest = lowest < left ? lowest : left;
    }
    return {sum_of_lanes(squares), sum_of_lanes(guess_squares), larger(largest_lane(highest), largest_lane(-lowest))};
}

#if ASSAY_DETAIL_AVX2
ASSAY_DETAIL_TARGET_AVX2 inline misfit avx2_misfit(const tensor_block<double>& next, std::size_t count,
                                                   straight_line line) noexcept {
    return misfit_with<32>(next, count, line);
}
#endif

inline misfit misfit_of_groups(const tensor_block<double>& next, std::size_t count, straight_line line) noexcept {
#if ASSAY_DETAIL_AVX2
    if (next.hints.instructions == instruction_set::avx2) return avx2_misfit(next, count, line);
#endif
    return misfit_with<16>(next, count, line);
}

#endif

inline misfit misfit_of(const tensor_block<double>& next, straight_line line) noexcept {
    misfit found;
    std::size_t done = 0;
#if ASSAY_DETAIL_VECTORS
    done = next.size() - next.size() % kernel_group;
    found = misfit_of_groups(next, done, line);
#endif
    for (; done < next.size(); ++done) found.add(line, next.actual[done], next.expected[done]);
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/diagnosis.hpp
/// Why a pair failed, and the concept of a policy that finds out.
///
///     std::optional<assay::diagnosis> all_zero(const assay::failed_pair& pair) {
///         if (pair.statistics.actual.l2norm != 0) return std::nullopt;
///         return assay::diagnosis{"unwritten", "the output buffer was never written"};
///     }

#include <concepts>
#include <functional>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

struct diagnosis {
    std::string cause{};     ///< One word, such as "scale".
    std::string evidence{};  ///< One sentence.
};

/// What a diagnosis may look at.
struct failed_pair {
    const tensor& actual;
    const tensor& expected;
    const tensor_statistics& statistics;  ///< Empty when the shapes differ.
    pair_context context{};
    double noise = 0;  ///< The rel_l2 that rounding can explain here. A cause must leave no more than that.
};

/// Gives a cause only if it has checked that it explains the error. It may be called from several threads at once.
template <class Policy>
concept diagnosis_policy = requires(const Policy policy, const failed_pair& pair) {
    { policy(pair) } -> std::convertible_to<std::optional<diagnosis>>;
};

/// Any diagnosis policy.
using any_diagnosis = std::function<std::optional<diagnosis>(const failed_pair&)>;

namespace detail {

/// For a pair that no policy explains.
inline diagnosis unexplained(const std::string* earlier_failure) {
    if (earlier_failure == nullptr) return {"unknown", "no known pattern explains the error"};
    return {"upstream", "no pattern of its own, and " + *earlier_failure + " had already failed"};
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/causes/inquiry.hpp
/// What the built-in diagnoses share. Each forms a guess from a small sample, which is cheap, and only then checks it
/// against every element.

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// Reads a tensor as doubles, and keeps the last chunk at hand.
class value_reader {
public:
    explicit value_reader(const tensor& source) noexcept : data_(data_of(source)), size_(source.size()) {}

    /// Up to block_size values. If they are not at hand, it fetches `reach` elements from `position` on.
    std::span<const double> read(std::uint64_t position, std::size_t count, std::size_t reach) {
        if (position < first_ || position + count > end_) {
            const std::uint64_t size = smaller<std::uint64_t>(larger(reach, count), size_ - position);
            end_ = 0;
            bytes_ = data_.bytes(position, static_cast<std::size_t>(size), storage_);
            first_ = position;
            end_ = position + size;
        }
        const codec& format = *data_.format;
        return {format.to_double(bytes_ + (position - first_) * format.size, count, buffer_.data(), instructions_),
                count};
    }

    /// The bytes of `count` elements from `position` on, or of the last `count` at hand.
    [[nodiscard]] upcoming_bytes upcoming(std::uint64_t position, std::size_t count) const noexcept {
        return {bytes_ + (smaller(position, end_ - count) - first_) * data_.format->size, data_.format->size};
    }

private:
    const tensor_data& data_;
    std::uint64_t size_;
    instruction_set instructions_ = best_instruction_set();
    chunk_storage storage_;
    const std::byte* bytes_ = nullptr;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
    std::array<double, block_size> buffer_;
};

inline constexpr std::size_t scan_reach = std::size_t{1} << 20;

/// Shows `visit` each element of `actual` beside that of `expected` `lag` places before it, until it returns false.
inline bool scan(const tensor& actual, const tensor& expected, std::int64_t lag,
                 function_ref<bool(const tensor_block<double>&)> visit) {
    const auto skipped = static_cast<std::uint64_t>(larger<std::int64_t>(lag, 0));
    const std::uint64_t end = actual.size() - static_cast<std::uint64_t>(larger<std::int64_t>(-lag, 0));
    value_reader a(actual);
    value_reader e(expected);
    const instruction_set instructions = best_instruction_set();
    for (std::uint64_t at = skipped; at < end; at += block_size) {
        const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(block_size, end - at));
        const std::uint64_t origin = at - static_cast<std::uint64_t>(lag);
        const tensor_block<double> next{
            a.read(at, count, scan_reach),
            e.read(origin, count, scan_reach),
            at,
            {instructions, false, a.upcoming(at + count, count), e.upcoming(origin + count, count)}};
        if (!visit(next)) return false;
    }
    return true;
}

struct sampled {
    std::uint64_t position;
    double actual;
    double expected;
};

/// A failed pair of one size, with a sample of it and the yardsticks for its errors.
class inquiry {
public:
    explicit inquiry(const failed_pair& failed) : pair(failed) {
        take_sample();
        const error_statistics& telling = telling_part(pair.statistics);
        largest = largest_magnitude(telling.expected);
        for (const sampled& each : sample) {
            if (telling.count == 0 && is_finite(each.expected)) largest = larger(largest, std::abs(each.expected));
        }
        const double size = largest != 0 ? largest : largest_magnitude(telling.actual);
        unit = size == 0 ? 1 : std::ldexp(1.0, -larger(-1000, smaller(1000, std::ilogb(size))));
        tolerance = 2 * pair.noise * largest + (pair.noise == 0 ? 0 : 2 * underflow_step(pair.context));
    }

    /// Whether a pair of values counts in sums: finite, and not under a mask.
    [[nodiscard]] bool is_plain(double actual, double expected) const noexcept {
        return is_finite(actual) && is_finite(expected) && !is_mask(pair.statistics, expected);
    }

    /// Whether two values are the same but for rounding noise.
    [[nodiscard]] bool agree(double actual, double expected) const noexcept {
        if (is_plain(actual, expected)) return std::abs(actual - expected) <= tolerance;
        return agree_in_proportion(actual, expected);
    }

    /// The same for masks and non-finite values, which the tolerance does not fit.
    [[nodiscard]] bool agree_in_proportion(double actual, double expected) const noexcept {
        if (!is_finite(actual) || !is_finite(expected)) return same_nonfinite(actual, expected);
        return std::abs(actual - expected) <= 2 * pair.noise * std::abs(expected);
    }

    /// Whether every value of the block is sure to be plain, so that loops need not ask.
    [[nodiscard]] bool all_plain() const noexcept {
        const tensor_statistics& measured = pair.statistics;
        return measured.count != 0 && measured.count == measured.size && !measured.unmasked;
    }

    const failed_pair& pair;
    std::vector<sampled> sample;  ///< Runs spread over the tensor; all of a small one.
    double largest = 0;           ///< Of the expected magnitudes, masks aside.
    double unit = 1;              ///< Brings values to about 1, so that their squares can be summed.
    double tolerance = 0;         ///< The most that rounding moves one element.

private:
    void take_sample() {
        constexpr std::size_t runs = 61;  // A prime, so that the runs do not keep to a few rows or columns.
        constexpr std::size_t run_size = 64;
        const std::uint64_t size = pair.expected.size();
        const std::uint64_t step = size <= runs * run_size ? run_size : (size - run_size) / (runs - 1);
        const std::size_t reach = size <= scan_reach / 16 ? scan_reach : 0;
        value_reader a(pair.actual);
        value_reader e(pair.expected);
        sample.reserve(static_cast<std::size_t>(smaller<std::uint64_t>(size, (runs + 1) * run_size)));
        for (std::uint64_t at = 0; at < size; at += step) {
            const auto count = static_cast<std::size_t>(smaller<std::uint64_t>(run_size, size - at));
            const auto actual = a.read(at, count, reach);
            const auto expected = e.read(at, count, reach);
            for (std::size_t i = 0; i < count; ++i) sample.push_back({at + i, actual[i], expected[i]});
        }
    }
};

/// What is left of the error if actual = factor · expected + offset.
class residual {
public:
    explicit residual(const inquiry& about, double factor = 1, double offset = 0) noexcept
        : about_(about),
          line_{factor, offset, about.unit},
          tolerance_(about.unit * (about.tolerance * std::abs(factor) +
                                   4 * unit_roundoff(about.pair.context.precision()) * std::abs(offset))) {}

    /// Masks and non-finite values may have come through unchanged. False once the guess is refuted.
    bool add(double actual, double expected) noexcept {
        if (about_.is_plain(actual, expected)) {
            left_.add(line_, actual, expected);
        } else if (!about_.agree(actual, expected) &&
                   !about_.agree_in_proportion(actual, line_.factor * expected + line_.offset)) {
            others_agree_ = false;
        }
        return holds();
    }

    bool add(const tensor_block<double>& next) noexcept {
        if (about_.all_plain()) {
            left_.merge(misfit_of(next, line_));
        } else {
            for (std::size_t i = 0; i < next.size(); ++i) add(next.actual[i], next.expected[i]);
        }
        return holds();
    }

    /// The norm of what is left, in the inquiry's unit.
    [[nodiscard]] double norm() const noexcept { return std::sqrt(left_.squares); }

    /// Zeros match zeros wherever they are put, which bears out no guess.
    [[nodiscard]] bool matched_values() const noexcept { return left_.guess_squares != 0 || about_.largest == 0; }

    /// No element is off by more than rounding, and the whole is not off by more than `slack` times the noise.
    [[nodiscard]] bool is_noise(double slack = 1) const noexcept {
        return holds() && is_finite(left_.squares) &&
               norm() <= slack * about_.pair.noise * std::sqrt(left_.guess_squares);
    }

private:
    [[nodiscard]] bool holds() const noexcept { return others_agree_ && left_.worst <= tolerance_; }

    const inquiry& about_;
    straight_line line_;
    double tolerance_;
    misfit left_;
    bool others_agree_ = true;
};

/// Whether `left` is rounding noise, and well below the error there was, even without that error's worst element:
/// any guess with a free number can explain one element.
inline bool explains(const inquiry& about, const residual& left) noexcept {
    const tensor_statistics& measured = about.pair.statistics;
    if (!left.is_noise()) return false;
    if (measured.size == 0 || measured.nonfinite.mismatched != 0) return true;
    const double whole = telling_part(measured).euclidean * about.unit;
    const double worst = telling_part(measured).max_abs_err * about.unit;
    return whole * whole - worst * worst > 4 * left.norm() * left.norm() + 1e-6 * whole * whole;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/causes/census.hpp
/// Tells the wrong elements of a pair from the right ones, and notes where they lie.

#include <array>
#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// The error above which an element is wrong: `least` at zero, rising with the expected magnitude up to `most`.
struct error_threshold {
    double least = 0;
    double slope = 0;
    double most = 0;

    [[nodiscard]] double at(double expected) const noexcept {
        return smaller(most, least + slope * std::abs(expected));
    }
    [[nodiscard]] error_threshold flat() const noexcept { return {most, 0, most}; }
};

inline double expected_rms(const inquiry& about) noexcept {
    const error_statistics& telling = telling_part(about.pair.statistics);
    return telling.expected.l2norm / std::sqrt(static_cast<double>(larger<std::uint64_t>(telling.count, 1)));
}

/// Nothing if the sample shows that no part of the tensor is right.
inline std::optional<error_threshold> threshold_of_wrong(const inquiry& about) {
    const double rms = expected_rms(about);
    const double filler = telling_part(about.pair.statistics).worst.actual.real;
    double quiet = 0;
    double squares = 0;
    bool rest_is_filler = true;
    for (const sampled& each : about.sample) {
        const bool plain = about.is_plain(each.actual, each.expected);
        const double error = plain ? std::abs(each.actual - each.expected) : 0;
        if (error > about.pair.noise * rms) {
            rest_is_filler =
                rest_is_filler && (each.actual == filler || error <= about.pair.noise * std::abs(each.expected));
        } else {
            ++quiet;
            squares += (error * about.unit) * (error * about.unit);
        }
    }
    constexpr double least_quiet_share = 0.15;
    if (quiet == 0 || (!rest_is_filler && quiet < least_quiet_share * static_cast<double>(about.sample.size())))
        return std::nullopt;
    if (rms == 0 || about.pair.noise == 0) return error_threshold{};
    // `most` is the limit that auto_rule would set for one element, if the quiet elements were all there is.
    const double seen = std::sqrt(squares / quiet) / about.unit / rms;
    const double peak = larger(budget_of(about.pair.context.precision()).peak, 16 * seen);
    const double underflow = 2 * underflow_step(about.pair.context);
    const double most = smaller(about.tolerance, peak * about.largest + underflow);
    const double slope = larger(about.pair.noise, 8 * seen);
    return error_threshold{smaller(most, slope * rms + underflow), slope, most};
}

/// Where the wrong elements are, and how large the error of the others is.
class census {
public:
    census(const inquiry& about, const error_threshold& limit)
        : threshold(limit),
          positions(about.pair.expected.size(), false),
          about_(about),
          shape_(about.pair.expected.shape()) {
        axes.reserve(shape_.size());
        for (const std::int64_t extent : shape_) axes.emplace_back(static_cast<std::uint64_t>(extent));
        scan(about.pair.actual, about.pair.expected, 0, [&](const tensor_block<double>& next) {
            if (about_.all_plain() && add_if_right(next)) return true;
            for (std::size_t i = 0; i < next.size(); ++i) add(next.offset + i, next.actual[i], next.expected[i]);
            return true;
        });
    }

    error_threshold threshold;
    std::vector<index_set> axes;
    index_set positions;  ///< In the tensor taken as one row.
    std::uint64_t wrong = 0;
    std::uint64_t wrong_masks = 0;  ///< Of the wrong ones, those where a mask was expected,
    std::uint64_t lost = 0;         ///< those that are zero,
    std::uint64_t stray = 0;        ///< and those that should be.
    std::array<std::uint64_t, 3> first_wrong{};
    std::optional<double> only_value;  ///< What every wrong element holds, if they all hold the same.
    double right_squares = 0;          ///< Of the others' errors, in the inquiry's unit.
    double right_worst = 0;

private:
    bool add_if_right(const tensor_block<double>& part) noexcept {
        const misfit found = misfit_of(part, {.unit = about_.unit});
        if (found.worst > threshold.least * about_.unit) return false;
        right_squares += found.squares;
        right_worst = larger(right_worst, found.worst / about_.unit);
        return true;
    }

    void add(std::uint64_t position, double actual, double expected) {
        if (!about_.is_plain(actual, expected)) {
            if (about_.agree(actual, expected)) return;
            ++wrong_masks;
        } else if (const double error = std::abs(actual - expected); error <= threshold.at(expected)) {
            right_squares += (error * about_.unit) * (error * about_.unit);
            right_worst = larger(right_worst, error);
            return;
        }
        if (wrong < first_wrong.size()) first_wrong[static_cast<std::size_t>(wrong)] = position;
        if (wrong++ == 0) only_value = actual;
        if (only_value != actual) only_value.reset();
        lost += actual == 0 ? 1U : 0U;
        stray += expected == 0 ? 1U : 0U;
        positions.insert(position);
        if (position >= row_end_) enter_row(position);
        axes.back().insert(position - row_start_);
    }

    void enter_row(std::uint64_t position) {
        const auto width = static_cast<std::uint64_t>(shape_.back());
        std::uint64_t row = position / width;
        row_start_ = row * width;
        row_end_ = row_start_ + width;
        for (std::size_t axis = shape_.size() - 1; axis-- > 0; row /= static_cast<std::uint64_t>(shape_[axis])) {
            axes[axis].insert(row % static_cast<std::uint64_t>(shape_[axis]));
        }
    }

    const inquiry& about_;
    const extents& shape_;
    std::uint64_t row_start_ = 0;
    std::uint64_t row_end_ = 0;
};

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/causes/extent.hpp
/// Causes that leave most of a tensor right: region and outliers.

#include <array>
#include <optional>
#include <span>
#include <string>

namespace assay::inline ASSAY_ABI::detail::causes {

inline std::string axis_text(const index_set& indexes, std::size_t axis, std::size_t rank) {
    if (rank == 1) return indexes.text("element", "elements");
    if (axis + 1 == rank) return indexes.text("column", "columns");
    if (axis + 2 == rank) return indexes.text("row", "rows");
    return concat({indexes.text("index", "indexes"), " of axis ", std::to_string(axis)});
}

inline std::string filler_text(std::optional<double> value) {
    return value ? concat({"; actual is all ", *value == 0 ? "zero" : shortest_text(*value), " there"}) : "";
}

/// What the sample says of a region.
struct region_sample {
    bool right_outside = false;        ///< The rest holds values, and agrees as a whole.
    std::optional<double> only_value;  ///< The census's, unless the region has others.
    double visible_share = 0;          ///< Of all elements, those large enough for a fault to show in them.

    region_sample(const inquiry& about, const census& found, std::span<const index_set> axes,
                  std::uint64_t restricted_axes)
        : only_value(found.only_value) {
        residual outside(about);
        bool holds_values = false;
        double visible = 1;
        for (const sampled& each : about.sample) {
            bool inside = true;
            std::uint64_t rest = each.position;
            for (std::size_t axis = axes.size(); axis-- > 0; rest /= axes[axis].extent()) {
                inside =
                    inside && ((restricted_axes >> axis & 1U) == 0 || axes[axis].contains(rest % axes[axis].extent()));
            }
            visible += std::abs(each.expected) > found.threshold.least ? 1 : 0;
            if (inside && only_value != each.actual) only_value.reset();
            if (inside) continue;
            outside.add(each.actual, each.expected);
            holds_values = holds_values || (each.expected != 0 && about.is_plain(each.actual, each.expected));
        }
        right_outside = outside.is_noise() && (holds_values || about.largest == 0);
        visible_share = visible / static_cast<double>(about.sample.size() + 1);
    }
};

/// A region that is a choice of indexes along each of `axes`.
inline std::optional<diagnosis> box(const inquiry& about, const census& found, std::span<index_set> axes) {
    const auto size = static_cast<double>(about.pair.expected.size());
    const auto wrong = static_cast<double>(found.wrong);
    std::array<double, most_axes> evidence{};
    double volume = 1;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        evidence[axis] = axes[axis].settle(found.wrong);
        volume *= static_cast<double>(axes[axis].size());
    }
    // A block that is wrong throughout needs little evidence; one with holes must be far from chance.
    const double least_evidence = volume == wrong && found.wrong >= 3 ? 0 : 8;
    std::uint64_t restricted_axes = 0;
    double covered = size;
    std::string where;
    bool plural = false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (evidence[axis] <= least_evidence) continue;
        restricted_axes |= std::uint64_t{1} << axis;
        covered *= static_cast<double>(axes[axis].size()) / static_cast<double>(axes[axis].extent());
        const std::string part = axis_text(axes[axis], axis, axes.size());
        plural = axes[axis].size() > 1 && !part.starts_with("every");
        where = where.empty() ? part : concat({part, " in ", where});
    }
    if (restricted_axes == 0) return std::nullopt;
    const region_sample seen(about, found, axes, restricted_axes);
    // Many faults spare a row or two, so most of a tensor is a region only if it was never written.
    constexpr double widest_share = 0.8;
    constexpr double least_density = 0.15;
    if (!seen.right_outside || (covered > widest_share * size && !seen.only_value) ||
        wrong < least_density * covered * seen.visible_share) {
        return std::nullopt;
    }
    return diagnosis{"region", concat({"only ", where, plural ? " are wrong" : " is wrong",
                                       axes.size() < found.axes.size() ? ", counting in row-major order" : "",
                                       filler_text(seen.only_value)})};
}

inline std::optional<diagnosis> region(const inquiry& about, census& found) {
    if (found.wrong == 0) return std::nullopt;
    if (auto along_axes = box(about, found, found.axes)) return along_axes;
    return found.axes.size() > 1 ? box(about, found, {&found.positions, 1}) : std::nullopt;
}

/// A mask that was left out, is out of place, or has another value.
inline std::optional<diagnosis> wrong_mask(const inquiry& about, const census& found) {
    const tensor_statistics& measured = about.pair.statistics;
    if (!measured.unmasked || found.wrong_masks != found.wrong || found.wrong < many_elements ||
        measured.unmasked->rel_l2 > about.pair.noise) {
        return std::nullopt;
    }
    return diagnosis{"region",
                     concat({"only masked positions are wrong, ", count_text(found.wrong), " of ",
                             count_text(measured.count - measured.unmasked->count), filler_text(found.only_value)})};
}

inline std::optional<diagnosis> outliers(const inquiry& about, const census& found) {
    const error_statistics& telling = telling_part(about.pair.statistics);
    const std::uint64_t size = about.pair.expected.size();
    const bool few = found.wrong <= size / 20 || (found.wrong == 1 && (size >= 8 || found.right_worst == 0));
    // A sparse tensor can be wrong throughout in few elements.
    const std::uint64_t spoilt = found.wrong - found.stray - found.wrong_masks;
    if (spoilt > larger<std::uint64_t>(1, (telling.count - telling.expected_zeros) / 4)) return std::nullopt;
    // Plain noise also has a tail, but not one that stands apart from the rest.
    const double whole = telling.euclidean * about.unit;
    const double typical = std::sqrt((whole * whole - found.right_squares) / static_cast<double>(found.wrong));
    const bool apart = typical >= 3 * found.right_worst * about.unit || about.pair.statistics.unmasked;
    if (!few || !apart || std::sqrt(found.right_squares) > about.pair.noise * telling.expected.l2norm * about.unit)
        return std::nullopt;
    std::string text = concat({counted(found.wrong, "element"), " of ", count_text(size),
                               found.wrong == 1 ? " is wrong, at " : " are wrong, at "});
    for (std::size_t i = 0; i < smaller<std::uint64_t>(found.wrong, found.first_wrong.size()); ++i) {
        text += concat({i == 0 ? "" : ", ", extents_text(index_at(found.first_wrong[i], about.pair.expected.shape()))});
    }
    if (found.wrong > found.first_wrong.size()) text += ", ...";
    if (found.wrong > 1 && found.lost + found.stray == found.wrong) text += "; each is zero on one side";
    return diagnosis{"outliers", std::move(text)};
}

inline std::optional<diagnosis> region_or_outliers(const inquiry& about) {
    const auto threshold = about.pair.expected.size() < 2 ? std::nullopt : threshold_of_wrong(about);
    if (!threshold) return std::nullopt;
    census gross(about, threshold->flat());
    if (auto found = region(about, gross)) return found;
    // Under heavy tails most of a region is far smaller than the largest value, and only a closer look shows it.
    constexpr double gaussian_peak = 6;
    if (about.largest > gaussian_peak * expected_rms(about) && threshold->least < threshold->most) {
        census fine(about, *threshold);
        if (auto found = region(about, fine)) return found;
    }
    if (gross.wrong == 0 || about.pair.statistics.nonfinite.mismatched != 0) return std::nullopt;
    if (auto found = wrong_mask(about, gross)) return found;
    return outliers(about, gross);
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/source/reordered_chunks.hpp
/// Data whose axes are stored in another order, such as Fortran's, read in row-major order in bounded memory.

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// It gathers a slab at a time, in one forward sweep over the source. A slab is consecutive in row-major order: one
/// index on the leading axes, a range on the next, and all of the others.
class reordered_chunks final : public chunk_source {
public:
    /// `strides`, in elements of `source`, must be those of a packed array with its axes permuted.
    reordered_chunks(shared_chunks source, std::size_t element_size, extents shape, extents strides,
                     std::size_t slab_bytes = std::size_t{1} << 25)
        : source_(std::move(source)),
          element_size_(static_cast<std::int64_t>(element_size)),
          slab_elements_(static_cast<std::int64_t>(slab_bytes / element_size)),
          total_(static_cast<std::int64_t>(element_count(shape))),
          shape_(std::move(shape)),
          strides_(std::move(strides)) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        std::byte* const gathered = storage.room_for(size);
        const std::lock_guard lock(mutex_);
        for (std::size_t done = 0; done < size;) {
            const std::uint64_t at = offset + done;
            if (at < slab_start_ || at >= slab_start_ + slab_.size())
                load_slab(at / static_cast<std::uint64_t>(element_size_));
            const auto skipped = static_cast<std::size_t>(at - slab_start_);
            const std::size_t run = (std::min)(size - done, slab_.size() - skipped);
            std::memcpy(gathered + done, slab_.data() + skipped, run);
            done += run;
        }
        return gathered;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
    void confirm() const override { source_->confirm(); }

private:
    struct slab_axis {
        std::int64_t count;
        std::int64_t from_step;
        std::int64_t to_step;
        std::int64_t index = 0;
    };

    /// The part of the source that is at hand, in elements.
    struct window {
        chunk_storage storage;
        const std::byte* bytes = nullptr;
        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    void load_slab(std::uint64_t position) const {
        const extents packed = row_major_strides(shape_);
        std::size_t split = 0;
        while (packed[split] > slab_elements_) ++split;
        extents corner = index_at(position, shape_);
        std::fill(corner.begin() + static_cast<std::ptrdiff_t>(split) + 1, corner.end(), 0);
        const std::int64_t thickness = slab_elements_ / packed[split];
        corner[split] -= corner[split] % thickness;

        std::vector<slab_axis> axes;
        for (std::size_t axis = split; axis < shape_.size(); ++axis) {
            const std::int64_t count =
                axis == split ? (std::min)(thickness, shape_[axis] - corner[axis]) : shape_[axis];
            if (count == 1) continue;
            const auto slower = [&](const slab_axis& other) { return other.from_step > strides_[axis]; };
            axes.insert(std::find_if(axes.begin(), axes.end(), slower), {count, strides_[axis], packed[axis]});
        }
        std::int64_t size = element_size_;
        for (const slab_axis& axis : axes) size *= axis.count;
        axes.resize((std::max)(axes.size(), std::size_t{2}), {1, 1, 1});

        // Should the sweep throw, no half-filled slab is left to be trusted.
        std::vector<std::byte> filling = std::exchange(slab_, {});
        filling.resize(static_cast<std::size_t>(size));
        sweep(axes, offset_of(corner, strides_), filling.data());
        slab_ = std::move(filling);
        slab_start_ = static_cast<std::uint64_t>(offset_of(corner, packed) * element_size_);
    }

    /// `axes` go from the fastest in the source to the slowest.
    void sweep(std::vector<slab_axis>& axes, std::int64_t from, std::byte* slab) const {
        constexpr std::int64_t wide_gap_bytes = 1 << 14;
        const bool sparse = (axes[1].from_step - axes[0].count * axes[0].from_step) * element_size_ > wide_gap_bytes;
        window at_hand;
        for (std::int64_t to = 0;;) {
            copy_run(axes.front(), from, slab + to * element_size_, sparse, at_hand);
            auto axis = axes.begin() + 1;
            for (; axis != axes.end() && ++axis->index == axis->count; ++axis) {
                from -= (axis->count - 1) * axis->from_step;
                to -= (axis->count - 1) * axis->to_step;
                axis->index = 0;
            }
            if (axis == axes.end()) return;
            from += axis->from_step;
            to += axis->to_step;
        }
    }

    /// When runs are `sparse`, reading ahead would fetch mostly bytes that this slab does not need.
    void copy_run(const slab_axis& run, std::int64_t from, std::byte* to, bool sparse, window& at_hand) const {
        constexpr std::int64_t window_elements = 1 << 18;
        for (std::int64_t left = run.count; left > 0;) {
            if (from < at_hand.first || from >= at_hand.end) {
                const std::int64_t wanted = sparse ? (left - 1) * run.from_step + 1 : window_elements;
                at_hand.first = from;
                at_hand.end = (std::min)(total_, from + (std::min)(wanted, window_elements));
                at_hand.bytes =
                    source_->read(static_cast<std::uint64_t>(from * element_size_),
                                  static_cast<std::size_t>((at_hand.end - from) * element_size_), at_hand.storage);
            }
            const std::int64_t count = (std::min)(left, (at_hand.end - 1 - from) / run.from_step + 1);
            copy_strided(at_hand.bytes + (from - at_hand.first) * element_size_, run.from_step, to, run.to_step, count,
                         static_cast<std::size_t>(element_size_));
            from += count * run.from_step;
            left -= count;
            if (left > 0) to += count * run.to_step * element_size_;
        }
    }

    shared_chunks source_;
    std::int64_t element_size_;
    std::int64_t slab_elements_;
    std::int64_t total_;
    extents shape_;
    extents strides_;
    mutable std::mutex mutex_;
    mutable std::vector<std::byte> slab_;
    mutable std::uint64_t slab_start_ = 0;  // In bytes.
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/causes/placement.hpp
/// Causes that keep the values and move them: layout and shift.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail::causes {

/// Looks for a few wrong elements where a guess says that they came from.
class move_screen {
public:
    using origin_function = function_ref<std::optional<std::uint64_t>(std::uint64_t)>;

    explicit move_screen(const inquiry& about)
        : about_(about),
          expected_(about.pair.expected),
          // Going back and forth in a stream is too slow, so only its start is consulted.
          reachable_(data_of(about.pair.expected).chunks->is_sequential() ? scan_reach : about.pair.expected.size()) {
        const bool reshaped = about.pair.actual.shape() != about.pair.expected.shape();
        std::vector<const sampled*> wrong;
        for (const sampled& each : about.sample) {
            if (reshaped || !about.agree(each.actual, each.expected)) wrong.push_back(&each);
        }
        const std::size_t step = reachable_ < about.pair.expected.size() ? 1 : wrong.size() / most_probes + 1;
        for (std::size_t i = 0; i < wrong.size() && probe_count_ < most_probes; i += step)
            probes_[probe_count_++] = wrong[i];
        if (reachable_ == scan_reach || reachable_ <= scan_reach / 16) expected_.read(0, 1, scan_reach);
    }

    /// True when no probe contradicts the guess, and a fair share bears it out. A full check is dear, so only a few
    /// guesses ever pass.
    bool admits(origin_function origin_of) {
        std::size_t found = 0;
        for (std::size_t i = 0; i < probe_count_ && checks_left_ != 0; ++i) {
            const std::optional<std::uint64_t> origin = origin_of(probes_[i]->position);
            if (!origin || *origin >= reachable_) continue;
            if (!about_.agree(probes_[i]->actual, expected_.read(*origin, 1, 0)[0])) return false;
            ++found;
        }
        if (found == 0 || 3 * found < probe_count_) return false;
        --checks_left_;
        return true;
    }

private:
    static constexpr std::size_t most_probes = 24;

    const inquiry& about_;
    value_reader expected_;
    std::uint64_t reachable_;
    std::array<const sampled*, most_probes> probes_{};
    std::size_t probe_count_ = 0;
    std::size_t checks_left_ = 12;
};

/// Whether actual, in row-major order, is expected's data walked with this shape and these strides.
inline bool is_walk(const inquiry& about, move_screen& screen, const extents& shape, const extents& strides) {
    const auto origin_of = [&](std::uint64_t position) {
        return std::optional(static_cast<std::uint64_t>(offset_of(index_at(position, shape), strides)));
    };
    if (!screen.admits(origin_of)) return false;
    const tensor& expected = about.pair.expected;
    tensor_data data = data_of(expected);
    if (!is_row_major(shape, strides)) {
        data.chunks.reset(new reordered_chunks(data.chunks, data.format->size, shape, strides));
    }
    const tensor walked = make_tensor(std::move(data), shape);
    residual left(about);
    scan(about.pair.actual, walked, 0, [&](const tensor_block<double>& next) { return left.add(next); });
    return explains(about, left);
}

/// `order[i]` is the expected axis that stands at place i.
inline std::string order_text(const extents& order) {
    extents moved;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (order[i] != static_cast<std::int64_t>(i)) moved.push_back(static_cast<std::int64_t>(i));
    }
    if (moved.size() == 2) {
        if (static_cast<std::size_t>(moved[0]) + 2 == order.size()) return "last two axes swapped";
        return concat({"axes ", std::to_string(moved[0]), " and ", std::to_string(moved[1]), " swapped"});
    }
    const std::string listed = extents_text(order);
    return concat({"axes in the order ", listed,
                   listed == "[0, 2, 3, 1]"   ? " (NHWC for NCHW)"
                   : listed == "[0, 3, 1, 2]" ? " (NCHW for NHWC)"
                                              : ""});
}

inline std::optional<diagnosis> try_order(const inquiry& about, move_screen& screen, const extents& order) {
    const extents& shape = about.pair.expected.shape();
    const extents packed = row_major_strides(shape);
    extents permuted_shape = shape;
    extents permuted_strides = shape;
    for (std::size_t i = 0; i < order.size(); ++i) {
        permuted_shape[i] = shape[static_cast<std::size_t>(order[i])];
        permuted_strides[i] = packed[static_cast<std::size_t>(order[i])];
    }
    const bool relabelled = permuted_shape != shape && about.pair.actual.shape() == shape;
    if (is_walk(about, screen, permuted_shape, permuted_strides)) {
        return diagnosis{"layout", concat({"same values, ", relabelled ? "written with the " : "", order_text(order)})};
    }
    if (!relabelled) return std::nullopt;
    const extents repacked = row_major_strides(permuted_shape);
    for (std::size_t i = 0; i < order.size(); ++i) permuted_strides[static_cast<std::size_t>(order[i])] = repacked[i];
    if (!is_walk(about, screen, shape, permuted_strides)) return std::nullopt;
    return diagnosis{"layout", concat({"same values, read as if stored with the ", order_text(order)})};
}

inline std::optional<diagnosis> layout(const inquiry& about, move_screen& screen) {
    const extents& shape = about.pair.expected.shape();
    if (about.pair.actual.shape() != shape && is_walk(about, screen, shape, row_major_strides(shape))) {
        return diagnosis{"layout", "same values in the same order, under another shape"};
    }
    extents order(shape.size());
    extents long_axes;  // Axes of one element stay where they are.
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        order[axis] = static_cast<std::int64_t>(axis);
        if (shape[axis] > 1) long_axes.push_back(order[axis]);
    }
    // All orders of the last five such axes.
    constexpr std::ptrdiff_t most_permuted = 5;
    if (std::ssize(long_axes) > most_permuted) long_axes.erase(long_axes.begin(), long_axes.end() - most_permuted);
    for (extents arranged = long_axes; std::next_permutation(arranged.begin(), arranged.end());) {
        for (std::size_t i = 0; i < arranged.size(); ++i) order[static_cast<std::size_t>(long_axes[i])] = arranged[i];
        if (auto found = try_order(about, screen, order)) return found;
    }
    return std::nullopt;
}

/// Whether values moved `lag` places on within each span of `period` elements. The places that they left may hold
/// anything.
inline bool is_shift(const inquiry& about, move_screen& screen, std::int64_t lag, std::uint64_t period) {
    const auto origin_of = [&](std::uint64_t position) -> std::optional<std::uint64_t> {
        if (position % period - static_cast<std::uint64_t>(lag) >= period) return std::nullopt;
        return position - static_cast<std::uint64_t>(lag);
    };
    if (!screen.admits(origin_of)) return false;
    residual left(about);
    scan(about.pair.actual, about.pair.expected, lag, [&](const tensor_block<double>& next) {
        bool possible = true;
        for (std::size_t i = 0, run = 0; i < next.size() && possible; i += run) {
            const std::uint64_t place = (next.offset + i) % period;
            const std::uint64_t origin = place - static_cast<std::uint64_t>(lag);
            run =
                origin >= period
                    ? 1
                    : static_cast<std::size_t>(smaller<std::uint64_t>(period - larger(place, origin), next.size() - i));
            possible = origin >= period || left.add(part_of(next, i, run));
        }
        return possible;
    });
    return left.matched_values() && explains(about, left);
}

/// The number of places by which values moved along an axis, negative towards its start; 0 if they did not.
inline std::int64_t shift_along(const inquiry& about, move_screen& screen, std::int64_t extent, std::int64_t stride) {
    for (std::int64_t steps = 1; 3 * steps <= extent && steps <= 256; steps = steps < 8 ? steps + 1 : 2 * steps) {
        for (const std::int64_t moved : {steps, -steps}) {
            if (is_shift(about, screen, moved * stride, static_cast<std::uint64_t>(extent * stride))) return moved;
        }
    }
    return 0;
}

inline diagnosis shifted(std::int64_t moved, std::string_view where) {
    const auto steps = static_cast<std::uint64_t>(std::abs(moved));
    return {"shift", concat({"same values, moved by ", steps == 1 ? "one element" : counted(steps, "element"),
                             moved > 0 ? " towards the end" : " towards the start", where})};
}

inline std::optional<diagnosis> shift(const inquiry& about, move_screen& screen) {
    const extents& shape = about.pair.expected.shape();
    const extents strides = row_major_strides(shape);
    const auto size = static_cast<std::int64_t>(about.pair.expected.size());
    constexpr std::int64_t fewest_elements = 6;
    if (size < fewest_elements) return std::nullopt;
    if (const std::int64_t moved = shift_along(about, screen, size, 1)) return shifted(moved, "");
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t moved = shape[axis] == size ? 0 : shift_along(about, screen, shape[axis], strides[axis]);
        if (moved != 0) return shifted(moved, " of axis " + std::to_string(axis));
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/causes/values.hpp
/// Causes that change values in place: nonfinite, scale, offset and precision.

#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI::detail::causes {

inline diagnosis nonfinite(const failed_pair& pair) {
    const nonfinite_statistics& found = pair.statistics.nonfinite;
    if (found.mismatched == 0) return {"nonfinite", "all of both sides is NaN, which shows nothing about either"};
    const element_pair& first = found.first_mismatch;
    std::string text =
        concat({"actual has ", count_text(found.actual), " NaN or inf and expected has ", count_text(found.expected),
                "; the first that differs is at ", extents_text(index_at(first.position, pair.expected.shape()))});
    if (is_finite(first.expected)) {
        const dtype type =
            pair.context.compute ? coarser(pair.context.actual, *pair.context.compute) : pair.context.actual;
        text += concat({", where the expected ", rounded_text(first.expected.real, 6),
                        magnitude(first.expected) > facts(type).largest ? " overflows " : " fits ", to_string(type)});
    }
    return {"nonfinite", std::move(text)};
}

/// `number` with the fewest digits that stay within `uncertainty` of it.
inline std::string text_within(double number, double uncertainty) {
    for (int digits = 1;; ++digits) {
        const std::string text = rounded_text(number, digits);
        const double rounded = parse_real(text).value_or(number);
        if (digits == 9 || std::abs(rounded - number) <= uncertainty) return rounded_text(rounded, 9);
    }
}

/// "1.25", or "0.125 (1/8, or 1/sqrt(64))": a forgotten mean or attention scale is easier to see that way.
inline std::string factor_text(double factor, double uncertainty) {
    std::string text = text_within(factor, uncertainty);
    const double size = factor < 1 ? 1 / factor : factor;
    const double square = std::round(size * size);
    const double slack = 2 * size * size * uncertainty / factor;
    if (factor <= 0 || square < 2 || square > 1e9 || slack > 0.2 || std::abs(size * size - square) > slack) return text;
    const std::string_view over = factor < 1 ? "1/" : "";
    const double root = std::sqrt(square);
    const std::string as_root = concat({over, "sqrt(", fixed_text(square, 0), ")"});
    if (root != std::round(root)) return concat({text, " (", as_root, ")"});
    if (root < 4) return text;
    return factor < 1 ? concat({text, " (1/", fixed_text(root, 0), ", or ", as_root, ")"})
                      : concat({text, " (", as_root, ")"});
}

/// The least-squares factor and offset over the sample, each on its own.
struct linear_fits {
    double factor = 1;
    double offset = 0;
    double count = 0;
    double expected_norm = 0;  // In the inquiry's unit.

    explicit linear_fits(const inquiry& about) noexcept {
        double products = 0;
        double squares = 0;
        for (const sampled& each : about.sample) {
            if (!about.is_plain(each.actual, each.expected)) continue;
            const double expected = each.expected * about.unit;
            const double actual = each.actual * about.unit;
            products += actual * expected;
            squares += expected * expected;
            offset += actual - expected;
            ++count;
        }
        expected_norm = std::sqrt(squares);
        if (squares != 0) factor = products / squares;
        if (count != 0) offset = offset / count / about.unit;
    }
};

inline residual residual_of_sample(const inquiry& about, double factor, double offset) noexcept {
    residual left(about, factor, offset);
    for (const sampled& each : about.sample) {
        if (!left.add(each.actual, each.expected)) break;
    }
    return left;
}

inline std::optional<diagnosis> scale_or_offset(const inquiry& about) {
    constexpr double fewest_elements = 4;  // Fewer fit a line by chance.
    const linear_fits fit(about);
    if (fit.count < fewest_elements) return std::nullopt;
    const residual scaled = residual_of_sample(about, fit.factor, 0);
    const residual moved = residual_of_sample(about, 1, fit.offset);
    constexpr double sampling_slack = 2;
    const bool is_scale =
        scaled.is_noise(sampling_slack) && (!moved.is_noise(sampling_slack) || scaled.norm() <= moved.norm());
    if (!is_scale && !moved.is_noise(sampling_slack)) return std::nullopt;

    residual left(about, is_scale ? fit.factor : 1, is_scale ? 0 : fit.offset);
    scan(about.pair.actual, about.pair.expected, 0, [&](const tensor_block<double>& next) { return left.add(next); });
    if (!explains(about, left)) return std::nullopt;
    // Rounding errors are not independent, so a fit is not trusted beyond a fraction of their size.
    const double doubt = larger(3 / std::sqrt(fit.count), 0.2);
    if (is_scale && fit.factor == 0) return diagnosis{"scale", "actual is all zeros: 0 x expected"};
    if (is_scale) {
        const double uncertainty = doubt * scaled.norm() / fit.expected_norm +
                                   unit_roundoff(about.pair.context.precision()) / 4 * std::abs(fit.factor);
        return diagnosis{"scale", concat({"actual is ", factor_text(fit.factor, uncertainty), " x expected"})};
    }
    const double uncertainty = doubt * moved.norm() / std::sqrt(fit.count) / about.unit;
    return diagnosis{"offset",
                     concat({"actual is expected ", fit.offset < 0 ? "- " : "+ ",
                             text_within(std::abs(fit.offset), larger(uncertainty, 1e-4 * std::abs(fit.offset)))})};
}

/// Tests whether values are those of another tensor after rounding, or truncation, to a type.
class rounding_test {
public:
    rounding_test(const inquiry& about, dtype type) noexcept
        : about_(about),
          format_(facts(type)),
          step_(2 * unit_roundoff(type)),
          least_normal_(format_.tiny / step_),
          dropped_bits_((std::uint64_t{1} << (53 - format_.digits)) - 1) {}

    bool operator()(double rounded, double original) const noexcept {
        if (!is_finite(rounded) || !is_finite(original)) return same_nonfinite(rounded, original);
        const double size = std::abs(rounded);
        const bool representable = size >= least_normal_
                                       ? (bits_of(size) & dropped_bits_) == 0 && size <= format_.largest
                                       : size / format_.tiny == std::trunc(size / format_.tiny);
        // A mask may have been added afterwards.
        if (!representable) return !about_.is_plain(rounded, original) && about_.agree(rounded, original);
        const double reach = size < std::abs(original) ? step_ * size : step_ / 2 * size;  // Truncation goes further.
        return std::abs(rounded - original) <= reach + format_.tiny + about_.tolerance;
    }

private:
    const inquiry& about_;
    const dtype_facts& format_;
    double step_;
    double least_normal_;
    std::uint64_t dropped_bits_;
};

inline bool holds_roundings(const inquiry& about, dtype type) {
    const rounding_test is_rounding(about, type);
    std::size_t changed = 0;
    std::size_t nonzero = 0;
    for (const sampled& each : about.sample) {
        if (!is_rounding(each.actual, each.expected)) return false;
        if (each.actual == 0 || !about.is_plain(each.actual, each.expected)) continue;
        ++nonzero;
        changed += each.actual != each.expected ? 1U : 0U;
    }
    // Round numbers fit any type, so it takes many values that were not round before.
    constexpr std::size_t fewest_changed = 4;
    return changed >= larger(fewest_changed, nonzero / 4) &&
           scan(about.pair.actual, about.pair.expected, 0, [&](const tensor_block<double>& next) {
               bool all = true;
               for (std::size_t i = 0; i < next.size(); ++i) all = all && is_rounding(next.actual[i], next.expected[i]);
               return all;
           });
}

inline std::optional<diagnosis> precision(const inquiry& about) {
    // Coarsest first, since finer types hold the same values.
    for (const dtype type : {dtype::f8_e5m2, dtype::f8_e4m3, dtype::bf16, dtype::f16, dtype::tf32, dtype::f32}) {
        if (facts(type).digits >= facts(about.pair.context.actual).digits || !holds_roundings(about, type)) continue;
        return diagnosis{"precision", concat({"the values are ", type == dtype::tf32 ? "TF32" : to_string(type),
                                              " roundings of the expected ones"})};
    }
    return std::nullopt;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/detail/causes/order.hpp
/// The built-in diagnoses, in the order in which they are tried.

#include <optional>

namespace assay::inline ASSAY_ABI::detail::causes {

inline std::optional<diagnosis> moved_values(const inquiry& about) {
    move_screen screen(about);
    if (auto found = layout(about, screen)) return found;
    return about.pair.actual.shape() == about.pair.expected.shape() ? shift(about, screen) : std::nullopt;
}

inline std::optional<diagnosis> of_real_pair(const failed_pair& pair) {
    const inquiry about(pair);
    if (pair.actual.shape() != pair.expected.shape()) return moved_values(about);
    if (const nonfinite_statistics& odd = pair.statistics.nonfinite; odd.mismatched != 0) {
        // A mask of -inf moves with the other values, or is left out with them.
        auto found = odd.expected != 0 ? moved_values(about) : std::nullopt;
        const bool others_wrong = telling_part(pair.statistics).max_abs_err > about.tolerance;
        return !found && odd.actual <= odd.expected && others_wrong ? region_or_outliers(about) : found;
    }
    if (auto found = scale_or_offset(about)) return found;
    if (auto found = precision(about)) return found;
    if (auto found = moved_values(about)) return found;
    return region_or_outliers(about);
}

/// Complex data as real data with a last axis of two.
inline tensor as_parts(const tensor& complex) {
    extents shape = complex.shape();
    shape.push_back(2);
    return make_tensor({data_of(complex).format->part, data_of(complex).chunks}, std::move(shape));
}

inline std::optional<diagnosis> of_complex_pair(const failed_pair& pair) {
    if (data_of(pair.actual).format->part == nullptr || data_of(pair.expected).format->part == nullptr ||
        pair.expected.shape().size() == most_axes)
        return std::nullopt;
    const tensor actual = as_parts(pair.actual);
    const tensor expected = as_parts(pair.expected);
    std::optional<diagnosis> found = of_real_pair({actual, expected, pair.statistics, pair.context, pair.noise});
    if (!found || found->cause == "scale" || found->cause == "precision") return found;
    found->evidence += " (counting real and imaginary parts as a last axis)";
    return found;
}

}  // namespace assay::inline ASSAY_ABI::detail::causes

// ---- assay/tensor/diagnose.hpp
/// The built-in diagnoses. docs/diagnosis.md says what each one checks.

#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// The default diagnosis policy. Nothing when no known pattern explains the error.
inline std::optional<diagnosis> diagnose(const failed_pair& pair) {
    if (pair.actual.size() != pair.expected.size() || pair.expected.size() == 0) return std::nullopt;
    const nonfinite_statistics& odd = pair.statistics.nonfinite;
    const bool real = !detail::is_complex(pair.actual.type()) && !detail::is_complex(pair.expected.type());
    std::optional<diagnosis> found = real ? detail::causes::of_real_pair(pair) : detail::causes::of_complex_pair(pair);
    if (!found && (odd.mismatched != 0 || odd.both_nan == pair.expected.size())) return detail::causes::nonfinite(pair);
    return found;
}

namespace detail {

/// The first cause that one of the user's `policies` finds, else that of the built-in ones.
inline std::optional<diagnosis> find_cause(const failed_pair& pair, const std::vector<any_diagnosis>& policies) {
    for (const any_diagnosis& policy : policies) {
        if (std::optional<diagnosis> found = policy(pair)) return found;
    }
    return diagnose(pair);
}

}  // namespace detail
}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/compare.hpp
/// Compares two tensors in one call. Standard library only.
///
///     if (const auto result = assay::compare(output, reference); !result) std::cerr << result << '\n';
///     assay::compare(output, reference, {.precision = assay::dtype::tf32});
///     assay::compare(output, reference, assay::ulp_rule{2});   // from <assay/tensor/elementwise_rules.hpp>

#include <optional>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct compare_options {
    std::optional<dtype> precision{};        ///< What the values were computed in, if coarser than their type.
    std::size_t threads = 0;                 ///< For tensors of over a million elements; 0 is one a core.
    std::vector<any_diagnosis> diagnoses{};  ///< Tried before the built-in ones.
};

/// Any further `metrics`, which should be fresh, join the same pass and hold their results afterwards.
template <comparable_tensor Actual, comparable_tensor Expected, verdict_rule Rule, tensor_metric... Metrics>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, Rule rule,
                                 const compare_options& options = {}, Metrics&... metrics) {
    using work = detail::common_work<decltype(detail::work_value<Actual>()), decltype(detail::work_value<Expected>())>;
    const tensor a = detail::as_tensor(actual);
    const tensor e = detail::as_tensor(expected);
    const pair_context pair{{}, a.type(), e.type(), options.precision};
    comparison result;
    if (a.shape() == e.shape()) {
        const auto fresh =
            detail::joined_metrics(detail::statistics_metric(), detail::metric_of(rule, pair), metrics...);
        const auto measured = detail::measure<work>(a, e, fresh, {options.threads});
        detail::hand_back(measured.second.second, metrics...);
        result.statistics = measured.first.value();
        result.judgement = detail::apply_rule(rule, result.statistics, pair, measured.second.first);
    } else {
        result.judgement = detail::shapes_differ(a.shape(), e.shape());
    }
    if (!result.judgement.passed) {
        const failed_pair failed{a, e, result.statistics, pair, detail::budget_of(pair.precision()).rel_l2};
        diagnosis found = detail::find_cause(failed, options.diagnoses).value_or(detail::unexplained(nullptr));
        result.cause = std::move(found.cause);
        result.evidence = std::move(found.evidence);
    }
    detail::describe(result, a, e);
    return result;
}

template <comparable_tensor Actual, comparable_tensor Expected>
[[nodiscard]] comparison compare(const Actual& actual, const Expected& expected, const compare_options& options = {}) {
    return compare(actual, expected, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/formats/npy_header.hpp
/// The header of an npy file: a magic string, a version, and a Python dict of descr, fortran_order and shape.

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::size_t longest_npy_header = std::size_t{1} << 20;

/// A sound array that holds no numbers that assay compares. In a dump it is skipped; elsewhere it is an error.
class unsupported_array : public error {
public:
    unsupported_array(const location& place, const std::string& why) : error(place, why) {}
};

inline std::uint64_t little_endian(std::string_view bytes) noexcept {
    std::uint64_t number = 0;
    for (std::size_t i = bytes.size(); i-- > 0;) number = number << 8U | static_cast<unsigned char>(bytes[i]);
    return number;
}

/// Where the dict lies, from the file's first 12 bytes or all that it has.
struct npy_preamble {
    std::size_t dict_start = 0;
    std::size_t data_start = 0;

    npy_preamble(std::string_view start, const std::string& file) {
        if (start.empty()) throw error({file}, "the file is empty");
        if (!npy_magic.starts_with(start.substr(0, npy_magic.size()))) {
            throw error({file}, start[0] == '\x80' ? "this is a pickle, which is never loaded"
                                                   : "not an npy file: it does not start with \\x93NUMPY");
        }
        if (start.size() < 12) throw error({file}, "the file is cut short in its header");
        const int major = static_cast<unsigned char>(start[6]);
        if (major < 1 || major > 3) throw error({file}, "unknown npy version " + std::to_string(major));
        dict_start = major == 1 ? 10 : 12;
        const std::uint64_t length = little_endian(start.substr(8, dict_start - 8));
        if (length > longest_npy_header) {
            throw error({file}, "the header claims " + counted(length, "byte") + ", over the limit of 1 MiB");
        }
        data_start = dict_start + static_cast<std::size_t>(length);
    }
};

struct npy_dict {
    std::string_view descr;  ///< A record type is the whole list, from its "[".
    bool fortran_order = false;
    extents shape;
};

class npy_dict_parser {
public:
    npy_dict_parser(std::string_view text, const std::string& file) noexcept : rest_(text), file_(file) {}

    npy_dict parse() {
        npy_dict found;
        unsigned seen = 0;
        expect("{");
        while (!take("}")) {
            const std::string_view key = string();
            expect(":");
            if (key == "descr") {
                found.descr = trim(rest_).starts_with('[') ? list() : string();
            } else if (key == "fortran_order") {
                found.fortran_order = take("True");
                if (!found.fortran_order) expect("False");
            } else if (key == "shape") {
                found.shape = tuple();
            } else {
                throw error({file_}, "the npy header has an unknown key, " + in_quotes(key));
            }
            seen |= key == "descr" ? 1U : key == "shape" ? 2U : 4U;
            if (!take(",") && !rest_.starts_with('}')) reject("\",\"");
        }
        if (seen != 7) throw error({file_}, "the npy header lacks one of descr, fortran_order and shape");
        return found;
    }

private:
    bool take(std::string_view token) noexcept {
        while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) reject(in_quotes(token));
    }

    [[noreturn]] void reject(const std::string& wanted) const {
        throw error({file_},
                    "the npy header is damaged: expected " + wanted + " at " + in_quotes(trim(rest_.substr(0, 24))));
    }

    std::string_view string() {
        take("u");  // Python 2
        const std::size_t end =
            rest_.starts_with('\'') || rest_.starts_with('"') ? rest_.find(rest_[0], 1) : std::string_view::npos;
        if (end == std::string_view::npos) reject("a string");
        return std::exchange(rest_, rest_.substr(end + 1)).substr(1, end - 1);
    }

    std::string_view list() {
        take("");
        const std::string_view whole = rest_;
        for (std::size_t depth = 0;;) {
            if (take("[")) {
                ++depth;
            } else if (take("]")) {
                if (--depth == 0) return whole.substr(0, whole.size() - rest_.size());
            } else if (rest_.empty() || rest_[0] == '\'' || rest_[0] == '"') {
                string();
            } else {
                rest_.remove_prefix(1);
            }
        }
    }

    extents tuple() {
        extents numbers;
        expect("(");
        while (!take(")")) {
            const std::string_view digits = rest_.substr(0, rest_.find_first_of("L,) "));
            const auto number = parse_integer(digits);
            if (!number) reject("a dimension");
            numbers.push_back(*number);
            rest_.remove_prefix(digits.size());
            take("L");  // Python 2
            if (!take(",") && !rest_.starts_with(')')) reject("\",\"");
        }
        return numbers;
    }

    std::string_view rest_;
    const std::string& file_;
};

/// A descr without its byte order.
struct npy_code {
    std::string_view code;
    dtype type;
};

/// V2 and f1 are what ml_dtypes writes, h2 and E2 what MindSpore does. A type's first code is the one to write.
inline constexpr std::array<npy_code, 18> npy_codes{{
    {"f4", dtype::f32},
    {"f2", dtype::f16},
    {"f8", dtype::f64},
    {"V2", dtype::bf16},
    {"h2", dtype::bf16},
    {"E2", dtype::bf16},
    {"f1", dtype::f8_e5m2},
    {"i1", dtype::i8},
    {"i2", dtype::i16},
    {"i4", dtype::i32},
    {"i8", dtype::i64},
    {"u1", dtype::u8},
    {"u2", dtype::u16},
    {"u4", dtype::u32},
    {"u8", dtype::u64},
    {"b1", dtype::boolean},
    {"c8", dtype::c64},
    {"c16", dtype::c128},
}};

struct npy_type {
    dtype type;
    bool swapped;  ///< Not in this machine's byte order.
};

inline npy_type parse_descr(std::string_view descr, std::optional<dtype> byte_type, const std::string& file) {
    const bool ordered = !descr.empty() && contains("<>|=", descr.substr(0, 1));
    const std::string_view code = descr.substr(ordered ? 1 : 0);
    const bool swapped = descr.starts_with(std::endian::native == std::endian::little ? '>' : '<');
    for (const npy_code& known : npy_codes) {
        if (known.code == code) return {known.type, swapped};
    }
    const auto unsupported = [&](const char* what) {
        return unsupported_array({file}, what + (" (" + in_quotes(descr) + ")"));
    };
    if (code.starts_with('O') || (code.starts_with('[') && contains(code, "|O"))) {
        throw error({file}, "it holds pickled Python objects, which are never loaded");
    }
    if (code.starts_with('[')) throw unsupported("a record array, not numbers");
    if (code.starts_with('S') || code.starts_with('U')) throw unsupported("a text array, not numbers");
    if (code.starts_with("M8") || code.starts_with("m8")) throw unsupported("dates or durations, not numbers");
    if (code == "V1") {
        if (byte_type && facts(*byte_type).size == 1) return {*byte_type, false};
        throw error({file}, "its one-byte elements have no type (\"V1\"); name it, as in --byte-type e4m3");
    }
    if (code.starts_with('V')) throw unsupported("raw bytes, not numbers");
    if (code == "f16" || code == "f12" || code == "c32" || code == "c24") {
        throw error({file}, "long double (" + in_quotes(descr) + ") differs between machines; save it as float64");
    }
    if (const auto named = code.size() > 3 ? parse_dtype(code) : std::nullopt) return {*named, swapped};
    throw error({file}, "unknown element type " + in_quotes(descr));
}

inline std::string npy_header_for(dtype type, const extents& shape) {
    const dtype stored_type = type == dtype::tf32 ? dtype::f32 : type;
    const auto* known = std::find_if(npy_codes.begin(), npy_codes.end(),
                                     [&](const npy_code& each) { return each.type == stored_type; });
    std::string dict = std::endian::native == std::endian::little ? "{'descr': '<" : "{'descr': '>";
    dict.append(known != npy_codes.end() ? known->code : to_string(type))
        .append("', 'fortran_order': False, 'shape': (");
    for (const std::int64_t extent : shape) dict.append(std::to_string(extent)).append(", ");
    dict += "), }";
    constexpr std::size_t preamble_size = 10;
    constexpr std::size_t alignment = 64;
    dict.append(alignment - 1 - (preamble_size + dict.size()) % alignment, ' ') += '\n';
    return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(dict.size() % 256) +
           static_cast<char>(dict.size() / 256) + dict;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/detail/source/file_chunks.hpp
/// Tensor data in a file, and in the other byte order.

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI::detail {

/// Reads are copied, but for large ones after enable_mapped_reads().
class file_chunks final : public chunk_source {
public:
    /// `expected` is the file's status when its header was read.
    file_chunks(file source, std::uint64_t start, const file_status& expected) noexcept
        : file_(std::move(source)), start_(start), expected_(expected) {}
    file_chunks(file source, std::uint64_t start)
        : file_(std::move(source)), start_(start), expected_(file_.status()) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
#if !defined(_WIN32)
        constexpr std::size_t least_mapped = std::size_t{1} << 17;
        storage.mapped.reset();
        if (size >= least_mapped && mapped_window::guarded) {
            const auto window = std::make_shared<mapped_window>(file_, start_ + offset, size, lost_);
            storage.mapped = window;
            if (window->bytes() != nullptr) return window->bytes();
        }
#endif
        std::byte* const copy = storage.room_for(size);
        if (file_.read_at(start_ + offset, copy, size) != size) reject("was cut short");
        return copy;
    }

    /// A file that is saved anew during the read may be whole again by now, so the size alone would not tell.
    void confirm() const override {
        const file_status now = file_.status();
        if (now != expected_) reject(now.size < expected_.size ? "was cut short" : "changed");
        if (lost_) reject("became unreadable");
    }

#if defined(_WIN32)
    [[nodiscard]] bool is_sequential() const noexcept override { return true; }
#endif

private:
    [[noreturn]] void reject(const std::string& what) const {
        throw error({file_.name()}, "the file " + what + " while it was being read");
    }

    file file_;
    std::uint64_t start_;
    file_status expected_;
    mutable std::atomic<bool> lost_ = false;
};

/// Reverses the bytes of each word.
class swapped_chunks final : public chunk_source {
public:
    swapped_chunks(shared_chunks source, std::size_t word_size) noexcept
        : source_(std::move(source)), word_size_(word_size) {}

    const std::byte* read(std::uint64_t offset, std::size_t size, chunk_storage& storage) const override {
        const std::byte* const original = source_->read(offset, size, storage);
        std::byte* const swapped = storage.room_for(size);
        if (original != swapped) std::memmove(swapped, original, size);
        for (std::size_t at = 0; at < size; at += word_size_) std::reverse(swapped + at, swapped + at + word_size_);
        return swapped;
    }

    [[nodiscard]] bool is_sequential() const noexcept override { return source_->is_sequential(); }
    void confirm() const override { source_->confirm(); }

private:
    shared_chunks source_;
    std::size_t word_size_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/npy_options.hpp
/// What can be chosen about reading npy data, in files and in npz archives.

#include <optional>

namespace assay::inline ASSAY_ABI {

struct npy_options {
    std::optional<dtype> byte_type{};  ///< What "V1" elements are: ml_dtypes saves most 8-bit floats without a name.
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/formats/npy_data.hpp
/// Makes a tensor of an npy file, or of a member of an npz archive.

#include <algorithm>
#include <memory>
#include <string>

namespace assay::inline ASSAY_ABI::detail {

/// `head` is the start of an npy file of `file_size` bytes, its header at least.
/// `data_from(offset)` gives the file's bytes from that offset on.
template <class DataFrom>
tensor tensor_from_npy(std::string_view head, std::uint64_t file_size, const std::string& name,
                       const npy_options& options, DataFrom data_from) {
    const npy_preamble preamble(head, name);
    if (head.size() < preamble.data_start) throw error({name}, "the file is cut short in its header");
    npy_dict dict =
        npy_dict_parser(head.substr(preamble.dict_start, preamble.data_start - preamble.dict_start), name).parse();
    const npy_type stored_as = parse_descr(dict.descr, options.byte_type, name);
    const codec& format = codec_for(stored_as.type);
    const std::uint64_t needed = element_count(dict.shape, name) * format.size;
    if (const std::uint64_t held = file_size - preamble.data_start; held != needed) {
        throw error({name}, (held < needed ? "the file is cut short: " : "the file is longer than its header says: ") +
                                std::string(to_string(format.type)) + " " + extents_text(dict.shape) + " needs " +
                                counted(needed, "byte") + " of data, and it has " + count_text(held));
    }
    shared_chunks data = data_from(preamble.data_start);
    if (stored_as.swapped && format.size > 1) {
        data = std::make_shared<swapped_chunks>(data, is_complex(format.type) ? format.size / 2 : format.size);
    }
    if (dict.fortran_order && needed != 0 && !is_row_major(dict.shape, column_major_strides(dict.shape))) {
        data = std::make_shared<reordered_chunks>(data, format.size, dict.shape, column_major_strides(dict.shape));
    }
    return make_tensor({&format, std::move(data)}, std::move(dict.shape));
}

inline tensor open_npy(file source, const npy_options& options) {
    const file_status status = source.status();
    const std::string name = source.name();
    if (!status.regular) throw error({name}, "not a regular file");
    // One read takes a small file whole, or else the usual header.
    constexpr std::uint64_t small_file = 1 << 16;
    constexpr std::uint64_t usual_header = 256;
    const auto head = std::make_shared<std::string>(
        static_cast<std::size_t>(status.size <= small_file ? status.size : usual_header), '\0');
    head->resize(source.read(head->data(), head->size()));
    if (const std::size_t header_size = npy_preamble(*head, name).data_start; head->size() < header_size) {
        head->resize(header_size);
        head->resize(source.read_at(0, head->data(), header_size));
    }
    return tensor_from_npy(*head, (std::max<std::uint64_t>)(status.size, head->size()), name, options,
                           [&](std::size_t start) -> shared_chunks {
                               if (head->size() >= status.size)
                                   return std::make_shared<memory_chunks>(head->data() + start, head);
                               return std::make_shared<file_chunks>(std::move(source), start, status);
                           });
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/npy.hpp
/// Reads and writes NumPy's npy files: every version, both byte orders, Fortran order. Standard library only.
///
///     assay::write_npy(assay::tensor_view(values, {rows, columns}), "output.npy");
///     assay::compare(assay::read_npy("output.npy"), assay::read_npy("reference.npy"));

#include <filesystem>

namespace assay::inline ASSAY_ABI {

namespace detail {
ASSAY_API void save_npy(const tensor& values, const std::filesystem::path& path);
}  // namespace detail

/// Reads the header, and the data when it is needed. Throws on anything but a sound array of numbers.
ASSAY_API tensor read_npy(const std::filesystem::path& path, const npy_options& options = {});

/// Replaces the file atomically. A user's type that converts itself is saved as float64.
template <comparable_tensor Tensor>
void write_npy(const Tensor& values, const std::filesystem::path& path) {
    detail::save_npy(detail::as_tensor(values), path);
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/detail/measure/offenders.hpp
/// Finds the elements that are out of a tolerance, or too many units in the last place apart.

#include <cmath>
#include <cstdint>

namespace assay::inline ASSAY_ABI::detail {

/// Counts the finite pairs that a `Test` finds wanting, and keeps the first of the worst.
/// A test has `excess(a, e)`, above zero for an offender, and a quicker `surely_fine(a, e)` that may say false in vain.
template <class Test>
struct offender_metric {
    Test test;
    std::uint64_t count = 0;
    double worst_excess = 0;
    element_pair worst{};

    template <class Work>
    void add(const tensor_block<Work>& next) noexcept {
        constexpr std::size_t stride = 32;
        for (std::size_t first = 0; first < next.size(); first += stride) {
            if constexpr (!std::same_as<Work, element>) {
                if (first + stride <= next.size() && all_fine<stride>(&next.actual[first], &next.expected[first]))
                    continue;
            }
            for (std::size_t i = first; i < smaller(first + stride, next.size()); ++i) {
                if (!is_finite(next.actual[i]) || !is_finite(next.expected[i])) continue;
                const double excess = test.excess(next.actual[i], next.expected[i]);
                if (excess > 0) merge({test, 1, excess, next.pair_at(i)});
            }
        }
    }

    void merge(const offender_metric& later) noexcept {
        count += later.count;
        if (later.worst_excess <= worst_excess) return;
        worst_excess = later.worst_excess;
        worst = later.worst;
    }

private:
    template <std::size_t Count, class Real>
    bool all_fine(const Real* actual, const Real* expected) const noexcept {
        unsigned doubtful = 0;  // Without an early exit this loop vectorises.
        for (std::size_t i = 0; i < Count; ++i) doubtful |= test.surely_fine(actual[i], expected[i]) ? 0U : 1U;
        return doubtful == 0;
    }
};

struct tolerance_test {
    double rtol = 0;
    double atol = 0;

    [[nodiscard]] double allowed(double size) const noexcept { return atol + rtol * size; }

    template <class Real>
    [[nodiscard]] bool surely_fine(Real a, Real e) const noexcept {
        constexpr double margin = 0.999;  // Covers the rounding of this sum in float.
        return std::abs(a - e) <= static_cast<Real>(margin * atol) + static_cast<Real>(margin * rtol) * std::abs(e);
    }

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        return distance(a, e) - allowed(magnitude(e));
    }
};

/// Where `number`, rounded to `type`, stands among that type's values, counted from zero.
inline std::int64_t ordinal_in(dtype type, double number) noexcept {
    const dtype_facts& format = facts(type);
    const double least_normal = format.tiny * static_cast<double>(1ULL << (format.digits - 1));
    std::uint64_t steps = 0;
    if (std::abs(number) < least_normal) {
        steps = static_cast<std::uint64_t>(std::nearbyint(std::abs(number) / format.tiny));
    } else {
        const int dropped = 53 - format.digits;
        steps = magnitude_bits(number) - bits_of(least_normal) + (std::uint64_t{1} << 52);
        if (dropped != 0) steps = (steps + (std::uint64_t{1} << (dropped - 1)) - 1 + (steps >> dropped & 1)) >> dropped;
    }
    return number < 0 ? -static_cast<std::int64_t>(steps) : static_cast<std::int64_t>(steps);
}

struct ulp_test {
    dtype type = dtype::f32;
    double ulps = 0;

    template <class Real>
    [[nodiscard]] bool surely_fine(Real a, Real e) const noexcept {
        // One unit in the last place is at least a unit roundoff of the value; half of that is safe across binades.
        return std::abs(a - e) <=
               static_cast<Real>((ulps > 1 ? ulps - 1 : 0) * smaller(unit_roundoff(type), 0.5 / ulps) / 2) *
                   std::abs(e);
    }

    template <class Work>
    [[nodiscard]] double excess(const Work& a, const Work& e) const noexcept {
        if (is_exact(type)) return distance(a, e) - ulps;
        const element x = as_element(a);
        const element y = as_element(e);
        return larger(steps_between(x.real, y.real), x.imag == y.imag ? 0 : steps_between(x.imag, y.imag)) - ulps;
    }

private:
    [[nodiscard]] double steps_between(double a, double b) const noexcept {
        const std::int64_t x = ordinal_in(type, a);
        const std::int64_t y = ordinal_in(type, b);
        return static_cast<double>(static_cast<std::uint64_t>(larger(x, y)) -
                                   static_cast<std::uint64_t>(smaller(x, y)));
    }
};

/// PyTorch's defaults.
constexpr tolerance_test default_tolerance(dtype precision) noexcept {
    switch (facts(precision).digits) {
        case 53: return {1e-7, 1e-7};
        case 24: return {1.3e-6, 1e-5};
        case 11: return {1e-3, 1e-5};
        case 8: return {1.6e-2, 1e-5};
        default: return {0, 0};
    }
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/tensor/elementwise_rules.hpp
/// Rules that test each element: within a tolerance, within some units in the last place, or equal.

#include <cstdint>
#include <optional>
#include <string>

namespace assay::inline ASSAY_ABI {

/// NumPy's test, |a − e| ≤ atol + rtol·|e|. A tolerance left out is PyTorch's default for the coarser type.
struct elementwise_rule {
    std::optional<double> rtol{};
    std::optional<double> atol{};

    /// Throws if a tolerance is negative or not finite.
    [[nodiscard]] detail::offender_metric<detail::tolerance_test> metric(const pair_context& pair) const {
        const detail::tolerance_test defaults = detail::default_tolerance(pair.precision());
        const detail::tolerance_test test{rtol.value_or(defaults.rtol), atol.value_or(defaults.atol)};
        for (const double tolerance : {test.rtol, test.atol}) {
            if (!detail::is_finite(tolerance) || tolerance < 0) {
                throw error("a tolerance must be finite and not negative, not " + detail::exact_text(tolerance));
            }
        }
        return {test};
    }

    [[nodiscard]] judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                  const detail::offender_metric<detail::tolerance_test>& offenders) const {
        judgement made{offenders.count == 0};
        made.limit_source =
            "rtol " + detail::exact_text(offenders.test.rtol) + ", atol " + detail::exact_text(offenders.test.atol);
        if (!rtol || !atol)
            made.limit_source.append(" (with defaults for ").append(to_string(pair.precision())).append(")");
        const element_pair& worst = made.passed ? measured.worst : made.offender.emplace(offenders.worst);
        made.max_abs_limit = offenders.test.allowed(detail::magnitude(worst.expected));
        if (made.passed) return made;
        made.reason =
            detail::share_text(offenders.count, measured.size) + " out of tolerance; at the worst, " +
            detail::over_limit_text("error", detail::distance(worst.actual, worst.expected), *made.max_abs_limit);
        return made;
    }
};

/// At most `ulps` values of the coarser type lie between the sides, once both are rounded to it. For integers, ones.
struct ulp_rule {
    std::uint64_t ulps = 4;

    [[nodiscard]] detail::offender_metric<detail::ulp_test> metric(const pair_context& pair) const noexcept {
        return {{pair.precision(), static_cast<double>(ulps)}};
    }

    [[nodiscard]] judgement judge(const tensor_statistics& measured, const pair_context& pair,
                                  const detail::offender_metric<detail::ulp_test>& offenders) const {
        judgement made{offenders.count == 0};
        made.limit_source = detail::counted(ulps, "ULP").append(" of ").append(to_string(pair.precision()));
        if (made.passed) return made;
        made.offender = offenders.worst;
        made.reason = detail::share_text(offenders.count, measured.size) + " out of tolerance; the worst is " +
                      detail::shortest_text(offenders.worst_excess + offenders.test.ulps) +
                      " ULPs off, over its limit " + std::to_string(ulps);
        return made;
    }
};

/// Equal values, whatever the types. 0 equals -0, and NaN equals NaN.
struct exact_rule {
    [[nodiscard]] static detail::offender_metric<detail::tolerance_test> metric(const pair_context&) noexcept {
        return {};
    }

    [[nodiscard]] static judgement judge(const tensor_statistics& measured, const pair_context&,
                                         const detail::offender_metric<detail::tolerance_test>& offenders) {
        judgement made{.passed = offenders.count == 0, .rel_l2_limit = 0, .max_abs_limit = 0, .limit_source = "exact"};
        if (!made.passed) made.reason = detail::share_text(offenders.count, measured.size) + " not equal";
        return made;
    }
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/tensor/msprobe_rule.hpp
/// The thresholds of msprobe, which ignore type and scale.

namespace assay::inline ASSAY_ABI {

/// Fails when the largest error is over 1, the cosine is under 0.9, or it is under 0.99 with an error over 0.001.
struct msprobe_rule {
    [[nodiscard]] static judgement judge(const tensor_statistics& measured, const pair_context&) {
        const bool has_cosine = measured.count != 0 && !detail::is_nan(measured.cosine);
        const bool doubtful = has_cosine && measured.cosine < 0.99;
        judgement made{.max_abs_limit = doubtful ? 0.001 : 1, .limit_source = "msprobe's thresholds"};
        if (has_cosine && measured.cosine < 0.9) {
            made.reason = "cosine " + detail::rounded_text(measured.cosine, 6) + " is under its limit 0.9";
        } else if (measured.max_abs_err > *made.max_abs_limit) {
            made.reason = detail::over_limit_text("max_abs_err", measured.max_abs_err, *made.max_abs_limit);
            if (doubtful) made.reason += ", with cosine " + detail::rounded_text(measured.cosine, 6) + " under 0.99";
        }
        made.passed = made.reason.empty();
        return made;
    }
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/testing/stored_baseline.hpp
/// Compares a tensor with an npy file that is kept beside the tests. Standard library only.
///
///     assay::compare(output, assay::stored_baseline("baselines/gemm"));   // baselines/gemm.npy
///     assay::compare(output, assay::stored_baseline("baselines/gemm", {{"device", "gpu"}}));
///     // baselines/gemm.gpu.npy if there is one, else baselines/gemm.npy
///
/// With ASSAY_UPDATE_BASELINES=1 in the environment, a baseline that is missing or fails is written instead.

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay::inline ASSAY_ABI {

/// Which file is the baseline of a run. A relative path starts at the working directory.
template <baseline_naming Naming = dotted_naming>
class stored_baseline {
public:
    /// `stem[.os][.flavor][.device].npy`. The stem may be given with that ending. Throws if it has no file name.
    explicit stored_baseline(const std::filesystem::path& stem, platform run = {})
        : folder_(stem.parent_path()),
          run_(std::move(run)),
          naming_{.stem = detail::path_text(stem.extension() == ".npy" ? stem.stem() : stem.filename()),
                  .ending = ".npy"} {
        // Every assertion that named this folder would share one hidden file, ".npy".
        if (!stem.has_filename()) {
            throw error("a stored baseline needs a file name, found " + detail::in_quotes(detail::path_text(stem)));
        }
    }

    stored_baseline(std::filesystem::path folder, platform run, Naming naming)
        : folder_(std::move(folder)), run_(std::move(run)), naming_(std::move(naming)) {}

    /// The file that serves this run best, if there is one.
    [[nodiscard]] std::optional<std::filesystem::path> find() const { return find_baseline(folder_, run_, naming_); }

    /// The file that an update writes. It is this platform's own, so the baselines of others stay as they are.
    [[nodiscard]] std::filesystem::path own_path() const {
        return folder_ / detail::path_from_text(naming_.new_name(run_));
    }

private:
    std::filesystem::path folder_;
    platform run_;
    Naming naming_;
};

namespace detail {

inline bool baseline_updates_wanted() noexcept {
    const char* setting = std::getenv("ASSAY_UPDATE_BASELINES");
    return setting != nullptr && std::string_view(setting) == "1";
}

inline std::string full_path_text(const std::filesystem::path& path) {
    return path_text(std::filesystem::absolute(path));
}

/// `compare_to(expected)` compares the test's tensor with another.
template <class CompareTo>
comparison compare_with_file(const std::optional<std::filesystem::path>& file, CompareTo compare_to) {
    if (!file) return {.message = "there is no baseline"};
    try {
        comparison result = compare_to(read_npy(*file));
        result.message.append("\n  baseline: ").append(full_path_text(*file));
        return result;
    } catch (const error& problem) {
        return {.message = std::string("the baseline cannot be used: ") + problem.what()};
    }
}

template <class CompareTo>
comparison update_baseline(const std::filesystem::path& file, const tensor& actual, CompareTo compare_to) {
    // The default rule refuses all NaN, which the test's own rule may let pass.
    comparison result = assay::compare(actual, actual);
    if (result) result = compare_to(actual);
    if (!result) {
        result.message = "no baseline was written, since this tensor would fail against itself: " + result.message;
        return result;
    }
    std::error_code left_to_the_write;
    std::filesystem::create_directories(file.parent_path(), left_to_the_write);
    write_npy(actual, file);
    result.message = "wrote the baseline " + full_path_text(file);
    return result;
}

}  // namespace detail

/// A baseline that is missing or unreadable is a failure. Throws if an update cannot be written.
template <comparable_tensor Actual, class Naming, verdict_rule Rule>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline, const Rule& rule,
                                 const compare_options& options = {}) {
    const auto compare_to = [&](const tensor& expected) { return assay::compare(actual, expected, rule, options); };
    comparison result = detail::compare_with_file(baseline.find(), compare_to);
    if (result) return result;
    if (detail::baseline_updates_wanted()) {
        return detail::update_baseline(baseline.own_path(), detail::as_tensor(actual), compare_to);
    }
    result.message.append("\n  to accept this result, run the test with ASSAY_UPDATE_BASELINES=1, which writes ")
        .append(detail::full_path_text(baseline.own_path()));
    return result;
}

template <comparable_tensor Actual, class Naming>
[[nodiscard]] comparison compare(const Actual& actual, const stored_baseline<Naming>& baseline,
                                 const compare_options& options = {}) {
    return assay::compare(actual, baseline, auto_rule(), options);
}

}  // namespace assay::inline ASSAY_ABI

// ---- assay/testing/catch2.hpp
/// Tensor assertions for Catch2, which you include yourself, before or after. Standard library only.
///
///     ASSAY_CATCH_CHECK_CLOSE(output, reference);
///     ASSAY_CATCH_REQUIRE_CLOSE(output, reference, {.precision = assay::dtype::tf32});
///     ASSAY_CATCH_CHECK_CLOSE(output, assay::stored_baseline("baselines/gemm"), assay::ulp_rule{2});
///
/// The arguments are those of assay::compare(). The data must be in host memory.

#if defined(CATCH_CONFIG_PREFIX_ALL)
#define ASSAY_CATCH_CHECK_CLOSE(...) CATCH_CHECK(::assay::compare(__VA_ARGS__))
#define ASSAY_CATCH_REQUIRE_CLOSE(...) CATCH_REQUIRE(::assay::compare(__VA_ARGS__))
#else
#define ASSAY_CATCH_CHECK_CLOSE(...) CHECK(::assay::compare(__VA_ARGS__))
#define ASSAY_CATCH_REQUIRE_CLOSE(...) REQUIRE(::assay::compare(__VA_ARGS__))
#endif

// ---- assay/testing/doctest.hpp
/// Tensor assertions for doctest, which you include yourself, before or after. Standard library only.
///
///     ASSAY_CHECK_CLOSE(output, reference);
///     ASSAY_REQUIRE_CLOSE(output, reference, {.precision = assay::dtype::tf32});
///     ASSAY_CHECK_CLOSE(output, assay::stored_baseline("baselines/gemm"), assay::ulp_rule{2});
///
/// The arguments are those of assay::compare(). The data must be in host memory.

#define ASSAY_CHECK_CLOSE(...) DOCTEST_CHECK(::assay::compare(__VA_ARGS__))
#define ASSAY_REQUIRE_CLOSE(...) DOCTEST_REQUIRE(::assay::compare(__VA_ARGS__))

// ---- assay/testing/gtest.hpp
/// Tensor assertions for GoogleTest, which you include yourself, before or after. Standard library only.
///
///     ASSAY_EXPECT_CLOSE(output, reference) << "in layer " << layer;
///     ASSAY_ASSERT_CLOSE(output, reference, {.precision = assay::dtype::tf32});
///     ASSAY_EXPECT_CLOSE(output, assay::stored_baseline("baselines/gemm"), assay::ulp_rule{2});
///
/// The arguments are those of assay::compare(). The data must be in host memory.

namespace assay::inline ASSAY_ABI::detail {

/// A predicate-formatter. Its result type is a parameter, so that GoogleTest need not be included yet.
template <class AssertionResult>
AssertionResult gtest_verdict(const char* expression, const comparison& result) {
    return AssertionResult(result.passed) << expression << "\n" << result.message;
}

}  // namespace assay::inline ASSAY_ABI::detail

#define ASSAY_EXPECT_CLOSE(...) \
    EXPECT_PRED_FORMAT1(::assay::detail::gtest_verdict<::testing::AssertionResult>, ::assay::compare(__VA_ARGS__))
#define ASSAY_ASSERT_CLOSE(...) \
    ASSERT_PRED_FORMAT1(::assay::detail::gtest_verdict<::testing::AssertionResult>, ::assay::compare(__VA_ARGS__))

// ---- assay/write/detail/text/flat_headings.hpp
/// The headings of a table that holds everything, as CSV and xlsx do.

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// The tags, name, verdict and message, then the job's columns.
inline std::vector<std::string> flat_headings(const report_header& header) {
    std::vector<std::string> headings;
    for (const tag& each : header.tags) {
        const bool taken = header.find_column(each.name) || input_column_name(each.name) != each.name;
        headings.push_back((taken ? "tag." : "") + each.name);
    }
    headings.insert(headings.end(), {"name", "verdict", "message"});
    for (const column& each : header.columns) headings.push_back(each.name);
    return headings;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/csv.hpp
/// A report as CSV (RFC 4180): the tags, then name, verdict and message, then the job's columns. Streams.
///
///     assay::csv_writer writer(assay::output::atomic_file("report.csv"));
///
/// Numbers read back exactly, unknown cells are empty, and lists look like `[2, 3]`.
/// An output that appends gets no second header, and is refused unless its header is the one this report would write.

#include <algorithm>
#include <string>
#include <utility>

namespace assay::inline ASSAY_ABI {

class csv_writer {
public:
    explicit csv_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        column_count_ = header.columns.size();
        for (const tag& each : header.tags) {
            detail::append_csv_cell(tag_cells_, each.value);
            tag_cells_ += ',';
        }
        std::string headings;
        for (const std::string& each : detail::flat_headings(header)) {
            detail::append_csv_cell(headings, each);
            headings += ',';
        }
        headings.pop_back();
        detail::start_csv(out_, headings, line_end);
    }

    void write(const row& next) {
        line_.start(tag_cells_);
        line_.add_text(next.name);
        line_.add_text(to_string(next.verdict));
        line_.add_text(next.message);
        const std::size_t given = (std::min)(column_count_, next.cells.size());
        for (std::size_t i = 0; i < given; ++i) line_.add(next.cells[i]);
        for (std::size_t i = given; i < column_count_; ++i) line_.add_text({});
        out_.write(line_.finish(line_end));
        out_.checkpoint();
    }

    void end(const summary&) { out_.close(); }

private:
    static constexpr std::string_view line_end = "\r\n";

    output out_;
    std::size_t column_count_ = 0;
    std::string tag_cells_;
    detail::csv_line line_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/write/detail/text/brief_table.hpp
/// The columns of a short table, as text: what the pretty and Markdown reports both show.

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

struct brief_column {
    std::string heading{};
    bool numeric = false;
    bool key = false;
    std::vector<std::string> cells{};
    bool gathered = false;  ///< Each cell lists several results by name.
};

inline std::string first_sparkline(const row& described) {
    constexpr std::size_t width = 20;
    for (const attachment& attached : described.attachments) {
        if (const auto* line = std::get_if<series>(&attached.content)) return sparkline(line->values, width);
    }
    return {};
}

/// Where rows have results of different names, a column for each would be mostly blank. Those become one column.
inline void gather_sparse_results(std::vector<brief_column>& table) {
    constexpr std::ptrdiff_t fewest_gathered = 4;
    const auto is_result = [](const brief_column& each) { return each.numeric && !each.key; };
    const std::size_t rows = table.front().cells.size();
    std::ptrdiff_t rows_with_results = 0;
    for (std::size_t i = 0; i < rows; ++i) {
        const auto has_result = [&](const brief_column& each) { return is_result(each) && !each.cells[i].empty(); };
        if (std::any_of(table.begin(), table.end(), has_result)) ++rows_with_results;
    }
    const auto is_sparse = [&](const brief_column& each) {
        const auto filled = std::ssize(each.cells) - std::count(each.cells.begin(), each.cells.end(), "");
        return is_result(each) && 2 * filled <= rows_with_results;
    };
    if (std::count_if(table.begin(), table.end(), is_sparse) < fewest_gathered) return;

    brief_column results{.heading = "results", .cells = std::vector<std::string>(rows), .gathered = true};
    for (const brief_column& each : table) {
        if (!is_sparse(each)) continue;
        for (std::size_t i = 0; i < rows; ++i) {
            std::string& list = results.cells[i];
            if (!each.cells[i].empty()) list += (list.empty() ? "" : ", ") + each.heading + "=" + each.cells[i];
        }
    }
    std::erase_if(table, is_sparse);
    table.push_back(std::move(results));
}

/// The name, the key and headline columns that say something, and a sparkline where rows carry a series.
inline std::vector<brief_column> brief_table(const std::vector<column>& columns, const std::vector<const row*>& rows) {
    std::vector<brief_column> table;
    const auto add = [&](brief_column added, auto text_of) {
        bool says_something = table.empty();
        for (const row* each : rows) says_something |= !added.cells.emplace_back(text_of(*each)).empty();
        if (says_something) table.push_back(std::move(added));
    };
    add({"name"}, [](const row& each) { return each.name; });
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const column& described = columns[i];
        const auto like_the_first = [&](const row* each) { return each->cell(i) == rows.front()->cell(i); };
        if (described.role == column_role::detail) continue;
        if (described.role == column_role::key && std::all_of(rows.begin(), rows.end(), like_the_first)) continue;
        add({brief_heading(described), is_numeric(described), described.role == column_role::key},
            [&](const row& each) { return brief_text(each.cell(i), described); });
    }
    gather_sparse_results(table);
    add({"history"}, first_sparkline);
    return table;
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/json_text.hpp
/// Plain values as JSON text. Numbers read back exactly; non-finite ones are the strings "nan", "inf" and "-inf".

#include <string>
#include <string_view>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

/// `append(out, item)` for each item, between brackets.
template <class Item, class Append>
void append_json_array(std::string& out, const std::vector<Item>& items, Append append) {
    out += '[';
    for (const Item& item : items) append(&item == items.data() ? out : out += ", ", item);
    out += ']';
}

struct json_appender {
    std::string& out;

    void operator()(std::monostate) const { out += "null"; }
    void operator()(bool flag) const { out += flag ? "true" : "false"; }
    void operator()(std::int64_t number) const { append_integer(out, number); }
    void operator()(std::size_t number) const { append_chars(out, number); }
    void operator()(double number) const {
        if (!is_finite(number)) return append_json_string(out, exact_text(number));
        append_real(out, number);
    }
    void operator()(std::string_view text) const { append_json_string(out, text); }
    void operator()(const std::string& text) const { append_json_string(out, text); }
    void operator()(const char* text) const { append_json_string(out, text); }
    void operator()(const value& cell) const { cell.visit(*this); }
    template <class Item>
    void operator()(const std::vector<Item>& list) const {
        append_json_array(out, list, [this](std::string&, const Item& item) { (*this)(item); });
    }
};

/// Writes an object's members one after another.
class json_object {
public:
    explicit json_object(std::string& out) : out_(out) { out_ += '{'; }

    /// Starts a member; the caller appends its value to the result.
    std::string& key(std::string_view name) {
        append_json_string(std::exchange(empty_, false) ? out_ : out_ += ", ", name);
        return out_ += ": ";
    }

    template <class Content>
    json_object& add(std::string_view name, const Content& content) {
        json_appender{key(name)}(content);
        return *this;
    }

    json_object& add(const std::vector<field>& fields) {
        for (const field& each : fields) add(each.name, each.value);
        return *this;
    }

    void close() { out_ += '}'; }

private:
    std::string& out_;
    bool empty_ = true;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/json_parts.hpp
/// The columns, rows and summary of a report as JSON text.

#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

inline void append_json_line(std::string& out, const annotated_line& line) {
    const std::string_view mark = line_mark_names[static_cast<std::size_t>(line.mark)];
    json_object(out).add("label", line.label).add("text", line.text).add("mark", mark).close();
}

inline void append_json_attachment(std::string& out, const attachment& attached) {
    json_object object(out);
    object.add("title", attached.title);
    if (const auto* line = std::get_if<series>(&attached.content)) {
        object.add("kind", "series").add("unit", line->unit).add("marks", line->marks).add("values", line->values);
    } else if (const auto* map = std::get_if<grid>(&attached.content)) {
        object.add("kind", "grid").add("row_label", map->row_label).add("column_label", map->column_label);
        object.add("rows_per_cell", map->rows_per_cell).add("columns_per_cell", map->columns_per_cell);
        object.add("columns", map->columns).add("values", map->values);
    } else if (const auto* bars = std::get_if<histogram>(&attached.content)) {
        object.add("kind", "histogram").add("labels", bars->labels).add("counts", bars->counts);
    } else if (const auto* text = std::get_if<annotated_text>(&attached.content)) {
        object.add("kind", "text").add("listing", text->listing);
        append_json_array(object.key("lines"), text->lines, append_json_line);
    }
    object.close();
}

inline void add_attachments(json_object& object, const std::vector<attachment>& attachments) {
    if (!attachments.empty()) append_json_array(object.key("attachments"), attachments, append_json_attachment);
}

inline void append_json_column(std::string& out, const column& described) {
    json_object object(out);
    object.add("name", described.name).add("type", column_type_names[static_cast<std::size_t>(described.type)]);
    object.add("unit", described.unit).add("role", column_role_names[static_cast<std::size_t>(described.role)]);
    object.close();
}

inline void append_json_row(std::string& out, const row& next, const std::vector<column>& columns) {
    json_object object(out);
    object.add("name", next.name).add("verdict", to_string(next.verdict)).add("message", next.message);
    for (std::size_t i = 0; i < columns.size(); ++i) object.add(columns[i].name, next.cell(i));
    add_attachments(object, next.attachments);
    object.close();
}

inline void append_json_summary(std::string& out, const summary& totals, const std::vector<column>& columns) {
    json_object object(out);
    object.add("passed", totals.passed).add("failed", totals.failed).add("skipped", totals.skipped);
    object.add("errors", totals.errors).add(totals.fields);
    if (!totals.notes.empty()) object.add("notes", totals.notes);
    if (!totals.warnings.empty()) object.add("warnings", totals.warnings);
    if (totals.highlight) {
        json_object inner(object.key("highlight"));
        append_json_row(inner.add("title", totals.highlight->title).key("row"), totals.highlight->row, columns);
        inner.close();
    }
    add_attachments(object, totals.attachments);
    object.close();
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/markdown_text.hpp
/// Users' text in GitHub's Markdown, where it must stay text.

#include <algorithm>
#include <string>
#include <string_view>

namespace assay::inline ASSAY_ABI::detail {

/// Where `text`, at the start of a line, has the sign that would make it a list item or a rule.
constexpr std::size_t markdown_block_sign(std::string_view text) noexcept {
    const std::size_t at = text.find_first_not_of("0123456789");
    if (at == std::string_view::npos || !contains(at == 0 ? "-+" : ".)", text.substr(at, 1))) return text.size();
    return at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '-' ? at : text.size();
}

/// Whether the sign at `at` would make a link of the text around it, as in http://host and www.host.
constexpr bool makes_markdown_link(std::string_view text, std::size_t at) noexcept {
    return text.substr(at).starts_with("://") || (text[at] == '.' && text.substr(0, at).ends_with("www"));
}

/// Safe in a paragraph, a heading and a table's cell.
inline std::string markdown_text(std::string_view text) {
    const std::string shown = printable(trim(text), "\n");
    const auto in_word = [&](std::size_t at) {
        return at < shown.size() && (is_letter(shown[at]) || is_digit(shown[at]));
    };
    const std::size_t block_sign = markdown_block_sign(shown);
    std::string out;
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const char c = shown[i];
        if (c == '\n') {
            out += "<br>";
        } else if (c == '<' || c == '>' || c == '&') {
            out += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
        } else if (c == '@' && !in_word(i - 1)) {
            out += "@&#8203;";  // A blank without width, or the comment would notify whoever has that name.
        } else {
            const bool emphasis = c == '_' && !(in_word(i - 1) && in_word(i + 1));
            if (emphasis || i == block_sign || makes_markdown_link(shown, i) || contains("\\`*[]|~#$", {&c, 1}))
                out += '\\';
            out += c;
        }
    }
    return out;
}

/// Printable `lines`, each with its line end, between fences that nothing in them can close.
inline std::string markdown_code_block(std::string_view lines, std::string_view language) {
    std::size_t longest_run = 2;
    std::size_t run = 0;
    for (const char c : lines) longest_run = (std::max)(longest_run, run = c == '`' ? run + 1 : 0);
    const std::string fence(longest_run + 1, '`');
    return std::string(fence).append(language).append("\n").append(lines).append(fence).append("\n");
}

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/short_list.hpp
/// Chooses, in constant memory, the few rows that a short report shows.

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class short_list {
public:
    explicit short_list(std::size_t capacity) noexcept : capacity_(capacity) {}

    void add(const row& next) {
        auto& kept = by_verdict_[static_cast<std::size_t>(next.verdict)];
        if (kept.size() < capacity_) kept.emplace_back(seen_, next);
        ++seen_;
    }

    [[nodiscard]] std::size_t seen() const noexcept { return seen_; }

    /// At most `count` rows, in the report's order. When not all fit: errors and failures, which share the room,
    /// or without any of those, skipped and passed rows.
    [[nodiscard]] std::vector<const row*> choose(std::size_t count) const {
        std::vector<const numbered_row*> chosen;
        const auto take = [&](verdict first, verdict second) {
            for (std::size_t i = 0; i < (std::max)(rows(first).size(), rows(second).size()); ++i) {
                for (const verdict kind : {first, second}) {
                    if (i < rows(kind).size() && chosen.size() < count) chosen.push_back(&rows(kind)[i]);
                }
            }
        };
        take(verdict::error, verdict::fail);
        if (chosen.empty() || seen_ <= count) take(verdict::skip, verdict::pass);
        std::sort(chosen.begin(), chosen.end(), [](const auto* a, const auto* b) { return a->first < b->first; });
        std::vector<const row*> in_order;
        in_order.reserve(chosen.size());
        for (const numbered_row* each : chosen) in_order.push_back(&each->second);
        return in_order;
    }

private:
    using numbered_row = std::pair<std::size_t, row>;

    [[nodiscard]] const std::vector<numbered_row>& rows(verdict kind) const noexcept {
        return by_verdict_[static_cast<std::size_t>(kind)];
    }

    std::size_t capacity_;
    std::size_t seen_ = 0;
    std::array<std::vector<numbered_row>, 4> by_verdict_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/detail/text/text_table.hpp
/// Lays rows out as a table of aligned text.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace assay::inline ASSAY_ABI::detail {

class text_table {
public:
    /// With a `width`, names are cut and columns dropped, keys before results, until the table fits.
    text_table(const std::vector<brief_column>& columns, std::optional<std::size_t> width) {
        std::array<std::size_t, 2> taken{};  // Results, then keys.
        for (const brief_column& each : columns) {
            if (width && ++taken[each.key ? 1 : 0] > most_fitted) continue;
            table_column& added = columns_.emplace_back(
                table_column{{printable(each.heading)}, 0, each.numeric, each.key, each.gathered});
            for (const std::string& cell : each.cells) added.cells.push_back(printable(cell));
            for (const std::string& cell : added.cells) added.width = (std::max)(added.width, display_width(cell));
        }
        if (width) fit(*width);
    }

    [[nodiscard]] std::size_t width() const noexcept {
        std::size_t total = 0;
        for (const table_column& each : columns_) total += each.width + gap.size();
        return total;
    }

    [[nodiscard]] std::string heading() const { return line(0); }
    [[nodiscard]] std::string row_line(std::size_t index) const { return line(index + 1); }

private:
    static constexpr std::string_view gap = "  ";
    static constexpr std::size_t most_fitted = 64;  // Of either kind: no screen shows more, and fitting is quadratic.

    struct table_column {
        std::vector<std::string> cells;  // The heading comes first.
        std::size_t width = 0;
        bool to_the_right = false;
        bool key = false;
        bool gathered = false;
    };

    /// A long start that every name shares, up to a `separator`, tells the rows apart least.
    static void drop_common_start(table_column& names, char separator) {
        if (names.cells.size() < 2) return;
        std::string_view common = names.cells[1];
        for (std::size_t i = 2; i < names.cells.size(); ++i) {
            const std::string& name = names.cells[i];
            common = {common.begin(), std::mismatch(common.begin(), common.end(), name.begin(), name.end()).first};
        }
        const std::size_t size = common.rfind(separator);
        if (size == std::string_view::npos || size < 12) return;
        names.width = names.width + 3 - display_width(common.substr(0, size));
        for (std::size_t i = 1; i < names.cells.size(); ++i) names.cells[i].replace(0, size, "...");
    }

    /// How many different rows the name and the keys among the first `count` columns make.
    [[nodiscard]] std::size_t rows_told_apart(std::size_t count) const {
        std::vector<std::string> rows = columns_.front().cells;
        for (std::size_t i = 1; i < count; ++i) {
            for (std::size_t k = 0; k < rows.size() && columns_[i].key; ++k) rows[k] += '\n' + columns_[i].cells[k];
        }
        std::sort(rows.begin(), rows.end());
        return static_cast<std::size_t>(std::unique(rows.begin(), rows.end()) - rows.begin());
    }

    /// From the last, and never the first two. Unless `any`, only keys that tell no further rows apart.
    void drop_keys(std::size_t room, bool any) {
        for (auto at = columns_.end(); width() > room && --at != columns_.begin();) {
            const auto index = static_cast<std::size_t>(at - columns_.begin());
            if (!at->key || std::count_if(columns_.begin(), at, [](const table_column& each) { return each.key; }) < 2)
                continue;
            if (any || rows_told_apart(index) == rows_told_apart(index + 1)) at = columns_.erase(at);
        }
    }

    void fit(std::size_t room) {
        constexpr std::size_t narrowest_text = 24;
        drop_keys(room, false);
        if (width() > room) drop_common_start(columns_.front(), '/');
        if (width() > room) drop_common_start(columns_.front(), '_');
        const std::size_t whole_name = columns_.front().width;
        const std::size_t whole_last = columns_.back().width;
        for (table_column& each : columns_) {
            const std::size_t narrowest = &each == columns_.data() ? room * 9 / 20 : narrowest_text;
            if (width() > room) each.width = (std::min)(each.width, narrowest);
        }
        drop_keys(room, true);
        while (width() > room && columns_.size() > 1) columns_.pop_back();
        const auto widen = [&](table_column& each, std::size_t whole) {
            each.width = (std::min)(whole, each.width + room - (std::min)(room, width()));
        };
        if (columns_.back().gathered) widen(columns_.back(), whole_last);
        widen(columns_.front(), whole_name);
    }

    [[nodiscard]] std::string line(std::size_t index) const {
        std::string text;
        for (const table_column& each : columns_) {
            // A cut in the middle of a list would put one result's name before another's value.
            const std::string& cell = each.cells[index];
            const std::string shown = each.gathered ? cut_end(cell, each.width) : cut_middle(cell, each.width);
            text.append(padded(shown, each.width, each.to_the_right)).append(gap);
        }
        return text;
    }

    std::vector<table_column> columns_;
};

}  // namespace assay::inline ASSAY_ABI::detail

// ---- assay/write/json.hpp
/// A report as JSON, one row a line. It holds all that is needed to write any other format later. Streams.
///
///     assay::json_writer writer(assay::output::atomic_file("report.json"));

#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

class json_writer {
public:
    explicit json_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        columns_ = header.columns;
        detail::json_object document(text_);
        document.add("schema", std::int64_t{detail::report_schema}).add("job", header.job);
        detail::json_object tags(document.key("tags"));
        for (const tag& each : header.tags) tags.add(each.name, each.value);
        tags.close();
        detail::json_object(document.key("settings")).add(header.settings).close();
        if (const auto& part = header.shard) {
            detail::json_object(document.key("shard")).add("index", part->index).add("count", part->count).close();
        }
        if (const axis& along = header.axis; along != axis{}) {
            detail::json_object(document.key("axis")).add("name", along.name).add("labels", along.labels).close();
        }
        detail::append_json_array(text_ += ",\n \"columns\": ", columns_, detail::append_json_column);
        send(text_ += ",\n \"rows\": [");
    }

    void write(const row& next) {
        detail::append_json_row(text_ = so_far_.total() == 0 ? "\n  " : ",\n  ", next, columns_);
        so_far_.count(next.verdict);
        send(text_);
    }

    void end(const summary& totals) {
        out_.write(ending(totals));
        out_.close();
    }

private:
    void send(std::string_view text) {
        out_.write(text);
        if (out_.is_live()) out_.checkpoint(ending(so_far_));
    }

    [[nodiscard]] std::string ending(const summary& totals) const {
        std::string text = "\n ],\n \"summary\": ";
        detail::append_json_summary(text, totals, columns_);
        return text + "}\n";
    }

    output out_;
    std::vector<column> columns_;
    summary so_far_;
    std::string text_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/write/markdown.hpp
/// A report as a pull-request comment: the verdict, the row to read first, then a short table with failures first in
/// line for its room. It writes at the end, and until then keeps only rows that it may show.
///
///     assay::markdown_writer writer(assay::output::atomic_file("comment.md"));

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct markdown_options {
    bool all = false;                ///< Every row, with nothing cut, whatever the two limits say.
    std::size_t max_rows = 50;       ///< In the table.
    std::size_t max_bytes = 60'000;  ///< Rows are left out to stay below it. GitHub takes 65,536 characters.
};

class markdown_writer {
public:
    explicit markdown_writer(output destination, const markdown_options& options = {})
        : out_(std::move(destination)), options_(options), rows_(options.all ? ~std::size_t{0} : options.max_rows) {}

    void begin(const report_header& header) { header_ = header; }
    void write(const row& next) { rows_.add(next); }

    void end(const summary& totals) {
        const std::string top = opening(totals);
        std::size_t count = options_.all ? rows_.seen() : options_.max_rows;
        const std::size_t failures = totals.failed + totals.errors;
        if (!options_.all && failures != 0 && rows_.seen() > most_unfolded) count = (std::min)(count, failures);
        std::string rest = table_and_evidence(count, totals);
        while (!options_.all && count != 0 && top.size() + rest.size() > options_.max_bytes) {
            rest = table_and_evidence(count = count * 3 / 4, totals);
        }
        out_.write(top + rest);
        out_.close();
    }

private:
    static constexpr std::size_t longest_text = 500;
    static constexpr std::size_t most_lines = 12;
    static constexpr std::size_t most_unfolded = 20;

    [[nodiscard]] std::string cut(std::string_view text) const {
        return options_.all ? std::string(text) : detail::cut_middle(text, longest_text);
    }

    [[nodiscard]] std::string escaped(std::string_view text) const { return detail::markdown_text(cut(text)); }

    [[nodiscard]] std::size_t lines_shown(std::size_t count) const noexcept {
        return options_.all ? count : (std::min)(count, most_lines);
    }

    [[nodiscard]] std::string opening(const summary& totals) const {
        std::string text = "### " + std::string(detail::outcome_word(totals)) + " " + escaped(header_.job) + ": " +
                           to_string(totals) + "\n";
        if (!header_.tags.empty()) text += "\n" + escaped(detail::tag_text(header_.tags)) + "\n";
        if (const auto& first = totals.highlight) {
            text += "\n**" + escaped(first->title) + ":** " +
                    escaped(detail::name_with_keys(first->row, header_.columns)) + "\n";
            if (!first->row.message.empty()) text += "\n> " + escaped(first->row.message) + "\n";
            text += evidence(first->row.attachments, "");
        }
        const std::string items = list(totals.notes, "") + list(totals.warnings, "**Warning:** ");
        return text + (items.empty() ? "" : "\n") + items + evidence(totals.attachments, "");
    }

    [[nodiscard]] std::string list(const std::vector<std::string>& items, const std::string& lead) const {
        const std::size_t shown = lines_shown(items.size());
        std::string text;
        for (std::size_t i = 0; i < shown; ++i) text += "- " + lead + escaped(items[i]) + "\n";
        return shown == items.size() ? text : text + "- and " + detail::count_text(items.size() - shown) + " more\n";
    }

    [[nodiscard]] std::string evidence(const std::vector<attachment>& attachments, const std::string& owner) const {
        std::string text;
        for (const attachment& attached : attachments) {
            const annotated_text* found = detail::as_evidence(attached);
            if (found == nullptr || found->lines.empty()) continue;
            const std::string title = owner + (owner.empty() || attached.title.empty() ? "" : ": ") + attached.title;
            if (!title.empty()) text += "\n" + escaped(title) + "\n";
            text += "\n" + detail::markdown_code_block(marked_lines(found->lines), "diff");
        }
        return text;
    }

    /// As a diff, which is the one way to colour lines in a comment.
    [[nodiscard]] std::string marked_lines(const std::vector<annotated_line>& lines) const {
        const std::size_t shown = lines_shown(lines.size());
        const std::size_t margin = detail::label_margin(lines, shown);
        std::string text;
        for (std::size_t i = 0; i < shown; ++i) {
            text += lines[i].mark == line_mark::bad ? "- " : lines[i].mark == line_mark::good ? "+ " : "  ";
            text += detail::padded(detail::printable(cut(lines[i].label)), margin);
            text += detail::printable(cut(lines[i].text), "\t") + "\n";
        }
        return shown == lines.size() ? text : text + "  " + detail::counted(lines.size() - shown, "more line") + "\n";
    }

    [[nodiscard]] std::string table_and_evidence(std::size_t count, const summary& totals) const {
        const std::vector<const row*> chosen = rows_.choose(count);
        std::string text = chosen.empty() ? "" : table(chosen);
        if (chosen.size() < rows_.seen()) {
            text += "\n" + detail::counted(rows_.seen() - chosen.size(), "more row") + " not shown.\n";
        }
        const std::string above =
            totals.highlight ? detail::name_with_keys(totals.highlight->row, header_.columns) : "";
        for (const row* each : chosen) {
            const std::string name = detail::name_with_keys(*each, header_.columns);
            if (is_failure(each->verdict) && name != above) text += evidence(each->attachments, name);
        }
        if (chosen.size() <= most_unfolded) return text;
        return "\n<details><summary>" + detail::counted(chosen.size(), "row") + "</summary>\n" + text +
               "\n</details>\n";
    }

    [[nodiscard]] std::string table(const std::vector<const row*>& chosen) const {
        std::vector<detail::brief_column> columns = detail::brief_table(header_.columns, chosen);
        if (std::any_of(chosen.begin(), chosen.end(), [](const row* each) { return !each->message.empty(); })) {
            columns.push_back({"message"});
            for (const row* each : chosen) columns.back().cells.push_back(each->message);
        }
        std::string text = "\n| verdict |";
        for (const auto& each : columns) text += " " + escaped(each.heading) + " |";
        text += "\n|---|";
        for (const auto& each : columns) text += each.numeric ? "--:|" : "---|";
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const std::string_view stress = is_failure(chosen[i]->verdict) ? "**" : "";
            text.append("\n| ").append(stress).append(to_string(chosen[i]->verdict)).append(stress).append(" |");
            for (const auto& each : columns) text += " " + escaped(each.cells[i]) + " |";
        }
        return text + "\n";
    }

    output out_;
    markdown_options options_;
    report_header header_;
    detail::short_list rows_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/write/pretty.hpp
/// A report for a terminal, on one screen however many rows there are: the counts, the row to read first, then a short
/// table. It writes at the end, and until then keeps only rows that it may show.
///
///     assay::pretty_writer writer(std::cout, {.color = true});

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

struct pretty_options {
    bool all = false;  ///< Every row, with nothing cut, instead of one screen.
    bool color = false;
    bool warnings = true;  ///< Off for a caller that shows the summary's warnings itself.
    std::size_t width = 100;
    std::size_t height = 24;
};

class pretty_writer {
public:
    explicit pretty_writer(output destination, const pretty_options& options = {})
        : out_(std::move(destination)), options_(options), rows_(options.all ? ~std::size_t{0} : options.height) {
        options_.width = (std::max)(options_.width, narrowest);
    }

    void begin(const report_header& header) { header_ = header; }
    void write(const row& next) { rows_.add(next); }

    void end(const summary& totals) {
        add_opening(totals);
        if (totals.highlight) add_highlight(*totals.highlight);
        add_evidence(totals.attachments, "", true);
        add_table(totals);
        for (const std::string& line : lines_) out_.write(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
        out_.close();
    }

private:
    using ink = detail::ink;

    static constexpr std::size_t narrowest = 40;
    static constexpr std::size_t most_evidence_lines = 8;
    static constexpr std::size_t most_message_lines = 4;
    static constexpr std::string_view row_indent = "       ";  // As wide as a verdict and its gap.

    static ink ink_of(verdict outcome) noexcept {
        return is_failure(outcome) ? ink::red : outcome == verdict::pass ? ink::green : ink::yellow;
    }

    static ink ink_of(line_mark mark) noexcept {
        constexpr std::array inks{ink::plain, ink::green, ink::red, ink::faint};
        return inks[static_cast<std::size_t>(mark)];
    }

    [[nodiscard]] std::string inked(std::string_view text, ink shade) const {
        return detail::inked(text, shade, options_.color);
    }

    /// `lead` stands before the first line, and as many blanks before the others.
    void add_wrapped(std::string lead, std::string_view text, ink shade = ink::plain) {
        const std::size_t indent = detail::display_width(lead);
        const std::size_t room = options_.width - (std::min)(indent, options_.width / 2);
        std::vector<std::string> parts = detail::wrapped(text, room);
        if (!options_.all && parts.size() > most_message_lines) {
            parts.resize(most_message_lines);
            parts.back() = detail::cut_end(parts.back() + " ...", room);
        }
        for (const std::string& part : parts) {
            const std::string shown = options_.all ? part : detail::cut_middle(part, 3 * room);
            lines_.push_back(std::exchange(lead, std::string(indent, ' ')) + inked(shown, shade));
        }
    }

    /// At the margin, where a line end in a user's text could pass for a line of the report.
    void add_sentence(std::string_view text, ink shade) { add_wrapped("", detail::printable(text), shade); }

    void add_opening(const summary& totals) {
        lines_.push_back(inked(detail::outcome_word(totals), ink_of(totals.outcome())) + "  " +
                         detail::printable(header_.job) + ": " + to_string(totals));
        if (!header_.tags.empty()) add_sentence(detail::tag_text(header_.tags), ink::faint);
        for (const std::string& note : totals.notes) add_sentence(note, ink::plain);
        if (!options_.warnings) return;
        for (const std::string& warning : totals.warnings) add_wrapped("warning: ", warning, ink::yellow);
    }

    void add_highlight(const highlight& first) {
        lines_.emplace_back();
        add_sentence(first.title + ": " + detail::name_with_keys(first.row, header_.columns), ink::bold);
        if (!first.row.message.empty()) add_wrapped("  ", first.row.message);
        add_evidence(first.row.attachments, "  ", false);
    }

    void add_evidence(const std::vector<attachment>& attachments, std::string_view indent, bool titled) {
        for (const attachment& attached : attachments) {
            const annotated_text* evidence = detail::as_evidence(attached);
            if (evidence == nullptr || evidence->lines.empty()) continue;
            if (titled) {
                lines_.emplace_back();
                add_sentence(attached.title, ink::bold);
            }
            add_annotated(evidence->lines, std::string(titled ? "  " : indent));
        }
    }

    void add_annotated(const std::vector<annotated_line>& lines, const std::string& indent) {
        const std::size_t shown = options_.all ? lines.size() : (std::min)(lines.size(), most_evidence_lines);
        const std::size_t margin = detail::label_margin(lines, shown);
        for (std::size_t i = 0; i < shown; ++i) {
            std::string text = lines[i].text;
            std::replace(text.begin(), text.end(), '\t', ' ');
            add_wrapped(indent + detail::padded(detail::printable(lines[i].label), margin), text,
                        ink_of(lines[i].mark));
        }
        if (shown < lines.size()) add_remainder(indent, lines.size() - shown, "more line");
    }

    void add_remainder(const std::string& indent, std::size_t count, std::string_view noun) {
        lines_.push_back(indent + inked(detail::counted(count, noun) + "; --all lists them", ink::faint));
    }

    /// Tries fewer and fewer rows until the report fits the screen.
    void add_table(const summary& totals) {
        const std::size_t before = lines_.size();
        const std::size_t fewest = totals.highlight ? 1 : 3;
        for (std::size_t count = options_.all ? rows_.seen() : options_.height;; --count) {
            const std::vector<const row*> chosen = rows_.choose(count);
            if (chosen.empty()) return;
            add_rows(chosen, totals.highlight && !options_.all);
            if (chosen.size() < rows_.seen()) add_remainder("", rows_.seen() - chosen.size(), "more row");
            if (options_.all || lines_.size() < options_.height || count <= fewest) return;
            lines_.resize(before);
        }
    }

    /// Below a highlight the table is `terse`: a message gets lines of its own only where the cells say nothing.
    void add_rows(const std::vector<const row*>& chosen, bool terse) {
        const std::size_t room = options_.width - row_indent.size();
        const detail::text_table table(detail::brief_table(header_.columns, chosen),
                                       options_.all ? std::nullopt : std::optional(room + 2));
        lines_.emplace_back();
        lines_.push_back(std::string(row_indent) + inked(detail::trim(table.heading()), ink::faint));
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const row& next = *chosen[i];
            const std::string message = detail::printable(next.message);
            const bool beside = table.width() + detail::display_width(message) <= room;
            lines_.push_back(inked(detail::padded(to_string(next.verdict), row_indent.size()), ink_of(next.verdict)) +
                             table.row_line(i) + (beside ? message : ""));
            const bool quiet = next.verdict == verdict::pass ? !options_.all : terse && has_headline(next);
            if (quiet) continue;
            if (!beside && !message.empty()) add_wrapped(std::string(row_indent) + "  ", next.message);
            add_evidence(next.attachments, std::string(row_indent) + "  ", false);
        }
    }

    [[nodiscard]] bool has_headline(const row& next) const {
        for (std::size_t i = 0; i < header_.columns.size(); ++i) {
            if (header_.columns[i].role == column_role::headline && next.cell(i).number()) return true;
        }
        return false;
    }

    output out_;
    pretty_options options_;
    report_header header_;
    detail::short_list rows_;
    std::vector<std::string> lines_;
};

}  // namespace assay::inline ASSAY_ABI

// ---- assay/write/sorted_by.hpp
/// A writer that puts the rows in order for another. It keeps them all until the end.
///
///     assay::sorted_by slowest_first(assay::csv_writer(std::cout), {{.column = "ratio", .descending = true}});
///
/// Numbers precede text, "op9" precedes "op10", and equal rows keep their order. Unknown cells and NaN come last in
/// either direction.

#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {

/// Later keys break the ties of earlier ones. Without keys, the rows pass straight through.
template <report_writer Writer>
class sorted_by {
public:
    sorted_by(Writer writer, std::vector<sort_key> keys) : writer_(std::move(writer)), keys_(std::move(keys)) {}

    void begin(const report_header& header) {
        sorter_ = {header, keys_};
        writer_.begin(header);
    }

    void write(const row& next) {
        if (keys_.empty()) {
            writer_.write(next);
        } else {
            sorter_.add(next);
        }
    }

    void end(const summary& totals) {
        sorter_.write_to(writer_);
        writer_.end(totals);
    }

private:
    Writer writer_;
    std::vector<sort_key> keys_;
    detail::row_sorter sorter_;
};

}  // namespace assay::inline ASSAY_ABI

#if ASSAY_DEFINE_BODIES

// ---- assay/tensor/detail/impl/npy.hpp
/// The bodies of tensor/npy.hpp.

#include <algorithm>
#include <filesystem>
#include <vector>

namespace assay::inline ASSAY_ABI {

ASSAY_API tensor read_npy(const std::filesystem::path& path, const npy_options& options) {
    return detail::open_npy(detail::file::open(path), options);
}

ASSAY_API void detail::save_npy(const tensor& values, const std::filesystem::path& path) {
    const tensor_data& data = data_of(values);
    const bool as_doubles = data.format->converts;
    output out = output::atomic_file(path);
    out.write(npy_header_for(as_doubles ? dtype::f64 : values.type(), values.shape()));
    constexpr std::uint64_t step = 1 << 16;
    chunk_storage storage;
    std::vector<double> doubles;
    for (std::uint64_t done = 0; done < values.size(); done += step) {
        const auto count = static_cast<std::size_t>((std::min)(step, values.size() - done));
        if (as_doubles) {
            doubles.resize(count);
            values.read(done, doubles);
            out.write({reinterpret_cast<const char*>(doubles.data()), count * sizeof(double)});
        } else {
            out.write({reinterpret_cast<const char*>(data.bytes(done, count, storage)), count * data.format->size});
        }
    }
    data.chunks->confirm();
    out.close();
}

}  // namespace assay::inline ASSAY_ABI

#endif

#endif  // ASSAY_DETAIL_0_1_0_HAS_CORE
