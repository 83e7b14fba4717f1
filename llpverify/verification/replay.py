"""The command that runs one case again, in a form that sh, cmd and PowerShell all read alike."""

import json
import os
import re
import shlex
from pathlib import Path

from llpverify.verification.declaration import Case
from llpverify.verification.settings import Settings


def command(claim_id: str, settings: Settings, case: Case) -> str:
    """The command line that runs this case of a claim under these settings."""
    words = ["llpverify", "verify", _word(claim_id)]
    words += ["--level", settings.level, "--seed", str(settings.seed), "--replay", _quoted(case)]
    for name in ("range", "as_good_as", "implementation", "claims"):
        if (value := getattr(settings, name)) != getattr(Settings(), name):
            words += ["--" + name.replace("_", "-"), _word(Path(value).as_posix())]
    return " ".join(words)


def parse_case(text: str) -> Case:
    """Read a case from a JSON object, whose quotation marks may be single, as ``command``'s are."""
    try:
        case = json.loads(text if '"' in text else text.replace("'", '"'))
    except ValueError:
        case = None
    if not isinstance(case, dict):
        raise ValueError(f"a case to replay must be a JSON object, got {text}")
    return case


def _quoted(case: Case) -> str:
    """The shells share no way to escape a character, so those that they act on become \\uXXXX."""

    def escape(found: re.Match[str]) -> str:
        return f"\\u{ord(found[0][-1]):04x}"

    text = json.dumps(case, sort_keys=True, default=lambda array: array.tolist())
    return '"' + re.sub(r"""\\["\\]|['$`%!]""", escape, text).replace('"', "'") + '"'


def _word(text: str) -> str:
    """Only a word with characters that act inside double quotes is quoted for this system alone."""
    if re.fullmatch(r"[\w./:+-]+", text):
        return text
    return shlex.quote(text) if os.name == "posix" and re.search(r'["$`!\\]', text) else f'"{text}"'
