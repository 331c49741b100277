#include <assay/io/detail/files/crc32.hpp>
#include <assay/io/detail/files/zip.hpp>

#include <fstream>
#include <string>

int main() {
    std::ofstream("empty.zip", std::ios::binary) << "PK\5\6" << std::string(18, '\0');
    const std::uint32_t check_value = assay::detail::crc32_of(reinterpret_cast<const std::byte*>("123456789"), 9);
    return assay::detail::zip_archive("empty.zip").members().empty() && check_value == 0xCBF43926 ? 0 : 1;
}
