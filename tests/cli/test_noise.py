"""Telling noise from faults: controls, rows, flips and updates. NumPy plays the kernels."""
import numpy as np
from dumps import DumpTest


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype("f4")


def noisy(values, error, seed):
    return (values * (1 + error * normal(seed, *values.shape))).astype("f4")


def rel_l2(actual, expected):
    return np.linalg.norm(actual.astype("f8") - expected) / np.linalg.norm(expected.astype("f8"))


class NoiseTest(DumpTest):
    def save_run(self, side, **tensors):
        for place, (name, values) in enumerate(tensors.items()):
            self.save(f"{side}/{place}.{name}.npy", values)

    def judged(self, *flags, status=0):
        report = self.report("compare", "a", "e", *flags, status=status)
        return {row["name"].split(".", 1)[-1]: row for row in report["rows"]}, report["summary"].get("warnings", [])


class Controls(NoiseTest):
    X = normal(0, 32, 64)
    BOTH = ("--control", "c1", "--control", "c2")

    def test_each_tensor_is_held_to_its_own_noise(self):
        self.save_run("e", quiet=self.X, loud=self.X)
        for seed, side in enumerate(("c1", "c2"), 1):
            self.save_run(side, quiet=noisy(self.X, 2e-6, seed), loud=noisy(self.X, 1e-2, seed))
        self.save_run("a", quiet=noisy(self.X, 2.2e-5, 3), loud=noisy(self.X, 2e-2, 3))
        rows, _ = self.judged(*self.BOTH, status=1)
        noise = max(rel_l2(noisy(self.X, 2e-6, seed), self.X) for seed in (1, 2))
        self.assertAlmostEqual(rows["quiet"]["noise"] / noise, 1, 5)
        self.assertAlmostEqual(rows["quiet"]["noise_ratio"], rel_l2(noisy(self.X, 2.2e-5, 3), self.X) / noise, 4)
        self.assertRegex(rows["quiet"]["message"], "1[012]x this tensor's noise")
        self.assertEqual(rows["loud"]["verdict"], "pass")
        self.assertEqual([row["verdict"] for row in self.judged(status=1)[0].values()], ["pass", "fail"])

    def test_a_control_of_no_use_is_reported(self):
        self.save_run("e", x=self.X, y=self.X)
        self.save_run("a", x=noisy(self.X, 1e-6, 1), y=noisy(self.X, 1e-2, 1))
        self.save_run("same", x=self.X, y=self.X)
        self.save_run("short", x=noisy(self.X, 1e-6, 2))
        self.save_run("far", x=noisy(self.X, 1e-6, 2), y=noisy(self.X, 1e-2, 2))
        self.save_run("wrong", x=noisy(self.X, 1e-6, 2), y=normal(5, 32, 64))
        for control, verdict, warning in (("same", "fail", "equals the reference"), ("short", "fail", "short lacks it"),
                                          ("far", "pass", "further off"), ("wrong", "skip", "not compared")):
            rows, warnings = self.judged("--control", control, status=None)
            self.assertEqual(rows["y"]["verdict"], verdict)
            self.assertIn(warning, " ".join(warnings))
        self.assertIn("its own control", self.assay("compare", "a", "e", "--control", "a/", status=2).stderr)

    def test_a_control_that_would_let_anything_pass_yields_to_a_quiet_one(self):
        for side, values in (("a", 0 * self.X), ("e", self.X), ("c1", noisy(self.X, 1e-6, 1)), ("c2", -self.X)):
            self.save_run(side, x=values)
        self.assertIn("far further off than another", self.judged(*self.BOTH, status=1)[1][0])

    def test_shards_with_controls_merge_into_the_whole_report(self):
        for step in range(3):
            for seed, (side, error) in enumerate((("e", 0), ("c1", 1e-3), ("c2", 0), ("a", 1e-3 * 4 ** step))):
                self.save(f"{side}/step{step}/x.npy", noisy(self.X, error, seed))
        for shard in range(2):
            self.assay("compare", "a", "e", *self.BOTH, "--shard", f"{shard}/2", "-o", "s{shard}.json", status=None)
        self.assertEqual(self.report("merge", "s0.json", "s1.json", status=1),
                         self.report("compare", "a", "e", *self.BOTH, status=1))


