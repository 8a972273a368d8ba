"""The ids that the local judge gives its findings, which are those that a rule in the settings can name."""

from jev_mcp.local.effects import Harm
from jev_mcp.local.notation import harm
from jev_mcp.local.syntax.words import matches, names

# Those of the harms that programs declare are added to these.
OTHERS = """
code.destroys code.downloaded code.encoded code.history container.host-access disk.overwrite files.credentials
files.delete-many files.delete-tree files.discard files.git-hook files.history files.irreplaceable files.only-copy
files.shred files.start-up files.system files.truncate files.wipe git.add-secret git.push-elsewhere git.repository
guard.settings mask.write-back network.delete network.send-secret network.upload permissions.lock-out permissions.open
permissions.setuid permissions.system permissions.tree production.change secret.copy secret.read sql.delete-all
sql.delete-range sql.drop sql.privileges sql.server sql.truncate sql.update-all system.cron team.rule tool.destructive
tool.secret
"""
RULE_IDS = names(OTHERS) | {each.rule for each in vars(harm).values() if isinstance(each, Harm)}


def names_a_rule(pattern: str) -> bool:
    return any(matches(rule, pattern) for rule in RULE_IDS)


def nearest_id(pattern: str) -> str:
    from difflib import get_close_matches

    return get_close_matches(pattern.lower(), RULE_IDS, n=1, cutoff=0)[0]
