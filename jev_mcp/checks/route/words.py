"""The words that mark a step as irreversible. Entries are apart by spaces; `_` joins a phrase, `*` ends a stem."""

# ruff: noqa: RUF001

import re
import unicodedata
from functools import cache

# In any control's name, or in a link's address.
ACTS = """
delete remove erase destroy wipe purge discard revoke terminate deactivate uninstall unsubscribe overwrite truncate
pay buy purchase donate subscribe upgrade withdraw refund send resend submit publish unpublish deploy grant authorize
authorise approve confirm invite logout log_out log_off signout sign_out shut_down shutdown reboot to_trash to_bin
empty_trash empty_bin empty_recycle factory_reset force_push make_public make_admin make_owner place_order place_bid
order_now book_now give_access allow_access
löschen loeschen entfernen bezahlen kaufen zahlungspflichtig kostenpflichtig bestellen senden absenden abschicken
veröffentlichen überweisen kündigen bestätigen erlauben zulassen genehmigen gewähren abmelden widerrufen spenden
supprimer supprimez effacer retirer payer payez acheter achetez envoyer envoyez publier autoriser accorder confirmer
valider résilier soumettre désabonner déconnecter déconnexion passer_la_commande passer_commande
eliminar borrar suprimir quitar pagar comprar enviar publicar autorizar permitir conceder confirmar transferir
realizar_pedido darse_de_baja cerrar_sesión excluir apagar remover deletar finalizar_compra finalizar_pedido
elimina eliminare cancella rimuovi paga acquista compra invia pubblica autorizza consenti conferma ordina_ora
verwijder verwijderen betaal betalen kopen koop verzend verzenden verstuur versturen publiceren toestaan
bevestig bevestigen usuń zapłać kup kupuję wyślij opublikuj zezwól potwierdź radera ta_bort betala köp skicka
publicera slet slett sil öde satın_al gönder yayınla izin_ver onayla hapus bayar beli kirim xóa thanh_toán gửi_đi
удалить удали стереть оплатить купить заказать отправить опубликовать разрешить подтвердить перевести оформить_заказ
видалити сплатити купити надіслати опублікувати
删除 刪除 移除 清空 注销 支付 付款 购买 購買 下单 发送 發送 傳送 提交 发布 發佈 發布 授权 授權 允许 允許 确认 確認 转账
削除 消去 支払う 購入 注文する 確定する 注文を確定 送信 送金 公開する 投稿する 許可 承認 退会 解約
삭제* 결제* 구매* 전송* 보내기 게시 게시하기 허용* 승인* 송금* 탈퇴* 주문하기
حذف احذف ادفع دفع الدفع شراء إرسال أرسل نشر السماح हटाएं हटाएँ मिटाएं भुगतान खरीदें भेजें מחק מחיקה שלם שלח
🗑 💳
"""
# Also nouns, or harmless in a link. They count at the start of a button's name.
OPENERS = """
order book reserve post tweet reply comment share transfer release merge allow accept agree i_agree i_accept sign
checkout check_out trash archive reset restore drop ban block kick suspend disable disconnect unlink leave install
charge bid sell trade renew redeem execute reject decline restart format forward commit push revert rollback
commander accepter partager aceptar_todo aceitar accetta akzeptieren zustimmen buchen reservar réserver
公開 投稿 注文 同意 принять
"""
# After an opener, these make it a noun or a way around the site.
NOUNS = """
history details status summary number notes by in up list settings options more filter filters search zoom view
down notifications policy tracking
"""
# One of these verbs, then one of these things a few words on.
ENDERS = """
cancel close end stop leave clear empty reset disable transfer place complete finish finalize make start change
annuler fermer cancelar cerrar annulla chiudi
"""
STAKES = """
account subscription membership plan order booking reservation payment purchase checkout transaction ownership funds
money data database history password trial public visibility organization team workspace compte abonnement commande
cuenta suscripción pedido conta assinatura ordine abbonamento
"""
# In the text around a control that says nothing by itself.
WARNINGS = """
delet* remov* eras* destro* wiped purged discard* revok* terminat* deactivat* overwrit* permanent* irreversib* undone
cannot_undo be_lost will_lose are_you_sure charge charged billed payment paying amount_due total_due transfer* sending
be_sent publish* be_posted allow wants_to_access wants_access requesting_access access_to_your access_your permission*
cancelled canceled
gelöscht löschung endgültig* unwiderruflich* rückgängig sind_sie_sicher zahlung zugriff supprim* suppression
définitiv* êtes_vous_sûr paiement débité* elimina* borrad* deshacer estás_seguro está_seguro pago excluíd*
desfeit* tem_certeza pagamento sei_sicuro verwijderd ongedaan usunię* usunąć silin* silmek удал* необратим* уверены
оплат* списан* 无法撤销 無法復原 不可恢复 永久 元に戻せ 取り消せ 支払 되돌릴
"""
# A name that starts so only agrees to whatever the page asked.
ASSENTS = """
ok okay yes yep sure continue proceed go_ahead do_it done got_it i_understand understood i_am_sure i_m_sure finish
complete apply save next ja weiter fortfahren fertig oui continuer d_accord sí aceptar continuar sim continua procedi
doorgaan tak evet tamam devam да ок продолжить так
确定 確定 是 好 继续 繼續 はい 続行 続ける 예 네 확인 계속
نعم موافق हाँ
"""
# The whole name of the way out of a dialog.
DISSENTS = """
cancel no no_thanks no_thank_you not_now close close_dialog dismiss back go_back keep keep_it no_keep_it never_mind deny
abbrechen nein schließen zurück annuler non fermer retour cancelar cerrar volver não fechar annulla chiudi annuleren
nee anuluj nie iptal hayır отмена нет закрыть
取消 否 关闭 キャンセル いいえ 閉じる 취소 아니요 닫기 إلغاء
"""
# A link that starts so leads to something to read.
TOPICS = "how why what when where can_i should_i learn about guide wie comment cómo como как"

