import pytest

from induction.content.styles import MAX_SHEETS, Styles, resolve
from induction.page.parse import parse_html


def css_of(sheets, href="../css/a.css"):
    document = parse_html(f'<link rel="stylesheet" href="{href}"><p>Text')
    styles = Styles(document, lambda page, link: sheets[link].encode() if link in sheets else None)
    return styles.css(document.root.find("head/link"))


def test_imports_are_filled_in_and_addresses_follow_them():
    sheets = {
        "../css/a.css": '/* @import "old.css"; */ @import url("sub/b.css") print; @import "gone.css";',
        "../css/sub/b.css": "p {background: url(dot.png)}",
    }
    assert css_of(sheets) == (
        '/* @import "old.css"; */ @media print {p {background: url("../css/sub/dot.png")}} '
        '@import url("../css/gone.css");'
    )


@pytest.mark.parametrize(
    ("css", "wanted"),
    [
        ('@import url("/f?wght@400;700"); p {}', '@import url("/f?wght@400;700"); p {}'),
        ('@import "b.css" layer(x) supports(display: grid) print;', "@media print {b {}}"),
        ("@import; p {}", " p {}"),
        ("p {background: url('my (1).png')}", 'p {background: url("../css/my (1).png")}'),
        ('p::after {content: "url(a.png)"}', 'p::after {content: "url(a.png)"}'),
        ('p {fill: url(#a); content: "\\d800\\1\\0"}', 'p {fill: url(#a); content: "\ufffd\ufffd\ufffd"}'),
        ("p {x: url(a.png)" + "(" * 5000, ""),
        ("p {x: url(a.png) " + "9" * 5000, ""),
    ],
    ids=["semicolon", "conditions", "no address", "brackets", "string", "escapes", "endless", "long number"],
)
def test_references_are_found_as_a_browser_finds_them(css, wanted):
    assert css_of({"../css/a.css": css, "../css/b.css": "b {}"}) == wanted


def test_a_sheet_that_the_source_lacks():
    assert css_of({}) is None


def test_a_sheet_cannot_end_its_element():
    assert "</" not in css_of({"../css/a.css": "</style><script>run()</script>"})


def test_imports_without_end_stop_at_the_limit():
    asked = []

    def read(page, link):
        asked.append(link)
        return f'@import "{len(asked)}a.css"; @import "{len(asked)}b.css";'.encode()

    document = parse_html('<style>@import "a.css";</style><p>Text')
    Styles(document, read).css(document.root.find("head/style"))
    assert len(asked) == MAX_SHEETS


@pytest.mark.parametrize(
    ("base", "reference", "wanted"),
    [
        ("../a/b.css?v=1/2", "c.css", "../a/c.css"),
        ("../a/b.css", "/c.css", "/c.css"),
        ("https://site.example/a/b.css", "../c.css", "https://site.example/c.css"),
        ("", "c.css", "c.css"),
    ],
)
def test_resolve(base, reference, wanted):
    assert resolve(base, reference) == wanted
