"""Sales, embedded JSON, microdata and generated classes, with no labels and taught."""

import json

import pytest

from tests.learn.catalogue import found, name, page, pages, taught, word

SALES = {
    "del": '<del><span class="price">{old}</span></del> <ins><span class="now">{price}</span></ins>',
    "class": '<span class="price price--old">{old}</span> <span class="price price--sale">{price}</span>',
    "style": '<span class="price" style="text-decoration:line-through">{old}</span> <b>{price}</b>',
}


def price(number):
    return f"£{11 + 3 * number}.{10 + number}"


def offer(number, sale=""):
    shown = (sale or '<span class="price">{price}</span>').format(
        price=price(number), old=f"£{400 + number}.00"
    )
    return f'<div class="buy">{shown}</div><p>Maker: {name(number)}</p>'


def learned(sample, is_taught):
    return taught(sample, {"price": price(0)}, {"price": price(1)}) if is_taught else found(sample)


@pytest.mark.parametrize("is_taught", [False, True])
@pytest.mark.parametrize("sale", SALES)
def test_the_price_is_the_one_to_pay_where_some_sampled_pages_are_on_sale(sale, is_taught):
    extract = learned(pages(lambda number: offer(number, SALES[sale] * (number % 4 == 3)), 16), is_taught)
    assert [extract(page(20, offer(20, own))).fields["price"] for own in ("", SALES[sale])] == [price(20)] * 2


@pytest.mark.parametrize("is_taught", [False, True])
@pytest.mark.parametrize("sale", SALES)
def test_a_price_that_is_struck_out_after_the_sample_is_never_given(sale, is_taught):
    row = learned(pages(offer), is_taught)(page(20, offer(20, SALES[sale])))
    assert (row.fields["price"], row.status) in [(price(20), "ok"), (None, "partial")]


def state(number):
    sizes = [
        {"title": size, "price": f"{number + at}.50", "available": at != 1} for at, size in enumerate("SML")
    ]
    return {"product": {"vendor": name(number), "variants": sizes[: 2 + number % 2], "theme": word(number)}}


def variants(number):
    own = state(number)["product"]["variants"]
    return [{"title": v["title"], "price": v["price"], "available": str(v["available"]).lower()} for v in own]


EMBEDDINGS = {
    "json script": '<script type="application/json" id="data">{}</script>',
    "window": "<script>window.STATE = {};</script>",
    "attribute": "<div data-product='{}'></div>",
}


@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_embedded_json_is_found_taught_and_grouped(embedding):
    def body(number):
        return f"<p>Colour: {word(1000 + number)}</p>" + EMBEDDINGS[embedding].format(
            json.dumps(state(number))
        )

    fields = found(pages(body))(page(21, body(21))).fields
    assert (fields["vendor"], fields["variants"]) == (name(21), variants(21))
    extract = taught(pages(body), {"look": word(0), "sizes": [{"size": "S", "cost": "0.50"}]})
    sizes = [{"size": own["title"], "cost": own["price"]} for own in variants(21)]
    assert extract(page(21, body(21))).fields == {"look": word(21), "sizes": sizes}


def test_microdata_in_attributes():
    def body(number):
        stock = ("InStock", "OutOfStock")[number % 2]
        return (
            f'<p>Maker: {name(number)}</p><link itemprop="availability" href="https://schema.org/{stock}">'
            f'<span itemprop="ratingValue" content="3.{number}"></span>'
        )

    fields = found(pages(body))(page(21, body(21))).fields
    assert (fields["availability"], fields["rating_value"]) == ("https://schema.org/OutOfStock", "3.21")


def test_generated_classes_anchor_nothing_when_words_do():
    def body(number, build):
        return (
            f'<div class="css-1{build}9z mt-2">'
            f'<span class="sc-{build} Offer_price__{build}2">{price(number)}</span>'
            f'</div><div class="seller flex"><b class="x{build}7q font-bold">{name(number)}</b></div>'
        )

    extract = taught(pages(lambda number: body(number, "aB3c")), {"price": price(0), "seller": name(0)})
    assert extract(page(20, body(20, "Zk8w"))).fields == {"price": price(20), "seller": name(20)}


def test_two_layouts_of_the_same_details_share_their_columns():
    def body(number):
        if number % 3:
            return f"<table><tr><th>Maker<td>{name(number)}<tr><th>Code<td>K-{700 + number}</table>"
        return f"<dl><dt>Maker<dd>{name(number)}<dt>Code<dd>K-{700 + number}</dl>"

    extract = found(pages(body, 18))
    for number in (20, 21):
        assert extract(page(number, body(number))).fields == {
            "maker": name(number),
            "code": f"K-{700 + number}",
        }


def test_no_found_price_is_a_saving_on_some_pages():
    def box(number):
        lines = [f"List: £{number + 40}.00", f"Ours: £{number + 30}.00", f"(save: £10.00 {number}%)"]
        shown = lines if number % 2 else [f"£{number + 30}.00"]
        return f'<div class="box">{"".join(f"<div class=price>{line}</div>" for line in shown)}</div>'

    fields = found(pages(box))(page(21, box(21))).fields
    assert fields and "save" not in str(fields.get("price"))
