"""Raised figures, formulas, code and lazy pictures, in text and in Markdown."""

import pytest

from induction.page.blocks import Content, join_blocks, text_blocks
from induction.page.images import image_address, source_address
from induction.page.markup import render
from induction.page.parse import parse_html


def text_of(html):
    return join_blocks(text_blocks(parse_html(html).body))


def rendered(html, form="markdown"):
    document = parse_html(html, "https://a.example/")
    return render(document, Content(text_blocks(document.body), [document.body]), form)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("$19<sup>99</sup>", "$19.99"),
        ("<sup>$</sup>19<sup>.99</sup>", "$19.99"),
        ("<b>$</b><b>1,299</b>\n <sup>00</sup> each", "$1,299.00 each"),
        ("<span>1.299</span><sup>95</sup> €", "1.299,95 €"),
        ('<html lang="de-AT">19<sup>99</sup> <i>zł</i>', "19,99 zł"),
        ('<html lang="fr">19<sup>€99</sup>', "19,99€"),
        ('£<span>19<span>.</span></span><span class="price-fraction">99</span>', "£19.99"),
        ('<div class="price">19<span class="cents">99</span></div>', "19.99"),
        ('<span class="sr-only">$19.99</span><span aria-hidden="true">$19<sup>99</sup></span>', "$19.99"),
        ("$74<small>44</small>", "$74.44"),
        ('$74 <span style="vertical-align:super">44/each</span>', "$74.44/each"),
        ('<b>$</b><b>74</b><b class="sr-only">.</b><b>44</b>', "$74.44"),
        ("CHF 74<sup>44</sup>", "CHF 74.44"),
        ("60€<sup>63</sup>", "60€63"),
        ("$5 <b>12</b> left", "$5 12 left"),
        ("10<sup>10</sup> CFU in the USA 2020<sup>12</sup>", "10¹⁰ CFU in the USA 2020¹²"),
        ('10<span style="vertical-align: super">3</span>', "10³"),
        ("e<sup>ix</sup>, 2<sup>r</sup>, n<sup>o</sup>", "e^ix, 2^r, no"),
        ('3<span class="sr-only">+</span><span>1</span>⁄<span>2</span>', "3+1⁄2"),
        ("10<sup>23</sup> atoms", "10²³ atoms"),
        ("$10<sup>6</sup>", "$10⁶"),
        ("$19.99<sup>12</sup>", "$19.99¹²"),
        ('$19<sup><a href="#n">12</a></sup>', "$19¹²"),
        ("10<sup>−3</sup> m<sup>2</sup>", "10⁻³ m²"),
        ("2<sup>n+1</sup> and 10<sup>2.5</sup> and e<sup>x</sup>", "2^(n+1) and 10^(2.5) and e^x"),
        ("2<sup>2<sup>3</sup></sup>", "2^(2^3)"),
        ("H<sub>2</sub>O and x<sub>max</sub>", "H₂O and x_max"),
        (
            "1<sup>st</sup>, XIX<sup>e</sup>, Lamp<sup>®</sup>, said<sup>[1]</sup>",
            "1st, XIXe, Lamp®, said[1]",
        ),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(html, text):
    assert text_of(html) == text
    assert rendered(html).replace("\\", "").replace("*", "").startswith(text[:3])


def test_raised_cents_in_markdown_and_html():
    assert rendered("<p>$19 <sup>99</sup> or 10<sup>3</sup>") == "$19.99 or 10³"
    assert rendered("<p>10<sup>3</sup>", "html") == "<div><p>10<sup>3</sup></p></div>"


HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
SOURCE = r'<annotation encoding="application/x-tex">\frac{1}{2}</annotation>'
ANNOTATED = f"<math><semantics>{HALF}{SOURCE}</semantics></math>"


@pytest.mark.parametrize(
    "formula",
    [
        f"<math>{HALF}</math>",
        ANNOTATED,
        f"<math>{HALF}</math>".replace("<m", "<mml:m").replace("</m", "</mml:m"),
        r'<math alttext="{\displaystyle \frac{1}{2}}"><mi>?</mi></math>',
        f'<span><span>{ANNOTATED}</span><span aria-hidden="true"><span>2</span><span>1</span></span></span>',
        f'<span><span style="display:none">{ANNOTATED}</span><img aria-hidden="true" src="f.svg"></span>',
        f'<x-drawn aria-hidden="true">21</x-drawn><x-spoken><math>{HALF}</math></x-spoken>',
        r'<span class="MathJax_Preview">1/2</span><span class="MathJax">21</span>'
        r'<script type="math/tex">\frac{1}{2}</script>',
        r'<img class="latex" src="f.png" alt="\frac{1}{2}">',
        r'<span data-tex="\frac{1}{2}">21</span>',
    ],
)
def test_a_formula_comes_once_as_tex(formula):
    html = f"<p>Take {formula} of it.</p>"
    assert text_of(html) == rendered(html) == r"Take $\frac{1}{2}$ of it."


