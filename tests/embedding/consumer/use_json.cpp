#include <assay/io/json_reader.hpp>

#include <fstream>

int main() {
    std::ofstream("run.json") << R"({"loss": 0.25})";
    return assay::read_json(assay::text_reader("run.json")).find("loss") != nullptr ? 0 : 1;
}
