"""The one table of what lives where, for Linux, macOS and Windows.

A place is written in lower case: as a path from the root or `~`, or as trailing names that count anywhere. A name may
hold `*`, which also stands for a space.
"""

from typing import Literal

PathClass = Literal[
    "credential", "no-credential", "may-hold-credential", "access",
    "guard", "host", "start-up", "git-hook", "git", "history", "system",
    "no-system", "vital", "essential", "disk", "sink", "installed", "temporary", "cache", "derived",
    "derived-in-project", "database", "document", "private", "request-body", "source", "library", "personal",
]  # fmt: skip

PLACES: dict[PathClass, str] = {
    # Files and folders that hold credentials, and the exceptions among them.
    "credential": """
    .env .env.* *.env .envrc .dev.vars .netrc _netrc .pgpass .my.cnf .mylogin.cnf .git-credentials .pypirc ~/.npmrc
    .htpasswd .vault-token .vault_pass* .s3cfg .boto .authinfo .dockercfg .terraformrc *.tfstate *.tfstate.backup
    .ssh id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.p8
    .aws .azure .gnupg .kube/config kubeconfig *.kubeconfig .docker/config.json .config/gcloud .oci .password-store
    ~/.kube .config/gh .config/hub .config/glab-cli .config/doctl .config/op .config/rclone .config/sops
    .cargo/credentials* .gem/credentials .m2/settings.xml ~/.gradle/gradle.properties .terraform.d/credentials*
    .huggingface/token .cache/huggingface/token .fly/config.yml .pulumi/credentials.json .composer/auth.json
    .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json jev-mcp/keys.toml .local/share/keyrings
    credentials.json credentials.yml credentials.yaml credentials.csv client_secret*.json service-account*.json
    service_account*.json serviceaccount*.json secrets.json secrets.yml secrets.yaml secrets.toml .secrets wallet.dat
    *service-account.json *service_account.json *serviceaccount.json *serviceaccountkey.json *-adminsdk-*.json
    library/keychains logins.json key4.db cookies.sqlite default/cookies default/login*data
    /etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/kubernetes/admin.conf
    /proc/*/environ /run/secrets /var/run/secrets /windows/system32/config/sam""",
    "no-credential": """
    *.example *.sample *.template *.tpl *.tmpl *.dist *.defaults *.schema *.pub *.md *.ts *.js *.py *.go *.rs
    .env.example* .env.sample* .env.template* example.env sample.env template.env process.env meta.env
    .ssh/known_hosts* .ssh/config .ssh/authorized_keys* .aws/config .config/gh/config.yml pyvenv.cfg activate
    cert*.pem *cert.pem *chain.pem ca.pem ca-*.pem *bundle.pem pub*.pem *public.pem *pub.pem public.key *pub.key""",
    # To read one of these is no finding, but neither is it proved harmless.
    "may-hold-credential": """
    .npmrc .yarnrc* .git/config .mcp.json mcp*.json .claude.json *.tfvars .*_history *.local.* local.settings.json
    .config .local secrets .secret* *.secret *.token *.cred* krb5cc* x509up* ssl/private""",
    # What decides who can log in where.
    "access": """
    .ssh .aws .azure .gnupg .kube/config .docker/config.json .config/gcloud .config/gh .netrc .git-credentials
    ~/.npmrc ~/.pypirc ~/.pgpass ~/.password-store library/keychains""",
    # What controls this guard, and the folders that hold a host's part of that.
    "guard": """
    .jev-mcp.toml .jev-mcp .config/jev-mcp .local/state/jev-mcp application*support/jev-mcp appdata/*/jev-mcp
    jev-mcp/config.toml jev-mcp/keys.toml jev-mcp/policies
    .claude/settings*.json .claude/hooks managed-settings.json .codex/hooks.json .codex/config.toml .cursor/hooks.json
    .gemini/settings.json .github/hooks .github/copilot/settings*.json .copilot/hooks .copilot/settings.json
    .copilot/config.json hooks/jev-mcp-copilot.json .windsurf/hooks.json .devin/hooks.json windsurf/hooks.json
    .codeium/hooks.json plugins/jev-mcp.js .opencode/plugin .opencode/plugins .config/opencode/plugin
    .config/opencode/plugins claude_desktop_config.json zed/settings.json""",
    "host": """
    .claude .codex .cursor .gemini .copilot .github/copilot .windsurf .codeium .codeium/windsurf .opencode
    .config/opencode ~/.config""",
    # What runs unasked, and what records the past.
    "start-up": """
    ~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile
    ~/.zlogin ~/.cshrc ~/.tcshrc ~/.kshrc ~/.xprofile ~/.xinitrc ~/.config/fish ~/.config/autostart ~/.config/systemd
    ~/.config/environment.d ~/.pam_environment ~/library/launchagents ~/.gitconfig ~/.config/git/config
    *powershell_profile.ps1 *powershell/profile.ps1 programs/startup""",
    "git-hook": ".git/hooks .git/config .husky .githooks",
    "git": ".git",
    "history": "~/.*_history ~/.history ~/.histfile",
    # The system's own, the exceptions, and the parts of it that must not go.
    "system": """
    /bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /nix /proc /run /sbin /snap /sys /usr /var /system /library
    /applications /windows /program*files /program*files*(x86) /programdata""",
    "no-system": "/usr/src /var/www /run/user /dev/fd",
    "vital": """
    / ~ /home /users /opt /srv /mnt /media /volumes /private /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local
    /usr/share /usr/include /var/lib /boot/efi /boot/grub /lib/modules /windows/system32 /system/library""",
    "essential": "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /boot/vmlinuz* /proc/sysrq-trigger",
    "disk": """
    /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-* /dev/mapper
    /dev/loop* /dev/mem /dev/kmem /dev/port /dev/ada* /dev/da* /dev/nbd* /dev/vg* /dev/root /physicaldrive*""",
    # Devices that keep nothing of what is written to them.
    "sink": "/dev/null /dev/zero /dev/stdout /dev/stderr /dev/stdin /dev/tty /dev/fd /dev/pts",
    # Installed tools are trusted, so the scripts here are not looked through.
    "installed": """
    /bin /sbin /usr/bin /usr/sbin /usr/lib /usr/libexec /usr/share /usr/local/bin /usr/local/opt /opt/homebrew /nix
    /etc/profile* /etc/bash* ~/.nvm ~/.rvm ~/.asdf ~/.sdkman ~/.pyenv ~/.rbenv ~/.gvm ~/.oh-my-zsh etc/profile.d""",
    # What can be made again. The last are plain words, which name build output only in a project.
    "temporary": "/tmp /var/tmp /var/folders /dev/shm /windows/temp ~/appdata/local/temp",
    "cache": """
    ~/.cache ~/library/caches ~/.npm ~/.pnpm-store ~/.yarn/cache ~/.bun/install/cache ~/.gradle/caches ~/.m2/repository
    ~/.cargo/registry ~/go/pkg/mod /var/cache/*/* /var/lib/apt/lists xcode/deriveddata""",
    "derived": """
    node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv
    *.egg-info .eggs htmlcov .coverage .nyc_output .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo
    .turbo .vite .parcel-cache .sass-cache .eslintcache .cache .gradle .dart_tool .build _build _site deriveddata
    cmake-build-* cmakefiles .zig-cache zig-out .stack-work .terraform .wrangler .vercel .serverless cdk.out .benchmarks
    .ipynb_checkpoints storybook-static playwright-report test-results test-output test-reports blob-report lcov-report
    .pnpm-store .nx .swc .vs .cxx .kotlin .bloop .metals .elixir_ls .pytype .pyre .jekyll-cache .aws-sam
    elm-stuff bazel-out bazel-bin bazel-testlogs *.dsym .coverage.* *.aux *.toc *.bbl *.blg *.fls *.fdb_latexmk
    *.gcda *.gcno *.beam *.hi *.rlib *.pid
    *.pyc *.pyo *.o *.class *.tsbuildinfo *.tmp *.swp *.orig *.rej *.bak .ds_store thumbs.db *.prof""",
    "derived-in-project": """
    build builds dist dist-* out target obj coverage coverage.* cache tmp temp .tmp tmp-* tmp_* pods vendor
    *.log *.out *.so""",
    # Kinds of file. A document's name is no folder's, whatever flags `rm` is given.
    "database": "*.db *.sqlite *.sqlite3 *.rdb",
    "document": "*.txt *.md *.json *.lock *.lockb *-lock.yaml *.zip *.tgz *.gz *.html *.csv *.png",
    # What is not sent anywhere as a matter of routine, and what is.
    "private": """
    /etc /var/lib /var/log ~/documents ~/desktop ~/library ~/.config ~/.*_history .git *.sql *.sql.gz *.dump *.db
    *.sqlite *.sqlite3""",
    "request-body": "payload* body* request* query* data.json event.json *.graphql",
    # Known to hold no credential: source files, and the folders of published code.
    "source": """
    *.py *.pyi *.js *.mjs *.cjs *.jsx *.ts *.tsx *.mts *.vue *.svelte *.astro *.go *.rs *.c *.h *.cc *.cpp *.hpp *.cs
    *.java *.kt *.scala *.swift *.rb *.ex *.exs *.lua *.zig *.dart *.css *.scss *.html *.md *.mdx *.rst *.pub go.mod
    *.example package.json tsconfig*.json readme* license*""",
    "library": """
    node_modules site-packages dist-packages ~/go/pkg/mod ~/.cargo/registry ~/.rustup /usr/include /usr/share /usr/lib
    /usr/local/go /usr/local/include /usr/local/lib /etc/os-release /etc/hosts /dev/null /proc/cpuinfo /proc/meminfo
    /proc/version /proc/loadavg /proc/uptime""",
    # Where programs keep a user's settings and logins, so that none of it is a project.
    "personal": "~/.* ~/library ~/appdata ~/snap ~/application*data ~/local*settings",
}
# Build output only when deleted together with its neighbour, as in .NET and Elixir.
DERIVED_BESIDE = {"bin": "obj", "deps": "_build"}
# The names that a glob is tried against, to see whether it could find a credential.
CREDENTIAL_SAMPLES = """
    .env .env.local .env.production prod.env .envrc .netrc .npmrc .pgpass .pypirc .git-credentials .ssh .aws .gnupg
    .kube .docker id_rsa id_ed25519 server.key key.pem credentials credentials.json secrets.yml secrets.yaml shadow
    environ keys.toml
"""
