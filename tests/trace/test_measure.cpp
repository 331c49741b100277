#include <assay/trace/measure.hpp>

#include "support/support.hpp"

#include <random>
#include <string>
#include <vector>

namespace {

/// Source files in a scratch folder, and what a dump says of them.
struct traced_project {
    support::scratch_folder folder;
    assay::ir_dump dump{"dump.ir", "mindspore"};
    assay::trace_options options;
    assay::report kept;

    void add(const std::string& name, std::string_view text, const std::vector<std::size_t>& mentioned = {1}) {
        folder.write(name, text);
        for (const std::size_t line : mentioned) dump.mentions.add("/ci/" + name, line);
    }

    [[nodiscard]] assay::source_scope scope(const std::string& text) const {
        return assay::parse_source_scope((folder / text).string());
    }

    /// "2+ 3- 4?": each statement's line, and whether it is traced, untraced or ignored.
    std::string measure(const std::vector<std::string>& texts) {
        std::vector<assay::source_scope> scopes;
        scopes.reserve(texts.size());
        for (const std::string& text : texts) scopes.push_back(scope(text));
        assay::measure_trace(dump, scopes, kept, options);
        std::string found;
        for (std::size_t i = 0; i < kept.rows.size(); ++i) {
            const std::string state = to_string(kept.cell(i, "state"));
            found += (i == 0 ? "" : " ") + to_string(kept.cell(i, "line"));
            found += state == "traced" ? "+" : state == "untraced" ? "-" : state == "ignored" ? "?" : "!";
        }
        return found;
    }

    std::string functions(const std::vector<std::string>& texts) {
        measure(texts);
        std::string found;
        for (std::size_t i = 0; i < kept.rows.size(); ++i)
            found += (i == 0 ? "" : " ") + to_string(kept.cell(i, "scope"));
        return found;
    }

    std::string refusal(const std::vector<std::string>& texts) {
        return support::error_of([&] { measure(texts); });
    }
};

constexpr std::string_view two_statements = "def f(x):\n    y = x\n    return y\n";

}  // namespace

TEST_CASE_FIXTURE(traced_project, "a line is matched by its whole number, whatever its text") {
    add("n.py",
        "def f(a, b):\n    c = a | b\n    d = a ^ b\n    e = '\\q?$'\n" + std::string(16, '\n') + "    c = a | b\n",
        {});
    dump = assay::read_ir(folder.write("d.ir",
                                       "# In file n.py:21/    c = a | b/\n# In file n.py(3)/    d = a ^ b/\n"
                                       "# In file n.py:4/    e = '\\q?$'/\n"));
    CHECK(measure({"n.py"}) == "2- 3+ 4+ 21+");
    CHECK(kept.rows[0].name == (folder / "n.py").string() + ":2: c = a | b");
    CHECK(find_field(kept.summary.fields, "accuracy") == assay::value(0.75));
}

TEST_CASE_FIXTURE(traced_project, "only statements count, and the marker only in comments") {
    add("n.py", R"py(@jit(a,
     b)
async def f(x,
            y: dict = {1: 2}):
    r"""Text with a " and
    def g(): lines."""
    z = (x
         @ y)
    s = "# <IGNORE>"
    t = g(x,  # <IGNORE>
    )
    try:
        pass
    finally: u = 1
    if x: \
        v = f"{x["#"]:'>9}{{"
    else:
        w = 1; k = 2
def one(): return 1
)py",
        {8, 10});
    CHECK(measure({"n.py"}) == "7+ 9- 10? 14- 15- 18- 19-");
}

TEST_CASE_FIXTURE(traced_project, "a class brings each of its sub-cells once, inherited and imported ones too") {
    add("pkg/__init__.py", "from .blocks import *\n", {});
    add("pkg/blocks.py", "class Far:\n    def forward(self): return 1\n", {});
    add("n.py", R"py(from pkg import Far as Imported
class Base:
    def construct(self): return 1
class Heir(Base): pass
class Passed:
    def __call__(self): return Net
class Made:
    def construct(self): return 1
class Unused:
    def construct(self): return 1
def make(): return [Made()]
class Net:
    def __init__(self, other: Unused):
        self.a = CellList([Heir(), Heir(), Imported()])  # Unused()
        self.b = stack(Passed, make(), "Unused")
    def construct(self): return 1
)py");
    CHECK(functions({"n.py::Net", "n.py::Net.construct"}) ==
          "Base.construct Passed.__call__ Made.construct Net.construct Far.forward");
    CHECK_CONTAINS(kept.summary.warnings.at(0), "blocks.py: the IR has no location for this source");
}

