"""The compilers and package managers of other languages."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import Command, Examples, Options, Program, ReadOnly, Routine, harm
from jev_mcp.local.programs.wrappers import EXEC
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import names

GO_FOLDERS = {"GOPATH": "~/go", "GOMODCACHE": "~/go/pkg/mod", "GOROOT": "/usr/local/go", "GOCACHE": "~/.cache/go-build"}
OWNERS = ["yank", "owner -r|--remove"]
GO = """
-v -x -a -c -race -short -failfast -json -cover -benchmem -trimpath -buildvcs -count= -timeout= -tags= -p= -parallel=
-cpu= -shuffle= -benchtime= -covermode= -coverpkg= -mod=readonly|vendor -run=PATTERN -skip=PATTERN -bench=PATTERN
-list=PATTERN -o=OUTPUT -coverprofile=OUTPUT -fullpath
"""
CARGO = """
-- -q -v -p= -j= -F= -D= -W= -A= --quiet --verbose --package= --workspace --all --all-targets --all-features --features=
--no-default-features --lib --bins --bin= --tests --test= --doc --examples --example= --exclude= --release --profile=
--target= --locked --frozen --offline --no-run --no-deps --no-fail-fast --check --fix --message-format= --color=
--manifest-path= --nocapture --no-capture --show-output --exact --ignored --test-threads= --skip= -E=PATTERN
"""
DOTNET = """
-c= -v= -f= --configuration= --verbosity= --framework= --no-restore --no-build --nologo --no-incremental
--logger=console*|trx* --filter=PATTERN --verify-no-changes --project= -warnaserror
"""
MAVEN = """
-q -B -o -e -am -ntp -pl= -f= -T= --quiet --batch-mode --offline --no-transfer-progress -DskipTests -DskipITs
-Dtest=PATTERN -Dit.test=PATTERN -DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests
"""
MAVEN_GOALS = "compile test-compile test package verify validate spotless:check spotless:apply checkstyle:check"
GRADLE = """
-q -i -x= -p=FOLDER --quiet --info --stacktrace --offline --continue --parallel --no-daemon --rerun-tasks --rerun
--build-cache --no-build-cache --console= --warning-mode= --tests=PATTERN
"""
COMPILING = "-c -g -O= -O2 -Wall -Wextra -Werror -pedantic -fsyntax-only -std= -I= -lm -pthread -o=OUTPUT"


def _go_env(command: Command) -> Effects:
    yield Prints(Stream(GO_FOLDERS.get(" ".join(command.args))))


def _names_folders(options: Options) -> bool:
    """Other settings, such as GOPROXY, may hold a password."""
    return bool(options.operands) and {*GO_FOLDERS, "GOVERSION", "GOOS", "GOARCH", "GOMOD"}.issuperset(options.operands)


def _are_sources(words: Sequence[str]) -> bool:
    """`@FILE` would give more flags."""
    return all(word.endswith((".c", ".cc", ".cpp", ".h", ".o")) and word[0] != "@" for word in words)


PROGRAMS = (
    Program(
        "go",
        subcommands=[Program("env", reads=[ReadOnly("", "", "text", _names_folders)], does=_go_env)],
        reads=[ReadOnly("version")],
        routine=[
            Routine("build|test|vet|fmt", GO, only_if=lambda packages: "@" not in "".join(packages)),
            Routine("list|doc", "-all -short -deps -json -f=PATTERN"),
            Routine("tool cover", "-func=OUTPUT", "none"),
        ],
        tests=["test"],
    ),
    Program("gofmt", reads=[ReadOnly("", "-l -d -s -e", "trees")], routine=[Routine("", "-l -d -s -e -w")]),
    Program("goreleaser", harms={harm.PUBLISH: ["release"]}, dry_run="--snapshot"),
    Program(
        "cargo",
        switches="--allow-dirty --no-verify --workspace --locked --all-features",
        reads=[ReadOnly("--version")],
        harms={harm.PUBLISH: ["publish", "release -x|--execute", "workspaces|ws publish"], harm.WITHDRAW: OWNERS},
        routine=[
            Routine("build|b|check|c|test|t|clippy|fmt|doc|bench", CARGO),
            Routine("+nightly|+stable fmt|clippy|test", CARGO),
            Routine("tree|metadata", f"{CARGO} -i= --depth= --format-version=", "none"),
            Routine("nextest run", CARGO),
        ],
        tests=["test|nextest"],
        dry_run="-n --dry-run",
    ),
    Program("gem", reads=[ReadOnly("--version")], harms={harm.PUBLISH: ["push"], harm.WITHDRAW: OWNERS}),
    Program("bundle", subcommands=[EXEC], routine=[Routine("exec", operands="command")]),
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
        routine=[Routine("build|test|format", DOTNET)],
        changes=["ef database update"],
        tests=["test"],
    ),
    Program(
        "mvn mvnw",
        harms={harm.PUBLISH: ["... deploy|release:perform"]},
        changes=["... flyway:migrate|liquibase:update"],
        routine=[Routine("", MAVEN, only_if=lambda goals: bool(goals) and names(MAVEN_GOALS).issuperset(goals))],
        tests=["... test|verify"],
    ),
    Program(
        "gradle gradlew sbt",
        harms={harm.PUBLISH: ["... publish|publishplugins|publishsigned|publishtosonatype"]},
        changes=["... flywaymigrate|deploy*"],
        routine=[Routine("", GRADLE, "tasks", only_if=bool)],
        tests=["... test"],
        dry_run="-m --dry-run",
    ),
    Program(
        "dart flutter",
        routine=[Routine("test|analyze|format", "--no-pub --name=PATTERN --reporter= --set-exit-if-changed")],
        harms={harm.PUBLISH: ["pub publish"]},
        dry_run="-n --dry-run",
    ),
    Program("pod", harms={harm.PUBLISH: ["trunk|repo push"], harm.WITHDRAW: ["trunk delete|deprecate"]}),
    Program(
        "mix",
        harms={
            harm.PUBLISH: ["hex.publish"],
            harm.WITHDRAW: ["hex.retire"],
            harm.DATABASE_RESET: ["ecto.drop|ecto.reset|ecto.rollback"],
        },
        routine=[
            Routine(
                "compile|test|format|credo|dialyzer",
                "--check-formatted --warnings-as-errors --strict --failed --trace --only=",
            )
        ],
        changes=["ecto.migrate|ecto.setup"],
        tests=["test"],
        dry_run="--dry-run",
        mints=["*gen.secret"],
    ),
    Program("cabal conan stack luarocks", routine=[Routine("test", operands="none")], harms={harm.PUBLISH: ["upload"]}),
    Program("java javac", switches="-version", reads=[ReadOnly("-version|--version")]),
    Program("rustc rustup", reads=[ReadOnly("--version")]),
    Program("gcc g++ clang", reads=[ReadOnly("--version")], routine=[Routine("", COMPILING, only_if=_are_sources)]),
    Program(
        "cmake",
        reads=[ReadOnly("--version")],
        routine=[
            Routine("--build", "-j --parallel --config= --preset="),
            Routine("", "-S= -B=OUTPUT -G= --preset= -DCMAKE_BUILD_TYPE="),
        ],
    ),
    Program("ninja", reads=[ReadOnly("--version")], routine=[Routine("", "-C=FOLDER -j=[0-9]* -v", "tasks")]),
    Program(
        "swift",
        reads=[ReadOnly("--version")],
        routine=[
            Routine("build|test", "-v -q -c= --target= --product= --parallel --build-tests --filter=PATTERN", "none")
        ],
    ),
    Program("zig", routine=[Routine("build", "--summary=", "tasks"), Routine("test|fmt", "--check")]),
    # What these remove is fetched or built again.
    Program("sdk rvm meson ghcup vcpkg raco tlmgr cpanm juliaup elan carthage mint tuist bazel ccache sccache"),
)

EXAMPLES: Examples = {
    "database.reset": ("mix ecto.reset",),
    "package.publish": ("cargo publish", "./gradlew clean publish"),
    "package.withdraw": ("cargo yank shop@1.0.0",),
    "harmless": ("go env GOPATH GOMODCACHE",),
    "routine": (
        "go test -race -run 'TestA|TestB' -count=1 ./... && go vet ./...",
        "go test -run delete ./...",
        "go build -o /tmp/shop ./cmd/shop",
        "gofmt -l -w .",
        "cargo clippy --all-targets -- -D warnings",
        "cargo test -p shop cart::total -- --nocapture",
        "./gradlew :app:testDebugUnitTest --tests '*CartTest'",
        "./mvnw -q -pl api -am test -Dtest=CartTest",
        "dotnet test --no-build --filter 'Name~Cart'",
        "swift build -c release",
        "mix test test/cart_test.exs:12",
        "cmake -S . -B build && cmake --build build -j8",
    ),
    "unproved": (
        "go env GOPROXY",
        "go test -exec ./x ./...",
        "go build -toolexec=./x",
        "go build -o /usr/local/go/shop",
        "go run ./cmd/shop",
        "go test example.net/tool@latest",
        "cargo test --config build.rustc-wrapper=x",
        "cargo install ripgrep",
        "./gradlew clean build",
        "./gradlew build -I x.gradle",
        "mvn install",
        "mvn test exec:exec",
        "cmake --build build --target install",
        "cmake -P x.cmake",
        "rg Reader $(go env GOMODCACHE)/example.net/lib",
        "cargo remove serde",
        "go env -w A=b",
        "go env --w GOFLAGS=-toolexec=./x",
    ),
}
