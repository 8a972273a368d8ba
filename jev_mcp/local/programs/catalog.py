"""Every file of declarations. A hook is a new process for each call, so the rarer ones load only when needed."""

from collections.abc import Callable, Sequence

from jev_mcp.local.notation import Program

Group = Callable[[], Sequence[Program]]


def _everyday() -> Sequence[Program]:
    from . import builtins, files, find, git, listings, readers, sed_awk_jq

    return [
        program for each in (builtins, files, find, git, listings, readers, sed_awk_jq) for program in each.PROGRAMS
    ]


def _development() -> Sequence[Program]:
    from . import forges, interpreters, linters, node, node_tools, python, python_tools, shells, task_runners  # noqa: I001
    from . import toolchains, wrappers

    families = (
        forges, interpreters, linters, node, node_tools, python, python_tools, shells, task_runners, toolchains,
        wrappers,
    )  # fmt: skip
    return [program for family in families for program in family.PROGRAMS]


def _operations() -> Sequence[Program]:
    from . import archives, aws, azure, backups, clouds, databases, disks, docker, firewalls, gcloud, guard  # noqa: I001
    from . import infrastructure, kubernetes, migrations, permissions, platforms, processes, queues, sockets, system
    from . import duplicates, system_packages, transfers, users, vaults, version_control, virtual_machines, web, windows

    families = (
        archives, aws, azure, backups, clouds, databases, disks, docker, firewalls, gcloud, guard, infrastructure,
        kubernetes, migrations, permissions, platforms, processes, queues, sockets, system, system_packages,
        transfers, users, vaults, version_control, virtual_machines, web, windows, duplicates,
    )  # fmt: skip
    return [program for family in families for program in family.PROGRAMS]


def windows_group() -> Sequence[Program]:
    """The commands of PowerShell and cmd themselves, which there come before programs of the same name."""
    from . import dotnet, powershell, powershell_files

    return [*powershell_files.PROGRAMS, *powershell.PROGRAMS, *dotnet.PROGRAMS]


GROUPS: tuple[Group, ...] = (_everyday, _development, _operations, windows_group)
