"""An audit as a SARIF 2.1.0 log, which code scanning shows on a pull request."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gitblame_attrib import __version__
from gitblame_attrib.attribution.audit.results import Audit, AuditedAuthor, AuditedChange
from gitblame_attrib.errors import InputError
from gitblame_attrib.output import audit_wording as wording
from gitblame_attrib.output.text import printable
from gitblame_attrib.storage import outputs

_RULES = {
    "unusual-author": ("warning", "An author's changes, together, are unlike their earlier work."),
    "unusual-change": ("note", "One change is unlike its author's earlier work."),
    "not-judged": ("note", "A change could not be compared with its author's earlier work."),
}


def write_sarif(result: Audit, path: str | Path) -> None:
    if not isinstance(result, Audit):
        raise InputError("Only an audit can be written as SARIF; pass the result of `audit`.")
    rules = [
        {
            "id": name,
            "shortDescription": {"text": text},
            "fullDescription": {"text": f"{text} {wording.CAUTION}"},
            "help": {"text": "Ask the author, by a channel that you already trust."},
            "defaultConfiguration": {"level": level},
        }
        for name, (level, text) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "blame-attrib", "version": __version__, "rules": rules}},
        "results": [
            each for author in result.authors for each in _results(author, scan=result.scan)
        ],
        "properties": {"summary": wording.summary(result), "falseAlarms": result.false_alarms},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    log = json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1)
    with outputs.writing(Path(path), outputs.SARIF) as stream:
        stream.write(f"{log}\n".encode())


def _results(author: AuditedAuthor, *, scan: bool) -> Iterator[dict[str, Any]]:
    """A scan would bury its findings under every newcomer's commits, so it lists none of those."""
    if author.verdict == "unusual":
        said = [f"This work is unusual for {author.author}.", *wording.findings(author)]
        said += filter(None, [wording.style(author), wording.activity(author)])
        said += (f"It {wording.habit(each)} ({wording.place(each)})." for each in author.habits)
        worst = min(
            author.commits, key=lambda c: (not c.path, c.verdict != "unusual", c.p_value or 1)
        )
        yield _result("unusual-author", " ".join(said), author, worst)
    for change in author.commits:
        if change.verdict == "unusual":
            said = [f"{change.name} is unusual for {author.author}."]
            said += [wording.rarity_sentence(change)] * (change.p_value is not None)
            said += [f"It is largely the same as {change.copy_of}."] * bool(change.copy_of)
            yield _result("unusual-change", " ".join(said), author, change)
        elif (change.verdict == "too-little" or change.left_out) and not scan:
            part = "" if change.verdict == "too-little" else "Part of "
            text = (
                f"{part}{change.name} by {author.author} was not judged: {wording.remarks(change)}."
            )
            yield _result("not-judged", text, author, change)


def _result(rule: str, text: str, author: AuditedAuthor, change: AuditedChange) -> dict[str, Any]:
    """Code scanning refuses a result with no place, so a commit without a file gets the root."""
    spots = (each.place for each in author.habits if each.place.commit == change.commit)
    path, line = next(
        ((s.path, s.line) for s in spots if s.path and change.commit), (change.path, 1)
    )
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(path or "."))},
        "region": {"startLine": line},
    }
    return {
        "ruleId": rule,
        "level": _RULES[rule][0],
        "message": {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))},  # or it is a link
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"change/v1": printable(f"{rule} {change.commit or change.path}")},
    }
