// Part of each doctest suite that has fuzz targets.
#include <fuzz/target.hpp>
#include <support/support.hpp>

TEST_CASE("every input of the fuzz corpus is read, or refused with assay's own error") {
    REQUIRE(!fuzz::targets().empty());
    for (const auto& named : fuzz::targets()) {
        if (support::lacks(named.first)) continue;
        int read = 0;
        for (const auto& input : std::filesystem::directory_iterator(ASSAY_FUZZ_CORPUS "/" + named.first)) {
            INFO(input.path());
            CHECK_NOTHROW(read += fuzz::accepted([&] { named.second(support::content_of(input)); }) ? 1 : 0);
        }
        CHECK_MESSAGE(read > 0, "no input gets through ", named.first);
    }
}
