"""Help, versions and wrong usage."""
import re
from pathlib import Path

from harness import ProgramTest

ROOT = Path(__file__).parent.parent.parent

WRONG = {
    "": "Usage: aniso COMMAND",
    "covv x": "unknown command 'covv'; did you mean 'cov'?",
    "covariance x": "did you mean 'cov'?",
    "help zzz": "the choices are cov, merge,",
    "--verison": "did you mean '--version'?",
    "cov": "an argument is missing",
    "cov x y": "unexpected argument 'y'",
    "cov x --wieghts w": "unknown flag '--wieghts'; did you mean '--weights'?",
    "cov x --weight w": "unknown flag '--weight'; did you mean '--weights'?",
    "kl --cov p": "unknown flag '--cov'",
    "cov x --out=": "--out needs a value",
    "cov x -ddof 1": "did you mean '--ddof'?",
    "kl --cov_p p": "did you mean '--cov-p'?",
    "cov x --shrink ledoit": "did you mean 'ledoit-wolf'?",
    "cov x --header maybe": "the choices are yes, no",
    "cov x --help=1": "--help takes no value",
    "cov x --ddof": "--ddof needs a value",
    "cov x --out --ddof 1": "--out needs a value",
    "cov x --ddof 2": "from 0 to 1, not '2'",
    "cov x --ddof 0 --ddof 1": "given twice",
    "cov x --shrink oas --only mean": "cannot be combined",
    "cov x --shrink oas --ddof 1": "--ddof can only be 0",
    "cov - --weights -": "only one input",
    "scale a": "scale needs --trace",
    "scale a --trace nan": "takes a finite number",
    "scale a --trace -1": "must not be negative",
    "sqrt a --tolerance 1": "must be below 1",
    "kl --cov-p p": "give --cov-q",
    "kl --cov-p p --variances-q q": "the same form",
    "kl --factor-p f --floor-q 1": "--factor-p needs --floor-p",
    "noise g --shape sreq --trace 1": "did you mean 'srec'?",
    "noise g --shape ec --trace 1 --floor": "--floor needs --rank",
    "noise g --shape ec --trace 1 --rank 1 --floor=2": "--floor takes no value",
    "noise g --shape ec --trace 1 --seed 1": "--seed needs --draws",
    "noise g --shape fixed-prior --trace 1": "needs --eta, --batch and --sigma",
    "bound g --trace 1 --eta 0 --batch 1": "--eta must be positive",
}


class Usage(ProgramTest):
    def helps(self):
        commands = re.findall(r"^  (\w+) ", self.aniso("--help").stdout, re.MULTILINE)
        self.assertIn("bound", commands)
        return {command: self.aniso(f"{command} --help") for command in commands}

    def test_wrong_usage(self):
        for line, words in WRONG.items():
            with self.subTest(line):
                self.assert_refused(line, words, status=2)

    def test_version(self):
        self.assertRegex(self.aniso("--version").stdout, r"^aniso \d+\.\d+\.\d+ ")

    def test_every_example_is_right_usage(self):
        for command, run in self.helps().items():
            self.assertEqual((run.returncode, run.stdout),
                             (0, self.aniso(f"help {command}").stdout))
            examples = re.findall(r"aniso ([^|\n]+)", run.stdout.split("Example:")[1])
            self.assertIn(command, [example.split()[0] for example in examples])
            for example in examples:
                self.assertRegex(self.aniso(example).stderr, "cannot read|there are no rows")

    def test_the_manuals_name_every_flag(self):
        helps = self.helps()
        for page in "docs/*.md", "man/aniso.1":
            text = "".join(path.read_text() for path in ROOT.glob(page)).replace("\\-", "-")
            for command, run in helps.items():
                flags = re.findall(r"^ {2,6}(--[\w-]+)", run.stdout, re.MULTILINE)
                self.assertIn("--help", flags)
                for name in [f"aniso {command}"] + flags:
                    self.assertTrue(name in text, f"{page} lacks {name}")

    def test_a_file_may_look_like_a_flag(self):
        self.assert_prints("cov -- " + self.write("--help", "1\n3\n"), [[2]])
