"""A full disk, a read-only folder, a closed pipe or a signal never leaves a wrong status or a damaged file."""
import contextlib
import json
import os
import resource
import select
import shutil
import signal
import subprocess

from harness import ASSAY, CliTest
from jobs import CHART_ENDINGS, JOBS, REPORT_ENDINGS, endings_of, output_flags, with_flags

NAMES = ["conv", "dense"]
MANY_NAMES = [f"series{i}" for i in range(3000)]
NOBODY = 65534


def room_for(size):
    """Stands in for a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class FaultTest(CliTest):
    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.folder / "tmp")}

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([ASSAY, *arguments], cwd=self.folder, env=self.environment, text=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def fails(self, message, *arguments, **options):
        process = self.start(*arguments, **options)
        said = process.communicate(timeout=120)[1] or ""
        self.skip_for_lack(said)
        self.assertRegex(said, message)
        self.assertEqual(process.returncode, 2)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    @contextlib.contextmanager
    def nothing_changes(self, *about):
        before = self.files()
        with self.subTest(" ".join(about)):
            yield
            self.assertEqual(self.files(), before)

    def earlier_reports(self, endings):
        return output_flags(self.write(f"r.{ending}", "an earlier report").name for ending in endings)

    def commands_with_files_of_their_own(self):
        """Those that write something besides the files of -o. Each would replace an earlier file if it could."""
        for prepare in JOBS.values():
            prepare(self, NAMES)
        self.write("gemm.csv", "Problem,Provider,OperationKind,Operation,Disposition,Status,m,Bytes,Flops,Runtime\n"
                               "1,CUTLASS,gemm,sgemm,passed,success,8,64,128,0.5\n")
        self.write("daily.csv", "date,bert,resnet\n2024-03-01,1,2\n2024-03-02,1,2\n")
        self.write("summary.json", '{"bert": {"min_file": "conv.log"}}')
        for name in ("metrics.csv", "r.gemm.csv", "r.gemm.junit.xml", "r.info", "s.json", "output/earlier.xlsx",
                     "logs/reports/reid_bert_gpt.png", "logs/reports/bert_me.log", "kept/conv.excerpt.txt"):
            self.write(name, "an earlier report")
        return [["check", "fresh.log", "--baseline", "good.log", "--update"],
                ["record", "nights.csv", "a=1"],
                ["record", "nights.csv", "--from", "logs", "--extract", r"{}=loss (\S+)", "--summary", "s.json",
                 "--excerpts", "kept", "--marker", "loss"],
                ["record", "history.csv", "--convert", "history.xlsx"],
                ["collect", "logs", "--compat"],
                ["compare", "actual", "expected", "--compat", "-o", "output"],
                ["report", "gemm.csv", "--compat", "-o", "r.csv", "-o", "r.xml"],
                ["trend", "--compat", "logs", "summary.json", "daily.csv", "0", "--marker", "loss"],
                ["trace", "model.mlir", "--scope", "net.py", "-o", "r.info"]]


class FullDisk(FaultTest):
    def test_every_report_of_every_job_stays_and_is_named(self):
        for job, prepare in JOBS.items():
            endings = [ending for ending in endings_of(job) if ending != "png" or job == "trend"]
            command = with_flags(prepare(self, NAMES), *self.earlier_reports(endings))
            with self.nothing_changes(job):
                named = "(?s)" + "".join(rf"(?=.*r\.{ending}: )" for ending in endings)
                has_own_file = job in ("record", "fingerprint")
                self.fails("cannot write" if has_own_file else named, *command, preexec_fn=room_for(16))

    def test_histories_baselines_and_the_files_of_replaced_programs_stay(self):
        for command in self.commands_with_files_of_their_own():
            with self.nothing_changes(*command):
                self.fails("cannot write", *command, preexec_fn=room_for(8))

    def test_a_report_that_fits_is_written_though_an_earlier_one_does_not(self):
        command = JOBS["trend"](self, MANY_NAMES)
        self.fails(r"^assay: error: r.json: cannot write: File too large\n$", *command,
                   *self.earlier_reports(["json", "md"]), preexec_fn=room_for(65536))
        self.assertEqual((self.folder / "r.json").read_text(), "an earlier report")
        self.assertIn("FAIL trend: 3,000 failed", (self.folder / "r.md").read_text())


class StandardStreams(FaultTest):
    def test_a_full_device_is_never_a_pass(self):
        with open("/dev/full", "w") as full:
            for prepare in JOBS.values():
                self.fails("standard output: cannot write: No space", *prepare(self, NAMES), stdout=full)
            for command in (["--version"], ["trend", "--help"]):
                self.fails("standard output: cannot write", *command, stdout=full)

    def test_a_closed_pipe_costs_no_file_its_report(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        command = JOBS["trend"](self, MANY_NAMES)
        self.fails("standard output: cannot write: Broken pipe", *command, "--format", "csv", "-o", "r.json",
                   stdout=writer)
        self.assertEqual(len(json.loads((self.folder / "r.json").read_text())["rows"]), len(MANY_NAMES))

    def test_a_file_does_not_take_the_place_of_a_closed_stream(self):
        command = JOBS["trend"](self, MANY_NAMES)
        self.fails("standard output: cannot write", *command, "--format", "csv", "-o", "r.json",
                   preexec_fn=lambda: os.close(1))
        self.assertEqual(len(json.loads((self.folder / "r.json").read_text())["rows"]), len(MANY_NAMES))


class ReadOnly(FaultTest):
    def as_ordinary_user(self):
        """Root may write anywhere. Another user may not be able to reach the executable where it was built."""
        if os.geteuid() != 0:
            return {}
        self.folder.chmod(0o755)
        (self.folder / "tmp").chmod(0o777)
        copy = shutil.copy(ASSAY, self.folder.with_suffix(".assay"))
        self.addCleanup(os.remove, copy)
        return {"user": NOBODY, "group": NOBODY, "executable": copy}

    def test_a_folder(self):
        commands = self.commands_with_files_of_their_own()
        commands += [["trend", "history.csv", *self.earlier_reports([ending])]
                     for ending in REPORT_ENDINGS + CHART_ENDINGS]
        user = self.as_ordinary_user()
        for path in [self.folder, *self.folder.rglob("*")]:
            path.chmod(0o555 if path.is_dir() and path.name != "tmp" else 0o777)
        for command in commands:
            with self.nothing_changes(*command):
                self.fails("cannot write: Permission denied", *command, **user)

    def test_a_protected_file_in_an_open_folder(self):
        commands = [JOBS["check"](self, NAMES) + ["--update"], JOBS["record"](self, NAMES),
                    JOBS["trend"](self, NAMES) + self.earlier_reports(["csv"])]
        user = self.as_ordinary_user()
        self.folder.chmod(0o777)
        for path in self.files():
            path.chmod(0o444)
        for command in commands:
            with self.nothing_changes(*command):
                self.fails("cannot write: Permission denied", *command, **user)


class Signals(FaultTest):
    def stop(self, process, number):
        process.send_signal(number)
        self.assertEqual(process.wait(timeout=120), -number)

    def start_and_stall(self, *arguments, **options):
        """Returns once the run has printed some of more than a pipe holds, so that it cannot finish."""
        process = self.start(*arguments, stdout=subprocess.PIPE, **options)
        self.assertTrue(select.select([process.stdout], [], [], 120)[0])
        return process

    def test_amid_the_rows_they_leave_earlier_reports_and_no_other_file(self):
        command = JOBS["trend"](self, MANY_NAMES) + self.earlier_reports(REPORT_ENDINGS + CHART_ENDINGS)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.nothing_changes(number.name):
                default = signal.SIGINT, signal.SIG_DFL  # A test run in the background inherits SIG_IGN.
                self.stop(self.start_and_stall(*command, "--format", "json",
                                               preexec_fn=lambda: signal.signal(*default)), number)

    def test_amid_a_piped_log_they_leave_the_baseline_and_no_other_file(self):
        self.write("good.log", "loss 1\n")
        for number in (signal.SIGTERM, signal.SIGKILL):
            with self.nothing_changes(number.name):
                process = self.start("check", "/dev/stdin", "--baseline", "good.log", "--update", stdin=subprocess.PIPE)
                process.stdin.write("loss 2\n" * 100_000)  # Returns only when most of it has been read.
                process.stdin.flush()
                self.stop(process, number)

    def test_a_temporary_file_with_a_name_as_on_nfs_is_removed(self):
        command = JOBS["trend"](self, MANY_NAMES)
        self.write(".assay-2-0.tmp", "of another process")
        with self.nothing_changes(), open(self.folder / ".assay-1-0.tmp", "w+") as own:
            self.stop(self.start_and_stall(*command, "--format", "json", pass_fds=[own.fileno()]), signal.SIGTERM)

    def test_one_that_is_ignored_stays_so(self):
        process = self.start_and_stall(*JOBS["trend"](self, MANY_NAMES), "--format", "json",
                                       preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        process.send_signal(signal.SIGHUP)
        self.assertEqual(json.load(process.stdout)["summary"]["failed"], len(MANY_NAMES))


class OutputIsInput(FaultTest):
    def refused(self, *command, message="cannot also be an output"):
        with self.nothing_changes(*command):
            self.fails(message, *command)

    def test_by_any_spelling_or_link(self):
        command = JOBS["trend"](self, NAMES)
        (self.folder / "here").symlink_to(".")
        (self.folder / "soft.csv").symlink_to("history.csv")
        os.link(self.folder / "history.csv", self.folder / "hard.csv")
        for name in ("history.csv", "tmp/../history.csv", "here/history.csv", "soft.csv", "hard.csv"):
            self.refused(*command, "-o", name)

    def test_every_input_of_every_job(self):
        for job, prepare in JOBS.items():
            known = set(self.files())
            command = prepare(self, NAMES) if job != "trace" else prepare(self, NAMES)[:2] + ["--scope", "net.py"]
            for path in set(self.files()) - known:
                (self.folder / "link.md").symlink_to(path)
                self.refused(*with_flags(command, "-o", "link.md"))
                (self.folder / "link.md").unlink()

    def test_side_inputs(self):
        compare = JOBS["compare"](self, NAMES)
        self.write("limits.json", '{"conv": {"rtol": 0.1}}')
        self.write("names.csv", "conv,dense\n")
        self.write("compare.json", '{"npu_path": "actual", "bench_path": "expected"}')
        self.write("fields.json", '{"loss": "loss (.*)"}')
        self.refused(*compare, "--tolerances", "limits.json", "-o", "limits.json")
        self.refused(*compare, "--rename-file", "names.csv", "-o", "names.csv")
        self.refused("compare", "-i", "compare.json", "-o", "compare.json")
        self.refused(*JOBS["collect"](self, NAMES)[:2], "--extract-file", "fields.json", "-o", "fields.json")
        self.refused(*JOBS["check"](self, NAMES)[:4], "--baseline", "rules.yml", "--update")

    def test_a_history_that_does_not_exist_yet(self):
        (self.folder / "link.csv").symlink_to("new.csv")
        self.refused("record", "new.csv", "a=1", "-o", "link.csv", message="an output|twice")

    def test_a_table_inside_a_dump_but_not_an_earlier_report_there(self):
        command = JOBS["compare"](self, NAMES)
        for _ in range(2):
            self.assay(*command, *output_flags(f"actual/r.{ending}" for ending in REPORT_ENDINGS), status=1)
        self.write("actual/rank_0/statistic.csv", "Op Type,Op Name\n")
        self.refused(*command, "-o", "actual/rank_0/statistic.csv")

    def test_one_file_twice(self):
        (self.folder / "link.json").symlink_to("r.csv")
        for other in ("r.csv", "./r.csv", "link.json"):
            self.refused(*JOBS["trend"](self, NAMES), "-o", "r.csv", "-o", other, message="written twice")
        JOBS["collect"](self, NAMES)
        self.refused("record", "h.csv", "--from", "logs", "--extract", "a=loss (.*)", "--summary", "s.json",
                     "-o", "s.json", message="written twice")

    def test_a_chart_that_cannot_be_is_refused_before_anything_is_done(self):
        self.refused(*with_flags(JOBS["record"](self, NAMES), "-o", "r.png"), message="the ending picks the format")
