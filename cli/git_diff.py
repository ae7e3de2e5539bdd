from typing import Annotated

from typer import Argument, BadParameter, Option

from .terminal import show


def git_diff(
    arguments: Annotated[list[str], Argument(metavar="ARGUMENT...", help="As git passes them.")],
    text: Annotated[
        bool, Option("--text", help="Outline one replay, as a textconv filter.")
    ] = False,
) -> None:
    """Let git show a changed replay in words.

    \b
    echo '*.h5 binary diff=lifereplay' >> .gitattributes
    git config diff.lifereplay.command 'lifereplay git-diff --'
    git config diff.lifereplay.textconv 'lifereplay git-diff --text --'
    """
    from .. import replay

    match arguments:
        case [path] if text:
            show(*replay.outline(path))
        case [name]:
            show(f"* Unmerged path {name}")
        case [name, old, _, old_mode, new, _, new_mode, *renamed] if not text:
            before, after = None if old_mode == "." else old, None if new_mode == "." else new
            title = f"lifereplay diff a/{name} b/{renamed[0] if renamed else name}"
            show(title, *replay.describe_change(before, after), "")
        case _:
            raise BadParameter("git runs this command; to compare two files, use lifereplay diff")
