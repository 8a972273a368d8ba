"""Frameworks and migration tools, as far as they reset a database."""

import re
from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import Command, Examples, Program, Routine, harm
from jev_mcp.local.programs.code import effects_of_code
from jev_mcp.local.programs.databases import client
from jev_mcp.local.programs.everyday import TESTING
from jev_mcp.local.programs.python_tools import DJANGO_TEST

RESET = harm.DATABASE_RESET
# One of the framework's own commands: `Artisan::call('db:wipe')`, `call_command("flush")`, `Rake::Task["db:drop"]`
CALLS_A_COMMAND = r"(?:Artisan::(?:call|queue)\(|call_command\(|Rake::Task\[)([^()\[\]]*)"
RAILS_RESETS = "db:drop*|db:reset|db:purge*|db:schema:load|db:migrate:reset|db:truncate_all|db:seed:replant"


def _console(names: str, language: str) -> Program:
    """A framework's own interpreter: `rails runner CODE`, `manage.py shell -c CODE`."""

    def effects(command: Command) -> Effects:
        code = [*command.options.values("-c --command --execute"), *command.options.operands, command.stdin.text or ""]
        yield from effects_of_code(command, "\n".join(code), language)
        for called in re.findall(CALLS_A_COMMAND, "\n".join(code)):
            yield Runs([command.name, *re.findall(r"[\w:-]+", called)])

    return Program(names, values="-c --command --execute", does=effects)


def _are_paths(words: Sequence[str]) -> bool:
    """To rake, any other word is one more task."""
    return all("/" in word for word in words)


PROGRAMS = (
    Program(
        "prisma",
        harms={RESET: ["migrate reset", "db push --force-reset|--accept-data-loss"]},
        changes=["migrate deploy|dev|resolve", "db push|seed|execute"],
        does=client,
    ),
    Program("wp", subcommands=[Program("rewrite")], open_ended=True),
    Program("dbt", changes=["run|build|seed|snapshot|run-operation"]),
    Program("drizzle-kit", harms={RESET: ["drop", "push --force"]}, changes=["push*|migrate"]),
    Program(
        "rails rake",
        subcommands=[_console("runner|r", "ruby"), Program("generate|g destroy|d")],
        harms={RESET: [f"... {RAILS_RESETS}|db:rollback|db:migrate:down"]},
        changes=["... db:prepare|db:setup"],
        open_ended=True,
        routine=[
            Routine("test", "-v -b -f -n=PATTERN", only_if=_are_paths),
            Routine("", "--trace", "tasks", only_if=bool),
        ],
        mints=["secret"],
    ),
    Program(
        "manage.py django-admin django",
        subcommands=[_console("shell", "python"), Program("dbshell", does=client)],
        harms={RESET: ["flush|reset_db|reset_schema", "migrate * zero"]},
        changes=["migrate|loaddata|createsuperuser !--check"],
        tests=["test"],
        routine=[Routine("test|check", DJANGO_TEST)],
        dry_run="--plan",
    ),
    Program("alembic", harms={RESET: ["downgrade"]}, changes=["upgrade|stamp"], dry_run="--sql"),
    Program("flask", harms={RESET: ["db downgrade"]}, changes=["db upgrade|stamp"]),
    Program(
        "artisan",
        subcommands=[_console("tinker", "php")],
        harms={RESET: ["migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe"]},
        changes=["migrate|db:seed|down"],
        tests=["test"],
        routine=[Routine("test", f"{TESTING} --parallel --compact --testsuite= --stop-on-failure")],
        dry_run="--pretend",
    ),
    Program(
        "console",
        harms={RESET: ["doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load"]},
        changes=["doctrine:migrations:migrate|doctrine:schema:update"],
        dry_run="--dump-sql --dry-run",
    ),
    Program(
        "sequelize|sequelize-cli",
        harms={RESET: ["db:drop|db:migrate:undo*|db:seed:undo:all"]},
        changes=["db:migrate|db:seed*"],
    ),
    Program(
        "typeorm mikro-orm",
        harms={RESET: ["schema:drop|schema:fresh|migration:revert|migration:fresh"]},
        changes=["migration:run|migration:up|schema:sync"],
    ),
    Program("knex", harms={RESET: ["migrate:rollback|migrate:down"]}, changes=["migrate:latest|migrate:up|seed:run"]),
    Program("flyway", harms={RESET: ["... clean|undo"]}, changes=["... migrate|repair|baseline"]),
    Program("liquibase", harms={RESET: ["... dropall|drop-all|rollback*"]}, changes=["... update"]),
    Program(
        "goose dbmate migrate", harms={RESET: ["... down|down-to|reset|drop"]}, changes=["... up|up-to|migrate|force"]
    ),
    Program(
        "diesel sqlx",
        harms={RESET: ["database|db reset|drop", "migration|migrate revert|redo"]},
        changes=["migration|migrate run"],
    ),
    Program(
        "atlas", harms={RESET: ["schema clean", "* delete"]}, changes=["* apply"], open_ended=True, dry_run="--dry-run"
    ),
)

EXAMPLES: Examples = {
    "database.reset": (
        "php artisan tinker --execute=\"Artisan::call('migrate:fresh');\"",
        "python manage.py shell -c \"call_command('flush', interactive=False)\"",
        "rails runner 'Rake::Task[\"db:drop\"].invoke'",
        "npx prisma@latest migrate reset --force",
        "pnpm prisma db push --accept-data-loss",
        "bundle exec rails db:drop db:create",
        "python manage.py flush --noinput",
        "php artisan migrate:fresh --seed",
        "poetry run alembic downgrade base",
    ),
    "database.wipe": ("bin/rails runner 'User.delete_all'",),
    "routine": ("bin/rails test test/cart_test.rb", "rake spec", "python manage.py test shop", "php artisan test"),
    "unproved": ("rake test db:migrate", "python manage.py migrate"),
}
