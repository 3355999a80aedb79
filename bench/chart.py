"""The README's chart. Its colours are mid-tones on no background, for light and dark pages."""

from html import escape

from bench.sizes import Sizes, ratio

_SERIES = {"toon": "#c9822b", "toon-packed": "#9a7fd1", "toon-dense": "#2f8fd6"}
_INK = "#7b838d"
_LEFT, _TOP, _ROW, _BAR, _SPAN = 160, 64, 42, 11, 440


def draw_chart(files: dict[str, Sizes], tokenizer: str) -> str:
    ratios = {name: [ratio(sizes, f) or 0 for f in _SERIES] for name, sizes in files.items()}
    scale = _SPAN / max(1, *map(max, ratios.values()))
    bottom, even = _TOP + _ROW * len(ratios), _LEFT + scale
    title = f"Tokens as a share of compact JSON ({tokenizer}); shorter is cheaper"
    parts = [f"<title>{escape(title)}</title>", _text(8, 18, title, 'font-weight="600"')]
    for index, (format, colour) in enumerate(_SERIES.items()):
        x = _LEFT + 100 * index - 30 * bool(index)
        parts += [_bar(x, 36, _BAR, colour), _text(x + 17, 46, format)]
    parts += [
        f'<path d="M{even:.0f} {_TOP - 10}V{bottom}" stroke="{_INK}" stroke-dasharray="3 3"/>',
        _text(even, 46, "compact JSON", 'text-anchor="middle"'),
    ]
    for row, name in enumerate(sorted(ratios, key=lambda name: ratios[name][::-1])):
        y = _TOP + _ROW * row
        parts.append(_text(_LEFT - 8, y + 22, name, 'text-anchor="end"'))
        for index, (share, colour) in enumerate(zip(ratios[name], _SERIES.values(), strict=True)):
            top, width = y + index * (_BAR + 1), share * scale
            parts.append(_bar(_LEFT, top, width, colour))
            parts.append(_text(_LEFT + width + 5, top + 10, f"{share:.0%}", 'font-size="11"'))
    size = f'width="660" height="{bottom + 6}" viewBox="0 0 660 {bottom + 6}"'
    style = f'font-family="system-ui, sans-serif" font-size="13" fill="{_INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>'
    return "\n".join([opening, *parts, "</svg>\n"])


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text)}</text>'


def _bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{_BAR}" fill="{colour}"/>'
