"""Reads the graph of a trace, as Tamarin writes it for Graphviz, and puts its rules in order."""

import html
import re
from dataclasses import dataclass, field

from kemproof.traces.moves import ATTACKER, Actor, Move, Trace
from kemproof.traces.steps import LONGEST_TERM
from kemproof.traces.terms import Parser, Term, TraceError, spelt

_NODE = re.compile(r'\n\s*(n\d+)\[(?:\w+="[^"]*",)*?label="((?:[^"\\]++|\\.)*+)"')
_EDGE = re.compile(r"\n\s*(n\d+)(?::(n\d+))? -> (n\d+)(?::(n\d+))?(.*)")
_FIELD = re.compile(r"<(n\d+)> ((?:[^|{}\\]++|\\.)*+)")
_ABBREVIATION = re.compile(r"<TR><TD[^>]*>(.*?)</TD> <TD[^>]*>=</TD> <TD[^>]*>(.*?)</TD></TR>")
_INSTANCE = re.compile(r"#(\w+)\S* : (.*)", re.DOTALL)
_OPEN_ACTION = re.compile(r"(.*) @ #(\w+)\S*", re.DOTALL)
_ANNOTATION = re.compile(r"\)\[[\w+, -]*\]")
_OWN_TIMES = ("vr", "vk", "vf", "vl")
"""What Tamarin calls the times that no formula names."""


@dataclass
class Node:
    """A rule of the protocol, a secret that the lemma has the attacker know, or neither."""

    rule: str = ""
    time: str = ""
    inputs: list[Term] = field(default_factory=list)
    actions: list[Term] = field(default_factory=list)
    outputs: dict[str, Term] = field(default_factory=dict)
    """By port."""
    used: set[str] = field(default_factory=set)
    """The ports that an edge leaves."""
    states: int = 0
    """How many linear facts it makes."""
    known: list[Term] = field(default_factory=list)
    after: set[str] = field(default_factory=set)
    """The sources of all its edges and less-atoms."""
    state_from: list[str] = field(default_factory=list)
    """The rules whose linear facts it consumes."""


def read_graph(text: str) -> dict[str, Node]:
    terms = Parser()
    text = text.replace("&nbsp;", "")
    for name, expansion in _ABBREVIATION.findall(text):  # each comes after those that it uses
        terms.names[_plain(name)] = terms.parse(_plain(expansion))
    nodes: dict[str, Node] = {}
    linear: set[str] = set()
    for name, label in _NODE.findall(text):
        if label.startswith("{"):
            nodes[name] = _rule(label, terms, linear)
        else:
            nodes[name] = _deduction(_unescaped(label), terms)
    for source, origin, target, port, style in _EDGE.findall(text):
        if "invis" not in style:
            if source not in nodes or target not in nodes:
                raise TraceError("an edge of the graph has no node")
            nodes[target].after.add(source)
            nodes[source].used.add(origin)
            if port in linear and nodes[source].rule:
                nodes[target].state_from.append(source)
    return nodes


def _plain(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def _unescaped(label: str) -> str:
    pieces = label.split("\\\\")
    lines = (one.replace("\\l", " ").replace("\\n", " ").replace("\\", "") for one in pieces)
    return "\\".join(lines).strip()


def _rule(label: str, terms: Parser, linear: set[str]) -> Node:
    """A record of premises, then the time, name and actions, then conclusions."""
    node = Node()
    for port, escaped in _FIELD.findall(label):
        text = _ANNOTATION.sub(")", _unescaped(escaped))
        if instance := _INSTANCE.fullmatch(text):
            rule = terms.parse(instance[2])
            node.rule, node.actions = rule.name, list(rule.args)
            node.time = "" if instance[1] in _OWN_TIMES else instance[1]
        elif text.startswith("In("):
            node.inputs += terms.parse(text).args
        elif text.startswith("Out("):
            node.outputs[port] = terms.parse(text.removeprefix("Out"))
        elif not text.startswith(("!", "Fr(")):
            linear.add(port)
            node.states += bool(node.rule)
    if not node.rule:
        raise TraceError("a node of the graph names no rule")
    return node


def _deduction(label: str, terms: Parser) -> Node:
    instance, action = _INSTANCE.fullmatch(label), _OPEN_ACTION.fullmatch(label)
    facts: tuple[Term, ...] = ()
    if instance and instance[1] not in _OWN_TIMES:
        facts = terms.parse(instance[2]).args
    elif action and action[2] not in _OWN_TIMES:
        facts = terms.parse(f"facts[{action[1]}]").args
    return Node(known=[term for fact in facts if fact.name in ("K", "!KU") for term in fact.args])


def in_order(nodes: dict[str, Node]) -> list[str]:
    """An order that keeps every edge and less-atom. Where they leave a choice, a message is read
    soon after it is sent, and a rule that stands alone, such as a corruption, comes late."""
    chained = {name for name, node in nodes.items() if node.state_from}
    chained |= {source for node in nodes.values() for source in node.state_from}
    honest = {term for node in nodes.values() for term in node.outputs.values()}
    sent: set[Term] = set()
    order: dict[str, None] = {}
    last = ""

    def rank(name: str) -> int:
        node = nodes[name]
        if node.known:
            return 6
        if not (node.inputs or node.actions or name in chained):
            return 0
        if any(term in honest and term not in sent for term in node.inputs):
            return 5
        if node.inputs and sent.issuperset(node.inputs):
            return 1
        return 2 if last in node.state_from else 3 if node.inputs or name in chained else 4

    while len(order) < len(nodes):
        ready = [
            name for name, node in nodes.items() if name not in order and node.after <= order.keys()
        ]
        if not ready:
            raise TraceError("the graph has a cycle")
        for name in [name for name in ready if rank(name) == 0] or [min(ready, key=rank)]:
            order[name] = None
            sent.update(nodes[name].outputs.values())
            last = name if name in chained else last
    return list(order)


def read_trace(raw: str) -> Trace:
    """A run is a chain of rules, each of which consumes a linear fact of the one before."""
    if not raw.startswith("digraph"):
        raise TraceError("this is not a graph")
    nodes = read_graph(raw)
    ends: dict[str, Actor] = {}
    moves: list[Move] = []
    for name in in_order(nodes):
        node = nodes[name]
        moves += [Move(ATTACKER, "knows", term) for term in node.known]
        if not node.rule:
            continue
        before = next((source for source in node.state_from if source in ends), None)
        actor = ends.pop(before) if before else Actor(node.rule, name)
        # A first rule that sets up several parties belongs to none of them.
        if before or node.inputs or node.states == 1:
            ends[name] = actor
        moves += [Move(actor, "in", term) for term in node.inputs]
        moves += [Move(actor, "rule", Term(node.rule))] if before else []
        moves += [Move(actor, "event", term, node.time) for term in node.actions]
        moves += [
            Move(actor, "out", term, used=port in node.used) for port, term in node.outputs.items()
        ]
    known = (spelt(move.term, LONGEST_TERM) for move in moves if move.kind == "knows")
    conclusion = tuple(f"The attacker has the message {term}." for term in known)
    return Trace(tuple(moves), conclusion=conclusion)
