"""The commands and their options."""

import argparse
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from kemproof import __version__
from kemproof.base.errors import Exit
from kemproof.claims.models import STOP_ON_TRACE
from kemproof.cli import commands, init
from kemproof.cli.mutants import mutants_command
from kemproof.cli.setup import setup_command
from kemproof.provers import PROVERS
from kemproof.report import bound

_STATUSES = (
    "exit status: 0 all as claimed, 1 a claim failed or the record is stale, 2 bad input,"
    " 3 nothing was checked, a required prover is absent, or a generated file was edited by hand"
)


def _positive(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, not {text!r}")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9][0-9]*)/([1-9][0-9]*)", text)
    if not found or int(found[1]) > int(found[2]):
        raise argparse.ArgumentTypeError(f"expected I/N with I from 1 to N, not {text!r}")
    return int(found[1]), int(found[2])


def _setting(text: str) -> tuple[str, Fraction | bool]:
    try:
        return bound.setting(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_only(parser: argparse.ArgumentParser, what: str = "claims") -> None:
    parser.add_argument(
        "--only", action="append", default=[], metavar="GLOB", help=f"{what} whose id matches"
    )


def _add_provers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--prover", action="append", default=[], choices=PROVERS, help="this prover, and require it"
    )


def _add_install(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--install",
        choices=("never", "registries", "any"),
        default="never",
        help="install absent provers: never (default), from package registries, or by any route",
    )


