"""Regenerate the figures in docs/benchmarks.md from a folder of data, or print those of other benchmarks."""

import argparse
import importlib
import inspect
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from benchmarks.document import PAGE, write_section
from benchmarks.headline import SECTIONS, write_headline
from natproof.apps.evaluation.provenance import describe_hardware, hardware

_FOLDER = Path(__file__).parent


def benchmark_names() -> list[str]:
    """The modules that set a `TITLE`. They are read, not imported, so that a broken one costs only itself."""
    sources = {path.stem: path.read_text("utf-8") for path in _FOLDER.glob("*.py")}
    return sorted(name for name, text in sources.items() if re.search(r"(?m)^TITLE\b", text))


def section(name: str, module: ModuleType, data: Path, work: Path) -> str:
    figures = module.measure(data, work).strip()
    machine = f"{'Timed' if module.TIMED else 'Run'} on {describe_hardware(hardware())}"
    how = f"`--only {name}`. {machine}."
    return "\n\n".join([f"## {module.TITLE}", inspect.cleandoc(module.__doc__ or ""), figures, how])


def main() -> int:
    names = benchmark_names()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="laid out as benchmarks/README.md says")
    parser.add_argument(
        "--work",
        type=Path,
        metavar="DIR",
        default=_FOLDER.parent / "build" / "benchmarks",
        help="keeps generated inputs and results between runs (default: build/benchmarks)",
    )
    parser.add_argument(
        "--only", nargs="+", choices=names, metavar="NAME", help=f"any of: {', '.join(names)}"
    )
    parser.add_argument("--untimed", action="store_true", help="leave out those that need a quiet machine")
    given = parser.parse_args()
    if not given.data.is_dir():
        parser.error(f"{given.data} is not a folder; benchmarks/README.md says how to lay one out")
    given.work.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in given.only or PAGE:
        try:
            module = importlib.import_module(f"benchmarks.{name}")
            if given.untimed and module.TIMED:
                continue
            print(f"measuring {name}", file=sys.stderr)
            text = section(name, module, given.data.resolve(), given.work.resolve())
        except Exception:
            traceback.print_exc()
            failed.append(name)
        else:
            write_section(name, text)
            print(text, end="\n\n", flush=True)
    if not failed and SECTIONS & set(given.only or PAGE) == SECTIONS:
        write_headline(given.data.resolve(), given.work.resolve())
    if failed:
        print(f"failed, and their sections are unchanged: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
