#include <assay/baseline/rules_file.hpp>

#include <fstream>

int main() {
    std::ofstream("testcases.yml") << "testCases:\n  Finishes:\n    patterns: [Done]\n";
    return assay::read_check_rules("testcases.yml").cases.at(0).name == "Finishes" ? 0 : 1;
}
