/// The bodies of baseline/cntk_extractor.hpp.
#pragma once

#include <assay/baseline/cntk_extractor.hpp>
#include <assay/baseline/detail/fields/cntk_hardware.hpp>
#include <assay/baseline/detail/fields/cntk_result.hpp>
#include <assay/io/pattern.hpp>

#include <optional>

namespace assay::inline ASSAY_ABI {

namespace detail::baseline {

/// What has been read of one log.
class cntk_log {
public:
    explicit cntk_log(cntk_extractor_options options) : options_(options) {}

    [[nodiscard]] std::vector<std::string> keywords() const {
        return {std::string(build_keyword), std::string(cntk_hardware::keyword), train_.keyword, test_.keyword};
    }

    [[nodiscard]] bool in_block() const noexcept { return hardware_.in_block(); }

    void read(std::string_view line, std::size_t number) {
        hardware_.read(line);
        train_.read(line, number);
        test_.read(line, number);
        if (hash_ || !contains(line, build_keyword)) return;
        if (const auto found = build_.search(line)) {
            hash_ = *found->group("hash");
            modified_ = found->group("modified").has_value();
        }
    }

    [[nodiscard]] extraction result() const {
        extraction all{{{{"git_hash"}, hash_}, {{"git_modified", column_type::boolean}, modified_}}};
        hardware_.add_values(all.values);
        if (options_.text) {
            all.values.push_back({{"hardware_text"}, hardware_.host_text()});
            all.values.push_back({{"gpu_text"}, hardware_.gpu_text()});
        }
        const value trained = add_values(train_, all.values);
        const value tested = add_values(test_, all.values);
        all.values.push_back(
            {{"result", column_type::text, "", column_role::headline}, tested.known() ? tested : trained});
        return all;
    }

private:
    static constexpr std::string_view build_keyword = "Build SHA1:";

    /// The last line with a heading of one kind.
    struct last_result {
        std::string phase;
        std::string keyword;
        pattern heading;  // Its named groups become columns.
        std::string line{};
        std::optional<std::size_t> line_number{};

        void read(std::string_view next, std::size_t number) {
            if (!contains(next, keyword) || !heading.search(next, next.find(keyword))) return;
            line = next;
            line_number = number;
        }
    };

    /// Returns the result in brief.
    value add_values(const last_result& last, std::vector<extracted_value>& values) const {
        const std::optional<pattern_match> found = last.heading.search(last.line);
        values.push_back({{last.phase + "_line", column_type::integer}, last.line_number});
        for (const std::string& group : last.heading.group_names()) {
            const auto number = found ? parse_integer(*found->group(group)) : std::nullopt;
            values.push_back({{last.phase + '_' + group, column_type::integer}, number});
        }
        const cntk_result fields(std::string_view(last.line).substr(found ? found->position() + found->length() : 0));
        if (options_.text)
            values.push_back({{last.phase + "_text"}, fields.text(std::string(found ? found->text() : ""))});
        fields.add_values(last.phase, values);
        return fields.brief(last.phase);
    }

    cntk_extractor_options options_;
    pattern build_{R"(Build SHA1:\s*(?<hash>[0-9a-fA-F]{7,})\b(?<modified>\s*\(modified\))?)"};
    std::optional<std::string> hash_;
    std::optional<bool> modified_;
    cntk_hardware hardware_;
    last_result train_{"train", "Finished Epoch[",
                       pattern(R"(Finished Epoch\[ *(?<epoch>\d+) of (?<epochs>\d+)\]: \[Training\])")};
    last_result test_{"test", "Final Results:", pattern(R"(Final Results: Minibatch\[1-(?<minibatches>\d+)\]:)")};
};

}  // namespace detail::baseline

ASSAY_API cntk_extractor::cntk_extractor(cntk_extractor_options options) : log_(detail::baseline::cntk_log(options)) {}

ASSAY_API std::vector<std::string> cntk_extractor::keywords() const {
    return std::any_cast<const detail::baseline::cntk_log&>(log_).keywords();
}

ASSAY_API void cntk_extractor::read(std::string_view line, std::size_t number) {
    auto& log = std::any_cast<detail::baseline::cntk_log&>(log_);
    log.read(line, number);
    in_block_ = log.in_block();
}

ASSAY_API extraction cntk_extractor::result() const {
    return std::any_cast<const detail::baseline::cntk_log&>(log_).result();
}

}  // namespace assay::inline ASSAY_ABI
