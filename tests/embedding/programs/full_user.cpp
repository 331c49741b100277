/// Meets both single headers in one source file, and opts in to more on a second inclusion.
// clang-format off
#include <assay/assay_core.hpp>
#include <assay/assay.hpp>
#define ASSAY_WITH_ALL
#include <assay/assay.hpp>
#include <assay/assay_core.hpp>
// clang-format on

#include <fstream>
#include <iostream>
#include <string>

std::string core_user();  // Built against another version.

int main() {
    std::ofstream("run.json") << R"({"loss": 0.25})";
    const bool read = assay::detail::read_json(assay::text_reader("run.json")).find("loss") != nullptr;
    std::cout << ASSAY_VERSION "\n" << core_user();
    return read && !assay::compare(std::vector<float>{1}, std::vector<float>{2}) ? 0 : 1;
}
