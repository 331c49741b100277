"""Runs that differ in form: --pair value, --join and --align. NumPy cuts, pads and permutes the tensors."""
import itertools
import json

import numpy as np
from dumps import DumpTest


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype("f4")


def noisy(values, error, seed=99):
    return (values * (1 + error * normal(seed, *values.shape))).astype("f4")


def spoiled(values, place=0):
    changed = values.copy()
    changed.flat[place % changed.size] += 3
    return changed


def by_parts(values, widths, ranks, axis):
    parts = np.split(values, np.cumsum(widths)[:-1], axis)
    return [np.concatenate([np.split(part, ranks, axis)[rank] for part in parts], axis) for rank in range(ranks)]


def zigzag(values, ranks, axis):
    chunks = np.split(values, 2 * ranks, axis)
    return [np.concatenate([chunks[rank], chunks[-1 - rank]], axis) for rank in range(ranks)]


class LineupTest(DumpTest):
    def capture(self, side, *steps, rank=None):
        """Each step is a list of (name, values), or of (name, values, more keys of the index)."""
        index, data = ["assay-capture\tversion=1"], b""
        for number, tensors in enumerate(steps):
            index += ["step"] * (number > 0)
            for name, values, *keys in tensors:
                shape = ",".join(map(str, values.shape))
                index.append("\t".join([f"tensor\tname={name}\ttype={values.dtype}\tshape={shape}\toffset={len(data)}",
                                        *keys]))
                data += values.tobytes()
        stem = f"{side}/capture" + ("" if rank is None else f"-rank{rank}")
        self.write(f"{stem}.data", data)
        self.write(f"{stem}.index", "\n".join([*index, "end\n"]))

    def ranks(self, side, **pieces):
        for rank, own in enumerate(zip(*pieces.values())):
            self.capture(side, list(zip(pieces, own)), rank=rank)

    def rows(self, *flags, status=0):
        report = self.report("compare", "a", "e", *flags, status=status)
        self.summary = report["summary"]
        return report["rows"]

    def first_divergence(self, *flags):
        return self.rows(*flags, status=1)[self.summary["first_divergence_row"]]


