"""Reads an e-mail, with each message of its thread under a heading that says whose it is and of when."""

from __future__ import annotations

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import EmailMessage

from natproof.toolkit import Draft, FilePlace, Upload, from_html

_QUOTATION = re.compile(r"(</?blockquote\b[^>]*>)", re.IGNORECASE)
# ">5 mg" is no quotation.
_QUOTE_MARKS = re.compile(r"(?:>(?![=\d]) ?)*")
_ATTRIBUTION = re.compile(r"On (.{5,200}) wrote:|(.{0,100}@.{0,100}) \w+:")
_DIVIDER = re.compile(r"[-_ ]*(?:(?:begin )?(forwarded|original) message:?[-_ ]*|[-_]{8})", re.IGNORECASE)
# Outlook writes a quoted message's headers in its user's language, whatever that of the message.
_NAMES = {
    "From": "Von De Da Van Från Fra Od",
    "Sent": "Gesendet Envoyé Enviado Enviada Inviato Verzonden Skickat Sendt Wysłano",
    "Date": "Datum Fecha Data",
    "To": "An À Para A Aan Till Til Do",
    "Cc": "",
    "Subject": "Betreff Objet Asunto Assunto Oggetto Onderwerp Ämne Emne Temat",
}
_HEADERS = {word: name for name, words in _NAMES.items() for word in (name, *words.split())}
_FIELD = re.compile(rf"\*?({'|'.join(_HEADERS)})(?: el| em)? ?:\*? ?(.*)")
_MOST_HEADER_LINES = 12
_FORWARD = re.compile(r"fwd?:", re.IGNORECASE)


@dataclass
class _Message:
    """One that is quoted in a reply is `outdated`: the reply may have corrected any of it."""

    outdated: bool
    fields: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)


def from_mail(file: Upload) -> Draft:
    mail = email.message_from_bytes(file.content.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not mail.keys():
        raise ValueError("it has no headers")
    draft = Draft()
    for number, message in enumerate(_messages(mail, file.name), 1):
        _write(draft, message, f"message {number}")
    return draft


def _write(draft: Draft, message: _Message, part: str) -> None:
    headers = FilePlace("paragraph", 1, f"headers of {part}")
    if message.outdated:
        # As under "Myths", what stands under this heading is not asserted.
        draft.heading("Quoted, and perhaps outdated", 1, headers)
    whose = ", ".join(filter(None, map(message.fields.get, ("From", "Date", "Sent"))))
    draft.heading(f"Message from {whose}" if whose else "Message", 1 + message.outdated, headers)
    for name in ("To", "Cc", "Subject"):
        if value := message.fields.get(name):
            draft.paragraph([(f"{name}: {value}", headers)])
    # No heading of the message's own may end those above.
    body = re.sub(r"(?m)^(?=#+ )", "##", re.sub(r"(?m)^(?:=+|-+) *$", "", "\n".join(message.lines)))
    for number, paragraph in enumerate(re.split(r"\n\s*\n", body.strip()), 1):
        draft.write("\n\n")
        draft.write(paragraph, FilePlace("paragraph", number, part))


def _messages(mail: EmailMessage, name: str) -> Iterator[_Message]:
    fields = {key: str(mail[key]) for key in ("From", "Date", "To", "Cc", "Subject") if mail[key]}
    yield from _thread(_Message(False, fields), list(_lines(mail)))
    for attachment in mail.iter_attachments():
        if attachment.get_content_type() == "message/rfc822":
            yield from _messages(attachment.get_content(), name)
        elif attachment.is_attachment():
            message = "%s: left out the attachment %.100r; save it, and give it as a file"
            logging.getLogger("natproof").warning(message, name, attachment.get_filename())


def _lines(mail: EmailMessage) -> Iterator[tuple[int, str]]:
    """Each line of the body that a mail program shows, after the number of quotations that it is in."""
    if (body := mail.get_body(("html", "plain"))) is None:
        return
    if not body.get_content_charset():
        body.set_param("charset", "utf-8")
    text, depth = body.get_content(), 0
    if body.get_content_subtype() == "html":
        for at, piece in enumerate(_QUOTATION.split(text)):
            if at % 2:
                depth = max(0, depth + (-1 if piece[1] == "/" else 1))
            else:
                yield from ((depth, line) for line in [*from_html(piece).text.split("\n"), ""])
        return
    if str(body.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!--) \r?\n>* ?", "" if body.get_param("delsp") == "yes" else " ", text)
    # A mail program wraps the line that says who wrote a quotation like any other.
    for line in re.sub(r"(?m)^([> ]*On .{5,100})\n[> ]*(.{0,100}wrote:)", r"\1 \2", text).splitlines():
        marks = _QUOTE_MARKS.match(line)
        yield (marks[0].count(">"), line[marks.end() :]) if marks else (0, line)


def _thread(newest: _Message, lines: list[tuple[int, str]]) -> list[_Message]:
    """An older message starts where the quotation deepens, or where its headers or a divider stand."""
    messages, at_depth, announced = [newest], {0: newest}, None
    is_reply = not _FORWARD.match(newest.fields.get("Subject", ""))
    for at, (depth, line) in enumerate(lines):
        shown = line.replace("\\", "").strip()
        (name, value), attribution = _header(line), _ATTRIBUTION.fullmatch(shown)
        # A ticket's "From: Oslo" opens no message.
        below = (_header(each)[0] for _, each in lines[at : at + _MOST_HEADER_LINES])
        opens = name == "From" and ("@" in value or not {"Sent", "Subject"}.isdisjoint(below))
        opens = opens and not (announced and "From" not in announced.fields)
        if attribution or opens or (_DIVIDER.fullmatch(shown) and shown.strip("-_")):
            # What is forwarded stands, but not what that in turn quotes.
            announced = _Message(is_reply or len(messages) > 1 or bool(attribution))
            messages.append(announced)
        if announced and attribution:
            announced.fields["From"] = attribution[1] or attribution[2]
        elif announced and name:
            announced.fields[name] = value
        elif not shown or not _DIVIDER.fullmatch(shown):
            if shown and announced:
                at_depth[depth], announced = announced, None
            elif depth not in at_depth and shown:
                at_depth[depth] = _Message(outdated=True)
                messages.append(at_depth[depth])
            at_depth.get(depth, newest).lines.append(line)
    return messages


def _header(line: str) -> tuple[str, str]:
    found = _FIELD.fullmatch(" ".join(line.replace("\\", "").split()))
    return (_HEADERS[found[1]], found[2]) if found else ("", "")
