"""What helps a user to type a command: the version's components, "did you mean", and completion in real shells."""
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import unittest

from harness import ASSAY, LACKS, CliTest

COMPONENTS = ["core", "assay", "json", "zip", "xlsx", "yaml", "png", "onnx"]


class Version(CliTest):
    def test_lists_the_components(self):
        lines = self.assay("--version").stdout.splitlines()
        self.assertEqual(lines[1].split(), ["components:", *(name for name in COMPONENTS if name not in LACKS)])
        self.assertEqual([line.split(",")[0] for line in lines[2:]], [f"without {name}" for name in LACKS])


class DidYouMean(CliTest):
    def refusal(self, command):
        return self.assay(*shlex.split(command), status=2).stderr.removeprefix("assay: error: ").rstrip()

    def test_a_command(self):
        for typed, meant in [("comapre", "compare"), ("comp", "compare or completion"), ("Trend", "trend"),
                             ("bnech", "bench"), ("version", "--version"), ("--compare", "compare")]:
            self.assertEqual(self.refusal(typed), f'there is no command "{typed}"; did you mean {meant}?')

    def test_a_flag(self):
        for command, typed, meant in [("compare a b --rtl 0.1", "--rtl", "--rtol"),
                                      ("compare --allow_missing a b", "--allow_missing", "--allow-missing"),
                                      ("compare a b --tolerance=t.json", "--tolerance", "--tolerances"),
                                      ("bench a b --treshold 3", "--treshold", "--threshold"),
                                      ("trend h.csv --ouptut r.md", "--ouptut", "--output"),
                                      ("check --basline", "--basline", "--baseline")]:
            self.assertEqual(self.refusal(command), f'there is no flag "{typed}"; did you mean {meant}?')

    def test_nothing_is_suggested_for_what_resembles_nothing(self):
        self.assertEqual(self.refusal("frobnicate"), 'there is no command "frobnicate"; see assay --help')
        self.assertEqual(self.refusal("''"), 'there is no command ""; see assay --help')
        self.assertEqual(self.refusal("trace a --rtol 1"), 'there is no flag "--rtol"; see assay trace --help')
        self.assertEqual(self.refusal("trace a -z"), 'there is no flag "-z"; see assay trace --help')

    def test_a_surplus_argument_is_not_called_a_flag(self):
        for command in ("compare a b c", "compare a b -1", "compare a b -- --rtl"):
            self.assertNotIn("no flag", self.refusal(command))


class Completion:
    """What each shell must offer. `offered` gives the words for the end of a line."""

    def setUp(self):
        super().setUp()
        self.write("script", self.assay("completion", self.shell).stdout)
        self.write("reference.npy", "")

    def test_commands_flags_choices_and_files(self):
        for line, words in [("tr", {"trace", "trend"}), ("compare a b --rena", {"--rename", "--rename-file"}),
                            ("trend --rena", set()), ("compare --rule e", {"elementwise", "exact"}),
                            ("bench --unit m", {"ms"}), ("completion z", {"zsh"}), ("help tre", {"trend"}),
                            ("trend --format j", {"json", "junit"}),
                            ("compare a ref", {"reference.npy"}), ("compare --control ref", {"reference.npy"})]:
            with self.subTest(line):
                self.assertEqual(self.offered(f"assay {line}"), words)

    def test_every_flag_of_the_help_is_offered(self):
        commands = re.findall(r"^  (\w+)  ", self.assay("--help").stdout, re.M)
        self.assertIn("compare", commands)
        for command in commands:
            columns = re.findall(r"^ {2,10}(-[\w-]+(?:, *-[\w-]+)*)", self.assay(command, "--help").stdout, re.M)
            with self.subTest(command):
                self.assertEqual(self.offered(f"assay {command} --"), set(re.findall(r"--[\w-]+", " ".join(columns))))

    def run_shell(self, *command):
        return subprocess.check_output([self.shell, *command], cwd=self.folder, text=True,
                                       env={"PATH": os.environ["PATH"], "HOME": str(self.folder)})


class Bash(Completion, CliTest):
    shell = "bash"

    def offered(self, line):
        # With nothing offered, `complete -o default` has bash list files.
        return set(self.run_shell("-c", """source ./script
            complete -p assay | grep -q -e '-o default -F _assay' || exit 1
            COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _assay
            if ((${#COMPREPLY[@]})); then echo "${COMPREPLY[@]}"; else compgen -f -- "${!#}" || true; fi""",
                                  "bash", *line.split()).split())

    def test_a_choice_after_an_equals_sign(self):
        self.assertEqual(self.offered("assay compare --pair ="), {"name", "value"})
        self.assertEqual(self.offered("assay compare --pair = v"), {"value"})

    def test_an_unknown_shell_is_refused(self):
        for arguments in ([], ["csh"]):
            self.assertIn("bash|zsh|fish", self.assay("completion", *arguments, status=2).stderr)


@unittest.skipUnless(shutil.which("fish"), "fish is not installed")
class Fish(Completion, CliTest):
    shell = "fish"

    def offered(self, line):
        # fish completes only commands that it can find, and also offers words that hold the text further in.
        said = self.run_shell("--no-config", "-c", f"set PATH {shlex.quote(str(ASSAY.parent))} $PATH; source ./script; "
                                                   f"complete -C {shlex.quote(line)}")
        return {word for each in said.splitlines() if (word := each.split("\t")[0]).startswith(line.split()[-1])}


@unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
class Zsh(Completion, CliTest):
    shell = "zsh"

    def offered(self, line):
        # Only its line editor completes. Tab inserts every match, and the line is then printed rather than run.
        self.write(".zshrc", """autoload -U compinit; compinit -u; source ./script
            zle -C every complete-word _generic; bindkey '^I' every
            zstyle ':completion:*' completer _all_matches _complete; zstyle ':completion:*' insert true
            assay() { print -r -- "$@" > offered; exit }""")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        with subprocess.Popen(["zsh", "-d", "-i"], cwd=self.folder, stdin=theirs, stdout=theirs, stderr=theirs,
                              env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "dumb"},
                              start_new_session=True) as shell:
            os.write(ours, f"{line}\t\n".encode())
            for _ in range(6000):
                if shell.poll() is not None:
                    break
                if select.select([ours], [], [], 0.01)[0]:
                    os.read(ours, 1 << 16)
            shell.kill()
        words = (self.folder / "offered").read_text().split()[len(line.split()) - 2:]
        return {word.rstrip("=") for word in words} - {line.split()[-1]}