class Join(LineupTest):
    X = normal(0, 8, 24)
    TERM = normal(1, 8, 24)

    def test_each_way_is_found_and_told(self):
        x = self.X
        ways = {"rows": (np.split(x, 2), "split along axis 0"), "uneven": (np.split(x, [13], 1), "split along axis 1"),
                "qkv": (by_parts(x, [8, 8, 8], 2, 1), "split along axis 1 in parts of [1, 1, 1]"),
                "gqa": (by_parts(x, [16, 4, 4], 2, 1), "split along axis 1 in parts of [4, 1, 1]"),
                "zigzag": (zigzag(x, 2, 0), "split in a zigzag along axis 0"),
                "sums": ([self.TERM, x - self.TERM], "partial sums"), "reduced": ([x, x], "replicas")}
        self.capture("e", [(name, x) for name in ways])
        self.ranks("a", **{name: pieces for name, (pieces, _) in ways.items()})
        self.assertEqual([row["message"] for row in self.rows("--join")],
                         [f"ranks 0-1: {told}" for _, told in ways.values()])
        self.assertFalse(self.summary.get("warnings"))
        self.assertIn("--join", self.rows(status=1)[0]["message"])

    def test_one_wrong_element_fails_with_its_rank_in_any_way(self):
        random = np.random.default_rng(5)
        for ranks in (2, 3, 4):
            whole, healthy, faulty, culprits = [], {}, {}, []
            for case in range(40):
                shape = [*random.integers(1, 9, random.integers(1, 4))]
                axis = random.integers(len(shape))
                shape[axis] = 6 * ranks * random.choice([1, 2, 300 if case < 8 else 3])
                x = normal(case, *shape)
                cuts = np.sort(random.choice(range(1, shape[axis]), ranks - 1, False))
                pieces = [np.split(x, cuts, axis), [x] * ranks,
                          by_parts(x, [shape[axis] // 3] * 3, ranks, axis), zigzag(x, ranks, axis)][case % 4]
                whole.append((f"t{case}", x))
                culprits.append([random.integers(ranks)])
                healthy[f"t{case}"] = [noisy(piece, 1e-7) for piece in pieces]
                faulty[f"t{case}"] = [spoiled(piece, random.integers(1 << 30)) if [rank] == culprits[-1] else piece
                                      for rank, piece in enumerate(pieces)]
            self.capture("e", whole)
            self.ranks("a", **healthy)
            self.rows("--join")
            self.ranks("a", **faulty)
            for flags in (["--join"], ["--join", "--align"]):
                self.assertEqual([row["faulty_ranks"] for row in self.rows(*flags, status=1)], culprits)

    def test_a_mesh_of_two_axes_is_found(self):
        self.capture("e", [("kv", self.X), ("tiles", self.X)])
        left, right = np.split(self.X, 2, 1)
        self.ranks("a", kv=[left, left, right, right],
                   tiles=[tile for half in np.split(self.X, 2) for tile in np.split(half, 2, 1)])
        self.assertEqual([row["lined_up"] for row in self.rows("--join")],
                         ["ranks 0-3: 2 split along axis 1, each of 2 replicas",
                          "ranks 0-3: 2 split along axis 0, each of 2 split along axis 1"])

    def test_faults_of_an_all_reduce_are_named(self):
        x, terms, bias = self.X, [self.TERM, self.X - self.TERM], normal(2, 24)
        for pieces, reference, word in ((terms, x, "missing"), ([term + bias for term in terms], x + bias, "missing"),
                                        ([2 * x] * 2, x, "doubled"), ([2 * x + bias] * 2, x + bias, "doubled"),
                                        ([x / 2] * 2, x, "averages")):
            for more in (0, 1):  # As the run's last tensor, and with one that depends on it.
                self.capture("e", [("y", reference), ("z", np.tanh(reference))][:1 + more])
                self.ranks("a", y=pieces, **({"z": np.tanh(pieces)} if more else {}))
                first = self.first_divergence("--join")
                self.assertEqual((first["name"], first["cause"]), ("y", "all_reduce"))
                self.assertIn(word, first["evidence"])

    def test_an_older_tensor_does_not_vouch_for_an_all_reduce(self):
        skip = normal(3, 8, 24)
        self.capture("e", [("skip", skip), ("y", self.X), ("skip_again", skip)])
        self.ranks("a", skip=[skip] * 2, y=[self.TERM, self.X - self.TERM], skip_again=[skip] * 2)
        self.assertEqual(self.first_divergence("--join")["cause"], "all_reduce")

    def test_only_a_tensor_made_from_a_sum_vouches_for_its_all_reduce(self):
        x, skip, side, bias = self.X, normal(3, 8, 24), normal(4, 8, 24), normal(5, 24)
        for later, status in ((x + bias, 0), (x + skip, 0), (x + skip + bias, 0), (side, 1), (skip + bias, 1),
                              (x + side / 10, 1), (np.tanh(x), 1)):
            self.capture("e", [("skip", skip), ("y", x), ("z", later)])
            self.ranks("a", skip=[skip] * 2, y=[self.TERM, x - self.TERM], z=[later] * 2)
            row = self.rows("--join", status=status)[1]
            self.assertEqual((row["cause"], "partial(sum)" in row["message"]),
                             ("all_reduce", True) if status else (None, False))
            self.assertFalse(self.summary.get("warnings"))

    def test_two_sums_may_share_an_all_reduce(self):
        skip, side = normal(3, 8, 24), normal(4, 8, 24)
        self.capture("e", [("skip", skip), ("y", self.X), ("w", side), ("z", skip + self.X + side)])
        self.ranks("a", skip=[skip] * 2, y=[self.TERM, self.X - self.TERM], w=[side + self.TERM, -self.TERM],
                   z=[skip + self.X + side] * 2)
        self.rows("--join")

    def test_only_a_gradient_marked_as_local_needs_no_all_reduce(self):
        self.capture("e", [("w.grad", self.X)])
        for keys, status in (([], 1), (["@role=local_gradient"], 0)):
            for rank, piece in enumerate([self.TERM, self.X - self.TERM]):
                self.capture("a", [("w.grad", piece, *keys)], rank=rank)
            self.rows("--join", status=status)
        self.assertEqual(self.summary["first_without_all_reduce"], "w.grad")

    def test_a_missing_broadcast_is_no_partial_sum(self):
        self.capture("e", [("y", self.X), ("tied", self.X)])
        for unwritten in (0 * self.X, 1e-30 * self.TERM):
            self.ranks("a", y=[self.X, unwritten, unwritten], tied=[self.X] * 3)
            self.assertEqual(self.first_divergence("--join")["faulty_ranks"], [1, 2])

    def test_an_empty_piece_fails_unless_the_axis_is_too_short(self):
        self.capture("e", [("y", self.X)])
        self.ranks("a", y=[self.X, self.X[:0]])
        self.assertIn("rank 1 is empty", self.first_divergence("--join")["message"])
        self.rows("--join", "--allow-missing")
        self.capture("e", [("y", self.X[:4])])
        self.ranks("a", y=np.split(self.X[:4], [2, 4]))
        self.rows("--join")
        self.assertEqual(self.summary["first_with_empty_piece"], "y")

    def test_a_rank_that_is_passed_over_fails_its_replicas(self):
        self.capture("e", [("y", self.X)])
        for rank in (0, 1, 3):
            self.capture("a", [("y", self.X)], rank=rank)
        self.assertIn("no rank 2", self.first_divergence("--join")["message"])
        self.rows("--join", "--allow-missing")
        self.assertIn("no rank 2", self.summary["warnings"][0])

    def test_a_scaled_term_is_blamed(self):
        self.capture("e", [("y", self.X), ("z", self.X)])
        self.ranks("a", y=[self.TERM, 1.1 * (self.X - self.TERM)], z=[1.1 * self.X - 0.1 * self.TERM] * 2)
        first = self.first_divergence("--join")
        self.assertEqual((first["name"], first["faulty_ranks"]), ("y", [1]))

    def test_pieces_in_the_wrong_order_fail(self):
        self.capture("e", [("y", self.X)])
        for order, evidence in (([1, 0], "ranks 0 and 1 hold each other's piece"),
                                ([0, 3, 2, 1], "ranks 1 and 3 hold each other's piece"),
                                ([1, 2, 3, 0], "the pieces fit in the order of ranks 3, 0, 1, 2")):
            self.ranks("a", y=[np.split(self.X, len(order), 1)[i] for i in order])
            for flags in (["--join"], ["--join", "--align"]):
                first = self.first_divergence(*flags)
                self.assertEqual((first["cause"], first["evidence"]), ("rank_order", evidence))
                self.assertTrue(first["lined_up"].endswith(": split along axis 1"))

    def test_a_way_that_does_not_fit_is_not_told_as_found(self):
        self.capture("e", [("y", self.X)])
        self.ranks("a", y=np.split(self.TERM, 2))
        self.assertIn("no way fits", self.first_divergence("--join")["lined_up"])

    def test_replicas_must_agree_even_within_the_noise(self):
        self.capture("e", [("y", self.X)])
        self.capture("c", [("y", noisy(self.X, 1e-3))])
        self.ranks("a", y=[noisy(self.X, 1e-3, 1)] * 2)
        self.rows("--join", "--control", "c")
        self.ranks("a", y=[noisy(self.X, 1e-3, seed) for seed in (1, 2)])
        self.assertEqual(self.first_divergence("--join", "--control", "c")["cause"], "replicas")

    def test_a_control_may_be_in_pieces_too(self):
        self.capture("e", [("y", self.X)])
        self.ranks("c", y=np.split(noisy(self.X, 1e-3, 1), 4, 1))
        self.ranks("a", y=np.split(noisy(self.X, 1e-3, 2), 2))
        self.rows("--join", status=1)
        self.assertAlmostEqual(self.rows("--join", "--control", "c")[0]["noise"], 1e-3, 3)

    def test_a_recorded_placement_is_the_only_one_tried(self):
        self.capture("e", [("y", self.X)])
        for placement, pieces, status in (("partial(sum)", [self.TERM, self.X - self.TERM], 0),
                                          ("partial(avg)", [self.TERM, 2 * self.X - self.TERM], 0),
                                          ("shard(0)", np.split(self.X, 2), 0), ("shard(0)", zigzag(self.X, 2, 0), 1),
                                          ("replicate", [self.TERM, self.X - self.TERM], 1)):
            for rank, piece in enumerate(pieces):
                self.capture("a", [("y", piece, f"@mesh_shape=2\t@mesh_coordinate={rank}\t@placements={placement}")],
                             rank=rank)
            self.assertIn("as recorded", self.rows("--join", status=status)[0]["message"])

    def test_a_lost_piece_fails_and_a_stage_of_a_pipeline_does_not(self):
        self.capture("e", [("y", self.X), ("z", self.TERM)])
        self.capture("a", [("y", self.X)], rank=0)
        self.capture("a", [("z", self.TERM)], rank=1)
        self.assertEqual([row["message"] for row in self.rows("--join")], ["only on rank 0", "only on rank 1"])
        self.assertEqual(self.summary["on_some_ranks"], 2)
        self.capture("a", [("y", self.X[:4])], rank=0)
        self.assertEqual(self.first_divergence("--join", "--align")["name"], "y")

    def test_a_padded_vocabulary_needs_align(self):
        self.capture("e", [("logits", self.X[:, :21])])
        self.ranks("a", logits=np.split(self.X, 2, 1))
        self.assertIn("--align", self.rows("--join", status=1)[0]["message"])
        self.assertEqual(self.rows("--join", "--align")[0]["cut_share"], 3 / 24)

    def test_padding_never_hides_a_rank(self):
        self.capture("e", [("y", self.X)])
        self.ranks("a", y=[self.X[None], self.TERM[None]])
        self.assertEqual(self.first_divergence("--join", "--align")["faulty_ranks"], [1])

    def test_folders_of_ranks_join_and_shards_merge(self):
        for step in range(3):
            x = normal(step, 8, 24)
            self.save(f"e/step{step}/y.npy", x)
            for rank, piece in enumerate(np.split(x, 2, 1)):
                self.save(f"a/step{step}/rank{rank}/y.npy", spoiled(piece) if (step, rank) == (2, 1) else piece)
        self.assertIn("--join", self.assay("compare", "a", "e", status=2).stdout)
        whole = self.report("compare", "a", "e", "--join", status=1)
        self.assertEqual([row["faulty_ranks"] for row in whole["rows"]], [None, None, [1]])
        for index in range(2):
            self.assay("compare", "a", "e", "--join", "--shard", f"{index}/2", "-o", "s{shard}.json", status=index)
        merged = self.report("merge", "s0.json", "s1.json", status=1)
        self.assertEqual((merged["rows"], merged["summary"]), (whole["rows"], whole["summary"]))

    def test_a_cut_piece_is_an_error(self):
        self.save("e/y.npy", self.X)
        self.save("a/rank0/y.npy", self.X)
        cut = self.save("a/rank1/y.npy", self.X)
        cut.write_bytes(cut.read_bytes()[:-9])
        self.assertIn("rank1", self.rows("--join", status=2)[0]["message"])

    def test_what_cannot_be_joined_is_refused(self):
        self.ranks("a", y=[self.X] * 2)
        self.ranks("e", y=[self.X] * 2)
        for flags, word in (([], "unsplit reference"), (["--rank", "0"], "every rank"), (["--pair", "value"], "whole")):
            self.assertIn(word, self.assay("compare", "a", "e", "--join", *flags, status=2).stderr)


class Align(LineupTest):
    X = normal(0, 2, 4, 8, 6)

    def verdicts(self, cases, *flags):
        self.capture("a", [(f"t{i}", actual) for i, (actual, _) in enumerate(cases)])
        self.capture("e", [(f"t{i}", expected) for i, (_, expected) in enumerate(cases)])
        return {row["verdict"] for row in self.rows("--align", *flags, status=None)}

    def test_every_form_passes_and_none_hides_a_wrong_element(self):
        x = self.X
        forms = [x.transpose(order) for order in itertools.permutations(range(4))]
        forms += [x[None, :, None], x.reshape(8, 48), x.reshape(-1), x.transpose(0, 2, 1, 3).reshape(2, 8, 24)]
        cases = [(form, x) for form in forms] + [(x, form) for form in forms]
        cases += [(x.reshape(8, 8, 6), x.reshape(2, 4, 48)), (x, x[:1]), (x, x[0]), (x, x[:, :, 3:]),
                  (x, x[:1, :3, :, :5])]
        self.assertEqual(self.verdicts(cases), {"pass"})
        self.assertEqual(self.verdicts([(actual, spoiled(expected, 77)) for actual, expected in cases]), {"fail"})

    def test_what_a_bug_would_give_does_not_line_up(self):
        x, square = self.X, normal(1, 3, 8, 8)
        self.assertEqual(self.verdicts([
            (square.transpose(0, 2, 1), square), (square.transpose(2, 1, 0), square),
            (x.reshape(2, 8, 4, 6), x), (x.reshape(2, 8, 24), x),  # A view in place of a transposition.
            (x.transpose(0, 1, 3, 2).reshape(2, 4, 48), x), (x[:, :, :7], x), (x[:, :, 1:], x)]), {"fail"})

    def test_it_says_how_much_was_left_out(self):
        self.verdicts([(self.X, self.X[:, :, 2:])])
        row, = self.rows("--align")
        self.assertEqual((row["cut_share"], self.summary["compared_in_part"]), (0.25, 1))
        self.assertEqual(row["message"],
                         "ACTUAL cut to [:, :, 2:8, :] of [2, 4, 8, 6], which leaves out 96 elements (25%)")

    def test_only_padding_is_cut_from_the_reference_unless_allowed(self):
        padded = [np.pad(self.X, [(0, 1), (0, 0), (3, 0), (0, 0)], constant_values=fill) for fill in (0, -np.inf)]
        self.assertEqual(self.verdicts([(self.X, each) for each in padded]), {"pass"})
        self.assertEqual(self.verdicts([(self.X, spoiled(padded[0], -1))]), {"fail"})
        self.assertIn("--allow-missing", self.rows("--align", status=1)[0]["message"])
        self.rows("--align", "--allow-missing")
        unwritten = (0 * self.X, np.concatenate([self.X, 0 * self.X]))
        self.assertEqual(self.verdicts([unwritten], "--allow-missing"), {"fail"})

    def test_a_zero_among_integers_is_no_padding(self):
        cases = [(np.array([[5, 6, 7]]), np.array([[5, 6, 7, 0]]))]
        self.assertEqual((self.verdicts(cases), self.verdicts(cases, "--allow-missing")), ({"fail"}, {"pass"}))

    def test_only_the_last_token_may_stand_alone(self):
        self.assertEqual(self.verdicts([(self.X[:, :, -1:], self.X)], "--allow-missing"), {"pass"})
        self.assertEqual(self.verdicts([(self.X[:, :, :1], self.X)], "--allow-missing"), {"fail"})

    def test_a_run_is_padded_at_one_end(self):
        x, ones = self.X, np.ones_like(self.X)
        left, right, constant = (x, x[:, :, 3:]), (x, x[:, :, :5]), (ones, ones[:, :, :5])
        self.assertEqual(self.verdicts([constant, left, constant, left]), {"pass"})
        self.verdicts([right, left])
        first = self.first_divergence("--align")
        self.assertEqual((first["name"], first["cause"]), ("t1", "shape"))
        self.assertIn("those of t0 at the other end", first["message"])

    def test_the_flag_is_named_only_where_it_would_help(self):
        self.verdicts([(self.X.reshape(8, 48), self.X), (normal(1, 8, 48), self.X)])
        self.assertEqual(["--align" in row["message"] for row in self.rows(status=1)], [True, False])

    def test_decode_steps_line_up_with_one_prefill(self):
        x = normal(0, 2, 9, 16)
        self.capture("e", [("h", x)])
        steps = [[("h", tokens)] for tokens in np.split(x, [6, 7, 8], 1)]
        self.capture("a", *steps)
        self.assertIn("--align", self.rows(status=1)[0]["message"])
        self.assertEqual([row["message"] for row in self.rows("--align")], ["4 steps along axis 1"])
        self.capture("a", sum(steps, []))
        self.assertEqual(len(self.rows("--align")), 1)
        self.capture("a", *steps[:3], [("h", spoiled(steps[3][0][1]))])
        self.assertEqual(self.first_divergence("--align")["worst_index"], [0, 8, 0])
        for wrong in (steps[:3], steps + steps[3:]):
            self.capture("a", *wrong)
            self.rows("--align", status=1)

    def test_steps_line_up_on_several_ranks_and_in_a_control(self):
        x = normal(0, 1, 5, 16)
        self.capture("e", [("h", x)])
        self.capture("c", *[[("h", tokens)] for tokens in np.split(noisy(x, 1e-3, 1), 5, 1)])
        for rank, piece in enumerate(np.split(noisy(x, 1e-3, 2), 2, 2)):
            self.capture("a", *[[("h", tokens)] for tokens in np.split(piece, [3, 4], 1)], rank=rank)
        row, = self.rows("--join", "--align", "--control", "c")
        self.assertEqual(row["lined_up"], "ranks 0-1: split along axis 2; 3 steps along axis 1")


def network(seed=0, fault=lambda layer, values: values):
    """Each layer's product, sum and activation."""
    tensors = [h := normal(seed, 12, 32)]
    for layer in range(4):
        product = fault(layer, h @ normal(seed + 10 + layer, 32, 32) / 4)
        biased = product + normal(seed + 20 + layer, 32) / 20
        tensors += [product, biased, h := np.tanh(biased)]
    return tensors


class PairByValue(LineupTest):
    BY_VALUE = ("--pair", "value")

    def runs(self, actual, expected):
        self.capture("a", [(f"node{i}", values) for i, values in enumerate(actual)])
        self.capture("e", [(f"module{i}", values) for i, values in enumerate(expected)])

    def pairs(self, *flags, status=0):
        return [(row["actual_name"], row["name"]) for row in self.rows(*self.BY_VALUE, *flags, status=status)
                if row["actual_name"]]

    def test_shuffled_tensors_find_their_partners_in_any_precision(self):
        random = np.random.default_rng(3)
        tensors = [np.maximum(normal(i, random.choice([8, 500]), 16), 0 if i % 2 else -9) for i in range(400)]
        order = random.permutation(len(tensors))
        for dtype in ("f2", "f4", "f8"):
            self.runs([tensors[i].astype(dtype).reshape(-1) for i in order], tensors)
            self.assertEqual(set(self.pairs()), {(f"node{at}", f"module{i}") for at, i in enumerate(order)})
        self.assertIn("--pair value", self.rows(status=2)[-1]["message"])

    def test_fused_tensors_are_listed_and_do_not_fail(self):
        tensors = network()
        self.runs([t for i, t in enumerate(tensors) if i % 3 != 2], [t for i, t in enumerate(tensors) if i % 3 != 1])
        self.assertEqual(self.pairs(), [(f"node{i}", f"module{i}") for i in range(0, 9, 2)])
        self.assertEqual((self.summary["only_in_actual"], self.summary["near_misses"]), (4, 4))

    def test_no_fault_passes_by_ending_the_pairing(self):
        faults = (lambda x: x * 1.001, lambda x: -x, lambda x: x * np.nan, np.zeros_like, lambda x: x[::-1], spoiled,
                  lambda x: x + normal(7, 32) / 50, lambda x: x[:11])
        for layer, fault in itertools.product((0, 3), faults):
            self.runs(network(fault=lambda at, values: fault(values) if at == layer else values), network())
            first = self.first_divergence(*self.BY_VALUE)
            self.assertEqual(first["name"], f"module{3 * layer + 1}")
            self.assertIn(f"the last pair that agrees is module{3 * layer} ", first["message"])

    def test_what_does_not_depend_on_a_fault_does_not_excuse_it(self):
        healthy, faulty = network(), network(fault=lambda layer, values: -values if layer == 3 else values)
        weights = [normal(seed, 32, 32) for seed in range(10, 14)]
        for ending in (healthy[:1], weights):
            self.runs(faulty + ending, healthy + ending)
            self.assertEqual(self.first_divergence(*self.BY_VALUE)["name"], "module10")
        self.runs([*healthy[:-1], -healthy[-1], *weights], healthy + weights)
        self.pairs()
        self.assertEqual(self.summary["first_unpaired_of_equal_size"], "module12")

    def test_a_failed_pair_points_back_to_what_found_no_partner(self):
        tensors = network()[::3]
        self.runs([*tensors[:3], -tensors[3], noisy(tensors[4], 0.1)], tensors)
        self.assertIn("may start at module3,", self.first_divergence(*self.BY_VALUE)["message"])

    def test_a_small_fault_that_fades_is_no_fused_op(self):
        tensors = network()
        self.runs(tensors, tensors)
        for faulty in (noisy(tensors[4], 1e-3), spoiled(tensors[4])):
            self.capture("a", [(f"node{i}", faulty if i == 4 else t, "optional=1") for i, t in enumerate(tensors)])
            self.assertEqual(self.first_divergence(*self.BY_VALUE)["name"], "module4")

    def test_a_run_that_ends_early_fails(self):
        self.runs(network()[:-3], network())
        self.assertEqual(self.first_divergence(*self.BY_VALUE)["name"], "module10")
        self.pairs("--allow-missing")

    def test_a_wrong_loss_a_wrong_copy_and_a_wrong_side_output_fail(self):
        tensors = network()
        for ours, theirs in ((np.array(2.6, "f4"), np.array(2.5, "f4")), (normal(9, 12, 32), tensors[-1])):
            self.runs([*tensors, ours], [*tensors, theirs])
            self.pairs(status=1)
        self.runs([noisy(t, 0.01) if i == 5 else t for i, t in enumerate(tensors)], tensors)
        self.assertEqual(self.first_divergence(*self.BY_VALUE)["name"], "module5")
        self.capture("a", [("x", tensors[0]), ("aux", -tensors[1], "@role=output"), ("y", tensors[-1], "@role=output")])
        self.assertEqual(self.first_divergence(*self.BY_VALUE)["name"], "aux")

    def test_outputs_pair_with_outputs_in_their_order(self):
        x, a, b = network()[:9:3]
        values = {"a": a, "b": b, "c": np.cos(9 * b)}

        def outputs(exported, returned):
            # An export's outputs are in the order of its nodes, and a model's later ones are optional.
            self.capture("a", [("in", x), ("node_a", a, "optional=1"), ("node_b", b, "optional=1"), *(
                (f"y_{key}", values[key], f"@role=output\t@output_index={i}")
                for i, key in sorted(enumerate(exported), key=lambda each: each[1]))])
            self.capture("e", [("x", x), ("head_a", a), ("head_b", b), *(
                (f"output.{i}", values[key], "@role=output", *["optional=1"] * (i > 0))
                for i, key in enumerate(returned))])

        for exported, returned in (("ba", "ba"), ("a", "abc"), ("ab", "acb"), ("ab", "ab")):
            outputs(exported, returned)
            self.pairs("--save-pairs", "pairs.csv")
            self.assay("compare", "e", "a", *self.BY_VALUE)
        for exported, returned in (("ab", "ac"), ("ab", "a"), ("aa", "ab"), ("b", "ab"), ("ba", "ab")):
            outputs(exported, returned)
            self.assertEqual(self.first_divergence(*self.BY_VALUE)["cause"], "output")
            self.assay("compare", "e", "a", *self.BY_VALUE, status=1)
        self.assertIn("another order", self.first_divergence(*self.BY_VALUE, "--rename-file", "pairs.csv")["message"])
        self.pairs("--exclude", r"output\.1")

    def test_without_an_order_a_tensor_left_on_each_side_fails(self):
        for name, values in zip("pqrs", network()[::3]):
            self.save(f"a/{name}_ours.npy", -values if name == "q" else values)
            self.save(f"e/theirs_{name}.npy", values)
        self.assertIn("without the run order", self.first_divergence(*self.BY_VALUE)["message"])

    def test_unrelated_runs_pair_nothing(self):
        def run(seed):
            return [*network(seed), np.zeros((9, 9), "f4"), 1 + normal(seed, 64) / 100, np.exp(normal(seed, 500) / 4)]
        self.runs(run(100), run(200))
        self.assertEqual(self.pairs(status=2), [])

    def test_a_healthy_run_teaches_the_pairing(self):
        self.runs(network()[::3], network())
        self.pairs("--save-pairs", "pairs.csv")
        self.assertEqual((self.folder / "pairs.csv").read_text().split(),
                         ["actual,expected", *(f"node{i},module{3 * i}" for i in range(5))])
        self.runs(network(fault=lambda layer, values: -values if layer == 2 else values)[::3], network())
        for flags in (self.BY_VALUE, ("--allow-missing", "--min-paired", "0")):
            self.assertEqual(self.first_divergence("--rename-file", "pairs.csv", *flags)["name"], "module9")

    def test_a_saved_table_keeps_odd_names_and_no_line_that_would_mispair(self):
        x, y, z = network()[:9:3]
        self.capture("a", [('a,"b"', x), ("second", z)])
        self.capture("e", [("in; put", x), ("relu", y), ("relu", z)])
        self.pairs("--save-pairs", "pairs.csv")
        rows = self.rows("--rename-file", "pairs.csv", "--allow-missing", "--min-paired", "0")
        self.assertEqual([row["actual_name"] for row in rows if row["verdict"] == "pass"], ['a,"b"'])

    def test_a_control_may_have_the_names_of_either_side(self):
        tensors = network()[::3]
        self.runs([noisy(t, 1e-3, 1) for t in tensors], tensors)
        self.pairs(status=1)
        for name in ("node", "module"):
            self.capture("c", [(f"{name}{i}", noisy(t, 1e-3, 2)) for i, t in enumerate(tensors)])
            self.assertEqual(len(self.pairs("--control", "c")), 5)

    def test_shards_merge(self):
        for side, name, thinning in (("a", "node", 3), ("e", "module", 1)):
            steps = [network(seed)[::thinning] for seed in (0, 50)]
            self.capture(side, *[[(f"{name}{i}", t) for i, t in enumerate(step)] for step in steps])
        flags = ("compare", "a", "e", *self.BY_VALUE)
        for index in range(2):
            self.assay(*flags, "--shard", f"{index}/2", "-o", "s{shard}.json", "--save-pairs", "p{shard}.csv")
        self.assertEqual(json.dumps(self.report("merge", "s0.json", "s1.json")["summary"]),
                         json.dumps(self.report(*flags)["summary"]))
        self.assertTrue((self.folder / "p1.csv").exists())
        self.assertIn("{shard}", self.assay(*flags, "--shard", "0/2", "--save-pairs", "p.csv", status=2).stderr)
