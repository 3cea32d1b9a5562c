from induction.content import auto
from induction.page.parse import parse_html


def test_a_list_inside_a_box_named_toc_is_the_content_of_its_own_page():
    titles = [f"4.{number} How the harbour was dredged, and who paid for it" for number in range(6)]
    entries = "".join(f'<dt><a href="{number}.html">{title}</a></dt>' for number, title in enumerate(titles))
    footer = '<div class="navfooter">3.9. The section before this one, in full</div>'
    page = parse_html(f'<div><h1>Chapter 4</h1><div class="toc"><dl>{entries}</dl></div></div>{footer}')
    assert auto.extract(page).text.split("\n") == titles
