"""The HTML report in Chromium. All tests that need a browser are here, so that they share one."""
import base64
import json
import unittest

import numpy as np

from browser import CHROMIUM, Browser
from harness import REAL_DATA, needs_real_data, unsanitized
from test_formats import ODD_NAMES, FormatTest
from test_hostile_text import NAMES, SHOWN, TextTest

ONES = np.ones((4, 8), "f4")


def model(fault=1.0, noise=0.0, has_weights=True):
    """Three blocks, forward and then backward. `fault` scales the last two of four tokens, from h.1.mlp's output on."""
    ports = ["input.0", "attn.input.0", "attn.output.0", "mlp.input.0", "mlp.output.0", "output.0"]
    names = [f"h.{block}.{port}" for block in range(3) for port in ports]
    wrong = names[names.index("h.1.mlp.output.0"):]
    tokens = np.array([1, 1, fault, fault], "f4").reshape(1, 4, 1)
    tensors = [(name, ONES * (tokens if name in wrong else tokens ** 0) + np.float32(noise)) for name in names]
    tensors += [(f"h.{block}.attn.output.1", ONES, "optional=1") for block in range(3) if has_weights]
    return tensors + [(name + ".grad", ONES + np.float32(noise)) for name in reversed(names)]


@unsanitized
@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class Page(FormatTest, TextTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown", "Log.entryAdded"), [])

    def open(self, **settings):
        self.browser.open(self.folder / "r.html", **settings)
        return self.browser

    def capture(self, side, tensors, stem="capture", header=""):
        """Each tensor is a name, float32 values, and any further keys. Its source line is its place, from 1."""
        index, data = ["assay-capture\tversion=1" + header], bytearray()
        for line, (name, values, *keys) in enumerate(tensors, 1):
            index.append("\t".join(["tensor", f"name={name}", "type=float32", f"offset={len(data)}", *keys,
                                    "shape=" + ",".join(map(str, values.shape)), f"source=src/net.py:{line}"]))
            data += values.astype("f4").tobytes()
        self.write(f"{side}/{stem}.index", "\n".join([*index, "end\n"]))
        self.write(f"{side}/{stem}.data", bytes(data))

    def compare(self, *flags):
        self.assay("compare", "actual", "expected", *flags, "-o", "r.html", status=1)

    def compare_values(self, actual, *flags):
        """Compares the named arrays against ones."""
        self.capture("actual", actual.items())
        self.capture("expected", [(name, np.ones_like(values)) for name, values in actual.items()])
        self.compare(*flags)

    def compare_models(self, *flags):
        """The error is 2^-12 where nothing is wrong, which is just what the control shows."""
        self.capture("actual", model(fault=1.5, noise=2 ** -12, has_weights=False))
        self.capture("expected", model())
        self.capture("control", model(noise=2 ** -12))
        self.compare("--control", "control", *flags)

    def dots(self, kind, panel=0):
        """Scrolls to a panel of the plot, and gives the places of its dots in the window."""
        return self.browser.evaluate(f"""{{
            const picture = document.querySelectorAll("#errors svg")[{panel}];
            picture.scrollIntoView({{block: "center"}});
            const box = picture.getBoundingClientRect();
            [...picture.querySelector(".dots.{kind}").getAttribute("d").matchAll(/M(\\S+) (\\S+?)h/g)]
                .map(([, x, y]) => [box.left + Number(x), box.top + Number(y)])}}""")

    def smallest_text(self):
        """The height in pixels of the smallest text in any picture on show."""
        return self.browser.evaluate("""Math.min(...[...document.querySelectorAll("svg text")]
            .filter(text => text.getBoundingClientRect().width)
            .map(text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))""")

    def test_twenty_thousand_rows_are_clicked_sorted_filtered_and_searched(self):
        # Each failure is only just over the limit, among neighbours that are only just under it.
        failing = [19, 3000, 7777, 12_019, 15_000, 19_990]
        errors = np.random.default_rng(0).uniform(0.8, 0.99, 20_000)
        errors[failing] = 1.02
        rows = [{"name": f"net.op{i:05}.out", "verdict": "fail" if error > 1 else "pass", "rel_l2": error, "limit": 1,
                 "cosine": 0.9019, "size": i % 1000} for i, error in enumerate(errors)]
        columns = [{"name": name, "type": "real", "role": "detail" if name == "cosine" else "headline"}
                   for name in ("rel_l2", "limit", "cosine", "size")]
        self.write("r.json", json.dumps({"schema": 1, "job": "mine", "tags": {}, "settings": {}, "columns": columns,
                                         "rows": rows, "summary": dict(passed=19_994, failed=6, skipped=0, errors=0)}))
        self.assay("report", "r.json", "-o", "r.html", status=1)
        page = self.open()
        self.assertEqual(page.texts("#status"), ["1 to 100 of 20,000"])
        self.assertLess(page.evaluate("document.querySelectorAll('*').length"), 5000)
        width = "document.querySelector('.dots.%s').getAttribute('stroke-width')"
        self.assertGreaterEqual(float(page.evaluate(width % "fail")), 3 * float(page.evaluate(width % "pass")))
        for dot, row in enumerate(failing):
            x, y = self.dots("fail")[dot]
            page.click_at(x + 3, y + 3)
            self.assertEqual(page.texts(":focus + .detail code"), [f"net.op{row:05}.out"])

        page.search("019")
        self.assertEqual(page.texts("#status"), [f"1 to 100 of {sum('019' in row['name'] for row in rows)}"])
        page.search("op1234")
        page.tab_to("size")
        page.press("Enter")
        self.assertEqual(page.texts(".row .name"), [f"net.op1234{i}.out" for i in range(9, -1, -1)])
        page.search("size=19 op1")
        page.tab_to("pass 19,994")
        page.press(" ")
        self.assertEqual(page.texts(".row .name"), ["net.op12019.out"])

    def test_the_tree_opens_at_the_first_divergence_and_folds_by_keyboard(self):
        self.compare_models()
        page = self.open()
        self.assertEqual(page.texts("title"), ["assay compare: actual against expected"])
        self.assertEqual(page.texts("#highlight h2"), ["First divergence: h.1.mlp.output.0"])
        self.assertEqual(page.texts("#tree .node .branch"), ["h.0", "h.1", "attn", "mlp", "h.2"])
        # Half of the elements are off by a half: the rel_l2 is the root of 1/8.
        self.assertEqual(page.texts("#tree .node .level4"), ["0.354 1449x noise"] * 3)
        self.assertEqual(page.texts("#tree .node .level0"), ["2.44e-4 1x noise"] * 7)
        page.evaluate("document.querySelector('#tree').focus()")
        page.press("Tab")
        self.assertEqual(page.texts(":focus .branch, :focus .source"), ["output.0 first divergence", "net.py:11"])
        page.press("Enter")
        self.assertEqual(page.texts(".detail .source"), ["src/net.py:11"])
        page.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft")
        self.assertEqual(page.texts("#tree .branch"), ["h.0", "h.1", "h.2"])
        page.press("ArrowDown", "ArrowRight", "ArrowRight")
        self.assertEqual(page.texts(":focus .branch, :focus .source"), ["input.0", "net.py:13"])

    def test_forward_and_backward_are_plotted_apart_against_the_noise_also_after_a_merge(self):
        self.compare_models("--shard", "0/1", "-o", "shard.json")
        self.assay("merge", "shard.json", "-o", "merged.json", status=1)
        self.assay("report", "merged.json", "-o", "r.html", status=1)
        page = self.open()
        self.assertEqual(page.texts("#subject"), ["actual against expected"])
        self.assertEqual(page.texts("#errors figcaption"), ["forward", "backward"])
        self.assertEqual([len(self.dots(kind, panel)) for panel in (0, 1) for kind in ("pass", "fail", "skip")],
                         [10, 8, 3, 18, 0, 0])
        height = self.dots("pass", 1)[0][1]
        tick = """{const box = [...document.querySelectorAll("#errors svg")[1].querySelectorAll("text")]
                       .find(each => each.textContent === "1").getBoundingClientRect(); box.top + box.height / 2}"""
        self.assertAlmostEqual(page.evaluate(tick), height, delta=2)
        page.click("#over-noise")
        self.assertEqual(page.texts("#errors .title"), ["rel_l2"] * 2)
        page.press("Tab", "ArrowRight", "Enter")
        self.assertEqual(page.texts("#tree :focus + .detail code"), ["h.1.output.0"])

        self.assertIn("not compared", page.texts("#errors .entry"))
        self.assertEqual(page.texts("#skipped td"), ["3", "h.*.attn.output.1", "not compared: only in EXPECTED"])
        page.click("#skipped td")
        self.assertEqual(page.texts("#tree :focus + .detail code"), ["h.0.attn.output.1"])

    def test_only_failed_keeps_the_places_in_run_order(self):
        self.compare_values({f"t{i}": ONES * (2 if i in (40, 50, 80) else 1) for i in range(100)}, "--only", "failed")
        page = self.open()
        self.assertIn("This page holds 3 of 100 rows.", page.texts(".warning"))
        ticks = dict(page.evaluate("""[...document.querySelectorAll("#errors .place")].map(
            tick => [tick.textContent, tick.getBoundingClientRect().left + tick.getBoundingClientRect().width / 2])"""))
        np.testing.assert_allclose([x for x, _ in self.dots("fail")], [ticks["40"], ticks["50"], ticks["80"]], atol=2)
        self.assertEqual(page.texts(".row > :nth-child(3)"), ["40", "50", "80"])

    def test_the_headlines_name_finds_its_row_and_the_plot_leads_to_other_ranks(self):
        for rank in range(3):
            for side, factor in (("actual", 2 if rank else 1), ("expected", 1)):
                tensors = [("in.0", ONES), ("op.1", ONES * factor), ("op.11", ONES)]
                self.capture(side, tensors, f"capture-rank{rank}", "\trank_count=3")
        self.compare()
        page = self.open()
        self.assertEqual(page.texts("#highlight h2 code"), ["op.1 (rank 1)"])
        page.search("op.1 (rank 1)")
        self.assertEqual(page.texts(".row > :nth-child(-n + 3)"), ["fail", "op.1", "1"])
        for words, count in (("name=op.1", 3), ("verdict=pass", 7), ("fail", 2), ("rank=2 op", 2), ("float32 in", 2)):
            page.search(words)
            self.assertEqual(len(page.texts(".row")), count, words)
        self.assertEqual(page.texts("#errors figcaption"), ["rank 1", "all rows of this page"])
        page.click_at(*self.dots("fail", panel=1)[1])
        self.assertEqual(page.texts("#group :checked"), ["rank 2: 1 failed"])
        self.assertEqual(page.texts(":focus + .detail code"), ["op.1"])

    def test_a_search_for_a_name_or_for_failed_is_not_misled_by_messages(self):
        noise = np.random.default_rng(0).uniform(1, 2, (4, 8))
        self.compare_values({"first": noise, "second": noise.T, "third": ONES})
        page = self.open()
        self.assertIn("first had already failed", page.texts(".row .rest")[1])
        for words, names in (("first", ["first"]), ("failed", ["first", "second"]), ("already", ["second"])):
            page.search(words)
            self.assertEqual(page.texts(".row .name"), names)

    def test_a_rank_whose_file_is_cut_short_does_not_look_healthy(self):
        for rank in range(2):
            for side in ("actual", "expected"):
                self.capture(side, model(has_weights=False), f"capture-rank{rank}", "\trank_count=2")
        cut = self.folder / "actual/capture-rank1.data"
        cut.write_bytes(cut.read_bytes()[:-4])
        self.assay("compare", "actual", "expected", "-o", "r.html", status=2)
        page = self.open(width=640)
        self.assertEqual(page.texts("#group :checked"), ["rank 1: 1 failed"])
        self.assertEqual(page.texts("#tree .error .chip"), ["error "])
        self.assertEqual(page.texts("#errors .place")[0], "0")
        self.assertEqual([len(self.dots("fail", panel)) for panel in range(3)], [1, 0, 1])
        page.click_at(*self.dots("fail", panel=2)[0])
        self.assertEqual(page.texts(":focus + .detail code"), ["capture-rank1.data"])

    def test_a_failure_within_the_limit_on_error_does_not_read_as_a_pass(self):
        values = ONES.copy()
        values[1, 5] = np.nan
        self.compare_values({"mlp.input.0": ONES, "mlp.output.0": values})
        page = self.open()
        self.assertEqual(page.texts("#tree .chip:not(.legend *)"), ["fail nonfinite", "0 ", "fail nonfinite"])
        page.evaluate("document.querySelector('#errors svg').focus()")
        self.assertIn("mlp.output.0: NaN or inf differs", page.texts("#errors output")[0])

    def test_after_going_back_the_controls_and_the_table_agree(self):
        self.write_history(["op1", "op10", "other"], {1}, "r.html")
        page = self.open()
        page.search("op")
        page.click("input[name=fail]")
        page.open(self.write("elsewhere.html", "<!DOCTYPE html>"))
        page.go_back()
        page.call("Runtime.evaluate", expression="new Promise(done => setTimeout(done))", awaitPromise=True)
        self.assertEqual(page.evaluate("document.querySelector('#search').value"), "op")
        self.assertFalse(page.evaluate("document.querySelector('input[name=fail]').checked"))
        self.assertEqual(page.texts(".row .name"), ["op1"])

    def test_down_leads_from_an_open_row_through_its_pictures_and_a_missing_one_is_explained(self):
        self.compare_values({f"t{i}": ONES * 2 for i in range(5)})
        page = self.open()
        page.press("/")
        page.tab_to("message")
        page.press("Tab", "Enter", "ArrowDown")
        self.assertEqual(page.texts(":focus figcaption"), ["Largest absolute error, by place"])
        box = page.evaluate("document.activeElement.getBoundingClientRect().toJSON()")
        self.assertTrue(0 <= box["top"] and box["bottom"] <= 800, box)
        page.press(*["ArrowDown"] * 4)
        self.assertEqual(page.texts(":focus .name"), ["t1"])
        page.click(".row", 4)
        self.assertEqual(page.texts(".detail .note"), ["No picture: the report has them for only 4 failed rows."])

    def test_one_nan_is_ringed_and_flattened_axes_are_named(self):
        values = np.ones((2, 32, 64), "f4")
        values[1, 5, 9] = np.nan
        self.compare_values({"t": values})
        page = self.open()
        self.assertEqual(page.texts("#highlight .picture figcaption")[0],
                         "Largest absolute error, by place; axes 0 to 1 of [2, 32, 64] are flattened into rows")
        cell, ring, width = page.evaluate("""{
            const map = document.querySelector("#highlight svg");
            const ring = map.querySelector("[style='stroke:var(--blue)']");
            const box = [...map.querySelectorAll("[style='fill:var(--blue)']")].pop().getBBox();
            [[box.x + box.width / 2, box.y + box.height / 2], [ring.getBBox().x, ring.getBBox().y],
             Number(ring.getAttribute("stroke-width"))]}""")
        np.testing.assert_allclose(ring, cell, atol=0.2)
        self.assertGreater(width, 10)

    def test_plots_are_legible_in_a_narrow_window(self):
        self.compare_models()
        page = self.open(width=640)
        self.assertGreaterEqual(self.smallest_text(), 11)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 640)
        self.write("long.csv", "run,time\n" + "".join(f"{i},{1 + (i > 80)}\n" for i in range(150)))
        self.assay("trend", "long.csv", "-o", "r.html", status=1)
        self.open(width=640)
        for width in (640, 900, 1140):
            page.resize(width)
            self.assertGreaterEqual(self.smallest_text(), 9.5, width)

    def check_ratios(self, names):
        page = self.open(width=640)
        start, labels = "".join(page.texts("#ratios th code")), page.texts("#ratios .label")
        self.assertEqual(len(set(labels)), 40)
        self.assertLessEqual({start + label for label in labels}, set(names))
        self.assertTrue(page.evaluate("[...document.querySelectorAll('#ratios .label')]"
                                      ".every(label => label.scrollWidth <= label.clientWidth)"))
        self.assertEqual(page.texts("#ratios th div"), ["ratio, on a log scale"])
        page.click("#ratios .dot", 7)
        self.assertEqual(page.texts(":focus + .detail code"), [start + labels[7]])

    def test_ratios_are_told_apart_and_opened_and_have_their_threshold(self):
        names = [f"library_sm90_tensorop_gemm_f16_{i}x64_{'warpspecialized_' * 5}tma" for i in range(50)]
        self.write("old.csv", "name,time\n" + "".join(f"{name},100\n" for name in names))
        self.write("new.csv", "name,time\n" + "".join(f"{name},{71 + i}\n" for i, name in enumerate(names)))
        self.assay("bench", "old.csv", "new.csv", "--threshold", "10%", "-o", "r.html", status=1)
        self.check_ratios(names)
        self.assertEqual(self.browser.texts("#ratios .numeric")[10], "1.1")
        lefts = "[...document.querySelectorAll('#ratios .line')[10].querySelectorAll('.threshold, .dot')]"
        _, line, dot = self.browser.evaluate(lefts + ".map(each => each.offsetLeft)")
        self.assertEqual(line, dot)

    def test_a_failure_without_a_ratio_is_in_the_plot_of_ratios(self):
        self.write("old.csv", "name,time\nkept,1\nlost,1\n")
        self.write("new.csv", "name,time\nkept,1\n")
        self.assay("bench", "old.csv", "new.csv", "-o", "r.html", status=1)
        page = self.open()
        self.assertEqual(page.texts("#ratios .label"), ["lost", "kept"])
        self.assertEqual(page.texts("#ratios .line.fail td"), ["lost", "fail removed: only in the old run"])
        page.click("#ratios .label")
        self.assertEqual(page.texts(":focus + .detail code"), ["lost"])

    @needs_real_data
    def test_ratios_of_cutlass_kernels(self):
        runs = [REAL_DATA / f"benchmarks/cutlass/sm90-4096-{run}.gemm.csv" for run in ("default", "search")]
        self.assay("bench", *runs, "--key", "Operation", "-o", "r.html", status=1)
        self.check_ratios(runs[0].read_text().split(","))

    def test_an_improvement_has_its_size_and_unix_times_are_dates(self):
        midnight = 1_709_251_200  # 2024-03-01
        days = [f"{midnight + 86_400 * day},{100 if day < 6 else 80}\n" for day in range(12)]
        self.write("history.csv", "timestamp,bert\n" + "".join(days))
        self.assay("trend", "history.csv", "-o", "r.html")
        page = self.open()
        shown = dict(zip(page.texts("#table th"), page.texts(".row td")))
        self.assertEqual((shown["change (%)"], shown["since"]), ("-20", "2024-03-07 UTC"))
        self.assertIn("2024-03-12", page.texts("header")[0])

    def test_arrow_keys_cross_pages_and_rows_past_the_limit_on_pictures_say_so(self):
        self.write_history([f"op{i}" for i in range(202)], {0}, "r.html")
        page = self.open()
        self.assertIn("first of 202 rows", page.texts(".gallery .note")[0])
        page.press("/")
        page.tab_to("message")
        page.press("Tab", "PageDown", "ArrowDown")
        self.assertEqual(page.texts(":focus .name"), ["op101"])
        page.press("ArrowUp", "ArrowUp")
        self.assertEqual(page.texts(":focus .name"), ["op99"])
        page.press("PageDown", "PageDown", "ArrowDown", "Enter")
        self.assertEqual(page.texts(".detail .note"), ["This row's pictures were left out, to keep the page small."])

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        self.write_history(["bert"], {0}, "r.html")
        redness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
        self.assertGreater(self.open(theme="light").evaluate(redness), 200)
        page = self.open(theme="dark")
        self.assertLess(page.evaluate(redness), 50)
        page.tab_to("Light or dark")
        page.press("Enter")
        self.assertGreater(page.evaluate(redness), 200)

    def test_nothing_else_is_loaded(self):
        self.write_history(ODD_NAMES, {1}, "r.html")
        page = self.open()
        self.assertEqual(page.texts("h1"), ["fail trend: 1 failed, 2 passed"])
        page.evaluate("document.querySelectorAll('.row').forEach(row => row.click())")
        self.assertEqual(page.texts(".detail figcaption"), ODD_NAMES)
        self.assertEqual([each["request"]["url"] for each in page.seen("Network.requestWillBeSent")],
                         [(self.folder / "r.html").as_uri()])

    def check_text_stays_text(self):
        page = self.open()
        page.evaluate("document.querySelectorAll('#every-column, .node, .row').forEach(each => each.click())")
        self.assert_all_among(SHOWN, page.texts(".row .name"))
        self.printable(page.texts("body")[0])
        self.assertEqual(page.texts("b, r"), [])
        self.assertEqual(page.seen("Runtime.exceptionThrown", "Log.entryAdded"), [])

    def test_text_stays_text_from_every_job(self):
        for job, _ in self.each_job("html"):
            with self.subTest(job):
                self.check_text_stays_text()

    def test_text_stays_text_in_the_tree(self):
        names = [name for name in NAMES if name.isprintable() or "\x1b" in name or name[1] in "\x9b\u202e\x7f"]
        self.compare_values({f"{name}.{port}.0": ONES * 2 for name in names for port in ("input", "output")})
        self.check_text_stays_text()
        self.assertIn("<r><t>a<", self.browser.texts("#tree")[0])

    def test_a_png_chart_shows_the_step(self):
        self.write_history(["bert"], {0}, "r.png")
        encoded = base64.b64encode((self.folder / "r.png").read_bytes()).decode()
        self.write("r.html", f'<!DOCTYPE html><img src="data:image/png;base64,{encoded}">')
        before, after = self.open().evaluate("""{
            const image = document.images[0], width = image.naturalWidth, height = image.naturalHeight;
            const canvas = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
            canvas.drawImage(image, 0, 0);
            const blue = 0xFFB27200;
            [0.25, 0.75].map(x => new Uint32Array(canvas.getImageData(x * width, 0, 1, height).data.buffer))
                        .map(column => column.lastIndexOf(blue) / height)}""")
        self.assertTrue(0.7 < before < 0.9, before)
        self.assertTrue(0.05 < after < 0.3, after)