def test_mathml_with_no_tex_keeps_its_numbers_apart():
    math = "<msup><mn>2</mn><mn>10</mn></msup><mo>-</mo><mn>3</mn><msqrt><mn>4</mn><mn>5</mn></msqrt>"
    assert text_of(f'<math display="block">{math}</math>') == r"$$2^{10}-3\sqrt{4 5}$$"


def test_tex_in_the_text_is_not_escaped():
    text = r"So $$\frac{a_1}{b_2}$$ and \(x_1\) cost $5_a or $6."
    assert rendered(f"<p>{text}") == text.replace("5_", r"5\_")


def test_an_address_with_a_space_is_a_whole_link():
    html = '<p><a href="/my file).pdf">f</a><img src="/a b.png" alt="[x]"><img>'
    assert rendered(html) == r"[f](https://a.example/my%20file%29.pdf)![\[x\]](https://a.example/a%20b.png)"


def test_tex_opens_no_markup():
    assert rendered('<p><span data-tex="<img src=x>[a](b)">x</span>') == "$< img src=x>[a] (b)$"


CODE = ["if ready:", "    sail(1)", "", "rest()"]


def each(form):
    return "".join(form.format(number=number, line=line) for number, line in enumerate(CODE, 1))


@pytest.mark.parametrize(
    "listing",
    [
        "<pre>" + each('<span class="lineno">{number} </span>{line}\n') + "</pre>",
        "<pre>" + each('<span style="user-select:none">{number}</span>{line}\n') + "</pre>",
        "<table><tr><td><pre>" + each("{number}\n") + "</pre><td><pre>" + each("{line}\n") + "</pre></table>",
        '<div><div class="gutter">1<br>2<br>3<br>4</div><pre>' + each("{line}<br>") + "</pre></div>",
        "<pre><code>" + each("<div><span>{line}</span><br></div>") + "</code></pre>",
        "<pre>" + each('<span class="line">{line}</span>') + "</pre>",
        '<div style="white-space:pre">' + each("<div>{line}<br></div>") + "</div>",
        '<pre><div class="toolbar">python<button>Copy</button></div>' + each("{line}\n") + "</pre>",
        "<pre><code>" + each("{line}\n") + '</code><ul class="pre-numbering"><li>1<li>2</ul></pre>',
        '<code style="white-space: pre">' + each("{line}\n") + "</code>",
        '<table class="code">' + each('<tr><td class="line-number">{number}<td>{line}\n') + "</table>",
    ],
)
def test_code_keeps_its_lines_and_loses_their_numbers(listing):
    assert text_of(listing).split("\n") == CODE
    assert rendered(listing).split("\n") == ["```", *CODE, "```"]


def test_numbers_that_are_data_stay():
    assert text_of('<table><tr><td class="line-number">1<td>Rope</table>') == "1\tRope"
    assert text_of('<pre class="line-numbers"><code class="line-numbers">42</code></pre>') == "42"


@pytest.mark.parametrize(
    "listing",
    [
        '<pre><code class="hljs language-rust">x</code></pre>',
        '<figure class="highlight rust"><pre>x</pre></figure>',
        '<pre data-lang="Rust">x</pre>',
        '<pre class="brush: rust">x</pre>',
        '<div class="highlight-rust"><div class="highlight"><pre>x</pre></div></div>',
    ],
)
def test_a_fence_names_the_language(listing):
    assert rendered(listing) == "```rust\nx\n```"
    assert '<pre class="language-rust">' in rendered(listing, "html")


def test_code_cannot_end_its_fence():
    assert rendered("<pre>```\n&lt;b></pre>") == "````\n```\n<b>\n````"


@pytest.mark.parametrize(
    "image",
    [
        '<img src="data:image/gif;base64,R0" data-original="/p.jpg">',
        '<img src="/img/spacer.png" data-lazy-src="/p.jpg" data-fallback-src="/none.jpg">',
        '<img class="lazyload" src="/grey.png" data-src="/p.jpg">',
        '<img data-srcset="/small,1.jpg 300w, /p.jpg 900w">',
        '<img srcset="/p.jpg">',
        '<img src="data:,"><noscript><img src="/p.jpg"></noscript>',
        '<picture><source data-srcset="/p.jpg"><img src="data:,"></picture>',
        '<img src="/lqip.jpg" data-srcset="/p.jpg 2x">',
        '<img src="/grey.png" data-lazy-img="/p.jpg">',
        '<img src="/blank.png" data-picture="/p.jpg">',
        '<picture><source srcset="/s.jpg 1x,/p.jpg 2x"><img src=""></picture>',
        '<img src="/p.jpg" srcset="/big.jpg 2x" data-lazy="true">',
    ],
)
def test_a_lazy_image_gives_its_real_address(image):
    element = parse_html(image).root.find(".//img")
    assert image_address(element) == source_address(element) == "/p.jpg"
    assert rendered(f"<p>See {image}") == "See ![](https://a.example/p.jpg)"
