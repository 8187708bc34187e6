"""The `apply_patch` format of OpenAI's models. As part of the edit hook, this imports nothing."""

_HEADS = ("Add File", "Update File", "Delete File", "Move to")


def files_in_patch(patch: str, cwd: str) -> list[str]:
    """With those that it deletes, and both ends of a move. A line of a file's content never starts with `***`."""
    lines = (part.partition("\n")[0].partition(":") for part in patch.split("\n*** "))
    return list(dict.fromkeys(whole_path(name.strip(), cwd) for head, _, name in lines if head in _HEADS and name))


def whole_path(name: str, cwd: str) -> str:
    """A history from Windows keeps its own kind of path."""
    if name[1:3] in (":\\", ":/"):
        return name
    if cwd[1:3] == ":\\":
        return "\\".join([cwd.rstrip("\\"), *name.split("/")])
    parts: list[str] = []
    for part in (name if name.startswith("/") else f"{cwd}/{name}").split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts)
