#include <assay/dump/onnx_layout.hpp>

#include <fstream>

int main() {
    std::ofstream("x.pb") << "\x08\x03\x10\x02\x4A\x03xyz";  // Three bytes.
    return assay::onnx_layout::list("x.pb").entries.at(0).read().size() == 3 ? 0 : 1;
}
