#include <assay/io/detail/files/zip.hpp>

#include <fstream>
#include <string>

int main() {
    std::ofstream("empty.zip", std::ios::binary) << "PK\5\6" << std::string(18, '\0');
    return assay::detail::zip_archive("empty.zip").members().empty() ? 0 : 1;
}
