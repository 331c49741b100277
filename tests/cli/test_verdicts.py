"""The default rule and the diagnoses on whole networks: the real runs, and deep ones that NumPy computes here."""
import json

import numpy as np
from harness import REAL_DATA, CliTest, needs_real_data

CAUSES = {"tail-rows": "region", "tail-columns": "region", "swapped-rows": "region", "scaled": "scale",
          "slightly-scaled": "scale", "transposed": "layout", "one-nan": "nonfinite", "rounded-to-half": "precision",
          "one-element": "outliers", "shifted": "shift", "offset": "offset"}


def bfloat16(x):
    bits = x.astype(np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)


def float16(x):
    return x.astype(np.float16).astype(np.float32)


def save(path, values, kind):
    if kind is bfloat16:
        values = (values.view(np.uint32) >> 16).astype(np.uint16).view("V2")
    np.save(path, values.astype(np.float16) if kind is float16 else values)


def transformer(folder, blocks, seed, compute=np.float32, narrow=None, autocast=False, fault=None):
    """Saves every op's output. `narrow` rounds them all, or under autocast only those of matrix products."""
    folder.mkdir()
    random = np.random.default_rng(seed)
    rows, width = 24, 48
    names = []

    def out(name, values, product=False):
        kind = narrow if product or not autocast else None
        if fault and fault[0] == name:
            values = fault[1](values.copy())
        values = kind(values) if kind else values
        names.append(name)
        save(folder / f"{len(names)}.{name}.npy", values, kind)
        return values

    def linear(name, x, columns):
        weights = (random.standard_normal((x.shape[1], columns)) / np.sqrt(x.shape[1])).astype(np.float32)
        return out(name, narrow(x) @ narrow(weights) if narrow else x @ weights.astype(compute), True)

    def norm(name, x):
        return out(name, (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True))

    x = out("embed", (0.02 * random.standard_normal((rows, width))).astype(np.float32).astype(compute))
    for i in range(blocks):
        q, k, v = np.split(linear(f"b{i}.qkv", norm(f"b{i}.norm1", x), 3 * width), 3, 1)
        mask = -1e4 if narrow is float16 or seed % 2 else -1e9
        scores = np.where(np.tri(rows, dtype=bool), q @ k.T / compute(width**0.5), compute(mask))
        scores = out(f"b{i}.scores", scores, True)
        weights = np.exp(scores - scores.max(1, keepdims=True))
        weights = out(f"b{i}.softmax", weights / weights.sum(1, keepdims=True))
        x = out(f"b{i}.add1", x + linear(f"b{i}.project", out(f"b{i}.context", weights @ v, True), width))
        hidden = out(f"b{i}.relu", np.maximum(linear(f"b{i}.up", norm(f"b{i}.norm2", x), 4 * width), 0))
        x = out(f"b{i}.add2", x + linear(f"b{i}.down", hidden, width))
    out("loss", (x * x).mean(keepdims=True))
    return folder


def zero_last_rows(values):
    values[-3:] = 0
    return values


def scale_beside_mask(values):
    return np.where(values > -9000, values * np.float32(1.25), values)


class Verdicts(CliTest):
    def first_divergence(self, actual, expected):
        report = self.report("compare", actual, expected, status=None)
        index = report["summary"]["first_divergence_row"]
        self.assertEqual(report["summary"]["errors"], 0)
        return None if index is None else (report["rows"][index]["name"], report["rows"][index]["cause"])

    @needs_real_data
    def test_real_runs_pass_or_fail_at_the_planted_tensor_with_its_cause(self):
        runs = REAL_DATA / "model-runs"
        cases = json.loads((runs / "cases.json").read_text())
        self.assertEqual(len(cases), 20)
        for case in cases:
            with self.subTest(case["actual"]):
                planted = (case["first_divergence"], CAUSES[case["fault"]]) if case["fault"] else None
                self.assertEqual(self.first_divergence(runs / case["actual"], runs / case["expected"]), planted)

    def test_deep_healthy_runs_raise_no_alarm(self):
        for seed, run in enumerate([{}, {"narrow": float16}, {"narrow": bfloat16},
                                    {"narrow": bfloat16, "autocast": True}]):
            with self.subTest(run):
                mask_seed = 2 * seed + (run.get("narrow") is float16)
                reference = transformer(self.folder / f"reference{seed}", 48, mask_seed, np.float64)
                actual = transformer(self.folder / f"actual{seed}", 48, mask_seed, **run)
                self.assertIsNone(self.first_divergence(actual, reference))

    def test_a_fault_deep_in_a_network_is_found_where_it_was_planted(self):
        reference = transformer(self.folder / "reference", 24, 10, np.float64)
        faults = [("b20.up", zero_last_rows, "region"), ("b21.scores", scale_beside_mask, "scale"),
                  ("b22.softmax", lambda values: values.T.copy(), "layout")]
        for narrow in (None, bfloat16):
            for name, change, cause in faults:
                with self.subTest(narrow=narrow, fault=name):
                    actual = transformer(self.folder / f"{name}{bool(narrow)}", 24, 10, narrow=narrow,
                                         fault=(name, change))
                    found, found_cause = self.first_divergence(actual, reference)
                    self.assertEqual((found.split(".", 1)[1], found_cause), (name, cause))

    def test_every_metric_matches_numpy_in_float64_for_any_two_types(self):
        random = np.random.default_rng(0)
        types = ["f2", "f4", ">f4", "f8", "i1", "u2", "i4", "i8", "c8"]
        pairs = {}
        for side in ("a", "e"):
            (self.folder / side).mkdir()
        for first in types:
            for second in types:
                values = 40 + 9 * random.standard_normal((37, 61))
                values = values + 1j * random.standard_normal(values.shape) if first == second == "c8" else values
                a = np.asfortranarray(values * (1 + 2e-3 * random.standard_normal(values.shape))).astype(first)
                e = values.astype(second)
                name = f"pair{len(pairs)}"
                np.save(self.folder / "a" / name, a)
                np.save(self.folder / "e" / name, e)
                pairs[name] = (a.astype(np.complex128), e.astype(np.complex128))
        rows = self.report("compare", "a", "e", status=None)["rows"]
        self.assertEqual(len(rows), len(pairs))
        for row in rows:
            a, e = pairs[row["name"]]
            error = np.abs(a - e)
            sums = {"actual_mean": np.abs(a).mean(), "expected_l2norm": np.linalg.norm(e),
                    "euclidean": np.linalg.norm(error), "rel_l2": np.linalg.norm(error) / np.linalg.norm(e),
                    "cosine": np.vdot(a, e).real / np.linalg.norm(a) / np.linalg.norm(e)}
            others = {"actual_max": np.abs(a).max(), "expected_min": np.abs(e).min(), "max_abs_err": error.max(),
                      "max_rel_err": (error / np.abs(e)).max(), "within_1e_3": (error < 1e-3 * np.abs(e)).mean(),
                      "within_5e_3": (error < 5e-3 * np.abs(e)).mean()}
            for figures, tolerance in ((sums, 1e-12), (others, 1e-6)):
                for name, figure in figures.items():
                    np.testing.assert_allclose(row[name], figure, rtol=tolerance, err_msg=f"{row['name']} {name}")
            self.assertEqual(row["worst_index"], list(np.unravel_index(error.argmax(), error.shape)))
