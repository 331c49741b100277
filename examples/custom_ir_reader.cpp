// Teaches the trace job a new IR, whose instructions end in "@ FILE LINE".
#include <assay/trace/list.hpp>
#include <assay/write/pretty.hpp>

#include <fstream>
#include <iostream>
#include <sstream>

struct toy_reader {
    static std::string_view name() { return "toy"; }
    static bool recognizes(std::string_view line) { return line == "toy v1"; }

    static assay::ir_mentions read(assay::text_reader& ir) {
        assay::ir_mentions found{.shows_callers = false};
        while (const auto line = ir.next_line()) {
            const std::size_t at = line->find('@');
            if (at == std::string_view::npos) continue;
            std::istringstream place(std::string(line->substr(at + 1)));
            std::string file;
            std::size_t number = 0;
            if (!(place >> file >> number)) throw assay::error(ir.where(), "expected a file and a line after @");
            found.add(file, number);
        }
        return found;
    }
};

int main() {
    std::ofstream("model.toy") << "toy v1\nmul r0 r1 @ model.py 7\nadd r0 r2 @ model.py 8\n";
    const assay::ir_dump dump = assay::read_ir("model.toy", {.readers = {toy_reader()}});
    return assay::list_mentions(dump, assay::pretty_writer(std::cout)).passed == 2 ? 0 : 1;
}
