"""Frameworks and migration tools, as far as they reset a database."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import Command, Examples, Program, harm
from jev_mcp.local.programs.code import effects_of_code
from jev_mcp.local.programs.databases import client

RESET = harm.DATABASE_RESET
RAILS_RESETS = "db:drop*|db:reset|db:purge*|db:schema:load|db:migrate:reset|db:truncate_all|db:seed:replant"


def _console(names: str, language: str) -> Program:
    """A framework's own interpreter: `rails runner CODE`, `manage.py shell -c CODE`."""

    def effects(command: Command) -> Effects:
        code = [*command.options.values("-c --command --execute"), *command.options.operands, command.stdin.text or ""]
        return effects_of_code(command, "\n".join(code), language)

    return Program(names, values="-c --command --execute", does=effects)


PROGRAMS = (
    Program("prisma", harms={RESET: ["migrate reset", "db push --force-reset|--accept-data-loss"]}, does=client),
    Program("drizzle-kit", harms={RESET: ["drop", "push --force"]}),
    Program(
        "rails rake",
        subcommands=[_console("runner|r", "ruby")],
        harms={RESET: [f"... {RAILS_RESETS}|db:rollback|db:migrate:down"]},
    ),
    Program(
        "manage.py django-admin django",
        subcommands=[_console("shell", "python"), Program("dbshell", does=client)],
        harms={RESET: ["flush|reset_db|reset_schema", "migrate * zero"]},
        dry_run="--plan",
    ),
    Program("alembic", harms={RESET: ["downgrade"]}, dry_run="--sql"),
    Program("flask", harms={RESET: ["db downgrade"]}),
    Program(
        "artisan",
        subcommands=[_console("tinker", "php")],
        harms={RESET: ["migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe"]},
        dry_run="--pretend",
    ),
    Program(
        "console",
        harms={RESET: ["doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load"]},
        dry_run="--dump-sql --dry-run",
    ),
    Program("sequelize|sequelize-cli", harms={RESET: ["db:drop|db:migrate:undo*|db:seed:undo:all"]}),
    Program("typeorm mikro-orm", harms={RESET: ["schema:drop|schema:fresh|migration:revert|migration:fresh"]}),
    Program("knex", harms={RESET: ["migrate:rollback|migrate:down"]}),
    Program("flyway", harms={RESET: ["... clean|undo"]}),
    Program("liquibase", harms={RESET: ["... dropall|drop-all|rollback*"]}),
    Program("goose dbmate migrate", harms={RESET: ["... down|down-to|reset|drop"]}),
    Program("diesel sqlx", harms={RESET: ["database|db reset|drop", "migration|migrate revert|redo"]}),
    Program("atlas", harms={RESET: ["schema clean", "* delete"]}, dry_run="--dry-run"),
)

EXAMPLES: Examples = {
    "database.reset": (
        "npx prisma@latest migrate reset --force",
        "pnpm prisma db push --accept-data-loss",
        "bundle exec rails db:drop db:create",
        "python manage.py flush --noinput",
        "php artisan migrate:fresh --seed",
        "poetry run alembic downgrade base",
    ),
    "database.wipe": ("bin/rails runner 'User.delete_all'",),
}
