/// The bodies of write/junit.hpp.
#pragma once

#include <assay/write/detail/text/case_namer.hpp>
#include <assay/write/detail/text/escape.hpp>
#include <assay/write/detail/text/row_text.hpp>
#include <assay/write/junit.hpp>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace assay::inline ASSAY_ABI {
namespace detail {

class junit_encoder {
public:
    explicit junit_encoder(output destination) : out_(std::move(output_access::sink_of(destination))) {}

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
        append_attribute(text_ = "  <testsuite", "name",
                         earlier == 0 ? job_ : job_ + " from case " + std::to_string(earlier + 1));
        suite_counts_at_ = out_.position() + text_.size();
        text_ += counts(suite_, true) + ">\n";
        if (!header.tags.empty()) {
            text_ += "    <properties>\n";
            for (const tag& each : header.tags) {
                append_attribute(text_ += "      <property", "name", each.name);
                append_attribute(text_, "value", each.value);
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
        append_attribute(text_ = "    <testcase", "name", namer_.name(class_name, next.name));
        append_attribute(text_, "classname", class_name);
        append_attribute(text_, "time", seconds == 0 ? "0" : fixed_text(seconds, 9));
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
        append_markup(text_ = "    <system-out>", to_string(totals));
        if (const auto& first = totals.highlight) append_markup(text_, "\n" + first->title + ": " + first->row.name);
        for (const std::string& note : totals.notes) append_markup(text_ += '\n', note);
        for (const std::string& warning : totals.warnings) append_markup(text_ += "\nwarning: ", warning);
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

    /// Always padded to the same length, so that patch_counts() can overwrite them.
    static std::string counts(const tally& counted, bool with_skipped) {
        constexpr std::size_t width = 112;
        std::string text = " tests=\"" + std::to_string(counted.cases.total());
        text.append("\" failures=\"").append(std::to_string(counted.cases.failed));
        text.append("\" errors=\"").append(std::to_string(counted.cases.errors));
        text.append("\" time=\"").append(fixed_text(counted.seconds, 3));
        if (with_skipped) text.append("\" skipped=\"").append(std::to_string(counted.cases.skipped));
        (text += '"').resize(width, ' ');
        return text;
    }

    /// Takes over the counts of a document that this writer made before.
    void resume() {
        const std::size_t size = counts({}, false).size();
        const std::string start = out_.read_earlier(0, root_opening.size() + size + 1);
        const std::vector<std::string_view> parts = split(
            std::string_view(start).substr(start.starts_with(root_opening) ? root_opening.size() : start.size()), '"');
        const bool ours = parts.size() == 9 && start.ends_with(" >") && all_digits(parts[1]);
        if (!ours || !out_.resume_before(root_closing)) {
            throw error({out_.name()}, "cannot append: this is not a whole JUnit file as assay writes it");
        }
        const auto count = [&](std::size_t i) { return parse_integer<std::size_t>(parts[i]).value_or(0); };
        file_ = {{count(1) - count(3) - count(5), count(3), 0, count(5)}, parse_real(parts[7]).value_or(0)};
    }

    void patch_counts() {
        out_.patch(suite_counts_at_, counts(suite_, true));
        out_.patch(root_opening.size(), counts(file_, false));
    }

    /// Readers split package from class at the last dot, so the class has none.
    [[nodiscard]] std::string class_of(const row& next) const {
        std::string keys = case_namer::shortened(printable(key_text(next, columns_)));
        for (char& c : keys) c = c == '.' ? '_' : c;
        return keys.empty() ? "assay." + job_ : job_ + "." + keys;
    }

    [[nodiscard]] double seconds_of(const row& next) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].role != column_role::duration || !next.cell(i).known()) continue;
            const double seconds = next.cell(i).number().value_or(0) * seconds_per(columns_[i].unit).value_or(1);
            return is_finite(seconds) && seconds > 0 && seconds < longest_seconds ? seconds : 0;
        }
        return 0;
    }

    /// Some readers show the attribute and others the content, so both hold the message.
    void append_outcome(const row& next) {
        const char* element = next.verdict == verdict::fail   ? "failure"
                              : next.verdict == verdict::skip ? "skipped"
                                                              : "error";
        append_attribute(text_.append("      <").append(element), "message", next.message);
        append_attribute(text_, "type", to_string(next.verdict));
        append_markup(text_ += '>', next.message);
        for (const attachment& attached : next.attachments) {
            const annotated_text* evidence = as_evidence(attached);
            if (evidence == nullptr) continue;
            for (const annotated_line& line : evidence->lines) {
                append_markup(text_ += '\n', line.label.empty() ? line.text : line.label + ": " + line.text);
            }
        }
        text_.append("</").append(element).append(">\n");
    }

    void append_cells(const row& next) {
        cells_ = next.verdict == verdict::pass ? next.message : "";
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (!next.cell(i).known()) continue;
            cells_.append(cells_.empty() ? "" : "\n").append(columns_[i].name).append(": ") += to_string(next.cell(i));
            if (!columns_[i].unit.empty()) cells_.append(" ").append(columns_[i].unit);
        }
        if (cells_.empty()) return;
        append_markup(text_ += "      <system-out>", cells_);
        text_ += "</system-out>\n";
    }

    output_sink out_;
    std::string job_;
    std::vector<column> columns_;
    std::uint64_t suite_counts_at_ = 0;
    case_namer namer_;
    tally suite_;
    tally file_;
    std::string text_;
    std::string cells_;
};

}  // namespace detail

ASSAY_API junit_writer::junit_writer(output destination) : any_writer(detail::junit_encoder(std::move(destination))) {}

}  // namespace assay::inline ASSAY_ABI