TEST_CASE_FIXTURE(traced_project, "circular imports and bases end") {
    add("a.py", "from b import *\nimport a.x.x as x\nclass A(B, A):\n    def construct(self): return x.y(Absent)\n");
    add("b.py", "from a import *\nclass B(A): pass\n");
    CHECK(measure({"a.py::A"}) == "4-");
}

TEST_CASE_FIXTURE(traced_project, "an unknown or ambiguous name is refused with what was found") {
    const std::string nested = "():\n    class Net:\n        def construct(self): return 1\n";
    add("t.py", "def test_a" + nested + "def test_b" + nested + "class Plain: pass\n");
    CHECK_CONTAINS(refusal({"t.py::Net"}), "ambiguous; name one of test_a.Net@2, test_b.Net@5");
    CHECK_CONTAINS(refusal({"t.py::Nut"}), "found: test_a, test_a.Net, test_a.Net.construct");
    CHECK_CONTAINS(refusal({"t.py::Plain"}), "has no construct");
    CHECK_CONTAINS(refusal({"t.py:90-99"}), "only 7 lines");
    CHECK_CONTAINS(refusal({"t.py:5-2"}), "FILE:FIRST-LAST");
    CHECK(measure({"t.py::test_b.Net"}) == "6-");
    CHECK(measure({"t.py::Net@2"}) == "3-");
    CHECK(assay::parse_source_scope("C:\\n.cu:5-16") == assay::source_scope{"C:\\n.cu", "", 5, 16});
}

TEST_CASE_FIXTURE(traced_project, "source that cannot be lexed is refused with its line") {
    add("s.py", "x = 1\ny = 'open\n");
    add("b.py", "x = 1\ny = (1,\n");
    CHECK_CONTAINS(refusal({"s.py"}), "s.py:2: this string is never closed");
    CHECK_CONTAINS(refusal({"b.py"}), "b.py:2: a bracket");
}

TEST_CASE_FIXTURE(traced_project, "folders are excluded by whole components, and their sub-cells stay") {
    add("mindspore/nn/wrap.py", "from own import Own\nclass Wrap:\n    def construct(self): return Own()\n");
    add("own.py", "class Own:\n    def construct(self): return 1\n");
    add("mindspore/nn_mine/m.py", two_statements);
    CHECK(functions({"mindspore/nn/wrap.py::Wrap", "mindspore/nn_mine/m.py"}) == "Own.construct f f");
    options.excluded_folders = {"mindspore\\nn_mine"};
    CHECK(functions({"mindspore/nn/wrap.py::Wrap", "mindspore/nn_mine/m.py"}) == "Wrap.construct Own.construct");
    CHECK_CONTAINS(refusal({"mindspore/nn_mine/m.py"}), "excluded: ");
}

TEST_CASE_FIXTURE(traced_project, "a recorded path is the file that ends most alike, and a tie is refused") {
    add("a/n.py", two_statements, {});
    add("b/n.py", two_statements, {});
    dump.mentions.add("C:\\Users\\A\\.\\N.py", 2);
    CHECK(measure({"a/n.py", "b/n.py"}) == "2+ 3- 2- 3-");
    dump.mentions.add("/other/n.py", 3);
    CHECK(measure({"a/n.py"}) == "2+ 3-");
    CHECK_CONTAINS(refusal({"b/n.py"}), "could be any of the recorded /other/n.py, C:");
    options.path_mappings = {{"/other/", folder / "b"}};
    CHECK(measure({"b/n.py"}) == "2- 3+");
}

TEST_CASE_FIXTURE(traced_project, "nothing to count is an error, never a pass or 0%") {
    add("n.py", "def f():\n    return 1  # <IGNORE>\n");
    add("absent.py", two_statements, {});
    CHECK_CONTAINS(refusal({"n.py"}), "nothing to count");
    CHECK_CONTAINS(refusal({"absent.py"}), "no location for this source in dump.ir (mindspore), which names /ci/n.py");
    CHECK_CONTAINS(refusal({}), "nothing to count");
}