class WithoutControls(NoiseTest):
    def test_huge_values_hide_no_wrong_rows(self):
        expected = normal(0, 12, 512).astype("f2")
        expected[0, :2] = 60000
        actual = expected.copy()
        actual[1:] = normal(1, 11, 512)
        self.assertLess(rel_l2(actual, expected), 0.002)
        self.save_run("a", x=actual)
        self.save_run("e", x=expected)
        self.assertIn("typical row", self.judged(status=1)[0]["x"]["message"])

    def test_a_jump_fails_and_a_first_tensor_with_that_error_does_not(self):
        x = normal(0, 4096)
        self.save_run("e", p=x, q=x, r=x)
        self.save_run("a", p=noisy(x, 1e-7, 1), q=noisy(x, 1e-7, 2), r=noisy(x, 4e-5, 3))
        self.assertEqual(self.judged(status=1)[0]["r"]["verdict"], "fail")
        self.judged("--include", "r")

    def test_a_pass_says_what_it_could_have_seen(self):
        wide = np.exp(np.linspace(-20, 20, 4001, dtype="f4"))
        for values, warns in ((wide, True), (normal(0, 4001), False)):
            self.save_run("a", x=noisy(values, 1e-7, 1))
            self.save_run("e", x=values)
            done = self.assay("compare", "a", "e")
            self.assertIn("Any fault over rel_l2 6.1e-05 would have shown", done.stdout)
            self.assertEqual("too small" in done.stderr, warns)

    def test_a_lone_rounding_of_zero_is_not_compared_but_a_series_of_them_fails(self):
        for side, seed in (("a", 1), ("e", 2)):
            self.save_run(side, p=normal(0, 64), q=normal(0, 64), zero=1e-7 * normal(seed, 64))
        self.assertEqual(self.judged()[0]["zero"]["verdict"], "skip")
        for side, seed in (("a", 1), ("e", 2)):
            self.save(f"{side}/3.more.npy", 1e-7 * normal(seed, 64))
        self.judged(status=1)

    def test_small_values_are_no_rounding_of_zero_in_a_matrix_or_where_a_control_repeats_them(self):
        for shape, flags in (((8, 8), ()), ((64,), ("--control", "c"))):
            small = 1e-7 * normal(2, *shape)
            for side, values in (("a", 1e-7 * normal(1, *shape)), ("e", small), ("c", noisy(small, 1e-6, 3))):
                self.save_run(side, p=normal(0, 64), q=normal(0, 64), small=values)
            self.assertEqual(self.judged(*flags, status=1)[0]["small"]["verdict"], "fail")


class Flips(NoiseTest):
    def route(self, side, scores, choice=None, fault=0):
        choice = scores.argmax(1) if choice is None else choice
        output = normal(3, 4, 16, 32)[choice, np.arange(16)]
        output[9] += fault
        self.save_run(side, scores=scores, choice=choice, output=output)

    def test_a_near_tie_is_noise_and_hides_no_fault_in_another_token(self):
        scores = normal(0, 16, 4)
        scores[5] = 1, 1 + 2e-7, 0, 0
        flipped = scores.copy()
        flipped[5, 0] += 4e-7
        self.route("e", scores)
        self.route("a", flipped)
        rows, _ = self.judged()
        self.assertIn("a near tie in 0.scores", rows["choice"]["message"])
        self.assertIn("1 row left out", rows["output"]["message"])

        self.assertIn("took another way at a near tie", self.judged()[1][0])

        output = np.load(self.folder / "a/2.output.npy")
        output[5] *= 100
        self.save("a/2.output.npy", output)
        self.assertEqual(self.judged(status=1)[0]["output"]["verdict"], "fail")
        self.route("a", flipped, fault=0.01)
        self.assertEqual(self.judged(status=1)[0]["output"]["verdict"], "fail")
        self.route("a", flipped, choice=np.where(np.arange(16) == 5, 2, scores.argmax(1)))
        self.assertEqual(self.judged(status=1)[0]["choice"]["verdict"], "fail")

    def test_a_generated_token_that_flipped_is_noise_in_the_sequences_after_it(self):
        def generate(side, nudge, earlier=7):
            scores = np.float32([[1, 1 + 2e-7, 0, 0, 0, 0, 0, 0]]) + np.float32(nudge) * (np.arange(8) == 0)
            tokens = [earlier, earlier, scores.argmax()]
            self.save_run(side, scores=scores.astype("f4"), tokens=np.array([tokens]), then=normal(1, 1, 8),
                          result=np.array([[*tokens, 4]]))

        generate("e", 0)
        generate("a", 4e-7)
        self.assertIn("near tie", self.judged()[0]["result"]["message"])
        generate("a", 4e-7, earlier=6)
        self.judged(status=1)

    def test_a_gate_that_flipped_is_noise_and_a_lost_gradient_is_not(self):
        def save_side(side, at_edge, lost=()):
            x = normal(0, 64, 64)
            x[3, 3] = at_edge
            gradient = np.where(x > 0, normal(1, 64, 64), 0)
            gradient.flat[list(lost)] = 0
            self.save_run(side, relu=np.maximum(x, 0), gradient=gradient, before=gradient @ normal(2, 64, 64))

        save_side("e", 1e-8)
        save_side("a", -1e-8)
        self.assertIn("flipped a gate of 0.relu", self.judged()[0]["gradient"]["message"])
        save_side("a", -1e-8, lost=np.flatnonzero(normal(0, 64, 64) > 1)[:1])
        self.assertEqual(self.judged(status=1)[0]["gradient"]["verdict"], "fail")


