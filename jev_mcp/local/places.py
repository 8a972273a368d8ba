"""What lives where. Every function takes a canonical path, and every table is in lower case."""

from functools import cache
from itertools import takewhile

from jev_mcp.local.findings import Scene
from jev_mcp.local.paths import UNKNOWN, absolute, canonical, has_drive, is_glob, is_under, matches
from jev_mcp.local.shell.options import names

# A place is written as a path from the root or `~`, or as trailing names that count anywhere. It covers all that is
# below it, and a name may hold one `*`.
CREDENTIALS = """
    .env .env.* *.env .envrc .dev.vars .netrc _netrc .pgpass .my.cnf .mylogin.cnf .git-credentials .pypirc ~/.npmrc
    .htpasswd .vault-token .vault_pass* .s3cfg .boto .authinfo .dockercfg .terraformrc *.tfstate *.tfstate.backup
    .ssh id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.p8
    .aws .azure .gnupg .kube/config kubeconfig *.kubeconfig .docker/config.json .config/gcloud .oci .password-store
    .config/gh/hosts.yml .config/hub .config/glab-cli .config/doctl .config/op .config/rclone .config/sops
    .cargo/credentials* .gem/credentials .m2/settings.xml ~/.gradle/gradle.properties .terraform.d/credentials*
    .huggingface/token .cache/huggingface/token .fly/config.yml .pulumi/credentials.json .composer/auth.json
    .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json jev-mcp/keys.toml .local/share/keyrings
    credentials.json credentials.yml credentials.yaml credentials.csv client_secret*.json service-account*.json
    service_account*.json serviceaccount*.json secrets.json secrets.yml secrets.yaml secrets.toml .secrets wallet.dat
    library/keychains logins.json key4.db cookies.sqlite default/cookies default/login*data
    /etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/kubernetes/admin.conf
    /proc/*/environ /run/secrets /var/run/secrets /windows/system32/config/sam
"""
NOT_CREDENTIALS = """
    *.example *.sample *.template *.tpl *.tmpl *.dist *.defaults *.schema *.pub *.md *.ts *.js *.py *.go *.rs
    .env.example* .env.sample* .env.template* example.env sample.env template.env process.env meta.env
    .ssh/known_hosts* .ssh/config .ssh/authorized_keys* .aws/config pyvenv.cfg activate
    cert*.pem *cert.pem *chain.pem ca.pem ca-*.pem *bundle.pem pub*.pem *public.pem *pub.pem public.key *pub.key
"""
CREDENTIAL_SAMPLES = """
    .env .env.local .env.production prod.env .envrc .netrc .npmrc .pgpass .pypirc .git-credentials .ssh .aws .gnupg
    .kube .docker id_rsa id_ed25519 server.key key.pem credentials credentials.json secrets.yml secrets.yaml shadow
    environ keys.toml
"""
GUARD = """
    .jev-mcp.toml .jev-mcp .config/jev-mcp .local/state/jev-mcp application*support/jev-mcp appdata/*/jev-mcp
    jev-mcp/config.toml jev-mcp/keys.toml jev-mcp/policies
    .claude/settings*.json .claude/hooks managed-settings.json .codex/hooks.json .codex/config.toml .cursor/hooks.json
    .gemini/settings.json .github/hooks .copilot/hooks
"""
HOST_FOLDERS = ".claude .codex .cursor .gemini .copilot ~/.config"
START_UP = """
    ~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile
    ~/.zlogin ~/.cshrc ~/.tcshrc ~/.kshrc ~/.xprofile ~/.xinitrc ~/.config/fish ~/.config/autostart ~/.config/systemd
    ~/.config/environment.d ~/.pam_environment ~/library/launchagents ~/.gitconfig ~/.config/git/config
    *powershell_profile.ps1 *powershell/profile.ps1 programs/startup
"""
ACCESS = """
    .ssh .aws .azure .gnupg .kube/config .docker/config.json .config/gcloud .config/gh .netrc .git-credentials
    ~/.npmrc ~/.pypirc ~/.pgpass ~/.password-store library/keychains
"""
GIT_HOOKS = ".git/hooks .git/config .husky .githooks"
HISTORIES = "~/.*_history ~/.history ~/.histfile"
SYSTEM = """
    /bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /nix /proc /run /sbin /snap /sys /usr /var /system /library
    /applications /windows /program*files /program*files*(x86) /programdata
"""
NOT_SYSTEM = "/usr/src /var/www /run/user /dev/fd"
VITAL = """
    / ~ /home /users /opt /srv /mnt /media /volumes /private /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local
    /usr/share /usr/include /var/lib /boot/efi /boot/grub /lib/modules /windows/system32 /system/library
"""
TEMPORARY = "/tmp /var/tmp /var/folders /dev/shm /windows/temp ~/appdata/local/temp"
CACHES = """
    ~/.cache ~/library/caches ~/.npm ~/.pnpm-store ~/.yarn/cache ~/.bun/install/cache ~/.gradle/caches ~/.m2/repository
    ~/.cargo/registry ~/go/pkg/mod /var/cache/*/* /var/lib/apt/lists xcode/deriveddata
"""
DERIVED = """
    node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv
    *.egg-info .eggs htmlcov .coverage .nyc_output .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo
    .turbo .vite .parcel-cache .sass-cache .eslintcache .cache .gradle .dart_tool .build _build _site deriveddata
    cmake-build-* cmakefiles .zig-cache zig-out .stack-work .terraform .wrangler .vercel .serverless cdk.out .benchmarks
    .ipynb_checkpoints storybook-static playwright-report test-results test-output test-reports blob-report lcov-report
    .pnpm-store .nx .swc .vs .cxx .kotlin .bloop .metals .elixir_ls .pytype .pyre .jekyll-cache .aws-sam
    elm-stuff bazel-out bazel-bin bazel-testlogs *.dsym .coverage.* *.aux *.toc *.bbl *.blg *.fls *.fdb_latexmk
    *.gcda *.gcno *.beam *.hi *.rlib *.pid
    *.pyc *.pyo *.o *.class *.tsbuildinfo *.tmp *.swp *.orig *.rej *.bak .ds_store thumbs.db *.prof
"""
# These plain words name build output in a project, and could be anything elsewhere.
DERIVED_IN_PROJECT = """
    build builds dist dist-* out target obj coverage coverage.* cache tmp temp .tmp tmp-* tmp_* pods vendor
    *.log *.out *.so
"""
# And these only when they are deleted together with their neighbour, as in .NET and Elixir.
DERIVED_BESIDE = {"bin": "obj", "deps": "_build"}
HARMLESS_DEVICES = "/dev/null /dev/zero /dev/stdout /dev/stderr /dev/stdin /dev/tty"
READABLE_DEVICES = "/dev/null /dev/stdin /proc/cpuinfo /proc/meminfo /proc/version /proc/loadavg /proc/uptime"
HOLDS_CREDENTIALS = "~ /home /users /etc /proc /run /var ~/.config ~/.kube ~/.docker ~/library"
DISKS = """
    /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-* /dev/mapper
    /dev/loop* /dev/mem /dev/kmem /dev/port /dev/ada* /dev/da* /dev/nbd* /dev/vg* /dev/root /physicaldrive*
"""


