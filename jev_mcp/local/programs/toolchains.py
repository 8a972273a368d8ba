"""The compilers and package managers of other languages."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import Command, Examples, Options, Program, ReadOnly, Routine, harm
from jev_mcp.local.programs.manifests import CODE_DOES_MORE, unread_if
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
-q -B -o -e -am -ntp -pl= -T= --quiet --batch-mode --offline --no-transfer-progress -DskipTests -DskipITs
-Dtest=PATTERN -Dit.test=PATTERN -DfailIfNoTests -Dsurefire.failIfNoSpecifiedTests
"""
MAVEN_GOALS = "compile test-compile test package verify validate spotless:check spotless:apply checkstyle:check"
GRADLE = """
-q -i -x= -p=FOLDER --quiet --info --stacktrace --offline --continue --parallel --no-daemon --rerun-tasks --rerun
--build-cache --no-build-cache --console= --warning-mode= --tests=PATTERN
"""
COMPILING = "-c -g -O= -O2 -Wall -Wextra -Werror -pedantic -fsyntax-only -std= -I= -lm -pthread -o=OUTPUT"
# A build file is a program, which is not followed. These are the signs that it starts others, deletes or ships.
MAVEN_FILES = unread_if(
    "pom.xml",
    r"<executable>|(?:exec|antrun|groovy|gmaven|sql|wagon|scm)[\w-]{0,20}-plugin"
    r"|<goal>(?:deploy|publish|push|upload|release|migrate|update|clean|drop|build<|docker)",
    modules=r"<module>([^<]++)<",
)
GRADLE_FILES = unread_if(
    "settings.gradle settings.gradle.kts build.gradle build.gradle.kts build.sbt",
    r"\b(?:[eE]xec|JavaExec|commandLine|execute|ProcessBuilder|[dD]elete\w*|addCommandAlias|sys\.process)\b|apply\W+from"
    r"|(?:dependsOn|finalizedBy).{0,200}?(?i:publish|deploy|upload|push|release\b|flyway|migrat|jib|docker|clean)",
    modules=r"""(?:\binclude[ (]\s*+|["'],\s*+)["']:?([\w:-]++)(?=["'])""",  # include(":app", ":lib")
    folder_flag="-p",
)
CARGO_FILES = unread_if(
    ".cargo/config.toml .cargo/config build.rs", CODE_DOES_MORE + r"| (?m:^)(?:runner|rustc|rustc-[\w-]*+|[bct])[ ]*+="
)
CMAKE_FILES = unread_if(
    "CMakeLists.txt",
    r"(?i)add_custom_(?:command|target)|execute_process|REMOVE_RECURSE|\bUPLOAD\b",
    modules=r"(?i)add_subdirectory *+\( *+([^\s)]++)",
    folder_flag="-S",
)
MIX_FILES = unread_if("mix.exs", r"""System\.cmd|\b(?:compile|test|format|credo|dialyzer): *+[\["&]""")  # an alias


def _go_env(command: Command) -> Effects:
    yield Prints(Stream(GO_FOLDERS.get(" ".join(command.args))))


def _msbuild_files(command: Command) -> Effects:
    """A folder cannot be listed, so a project's file is found only if it is given, or named after its folder."""
    given = [word for word in command.options.operands if word.endswith("proj")]
    files = ["Directory.Build.props", "Directory.Build.targets", command.cwd.rpartition("/")[2] + ".csproj", *given]
    return unread_if(" ".join(files), r"<(?:Exec|RemoveDir|Delete|P\w+BuildEvent|DeployOnBuild)\b")(command)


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
        does=CARGO_FILES,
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
        does=_msbuild_files,
        tests=["test"],
    ),
    Program(
        "mvn mvnw",
        harms={harm.PUBLISH: ["... deploy|release:perform"]},
        changes=["... flyway:migrate|liquibase:update"],
        routine=[Routine("", MAVEN, only_if=lambda goals: bool(goals) and names(MAVEN_GOALS).issuperset(goals))],
        tests=["... test|verify"],
        does=MAVEN_FILES,
    ),
    Program(
        "gradle gradlew sbt",
        values="-p",
        harms={harm.PUBLISH: ["... publish|publishplugins|publishsigned|publishtosonatype"]},
        changes=["... flywaymigrate|deploy*"],
        routine=[Routine("", GRADLE, "tasks", only_if=bool)],
        tests=["... test"],
        does=GRADLE_FILES,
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
        does=MIX_FILES,
    ),
    Program("cabal conan stack luarocks", routine=[Routine("test", operands="none")], harms={harm.PUBLISH: ["upload"]}),
    Program("java javac", switches="-version", reads=[ReadOnly("-version|--version")]),
    Program("rustc rustup", reads=[ReadOnly("--version")]),
    Program("gcc g++ clang", reads=[ReadOnly("--version")], routine=[Routine("", COMPILING, only_if=_are_sources)]),
    Program(
        "cmake",
        values="-S",
        reads=[ReadOnly("--version")],
        routine=[
            Routine("--build", "-j --parallel --config= --preset="),
            Routine("", "-S= -B=OUTPUT -G= --preset= -DCMAKE_BUILD_TYPE="),
        ],
        does=CMAKE_FILES,
    ),
    Program("ninja", reads=[ReadOnly("--version")]),
    Program(
        "swift",
        reads=[ReadOnly("--version")],
        routine=[
            Routine("build|test", "-v -q -c= --target= --product= --parallel --build-tests --filter=PATTERN", "none")
        ],
    ),
    Program(
        "zig",
        routine=[Routine("build", "--summary=", "tasks"), Routine("test|fmt", "--check")],
        does=unread_if("build.zig", r"addSystemCommand|addRemoveDirTree|process\.Child"),
    ),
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
