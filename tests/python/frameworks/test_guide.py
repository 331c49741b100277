"""The guide's page on PyTorch runs, and prints what it shows."""
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tools"))
from guide import blocks_of, shows  # noqa: E402


def test_debug_a_port(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scope, lines = {}, 0
    for block in blocks_of("debug-a-port.md"):
        printed = capsys.readouterr().out
        if block.language == "python":
            assert printed == "", "the page does not show what the block before this printed"
            # The blocks make up one file, whose lines the report names.
            exec(compile("\n" * lines + block.text, "port.py", "exec"), scope)
            lines += block.text.count("\n")
        else:
            assert shows(block.text, printed), printed
    assert capsys.readouterr().out == ""
    assert "1.up.output.0" in (tmp_path / "report.html").read_text("utf-8")
