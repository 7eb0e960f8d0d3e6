"""The report's section on speed."""

from collections.abc import Iterator

from kemproof.report.benchmarks.plot import plot
from kemproof.report.benchmarks.results import Results, Target
from kemproof.report.markup import Content, Html, tag
from kemproof.report.page_claims import fold


def _target(target: Target) -> Html:
    kind = "good" if target.met else "bad" if target.ratio else "warn"
    return tag(
        "tr",
        tag(f"td.{kind}", target.outcome),
        tag("td", target.measured),
        tag("td", target.limit),
        tag("td", target.name, tag("span.dim", target.remark) if target.remark else None),
    )


def benchmark_section(results: Results) -> Iterator[Content]:
    run = "a quick run" if results.quick else "a run"
    yield tag(
        "p",
        tag("b", results.tally),
        f", in {run} on {results.date}, on {results.machine}. The code may have changed since.",
    )
    heads = tag("tr", (tag("th", head) for head in ("", "measured", "at most", "target")))
    yield tag("div.scroll", tag("table", heads, map(_target, results.targets)))
    yield tag(
        "p.dim",
        "A bar is the median of the rounds, and its whisker spans the quartiles. Ours are blue,"
        " with their ratio to the best peer. Peers are grey, and published figures are yellow.",
    )
    for table in results.tables:
        yield fold(tag("b", table.title), tag("p.dim", table.note), tag("div.scroll", plot(table)))
