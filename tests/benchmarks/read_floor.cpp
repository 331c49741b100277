/// The floor for comparing dumps: two threads that only open every file under the given folder and read every byte.
/// Large files are mapped and small ones read, whichever is quicker.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

#if defined(__x86_64__)
[[gnu::target("avx2")]]
#endif
std::uint64_t
fold(const std::uint64_t* words, std::size_t bytes) {
    constexpr std::size_t lanes = 4;
    std::array<std::uint64_t, lanes> sums{};
    for (std::size_t done = 0; done + lanes <= bytes / sizeof *words; done += lanes) {
        for (std::size_t i = 0; i < lanes; ++i) sums[i] += words[done + i];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

std::uint64_t read_file(const std::string& path, std::vector<std::uint64_t>& buffer) {
    const int descriptor = ::open(path.c_str(), O_RDONLY);
    struct stat status {};
    if (::fstat(descriptor, &status) != 0) std::terminate();
    const auto size = static_cast<std::size_t>(status.st_size);
    std::uint64_t sum = 0;
    if (size <= buffer.size() * sizeof buffer[0]) {
        if (::read(descriptor, buffer.data(), size) != status.st_size) std::terminate();
        sum = fold(buffer.data(), size);
    } else {
        void* const mapped = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
        if (mapped == MAP_FAILED) std::terminate();
        sum = fold(static_cast<const std::uint64_t*>(mapped), size);
        ::munmap(mapped, size);
    }
    ::close(descriptor);
    return sum;
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> paths;
    for (int i = 1; i < argc; ++i) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[i])) {
            if (entry.is_regular_file()) paths.push_back(entry.path());
        }
    }
    std::atomic<std::size_t> next = 0;
    std::atomic<std::uint64_t> total = 0;
    const auto work = [&] {
        std::vector<std::uint64_t> buffer(1 << 14);
        for (std::size_t i = 0; (i = next++) < paths.size();) total += read_file(paths[i], buffer);
    };
    std::thread second(work);
    work();
    second.join();
    std::cout << paths.size() << " files, sum " << total << '\n';
}
