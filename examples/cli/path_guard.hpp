/// Keeps a run from writing over what it reads, or to one file twice, however the paths are spelled or linked.
#pragma once

#include <filesystem>
#include <vector>

namespace cli {

/// The functions may be called in any order. Each throws assay::error as soon as two paths clash.
class path_guard {
public:
    void reads(const std::filesystem::path& input);
    void writes(const std::filesystem::path& output);

    /// As writes(). Inside an input folder, it also refuses a file that the job might find there.
    void writes_report(const std::filesystem::path& output);

private:
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::filesystem::path> outputs_;
    std::vector<std::filesystem::path> possible_inputs_;  // Among the outputs.
};

}  // namespace cli
