"""Every link within the docs leads somewhere, and the README quotes what is tested."""

import re

import pytest

from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_has_its_file_and_heading(page):
    dead = []
    for link in re.findall(r"\]\(([^)\s:]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    assert dead == []


def test_the_readme_quotes_the_edit_and_the_attack_that_the_tutorial_runs():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    tutorial = (ROOT / "docs/guide/tutorial.md").read_text(encoding="utf-8")
    edit = re.search(r"(?s)```diff\n(.*?)```", readme)[1]
    command, output = re.search(r"(?s)```console\n(.*?)\n(.*?)```", readme).groups()
    assert edit in tutorial
    assert f"{command}  # fails" in tutorial
    assert output in tutorial
