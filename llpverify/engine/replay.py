"""The command that runs one case again, in a form that sh, cmd and PowerShell all read alike."""

import json
import os
import re
import shlex

from llpverify.engine.cases import Case, key
from llpverify.engine.settings import Settings
from llpverify.errors import InputError


def command(claim_id: str, settings: Settings, case: Case | None) -> str:
    """The command line that runs this case of a claim under these settings."""
    words = ["llpverify", "verify", *([_word(claim_id)] if claim_id else [])]
    words += [] if case is None else ["--replay", _quoted(case)]
    for name, value in _chosen(settings).items():
        words += ["--" + name.replace("_", "-"), _word(str(value).replace(os.sep, "/"))]
    return " ".join(words)


def call(variable: str, settings: Settings, case: Case) -> str:
    """The same from Python, for a claim that is in no file."""
    options = {"replay": case} | _chosen(settings)
    return f"verify([{variable}], {', '.join(f'{k}={v!r}' for k, v in options.items())})"


def parse_case(text: str) -> Case:
    """Read a case from a JSON object, whose quotation marks may be single, as ``command``'s are."""
    try:
        case = json.loads(text if '"' in text else text.replace("'", '"'))
    except ValueError:
        case = None
    if not isinstance(case, dict):
        raise InputError(f"a case to replay must be a JSON object, got {text}")
    return case


def _chosen(settings: Settings) -> dict[str, object]:
    """The settings that differ from the defaults."""
    defaults = Settings().options
    return {name: value for name, value in settings.options.items() if value != defaults[name]}


def _quoted(case: Case) -> str:
    """The shells share no way to escape a character, so those that they act on become \\uXXXX."""

    def escape(found: re.Match[str]) -> str:
        return f"\\u{ord(found[0][-1]):04x}"

    text = key(case)
    return '"' + re.sub(r"""\\["\\]|['$`%!]""", escape, text).replace('"', "'") + '"'


def _word(text: str) -> str:
    """Only a word with characters that act inside double quotes is quoted for this system alone."""
    if re.fullmatch(r"[\w./:+-]+", text):
        return text
    return shlex.quote(text) if os.name == "posix" and re.search(r'["$`!\\]', text) else f'"{text}"'
