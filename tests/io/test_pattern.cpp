#include <assay/io/pattern.hpp>

#include "support/support.hpp"

#include <random>

TEST_CASE("a pattern gives its groups by name and by number") {
    const assay::pattern loss(R"((?P<name>\w+)=(\d+)(%)?)");
    const auto found = loss.search("a loss=25 b=7");
    REQUIRE(found);
    CHECK(found->text() == "loss=25");
    CHECK(found->position() == 2);
    CHECK(found->group("name") == "loss");
    CHECK(found->group(2) == "25");
    CHECK_FALSE(found->group(3));
    CHECK_FALSE(found->group(std::size_t{1} << 32));
    CHECK_FALSE(found->group("other"));
    CHECK(loss.group_names() == std::vector<std::string>{"name"});
    CHECK(loss.search("a loss=25 b=7", found->position() + found->length())->position() == 10);
    CHECK_FALSE(loss.full_match("a loss=25"));
    CHECK(loss.full_match("loss=25%"));
}

TEST_CASE("a pattern means what it means to Python") {
    const auto matches = [](std::string_view source, std::string_view text) {
        return assay::pattern(source).search(text).has_value();
    };
    CHECK(matches(R"((?P<q>a|b)x(?P=q))", "bxb"));
    CHECK_FALSE(matches(R"((?P<q>a|b)x(?P=q))", "bxa"));
    CHECK(matches(R"(\<b\>)", "<b>"));
    CHECK_FALSE(matches(R"(\<b\>)", "a b c"));
    CHECK(matches("^a{,2}$", "aa"));
    CHECK_FALSE(matches("^a{,2}$", "aaa"));
    CHECK(matches("{'loss': 1}", "{'loss': 1}"));
    CHECK(matches(R"(3 \u00b5s)", "3 \xC2\xB5s"));
    CHECK(matches("[[.]x", ".x"));
    CHECK(matches("^[[:^alpha:]][[:digit:]]$", "-1"));
    CHECK_FALSE(matches("a.b", "a\nb"));
    CHECK_FALSE(matches("^b", "a\nb"));
    CHECK_FALSE(matches(R"(a\Z)", "a\n"));
    CHECK_FALSE(assay::pattern("^a").search("aa", 1));
}

TEST_CASE("a character beyond ASCII is one character to repeats and sets") {
    const auto matches = [](std::string_view source, std::string_view text) {
        return assay::pattern(source).full_match(text).has_value();
    };
    for (const char* source : {"3 µ?s", "3 [µu]?s", R"(3 [\u00b5]*s)", R"(3 \µ?s)"}) {
        CHECK(matches(source, "3 µs"));
        CHECK(matches(source, "3 s"));
        CHECK_FALSE(matches(source, "3 °s"));
    }
    CHECK(matches("[^，]+，", "损失（一），"));
    CHECK_FALSE(matches("[^，x]+", "a，b"));
    CHECK(matches("[µ^]+", "^µ"));
}

TEST_CASE("what would be misread in a pattern is refused") {
    const auto problem = [](const std::string& source) { return support::error_of([&] { assay::pattern{source}; }); };
    CHECK_CONTAINS(problem(R"([\u4e00-\u9fff])"), "cannot go beyond ASCII");
    for (const char* source : {"(?<a$b>c)d", "(?P<=v)|x"}) CHECK_CONTAINS(problem(source), "expected a group's name");
    CHECK_CONTAINS(problem("(a(?1))"), "recursion");
    CHECK_CONTAINS(problem(R"((?=a\K))"), "within a group");
    CHECK_CONTAINS(problem(R"(\u12)"), "a character's number");
    CHECK_CONTAINS(problem(std::string(16'385, 'a')), "the limit of 16,384 bytes");
}

TEST_CASE("a replacement names groups as Python's does") {
    CHECK(assay::pattern(R"((?P<n>\d)(x)?)").replace("a1b2x", R"([\g<n>\2\\])") == R"(a[1\]b[2x\])");
    CHECK(assay::pattern("x*").replace("ab", "-") == "-a-b-");
    CHECK_CONTAINS(support::error_of([] { (void)assay::pattern("a").replace("a", R"(\1)"); }), "has no group \"1\"");
}

TEST_CASE("a broken or exploding pattern is an error that says where it was written") {
    CHECK_CONTAINS(support::error_of([] { assay::pattern("(a", {"rules.json", 3}); }), "rules.json:3: the pattern");
    const assay::pattern nested("(a+)+$", {"rules.json", 4});
    CHECK_CONTAINS(support::error_of([&] { (void)nested.search(std::string(60, 'a') + "!"); }), "rules.json:4: ");
}

TEST_CASE("every match holds the text that is said to be required") {
    const auto required = [](std::string_view source) { return assay::detail::required_text(source); };
    CHECK(required(R"(\d+ val\.loss=(\S+)s?)") == " val.loss=");
    CHECK(required("3 µ?s") == "3 ");

    const std::array pieces{"a",    "b", "ab",    "(a|b)", "(?:ab)", "|", "?", "*", "+", "{0,1}", "{,2}",
                            "[a)]", ".", "\\x61", "(?i)",  "(?!b)",  "A", "^", "{", "}", "\\.",   "\\w"};
    std::mt19937 random(4);
    int checked = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string source;
        std::string text;
        for (int i = 0; i < 4; ++i) source += pieces[random() % pieces.size()];
        for (int i = 0; i < 8; ++i) text += "aaabbA.{}"[random() % 9];
        bool matched = false;
        support::error_of([&] { matched = assay::pattern(source).search(text).has_value(); });
        if (!matched) continue;
        ++checked;
        CHECK_MESSAGE(assay::detail::contains(text, required(source)), source, " on ", text);
    }
    CHECK(checked > 100);
}
