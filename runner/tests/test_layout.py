"""Holds the runner's imports to one direction."""

import ast
import sys

import pytest

from kemproof.provers import PROVERS
from support import ROOT

PACKAGE = ROOT / "runner" / "kemproof"
_ENGINE = {"base", "claims", "traces", "engine"}
MAY_IMPORT = {
    "base": {"base"},
    "claims": {"base", "claims"},
    "traces": {"base", "traces"},
    "engine": _ENGINE,
    "provers": _ENGINE | {"provers"},
    "report": _ENGINE | {"report"},
    "cli": _ENGINE | {"provers", "report", "cli"},
}


def imports(folder):
    """Each file, with each dotted name that it imports, at any depth."""
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path, one.name.split(".")) for one in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((path, [*node.module.split("."), one.name]) for one in node.names)


def test_every_module_is_in_a_package_with_a_rule():
    found = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert found == {*MAY_IMPORT, "__init__.py", "__main__.py"}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_those_below_it_and_the_standard_library(package):
    for path, name in imports(PACKAGE / package):
        if name[0] == "kemproof":
            assert name[1] in {*MAY_IMPORT[package], "__version__"}, (path, name)
        else:
            assert name[0] in sys.stdlib_module_names, (path, name)


@pytest.mark.parametrize("prover", PROVERS)
def test_only_the_list_of_provers_imports_a_prover(prover):
    own = PACKAGE / "provers" / prover
    users = {
        path
        for path, name in imports(PACKAGE)
        if name[:3] == ["kemproof", "provers", prover] and not path.is_relative_to(own)
    }
    assert users == {PACKAGE / "provers" / "__init__.py"}
