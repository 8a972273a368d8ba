"""The words by which a tool's action is known. Nouns are singular."""

from jev_mcp.local.verbs import ALTERING, DEPLOYING, DESTROYING, DROPPING, EMPTYING, LOOKING, REMOVING, WRITING

DESTROYS = f"{DESTROYING} {REMOVING}"
# These are nouns as well, so they count only as the first verb of a name that does not read.
MAY_DESTROY = f"{DROPPING} {EMPTYING} trash discard overwrite ban kick void cleanup"
READS = f"{LOOKING} view read fetch retrieve find query count lookup"
REPORTS = "get list search count status info detail report summary quote"  # end a name that reads: `refund_status`
WRITES = f"{WRITING} post make"
CHANGES = f"{WRITES} {DESTROYS} {DEPLOYING} {ALTERING} install upsert toggle start undo drop truncate"
# After one of these, a destroying verb is only spoken of: `get_delete_status`, `undo_delete`, `drag_and_drop`.
SPEAKS_OF = "get describe check preview can is undo cancel restore validate explain estimate simulate suggest drag"
ENDS_OBJECT = "from by in of to for with on at"
FILLERS = "a an the all tool api mcp v id many multiple batch bulk safely manage management manager operation write"

# What is no loss, or is back with one more call.
TRIFLES = (
    "reaction emoji tab window cookie cache breakpoint watchpoint draft link cell line session review "
    "observation memory todo reminder notification bookmark favorite star pin highlight selection input "
    "filter formatting style import whitespace background duplicate console listener mock override "
    "process shell terminal browser context marker timer annotation sub_issue cart cart_item relation dependency "
    "assignee reviewer follower watcher subscriber attendee vote like local_storage session_storage zoom viewport "
    "symbol text paragraph"
)
# These are trifles when they are taken off or cleared, though not when they are deleted.
ATTACHED = "label tag category parent package component element log output state kernel repl"
DETACHES = "remove clear reset"
COLLECTIONS = "cart playlist list album group channel cycle sprint project board milestone task issue card"
ON_SCREEN = "browser playwright puppeteer selenium chrome mobile simulator figma blender"  # servers, or first words

# Verbs that destroy, or take out of service, only with one of these objects.
SERVERS = "instance cluster database db droplet vm project"
DESTROYS_WITH = {
    "cancel": "subscription order account booking reservation invoice payment intent plan contract",
    "close": "account position",
    "archive": "repository repo project channel workspace",
    "transfer": "ownership repository repo app project domain",
    "disable": "user account key project protection",
    "deactivate": "user account key",
    "suspend": f"user account service {SERVERS}",
    "pause": SERVERS,
    "stop": SERVERS,
    "shutdown": f"server {SERVERS}",
    "rebuild": "instance server droplet vm",
    "restore": "backup snapshot database db",
    "rollback": "migration database db",
    "complete": "migration",
    "uninstall": "helm chart release",
    "drain": "node",
    "rotate": "key secret credential password",
    "format": "disk drive volume",
    "force": "push",
    "push": "force",
    "hard": "reset",
    "clean": "git",
}

PAYS = "pay refund payout charge withdraw buy sell purchase donate remit trade liquidate"
MONEY = "payment refund payout charge transfer money fund settlement withdrawal deposit trade swap eth sol usdc crypto"
MAKES = "create make send issue capture execute place submit confirm process initiate approve post"
PAYS_WITH = dict.fromkeys(MAKES.split(), MONEY) | {
    "place": f"{MONEY} order bet bid",
    "submit": f"{MONEY} order",
    "execute": f"{MONEY} order",
    "capture": f"{MONEY} order intent",
    "confirm": f"{MONEY} intent",
    "send": f"{MONEY} transaction",
    "accept": "dispute claim",
}
PAYS_AN_AMOUNT = "transfer swap deposit wire stake bridge send"
AMOUNTS = "amount *amount amountin toaddress lamports"
