// Fuzz targets for what describes a dump: its CSV and JSON files, its file names, and the reports of shards.
// Also for the files of PyTorch, GGUF, ONNX and Polygraphy, which only layouts read.
#include <assay/dump/api_layout.hpp>
#include <assay/dump/capture_layout.hpp>
#include <assay/dump/detail/fingerprint/fingerprint_reader.hpp>
#include <assay/dump/detail/layouts/mindspore_name.hpp>
#include <assay/dump/detail/layouts/original_forms.hpp>
#include <assay/dump/detail/pairing/name_pairing.hpp>
#include <assay/dump/detail/recorded/recorded_judge.hpp>
#include <assay/dump/detail/run/policy_access.hpp>
#include <assay/dump/gguf_layout.hpp>
#include <assay/dump/merge.hpp>
#include <assay/dump/mindspore_layout.hpp>
#include <assay/dump/msprobe_input.hpp>
#include <assay/dump/name_choice.hpp>
#include <assay/dump/onnx_layout.hpp>
#include <assay/dump/polygraphy_layout.hpp>
#include <assay/dump/safetensors_layout.hpp>
#include <assay/dump/tolerance_choice.hpp>
#include <assay/dump/torch_layout.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/tensor/compare.hpp>

#include <fuzz/target.hpp>

#include <string>
#include <vector>

