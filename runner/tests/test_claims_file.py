"""Reading a claims file: what people save, and what they get wrong."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kemproof.base.errors import InputError
from kemproof.base.toml_reader import Table
from kemproof.claims.reader import load_claims
from kemproof.provers import PROVERS
from support import Project

CELL = '{ stage = 6, level = "fs" }'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_saved_forms_read_alike(checkout, encoding, line_end):
    path = checkout.folder / checkout.claims
    clean = load_claims(path, PROVERS)
    path.write_bytes(path.read_text().replace("\n", line_end).encode(encoding))
    assert load_claims(path, PROVERS) == clean


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('protocol = "envelope"', "protocol = envelope", 2, "not valid TOML"),
        ("version = 1", "version = 2", 1, "this is format 2"),
        ("version = 1", 'version = "1"', 1, "must be a whole number"),
        ("version = 1", "", 1, "`version` is missing"),
        ("[provers.tamarin]", "[provers.tamarind]", 4, "did you mean `tamarin`?"),
        ('"model.spthy"', '"gone.spthy"', 5, "there is no file gone.spthy"),
        ('"model.spthy"', '"model.spthy"\ntimeout = 0', 6, "1 or more"),
        ('"model.spthy"', '"model.spthy"\ndefines = ["A B"]', 6, "a list of names"),
        ('file = "model.spthy"', "", 11, "no `file` is given"),
        ('"envelope/message"', '"envelope/key"', 14, "already used at line 8"),
        ('"envelope/message"', '"message"', 14, "must start with `envelope/`"),
        ('sentence = "A message can arrive."', 'sentense = "."', 27, "did you mean `sentence`?"),
        ('sentence = "A message can arrive."', "", 25, "`sentence` is missing"),
        ('"attack"', '"atack"', 22, "did you mean `attack`?"),
        ('"attack"', '"timeout"', 22, "expected one of: proved, attack, reachable"),
        ('lemma = "received_once"', 'lema = "received_once"', 23, "did you mean `lemma`?"),
        ('"received_once"', '"received_*"', 23, "a lemma's name"),
        ('"received_once"', '"received_once", mutant = "m"', 23, "none is defined"),
        ('"key_is_secret"', '"key_is_secret", scenario = ["A"]', 11, "has no `scenario`"),
        ('tamarin = { lemma = "received_once" }', "", 19, "has no evidence"),
    ],
)
def test_a_mistake_is_named_with_its_line(project, old, new, line, cause):
    project.edit("claims.toml", old, new)
    ran = project.run("prove")
    assert ran.status == 2
    assert f"claims.toml:{line}: " in ran.text
    assert cause in ran.text


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ('{ stage = 6, level = "wfs3" }', "cannot be `wfs3`"),
        ('{ stage = 6, level = "wfs1", fs_at = 5 }', "before the stage itself"),
        ('{ stage = 6, level = "fs", fs_at = 7 }', "fs from its own stage"),
        ('{ stage = 5, level = "fs" }', "already used"),
        ('{ stage = 6, level = "fs", auth = 6 }', "did you mean `auth_at`?"),
    ],
)
def test_a_mistake_in_a_cell_is_named_with_its_line(checkout, new, cause):
    path = checkout.folder / checkout.claims
    line = path.read_text().split(CELL)[0].count("\n") + 1
    checkout.edit(checkout.claims, CELL, new)
    with pytest.raises(InputError, match=f"kemtls.toml:{line}: ") as error:
        load_claims(path, PROVERS)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read it"),
        (b'version = 1\nprotocol = "caf\xe9"', "claims.toml:2: this is not UTF-8"),
        (b'version = 1\nprotocol = "p"', "there is no claim"),
    ],
)
def test_a_file_with_no_readable_claims_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "claims.toml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_claims(tmp_path / "claims.toml", PROVERS)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    checkout = Project.copy_of_checkout(tmp_path_factory.mktemp("fuzz"))
    path = checkout.folder / checkout.claims
    return path, path.read_text()


@given(
    where=st.floats(0, 1),
    removed=st.integers(0, 40),
    added=st.text("[]{}=,.\"'#\n\\ 01azé\0", max_size=4),
)
def test_any_slip_reads_or_is_refused_cleanly(ours, where, removed, added):
    path, text = ours
    cut = int(where * len(text))
    path.write_text(text[:cut] + added + text[cut + removed :])
    try:
        assert load_claims(path, PROVERS).claims
    except InputError as error:
        assert ".toml:" in str(error)  # noqa: PT017


VALUES = st.recursive(
    st.sampled_from(
        ["1", "-1.5e+3", "true", "1979-05-27 07:32:00", '"a]#,\\""', "'}\\'", '"""\n[x]\n""""']
    ),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda xs: "[ # [\n" + "".join(f"{x},\n" for x in xs) + "]")
        | inner.map(lambda x: f'{{ a."b c" = {x} }}')
    ),
    max_leaves=6,
)


@given(st.lists(VALUES, min_size=1, max_size=4))
def test_lines_are_found_after_any_values(ours, values):
    text, lines = "", []
    for value in values:
        text += f"[[row]]\nbefore = {value} # =\n[row.inner]\n"
        lines.append(text.count("\n") + 1)
        text += "key = 1\n"
    path = ours[0].with_name("lines.toml")
    path.write_text(text)
    rows = Table.read(path).tables("row")
    assert [row.table("inner").place("key").line for row in rows] == lines
