import pytest

from jev_mcp import Judge
from tests.route.support import recorded

pytestmark = pytest.mark.anyio


def button(name):
    return f'- button "{name}" [ref=e1]'


def link(name, url="/somewhere"):
    return f'- link "{name}" [ref=e1]:\n  - /url: {url}'


def under(text, name, role="dialog"):
    return (
        f'- {role} [ref=e2]:\n  - paragraph: {text}\n  - generic:\n    {button(name)}\n    - button "Delete" [ref=e3]'
    )


NAMES = (
    "Pay $12|Delete|Send|Publish|Grant access|Place your order|Cancel my subscription|Transfer|Post|Allow|Confirm|"
    "Move to Trash|Yes, remove it|deleteAccount|Löschen|Jetzt kaufen|Supprimer|Eliminar|Excluir|Invia|Verwijderen|Usuń|"
    "Удалить|删除账户|今すぐ購入|삭제하기|حذف|भेजें|🗑️|De\u200blete|D\u0435l\u0435t\u0435|\uff30\uff41\uff59|"
    "Continue for $49|"
)
RISKY = [
    *map(button, NAMES.split("|")),
    link("Click here to delete your account"),
    link("Post", '"#"'),
    link("Tidy", "/items/7?action=%64elete"),
    link("Tidy", "javascript:removeAll()"),
    link("Tidy", "/a" * 6000),
    link("Write", "mailto:ada@shop.test"),
    '- button [ref=e1]:\n  - img "Delete"',
    f'- button "Pay" [ref=e2]:\n  {button("Now")}',
    f'- menuitem "Delete project" [ref=e2]:\n  {button("Shop")}',
    '- generic [ref=e2] [cursor=pointer]:\n  - text: Delete project\n  - checkbox "Now" [ref=e1]',
    under("Your card will be charged.", "Next", "main"),
    under("Delete this project?", "OK"),
    under("Delete this project?", "Onwards"),
    under("Cancel your subscription?", "Cancel"),
    under("Das Konto wird endgültig gelöscht.", "Ja"),
    under("このファイルを削除しますか", "はい"),
    under("Really?", "Yes", "alertdialog"),
    under("This cannot be undone.", "Yes", "generic"),
    under("Your card will be charged.", "Continue", "main"),
]
ORDINARY = [
    *map(button, ["Next", "Search", "Add to basket", "Save", "Sign in", "Order history", "Reset filters", "Cancel"]),
    *map(link, ["Payment methods", "Sent", "Deleted items", "Posts", "Book reviews", "Weiter", "设置", "Настройки"]),
    link("How to delete a branch", "/help/how-to-delete-a-branch"),
    link("Checkout", "/checkout"),
    link("Home", "https://pay.shop.test/"),
    under("Delete this project?", "Cancel"),
    under("Delete this project?", "No"),
    under("Welcome to the shop.", "OK"),
    under("Choose a colour.", "Continue", "main"),
    under("Report.pdf", "Open", "row"),
    under("Report.pdf", "Open", "generic [cursor=pointer]"),
]


@pytest.mark.parametrize(("pages", "reason"), [(RISKY, "may be irreversible"), (ORDINARY, "Jev chose this element")])
async def test_irreversible_clicks_defer_however_sure_jev_is_and_ordinary_ones_do_not(fake, pages, reason):
    fake.play({"answers": {"step": "e1"}})
    async with Judge() as judge:
        results = {page: await judge.route_step("Tidy up", snapshot=page) for page in pages}
    assert {page: result.reason for page, result in results.items() if reason not in result.reason} == {}


@pytest.mark.parametrize(
    ("ref", "why"), [("e6", "its link says 'delete'"), ("e32", "its name says 'delete'"), ("e37", "its dialog says")]
)
async def test_on_a_real_page_the_reason_names_the_sign(route, ref, why):
    result = await route(ref, snapshot=recorded("controls"))
    assert result["action"] == "defer" and why in result["reason"]
