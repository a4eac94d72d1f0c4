from pathlib import Path
from typing import Annotated

from typer import Argument

from stages.errors import UsageError

_MARKER = "README.txt"


def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where to work.")] = Path("citesift-demo"),
) -> None:
    """Audit four made-up journals, with no network and no key.

    Example: citesift demo
    """
    from citesift.commands.analyses import prevalence
    from citesift.commands.check import check
    from citesift.commands.index import build
    from citesift.commands.report import report
    from citesift.commands.scan import scan
    from citesift.demo.back_issues import BASELINE_UNTIL
    from citesift.terminal.messages import announce, command_line

    _unpack(folder)
    config = str(folder / "citesift.toml")
    catalogue, papers, manuscript = (str(folder / name) for name in ("catalogue.csv", "papers", "papers/2025-sleep.md"))
    measures = "documents_with_suspect_references,documents_with_pasted_text"
    baseline, output = ("--baseline-until", str(BASELINE_UNTIL)), str(folder / "report.html")

    announce("The papers in this demo are made up. The works in its catalogue are real.")
    announce(command_line("index", "build", catalogue, "--exhaustive", "--config", config))
    build([catalogue], exhaustive=True, config=config)
    announce(command_line("scan", papers, "--offline", "--config", config))
    scan([papers], offline=True, config=config)
    announce(command_line("check", manuscript, "--offline", "--config", config))
    check([manuscript], offline=True, config=config)
    announce(command_line("prevalence", "--measure", measures, *baseline, "--config", config))
    prevalence(measure=[measures], baseline_until=BASELINE_UNTIL, config=config)
    announce(command_line("report", *baseline, "--output", output, "--config", config))
    report(baseline_until=BASELINE_UNTIL, output=output, config=config)


def _unpack(folder: Path) -> None:
    import shutil

    from citesift.demo.back_issues import write_back_issues

    shipped = Path(__file__).parent.parent / "demo"
    try:
        if folder.exists() and any(folder.iterdir()) and not _is_demo(folder):
            raise UsageError(f"{folder} holds other files. Give a new folder for the demo.")
        code = shutil.ignore_patterns("*.py", "__pycache__")
        shutil.copytree(shipped, folder, ignore=code, dirs_exist_ok=True, copy_function=shutil.copyfile)
        write_back_issues(folder / "catalogue.csv", folder / "papers" / "back-issues.jsonl")
    except OSError as error:
        raise UsageError(f"Cannot put the demo in {folder}: {error.strerror or error}.") from error


def _is_demo(folder: Path) -> bool:
    return (folder / _MARKER).is_file() and (folder / _MARKER).read_bytes().startswith(b"The citesift demo")
