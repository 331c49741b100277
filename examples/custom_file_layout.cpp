/// A file format of your own: here, text with a number a line. assay finds such files anywhere in a tree.
#include <assay/dump/compare.hpp>
#include <assay/write/pretty.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

struct number_lines {
    static std::vector<std::string> endings() { return {".numbers"}; }

    /// An entry without a name is named after its file.
    static assay::dump_listing list(const std::filesystem::path& file) {
        const auto read = [file] {
            std::ifstream text(file);
            std::vector<double> values;
            for (double value = 0; text >> value;) values.push_back(value);
            if (!text.eof()) throw assay::error({file.string(), values.size() + 1}, "expected a number");
            return assay::tensor(values, {values.size()});
        };
        return {{{.file = file.string(), .read = read}}};
    }
};

int main() {
    std::filesystem::create_directories("actual/block");
    std::filesystem::create_directories("expected/block");
    std::ofstream("actual/block/bias.numbers") << "1\n2\n4\n";
    std::ofstream("expected/block/bias.numbers") << "1\n2\n3\n";
    const assay::summary totals =
        assay::compare_dumps("actual", "expected", assay::pretty_writer(std::cout), {.layouts = {number_lines{}}});
    return totals.highlight && totals.highlight->row.name == "block/bias" ? 0 : 1;
}
