"""An extractor whose specification has a line for `double`, and then one for each mutant."""

import json
import sys
from pathlib import Path

code = (line.partition("//")[0] for line in Path("spec/double.rs").read_text().splitlines())
(_, own), *lines = (line.split(" = ") for line in code if line.strip())
mutants = dict(lines)


def files(body):
    return {"generated/Double.v": f"Definition double (n : nat) : nat := {body.strip()}.\n"}


if sys.argv[1:]:
    asked = json.load(sys.stdin)["mutants"]
    with Path("printed.log").open("a") as log:
        log.writelines(f"{name}\n" for name in asked)
    answers = {
        name: {"files": files(mutants[name])} if name in mutants else {"error": "no such mutant"}
        for name in asked
    }
    json.dump({"version": 1, "mutants": answers}, sys.stdout)
else:
    rows = [
        {"id": name, "kind": "check", "steps": ["D1"], "sentence": f"It is <{body.strip()}>."}
        | ({"argument": "It is spelt otherwise."} if name.startswith("label/") else {})
        for name, body in mutants.items()
    ]
    listing = json.dumps({"version": 1, "mutants": rows})
    Path("generated").mkdir(exist_ok=True)
    for path, text in (files(own) | {"generated/mutants.json": listing}).items():
        Path(path).write_text(text)
