"""What a command does. Programs that need more than a line in `tables/` have a function here."""

import sys
from collections.abc import Iterator

from jev_mcp.local.effects.wrappers import COMMAND_FLAGS, RUNNERS, WRAPPERS, in_flags, unwrap
from jev_mcp.local.findings import Finding
from jev_mcp.local.paths import UNKNOWN, is_glob
from jev_mcp.local.shell.command import Command, Handler, Launch

# `module.function`, and the programs that it judges. A module is imported when one of its programs is met.
HANDLERS = {
    "files.remove": "rm unlink shred srm wipe rimraf del-cli trash trash-put",
    "files.redirect": "> >> >| &> &>> >& <> <",
    "files.overwrite": "tee sponge truncate touch",
    "files.copy": "cp mv install ln",
    "files.edit": "sed perl ruby awk yq sd patch",
    "files.patching": "patch apply_patch applypatch",
    "files.copy_blocks": "dd",
    "files.archive": "tar unzip",
    "files.generate_key": "ssh-keygen",
    "permissions.change": "chmod chown chgrp chattr setfacl chflags",
    "find.find": "find",
    "find.fd": "fd fdfind",
    "find.xargs": "xargs parallel",
    "git.git": "git",
    "shells.shell": "sh bash zsh dash ksh ash mksh fish csh tcsh source .",
    "shells.evaluate": "eval trap alias watch su runuser flock sg at batch",
    "shells.embedded": "= tmux screen concurrently hyperfine salt pssh pdsh expect vi vim nvim ex sed",
    "shells.remote": "ssh mosh docker docker-compose kubectl heroku lxc incus multipass adb wsl",
    "inline.interpreter": "python node deno bun tsx ts-node ruby perl php lua osascript rscript",
    "inline.console": "rails manage.py artisan",
    "inline.awk": "awk",
    "tasks.package_script": "npm pnpm yarn bun composer deno",
    "tasks.several_scripts": "run-s run-p npm-run-all",
    "tasks.recipe": "make just mise",
    "web.request": "curl wget http https xh invoke-webrequest iwr invoke-restmethod irm",
    "network.socket": "nc socat telnet openssl ssh mail mailx sendmail mutt",
    "network.look_up": "dig nslookup host ping whois",
    "network.copy": "scp rsync",
    "network.session": "sftp ftp lftp tftp",
    "network.object_store": "rclone aws gsutil gcloud az azcopy s3cmd",
    "network.forge": "gh glab",
    "queries.client": "psql pgcli mysql mycli sqlite litecli duckdb sqlcmd sqlplus clickhouse clickhouse-client cqlsh "
    "cockroach snowsql snow bq trino presto hive beeline spark-sql usql influx cypher-shell mongo mongosh redis-cli "
    "wrangler turso prisma supabase manage.py heroku aws invoke-sqlcmd",
    "queries.bare_statement": "drop truncate delete alter update",
    "machine.kill": "kill pkill killall",
    "machine.container": "docker",
    "machine.crontab": "crontab",
    "guard.variable": "=",
    "guard.own_command": "jev-mcp jev_mcp jev-judgement-mcp",
    "guard.uninstall": "pip pipx uv conda poetry claude codex gemini pkill killall",
    "windows.shell": "powershell pwsh cmd start-process invoke-expression iex",
    "windows.remove": "remove-item ri del erase rd rmdir rm sdelete",
    "windows.reread": "% foreach-object invoke-command",
    "windows.write": "set-content clear-content add-content out-file copy-item move-item",
}
_BY_PROGRAM: dict[str, list[str]] = {}
for _handler, _programs in HANDLERS.items():
    for _program in _programs.split():
        _BY_PROGRAM.setdefault(_program, []).append(_handler)


def effects_of(command: Command) -> Iterator[Finding | Launch]:
    program, name = command.program, command.words[0]
    if command.proved and program != "find":
        return
    if program in WRAPPERS or program in RUNNERS or command.shell.scene.wrappers:
        yield from unwrap(command)
    if program in COMMAND_FLAGS:
        yield from in_flags(command)
    handlers = _BY_PROGRAM.get(program, [])
    if UNKNOWN in program or (is_glob(program) and program[0] != "["):
        handlers = ["shells.unknown_program"]
    elif "/" in name or name.endswith(".sh"):
        handlers = [*handlers, "shells.script_file"]
    if program == "node" and any(arg.startswith("--run") for arg in command.args):
        handlers = [*handlers, "tasks.several_scripts"]
    if "approve" in command.args:
        handlers = [*handlers, "guard.approval"]
    if "set" in command.args or "config" in command.args:
        handlers = [*handlers, "files.setting"]
    for handler in handlers:
        yield from _load(handler)(command)
    if program[:1] not in "<>&=" and not command.proved and program not in WRAPPERS:
        from jev_mcp.local.tables import judge_by_tables

        yield from judge_by_tables(command, has_handler=program in _BY_PROGRAM or program in RUNNERS)


def is_known(program: str) -> bool:
    from jev_mcp.local.tables import has_table

    return program in _BY_PROGRAM or program in WRAPPERS or has_table(program)


def _load(handler: str) -> Handler:
    module, _, function = f"{__name__}.{handler}".rpartition(".")
    __import__(module)
    loaded: Handler = getattr(sys.modules[module], function)
    return loaded
