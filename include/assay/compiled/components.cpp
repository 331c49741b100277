// Which components assay::compiled has, and stand-ins for the bodies of those that it lacks. With these, a program
// links against any build, and learns what to install when it first needs a missing part.
#include <assay/baseline/rules_file.hpp>
#include <assay/core/components.hpp>
#include <assay/dump/msprobe_writer.hpp>
#include <assay/dump/npz_layout.hpp>
#include <assay/dump/onnx_layout.hpp>
#include <assay/io/detail/files/file.hpp>
#include <assay/io/detail/json/json_reader.hpp>
#include <assay/io/pattern.hpp>
#include <assay/profile/bench.hpp>
#include <assay/results/detail/profilers/chrome_trace.hpp>
#include <assay/results/gunzip.hpp>
#include <assay/tensor/npz.hpp>
#include <assay/trend/detail/history/workbook.hpp>
#include <assay/trend/judge.hpp>
#include <assay/write/png.hpp>
#include <assay/write/xlsx.hpp>

#include <array>

// The stand-ins keep the signatures of the real bodies, and use few of their parameters.
// NOLINTBEGIN(performance-unnecessary-value-param, readability-make-member-function-const)
namespace assay::inline ASSAY_ABI {
namespace {
namespace component {

#if defined(ASSAY_WITH_JOBS)
constexpr bool has_jobs = true;
#else
constexpr bool has_jobs = false;
#endif

#if defined(ASSAY_WITH_JSON)
constexpr bool has_json = true;
#else
constexpr bool has_json = false;
#endif

#if defined(ASSAY_WITH_ZIP)
constexpr bool has_zip = true;
#else
constexpr bool has_zip = false;
#endif

#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
constexpr bool has_xlsx = true;
#else
constexpr bool has_xlsx = false;
#endif

#if defined(ASSAY_WITH_YAML)
constexpr bool has_yaml = true;
#else
constexpr bool has_yaml = false;
#endif

#if defined(ASSAY_WITH_PNG)
constexpr bool has_png = true;
#else
constexpr bool has_png = false;
#endif

#if defined(ASSAY_WITH_ONNX)
constexpr bool has_onnx = true;
#else
constexpr bool has_onnx = false;
#endif

constexpr compiled_component jobs{"assay", "Boost.Regex and range-v3", "libboost-dev librange-v3-dev", has_jobs};
constexpr compiled_component json{"json", "Boost.JSON", "libboost-json-dev", has_json};
constexpr compiled_component zip{"zip", "libzip and zlib", "libzip-dev zlib1g-dev", has_zip};
constexpr compiled_component xlsx{"xlsx", "libxlsxwriter, pugixml and libzip",
                                  "libxlsxwriter-dev libpugixml-dev libzip-dev", has_xlsx};
constexpr compiled_component yaml{"yaml", "yaml-cpp", "libyaml-cpp-dev", has_yaml};
constexpr compiled_component png{"png", "stb", "libstb-dev", has_png};
constexpr compiled_component onnx{"onnx", "protozero", "libprotozero-dev", has_onnx};

/// `Result` lets a constructor throw in place of its base.
template <class Result = void>
[[noreturn]] Result lack(const compiled_component& needed, std::string_view action, const std::string& file = {}) {
    const bool is_boost = detail::contains(needed.packages, "boost");
    throw error({file},
                detail::concat({action, " needs ", needed.libraries, ", which assay was built without; install ",
                                needed.packages, is_boost ? " (on Debian 12, those of Boost 1.81)" : "",
                                " or your system's equivalent, and build assay again"}));
}

}  // namespace component
}  // namespace

std::span<const compiled_component> compiled_components() noexcept {
    static constexpr std::array all{component::jobs, component::json, component::zip, component::xlsx,
                                    component::yaml, component::png,  component::onnx};
    return all;
}

// Where a constructor throws, the other members are only there for the linker.

#if !defined(ASSAY_WITH_JOBS)
pattern::pattern(std::string_view, location origin) { component::lack(component::jobs, "a pattern", origin.file); }
std::size_t pattern::group_count() const { return 0; }
std::optional<pattern_match> pattern::search(std::string_view, std::size_t) const { return {}; }
std::optional<pattern_match> pattern::full_match(std::string_view) const { return {}; }
std::string pattern::replace(std::string_view, std::string_view) const { return {}; }
void pattern::visit_matches(std::string_view, detail::function_ref<void(const pattern_match&)>) const {}
std::optional<std::string_view> pattern_match::group(std::size_t) const { return {}; }
std::optional<std::string_view> pattern_match::group(std::string_view) const { return {}; }
std::string detail::required_text(std::string_view) { component::lack(component::jobs, "a pattern"); }

summary compare_benchmark_runs(const std::vector<std::filesystem::path>&, const std::vector<std::filesystem::path>&,
                               writer_ref, const bench_options&) {
    component::lack(component::jobs, "comparing benchmarks");
}

summary detail::trend::judge_series(const history&, writer_ref, const trend_options&, detector_ref,
                                    std::span<const std::string>, bool) {
    component::lack(component::jobs, "judging a history");
}
#endif

#if !defined(ASSAY_WITH_JSON)
namespace detail {

class json_parser {};

json_stream::json_stream(text_reader text, std::string) { component::lack(component::json, "reading it", text.name()); }
json_stream::~json_stream() = default;
std::optional<json_value> json_stream::next() { return {}; }
void json_stream::read_to_first() {}
void json_stream::read_to_end() {}
json_value& json_stream::document() noexcept { std::terminate(); }
json_value read_json(text_reader text) { component::lack(component::json, "reading it", text.name()); }
void require_few_json_values(std::string_view, const std::string& name) {
    component::lack(component::json, "reading it", name);
}

std::vector<results::result_record> results::read_chrome_trace(function_ref<std::string_view()>,
                                                               const std::string& file, std::vector<std::string>&) {
    component::lack(component::json, "reading it", file);
}

}  // namespace detail
#endif

#if !defined(ASSAY_WITH_ZIP)
npz_file::npz_file(const std::filesystem::path& path, const npy_options&) {
    component::lack(component::zip, "reading it", detail::path_text(path));
}
std::vector<std::string> npz_file::names() const { return {}; }
tensor npz_file::read(std::string_view) const { component::lack(component::zip, "reading npz"); }

npz_layout::npz_layout(const npy_options& options) : options_(options) {}
bool npz_layout::recognizes(const std::filesystem::path& root) {
    return detail::ends_with_ignoring_case(detail::path_text(root), ".npz") && !is_directory(root);
}
dump_listing npz_layout::list(const std::filesystem::path& file) const {
    component::lack(component::zip, "reading it", detail::path_text(file));
}

byte_reader gunzip(byte_reader, const std::string& name) { component::lack(component::zip, "reading it", name); }
#endif

#if !defined(ASSAY_WITH_XLSX) || !defined(ASSAY_WITH_ZIP)
xlsx_writer::xlsx_writer(output destination, const xlsx_options&)
    : any_writer(component::lack<any_writer>(component::xlsx, "writing it", destination.name())) {}

msprobe_writer::msprobe_writer(std::filesystem::path, std::string) {
    component::lack(component::xlsx, "writing workbooks");
}
void msprobe_writer::begin(const report_header&) {}
void msprobe_writer::write(const row&) {}
void msprobe_writer::end(const summary&) {}

namespace detail::trend {

std::vector<std::string> workbook_sheets(const std::filesystem::path& path) {
    component::lack(component::xlsx, "reading it", path_text(path));
}
partial_history read_workbook(const std::filesystem::path& path, const history_options&) {
    component::lack(component::xlsx, "reading it", path_text(path));
}
void write_workbook(const history&, output destination) {
    component::lack(component::xlsx, "writing it", destination.name());
}

}  // namespace detail::trend
#endif

#if !defined(ASSAY_WITH_YAML)
check_rules read_check_rules(const std::filesystem::path& path) {
    component::lack(component::yaml, "reading it", detail::path_text(path));
}
#endif

#if !defined(ASSAY_WITH_PNG)
png_writer::png_writer(output destination, const chart_options&)
    : any_writer(component::lack<any_writer>(component::png, "writing it", destination.name())) {}
#endif

#if !defined(ASSAY_WITH_ONNX)
dump_listing onnx_layout::list(const std::filesystem::path& file) {
    component::lack(component::onnx, "reading it", detail::path_text(file));
}
#endif

}  // namespace assay::inline ASSAY_ABI
// NOLINTEND(performance-unnecessary-value-param, readability-make-member-function-const)
