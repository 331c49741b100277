"""Small files that would take outsize memory are refused by name under a cap, whichever job reads them."""
import zipfile

from harness import CliTest, unsanitized

MIB = 1 << 20


class InputLimitsTest(CliTest):
    def assert_refused(self, message, *arguments):
        self.assertIn(message, self.assay(*arguments, status=2, capped=True).stderr)

    def workbook(self, rows, strings=b"", sheets=1):
        with zipfile.ZipFile(self.folder / "h.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            book.writestr("xl/workbook.xml", "<w><sheets>" + '<sheet name="T" r:id="a"/>' * sheets + "</sheets></w>")
            book.writestr("xl/_rels/workbook.xml.rels", '<R><R Id="a" Target="sheet.xml"/></R>')
            book.writestr("xl/sheet.xml", b"<w><sheetData>" + rows + b"</sheetData></w>")
            book.writestr("xl/sharedStrings.xml", b"<sst>" + strings + b"</sst>")
        return "h.xlsx"

    @unsanitized
    def test_text(self):
        with open(self.folder / "zeros.csv", "wb") as sparse:
            sparse.truncate(4096 * MIB)
        self.assert_refused("zeros.csv:1: the line is longer than the limit of 128 MiB", "trend", "zeros.csv")
        self.assert_refused("more cells than the limit of 1,048,576", "trend", self.write("h.csv", "," * 2 * MIB))
        open_quote = self.write("h.csv", 'date,a\n1,"' + ("x" * 1023 + "\n") * 17 * 1024)
        self.assert_refused("h.csv:2: a quoted cell does not close within the limit of 16 MiB", "trend", open_quote)

    @unsanitized
    def test_json(self):
        self.assert_refused("nested deeper than the limit of 200", "merge", self.write("r.json", "[" * MIB))
        for start in ('{"schema": [', '{"rows": ['):
            self.assert_refused("than the limit of 2,000,000", "merge", self.write("r.json", start + "{}," * 8 * MIB))

    @unsanitized
    def test_safetensors_headers_on_both_sides_at_once(self):
        header = b'{"a":[' + b"0," * 45 * MIB + b"0]}"
        sides = [self.write(f"{side}.safetensors", len(header).to_bytes(8, "little") + header) for side in "ae"]
        done = self.assay("compare", *sides, "--all", status=2, capped=True)
        self.assertIn("than the limit of 2,000,000", " ".join(done.stdout.split()))

    @unsanitized
    def test_yaml(self):
        log = self.write("run.log", "done\n")
        aliases = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
        for rules, message in ((aliases, "aliases expand beyond the limit of 64 MiB"),
                               ("[" * 500_000, "nests deeper than the limit of 64"),
                               ("[" * MIB, "larger than the limit of 512 KiB")):
            self.assert_refused(message, "check", log, "--baseline", log, "--rules", self.write("rules.yml", rules))

    @unsanitized
    def test_workbook(self):
        self.assert_refused("past the limit of 134,217,728", "trend", self.workbook(b" " * 128 * MIB))
        self.assert_refused("XML nodes than the limit of 8,000,000", "trend", self.workbook(b"<a/>x" * 8 * MIB))
        self.assert_refused("the limit of 4,096 sheets", "trend", self.workbook(b"", sheets=5000))
        self.assert_refused("with 512 MiB in all", "trend", self.workbook(b" " * MIB, sheets=600))
        one_text_often = self.workbook(b"<row>" + b'<c t="s"><v>0</v></c>' * 200 + b"</row>",
                                       b"<si><t>" + b"x" * MIB + b"</t></si>")
        self.assert_refused("more text than the limit of 128 MiB", "trend", one_text_often)

    def test_a_cell_in_the_far_corner_costs_no_more_than_another(self):
        def text(place, content):
            return f'<c r="{place}" t="str"><v>{content}</v></c>'
        rows = (f'<row r="1">{text("A1", "run")}{text("XFD1", "bert")}</row>'
                f'<row r="1048576">{text("A1048576", "last")}<c r="XFD1048576"><v>2.5</v></c></row>')
        done = self.assay("trend", self.workbook(rows.encode()), "--format", "json", capped=True)
        self.assertIn('"values": [2.5]', done.stdout)
