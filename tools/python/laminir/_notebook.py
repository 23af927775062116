"""IR as highlighted HTML."""

import html
import re

# A notebook saves all that it shows, and a model's weights are one line.
_MAX_LINES = 2000
_MAX_COLUMNS = 400

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*")
      | (?P<value>[%^][\w$.-]+)
      | (?P<symbol>@[\w$.]+)
      | (?P<type>[!\#][\w$.]+|\b(?:[su]?i\d+|b?f\d+\w*|index|memref|tensor|vector)\b(?!\.))
      | (?P<op>\b[A-Za-z_]\w*(?:\.\w+)+|^\s*(?:module|return)\b)
      | (?P<number>\b\d[\d.]*(?:[eE][-+]?\d+)?)""",
    re.VERBOSE | re.MULTILINE,
)

# Each can be read on a light and on a dark page.
_COLOURS = {
    "string": "#2e9b4f",
    "value": "#2f81d9",
    "symbol": "#c77c0e",
    "type": "#169c9c",
    "op": "#a45ce0",
    "number": "#d9574f",
}


def highlighted(text: str) -> str:
    """`text` in a `<pre>`. What is too long is cut, with an ellipsis."""
    lines = text.splitlines()
    shown = [line[:_MAX_COLUMNS] + "…" * (len(line) > _MAX_COLUMNS) for line in lines[:_MAX_LINES]]
    if len(lines) > _MAX_LINES:
        shown.append(f"… and {len(lines) - _MAX_LINES} more lines")
    text = "\n".join(shown)

    parts = []
    done = 0
    for token in _TOKEN.finditer(text):
        parts.append(html.escape(text[done : token.start()]))
        colour = _COLOURS[token.lastgroup or "op"]
        parts.append(f'<span style="color:{colour}">{html.escape(token[0])}</span>')
        done = token.end()
    parts.append(html.escape(text[done:]))
    return f"<pre>{''.join(parts)}</pre>"