TEST_CASE_FIXTURE(traced_project, "the mentioned functions can stand in for a scope") {
    add("n.py", "def outer():\n    def inner():\n        return 1\n    return 2\ndef lost():\n    return 3\n", {3});
    options.add_mentioned = true;
    options.path_mappings = {{"/ci", folder.path()}};
    CHECK(functions({}) == "outer.inner");
}

TEST_CASE_FIXTURE(traced_project, "an excuse names its line, and cannot raise the accuracy above 1") {
    add("n.py", two_statements, {2});
    options.excused = {scope("n.py:2-3")};
    CHECK(measure({"n.py"}) == "2+ 3?");
    CHECK(find_field(kept.summary.fields, "accuracy") == assay::value(1.0));
    options.excused = {scope("n.py:1")};
    CHECK_CONTAINS(refusal({"n.py"}), "no statement in scope to excuse");
}

TEST_CASE_FIXTURE(traced_project, "a format without callers does not lose calling lines") {
    add("n.py", R"py(import torch, torch.nn.functional as F
def f(self, x):
    a = self.fc(x)
    b = F.relu(helper(x, n - 1))
    c = self.layers[0](x)
    d = torch.cos(x)
    e = self.fc(x) + 1
    return len(x)
)py");
    CHECK(measure({"n.py"}) == "3- 4- 5- 6- 7- 8-");
    dump.mentions.shows_callers = false;
    CHECK(measure({"n.py"}) == "3? 4? 5? 6- 7- 8-");
    CHECK_CONTAINS(kept.summary.notes.back(), "cannot show calling lines");
}

TEST_CASE_FIXTURE(traced_project, "a source changed since the dump is said to be so, and no line of it is lost") {
    dump.mentions.add("n.py", 2, "y = x");
    SUBCASE("moved lines") {
        add("n.py", "\n" + std::string(two_statements), {});
        CHECK(measure({"n.py"}) == "2!");
        CHECK(kept.summary.outcome() == assay::verdict::error);
        CHECK_CONTAINS(kept.summary.warnings.at(0), "line 2 was \"y = x\" and is now \"def f(x):\"");
    }
    SUBCASE("a change elsewhere") {
        add("n.py", two_statements, {});
        dump.mentions.add("n.py", 9);
        CHECK(measure({"n.py"}) == "2+ 3-");
        CHECK_CONTAINS(kept.summary.warnings.at(0), "line 9 is past the end");
    }
    SUBCASE("a new comment is no change") {
        add("n.py", "def f(x):\n    y = x  # why\n", {});
        CHECK(measure({"n.py"}) == "2+");
        CHECK(kept.summary.warnings.empty());
    }
}

TEST_CASE_FIXTURE(traced_project, "C++ and CUDA are counted by statement") {
    add("k.cu", R"cu(#define TWICE(x) \
    { x; x; }
namespace n { const int table[] = {1, 2};
struct s { s() : a{1}, b(2) { init(); } int a, b; };
template <int N = 4>
__global__ void __launch_bounds__(1'024) k(float* y) {
    __shared__ float tile[N];
    /* y[0] = 1; */
    for (int i = 0; i < N; ++i)
        y[i] = f('}', "{;",
                 R"(")");
    if (y[0]) { return; }  // <IGNORE>
    else
        switch (N) {
            case 1:
                break;
        }
    auto twice = [](int x) -> int {
        return 2 * x;
    };
}}
)cu",
        {11});
    CHECK(measure({"k.cu"}) == "4- 9- 10+ 12? 14- 16- 18- 19-");
    CHECK(functions({"k.cu::s"}) == "s.s");
    CHECK(measure({"k.cu::k"}) == measure({"k.cu:5-99"}));
}

TEST_CASE_FIXTURE(traced_project, "any other language is counted by line") {
    add("k.jl", "function f(x)\n  # why\n\n  y = x  # <IGNORE>\n  2y\nend\n");
    CHECK(measure({"k.jl"}) == "1+ 4? 5-");
    CHECK(measure({"k.jl:5"}) == "5-");
}

