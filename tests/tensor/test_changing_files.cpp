#include <assay/io/detail/files/bus_errors.hpp>
#include <assay/io/mapped_reads.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/npz.hpp>
#include <assay/tensor/safetensors.hpp>

#include "support/support.hpp"
#include "support/zip_fixture.hpp"

#include <sys/wait.h>

#include <chrono>
#include <functional>

namespace {

/// Runs `action` in the middle of a pass, when the chunk has been fetched and only its first block looked at.
struct saboteur {
    std::function<void()> action;

    void add(const assay::tensor_block<double>& next) const {
        if (next.offset == 0) action();
    }
    void merge(const saboteur&) {}
};

/// What comes of comparing zeros with a file of zeros, which is what lost pages read as.
std::string outcome_of_pass(const std::filesystem::path& path, std::function<void()> during) {
    const std::vector<float> zeros(100'000);
    assay::write_npy(zeros, path);
    last_write_time(path, last_write_time(path) - std::chrono::hours(1));
    saboteur meddling{std::move(during)};
    try {
        return assay::compare(assay::read_npy(path), zeros, assay::auto_rule(), {}, meddling).message;
    } catch (const assay::error& problem) {
        return problem.what();
    }
}

void check_changes_are_seen() {
    const support::scratch_folder folder;
    const std::filesystem::path path = folder / "a.npy";
    CHECK_CONTAINS(outcome_of_pass(path, [] {}), "tensors agree");
    for (const std::uintmax_t lost : {4U, 300'000U}) {  // Within the last page there is no SIGBUS.
        CHECK_CONTAINS(outcome_of_pass(path, [&] { resize_file(path, file_size(path) - lost); }),
                       "a.npy: the file was cut short while it was being read");
    }
    CHECK_CONTAINS(outcome_of_pass(path, [&] { folder.write("a.npy", support::content_of(path)); }),
                   "a.npy: the file changed while it was being read");
}

}  // namespace

TEST_CASE("a file that is cut or saved anew in the middle of a pass is an error, whether it is copied or mapped") {
    check_changes_are_seen();
    assay::enable_mapped_reads();
    check_changes_are_seen();
}

TEST_CASE("a file cut between opening and reading is an error") {
    const support::scratch_folder folder;
    assay::write_npy(assay::tensor(std::vector<float>(100'000, 1), {100'000}), folder / "a.npy");
    const assay::tensor opened = assay::read_npy(folder / "a.npy");
    std::filesystem::resize_file(folder / "a.npy", 1000);
    std::vector<double> values(opened.size());
    CHECK_CONTAINS(support::error_of([&] { opened.read(0, values); }), "cut short while it was being read");
}

TEST_CASE("a safetensors file that is replaced after its header was read is not read at the old offsets") {
    const support::scratch_folder folder;
    const auto save = [&](const std::string& header) {
        return folder.write("a.safetensors", static_cast<char>(header.size()) + std::string(7, '\0') + header + "x");
    };
    const std::string header = R"({"a":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}})";
    const assay::safetensors_file opened(save(header));
    std::vector<double> values(1);
    opened.read("a").read(0, values);
    CHECK(values[0] == 'x');
    save(header + "        ");
    CHECK_CONTAINS(support::error_of([&] { opened.read("a").read(0, values); }), "changed while it was being read");
}

TEST_CASE("an npz archive that inflates further than deflate can is refused unread") {
    const support::scratch_folder folder;
    const std::vector<std::uint8_t> zeros(4'000'000);
    assay::write_npy(zeros, folder / "a.npy");
    const std::map<std::string, std::string> members{{"a.npy", support::content_of(folder / "a.npy")}};
    CHECK(assay::npz_file(support::write_zip(folder / "deflate.npz", members)).read("a").size() == zeros.size());
    const auto bomb = support::write_zip(folder / "bzip2.npz", members, ZIP_CM_BZIP2);
    CHECK_CONTAINS(support::error_of([&] { assay::npz_file{bomb}; }), "more than the limit of 1,100 times");
}

TEST_CASE("a tensor made from a vector keeps it") {
    const assay::tensor kept(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
    CHECK(kept.shape() == assay::extents{2, 3});
    std::vector<double> values(2);
    kept.read(4, values);
    CHECK(values == std::vector<double>{5, 6});
    CHECK_CONTAINS(support::error_of([] { assay::tensor(std::vector<float>(5), {2, 3}); }), "do not fit a range of 5");
}

TEST_CASE("a bus error that is not assay's still ends the process") {
    assay::enable_mapped_reads();
    const ::pid_t child = ::fork();
    if (child == 0) {
        ::close(STDERR_FILENO);
        assay::detail::earlier_bus_action = {};  // Not a sanitizer's, which would only exit.
        ::raise(SIGBUS);
        ::_exit(0);
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGBUS));
}
