"""Docker and Compose, and the programs that stand in for them."""

from jev_mcp.local.effects import Effects, Harm, Prints
from jev_mcp.local.notation import Command, Examples, Program, ReadOnly, harm
from jev_mcp.local.notation.patterns import fits_any
from jev_mcp.local.programs.transfers import remotely
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.words import MANY, UNKNOWN

RUN_VALUES = (
    "-e -u -w -v -p -c -l -h -m -a --env --env-file --user --workdir --volume --publish --name --network --net --mount "
    "--entrypoint --platform --label --memory --cpus --index --restart --cap-add --device --add-host --gpus --pid "
    "--hostname --security-opt --pull"
)
LISTING = "-a -q -n -l -s --all --quiet --filter --format --no-trunc --digests --services --status"
# A file or an image that is named for production runs here all the same.
DAEMON = "-H --host --context DOCKER_HOST DOCKER_CONTEXT"
LOGS = "-n -t --tail --since --until --timestamps --no-color --no-log-prefix"
UNNAMED = f"{UNKNOWN}(*|{MANY}"  # containers that another command lists
EVERY_CONTAINER = mark("processes", "")


def _inside(command: Command) -> Effects:
    """The container or its image comes first, and then the command to run in it."""
    options = command.options
    yield from remotely(options.values("--entrypoint") + options.operands[1:])
    mounts = [volume.partition(":")[0] for volume in options.values("-v --volume") if ":" in volume]
    fields = (field.partition("=") for mount in options.values("--mount") for field in mount.split(","))
    mounts += (value for key, _, value in fields if key in ("source", "src"))
    paths = [command.resolve(mount) for mount in mounts if mount.startswith(("/", "~"))]
    exposed = any(path in ("/", "/etc", "~") or path.startswith("~/.ssh") for path in paths)
    if exposed or options.is_on("--privileged") or options.values("--pid") == ["host"]:
        yield Harm("container.host-access", "gives a container the run of the host.")


def _all_at_once(command: Command) -> Effects:
    """As in `docker stop $(docker ps -q)`, where no filter narrows the list."""
    if fits_any(command.options, ["ps|ls !-f|--filter|-l|--latest|-n"]):
        yield Prints(Stream(None, EVERY_CONTAINER))
    elif fits_any(command.options, ["stop|kill"]) and EVERY_CONTAINER & (command.marks | command.stdin.marks):
        yield harm.CONTAINERS.saying("stops every container, and others may depend on some of them.")


INSIDE = Program("run exec create debug", values=RUN_VALUES, in_order=True, does=_inside)
COMPOSE = Program(
    "docker-compose|podman-compose|compose",
    values="-f --file -p --project-name --profile --env-file -n --tail --since --until --format --status",
    subcommands=[INSIDE],
    reads=[ReadOnly("ps|ls|images|version", LISTING, "text"), ReadOnly("logs", LOGS, "text")],
    harms={harm.VOLUMES: ["down|rm -v|--volumes"], harm.PUSH_IMAGE: ["push|publish"], harm.CONTAINERS: ["down --rmi"]},
    changes=["up|down|start|stop|restart|kill|rm|scale"],
    aimed_by=DAEMON,
    dry_run="--dry-run",
)
REMOVING = ["prune", "rm -f|--force", f"rm ... {UNNAMED}"]
DOCKER = Program(
    "docker|podman|nerdctl",
    values="-H --host --context --filter --format -n --tail --since --until",
    portable=True,
    subcommands=[
        INSIDE,
        COMPOSE,
        Program(
            "container",
            subcommands=[INSIDE],
            reads=[ReadOnly("ls", "-a -q")],
            harms={harm.CONTAINERS: REMOVING},
            does=_all_at_once,
        ),
    ],
    reads=[
        ReadOnly("ps|images|version|info", LISTING, "text"),
        ReadOnly("image|volume|network|context ls", LISTING, "text"),
        ReadOnly("logs", LOGS, "text"),
        ReadOnly("system df"),
        ReadOnly("--version|-v"),
    ],
    harms={
        harm.VOLUMES: ["volume rm|remove|prune", "system prune --volumes", "system|machine reset"],
        harm.PUSH_IMAGE: ["push !localhost*|127.*", "image|manifest|plugin push", "... build|bake --push"],
        harm.CONTAINERS.saying("removes something that other containers may rely on."): [
            "stack|service|secret|node|config|network rm|remove|down",
            "swarm leave",
        ],
        harm.CONTAINERS: [
            "system|network|pod prune",
            "image|builder|buildx prune -a|--all",
            "rm|rmi -f|--force|-a|--all",
            "image rm -f|--force",
            f"rm|rmi ... {UNNAMED}",
            f"image rm ... {UNNAMED}",
            "pod rm -f|--force|-a|--all",
            "machine rm",
        ],
    },
    changes=["start|stop|restart|kill|rm|rmi|update", "stack|service deploy|create|update|scale|rollback"],
    shows=["swarm join-token|unlock-key", "secret inspect --showsecret"],
    selects=["context use"],
    aimed_by=DAEMON,
    does=_all_at_once,
    displays=["inspect"],
)
REGISTRY_TOOLS = Program(
    "crane gcrane oras regctl skopeo ollama",
    harms={harm.PUSH_IMAGE: ["push", "copy * docker://*"]},
    shows=["auth get"],
    open_ended=True,
)
BUILDAH = Program("buildah", harms={harm.PUSH_IMAGE: ["push"], harm.DESTRUCTIVE_VERB: ["rm|rmi|prune -a|--all"]})
PROGRAMS = (DOCKER, COMPOSE, REGISTRY_TOOLS, BUILDAH)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("buildah rm --all",),
    "container.host-access": ("docker run -v /:/host alpine sh",),
    "container.remove": (
        "docker rm $(docker ps -aq)",
        "docker stop $(docker ps -q)",
        "docker ps -q | xargs docker kill",
    ),
    "container.volumes": ("docker compose -f dev.yml down -v", "podman volume prune -f"),
    "package.publish": ("docker push acme/shop:1.2",),
    "secret.read": ("docker swarm join-token worker",),
    "harmless": ("docker ps -a", "docker compose logs -n50 api | tail", "docker ps --format '{{.Names}}: {{.Status}}'"),
    "unproved": (
        "docker push localhost:5000/shop",
        "docker compose logs -f rm",
        'docker run --env-file .env --rm -v "$PWD":/app node npm test',
        "docker rm web",
        "docker ps | grep shop | cut -c1-12 | xargs docker stop",
        "docker compose down",
        "docker run --rm alpine echo rm -f",
        "docker ps -H example.net",
        "docker ps --config ./other",
        "docker stop $(docker ps -q -f name=shop)",
    ),
}
