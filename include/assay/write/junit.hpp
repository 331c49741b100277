/// A report as JUnit XML that is valid against junit-10.xsd: one suite, with a test case for each row.
///
/// Key columns make the class name, the duration column the time, and the cells go to system-out. The counts are those
/// of the cases in the file. They stand at its top, so a stream gets the document at the end; a file streams.
#pragma once

#include <assay/core/writer.hpp>
#include <assay/io/output.hpp>
#include <assay/write/escape.hpp>
#include <assay/write/row_text.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

/// Keeps test names short and unique: GitLab counts only the first of equal names, and others cut long ones.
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

private:
    /// FNV-1a, which is the same on every platform, as names must be.
    static std::uint64_t hash(std::string_view text, std::uint64_t state = 0xCBF2'9CE4'8422'2325) noexcept {
        for (const char c : text) state = (state ^ static_cast<unsigned char>(c)) * 0x100'0000'01B3;
        return state;
    }

    static std::string shortened(const std::string& text) {
        constexpr std::size_t longest = 200;
        if (text.size() <= longest) return text;
        std::size_t cut = longest - 20;
        while ((static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80) --cut;
        std::string kept = text.substr(0, cut) + "~";
        append_chars(kept, hash(text), 16);
        return kept;
    }

    std::unordered_map<std::uint64_t, std::size_t> uses_;
    std::size_t cases_ = 0;
};

}  // namespace detail

class junit_writer {
public:
    explicit junit_writer(output destination) : out_(std::move(destination)) {}

    void begin(const report_header& header) {
        job_ = header.job;
        columns_ = header.columns;
        out_.expect_patches();
        out_.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        opening_at_ = out_.position();
        text_ = opening();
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
        written_.count(next.verdict);
        seconds_ += seconds;
        if (out_.checkpoint(closing)) out_.patch(opening_at_, opening());
    }

    void end(const summary& totals) {
        detail::append_markup(text_ = "    <system-out>", to_string(totals));
        if (const auto& first = totals.highlight)
            detail::append_markup(text_, "\n" + first->title + ": " + first->row.name);
        for (const std::string& note : totals.notes) detail::append_markup(text_ += '\n', note);
        for (const std::string& warning : totals.warnings) detail::append_markup(text_ += "\nwarning: ", warning);
        out_.write(text_.append("</system-out>\n").append(closing));
        out_.patch(opening_at_, opening());
        out_.close();
    }

private:
    static constexpr std::string_view closing = "  </testsuite>\n</testsuites>\n";
    static constexpr double longest_seconds = 1e9;

    /// Padded to one length, so that the counts can be put right in place.
    [[nodiscard]] std::string opening() const {
        constexpr std::size_t counts_width = 112;
        std::string counts;
        detail::append_attribute(counts, "tests", std::to_string(written_.total()));
        detail::append_attribute(counts, "failures", std::to_string(written_.failed));
        detail::append_attribute(counts, "errors", std::to_string(written_.errors));
        detail::append_attribute(counts, "time", detail::fixed_text(seconds_, 3));
        std::string suite_counts = counts;
        detail::append_attribute(suite_counts, "skipped", std::to_string(written_.skipped));
        counts.resize(counts_width, ' ');
        suite_counts.resize(counts_width, ' ');
        std::string text = "<testsuites name=\"assay\"" + counts + ">\n  <testsuite";
        detail::append_attribute(text, "name", job_);
        return text + suite_counts + ">\n";
    }

    /// Readers split package from class at the last dot, so the class has none.
    [[nodiscard]] std::string class_of(const row& next) const {
        std::string keys = detail::key_text(next, columns_);
        for (char& c : keys) c = c == '.' ? '_' : c;
        return keys.empty() ? "assay." + job_ : job_ + "." + keys;
    }

    [[nodiscard]] double seconds_of(const row& next) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].role != column_role::duration) continue;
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

    output out_;
    std::string job_;
    std::vector<column> columns_;
    std::uint64_t opening_at_ = 0;
    detail::case_namer namer_;
    summary written_;
    double seconds_ = 0;
    std::string text_;
    std::string cells_;
};

}  // namespace assay::inline ASSAY_ABI
