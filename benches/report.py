"""The command line of both commands, and the Markdown that they print or write into a page."""

import argparse
import os
import re
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .data import CACHE, ROOT

PAGES = ROOT / "docs" / "contributing"
DEFAULT_THRESHOLDS = {"same": 0.8, "score": 0.85, "align": 0.8, "iac": 0.8}
METHODS = tuple(DEFAULT_THRESHOLDS)

# Set before any peer is imported, and inherited by every measuring process.
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
}


@dataclass(frozen=True)
class Run:
    """Where a section's plot goes, which of our methods it covers, whether it may take the
    slow peers' timings and the brute-force answers from the last run, and whether to add the sizes
    that take minutes."""

    plots: Path
    methods: tuple[str, ...]
    reuse: bool
    large: bool = False


Section = Callable[[Run], str]


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, padded so that it reads in a terminal too."""
    cells = [list(head), *([str(cell) for cell in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def prose(text: str) -> str:
    """A paragraph, wrapped as the pages are."""
    return textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False)


def fraction(value: float | None, digits: int = 4) -> str:
    """A correlation or a share as the papers print it: .7337."""
    return "" if value is None else f"{value:.{digits}f}".removeprefix("0")


def number(value: float) -> str:
    """Three significant figures, with no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def replace_section(name: str, text: str) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- /name -->`, on the page that has it."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    for page in PAGES.glob("*.md"):
        content, found = re.subn(
            f"{start}.*?{end}",
            lambda _: f"{start}\n\n{text}\n\n{end}",
            page.read_text(encoding="utf-8"),
            flags=re.DOTALL,
        )
        if found:
            page.write_text(content, encoding="utf-8")
            return
    sys.exit(f"no page in {PAGES} has the markers {start} and {end}")


def committed_section(name: str) -> str:
    """What stands between a section's markers in the last commit; nothing outside a checkout."""
    for page in PAGES.glob("*.md"):
        if f"<!-- {name} -->" in page.read_text(encoding="utf-8") and (ROOT / ".git").exists():
            show = ["git", "-C", str(ROOT), "show", f"HEAD:{page.relative_to(ROOT).as_posix()}"]
            content = subprocess.run(
                show, capture_output=True, encoding="utf-8", check=False
            ).stdout
            return content.partition(f"<!-- {name} -->")[2].partition(f"<!-- /{name} -->")[0]
    return ""


def ratios(text: str) -> dict[tuple[str, str], str]:
    """The cells of a section's tables that end in ×, by their row's first cell and their column."""
    found: dict[tuple[str, str], str] = {}
    for block in text.split("\n\n"):
        lines = (line.strip("| ").split("|") for line in block.splitlines() if line.startswith("|"))
        rows = [[cell.strip() for cell in line] for line in lines]
        for row in rows[2:]:
            cells = zip(rows[0], row, strict=False)
            found |= {(row[0], column): cell for column, cell in cells if cell.endswith("×")}
    return found


def beside_committed(name: str, text: str) -> str:
    """A table of a section's ratios beside those that were last committed, if it has any."""
    before = ratios(committed_section(name))
    rows = [[*key, now, before.get(key, "")] for key, now in ratios(text).items()]
    return table(["Row", "Ratio", "Now", "Last commit"], rows) if rows else ""


def main(command: str, sections: Mapping[str, Section]) -> None:
    parser = argparse.ArgumentParser(
        prog=f"make {command} ARGS=",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n"
        + "\n".join(f"  {name:12}{title(section)}" for name, section in sections.items()),
    )
    parser.add_argument("sections", nargs="*", help="default: all")
    parser.add_argument("--library", type=Path, help="the library to load; default: dist/sts")
    parser.add_argument("--write", action="store_true", help="update the docs and their plots")
    parser.add_argument(
        "--method", action="append", choices=METHODS, help="where a table has a row for each"
    )
    parser.set_defaults(ours=False, large=False)
    if command == "bench":
        parser.add_argument(
            "--ours", action="store_true", help="reuse slow peers' timings and brute-force answers"
        )
        parser.add_argument("--large", action="store_true", help="add the sizes that take minutes")
    arguments = parser.parse_intermixed_args()
    if arguments.write and (arguments.ours or arguments.method):
        parser.error("--write needs whole tables from one run: leave out --ours and --method")
    if unknown := [name for name in arguments.sections if name not in sections]:
        parser.error(f"unknown section {unknown[0]!r} (available: {', '.join(sections)})")
    if not Path(os.environ.get("STS_DATA", ""), "sts").is_dir():
        parser.error("set STS_DATA to the evaluation data; see benches/README.md")

    os.environ.update(ENVIRONMENT)
    if arguments.library:
        os.environ["STS_LIBRARY"] = str(arguments.library.resolve())
    CACHE.mkdir(parents=True, exist_ok=True)
    plots = PAGES if arguments.write else ROOT / "build"
    run = Run(plots, tuple(arguments.method or METHODS), arguments.ours, arguments.large)
    for name in arguments.sections or sections:
        started = time.perf_counter()
        text = sections[name](run)
        print(f"## {title(sections[name])}\n\n{text}\n", flush=True)
        if changes := beside_committed(name, text):
            print(f"{changes}\n", flush=True)
        print(f"({name}: {time.perf_counter() - started:.0f} s)\n", file=sys.stderr)
        if arguments.write:
            replace_section(name, text)


def title(section: Section) -> str:
    return (section.__doc__ or "").splitlines()[0].rstrip(".")
