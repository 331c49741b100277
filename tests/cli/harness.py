"""Runs the executable as a user does. ASSAY names it; NumPy, openpyxl and xmllint are the independent readers."""
import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ASSAY = Path(os.environ.get("ASSAY", ROOT / "build/bin/assay")).resolve()
REAL_DATA = Path(os.environ.get("ASSAY_REAL_DATA", ROOT.parent / "shared/data"))
SANITIZED = os.environ.get("ASSAY_SANITIZED") == "1"
LACKS = os.environ.get("ASSAY_LACKS", "").split()  # The components that the executable was built without.

unsanitized = unittest.skipIf(SANITIZED, "a sanitized executable is too slow or too large for this")
needs_real_data = unittest.skipUnless(REAL_DATA.is_dir(), "the real data is not present")


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class CliTest(unittest.TestCase):
    """Each test works in its own scratch folder, self.folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="assay-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assay(self, *arguments, status=0, capped=False, **options):
        """Runs assay and checks its exit status, unless that is None. If `capped`, it has 1 GiB of memory."""
        if capped and not SANITIZED:
            options["preexec_fn"] = cap_memory
        done = subprocess.run([ASSAY, *map(str, arguments)], cwd=self.folder, capture_output=True, encoding="utf-8",
                              timeout=120, **options)
        self.skip_for_lack(done.stdout + done.stderr)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-2000:])
        return done

    def skip_for_lack(self, said):
        if LACKS and "which assay was built without" in said:
            self.skipTest("it needs a component that this build lacks")

    def report(self, *arguments, status=0):
        """Runs assay and returns its JSON report."""
        return json.loads(self.assay(*arguments, "--format", "json", status=status).stdout)
