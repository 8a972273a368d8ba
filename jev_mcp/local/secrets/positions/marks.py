"""Tokens whose mark is not at their start, or that stand beside one that has a mark."""

from .rule import Position, generated

_AZURE = r"[\w.~-]"
_NEARBY = r"""[^\0]{0,80}?[\s,:|"']"""

INNER_MARKS = (
    Position(
        "A Telegram bot's token, after the bot's number",
        generated("telegram-token"),
        ":aa",
        r"(?<=\d{8}:aa)[\w-]{30,36}+",
        ("/«bot{d10}:AA{a33}»/getMe",),
    ),
    Position(
        "A Terraform Cloud token",
        generated("terraform-token"),
        ".atlasv1.",
        r"[\w=-]{40,}+",
        ("«{a14}.atlasv1.{a67}»",),
    ),
    Position(
        "A Mailchimp key, which ends in its data centre",
        generated("mailchimp-key"),
        "-us",
        r"(?<=[0-9a-f]{32}-us)\d{1,2}\b",
        ("«{h32}-us14»",),
    ),
    Position(
        "The secret of an application in Microsoft Entra",
        generated("azure-secret"),
        "q~",
        rf"(?<=(?<!{_AZURE}){_AZURE}{{3}}\dq~){_AZURE}{{31,34}}+(?!{_AZURE})",
        ("«{a3}8Q~{a34}»",),
    ),
    Position(
        "An Azure key, which has a signature in its middle",
        generated("azure-key"),
        "jqqj99",
        r"(?<=[a-z0-9]{52}jqqj99)[a-z0-9]{26,}+=*",
        ("«{a52}JQQJ99{a26}»",),
    ),
    Position(
        "A Google refresh token", generated("google-refresh-token"), "1//0", r"(?<!\w1//0)[\w-]{40,}+", ("«1//0{a60}»",)
    ),
    Position(
        "An AWS secret key, shortly after its access key",
        generated("aws-secret-key"),
        "akia",
        rf"\w{{16}}\b{_NEARBY}(?![0-9a-f]{{20}})([a-z0-9/+]{{40}})(?!\w)",
        ("«AKIA{A16}» «{b40}»",),
        ("«AKIA{A16}» in {h40}",),
    ),
    Position(
        "Amazon ECR's login password, which is encoded JSON",
        generated("token"),
        "eyjwyxlsb2fkijoi",
        r"[\w+/]{100,}+=*",
        ("«eyJwYXlsb2FkIjoi{b120}»",),
    ),
)
