"""The verbs that mean the same in a subcommand, a task and a tool's name. Each reader adds those that only it meets."""

# These destroy wherever they stand, and also run on: `-deleteduplicates`.
DESTROYING = "delete destroy purge wipe erase nuke obliterate expunge shred"
REMOVING = (
    "remove rm rmdir del prune revoke terminate teardown decommission deprovision deregister unpublish flushall flushdb"
)
DROPPING = "drop truncate flush"  # these are nouns as well
EMPTYING = "reset clear empty"
DEPLOYING = "deploy redeploy promote rollback restart scale migrate apply sync upload publish"
WRITING = "create add set update put patch edit insert write enable send"
ALTERING = "upgrade replace modify import disable stop rename"
LOOKING = "get list show describe search"