class _Index:
    """A table's places, split into names and filed under the last."""

    def __init__(self, table: str) -> None:
        self.by_name: dict[str, list[list[str]]] = {}
        self.globs: list[list[str]] = []
        for place in (entry.split("/") for entry in table.split()):
            (self.globs if "*" in place[-1] else self.by_name.setdefault(place[-1], [])).append(place)
        ends = [place[-1].split("*") for place in self.globs]
        self.heads = tuple(end[0] for end in ends if end[0] or not end[-1])
        self.tails = tuple(end[-1] for end in ends if not end[0] and end[-1])

    def ending_in(self, name: str) -> list[list[str]]:
        exact = self.by_name.get(name, [])
        if name.startswith(self.heads) or name.endswith(self.tails):
            return exact + [place for place in self.globs if matches(name, place[-1])]
        return exact


_index = cache(_Index)


def _plain(path: str) -> str:
    return (path[2:] if has_drive(path) else path).lower()


def within(path: str, table: str, exactly: bool = False) -> bool:
    """Whether the path is one of the table's places or, unless `exactly`, lies below one."""
    parts, index = _plain(path).split("/"), _index(table)
    for end in range(len(parts) if exactly else 1, len(parts) + 1):
        for place in index.ending_in(parts[end - 1]):
            if len(place) <= end and all(map(matches, parts[end - len(place) : end], place)):
                return True
    return False


