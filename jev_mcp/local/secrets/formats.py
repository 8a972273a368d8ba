"""Vendors' token formats. A token that no row lists is still found by its shape: see `prefixed.py`.

The first row that matches wins. Lengths are loose where the prefix is distinctive, since vendors change them and
output is often cut short.
"""

from typing import NamedTuple


class Format(NamedTuple):
    kind: str  # the name in its placeholder
    about: str
    prefixes: str  # two characters or more each
    rest: str  # a pattern for what follows a prefix
    example: str  # of what follows; the tests try it with each prefix (see `shapes.py` for the notation)


_DIGIT = "[A-Za-z0-9+/]"
_LAST_LINE = rf"(?![a-z/]+\s){_DIGIT}++(?==|\r?\n|\Z)"  # short, but no word or path
_BASE64_LINES = rf"{_DIGIT}{{24,}}+(?:\r?\n *(?:{_DIGIT}{{60,}}+|{_LAST_LINE}))*+=*"

FORMATS = (
    # Models
    Format("typesafe-key", "TypeSafe's API", "apikey_", r"[\w-]{20,}+", "{a26}"),
    Format("vercel-token", "Vercel", "vck_ vcp_ vci_ vca_ vcr_ vercel_blob_rw_", r"[\w-]{20,}+", "{a26}"),
    Format("openrouter-key", "OpenRouter", "sk-or-", r"[\w-]{20,}+", "{a26}"),
    Format("anthropic-key", "Anthropic", "sk-ant-", r"[\w-]{20,}+", "{a26}"),
    Format("openai-key", "OpenAI", "sk-proj- sk-svcacct- sk-admin- sk-None-", r"[\w-]{20,}+", "{a26}"),
    Format("langfuse-key", "Langfuse", "sk-lf-", r"[\w-]{20,}+", "{a26}"),
    Format(
        "api-key",
        "OpenAI's older keys, and its many imitators",
        "sk-",
        r"(?:[a-z0-9]{1,8}-){0,2}[A-Za-z0-9_]{20}[\w-]*+",
        "{a48}",
    ),
    Format("huggingface-token", "Hugging Face", "hf_ api_org_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("groq-key", "Groq", "gsk_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("xai-key", "xAI", "xai-", r"[A-Za-z0-9_]{40,}+", "{a46}"),
    Format("perplexity-key", "Perplexity", "pplx-", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("replicate-token", "Replicate", "r8_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("fireworks-key", "Fireworks", "fw_", r"[A-Za-z0-9]{22,}+", "{a28}"),
    Format("together-key", "Together AI", "tgp_v1_", r"[\w-]{30,}+", "{a36}"),
    Format("cerebras-key", "Cerebras", "csk-", r"[a-z0-9]{40,}+", "{l46}"),
    Format("nvidia-key", "NVIDIA's model API", "nvapi-", r"[\w-]{40,}+", "{a46}"),
    Format("langsmith-key", "LangSmith", "lsv2_pt_ lsv2_sk_", r"\w{30,}+", "{a36}"),
    Format("pinecone-key", "Pinecone", "pcsk_", r"\w{30,}+", "{a36}"),
    Format("tavily-key", "Tavily", "tvly-", r"[\w-]{24,}+", "{a30}"),
    Format("firecrawl-key", "Firecrawl", "fc-", r"[0-9a-f]{32}", "{h32}"),
    Format("jina-key", "Jina AI", "jina_", r"[\w-]{40,}+", "{a46}"),
    Format("wandb-key", "Weights & Biases", "wandb_v1_", r"\w{30,}+", "{a36}"),
    Format("bedrock-key", "Amazon Bedrock", "ABSK bedrock-api-key-", r"[A-Za-z0-9+/]{80,}+=*", "{a86}"),
    # Forges, CI and registries
    Format(
        "github-token",
        "GitHub's classic, OAuth and app tokens",
        "ghp_ gho_ ghu_ ghs_ ghr_",
        r"[A-Za-z0-9]{20,}+|\d+_eyJ[\w.-]{30,}+",
        "{a36}",
    ),
    Format("github-token", "GitHub's fine-grained tokens", "github_pat_", r"\w{30,}+", "{a36}"),
    Format(
        "gitlab-token",
        "GitLab's access, deploy, runner and job tokens",
        "glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glimt- glagent-",
        r"[\w-]{18,}+(?:\.\w++)*+",
        "{a24}",
    ),
    Format("gitlab-token", "Registering a GitLab runner", "GR1348941", r"[\w-]{20,}+", "{a26}"),
    Format("atlassian-token", "Jira, Confluence and Bitbucket", "ATATT ATCTT ATBB", r"[\w=-]{24,}+", "{a30}"),
    Format("sourcegraph-token", "Sourcegraph", "sgp_", r"\w{40,}+", "{a46}"),
    Format("circleci-token", "CircleCI", "CCIPAT_ CCIPRJ_", r"\w{30,}+", "{a36}"),
    Format("buildkite-token", "Buildkite", "bkua_ bkct_ bkaa_", r"[\w.-]{30,}+", "{a36}"),
    Format("sonar-token", "SonarQube", "squ_ sqp_ sqa_", r"[0-9a-f]{40}", "{h40}"),
    Format("npm-token", "Publishing to npm", "npm_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("pypi-token", "Publishing to PyPI", "pypi-", r"Ag[\w-]{30,}+|[A-Za-z0-9]{12}[\w-]{40,}+", "Ag{a60}"),
    Format("rubygems-key", "Publishing gems", "rubygems_", r"[0-9a-f]{40,}+", "{h46}"),
    Format("nuget-key", "Publishing to NuGet", "oy2", r"[a-z0-9]{43}", "{l43}"),
    Format("crates-token", "Publishing Rust crates", "cio", r"[A-Za-z0-9]{32}", "{a32}"),
    Format("clojars-token", "Publishing to Clojars", "CLOJARS_", r"[a-z0-9]{60}", "{l60}"),
    Format("docker-token", "Docker Hub", "dckr_pat_ dckr_oat_", r"[\w-]{20,}+", "{a26}"),
    Format("artifactory-token", "JFrog Artifactory", "AKCp cmVmdGtu", r"[A-Za-z0-9]{50,}+", "{a56}"),
    # Clouds and platforms
    Format("aws-access-key", "The first half of an AWS key pair", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}", "{A16}"),
    Format(
        "aws-session-token",
        "A temporary AWS session",
        "IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz",
        r"[A-Za-z0-9+/%]{40,}+=*",
        "{a46}",
    ),
    Format("google-api-key", "Google Cloud, Maps and Gemini", "AIza", r"[\w-]{30,}+", "{a36}"),
    Format(
        "google-oauth-token", "A signed-in Google account", "ya29.", r"(?:[a-z]\.)?[\w-]{20,}+(?:\.[\w-]++)*+", "{a80}"
    ),
    Format("google-client-secret", "A Google OAuth client", "GOCSPX-", r"[\w-]{20,}+", "{a26}"),
    Format("alibaba-access-key", "Alibaba Cloud", "LTAI", r"[A-Za-z0-9]{12,20}", "{a20}"),
    Format("tencent-access-key", "Tencent Cloud", "AKID", r"[A-Za-z0-9]{32}", "{a32}"),
    Format("yandex-key", "Yandex Cloud", "AQVN", r"[\w-]{35,38}", "{a36}"),
    Format("digitalocean-token", "DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", r"[0-9a-f]{40,}+", "{h46}"),
    Format("cloudflare-token", "Cloudflare", "cfut_ cfat_ cfk_", r"[\w-]{40,}+", "{a46}"),
    Format("heroku-token", "Heroku", "HRKU-", r"[\w-]{30,}+", "{a36}"),
    Format("netlify-token", "Netlify", "nfp_ nfc_ nfo_ nfu_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("fly-token", "Fly.io", "fo1_ fm1a_ fm1r_ fm2_", r"[\w+/-]{40,}+=*", "{a46}"),
    Format("render-key", "Render", "rnd_", r"[A-Za-z0-9]{24,}+", "{a30}"),
    Format("deno-token", "Deno Deploy", "ddp_ ddo_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("pulumi-token", "Pulumi Cloud", "pul-", r"[0-9a-f]{40}", "{h40}"),
    Format("tailscale-key", "Joining or running a tailnet", "tskey-", r"[\w-]{20,}+", "{a26}"),
    Format("openshift-token", "An OpenShift login", "sha256~", r"[\w-]{43}", "{a43}"),
    Format("k3s-token", "Joining a k3s cluster", "K10", r"[0-9a-f]{64}::\w+:\w++", "{h64}::server:{h32}"),
    Format("swarm-token", "Joining a Docker swarm", "SWMTKN-1-", r"[a-z0-9-]{40,}+", "{l46}"),
    Format("databricks-token", "Databricks", "dapi", r"[0-9a-f]{32}(?:-\d)?", "{h32}"),
    Format("supabase-key", "Supabase", "sbp_ sb_secret_", r"[\w-]{24,}+", "{a30}"),
    Format("planetscale-token", "PlanetScale", "pscale_tkn_ pscale_pw_ pscale_oauth_", r"[\w-]{24,}+", "{a30}"),
    Format("neon-key", "Neon's API", "napi_", r"[a-z0-9]{48,}+", "{l54}"),
    Format("neon-password", "A Neon database", "npg_", r"[A-Za-z0-9]{12,}+", "{a18}"),
    Format("aiven-password", "An Aiven database", "AVNS_", r"[\w-]{14,}+", "{a20}"),
    Format("prefect-key", "Prefect Cloud", "pnu_ pnb_", r"[A-Za-z0-9]{36}", "{a36}"),
    # Secret stores
    Format("vault-token", "HashiCorp Vault", "hvs. hvb. hvr.", r"[\w-]{20,}+", "{a26}"),
    Format(
        "doppler-token",
        "Doppler",
        "dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.",
        r"(?:[\w-]{1,35}\.)?[A-Za-z0-9]{30,}+",
        "{a44}",
    ),
    Format("1password-token", "A 1Password service account", "ops_", r"eyJ[\w+/-]{40,}+=*", "eyJ{a80}"),
    Format("age-key", "Decrypting with age", "AGE-SECRET-KEY-1", r"[A-Z0-9]{40,}+", "{A46}"),
    # Payments and shops
    Format(
        "stripe-key",
        "Stripe's secret and restricted keys",
        "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_",
        r"[A-Za-z0-9]{16,}+",
        "{a22}",
    ),
    Format("webhook-secret", "Signing webhooks", "whsec_", r"[A-Za-z0-9+/]{20,}+=*", "{a26}"),
    Format("api-key", "Secret keys in Stripe's style", "sk_", r"[A-Za-z0-9]{32,}+", "{a38}"),
    Format("square-token", "Square", "sq0atp- sq0csp-", r"[\w-]{22,}+", "{a28}"),
    Format("shopify-token", "Shopify", "shpat_ shpca_ shppa_ shpss_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("paddle-key", "Paddle", "pdl_live_ pdl_sdbx_", r"\w{40,}+", "{a46}"),
    Format(
        "plaid-token",
        "A bank account linked through Plaid",
        "access-production- access-development- access-sandbox-",
        r"[0-9a-f-]{36}",
        "{uuid}",
    ),
    Format("flutterwave-key", "Flutterwave", "FLWSECK- FLWSECK_TEST-", r"[0-9a-f]{32}-X", "{h32}-X"),
    Format("easypost-key", "EasyPost", "EZAK EZTK", r"[A-Za-z0-9]{54}", "{a54}"),
    Format("shippo-token", "Shippo", "shippo_live_ shippo_test_", r"[0-9a-f]{40}", "{h40}"),
    Format("duffel-token", "Duffel", "duffel_live_ duffel_test_", r"[\w-]{40,}+", "{a46}"),
    # Messaging
    Format(
        "slack-token",
        "Slack's bots, users and apps",
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xoxe.xoxb- xoxe.xoxp- xapp-",
        r"[\w%-]{16,}+",
        "{d12}-{a24}",
    ),
    Format("sendgrid-key", "SendGrid", "SG.", r"[\w-]{16,32}\.[\w-]{16,}+", "{a22}.{a43}"),
    Format("twilio-key", "Twilio", "SK", r"[0-9a-f]{32}", "{h32}"),
    Format("mailgun-key", "Mailgun", "key-", r"[0-9a-z]{32}", "{l32}"),
    Format("brevo-key", "Brevo's API and SMTP", "xkeysib- xsmtpsib-", r"[\w-]{60,}+", "{a66}"),
    Format("resend-key", "Resend", "re_", r"[A-Za-z0-9]{8}_[A-Za-z0-9]{24}", "{a8}_{a24}"),
    Format("mailersend-token", "MailerSend", "mlsn.", r"[0-9a-f]{40,}+", "{h46}"),
    Format("firebase-key", "Firebase Cloud Messaging", "APA91b", r"[\w-]{100,}+", "{a106}"),
    Format(
        "facebook-token", "Meta's Graph API", "EAA", r"(?![A-Za-z0-9]{0,80}AAA)[A-Za-z0-9]{60,400}+(?![+/=])", "{l90}"
    ),
    Format(
        "discord-token",
        "A Discord bot, whose id comes first in base64",
        "MT Mj Mz ND NT Nj Nz OD OT",
        r"[A-Za-z0-9]{21,26}\.[\w-]{6}\.[\w-]{27,}+",
        "{a22}.{a6}.{a38}",
    ),
    # Monitoring
    Format("sentry-token", "Sentry", "sntrys_ sntryu_ sntrya_", r"[\w+/=]{40,}+", "{a46}"),
    Format("grafana-token", "Grafana", "glsa_ glc_ eyJrIjoi", r"[\w+/]{30,}+=*", "{a36}"),
    Format("new-relic-key", "New Relic", "NRAK- NRII- NRAA- NRIQ-", r"[\w-]{24,}+", "{a30}"),
    Format("dynatrace-token", "Dynatrace", "dt0c01. dt0s01. dt0s02.", r"[A-Z0-9]{8,24}\.[A-Z0-9]{64}", "{A24}.{A64}"),
    Format("posthog-key", "PostHog's private keys", "phx_ phs_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("honeycomb-key", "Honeycomb", "hcaik_ hcxik_ hcamk_", r"[a-z0-9]{50,}+", "{l56}"),
    Format("axiom-token", "Axiom", "xaat- xapt-", r"[0-9a-f-]{36}", "{uuid}"),
    # Work tools
    Format("notion-token", "Notion", "ntn_ secret_", r"[A-Za-z0-9]{40,}+", "{a46}"),
    Format("linear-key", "Linear", "lin_api_ lin_oauth_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("figma-token", "Figma", "figd_ figu_", r"[\w-]{30,}+", "{a36}"),
    Format("airtable-token", "Airtable", "pat", r"[A-Za-z0-9]{14}\.[0-9a-f]{64}", "{a14}.{h64}"),
    Format("hubspot-token", "HubSpot", "pat-na1- pat-na2- pat-eu1-", r"[0-9a-f-]{36}", "{uuid}"),
    Format("postman-key", "Postman", "PMAK-", r"[0-9a-f-]{50,}+", "{h24}-{h34}"),
    Format("contentful-token", "Contentful", "CFPAT-", r"[\w-]{40,}+", "{a46}"),
    Format("dropbox-token", "Dropbox", "sl.", r"(?:u\.)?[\w-]{100,}+", "{a130}"),
    Format("mapbox-token", "Mapbox's secret tokens", "sk.", r"eyJ[\w-]{20,}+\.[\w-]{16,}+", "eyJ{a60}.{a22}"),
    Format("typeform-token", "Typeform", "tfp_", r"\w{40,}+", "{a46}"),
    Format("apify-token", "Apify", "apify_api_", r"[A-Za-z0-9]{30,}+", "{a36}"),
    Format("readme-key", "ReadMe", "rdme_", r"[a-z0-9]{70}", "{l70}"),
    Format("launchdarkly-key", "LaunchDarkly", "api- sdk-", r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f-]{21}(?!-)", "{uuid}"),
    # Private keys without their armour, or encoded once more
    Format(
        "private-key",
        "An RSA key in PKCS 1 or 8",
        "MII",
        r"(?=[A-Za-z0-9+/]{3}IBA(?:AK[BC]|DANBg))" + _BASE64_LINES,
        "EpAIBAAKC{b60}",
    ),
    Format(
        "private-key",
        "An OpenSSH, elliptic-curve or Ed25519 key",
        "b3BlbnNzaC1rZXktdjE MC4CAQAwBQYDK2V MHcCAQEE MHQCAQEE MIGkAgEBBD MIHcAgEBBE "
        "MIGHAgEAMB MIGEAgEAMB MIGTAgEAMB MIG2AgEAMB MIHuAgEAMB MEECAQAwEw",
        _BASE64_LINES,
        "{a2}+{a2}/{b52}",
    ),
    Format(
        "private-key",
        "A PEM key that is encoded once more",
        "LS0tLS1CRUdJTiB",
        r"(?=SU0EgUFJJ|QUklW|FQyBQUk|PUEVO|FTkNS|EU0EgUF|QR1AgUFJJ)" + _BASE64_LINES,
        "QUklW{b60}",
    ),
    Format(
        "service-account",
        "A Google service account's file, encoded",
        "ewogICJ0eXBlIjogInNlcnZpY2VfYWNjb3VudC eyJ0eXBlIjoic2VydmljZV9hY2NvdW50",
        _BASE64_LINES,
        "{b60}",
    ),
    Format(
        "docker-config",
        "Docker's logins, encoded",
        "eyJhdXRocyI6 ewoJImF1dGhzIj ewogICJhdXRocyI6",
        _BASE64_LINES,
        "{b60}",
    ),
    # Standards
    Format(
        "jwt",
        "A JSON Web Token",
        "eyJ eyA ewo",
        r"[\w-]{8,}+=*\.(?:[\w-]{8,}+=*|(?=\.))(?:\.[\w-]++=*){1,3}+",
        "{a20}.{a40}.{a43}",
    ),
    Format("paseto", "A PASETO token", "v2.local. v4.local. v2.public. v4.public.", r"[\w-]{40,}+", "{a46}"),
)

IN_BASE64 = tuple(each for each in FORMATS if each.rest.endswith(_BASE64_LINES))
