// Fuzz targets for tensor files.
#include <assay/tensor/npy.hpp>
#include <assay/tensor/npz.hpp>
#include <assay/tensor/safetensors.hpp>

#include <fuzz/target.hpp>

#include <cstring>
#include <vector>

namespace {

std::vector<double> first_values(const assay::tensor& source) {
    std::vector<double> numbers(static_cast<std::size_t>(std::min<std::uint64_t>(source.size(), 1 << 16)));
    source.read(0, numbers);
    return numbers;
}

template <class Archive>
void read_members(const Archive& archive) {
    for (const std::string& name : archive.names()) fuzz::accepted([&] { first_values(archive.read(name)); });
}

void fuzz_npy(std::string_view bytes) {
    if (bytes.starts_with("PK")) return read_members(assay::npz_file(fuzz::file("a.npz", bytes)));
    const assay::tensor read = assay::read_npy(fuzz::file("a.npy", bytes), {.byte_type = assay::dtype::f8_e4m3});
    fuzz::require(read.size() <= bytes.size(), "a file holds its elements");

    assay::write_npy(read, fuzz::folder() / "copy.npy");
    const assay::tensor copy = assay::read_npy(fuzz::folder() / "copy.npy");
    fuzz::require(copy.shape() == read.shape(), "a written tensor keeps its shape");
    const std::vector<double> before = first_values(read);
    const std::vector<double> after = first_values(copy);
    fuzz::require(before.empty() || std::memcmp(before.data(), after.data(), before.size() * sizeof(double)) == 0,
                  "a written tensor keeps its values");
}

void fuzz_safetensors(std::string_view bytes) {
    // Few mutations would keep the header's length true, so an input in text gets it put in front.
    std::string content(bytes);
    if (bytes.starts_with('{')) {
        const std::uint64_t length = std::min(bytes.find('\n'), bytes.size());
        content.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
    }
    read_members(assay::safetensors_file(fuzz::file("a.safetensors", content)));
}

const fuzz::target npy_target("npy", fuzz_npy);
const fuzz::target safetensors_target("safetensors", fuzz_safetensors);

}  // namespace