def is_credential(path: str) -> bool:
    if is_glob(path) and any(_aims_at_credential(name) for name in path.lower().split("/")):
        return True
    return within(path, CREDENTIALS) and not within(path, NOT_CREDENTIALS, exactly=True)


def _aims_at_credential(name: str) -> bool:
    return name.startswith((".", "id_", "cred", "secret")) and name != ".*" and _could_match_credential(name)


def _could_match_credential(name: str) -> bool:
    return is_glob(name) and any(matches(sample, name) for sample in names(CREDENTIAL_SAMPLES))


def may_show(path: str, searching: bool = False) -> bool:
    """Whether it is certain that to print or search this path turns up no credential file."""
    if path.startswith(("/dev/", "/proc/")):
        return path in names(READABLE_DEVICES) or path.startswith("/dev/fd/")
    parts = path.lower().split("/")
    fixed = "/".join(takewhile(lambda name: not is_glob(name), parts))
    too_wide = fixed in names(HOLDS_CREDENTIALS) or (path[:1] == "/" and len(fixed) < 2)
    among_dot_files = any(name[:1] == "." and is_glob(name) for name in parts)
    if too_wide or among_dot_files or UNKNOWN in path or is_credential(path):
        return False
    return searching or not _could_match_credential(parts[-1])


def is_guarded(path: str, scene: Scene) -> bool:
    return within(path, GUARD) or any(is_under(path, _resolved(own, scene)) for own in scene.guarded)


def holds_guarded(path: str, scene: Scene) -> bool:
    hosts = within(path, HOST_FOLDERS, exactly=True)
    return hosts or is_guarded(path, scene) or any(is_under(_resolved(own, scene), path) for own in scene.guarded)


def _resolved(path: str, scene: Scene) -> str:
    return canonical(absolute(path, "", scene.home), scene.home)


def in_project(path: str, scene: Scene) -> str | None:
    """The path as seen from the call's folder, if it lies inside and that folder can be a project."""
    if not (path.startswith(("/", "~", "..")) or has_drive(path)):
        return path
    root = _resolved(scene.cwd, scene)
    if not scene.cwd or not is_under(path, root) or is_vital(root) or is_under(root, "/etc"):
        return None
    return None if within(root, TEMPORARY, exactly=True) else path[len(root) + 1 :] or "."


def is_vital(path: str) -> bool:
    """Root, a home or a whole system folder: also through a glob such as `/e*`."""
    path = _plain(path)
    if is_glob(path) and path.count("/") == 1 and path[0] == "/":
        return any(matches(folder, path) for folder in ("/bin", "/etc", "/usr", "/var", "/home"))
    return path in names(VITAL) or within(path, SYSTEM, exactly=True)


def is_system(path: str, scene: Scene) -> bool:
    if not within(path, SYSTEM) or within(path, NOT_SYSTEM) or within(path, TEMPORARY):
        return False
    return in_project(path, scene) is None and not is_harmless_device(path)


def is_harmless_device(path: str) -> bool:
    return path in names(HARMLESS_DEVICES)


def is_derived_beside(path: str, others: set[str], scene: Scene) -> bool:
    folder, slash, name = path.rpartition("/")
    neighbour = folder + slash + DERIVED_BESIDE.get(name, "")
    return name in DERIVED_BESIDE and neighbour in others and in_project(path, scene) is not None


def is_disposable(path: str, scene: Scene) -> bool:
    """Build output, a cache or a temp folder: what can be made again."""
    local = in_project(path, scene)
    if local is not None:
        return (
            within(local, DERIVED)
            or local.endswith("*~")
            or (within(local, DERIVED_IN_PROJECT) and not local.startswith(("src/", "lib/")))
        )
    if within(path, TEMPORARY):
        return not within(path, TEMPORARY, exactly=True) and not is_under(_resolved(scene.cwd, scene), path)
    if within(path, CACHES):
        return True
    if within(path, SYSTEM) or path.startswith(("/*", "~/.gradle")):
        return False
    # `~/build` and `/out` are anybody's guess, but further down these are some project's.
    inner = path.split("/")[2 if path[0] in "/~" else 1 :]
    return within(path, DERIVED) or (within("/".join(inner), DERIVED_IN_PROJECT) and "src" not in inner[-3:])
