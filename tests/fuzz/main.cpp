// libFuzzer's entry. It runs the target that FUZZ_TARGET names; see run.sh.
#include <fuzz/target.hpp>

#include <cstddef>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const name = std::getenv("FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    static const fuzz::function body = fuzz::targets().at(name != nullptr ? name : "");
    fuzz::accepted([&] { body({reinterpret_cast<const char*>(data), size}); });
    return 0;
}
