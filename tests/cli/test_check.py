"""assay check, end to end."""
import json
import resource
import unittest

import saved
from harness import REAL_DATA, CliTest, needs_real_data, unsanitized

CNTK = REAL_DATA / "cntk"
RULES = """dataDir: .
tags:
  - bvt-e (os == 'linux') ^ (device == 'cpu')
testCases:
  finishes:
    patterns:
      - ^done
  learns:
    patterns:
      - epoch {{integer}} of {{integer}}
      - "loss: {{float,tolerance=0.25}}"
"""
GOOD = "epoch 1 of 2 loss: 2.0\nepoch 2 of 2 loss: 1.0\ndone\n"


class WithRules(CliTest):
    def setUp(self):
        super().setUp()
        self.write("t/testcases.yml", RULES)
        self.baseline = self.write("t/baseline.cpu.txt", GOOD)

    def check(self, log, *flags, status=0):
        self.write("run.log", log)
        return self.assay("check", "run.log", "--test", "t", "--os", "linux", *flags, status=status)

    def test_a_failure_shows_both_lines_the_value_its_limit_and_the_excess(self):
        shown = " ".join(self.check("\n" + GOOD.replace("1.0", "1.75"), "--device", "cpu", status=1).stdout.split())
        for part in ("loss is 1.75, expected 1.0: off by 0.75, which is 0.5 over the limit of 0.25",
                     "baseline:2 epoch 2 of 2 loss: 1.0", "log:3 epoch 2 of 2 loss: 1.75"):
            self.assertIn(part, shown)

    def test_compat_compares_only_first_placeholders(self):
        self.check(GOOD.replace("of 2", "of 9"), "--device", "cpu", status=1)
        self.check(GOOD.replace("of 2", "of 9"), "--device", "cpu", "--compat")

    def test_a_line_with_more_matches_than_its_partner_passes_with_a_warning_if_all_agree(self):
        done = self.check(GOOD.replace("1.0", "1.0 best loss: 1.1"), "--device", "cpu")
        self.assertIn('log line 2: the pattern "loss: {{float,tolerance=0.25}}" matches 2 times', done.stderr)
        self.check(GOOD.replace("1.0", "1.0 best loss: 3"), "--device", "cpu", status=1)
        self.check(GOOD.replace("1.0", "1.0 best loss: 3"), "--device", "cpu", "--compat")

    def test_files_as_people_save_them_give_the_clean_verdicts(self):
        rules, log = (text.replace("done", "r\xe9ussi") for text in (RULES, GOOD))
        self.write("gut\xdf/baseline.txt", log)
        forms = {**saved.texts(log), "colored": log.replace("loss", "\x1b[32mloss\x1b[m"),
                 "decimal commas": log.replace(".", ",")}
        for form, content in forms.items():
            with self.subTest(form):
                self.write("gut\xdf/testcases.yml", saved.texts(rules).get(form, rules))
                self.write("\u65e5.log", content)
                self.assay("check", "\u65e5.log", "--test", "gut\xdf")
                self.assay("check", "\u65e5.log", "--baseline", "gut\xdf/baseline.txt")

    def test_a_log_that_is_cut_short_or_empty_fails(self):
        for size in (0, 9, GOOD.index("\n") + 1, len(GOOD) - 2):
            self.check(GOOD[:size], "--device", "cpu", status=1)
            self.assay("check", "run.log", "--baseline", self.baseline, status=1)

    def test_a_log_that_may_be_cut_inside_its_last_number_is_warned_of(self):
        self.baseline.write_text("done\n" + GOOD.removesuffix("done\n"))
        self.assertIn("cut short", self.check(self.baseline.read_text()[:-3], "--device", "cpu").stderr)
        self.assertIn("cut short", self.assay("check", "run.log", "--baseline", self.baseline).stderr)

    def test_a_comma_whose_meaning_decides_must_be_explained(self):
        self.baseline.write_text(GOOD.replace("1.0", "1,000"))
        log = GOOD.replace("1.0", "1,125")
        self.assertIn("--comma", self.check(log, "--device", "cpu", status=1).stdout)
        self.check(log, "--device", "cpu", "--comma", "decimal")
        self.check(log, "--device", "cpu", "--comma", "thousands", status=1)

    def test_a_piped_log_serves_every_case(self):
        self.assay("check", "/dev/stdin", "--test", "t", "--device", "cpu", input=GOOD)

    def test_a_missing_baseline_says_what_was_sought(self):
        self.assertIn("baseline.linux.gpu.txt", self.check(GOOD, "--device", "gpu", status=2).stderr)

    def test_update_creates_a_baseline_for_this_platform(self):
        done = self.check(GOOD + "new\n", "--device", "gpu", "--flavor", "debug", "--update")
        self.assertEqual((self.folder / "t/baseline.linux.gpu.txt").read_text(), GOOD + "new\n")
        self.assertEqual(done.stderr, "")

    def test_update_says_when_the_baseline_is_shared(self):
        self.assertIn("shared with other platforms", self.check(GOOD + "new\n", "--device", "cpu", "--update").stderr)
        self.assertEqual(self.baseline.read_text(), GOOD + "new\n")

    def test_update_refuses_a_log_in_which_a_case_selects_nothing(self):
        self.assertIn("Refused", self.check(GOOD.replace("done", ""), "--device", "cpu", "--update", status=1).stdout)
        self.assertEqual(self.baseline.read_text(), GOOD)

    def test_update_warns_of_a_log_with_fewer_lines(self):
        done = self.check(GOOD.split("\n", 1)[1], "--device", "cpu", "--update")
        self.assertIn('"learns" has 1 line where the old baseline has 2', done.stderr)

    def test_an_update_that_cannot_be_written_leaves_the_old_baseline_and_nothing_else(self):
        self.write("run.log", GOOD * 100)
        self.assay("check", "run.log", "--test", "t", "--device", "cpu", "--update", status=2,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
        self.assertEqual(self.baseline.read_text(), GOOD)
        self.assertEqual(sorted(path.name for path in self.baseline.parent.iterdir()),
                         ["baseline.cpu.txt", "testcases.yml"])

    def test_update_does_not_overwrite_the_rules(self):
        self.write("run.log", GOOD)
        self.assay("check", "run.log", "--test", "t", "--baseline", "t/testcases.yml", "--update", status=2)
        self.assertEqual((self.folder / "t/testcases.yml").read_text(), RULES)

    def test_a_rule_that_checks_less_than_it_seems_to_is_warned_of(self):
        self.write("t/testcases.yml", RULES + "  cut:\n    Patterns:\n      - epoch #{{integer}}\n  bare:\n")
        warnings = self.check(GOOD, "--device", "cpu").stderr
        self.assertIn('testcases.yml:14: the pattern is only "epoch"', warnings)
        self.assertIn('testcases.yml:15: "bare" has no patterns', warnings)

    def test_rules_are_not_dropped_in_silence(self):
        self.write("t/testcases.yml", RULES + "    patterns: [done]\n")
        self.assertIn('"patterns" twice', self.check(GOOD, "--device", "cpu", status=2).stderr)
        (self.folder / "t/testcases.yml").unlink()
        (self.folder / "t/testcases.yml").symlink_to("gone")
        self.check("crashed\n", "--device", "cpu", "--update", status=2)

    @unsanitized
    def test_input_past_a_limit_is_refused(self):
        self.write("run.log", GOOD)
        command = ("check", "run.log", "--test", "t")
        for patterns, limit in (("a," * 10_001, "10,000 patterns"), ("a" * 10_001, "10,000 bytes")):
            self.write("t/testcases.yml", f"testCases: {{a: {{patterns: [{patterns}]}}}}")
            self.assertIn(limit, self.assay(*command, "--device", "cpu", status=2, capped=True).stderr)
        axes = [f"--axis=a{i}=v" for i in range(40)]
        self.assertIn("limit of 12 axes", self.assay(*command, *axes, status=2, capped=True).stderr)

    def test_a_broken_rule_names_its_file_and_line(self):
        for item in ("{{float}} s", "a: b", "x {{double}}", "x {{float,tolerance=-1}}", '""', "x {{float", "*gone"):
            self.write("t/testcases.yml", f"testCases:\n  case:\n    patterns:\n      - fine\n      - {item}\n")
            self.assertIn("testcases.yml:5: ", self.check(GOOD, "--device", "cpu", status=2).stderr, item)

    def test_a_case_outside_test_cases_is_warned_of(self):
        self.write("t/testcases.yml", RULES + "stray:\n  patterns:\n    - absent\n")
        self.assertIn('testcases.yml:12: "stray" is not checked', self.check(GOOD, "--device", "cpu").stderr)

    def test_nothing_inside_a_case_is_silently_ignored(self):
        self.write("t/testcases.yml", RULES + "    inner:\n      patterns:\n        - absent\n")
        self.assertIn('"inner" is inside another', self.check(GOOD, "--device", "cpu", status=2).stderr)
        self.write("t/testcases.yml", RULES + "    tolerance: 1\n")
        self.assertIn('testcases.yml:12: "tolerance" has no effect', self.check(GOOD, "--device", "cpu").stderr)

    def test_rules_spelt_yaml_also_guard_an_update(self):
        (self.folder / "t/testcases.yml").rename(self.folder / "t/testcases.yaml")
        self.check("crashed\n", "--device", "cpu", "--update", status=1)
        self.assertEqual(self.baseline.read_text(), GOOD)

    def test_rules_that_check_nothing_are_an_error(self):
        self.write("t/testcases.yml", "dataDir: .\n")
        self.assertIn("no test cases", self.check(GOOD, "--device", "cpu", status=2).stderr)

    def test_flags_that_would_have_no_effect_are_refused(self):
        self.assertIn("--rtol", self.check(GOOD, "--device", "cpu", "--rtol", "1", status=2).stderr)


class WithoutRules(CliTest):
    def test_numbers_have_a_tolerance_and_timings_none(self):
        self.write("t/baseline.arm.txt", "2024-01-02 03:04:05 host=a loss 1.000 (12 ms)\n")
        self.write("run.log", "2025-06-07 18:19:20 host=b loss 1.001 (1.5 s)\n")
        command = ("check", "run.log", "--test", "t", "--axis", "arch=arm", "--axis", "cc=gcc")
        self.assay(*command, "--rtol", "0.01", "--ignore", r"host=\w+")
        self.assay(*command, "--rtol", "0.01", "--ignore", r"host=\w+", "--no-mask", status=1)
        self.assay(*command, "--rtol", "0.01", status=1)
        self.assay(*command, "--atol", "0.0001", "--ignore", r"host=\w+", status=1)

    def compare(self, baseline, log, *flags, status):
        self.write("a", baseline)
        self.write("b", log)
        with self.subTest(baseline):
            self.assay("check", "b", "--baseline", "a", *flags, status=status)

    def test_a_result_before_a_name_that_looks_like_a_unit_is_compared(self):
        for rest in ("sec 12", "min nan", "min -inf", "min [1]", "min loss: 0.1", "tokens/s=inf", "tokens/s +12",
                     "second stage", "min(x)=3", "MS-SSIM 0.9"):
            self.compare(f"loss 0.5 {rest}", f"loss 0.9 {rest}", status=1)

    def test_hashes_have_no_tolerance(self):
        self.compare("commit 1234567a", "commit 1234568a", "--rtol", "1e-3", status=1)
        self.compare("commit 12e3456", "commit 13e3456", status=1)
        self.compare("used 1048576B", "used 1048577B", "--rtol", "1e-3", status=0)

    def test_dates_in_any_zone_and_units_in_brackets_are_masked(self):
        self.compare("Fri Dec 25 12:43:11 CET 2026", "Thu Jul  1 09:00:00 CEST 2027", status=0)
        self.compare("per iteration (ms): 31.2 | lr 1", "per iteration (ms): 33.2 | lr 1", status=0)
        self.compare("error(s): 1", "error(s): 2", status=1)

    def test_two_empty_logs_are_an_error_and_an_empty_log_is_no_baseline(self):
        self.write("a", "\n")
        self.write("b", "")
        self.assay("check", "a", "--baseline", "b", status=2)
        self.assay("check", "a", "--baseline", "new", "--update", status=1)
        self.write("zeros", bytes(99))
        self.assay("check", "zeros", "--baseline", "new", "--update", status=1)
        self.assertFalse((self.folder / "new").exists())


@needs_real_data
class RealLogs(CliTest):
    def test_every_verdict_is_the_expected_one(self):
        tree = CNTK / "tree"
        for record in json.loads((CNTK / "check-verdicts.json").read_text()):
            for flags, key in (((), "passed_all_placeholders"), (("--compat",), "passed")):
                rows = self.report("check", tree / record["log"], "--rules", tree / record["testcases"], "--baseline",
                                   tree / record["baseline"], *flags,
                                   status=int(not all(case[key] for case in record["cases"])))["rows"]
                self.assertEqual(
                    [(r["name"], r["verdict"] == "pass", r["baseline_lines"], r["log_lines"]) for r in rows],
                    [(c["name"], c[key], c["baseline_lines"], c["log_lines"]) for c in record["cases"]])
            for row, case in zip(rows, record["cases"]):
                self.assertEqual(row["failed_pairs"], case["failed_pairs"])
                if case["first_failure"]:
                    self.assertEqual({"baseline_line": row["baseline_line"], "log_line": row["log_line"],
                                      "patterns": row["failed_patterns"]}, case["first_failure"])


if __name__ == "__main__":
    unittest.main()
