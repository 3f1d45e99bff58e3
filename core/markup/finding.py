"""Finds the file that a note's link names, as Obsidian does."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from core.markup.links import fold_title


class Finder:
    """A finder knows the paths of a folder's files."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths_by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            self.paths_by_name[fold_title(posixpath.basename(path))].append(path)

    def find(self, target: str, source: str) -> str | None:
        """Returns the path of the file that is meant by a link in the note at `source`.

        A path from the note's own folder wins, then one from any folder, and then the file's name alone. Of several
        files that fit, the one nearest to the top is taken.
        """
        candidates = self.paths_by_name.get(fold_title(posixpath.basename(target)), [])
        beside_source = posixpath.normpath(posixpath.join(posixpath.dirname(source), target))
        if beside_source in candidates:
            return beside_source
        for path in candidates:
            if fold_title(path) == fold_title(beside_source):
                return path
        ending = "/" + fold_title(target).lstrip("./")
        for path in candidates:
            if f"/{fold_title(path)}".endswith(ending):
                return path
        return candidates[0] if candidates else None