namespace {

/// Throws unless something was listed.
template <class Layout>
std::vector<assay::dump_entry> fuzzed_entries(const Layout& layout, const std::filesystem::path& root) {
    const std::vector<assay::dump_part> parts = layout.parts(root);
    std::vector<assay::dump_entry> entries = parts.empty() ? std::vector<assay::dump_entry>() : parts[0].list().entries;
    if (entries.empty()) throw assay::error("nothing is listed");
    const std::string folder = (is_directory(root) ? root : root.parent_path()).string() + "/";
    for (const assay::dump_entry& entry : entries) {
        fuzz::require(assay::detail::has_values(entry) || entry.statistics,
                      "an entry has values, statistics or an error");
        if (entry.file.empty()) continue;
        fuzz::require(std::filesystem::path(entry.file.c_str()).lexically_normal().string().starts_with(folder),
                      "no name leads out of the dump");
    }
    return entries;
}

void judge_against_neighbours(const std::vector<assay::dump_entry>& entries) {
    const assay::recorded_statistics* before = nullptr;
    for (const assay::dump_entry& entry : entries) {
        const assay::recorded_statistics* record = entry.statistics.get();
        if (record == nullptr) continue;
        const assay::dtype type = record->type.value_or(assay::dtype::f32);
        const assay::pair_context pair{entry.name, type, type};
        assay::detail::noise_model noise;
        fuzz::require(judge_records({record, record}, pair, {}, noise).passed, "a record equals itself");
        if (before != nullptr) judge_records({before, record}, pair, {}, noise);
        before = record;
    }
}

void read_as_file_name(std::string_view line) {
    static_cast<void>(assay::detail::unconverted_op_name(line));
    const auto parsed = assay::detail::parse_mindspore_name(line);
    if (!parsed) return;
    assay::dump_entry entry;
    parsed->describe(entry);
    const auto port = assay::detail::op_port_of(entry.name);
    fuzz::require(parsed->op_name.empty() || (port && port->op == parsed->op_name), "a tensor's name tells its op");
    fuzz::require(assay::detail::without_op_numbers(entry.name).size() <= entry.name.size(), "names only shrink");
}

void read_as_mapping(std::string_view bytes) {
    for (const char* name : {"mapped/1.npy", "mapped/2", "mapped/3.bin"}) {
        if (!exists(fuzz::folder() / name)) fuzz::file(name, "ab");
    }
    fuzzed_entries(assay::mindspore_layout(), fuzz::file("mapped/mapping.csv", bytes).parent_path());
}

void fuzz_dump_csv(std::string_view bytes) {
    for (const std::string_view line : assay::detail::split(bytes, '\n')) read_as_file_name(line);
    read_as_mapping(bytes);
    const std::filesystem::path path = fuzz::file("statistic.csv", bytes);
    fuzz::accepted([&] { judge_against_neighbours(fuzzed_entries(assay::mindspore_layout(), path)); });
    assay::dump_options options;
    assay::name_choice{.rename_file = path}.apply_to(options);
    options.names.rename("a.output.0");
}

/// The input is shard 0, and with another index shard 1.
void merge_as_shards(const std::filesystem::path& first, std::string text) {
    std::vector shards{first};
    constexpr std::string_view index = R"("index":0,"count":2)";
    if (const std::size_t at = text.find(index); at != std::string::npos)
        shards.push_back(fuzz::file("other.json", text.replace(at, index.size(), R"("index":1,"count":2)")));
    assay::report merged;
    assay::merge_reports(shards, merged);
}

void fuzz_dump_json(std::string_view bytes) {
    const std::filesystem::path path = fuzz::file("json/dump.json", bytes);
    const bool listed = fuzz::accepted([&] { judge_against_neighbours(fuzzed_entries(assay::api_layout(), path)); });
    if (!listed) assay::detail::read_json(assay::text_reader(path));  // The others need the whole of it.
    if (!exists(fuzz::folder() / "json/shard")) fuzz::file("json/shard", std::string_view("\2\0\0\0\0\0\0\0{}", 10));
    fuzz::accepted([&] { fuzzed_entries(assay::safetensors_layout(), path); });
    fuzz::accepted([&] { assay::read_msprobe_input(path); });
    fuzz::accepted([&] {
        assay::dump_options options;
        assay::tolerance_choice{path}.apply_to(options);
        assay::detail::policy_access::tolerance(options.rule, {"layer0.softmax", assay::dtype::f32, assay::dtype::f32});
    });
    fuzz::accepted([&] { merge_as_shards(path, std::string(bytes)); });
}

/// The input is the index of two ranks, whose data is 256 bytes.
void fuzz_capture(std::string_view bytes) {
    constexpr std::size_t data_size = 256;
    for (const std::string stem : {"capture/capture-rank0", "capture/capture-rank1"}) {
        if (!exists(fuzz::folder() / (stem + ".data"))) fuzz::file(stem + ".data", std::string(data_size, '\1'));
        fuzz::file(stem + ".index", bytes);
    }
    std::size_t tensors = 0;
    bool is_sound = true;
    for (const assay::dump_part& part : assay::capture_layout::parts(fuzz::folder() / "capture")) {
        const assay::dump_listing listed = part.list();
        is_sound = is_sound && listed.problems.empty();
        for (const assay::dump_entry& entry : listed.entries) {
            const auto read_whole = [&] {
                const assay::tensor values = entry.read();
                fuzz::require(values.size() <= data_size, "no tensor is larger than the data");
                std::vector<double> all(values.size());
                values.read(0, all);
            };
            fuzz::require(fuzz::accepted(read_whole), "every listed tensor can be read");
            ++tensors;
        }
    }
    fuzz::require(!is_sound || bytes.find("\nend") != std::string_view::npos, "a run without its end has a problem");
    if (tensors == 0) throw assay::error("nothing is listed");
}

const fuzz::target capture_target("capture", fuzz_capture);
const fuzz::target dump_csv_target("dump_csv", fuzz_dump_csv);
const fuzz::target dump_json_target("dump_json", fuzz_dump_json);

/// Reads both ends of every tensor, in both of its forms. Throws unless something was listed.
void read_all(const assay::dump_listing& listing) {
    if (listing.entries.empty()) throw assay::error("nothing is listed");
    const auto read_ends = [](const assay::tensor& values) {
        std::vector<double> numbers(static_cast<std::size_t>(std::min<std::uint64_t>(values.size(), 600)));
        values.read(0, numbers);
        values.read(values.size() - numbers.size(), numbers);
    };
    for (const assay::dump_entry& entry : listing.entries) {
        fuzz::accepted([&] { read_ends(entry.read()); });
        if (entry.original && entry.original->read) fuzz::accepted([&] { read_ends(entry.original->read()); });
    }
}

void fuzz_torch(std::string_view bytes) { read_all(assay::torch_layout::list(fuzz::file("a.pt", bytes))); }

/// The input is the metadata, and then from the first zip archive on the file of chunks.
void fuzz_checkpoint(std::string_view bytes) {
    const std::size_t split = std::min(bytes.find("PK\x03\x04"), bytes.size());
    fuzz::file("checkpoint/__0_0.distcp", bytes.substr(split));
    read_all(assay::torch_layout::list(fuzz::file("checkpoint/.metadata", bytes.substr(0, split))));
}

void fuzz_gguf(std::string_view bytes) { read_all(assay::gguf_layout::list(fuzz::file("a.gguf", bytes))); }

void fuzz_onnx(std::string_view bytes) {
    if (fuzz::accepted([&] { read_all(assay::onnx_layout::list(fuzz::file("onnx/a.onnx", bytes))); })) return;
    read_all(assay::onnx_layout::list(fuzz::file("onnx/a.pb", bytes)));
}

void fuzz_polygraphy(std::string_view bytes) {
    for (const assay::dump_part& part : assay::polygraphy_layout::parts(fuzz::file("a.json", bytes)))
        read_all(part.list());
}

/// The input lacks the last line, whose CRC no fuzzer would find.
void fuzz_fingerprint(std::string_view bytes) {
    using namespace assay::detail;
    fuzz::accepted([&] { fingerprint_reader::read(fuzz::file("a.fingerprint", bytes)); });
    const std::string whole = std::string(bytes) + last_fingerprint_line(continued_crc32(0, bytes));
    for (const assay::dump_part& part : fingerprint_reader::read(fuzz::file("a.fingerprint", whole)).parts) {
        const std::vector<assay::dump_entry> entries = part.list().entries;
        judge_against_neighbours(entries);
        std::optional<assay::tensor> before;
        for (const assay::dump_entry& entry : entries) {
            fuzz::accepted([&] {
                if (!entry.read) return;
                const assay::tensor kept = entry.read();
                if (kept.size() > 1 << 16) return;  // Proving an offset takes a pass of that length.
                fuzz::require(assay::compare(kept, kept).statistics.max_abs_err == 0, "a tensor equals itself");
                if (before) static_cast<void>(assay::compare(*before, kept));
                before = kept;
            });
        }
    }
}

const fuzz::target fingerprint_target("fingerprint", fuzz_fingerprint);
const fuzz::target torch_target("torch", fuzz_torch);
const fuzz::target checkpoint_target("checkpoint", fuzz_checkpoint);
const fuzz::target gguf_target("gguf", fuzz_gguf);
const fuzz::target onnx_target("onnx", fuzz_onnx);
const fuzz::target polygraphy_target("polygraphy", fuzz_polygraphy);

}  // namespace
