"""A user's CMake project gets assay in each of the three ways."""
import json
import re
import shutil

from headers import ROOT
from workshop import CLANG, HERE, WorkshopTest, thorough

ALL_COMPONENTS = "core;assay;json;zip;xlsx;yaml;png;onnx"
HARMLESS_FLAG = re.compile(r"-(I|isystem|std=|o$|c$|DBOOST_|DASSAY_WITH_ISAL$)")
WITHOUT_PACKAGES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Boost", "range-v3", "pugixml", "yaml-cpp")]


class Consumer(WorkshopTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(HERE / "consumer", self.folder / "consumer")

    def configure(self, way, components, *options, fails=False):
        shutil.rmtree(self.folder / "build", ignore_errors=True)
        return self.tool("cmake", "-GNinja", "-S", "consumer", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                         f"-DWAY={way}", f"-DCOMPONENTS={components}", *options, fails=fails, CXX=CLANG)

    def build_and_run(self, programs):
        self.tool("cmake", "--build", "build", "-j1")
        self.assertIn(f"0 tests failed out of {programs}\n", self.tool("ctest", "--test-dir", "build"))

    def packages_looked_for(self):
        cache = (self.folder / "build/CMakeCache.txt").read_text()
        return set(re.findall(r"^(?:ASSAY_)?([\w-]+?)(?:_INCLUDE)?_DIR:PATH=", cache, re.M)) - {"assay"}


class Installed(Consumer):
    def setUp(self):
        super().setUp()
        self.tool("cmake", "-GNinja", "-S", ROOT, "-B", "assay-build", "-DASSAY_BUILD_CLI=OFF")
        self.tool("cmake", "--install", "assay-build", "--prefix", self.folder / "first-prefix")
        shutil.rmtree(self.folder / "assay-build")
        self.prefix = (self.folder / "first-prefix").rename(self.folder / "moved prefix")
        self.search = f"-DCMAKE_PREFIX_PATH={self.prefix}"

    def test_each_component_brings_what_its_headers_need(self):
        self.configure("find_package", ALL_COMPONENTS, self.search)
        self.build_and_run(programs=8)
        self.assertIn("crc32_gzip_refl", self.tool("nm", "build/use_zip"))

    @thorough
    def test_the_library_can_be_compiled_once(self):
        self.configure("find_package", "compiled", self.search)
        self.build_and_run(programs=1)

    def test_a_component_asks_only_for_its_own_packages(self):
        for component, packages in [("core", set()), ("yaml", {"yaml-cpp"}), ("zip", {"libzip", "zlib", "isal"}),
                                    ("png", {"stb"}), ("compiled", set())]:
            with self.subTest(component):
                self.configure("find_package", component, self.search)
                self.assertEqual(self.packages_looked_for(), packages)

    def test_with_no_component_named_it_gives_those_that_it_can(self):
        self.configure("find_package_plain", "core;zip", self.search, *WITHOUT_PACKAGES)

    def test_a_missing_package_or_component_is_named(self):
        said = " ".join(self.configure("find_package", "yaml;pdf", self.search, *WITHOUT_PACKAGES, fails=True).split())
        self.assertIn("assay::yaml: it needs yaml-cpp (Debian: libyaml-cpp-dev)", said)
        self.assertIn("assay::pdf: there is no such component", said)

    def test_pkg_config_gives_the_flags(self):
        prefix = self.prefix.rename(self.folder / "prefix")
        flags = self.tool("pkg-config", "--cflags", "--libs", "assay-zip", PKG_CONFIG_PATH=f"{prefix}/share/pkgconfig")
        self.tool(CLANG, "-std=c++20", "consumer/use_zip.cpp", *flags.split(), "-o", "use_zip")
        self.tool("./use_zip")


class Executable(WorkshopTest):
    def test_a_component_without_its_package_is_left_out_unless_all_are_required(self):
        configure = ["cmake", "-GNinja", "-S", ROOT, "-B", "build", *WITHOUT_PACKAGES]
        self.assertIn("assay::yaml is left out: it needs yaml-cpp", self.tool(*configure))
        commands = self.tool("ninja", "-C", "build", "-t", "commands", "assay_cli")
        self.assertEqual(set(re.findall(r"ASSAY_WITH_(\w+)", commands)), {"ZIP", "ISAL", "PNG", "ONNX"})
        self.assertIn("libyaml-cpp-dev", self.tool(*configure, "-DASSAY_REQUIRE_COMPONENTS=ON", fails=True))


class Subproject(Consumer):
    def assert_adds_nothing_to_its_host(self):
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        self.assertEqual([path for path in (self.folder / "build").rglob("*.o") if "/use_" not in str(path)], [])
        for each in (each for each in commands if "/consumer/use_" in each["file"]):
            flags = [word for word in each["command"].split() if word.startswith("-")]
            self.assertEqual([flag for flag in flags if not HARMLESS_FLAG.match(flag)], [])
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.folder / "build/CMakeCache.txt").read_text())
        self.tool("cmake", "--install", "build", "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())

    def test_add_subdirectory(self):
        self.copy_sources("consumer/subprojects/assay")
        self.configure("add_subdirectory", "zip", "-DASSAY_isal_LIBRARY=OFF")
        self.build_and_run(programs=1)
        self.assertNotIn("crc32_gzip_refl", self.tool("nm", "build/use_zip"))
        self.assert_adds_nothing_to_its_host()

        self.configure("add_subdirectory", "core", "-DASSAY_COMPONENTS=core")
        self.assertEqual(self.packages_looked_for(), set())

    def test_fetch_content_on_a_machine_without_the_packages(self):
        origin = self.copy_sources("origin")
        self.tool("git", "init", "-q", "-b", "main", origin)
        self.tool("git", "-C", origin, "add", ".")
        self.tool("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                  "-c", "commit.gpgsign=false", "commit", "-q", "-m", "A copy")
        self.configure("FetchContent", "core", f"-DURL={origin.as_uri()}", *WITHOUT_PACKAGES)
        self.build_and_run(programs=1)
        self.assert_adds_nothing_to_its_host()