TEST_CASE_FIXTURE(traced_project, "in any other language a statement goes on inside its brackets") {
    add("k.rs", "*x = g(1,\n    2);\n!b;\nrun(|i| {\n    --i;\n});\nh('(');\nk();\n", {2});
    CHECK(measure({"k.rs"}) == "1+ 3- 4- 5- 7- 8-");
    CHECK_CONTAINS(refusal({"k.rs::g"}), "give FILE:FIRST-LAST");
    add("k.f90", "!why\nx = 1\n", {2});
    CHECK(measure({"k.f90"}) == "2+");
}

TEST_CASE_FIXTURE(traced_project, "a lambda passed as an argument cannot hide its dead lines") {
    add("k.cpp", R"source(void f() {
    each(n, [&](int i) {
        y[i] = 1;
    }, 2);
    parallel_for("name", n, KOKKOS_LAMBDA(int i) {
        y[i] = 2;
    });
    int a[2][2] = {[0] = {1, 2},
                   [1] = {3, 4}};
    UNROLL
    for (;;)
        in >> n;
})source",
        {2, 6});
    CHECK(measure({"k.cpp"}) == "2+ 3- 5- 6+ 8- 11- 12-");
}

TEST_CASE_FIXTURE(traced_project, "what C++ settles while compiling is no statement") {
    add("k.cu", R"source(void f() {
    static constexpr int n = g(3);
    static const int table[] = {1, 2};
    enum { a = 1 };
    __shared__ __align__(16) float tile[4];
    char bytes[sizeof(int)];
    if constexpr (n > 1) {
        struct point p = {1};
    }
})source");
    CHECK(measure({"k.cu"}) == "8-");
}

TEST_CASE_FIXTURE(traced_project, "both arms of an #if may open one block, and a block left open is refused") {
    add("k.c", "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\ng();\n}\n}\nint h() { return 1; }\n");
    CHECK(functions({"k.c"}) == "f f f h");
    add("open.c", "int h() { return 1; }\nvoid f() {\ng();\n");
    CHECK_CONTAINS(refusal({"open.c"}), "open.c:2: this block is never closed");
    add("deep.c", "void f() " + std::string(5000, '{'));
    CHECK_CONTAINS(refusal({"deep.c"}), "than the limit of 256");
}

TEST_CASE_FIXTURE(traced_project, "a C++ class is its member functions, named as C++ names them") {
    add("k.hpp", R"source(BEGIN_NAMESPACE(n)
template <class T, bool B = (sizeof(T) > 1)>
struct ALIGN(16) Tile final : ns::Base<f(1)> {
    int size = g();
    bool operator<(Tile t) const { return true; }
    int operator()(int i) const { return i; }
};
template <class T> int Tile<T>::run(std::function<int(int)> f) const { return 1; }
struct point* __make(int x) { return 0; }
int Other::run() { return 2; }
class Q {
    Q_OBJECT
public:
    template <int N, if_t<N < 4>* = 0> int get() { return 3; }
};
)source");
    CHECK(functions({"k.hpp"}) == "Tile.operator Tile.operator Tile.run __make Other.run Q.get");
    CHECK(measure({"k.hpp::Tile"}) == "5- 6- 8-");
    CHECK(measure({"k.hpp::Other::run"}) == "10-");
}

TEST_CASE_FIXTURE(traced_project, "another file of the same name does not stand in for the source") {
    add("a/n.py", two_statements, {2, 3});
    add("b/n.py", "def g(x):\n    y = -x\n    return y\n", {});
    add("copy/n.py", two_statements, {});
    CHECK_CONTAINS(refusal({"b/n.py"}), "no location for this source");
    CHECK(measure({"copy/n.py"}) == "2+ 3+");
    options.path_mappings = {{"/ci/a", folder / "b"}};
    CHECK(measure({"b/n.py"}) == "2+ 3+");

    add("linear.py", two_statements, {});
    add("src/lib/linear.py", two_statements, {});
    dump.mentions.add("/venv/site-packages/lib/linear.py", 2);
    CHECK_CONTAINS(refusal({"linear.py"}), "no location for this source");
    CHECK(measure({"src/lib/linear.py"}) == "2+ 3-");
}

