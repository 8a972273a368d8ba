"""Hosting platforms and hosted services."""

from jev_mcp.local.notation import Examples, Program, harm
from jev_mcp.local.programs.databases import client
from jev_mcp.local.programs.transfers import remotely
from jev_mcp.local.programs.wrappers import RUN, in_flags

DELETE = harm.PLATFORM_DELETE
REMOVES = "* delete|destroy|remove|rm|unset|reset"
ONE_OFF = Program("run", values="-a -r --app --remote", does=lambda command: remotely(command.options.operands))
PROGRAMS = (
    Program(
        "heroku",
        subcommands=[ONE_OFF],
        harms={
            DELETE: [
                "destroy|*:destroy|*:delete|*:remove|*:clear|pg:reset|config:unset|addons:detach|maintenance:on",
                "*:rm|*:reset|*:rotate|*:disable|*:kill|ps:stop|apps:leave|apps:rename|apps:transfer",
                "ps:scale ... *=0",
            ]
        },
        shows=["auth:token"],
        does=client,
    ),
    Program(
        "fly|flyctl",
        values="-C --command",
        harms={DELETE: ["destroy", "* destroy|delete|remove|rm|unset|release|revoke", "scale count 0"]},
        does=in_flags("-C --command", remote=True),
    ),
    Program("vercel", harms={DELETE: ["remove|rm", "* remove|rm"]}),
    Program("netlify firebase", harms={DELETE: ["*:delete|*:clone|*:remove|*:unset|*:disable|*:destroy"]}),
    Program("railway", subcommands=[RUN], harms={DELETE: ["down|delete", REMOVES]}),
    Program("supabase turso pscale neonctl neon render", harms={DELETE: [REMOVES]}, does=client),
    Program("wrangler", harms={DELETE: ["... delete"]}, does=client, dry_run="--dry-run"),
    Program("dokku", harms={DELETE: ["*:destroy"]}),
    Program("cf", harms={DELETE: ["delete|delete-*"]}),
    Program("stripe", harms={DELETE: ["* delete|cancel"]}),
)

EXAMPLES: Examples = {
    "platform.delete": (
        "heroku pg:reset DATABASE --confirm shop",
        "supabase db reset --linked",
        "firebase firestore:delete --all-collections",
    ),
    "secret.read": ("heroku auth:token",),
    "sql.drop": ("wrangler d1 execute shop --command 'DROP TABLE users'",),
}
