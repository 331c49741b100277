"""assay compare on files as people save them, on hostile dumps, and on files that change under it."""
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

import numpy as np
import openpyxl
import saved
from dumps import FOUR, PREFIX, STEP, DumpTest, csv_row, f32, file_name, safetensors_bytes
from harness import ASSAY, unsanitized

OP = "Größe"


def api_dump(op, **more):
    return json.dumps({"data": {op: {"output": [{"dtype": "Float32", "shape": [1], "Max": 1.5, **more}]}}},
                      indent=1, ensure_ascii=False)


class AsPeopleSaveThem(DumpTest):
    def assert_alike(self, name, forms, *arguments):
        for form, content in forms.items():
            with self.subTest(name=name, form=form):
                self.write(name, content)
                [row] = self.report("compare", *arguments)["rows"]
                self.assertEqual((row["name"], row["verdict"], row["actual_max"]), (f"{OP}.output.0", "pass", 1.5))

    def test_what_a_dump_holds(self):
        self.save(f"é/{file_name(OP)}", f32(1.5))
        statistics = f"{PREFIX}{FOUR}\n{csv_row(OP, '1.5,1.5,1.5,1.5', shape='(1)')}\n"
        self.assert_alike("统计/statistic.csv", saved.tables(statistics), "统计", "é")
        self.assert_alike("api/dump.json", saved.texts(api_dump(OP)), "api", "é")

        self.save("mapped/17.npy", f32(1.5))
        mapping = f"17.npy,{file_name(OP)}\n18.npy,{file_name('other')}\n"
        self.assert_alike("mapped/mapping.csv", saved.tables(mapping, keep_case=True), "mapped", "é")

        self.write("model/ä.safetensors", safetensors_bytes({f"{OP}.output.0": f32(1.5)}))
        index = json.dumps({"weight_map": {f"{OP}.output.0": "./ä.safetensors"}}, indent=1, ensure_ascii=False)
        self.assert_alike("model/model.safetensors.index.json", saved.texts(index), "model", "é")

    def test_what_the_user_writes(self):
        self.save(f"a/{file_name('size')}", f32(1.5))
        self.save(f"é/{file_name(OP)}", f32(1.51))
        self.assert_alike("names.csv", saved.tables(f"expected,actual\n{OP},size\n"), "a", "é", "--rtol", 0.1,
                          "--rename-file", "names.csv")
        self.assert_alike("loose.json", saved.texts(f'{{\n"{OP}": {{"rtol": 0.1}}}}\n'), "a", "é",
                          "--rename", f"size={OP}", "--tolerances", "loose.json")
        self.assert_alike("compare.json", saved.texts('{"npu_path": "a",\n"bench_path": "é"}\n'), "-i", "compare.json",
                          "--rename", f"size={OP}")


class Names(DumpTest):
    def test_no_name_in_a_dump_leads_out_of_it(self):
        secret = self.save("secret.npy", f32(1.5))
        self.save(f"e/{file_name('op')}", f32(1.5))
        for name in ("../secret.npy", "x/../../secret.npy", str(secret), "..\\secret.npy", "C:/secret.npy", "\0.npy"):
            for path, text in {"api/dump.json": api_dump("op", data_name=name),
                               "mapped/mapping.csv": f"1.npy,x.npy\n2.npy,x.npy\n3.npy,x.npy\n{name},x.npy\n",
                               "index/model.safetensors.index.json": json.dumps({"weight_map": {"x": name}})}.items():
                with self.subTest(name=name, path=path):
                    rows = self.rows(sides=(self.write(path, text).parent, "e"), status=2)
                    self.assertRegex(rows[0]["message"], r":\d+: expected (a file inside|the names of two files in)")

    def test_links_are_followed_as_a_model_cache_needs(self):
        blob = self.write("blobs/9f", safetensors_bytes({"x": f32(1)}))
        self.write("a/model.safetensors.index.json", '{"weight_map": {"x": "part.safetensors"}}')
        (self.folder / "a/part.safetensors").symlink_to(blob)
        (self.folder / "a/itself").symlink_to(".")
        self.save("e/x.npy", f32(1))
        self.assertEqual(self.verdicts(), {"x": "pass"})

    def test_a_pipe_in_a_dump_is_not_waited_for(self):
        self.save("e/x.npy", f32(1))
        for name in ("x.npy", "x.npz", "x.safetensors", "x.safetensors.index.json", "dump.json", "mapping.csv",
                     "statistic.csv"):
            (self.folder / name).mkdir()
            os.mkfifo(self.folder / name / name)
            self.assertIn("not a regular file", self.rows(sides=(name, "e"), status=2)[0]["message"])

    def test_names_stay_text_in_msprobes_workbooks(self):
        self.save_figures({"=cmd()\x1b]]>": ("1,0,0,1",) * 2})
        self.assay("compare", "a", "e", "--compat", "-o", "out", "-o", "report.json")
        [book] = (self.folder / "out").iterdir()
        name, top = (openpyxl.load_workbook(book).active[place] for place in ("A2", "G2"))
        self.assertEqual((name.data_type, name.value[:6], top.data_type), ("s", "=cmd()", "n"))

        report = json.loads((self.folder / "report.json").read_text())
        report["rows"][0]["rank"] = "/../../escaped"
        (self.folder / "again/compare_result_").mkdir(parents=True)
        self.assay("merge", self.write("report.json", json.dumps(report)), "--compat", "-o", "again")
        self.assertEqual([path.parent.name for path in sorted(self.folder.rglob("*.xlsx"))], ["again", "out"])


