"""Saves clean files again as people, Windows and spreadsheets do. Each form should give the clean file's result.

    for form, content in saved.tables("name,time\\nbert,1.5\\n").items():
        with self.subTest(form):
            self.write("times.csv", content)
"""
import csv
import io
import re


def texts(text):
    """The bytes of any text, by form. Latin-1 is left out if it cannot spell the text."""
    windows = text.replace("\n", "\r\n")
    forms = {"BOM": text.encode("utf-8-sig"), "CRLF": windows.encode()}
    for encoding in ("utf-16-le", "utf-16-be"):
        forms[encoding] = text.encode(encoding)
        forms[encoding + " with BOM"] = ("\ufeff" + windows).encode(encoding)
    if max(text) <= "\xff":
        forms["Latin-1"] = text.encode("latin-1")
    return forms


def rows_of(table):
    return list(csv.reader(io.StringIO(table)))


def table_of(rows, delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return written.getvalue()


def with_semicolons(table):
    """And with decimal commas."""
    decimal = re.compile(r"^([-+]?\d+)\.(\d+(?:[eE][-+]?\d+)?)$")
    return table_of(([decimal.sub(r"\1,\2", cell) for cell in row] for row in rows_of(table)), ";")


def with_tabs(table):
    return table_of(rows_of(table), "\t")


def with_headings(table, respell):
    header, *rows = rows_of(table)
    return table_of([map(respell, header), *rows])


def with_title(table):
    header, *rows = rows_of(table)
    return table_of([["Results of the nightly run"] + [""] * (len(header) - 1), [], header, *rows])


def with_empty_rows(table):
    header, *rows = rows_of(table)
    empty = [""] * len(header)
    return table_of([header, empty, *rows[:1], [], *rows[1:], empty, []])


def tables(table, keep_case=False):
    """The bytes of a comma-separated table, by form. `keep_case` is for headings that are the user's own names."""
    forms = {
        "semicolons": with_semicolons(table),
        "tabs": with_tabs(table),
        "spaces in headings": with_headings(table, " {} ".format),
        "title": with_title(table),
        "empty rows": with_empty_rows(table),
    }
    if not keep_case:
        forms["upper-case headings"] = with_headings(table, str.upper)
        forms["lower-case headings"] = with_headings(table, str.lower)
    return {**texts(table), **{form: text.encode() for form, text in forms.items()}}
