// The names that the capture release added to tensor/, dump/ and testing/.
#include <assay/dump/capture.hpp>
#include <assay/dump/capture_layout.hpp>
#include <assay/dump/capture_options.hpp>
#include <assay/dump/compare.hpp>
#include <assay/dump/fingerprint.hpp>
#include <assay/dump/gguf_layout.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/dump/onnx_layout.hpp>
#include <assay/dump/pairing.hpp>
#include <assay/dump/polygraphy_layout.hpp>
#include <assay/dump/raw_layout.hpp>
#include <assay/dump/safetensors_layout.hpp>
#include <assay/dump/torch_layout.hpp>
#include <assay/tensor/compare.hpp>
#include <assay/tensor/npy_options.hpp>
#include <assay/tensor/source.hpp>
#include <assay/testing/run_baseline.hpp>

#include "release.hpp"

#include <array>
#include <cstdint>
#include <source_location>
#include <span>

namespace {

/// Each row has one element of padding.
struct gapped_matrix {
    std::array<float, 6> elements{0, 1, -1, 2, 3, -1};
};

}  // namespace

template <>
struct assay::tensor_traits<gapped_matrix> {
    static auto view(const gapped_matrix& matrix) { return assay::tensor_view(matrix.elements.data(), {2, 2}, {3, 1}); }
};

namespace {

STARTS_WITH_MEMBERS(compare_options, x.precision, x.threads, x.diagnoses, x.controls);
STARTS_WITH_MEMBERS(npy_options, x.byte_type, x.byte_type_is_ambiguous);
STARTS_WITH_MEMBERS(measured_noise, x.rel_l2, x.peak, x.typical_row, x.worst_row);
STARTS_WITH_MEMBERS(pair_context, x.name, x.actual, x.expected, x.compute, x.noise, x.update_rounding);
STARTS_WITH_MEMBERS(row_statistics, x.width, x.scale, x.typical, x.worst, x.worst_index);
STARTS_WITH_MEMBERS(tensor_statistics, static_cast<const assay::error_statistics&>(x), x.size, x.nonfinite, x.unmasked,
                    x.rows, x.median_magnitude);
STARTS_WITH_MEMBERS(capture_options, x.rank, x.rank_count, x.id, x.precision, x.fingerprints);
STARTS_WITH_MEMBERS(capture_details, x.precision, x.optional, x.source, x.caller, x.attributes);
STARTS_WITH_MEMBERS(dump_options, x.rule, x.precision, x.allow_missing, x.min_paired, x.names, x.ranks, x.steps,
                    x.shard, x.show_sources, x.npy, x.layouts, x.metrics, x.diagnoses, x.settings, x.threads,
                    x.progress, x.pairing, x.controls, x.before, x.pair_by_value, x.save_pairs, x.join, x.align);
STARTS_WITH_MEMBERS(tensor_origin, x.source, x.hint, x.attributes);
STARTS_WITH_MEMBERS(dump_entry, x.name, x.file, x.read, x.site, x.computed_as, x.shapeless, x.statistics, x.optional,
                    x.origin, x.typeless);
STARTS_WITH_MEMBERS(dump_listing, x.entries, x.problems, x.order_is_guess, x.used_files, x.other_files, x.warnings);
STARTS_WITH_MEMBERS(dump_part, x.rank, x.step, x.list, x.has_statistics, x.claims, x.has_origins, x.counts_from_zero,
                    x.has_fingerprints);
STARTS_WITH_MEMBERS(dump_run, x.path, x.parts);
STARTS_WITH_MEMBERS(entry_match, x.actual, x.expected);

static_assert(assay::dump_layout<assay::capture_layout> && assay::dump_layout<assay::polygraphy_layout> &&
              assay::dump_layout<assay::torch_layout> && assay::dump_layout<assay::sglang_layout> &&
              assay::dump_layout<assay::megatron_layout>);
static_assert(assay::file_layout<assay::gguf_layout> && assay::file_layout<assay::onnx_layout> &&
              assay::file_layout<assay::raw_layout> && assay::file_layout<assay::torch_layout> &&
              assay::file_layout<assay::npz_layout> && assay::file_layout<assay::safetensors_layout>);

/// 0, 1, 2, ... times `factor`.
struct ramp_source {
    using value_type = float;
    assay::extents size{2, 2};
    float factor = 1;

