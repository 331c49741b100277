#include <assay/io/detail/json/yaml_reader.hpp>

#include "support/support.hpp"

namespace {

assay::detail::json_value yaml_of(std::string_view text) {
    return assay::detail::read_yaml(assay::text_reader::from_bytes(text, "a.yml"));
}

}  // namespace

TEST_CASE("YAML merges and repeated keys are read as PyYAML reads them") {
    const auto document = yaml_of("base: &b {x: 1, y: 2}\nown:\n  y: 3\n  <<: *b\nk: old\nk: new\nnone:\n");
    CHECK(document.at("own").at("x").as_integer() == 1);
    CHECK(document.at("own").at("y").as_integer() == 3);
    CHECK(document.at("k").as_string() == "new");
    CHECK(document.at("k").where() == assay::location{"a.yml", 6});
    CHECK(document.find("none") == nullptr);
    for (const char* empty : {"", "# nothing\n", "---\n...\n"})
        CHECK(yaml_of(empty).is(assay::detail::json_kind::null));
}

TEST_CASE("broken or boundless YAML is a located error") {
    const auto problem = [](const std::string& text) { return support::error_of([&] { yaml_of(text); }); };
    CHECK_CONTAINS(problem("a: 1\nb: c: d\n"), "a.yml:2: not valid YAML");
    CHECK_CONTAINS(problem("a: 1\n---\nb: 2\n"), "found a second");
    CHECK_CONTAINS(problem("a: 1\nb: \"open\nc: 2\n"), "a.yml:2: not valid YAML: a quote that opens here");
    CHECK_CONTAINS(problem("a: 1\n\4\nb: 2\n"), "a.yml:2: not valid YAML: a control character");
    CHECK_CONTAINS(problem(std::string(600'000, '[')), "the limit of 512 KiB");
    CHECK_CONTAINS(problem("&a [*a]"), "inside what it refers to");
    CHECK_CONTAINS(problem(std::string(100, '[') + std::string(100, ']')), "nests deeper");
    std::string copies = "a: &a " + std::string(100'000, 'x') + "\nb:\n";
    for (int i = 0; i < 700; ++i) copies += "- *a\n";
    CHECK_CONTAINS(problem(copies), "aliases expand");
}
