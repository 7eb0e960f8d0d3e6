"""The claims, models and records as they stood at a git revision."""

from pathlib import Path

from kemproof.base.errors import InputError
from kemproof.base.files import shown
from kemproof.base.git import git
from kemproof.engine.workspace import Workspace


def export(root: Path, revision: str, folder: Path) -> None:
    """Writes the revision's files into the folder, and git's index beside it."""
    unknown = f"`{revision}` is not a revision of {root}"
    tree = git(root, unknown, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    # With an index of its own, git leaves the user's index and files alone.
    index, unread = folder.with_name("index"), f"cannot read `{revision}`"
    git(root, unread, "read-tree", tree, index=index)
    git(root, unread, "checkout-index", "--all", f"--prefix={folder}/", index=index)


def claims_at(revision: str, workspace: Workspace, scratch: Path) -> list[Workspace]:
    """Each of the workspace's claims files that the revision has, in a copy under `scratch`."""
    paths = [file.path.resolve() for file in workspace.files]
    outside = f"{shown(paths[0])} is not in a git repository"
    root = Path(git(paths[0].parent, outside, "rev-parse", "--show-toplevel")).resolve()
    copy = scratch / "tree"
    export(root, revision, copy)
    earlier = [copy / path.relative_to(root) for path in paths]
    try:
        return [Workspace.open(path, workspace.provers) for path in earlier if path.exists()]
    except InputError as error:
        raise InputError(f"at {revision}: {str(error).replace(f'{copy}/', '')}") from error