TEST_CASE_FIXTURE(traced_project, "a lost tensor method is lost, even in a format without callers") {
    add("n.py", "import own\ndef f(self, x):\n    a = x.view(2).cos()\n    b = self.cos(x)\n    c = own.cos(x)\n", {2});
    dump.mentions.shows_callers = false;
    CHECK(measure({"n.py"}) == "3- 4? 5?");
}

TEST_CASE_FIXTURE(traced_project, "the source is attached with a mark on every line of a statement") {
    add("n.py", "def f(x):\n    y = (x,\n         x)\n    z = 1  # <IGNORE>\n    return y\n", {3});
    measure({"n.py"});
    const auto& listing = std::get<assay::annotated_text>(kept.summary.attachments.at(0).content);
    std::vector<assay::line_mark> marks;
    marks.reserve(listing.lines.size());
    for (const assay::annotated_line& line : listing.lines) marks.push_back(line.mark);
    using enum assay::line_mark;
    CHECK(marks == std::vector{none, good, good, muted, bad});
    CHECK(listing.listing);
    CHECK(listing.lines.at(4).label == "5");
}

TEST_CASE_FIXTURE(traced_project, "a call is lost with its callee, even in a format without callers") {
    add("n.py", R"py(def dead(x): return x * 3
def live(x): return x + 1
def layered(x): return layer(x)
def f(x):
    a = dead(x)
    b = live(x)
    c = layered(x)
    d = dead(live(x))
)py",
        {2});
    dump.mentions.shows_callers = false;
    CHECK(measure({"n.py::f", "n.py::live"}) == "2+ 5- 6? 7? 8?");
}

TEST_CASE_FIXTURE(traced_project, "a dump that is cut short gives no verdict that the rest of it could change") {
    add("n.py", two_statements, {2});
    dump.mentions.cut_short = true;
    CHECK(measure({"n.py"}) == "! 2+ 3-");
    CHECK(kept.summary.failed == 0);
    CHECK(measure({"n.py:2"}) == "2+");
    CHECK_CONTAINS(kept.summary.warnings.at(0), "dump.ir is cut short");
    options = {.min_accuracy = 0, .add_mentioned = true};
    CHECK(measure({"n.py:2"}) == "! 2+ 3-");
}

TEST_CASE_FIXTURE(traced_project, "the entry method is the one that Python would call") {
    add("n.py", R"py(class A:
    def forward(self): return 1
class B(A): pass
class C(A):
    def forward(self): return 2
class D(B, C): pass
)py");
    CHECK(functions({"n.py::D"}) == "C.forward");
}

TEST_CASE_FIXTURE(traced_project, "a sub-cell is found behind any number of imports") {
    std::string imports;
    for (int i = 0; i < 300; ++i) {
        add("m" + std::to_string(i) + ".py", i == 99 ? "class Last:\n    def forward(self): return 1\n" : "", {});
        imports += "from m" + std::to_string(i) + " import *\n";
    }
    add("n.py", imports + "class Net:\n    def forward(self): return Last()\n");
    CHECK(functions({"n.py::Net"}) == "Net.forward Last.forward");
}

TEST_CASE_FIXTURE(traced_project, "a scope or a mapping that takes nothing is warned of") {
    add("n.py", two_statements);
    add("script.py", "x = 1\n");
    options.path_mappings = {{"/elsewhere", "."}};
    measure({"n.py", "script.py"});
    CHECK_CONTAINS(kept.summary.warnings.at(0), "script.py: there is no function in it");
    CHECK_CONTAINS(kept.summary.warnings.at(1), "\"/elsewhere\" applies to no recorded path");
}

TEST_CASE_FIXTURE(traced_project, "no C++ function or statement drops out of the count unnoticed") {
    add("k.cpp", R"source(struct S { S() noexcept : a{1} {
    init(); } };
void ns::S::later() { one(); }
void fortran__(int* n) { two(); }
struct point S::get() const { return {}; }
void f() {
    x = constexpr_size;
    struct local : base { int m() {
        return 1; } };
    print("%" PRIuPTR"(", x);
    if (x) [[likely]] {
        y = 1;
    }
}
#if A
void g() { three();
#else
void g(int) { four();
#endif
}
)source",
        {2});
    CHECK(measure({"k.cpp"}) == "2+ 3- 4- 5- 7- 9- 10- 11- 12- 16- 18-");
    CHECK(measure({"k.cpp::S"}) == "2+ 3- 5-");
}

