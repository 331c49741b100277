/// Times one way of saving tensors, and prints the seconds: `capture_writes WAY COUNT ELEMENTS FOLDER`.
/// WAY is `capture`; `npy`, for write_npy of each; or `plain`, which only writes the same bytes to one file.
#include <assay/dump/capture.hpp>
#include <assay/tensor/npy.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <numeric>
#include <span>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string& way = arguments.at(0);
    const std::size_t count = std::stoul(arguments.at(1));
    const std::size_t elements = std::stoul(arguments.at(2));
    const std::filesystem::path folder = arguments.at(3);
    create_directories(folder);
    std::vector<float> values(count * elements);
    std::iota(values.begin(), values.end(), 0.0F);
    // No two are equal, so that a capture must store them all.
    for (std::size_t i = 0; i < count; ++i) values[i * elements] = static_cast<float>(i);
    const auto tensor_at = [&](std::size_t i) { return std::span(values).subspan(i * elements, elements); };
    const auto name_at = [](std::size_t i) { return "block" + std::to_string(i) + ".output.0"; };

    const auto start = std::chrono::steady_clock::now();
    if (way == "capture") {
        assay::capture run(folder);
        for (std::size_t i = 0; i < count; ++i) run.add(name_at(i), tensor_at(i));
        run.close();
    } else if (way == "npy") {
        for (std::size_t i = 0; i < count; ++i) assay::write_npy(tensor_at(i), folder / (name_at(i) + ".npy"));
    } else {
        const int file = ::open((folder / "bytes").c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
        for (std::size_t i = 0; i < count; ++i) {
            const std::span<const float> next = tensor_at(i);
            if (::write(file, next.data(), next.size_bytes()) != static_cast<ssize_t>(next.size_bytes())) return 2;
        }
        ::close(file);
    }
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}
