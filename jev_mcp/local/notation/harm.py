"""The harms that declarations name: each with its rule's id, and what the command would do."""

from jev_mcp.local.effects import Harm
from jev_mcp.local.syntax.words import quote

# Version control
RESET_HARD = Harm("git.reset-hard", "discards uncommitted changes, of which git keeps no copy.")
DISCARD_CHANGES = Harm("git.discard-changes", "discards uncommitted changes, of which git keeps no copy.")
CLEAN = Harm("git.clean", "deletes untracked files, of which git keeps no copy.")
DELETE_BRANCH = Harm("git.delete-branch", "drops or moves a branch or tag whether or not its commits are merged.")
DROP_STASH = Harm("git.drop-stash", "throws stashed work away.")
REWRITE_HISTORY = Harm("git.rewrite-history", "rewrites the repository's history.")
PRUNE = Harm("git.prune", "removes the means of recovering lost commits.")
GIT_HOOKS = Harm("git.hooks", "changes which commands git runs unasked.")
FORCE_PUSH = Harm("git.force-push", "overwrites the remote's history, with any commits that others pushed.")
DELETE_REMOTE = Harm("git.delete-remote", "deletes branches or tags on the remote, for everyone.")
FORGE_DELETE = Harm("forge.delete", "deletes something on the forge, for everyone.")
FORGE_SETTINGS = Harm("forge.settings", "changes who can see or use the repository, or overrides its protections.")
# Packages
PUBLISH = Harm("package.publish", "publishes to a registry, where a release cannot be taken back.")
PUSH_IMAGE = PUBLISH.saying("publishes to a registry, in place of whatever has that tag there.")
WITHDRAW = Harm("package.withdraw", "withdraws a release or changes its owners, which affects all who depend on it.")
REMOVE_PACKAGES = Harm("package.remove-system", "removes system packages, and whatever depends on them.")
# Data
DATABASE_WIPE = Harm("database.wipe", "drops, empties or overwrites a database, or a whole part of one.")
DATABASE_RESET = Harm("database.reset", "drops tables or rolls migrations back, and loses their rows.")
QUEUE_PURGE = Harm("queue.purge", "deletes queues, topics or the messages in them.")
BACKUP_DELETE = Harm("backup.delete", "deletes backups.")
SECRET_DELETE = Harm("secret.delete", "deletes or revokes secrets that other systems may rely on.")
KEY_DELETE = Harm("system.users", "deletes keys or stored logins, which may have no other copy.")
# Containers, clusters and clouds
VOLUMES = Harm("container.volumes", "deletes volumes, and the data in them.")
CONTAINERS = Harm("container.remove", "removes containers or images in bulk, or by force.")
KUBERNETES_DELETE = Harm("kubernetes.delete", "deletes or replaces what runs in a cluster.")
KUBERNETES_DISRUPT = Harm("kubernetes.disrupt", "takes workloads out of service, or hands over the cluster.")
TEAR_DOWN = Harm("infrastructure.destroy", "tears down live infrastructure, with its data.")
UNREVIEWED = Harm("infrastructure.unreviewed", "changes live infrastructure with no look at the plan.")
STATE = Harm("infrastructure.state", "changes the record of what is deployed, which can orphan or replace resources.")
DELETE_STORAGE = Harm("cloud.delete-storage", "deletes stored objects, for good unless the bucket keeps versions.")
CLOUD_DELETE = Harm("cloud.delete", "deletes cloud resources, and the data in them.")
CLOUD_DISRUPT = Harm("cloud.disrupt", "takes cloud resources out of service, or changes who can reach them.")
PLATFORM_DELETE = Harm("platform.delete", "deletes a hosted app, or its data or settings.")
# The machine
DISK_FORMAT = Harm("disk.format", "erases a whole disk or partition.")
DISK_VOLUMES = Harm("disk.volumes", "changes or removes a partition, volume or snapshot, and can lose all it holds.")
POWER = Harm("system.power", "stops or restarts the machine, and all that runs on it.")
SERVICE = Harm("system.service", "stops or disables a system service.")
KILL = Harm("system.kill", "stops every process of a kind, and others may depend on some of them.")
NETWORK = Harm("system.network", "drops the firewall or cuts the machine off the network.")
USERS = Harm("system.users", "changes who can log in, or with what rights.")
PROTECTION = Harm("system.protection", "turns off one of the system's defences, or changes how it starts.")
REGISTRY = Harm("system.registry", "changes the system's settings.")
HISTORY = Harm("system.history", "erases or stops the record of what happened.")
FORK_BOMB = Harm("system.fork-bomb", "copies itself until the machine stalls.")
EXPOSE = Harm("network.expose", "opens this machine to the internet.")
REMOTE_SHELL = Harm("network.remote-shell", "hands a shell on this machine to whoever is at the other end.")
# Any program
DESTRUCTIVE_VERB = Harm("cli.destructive-verb", "deletes something that may have no other copy.")
# The guard
DISABLE_GUARD = Harm("guard.disable", "would stop this guard from checking later calls.")
OWN_ANSWERER = Harm("guard.disable", "would start a server that answers this guard's hooks, in place of the user's.")
APPROVE = Harm("guard.approve", "would approve a call on the user's behalf, which only they may do, in their terminal.")
TOO_DEEP = Harm("input.too-deep", "nests or expands too far to be read in time. Write it more plainly.")
TOO_LONG = Harm("input.too-long", "runs a script that is too long or too involved to be read to its end.")


def adding_a_secret(path: str) -> Harm:
    return Harm("git.add-secret", f"stages the credential file {quote(path)}.", path)
