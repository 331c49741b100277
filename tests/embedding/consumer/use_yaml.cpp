#include <assay/io/yaml_reader.hpp>

#include <fstream>

int main() {
    std::ofstream("run.yml") << "loss: 0.25\n";
    return assay::read_yaml(assay::text_reader("run.yml")).find("loss") != nullptr ? 0 : 1;
}
