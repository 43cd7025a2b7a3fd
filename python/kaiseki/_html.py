"""A document as marked-up text, for a notebook."""

from __future__ import annotations

import zlib
from html import escape

from ._document import Document


def marked_up(document: Document) -> str:
    """Mark the spans of the layers that pick words out, or else the pieces of the finest layer that cuts the text up."""
    if document.error:
        return f"<p><b>Failed:</b> {escape(document.error)}</p>"
    layers = list(document._answer.specs.values())
    shown = [spec for spec in layers if spec.kind == "spans"] or sorted(layers, key=lambda spec: len(document[spec.name]))[-1:]
    spans = sorted(((span, spec) for spec in shown for span in document[spec.name]), key=lambda s: (s[0].start, -s[0].end))
    parts, copied = [], 0
    for span, spec in spans:
        if span.start < copied:
            continue
        label = str((span[spec.label] if spec.label in spec.columns else None) or "")
        details = "\n".join(f"{name}: {span[name]}" for name in spec.columns if span[name] is not None)
        colour = f"hsl({zlib.crc32((label or spec.name).encode()) % 360} 70% 88%)"
        parts += [
            escape(document.text[copied : span.start]),
            f'<mark title="{escape(details)}" style="background:{colour};color:#111;border-radius:.3em;margin:.1em;padding:.15em .3em">',
            f'{escape(span.text)}<small style="margin-left:.3em;opacity:.7">{escape(label)}</small></mark>',
        ]
        copied = span.end
    body = "".join(parts) + escape(document.text[copied:])
    return f'<div lang="ja" class="tex2jax_ignore mathjax_ignore" style="line-height:2.2;white-space:pre-wrap">{body}</div>'
