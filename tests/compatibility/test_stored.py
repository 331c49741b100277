"""What release f153c77 stored opens whole, and today's reports hold all that its reports did."""
import json
import shutil

from release import ReleaseTest

# Each report in stored/, with the command that wrote it and its exit status.
REPORTS = {
    "compare": ("compare actual expected --tag run=nightly", 1),
    "compare_statistics": ("compare actual.csv expected.csv", 1),
    "shard-0": ("compare actual expected --tag run=nightly --shard 0/2", 1),
    "shard-1": ("compare actual expected --tag run=nightly --shard 1/2", 0),
    "collect": (r"collect runs --extract 'loss=loss=(\S+)' --completed Done", 1),
    "collect_cntk": ("collect suite", 0),
    "check": ("check runs/mlp/seed1.log --test suite/mnist --os linux", 1),
    "check_lines": ("check runs/mlp/seed1.log --baseline runs/mlp/seed0.log", 1),
    "report": ("report results.gemm.csv", 1),
    "bench": ("bench old.csv new.csv", 1),
    "trend": ("trend times.csv", 1),
    "record": ("record nights.csv bert=1.5 --date 2024-03-13", 0),
    "trace": ("trace graphs --scope net.py::Net", 1),
}

# These keep their names and types, but may say something else: wording, estimates, and what depends on the machine.
FREE = {"message", "notes", "warnings", "title", "evidence", "reason", "label", "labels", "row_label", "column_label",
        "actual_parts", "expected_parts", "limit_source", "limit", "max_abs_limit", "cause", "vector_path", "role",
        "p", "ratio_low", "ratio_high", "old_low", "old_high", "new_low", "new_high"}


def kind_of(value):
    return float if type(value) is int else type(value)


def losses(old, new, free=(), place="report"):
    """Whatever `old` holds and `new` does not. Objects may gain members, and reports columns and attachments."""
    name = place.rpartition(".")[2]
    if old is None and free:
        return
    if kind_of(old) is not kind_of(new):
        yield f"{place} was {old!r}, and is {new!r}"
    elif name in free:
        return
    elif isinstance(old, dict):
        for key, member in old.items():
            yield from losses(member, new[key], free, f"{place}.{key}") if key in new else [f"{place}.{key} is gone"]
    elif isinstance(old, list) and name in ("columns", "attachments"):
        for item in old:
            if all(any(losses(item, other, free)) for other in new):
                yield f"{place} lacks {item}"
    elif isinstance(old, list) and len(old) == len(new):
        for index, item in enumerate(old):
            yield from losses(item, new[index], free, f"{place}[{index}]")
    elif old != new and not (free and kind_of(old) is float and abs(old - new) <= 1e-6 * abs(old)):
        yield f"{place} was {old!r}, and is {new!r}"


class Stored(ReleaseTest):
    def stored(self, name):
        return json.loads(self.read(f"stored/{name}.json"))

    def test_the_check_sees_losses_and_allows_additions(self):
        old = {"columns": [{"name": "a"}], "rows": [{"a": 1, "b": None, "message": "x"}]}
        new = {"columns": [{"name": "z"}, {"name": "a"}], "rows": [{"a": 1.0, "b": 2, "message": "y", "z": 3}]}
        self.assertEqual(list(losses(old, new, FREE)), [])
        self.assertEqual(len(list(losses(old, new))), 2)
        self.assertEqual(len(list(losses(old, {"columns": [], "rows": [{"a": 2, "message": 1}]}, FREE))), 4)

    def test_todays_reports_keep_every_name_and_result(self):
        shutil.copy(self.folder / "stored/times.csv", self.folder)
        for name, (command, status) in REPORTS.items():
            with self.subTest(name):
                self.assertEqual(list(losses(self.stored(name), self.report(command, status), FREE)), [])

    def test_each_report_opens_whole(self):
        for name, (_, status) in REPORTS.items():
            for command in ("report", "merge") if "shard" not in name else ("report",):
                with self.subTest(name, command=command):
                    opened = self.report(f"{command} stored/{name}.json -o r.html -o r.xlsx -o r.xml -o r.md", status)
                    self.assertEqual(list(losses(self.stored(name), opened)), [])

    def test_shards_merge_into_the_whole_run(self):
        merged = self.report("merge stored/shard-1.json stored/shard-0.json", 1)
        self.assertEqual(list(losses(self.stored("compare"), merged, FREE)), [])
        self.assertEqual(list(losses(self.stored("compare")["rows"], merged["rows"])), [])

    def test_results_serve_as_the_old_side_of_bench(self):
        for name in ("report.json", "report.csv"):
            self.assertEqual(self.column("ratio", f"bench stored/{name} stored/{name}")[:2], [1, 1])

    def test_a_history_is_judged_converted_and_added_to(self):
        self.assertEqual(list(losses(self.stored("trend"), self.report("trend stored/times.xlsx", 1), FREE)), [])
        before = self.read("stored/times.csv")
        self.assay("record stored/times.xlsx --convert copy.csv")
        self.assertEqual(self.read("copy.csv"), before)
        self.assay("record stored/times.csv resnet=5 bert=16 --date 2024-03-13")
        self.assertEqual(self.read("stored/times.csv"), before + "2024-03-13,16,5\n")
