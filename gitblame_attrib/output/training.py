"""What `train` made, for the terminal."""

from pathlib import Path

from gitblame_attrib.attribution.reporting import TrainingSummary
from gitblame_attrib.output import terminal, wording
from gitblame_attrib.output.text import count


def print_training(summary: TrainingSummary, path: Path) -> None:
    rate, tested = summary.error_rate, "there is too little work to test how often it is wrong"
    if rate:
        tested = wording.measured("its first choice among known authors", rate)
    out, samples = terminal.console(), count(summary.samples, "sample")
    learned = f"Learned {count(summary.authors, 'author')} from {samples}"
    out.print(terminal.plain(f"{learned} and saved the model as {path}; {tested}."))
    terminal.print_dim(out, wording.coefficients(["corpus" if rate else "default"]))
