#include <assay/dump/all_layouts.hpp>
#include <assay/dump/compare.hpp>
#include <assay/dump/detail/layouts/statistic_csv.hpp>
#include <assay/io/mapped_reads.hpp>
#include <assay/tensor/npy.hpp>

#include <support/support.hpp>
#include <support/zip_fixture.hpp>

namespace {

/// Cuts a file in the middle of a pass, when its first chunk has been fetched and only one block looked at.
struct file_cutter {
    std::filesystem::path path;
    std::uintmax_t size = 0;

    void add(const assay::tensor_block<double>& next) const {
        if (next.offset == 0) std::filesystem::resize_file(path, size);
    }
    void merge(const file_cutter&) {}
    static double value() { return 0; }
};

/// A little over one chunk of zeros, which is what lost pages read as.
std::filesystem::path save_zeros(const support::scratch_folder& folder, const std::string& name) {
    constexpr std::size_t count = 1'200'000;
    if (name.ends_with(".safetensors")) {
        const std::string header = R"({"x":{"dtype":"U8","shape":[1200000],"data_offsets":[0,1200000]}})";
        return folder.write(
            name, static_cast<char>(header.size()) + std::string(7, '\0') + header + std::string(count, '\0'));
    }
    const std::filesystem::path npy = folder / (name.ends_with(".npy") ? name : "member.npy");
    assay::write_npy(assay::tensor(std::vector<std::uint8_t>(count), {count}), npy);
    return name.ends_with(".npy")
               ? npy
               : support::write_zip(folder / name, {{"x.npy", support::content_of(npy)}}, ZIP_CM_STORE);
}

void check_cuts_are_errors() {
    for (const std::string ending : {".npy", ".safetensors", ".npz"}) {
        const support::scratch_folder folder;
        const std::filesystem::path expected = save_zeros(folder, "e" + ending);
        for (const std::uintmax_t lost : {500U, 900'000U}) {
            CAPTURE(ending);
            CAPTURE(lost);
            const std::filesystem::path actual = save_zeros(folder, "a" + ending);
            const assay::dump_options options{.layouts = assay::all_layouts(),
                                              .metrics = {{"cut", file_cutter{actual, file_size(actual) - lost}}},
                                              .threads = 1};
            assay::report kept;
            assay::compare_dumps(actual, expected, kept, options);
            REQUIRE(kept.rows.size() == 1);
            CHECK(kept.rows[0].verdict == assay::verdict::error);
            CHECK_CONTAINS(kept.rows[0].message, actual.c_str());
            std::filesystem::remove(actual);
        }
    }
}

}  // namespace

TEST_SUITE_BEGIN("dump cut files");

TEST_CASE("a tensor file that is cut while it is measured is an error row, whether it is copied or mapped") {
    check_cuts_are_errors();
    assay::enable_mapped_reads();
    check_cuts_are_errors();
}

TEST_CASE("a statistic.csv that is cut at a line's end while it is read does not pass for a shorter one") {
    const support::scratch_folder folder;
    std::string text = "Op Name,IO,Slot,Shape,Max Value\n";
    for (int op = 0; op < 20'000; ++op) text += "op" + std::to_string(op) + ",output,0,(4),1\n";
    const std::filesystem::path path = folder.write("statistic.csv", text);
    assay::detail::statistic_csv opened(path);
    std::filesystem::resize_file(path, text.find("op19000"));
    assay::detail::timed_listing found;
    std::move(opened).add_to(found);
    REQUIRE(found.problems.size() == 1);
    CHECK_CONTAINS(found.problems[0].cause.what(), "cut short while it was being read");
}

TEST_SUITE_END();