def _add_jobs_and_cache(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--jobs", "-j", type=_positive, metavar="N", help="processes at once (default: the cores)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def _add_init_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("models", nargs="*", type=Path, metavar="MODEL", help="a file that a prover is run on")
    add(
        "--output",
        type=Path,
        default=Path("claims.toml"),
        metavar="FILE",
        help="default: claims.toml",
    )
    add("--update", action="store_true", help="add new lemmas to that file, and keep all of it")
    add("--accept-assumptions", action="store_true", help="accept them, and not just list them")
    add("--protocol", metavar="NAME", help="how the claims' ids start")
    add("--workflow", metavar="ACTION", help=f"write {init.WORKFLOW}, which uses this action")
    add(
        "--timeout",
        type=_positive,
        metavar="S",
        help=f"for a process (Tamarin, ProVerif: {init.SEARCH_SECONDS})",
    )
    add(
        "--total",
        type=_positive,
        default=init.TOTAL_SECONDS,
        metavar="S",
        help="for all (%(default)s)",
    )
    add("--memory", type=_positive, metavar="MIB", help="for a process")
    _add_jobs_and_cache(parser)
    _add_install(parser)
    add = parser.add_argument_group("how the models are run").add_argument
    add("--prover", choices=PROVERS, help="if a model's name does not tell")
    add("--preprocess", default="", metavar="COMMAND", help="such as 'm4 -DFULL'; it gets the file")
    add(
        "--library",
        "-lib",
        dest="libraries",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="for ProVerif",
    )
    add(
        "--define",
        "-D",
        dest="defines",
        action="append",
        default=[],
        metavar="FLAG",
        help="for Tamarin",
    )
    add("--auto-sources", action="store_true", help="for Tamarin")
    add("--heuristic", metavar="H", help="for Tamarin")
    add("--oraclename", dest="oracle", type=Path, metavar="FILE", help="for Tamarin")
    add("--stop-on-trace", type=str.upper, choices=STOP_ON_TRACE, help="for Tamarin")
    add(
        "--file",
        dest="files",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="what else an oracle reads",
    )


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    _add_provers(parser)
    _add_only(parser)
    add = parser.add_argument
    add("--slow", action="store_true", help="run the slow tier too")
    _add_jobs_and_cache(parser)
    add("--require-all", action="store_true", help="fail if a prover is absent")
    add("--fail-fast", action="store_true", help="stop at the first failure")


def _add_prove_options(parser: argparse.ArgumentParser) -> None:
    _add_run_options(parser)
    add = parser.add_argument
    add("--variant", metavar="NAME", help="one variant, in a model that holds no other")
    add("--shard", type=_shard, metavar="I/N", help="part I of N, for a CI matrix")
    _add_install(parser)
    add("--github", action="store_true", help="write GitHub's job summary, and mark the diff")
    add("--json", type=Path, metavar="FILE", help="write the results as JSON")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    record = parser.add_mutually_exclusive_group().add_argument
    record("--update-record", action="store_true", help="write the verdicts to the proof record")
    record("--verdicts", type=Path, metavar="FILE", help="write them for `kemproof record` instead")
    record("--what-if", action="store_true", help="do not fail for a stale record")


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kemproof",
        description="Runs provers on a list of claims, and says exactly what was proved.",
        epilog=_STATUSES,
    )
    parser.add_argument("--version", action="version", version=f"kemproof {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[[argparse.Namespace], Exit], summary: str, *, claims: bool = True
    ) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(run=run)
        if claims:
            sub.add_argument(
                "--claims", type=Path, metavar="FILE", help="a claims file of your own"
            )
        return sub

    summary = "write claims for models of your own, with their present verdicts"
    _add_init_options(command("init", init.init_command, summary, claims=False))
    _add_prove_options(command("prove", commands.prove_command, "run the provers"))
    diff = command(
        "diff", commands.diff_command, "look for what an edit broke, then prove the rest"
    )
    diff.add_argument(
        "revision", nargs="?", default="HEAD", metavar="REV", help="a git revision (default: HEAD)"
    )
    _add_run_options(diff)
    diff.add_argument("--recheck", action="store_true", help="run what the record vouches for too")
    record = command("record", commands.record_command, "take shards' verdicts into the record")
    record.add_argument("files", nargs="+", type=Path, metavar="FILE", help="of `prove --verdicts`")
    extract = command("extract", commands.extract_command, "write the generated files")
    extract.add_argument("--overwrite", action="store_true", help="even those edited by hand")
    extract.add_argument("--mutants", action="store_true", help="and print the mutants' files")
    mutants = command("mutants", mutants_command, "list the generated mutants and their claims")
    _add_only(mutants, "mutants")
    job = mutants.add_mutually_exclusive_group().add_argument
    job("--json", action="store_true", help="print them as JSON")
    job("--attack", metavar="ID", help="look for a claim that this mutant breaks")
    mutants.add_argument("--jobs", "-j", type=_positive, metavar="N", help="as for prove")
    table = command("table", commands.table_command, "show the security table from the record")
    table_format = table.add_mutually_exclusive_group().add_argument
    table_format("--json", action="store_true", help="print it as JSON")
    table_format("--latex", action="store_true", help="print it as LaTeX, for a paper")
    view = table.add_mutually_exclusive_group().add_argument
    view("--binding", action="store_true", help="show what each claim needs the KEM to bind")
    view(
        "--compare",
        nargs="*",
        metavar="PROTOCOL[/VARIANT]",
        help="set these side by side, or all: when each role may send, and how safely",
    )
    listing = command("list", commands.list_command, "list the claims")
    _add_only(listing)
    listing.add_argument("--provers", action="store_true", help="list the provers that they need")
    explain = command(
        "explain", commands.explain_command, "show a claim, its verdicts and its attack"
    )
    explain.add_argument("id", metavar="ID", help="the id of a claim, a cell or a formula")
    detail = explain.add_mutually_exclusive_group()
    detail.add_argument("--full", action="store_true", help="with definitions and assumptions")
    detail.add_argument(
        "--set",
        action="append",
        type=_setting,
        metavar="NAME=VALUE",
        help="work out a computational claim's bound with this value, such as max_sessions=2^30",
    )
    trace = command("trace", commands.trace_command, "find and show the trace for a claim")
    trace.add_argument("id", metavar="ID", help="a claim's id")
    tracers = [name for name, prover in PROVERS.items() if prover.finds_traces]
    trace.add_argument("--prover", choices=tracers, help="default: the first with evidence")
    trace.add_argument("--variant", metavar="NAME", help="as for prove")
    report = command("report", commands.report_command, "write the report as one HTML page")
    report.add_argument(
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="FILE",
        help="default: report.html",
    )
    report.add_argument(
        "--bench", type=Path, metavar="FILE", help="results of `make bench` to show"
    )
    chart = command("chart", commands.chart_command, "draw a claim's stored trace as SVG or TikZ")
    chart.add_argument("id", metavar="ID", help="a claim's id")
    chart.add_argument("--prover", choices=tracers, help="default: the first with a trace")
    chart.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="an SVG file, or TikZ if it ends in .tex",
    )
    setup = command("setup", setup_command, "install the absent provers", claims=False)
    _add_provers(setup)
    setup.add_argument("--registries-only", action="store_true", help="use no other source")
    command("doctor", commands.doctor_command, "check the provers, the claims and the record")
    return parser
