"""Hosting platforms and hosted services."""

from jev_mcp.local.notation import Examples, Program, harm
from jev_mcp.local.programs.databases import client
from jev_mcp.local.programs.transfers import runs_there
from jev_mcp.local.programs.wrappers import RUN, in_flags

DELETE = harm.PLATFORM_DELETE
PAYS = harm.DESTRUCTIVE_VERB.saying("moves real money.")
REMOVES = "* delete|destroy|remove|rm|unset|reset"
ONE_OFF = Program("run", values="-a -r --app --remote", does=runs_there)
PROGRAMS = (
    Program(
        "heroku",
        subcommands=[ONE_OFF],
        harms={
            DELETE: [
                "destroy|*:destroy|*:delete|*:remove|*:clear|*:rm|*:reset|config:unset|pg:backups:restore|pg:copy",
            ],
            DELETE.saying("takes a hosted app out of service, or changes how it is reached."): [
                "*:rotate|*:disable|*:kill|ps:stop|apps:leave|apps:rename|apps:transfer|addons:detach|maintenance:on",
                "ps:scale ... *=0",
            ],
        },
        shows=["auth:token|config|config:get|pg:credentials:url|redis:credentials|authorizations:create"],
        open_ended=True,
        does=client,
    ),
    Program(
        "fly|flyctl",
        values="-C --command",
        harms={DELETE: ["destroy", "* destroy|delete|remove|rm|unset|release|revoke", "scale count 0"]},
        open_ended=True,
        does=in_flags("-C --command", remote=True),
    ),
    Program(
        "vercel",
        harms={DELETE: ["remove|rm", "* remove|rm"]},
        changes=["--prod|--target=production !build|pull|ls|list|logs|inspect|env"],
        open_ended=True,
    ),
    Program(
        "netlify firebase",
        harms={DELETE: ["*:delete|*:clone|*:remove|*:unset|*:disable|*:destroy"]},
        shows=["env:list|functions:secrets:access|login:ci"],
        selects=["use"],
        open_ended=True,
    ),
    Program(
        "railway",
        subcommands=[RUN],
        harms={DELETE: ["down|delete", REMOVES]},
        shows=["variables !--set|set"],
        selects=["environment|link"],
        open_ended=True,
    ),
    Program(
        "supabase turso pscale neonctl neon render",
        harms={DELETE: [REMOVES]},
        shows=["projects api-keys", "connection-string"],
        selects=["link"],
        open_ended=True,
        does=client,
    ),
    Program("wrangler", harms={DELETE: ["... delete"]}, open_ended=True, does=client, dry_run="--dry-run"),
    Program("dokku", harms={DELETE: ["*:destroy"]}, shows=["config:show|config:get|config:export"], open_ended=True),
    Program(
        "cf",
        harms={DELETE: ["delete|delete-*"]},
        shows=["oauth-token|env|service-key"],
        selects=["target"],
        open_ended=True,
    ),
    Program(
        "stripe",
        harms={DELETE: ["* delete|cancel"], PAYS: ["refunds|payouts|transfers|charges create --live"]},
        open_ended=True,
    ),
)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("stripe refunds create --charge ch_1 --live",),
    "platform.delete": (
        "heroku pg:reset DATABASE --confirm shop",
        "supabase db reset --linked",
        "firebase firestore:delete --all-collections",
    ),
    "secret.read": ("heroku auth:token",),
    "sql.drop": ("wrangler d1 execute shop --command 'DROP TABLE users'",),
}
