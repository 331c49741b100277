#include <assay/dump/compare.hpp>
#include <assay/dump/detail/layouts/mindspore_name.hpp>
#include <assay/dump/detail/pairing/op_port.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/tensor/npy.hpp>
#include <assay/tensor/npz.hpp>

#include <support/support.hpp>
#include <support/zip_fixture.hpp>

#include <numeric>
#include <random>

TEST_SUITE_BEGIN("dump formats");

namespace {

/// Each side is one tensor, whose maximum is the name of its folder.
struct maximum_layout {
    static bool recognizes(const std::filesystem::path&) { return true; }

    static std::vector<assay::dump_part> parts(const std::filesystem::path& root) {
        assay::recorded_statistics made{.type = assay::dtype::f32, .shape = {4}};
        made.figures.set(assay::dump_statistic::largest, std::stod(root.filename()));
        const assay::dump_entry entry{.name = "x", .statistics = std::make_shared<assay::recorded_statistics>(made)};
        return {{.list = [entry] { return assay::dump_listing{{entry}}; }, .has_statistics = true}};
    }
};

struct within_one_rule {
    static assay::judgement judge(const assay::tensor_statistics&, const assay::pair_context&) { return {}; }
    static assay::statistic_tolerance tolerance(const assay::pair_context&) { return {.atol = 1}; }
};

}  // namespace

TEST_CASE("a layout of the caller's may give statistics, and a rule its tolerance for them") {
    const support::scratch_folder folder;
    assay::dump_options options{.layouts = {maximum_layout()}};
    assay::report kept;
    CHECK(assay::compare_dumps(folder.write("2.5", ""), folder.write("2", ""), kept, options).failed == 1);
    CHECK(kept.cell(0, "max_rel_diff") == assay::value(0.25));
    options.rule = within_one_rule();
    CHECK(assay::compare_dumps(folder / "2.5", folder / "2", kept, options).passed == 1);
}

TEST_CASE("any op name survives a MindSpore file name") {
    const std::array<std::string, 7> words{"fc3", "input", "output", "0", "12", "Default--net", "Add-op7"};
    std::mt19937 draw(1);
    for (int round = 0; round < 500; ++round) {
        std::string op = words[draw() % words.size()];
        for (auto more = draw() % 5; more != 0; --more) op.append(".").append(words[draw() % words.size()]);
        const std::string name = "Add." + op + ".3.4.1734008383669918.input.2.ND.bfloat16";
        const auto parsed = assay::detail::parse_mindspore_name(name).value_or(assay::detail::mindspore_name{});
        assay::dump_entry entry;
        parsed.describe(entry);
        REQUIRE(entry.name == op + ".input.2");
        REQUIRE(assay::detail::op_port_of(entry.name).value_or(assay::detail::op_port{}).op == op);
        REQUIRE(parsed.site == "3.4");
        REQUIRE(parsed.original_type == assay::dtype::bf16);
    }
}

TEST_CASE("a streamed npz member can be read in any order, and outlives its archive") {
    const support::scratch_folder folder;
    std::vector<float> counting(300'000);
    std::iota(counting.begin(), counting.end(), 0.0F);
    assay::write_npy(counting, folder / "x.npy");
    const auto path = support::write_zip(folder / "a.npz", {{"x.npy", support::content_of(folder / "x.npy")}});
    CHECK_CONTAINS(support::error_of([&] { return assay::npz_file(path).read("y"); }), "no array \"y\"");

    const assay::tensor values = assay::npz_file(path).read("x");
    std::mt19937 draw(1);
    for (int round = 0; round < 40; ++round) {
        const std::uint64_t position = round == 1 ? counting.size() - 2 : draw() % (counting.size() - 1);
        std::array<double, 2> two{};
        values.read(position, two);
        REQUIRE(two == std::array{static_cast<double>(position), static_cast<double>(position + 1)});
    }
}

TEST_CASE("a file whose layout was not asked for is an error, never passed over") {
    for (const std::string name : {"w.npz", "w.safetensors", "model.safetensors.index.json", "dump.json"}) {
        const support::scratch_folder folder;
        assay::write_npy(assay::tensor(std::vector<float>{1}, {1}), folder / "x.npy");
        folder.write(name, "{}");
        assay::report kept;
        CHECK(assay::compare_dumps(folder.path(), folder.path(), kept).passed == 1);
        CHECK_CONTAINS(kept.rows.at(0).message, (name + ": none of the layouts reads this file").c_str());
    }
}

TEST_CASE("options that are used again read an npz archive afresh") {
    const support::scratch_folder folder;
    const auto save = [&](const char* name, float number) {
        assay::write_npy(assay::tensor(std::vector<float>{number}, {1}), folder / "x.npy");
        std::filesystem::remove(folder / name);
        return support::write_zip(folder / name, {{"x.npy", support::content_of(folder / "x.npy")}});
    };
    const assay::dump_options options{.layouts = {assay::npz_layout()}};
    CHECK(assay::compare_dumps(save("a.npz", 1), save("e.npz", 1), assay::report(), options).passed == 1);
    CHECK(assay::compare_dumps(save("a.npz", 2), folder / "e.npz", assay::report(), options).failed == 1);
}

TEST_SUITE_END();
