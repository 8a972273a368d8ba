"""The test runners, linters and formatters of other languages, and of shell scripts and settings."""

from jev_mcp.local.notation import Examples, Routine
from jev_mcp.local.programs.everyday import LINTING, TESTING, tool

GOLANGCI = f"{LINTING} -c= -E= --timeout= --new --new-from-rev= --enable= --enable-only= --disable= --build-tags="
RSPEC = f"{TESTING} -f= -fd -e=PATTERN --example=PATTERN --format= --tag= --seed= --order= --only-failures --backtrace"
PHPUNIT = f"{TESTING} -c= --testsuite= --group= --testdox --stop-on-failure --parallel --compact --colors"
PHP_LINT = f"{LINTING} -c= --level= --memory-limit= --no-progress --error-format= --standard= --dry-run --test --dirty"
XCODEBUILD = """
-quiet -scheme= -project= -workspace= -target= -configuration= -sdk= -destination=PATTERN -derivedDataPath=OUTPUT
"""
PROGRAMS = (
    tool("golangci-lint", Routine("run|fmt", GOLANGCI)),
    tool("goimports gofumpt staticcheck", Routine("", "-l -w -d -local=")),
    tool("rustfmt", Routine("", "--check --edition=")),
    tool("rspec", Routine("", RSPEC)),
    tool("rubocop standardrb", Routine("", f"{LINTING} -a -A -f= --autocorrect --autocorrect-all --only= --parallel")),
    tool("phpunit pest", Routine("", PHPUNIT)),
    tool("phpstan", Routine("analyse|analyze", PHP_LINT)),
    tool("php-cs-fixer", Routine("fix|check", PHP_LINT)),
    tool("pint phpcs phpcbf psalm", Routine("", PHP_LINT)),
    tool("xcodebuild", Routine("", XCODEBUILD, "tasks")),
    tool("swiftlint swiftformat ktlint", Routine("", f"{LINTING} -F --lint")),
    tool("ctest", Routine("", "-j= -R=PATTERN -C= -V -Q --test-dir= --output-on-failure --preset=", "none")),
    tool("clang-format", Routine("", "-i -n --dry-run --Werror --style=")),
    tool("shellcheck", Routine("", "-x -e= -s= -S= -f= --severity= --shell=")),
    tool("shfmt", Routine("", "-l -w -d -s -ci -i=")),
    tool("actionlint yamllint hadolint codespell typos stylua", Routine("", "-c= --strict --check")),
    tool("mkdocs", Routine("build", "-q --strict", "none")),
)

EXAMPLES: Examples = {
    "routine": (
        "golangci-lint run --timeout=5m ./...",
        "bundle exec rspec spec/cart_spec.rb:12 --format documentation",
        "vendor/bin/phpunit --filter CartTest",
        "xcodebuild -scheme Shop -destination 'platform=iOS Simulator,name=iPhone 16' build",
        "shellcheck scripts/*.sh",
    ),
    "unproved": ("golangci-lint cache clean", "xcodebuild clean build", "ctest -D Nightly", "mkdocs gh-deploy"),
}