    [[nodiscard]] assay::extents shape() const { return size; }
    void read(std::uint64_t position, std::span<float> values) const {
        for (float& each : values) each = factor * static_cast<float>(position++);
    }
};
static_assert(assay::tensor_source<ramp_source> && !assay::tensor_source<gapped_matrix>);
static_assert(assay::comparable_tensor<ramp_source> && assay::comparable_tensor<gapped_matrix> &&
              assay::comparable_tensor<double> && assay::comparable_tensor<std::vector<std::vector<int>>>);

assay::dump_entry ramp_entry(const char* name, float factor) {
    return {.name = name, .read = [factor] { return assay::tensor(ramp_source{.factor = factor}); }};
}

assay::dump_run run_in_memory(const assay::dump_listing& listing) {
    return {"memory", std::vector<assay::dump_part>{{.list = [listing] { return listing; }, .has_origins = true}}};
}

/// A file holds the factor of one ramp.
struct ramp_files {
    static std::vector<std::string> endings() { return {".ramp"}; }
    static assay::dump_listing list(const std::filesystem::path& file) {
        return {{ramp_entry("", std::stof(support::content_of(file)))}};
    }
};
static_assert(assay::file_layout<ramp_files> && !assay::dump_layout<ramp_files>);

struct first_with_last {
    std::vector<assay::entry_match> operator()(std::span<const assay::dump_entry>,
                                               std::span<const assay::dump_entry> expected) const {
        return {{0, expected.size() - 1}};
    }
};
static_assert(assay::pairing_policy<first_with_last> && assay::pairing_policy<assay::any_pairing> &&
              !assay::pairing_policy<ramp_files>);

struct twice_the_noise_rule {
    static assay::judgement judge(const assay::tensor_statistics& measured, const assay::pair_context& pair) {
        return {pair.noise && !pair.update_rounding && measured.rel_l2 <= 2 * pair.noise->rel_l2};
    }
};

TEST_CASE("a source, an array type of one's own and nested ranges are tensors") {
    CHECK(assay::compare(ramp_source{}, gapped_matrix{}));
    CHECK(assay::compare(std::vector<std::vector<int>>{{0, 1}, {2, 3}}, ramp_source{}));

    const gapped_matrix matrix;
    const assay::tensor borrowed = assay::tensor_of(matrix);
    CHECK(borrowed.stored_type() == assay::dtype::f32);
    std::array<float, 2> middle{};
    borrowed.read_bytes(1, std::as_writable_bytes(std::span(middle)));
    CHECK(middle == std::array<float, 2>{1, 2});

    const assay::npy_options named = assay::parse_byte_type("float8_e4m3").value_or(assay::npy_options{});
    CHECK((named.byte_type == assay::dtype::f8_e4m3 && named.byte_type_is_ambiguous));
    CHECK_FALSE(assay::parse_byte_type("no type"));
}

TEST_CASE("controls give a rule the noise, and statistics have rows") {
    const ramp_source expected{{4, 16}};
    const auto off_by = [&](float share) { return assay::tensor(ramp_source{expected.size, 1 + share}); };
    const assay::compare_options options{.controls = {off_by(0x1p-10F)}};
    CHECK(assay::compare(off_by(0x1p-10F), expected, twice_the_noise_rule{}, options));
    CHECK_FALSE(assay::compare(off_by(0x1p-8F), expected, twice_the_noise_rule{}, options));

    const assay::tensor_statistics measured = assay::compare(off_by(0.5F), expected).statistics;
    const assay::row_statistics rows = measured.rows.value_or(assay::row_statistics{});
    CHECK(rows.width == 16);
    CHECK(rows.worst == doctest::Approx(0.5));
    CHECK((measured.median_magnitude >= 1 && measured.median_magnitude <= 63));
}

TEST_CASE("a capture is written, listed and compared") {
    const support::scratch_folder folder;
    assay::capture run(folder / "run", {.rank = 0, .rank_count = 1, .id = "job"});
    run.add("a", ramp_source{}, {.source = {"model.py", 12}, .attributes = {{"role", "output"}}});
    run.next_step();
    run.add("a", gapped_matrix{}, {.optional = true}, std::source_location::current());
    run.note_not_captured("the cache");
    assay::capture moved = std::move(run);
    moved.close();

    REQUIRE(assay::capture_layout::recognizes(folder / "run"));
    const std::vector<assay::dump_part> parts = assay::dump_parts(folder / "run");
    REQUIRE(parts.size() == 2);
    CHECK((parts[1].rank == 0 && parts[1].step == 1 && parts[1].list().entries.at(0).optional));
    const std::shared_ptr<const assay::tensor_origin> origin = parts[0].list().entries.at(0).origin;
    REQUIRE(origin);
    CHECK(origin->source == "model.py:12");
    CHECK(origin->attributes == std::vector<assay::tag>{{"role", "output"}});

    assay::capture crashed(folder / "crashed");
    crashed.add("a", ramp_source{});
    crashed.abandon("out of memory");
    assay::report kept;
    const assay::summary totals = assay::compare_dumps(folder / "crashed", folder / "run", kept, {.steps = {0}});
    CHECK((totals.passed == 1 && totals.errors == 1));
}

TEST_CASE("a run in memory is paired by a policy, and a file layout reads a tree") {
    assay::report kept;
    const assay::dump_run one = run_in_memory({{ramp_entry("x", 2)}});
    const assay::dump_run two = run_in_memory({{ramp_entry("a", 1), ramp_entry("b", 2)}});
    CHECK(assay::compare_dumps(one, two, kept, {.pairing = first_with_last{}}).passed == 1);

    const support::scratch_folder folder;
    folder.write("tree/a.ramp", "1");
    folder.write("tree/b.ramp", "3");
    assay::report of_tree;
    const assay::summary totals = assay::compare_dumps(assay::dump_run{folder / "tree"}, two, of_tree,
                                                       {.layouts = {ramp_files{}, assay::raw_layout{}}});
    CHECK((totals.passed == 1 && totals.failed == 1));
    CHECK(assay::any_layout(ramp_files{}).endings() == release::texts{".ramp"});
    CHECK(assay::dump_parts(folder / "tree/a.ramp", {.layouts = {ramp_files{}}}).size() == 1);
}

TEST_CASE("a fingerprint is written, and serves as a stored baseline") {
    const support::scratch_folder folder;
    assay::report kept;
    const assay::stored_baseline of_file(folder / "file.fingerprint");
    CHECK(assay::fingerprint(release::input("expected.npy"), of_file.own_path(), kept).passed == 1);
    CHECK(assay::compare_dumps(release::input("expected.npy"), of_file, kept).passed == 1);
    CHECK(assay::compare_dumps(release::input("actual.npy"), of_file, kept, {.threads = 1}).failed == 1);

    const assay::dump_run run = run_in_memory({{ramp_entry("a", 1)}});
    const assay::stored_baseline of_run(folder / "run.fingerprint");
    CHECK(assay::fingerprint(run, folder / "run.fingerprint", kept, {.threads = 1}).passed == 1);
    CHECK(assay::compare_dumps(run, of_run, kept).passed == 1);
    CHECK(assay::compare(ramp_source{}, of_run));
    CHECK_FALSE(assay::compare(ramp_source{.factor = 2}, of_run));
}

}  // namespace
