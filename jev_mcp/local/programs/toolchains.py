"""The compilers and package managers of other languages."""

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import Command, Examples, Program, ReadOnly, harm
from jev_mcp.local.programs.wrappers import EXEC
from jev_mcp.local.streams import Stream

GO_FOLDERS = {"GOPATH": "~/go", "GOMODCACHE": "~/go/pkg/mod", "GOROOT": "/usr/local/go", "GOCACHE": "~/.cache/go-build"}
OWNERS = ["yank", "owner -r|--remove"]


def _go_env(command: Command) -> Effects:
    yield Prints(Stream(GO_FOLDERS.get(" ".join(command.args))))


PROGRAMS = (
    Program(
        "go",
        subcommands=[Program("env", reads=[ReadOnly("GOPATH|GOMODCACHE|GOROOT|GOCACHE|GOVERSION")], does=_go_env)],
        reads=[ReadOnly("version")],
        tests=["test"],
    ),
    Program("gofmt", reads=[ReadOnly("", "-l -d -s -e", "trees")]),
    Program("goreleaser", harms={harm.PUBLISH: ["release"]}, dry_run="--snapshot"),
    Program(
        "cargo",
        switches="--allow-dirty --no-verify --workspace --locked --all-features",
        reads=[ReadOnly("--version")],
        harms={harm.PUBLISH: ["publish", "release -x|--execute", "workspaces|ws publish"], harm.WITHDRAW: OWNERS},
        tests=["test|nextest"],
        dry_run="-n --dry-run",
    ),
    Program("gem", reads=[ReadOnly("--version")], harms={harm.PUBLISH: ["push"], harm.WITHDRAW: OWNERS}),
    Program("bundle", subcommands=[EXEC]),
    Program("nimble opam lein", harms={harm.PUBLISH: ["publish|deploy"]}),
    Program("hf huggingface-cli", harms={harm.PUBLISH: ["upload*"]}, open_ended=True),
    Program("fastlane eas", harms={harm.PUBLISH: ["deliver|supply|submit"]}, open_ended=True),
    Program("cpan-upload", harms={harm.PUBLISH: ["*"]}, dry_run="--dry-run"),
    Program("nuget choco", harms={harm.PUBLISH: ["push"], harm.WITHDRAW: ["delete"]}),
    Program(
        "dotnet",
        reads=[ReadOnly("--version|--info|--list-sdks|--list-runtimes")],
        harms={
            harm.PUBLISH: ["nuget push"],
            harm.WITHDRAW: ["nuget delete"],
            harm.DATABASE_RESET: ["ef database drop", "ef database update 0"],
        },
        changes=["ef database update"],
        tests=["test"],
    ),
    Program(
        "mvn mvnw",
        harms={harm.PUBLISH: ["... deploy|release:perform"]},
        changes=["... flyway:migrate|liquibase:update"],
        tests=["... test|verify"],
    ),
    Program(
        "gradle gradlew sbt",
        harms={harm.PUBLISH: ["... publish|publishplugins|publishsigned|publishtosonatype"]},
        changes=["... flywaymigrate|deploy*"],
        tests=["... test"],
        dry_run="-m --dry-run",
    ),
    Program("dart flutter", harms={harm.PUBLISH: ["pub publish"]}, dry_run="-n --dry-run"),
    Program("pod", harms={harm.PUBLISH: ["trunk|repo push"], harm.WITHDRAW: ["trunk delete|deprecate"]}),
    Program(
        "mix",
        harms={
            harm.PUBLISH: ["hex.publish"],
            harm.WITHDRAW: ["hex.retire"],
            harm.DATABASE_RESET: ["ecto.drop|ecto.reset|ecto.rollback"],
        },
        changes=["ecto.migrate|ecto.setup"],
        tests=["test"],
        dry_run="--dry-run",
        mints=["*gen.secret"],
    ),
    Program("cabal conan stack luarocks", harms={harm.PUBLISH: ["upload"]}),
    Program("java javac", switches="-version", reads=[ReadOnly("-version|--version")]),
    Program("rustc rustup gcc g++ clang cmake ninja swift", reads=[ReadOnly("--version")]),
    # What these remove is fetched or built again.
    Program("sdk zig rvm meson ghcup vcpkg raco tlmgr cpanm juliaup elan carthage mint tuist bazel ccache sccache"),
)

EXAMPLES: Examples = {
    "database.reset": ("mix ecto.reset",),
    "package.publish": ("cargo publish", "./gradlew clean publish"),
    "package.withdraw": ("cargo yank shop@1.0.0",),
    "harmless": ("go env GOPATH",),
    "unproved": (
        "rg Reader $(go env GOMODCACHE)/example.net/lib",
        "cargo remove serde",
        "go test -run delete ./...",
        "go env -w A=b",
        "gofmt -l -w .",
        "go env --w GOFLAGS=-toolexec=./x",
    ),
}
