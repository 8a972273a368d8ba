"""Marks for the tests of what some systems lack."""

import os
import tempfile
from contextlib import suppress

import pytest

ON_WINDOWS = os.name == "nt"


def _can_link():
    """Windows lets only some users make a link, and Wine reports one that it has not made."""
    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        os.symlink("target", link := os.path.join(folder, "link"))
        return os.path.islink(link)
    return False


HAS_LINKS = _can_link()

needs_links = pytest.mark.skipif(not HAS_LINKS, reason="no symbolic link can be made here")
needs_fifos = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no FIFOs")
needs_fork = pytest.mark.skipif(ON_WINDOWS, reason="with no fork, a hook's worker is a Python that shows no imports")
needs_modes = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no permission bits")
needs_sh = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no POSIX shell")
windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows has this")
