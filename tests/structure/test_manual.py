"""Links within the manual lead somewhere, and so do the code's references to it."""
import re
import unittest

from headers import ROOT, Library

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors_of(page):
    """As GitHub makes them of the headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M)}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


class TheManual(unittest.TestCase):
    def test_has_no_dead_link(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))]
        self.assertIn((PAGES[0], "docs/compare.md"), links)
        self.assertEqual([f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)], [])

    def test_has_every_page_that_a_header_names(self):
        named = {name for header in Library.load().headers.values()
                 for name in re.findall(r"docs/[\w/-]+\.md", header.text)}
        self.assertIn("docs/verdicts.md", named)
        self.assertEqual([name for name in named if not (ROOT / name).exists()], [])

    def test_the_check_sees_a_lost_page_and_a_lost_heading(self):
        self.assertFalse(leads_somewhere(PAGES[0], "docs/lost.md"))
        self.assertFalse(leads_somewhere(PAGES[0], "docs/compare.md#lost"))