TEST_CASE_FIXTURE(traced_project, "what the preprocessor drops in any build is no statement") {
    add("k.c", R"source(void f() {
#if 0  // It isn't used.
#ifdef A
    a(); {
#else
#endif
#else
    b();
#endif
#define N "/*" /* over
    two(); lines */
    // and on \
    c();
    d();
})source");
    CHECK(measure({"k.c"}) == "8- 14-");
}

TEST_CASE_FIXTURE(traced_project, "tabs, form feeds and lone CRs leave the line numbers as the compiler has them") {
    add("n.py", "\f\rdef f(x):\r\tif x:\r\f\t\ty = '\f\v\xC2\x85\xE2\x80\xA8'\r\treturn y\rz = 1\r", {4});
    CHECK(measure({"n.py"}) == "3- 4+ 5-");
    add("k.c", "\f\rvoid f() {\r\ta();\f\v\r\tb();\r}\r", {4});
    CHECK(measure({"k.c"}) == "3- 4+");
}

TEST_CASE("any choice of mentioned statements is found again, and fails only under the minimum") {
    std::mt19937 random(11);
    for (int round = 0; round < 30; ++round) {
        std::string source = "def f(x):\n";
        std::vector<std::size_t> mentioned{1};
        std::size_t line = 2;
        for (int i = 0; i < 16; ++i) {
            const std::size_t length = 1 + random() % 3;
            source += "    x = g(";
            for (std::size_t more = 1; more < length; ++more) source += "')#',\n";
            source += ")\n";
            if (random() % 2 == 0) mentioned.push_back(line + random() % length);
            line += length;
        }
        traced_project project;
        project.add("n.py", source, mentioned);
        project.options.min_accuracy = 0.5;
        project.measure({"n.py"});
        const std::size_t traced = mentioned.size() - 1;
        CHECK(project.kept.summary.passed == traced);
        CHECK(project.kept.summary.failed == (traced < 8 ? 16 - traced : 0));
    }
}

TEST_CASE("optimized IR cannot show a statement that computes nothing, so it is ignored") {
    const auto state = [](const std::string& file, const std::string& statement, bool optimized) {
        traced_project project;
        project.dump.mentions.optimized = optimized;
        const bool python = file.ends_with(".py");
        project.add(file,
                    python ? "def f():\n    g()\n    " + statement + "\n" : "void f() {\ng();\n" + statement + "\n}\n",
                    {2});
        return project.measure({file + ":2-3"}).back();
    };
    const auto expect = [&](char wanted, const char* file, const std::vector<std::string>& statements) {
        for (const std::string& each : statements) {
            CHECK_MESSAGE(state(file, each, true) == wanted, each);
            CHECK_MESSAGE(state(file, each, false) == '-', each);
        }
    };
    expect('?', "a.cu",
           {"return v;", "return;", "break;", "goto done;", "s = 0;", "a = b = c;", "int a = 0, b = -1;",
            "const float* q = p;", "float e = 1e-5f * .5f;", "bool found{false};", "float acc[N] = {0, 0};",
            "float u = (float)0;", "z.x = mode::fast;", "return {};"});
    expect('-', "a.cu",
           {"return v + 1;",
            "return f();",
            "return -v;",
            "s += 1;",
            "s *= v;",
            "s <<= 1;",
            "++s;",
            "f(0);",
            "*out = 0;",
            "p->x = 0;",
            "a[i] = 0;",
            "a[0] = 0;",
            "s = a[0];",
            "s = *p;",
            "s = (a + b);",
            "s = a == b;",
            "T t{f()};",
            "int a = x * y, b = 0;",
            "if (c) return v;",
            "if (false) {}",
            "throw;",
            "s = 0; f();"});
    expect('?', "a.py", {"return v", "s = 0.0", "a, b = b, a", "s: float = 0", "name = 'x'", "shape = (2, 3)"});
    expect('-', "a.py", {"return x * 2", "f(a, b=0)", "if c: s = 0", "raise", "s = 'a'.upper()", "x[0] = 1", "del x"});
    expect('?', "a.rs", {"let mut s = 0.0;", "return v;"});
    expect('-', "a.rs", {"s += v;", "flush"});
}
