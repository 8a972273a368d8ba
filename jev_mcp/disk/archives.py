"""The files of a tar or zip archive."""

import io
import tarfile
import zipfile

from jev_mcp.disk import limits
from jev_mcp.disk.limits import Allowance, Unsure


class _Watched(io.FileIO):
    """Holds the libraries, which know no limits, to the allowance."""

    allowance: Allowance

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > limits.MAX_FILE_BYTES:
            raise Unsure("too long a table of contents")
        self.allowance.spend()
        return super().read(size)


def members(path: str, allowance: Allowance) -> list[str]:
    with _Watched(path) as file:
        file.allowance = allowance
        try:
            return _in_tar(file, allowance) if tarfile.is_tarfile(file) else _in_zip(file)
        except Exception as error:  # each format and compression has errors of its own
            raise Unsure("no archive that can be read") from error


def _in_tar(file: _Watched, allowance: Allowance) -> list[str]:
    names = []
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            allowance.spend(entries=1, size=member.size)  # the way to the next name leads through this file
            if not member.isdir():
                names.append(member.name)
    return names


def _in_zip(file: _Watched) -> list[str]:
    with zipfile.ZipFile(file) as archive:
        return [member.filename for member in archive.infolist() if not member.is_dir()]