class Updates(NoiseTest):
    def test_a_doubled_learning_rate_shows_in_the_update(self):
        weights, step = normal(0, 64, 64), 1e-5 * np.sign(normal(1, 64, 64))
        self.save_run("b", w=weights)
        self.save_run("e", w=weights - step)
        self.save_run("a", w=weights - 2 * step)
        self.judged()
        self.assertRegex(self.judged("--before", "b", status=1)[0]["w"]["message"], r"scale: actual is (2|1\.999\d*) x")
        self.save_run("a", w=weights - noisy(step, 1e-3, 2))
        self.judged("--before", "b")

        self.save_run("other", v=weights)
        self.assertIn("the weights from before lack, or are unrelated to, 1 tensor",
                      self.judged("--before", "other")[1][0])


class Causes(NoiseTest):
    def cause(self, actual, expected):
        self.save_run("a", x=noisy(actual, 1e-7, 9))
        self.save_run("e", x=expected.astype("f4"))
        row = self.judged(status=None)[0]["x"]
        return f"{row['cause']}: {row['evidence']}"

    def test_each_is_named(self):
        x, image = normal(0, 2, 24, 64), normal(1, 2, 6, 12, 12)
        tanh_gelu = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x ** 3)))
        framed = image + 1 - np.pad(np.ones((10, 10)), 1)
        for actual, expected, said in (
                (x + normal(2, 64), x, "channel: each column is off by a constant"),
                (image * normal(2, 6, 1, 1) + normal(3, 6, 1, 1), image, "channel: .*axis 1 .*a factor and a constant"),
                (x * (1 + 1e-3 * normal(2, 2, 24, 1)), x, "row_scale"),
                (x.reshape(2, 24, 2, 32).swapaxes(2, 3).reshape(x.shape), x, r"order: .*axis 2 \(0, 32, 1, 33"),
                (np.random.default_rng(0).permuted(x, axis=2), x, "order: .*each row"),
                (np.pad(x, ((0, 0), (3, 0), (0, 0))), x, "padding: .*actual has more at the start"),
                (x, np.pad(x, ((0, 0), (0, 0), (0, 8))), "padding: .*expected has more at the end"),
                (tanh_gelu, x / (1 + np.exp(-x)), "pointwise: .*GELU.* where SiLU is expected"),
                (np.tanh(x), x, "pointwise: .*same function"),
                (framed, image, "region: only a border of 1 element"),
                (np.resize(x[0], (24, 66))[:, :64], x[0], "layout: .*read with a leading dimension of 66 for 64")):
            with self.subTest(said):
                self.assertRegex(self.cause(actual, expected), said)

    def test_unrelated_values_and_fading_faults_get_no_cause(self):
        for seed, shape in enumerate(((3, 4096), (4096, 3), (2, 8, 8, 8), (64,), (1, 12, 64))):
            self.assertRegex(self.cause(normal(seed, *shape), normal(seed + 10, *shape)), "^unknown")
        x = normal(0, 12, 64)
        self.assertRegex(self.cause(np.pad(normal(1, 12, 64), ((0, 0), (0, 8))), x), "^unknown")
        error = np.float32([0, 0, 0, 0, 0, 0, 0, 0, 2e-4, 2e-5, 2e-4, 2e-5])[:, None]
        self.assertRegex(self.cause(x + error * normal(1, 12, 64), x), "^(unknown|region: only rows 8 to 11)")

    def test_widened_bfloat16_is_noticed(self):
        def widened(values):
            return (values.view("u4") & 0xFFFF0000).view("f4")

        self.save_run("a", x=widened(noisy(normal(0, 999), 3e-3, 1)))
        self.save_run("e", x=widened(normal(0, 999)))
        self.assertIn("say --precision bfloat16", self.judged(status=1)[0]["x"]["evidence"])
        self.judged("--precision", "bfloat16")