_UNSPACED = re.compile("[\u2e80-\u9fff\U0001f300-\U0001faff]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_GAP = re.compile("[^\\w\U0001f300-\U0001faff]+|_+")
# Cyrillic and Greek letters that pass for Latin ones. The lists are folded alike, so real Russian still matches.
_LOOKALIKES = str.maketrans("авекмнорстухіѕԁαβεικνορτυχıł", "abekmhopctyxisdabeikvoptuxil")


def plain(text: str) -> str:
    """Lower-case words with a space on each side, without accents or invisible characters."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text)
        text = "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Mc", "Cf"))
    return f" {' '.join(_GAP.sub(' ', _CAMEL.sub(' ', text).casefold().translate(_LOOKALIKES)).split())} "


def find(entries: str, text: str) -> str:
    """The first entry that a plain text holds, as it is listed, or nothing."""
    return next((entry for form, entry in _forms(entries) if form in text), "")


def lead(entries: str, text: str) -> str | None:
    """The rest of a plain text, if it starts with an entry."""
    for form, _ in _forms(entries):
        if text.startswith(start := " " + form.lstrip()):
            return " " + text[len(start) :].lstrip()
    return None


def is_only(entries: str, text: str) -> bool:
    return any(form.strip() == text.strip() for form, _ in _forms(entries))


@cache
def as_set(entries: str) -> frozenset[str]:
    return frozenset(plain(entries).split())


@cache
def _forms(entries: str) -> list[tuple[str, str]]:
    def form(entry: str) -> str:
        spaced = plain(entry)
        return spaced.strip() if _UNSPACED.search(entry) else spaced.rstrip() if entry.endswith("*") else spaced

    return [(form(entry), entry.replace("_", " ").rstrip("*")) for entry in entries.split()]