class Limits(DumpTest):
    def assert_refused(self, message, *flags):
        self.save("e/x.npy", f32(1))
        done = self.assay("compare", "a", "e", "--format", "csv", *flags, status=2, capped=True)
        self.assertIn(message, done.stdout + done.stderr)

    def test_a_long_key_is_not_repeated_for_each_tensor(self):
        call = {"output": [{"type": "", "value": 1}] * 10_000}
        self.write("a/dump.json", json.dumps({"data": {"k" * 200_000: call}}))
        self.assert_refused("longer than the limit of 1,024 bytes")

    def test_a_file_of_damaged_lines_is_given_up(self):
        for name in ("statistic.csv", "mapping.csv"):
            path = self.write(f"a/{STEP}/{name}", f"{PREFIX}{FOUR}\n1.npy,x.npy\n" + "x\n" * 2_000_000)
            self.assert_refused("more lines are damaged than the limit of 1,000")
            path.unlink()

    def test_links_that_fork(self):
        for level in range(30):
            (self.folder / f"a/{level}").mkdir(parents=True)
            for link in "xy":
                (self.folder / f"a/{level}/{link}").symlink_to(f"../{level + 1}")
        self.assert_refused("in more ways than the limit of 1,000")

    def test_deep_folders(self):
        self.save("a/" + "d/" * 100 + "x.npy", f32(1))
        self.assert_refused("deeper than the limit of 100")

    def test_many_tolerances(self):
        self.write("t.json", json.dumps({f"p{i}": {} for i in range(10_001)}))
        self.assert_refused("more patterns than the limit of 10,000", "--tolerances", "t.json")

    def test_a_bad_archive_explains_only_its_own_tensors(self):
        for name in ("b", "b1", "d"):
            self.write(f"a/{name}.npz", "")
        for name in ("a/x", "b/x", "b0/x", "b1/x", "c/x", "d/x", "e/x"):
            self.save(f"e/{name}.npy", f32(1))
        self.assertEqual([row["name"] for row in self.rows(status=2)],
                         ["b.npz", "b1.npz", "d.npz", "a/x", "b0/x", "c/x", "e/x"])


class CutWhileRead(DumpTest):
    @unsanitized
    @unittest.skipUnless(Path("/proc/self/maps").exists(), "needs /proc")
    def test_a_mapped_file_that_is_cut_is_one_error_row(self):
        for side in "ae":
            self.save(f"{side}/sound.npy", f32(1))
            with open(self.folder / side / "huge.npy", "wb") as sparse:
                header = {"descr": "<f4", "fortran_order": False, "shape": (2**32,)}
                np.lib.format.write_array_header_1_0(sparse, header)
                sparse.truncate(sparse.tell() + 4 * 2**32)
        with subprocess.Popen([ASSAY, "compare", "a", "e", "--format", "json"], cwd=self.folder,
                              stdout=subprocess.PIPE) as run:
            # It is stopped to be looked at, so the cut comes while a window is mapped, however the two are scheduled.
            while not self.stops_with_file_mapped(run):
                run.send_signal(signal.SIGCONT)
            os.truncate(self.folder / "a/huge.npy", 128)
            run.send_signal(signal.SIGCONT)
            huge, sound = json.load(run.stdout)["rows"]
        self.assertEqual((run.returncode, huge["verdict"], sound["verdict"]), (2, "error", "pass"))
        self.assertIn("a/huge.npy: the file was cut short while it was being read", huge["message"])

    def stops_with_file_mapped(self, run):
        with self.assertRaises(subprocess.TimeoutExpired, msg="it ended without mapping the file"):
            run.wait(0.01)
        run.send_signal(signal.SIGSTOP)
        os.waitpid(run.pid, os.WUNTRACED)
        return "a/huge.npy" in Path(f"/proc/{run.pid}/maps").read_text()
