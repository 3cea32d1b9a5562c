import pytest

from induction.page.linked_data import SCRIPTS, linked_graph
from induction.page.metadata import Origin
from induction.page.parse import parse_html
from induction.wrapper.fields import Field, Rule, read_fields, rule_values
from induction.wrapper.formats import Format
from induction.wrapper.profile import Profile


def read(field, html):
    problems = []
    root = parse_html(html).root
    return read_fields([field], root, Origin("https://shop.example/a/"), problems)[field.name], problems


@pytest.mark.parametrize(
    ("steps", "values"),
    [
        ({"after": "At:"}, ["1 Mill Lane, Flat 2, Saltby, SB1 (map)"]),
        ({"after": "Phone:"}, []),
        ({"after": "At:", "before": ","}, ["1 Mill Lane"]),
        ({"after": "Saltby,", "before": "|"}, ["SB1 (map)"]),
        ({"after": "At:", "before": "(", "split": ","}, ["1 Mill Lane", "Flat 2", "Saltby", "SB1"]),
        ({"split": ",", "part": -2}, ["Saltby"]),
        ({"split": ",", "part": 5}, []),
        ({"split": ",", "part": -5}, []),
        ({"after": ":", "split": ",", "part": 1, "through": -3}, ["1 Mill Lane, Flat 2"]),
    ],
)
def test_cuts(steps, values):
    root = parse_html("<p>At: 1 Mill Lane, <b>Flat&nbsp;2</b>, Saltby, SB1 (map)</p>").root
    assert rule_values(Rule("//p", **steps), root) == values


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Ann (story, lyrics), Bo [2], and Cy", ["Ann", "Bo", "Cy"]),
        (", Acme Inc., risk factors.", ["Acme Inc.", "risk factors"]),
        ("Andrea, Brigitte &", ["Andrea", "Brigitte"]),
        ("(voice) and", []),
        ("401(k), (Don't) Look (2008)", ["401(k)", "(Don't) Look"]),
    ],
)
def test_trimmed_items(text, items):
    assert rule_values(Rule("//p", split=",", trim=True), parse_html(f"<p>{text}</p>").root) == items


def test_a_dash_in_the_place_of_a_figure_is_no_value_and_no_problem():
    field = Field("share", (Rule("//td"),), profile=Profile(9, 1.0, always=True, firm=("digits",)))
    assert read(field, "<table><tr><td>–</td></tr></table>") == (None, [])


def test_dropped_parts():
    root = parse_html("<h1><small>New</small> Tin <i>lamp</i> <del>£9</del></h1><h1 hidden>Old</h1>").root
    assert rule_values(Rule("//h1", drop="small", unstruck=True), root) == ["Tin lamp"]


@pytest.mark.parametrize("xpath", ["//b[contains(.)]", '//b[@id and not(substring("(", 1, 2, 3))]'])
def test_a_wrong_number_of_arguments_is_refused_before_any_page_reaches_it(xpath):
    with pytest.raises(ValueError, match="number of arguments"):
        Rule(xpath)


@pytest.mark.parametrize("xpath", ['//b[hasclass("x")]', "//b[$x]", "//b[has-class()]", "//b[. or foo (1)]"])
def test_an_unknown_name_is_refused_before_any_page_reaches_it(xpath):
    with pytest.raises(ValueError, match="is not known"):
        Rule(xpath)


def test_a_part_needs_a_separator():
    with pytest.raises(ValueError, match="`part` needs `split`"):
        Rule("//p", part=1)


def test_joined_nodes_keep_the_spacing_of_the_page():
    root = parse_html("<p><b>By</b> <a>Ann</a>, <a>Bo</a><i> and </i>Cy<script>x</script></p>").root
    assert rule_values(Rule("//b/following-sibling::node()", join=True), root) == ["Ann, Bo and Cy"]


def test_json_ld_is_read_by_type_and_path():
    data = '{"@graph": [{"@type": "Book", "author": [{"name": "A &amp; B"}, {"name": "C"}], "price": 1.50}]}'
    root = parse_html(f'<script type="application/ld+json">{data}</script><p>x</p>').root
    assert rule_values(Rule(SCRIPTS, json="Book.author.name"), root) == ["A & B", "C"]
    assert rule_values(Rule(SCRIPTS, json="Book.price"), root) == ["1.50"]
    assert rule_values(Rule(SCRIPTS, json="Film.price"), root) == []


@pytest.mark.parametrize("script", ["{broken", "[" * 100_000, "3", '{"a": ' * 50 + "1" + "}" * 50])
def test_bad_or_bottomless_json_ld_gives_nothing(script):
    assert linked_graph(script).paths == {}


def test_half_a_surrogate_pair_can_be_written():
    assert linked_graph(r'{"name": "a\ud83d"}').paths == {"Thing.name": ["a?"]}


def test_several_different_values_are_not_guessed_between():
    field = Field("price", (Rule("//b"),))
    assert read(field, "<b>5</b><b>5</b>") == ("5", [])
    assert read(field, "<b>5</b><b>7</b>") == (
        None,
        ['price: 2 different values where one is expected: "5", "7"'],
    )


def test_spare_rules_step_in_unless_they_disagree():
    field = Field("price", (Rule("//b"), Rule("//i"), Rule("//u")))
    assert read(field, "<b>5</b><i>7</i>") == ("5", [])
    assert read(field, "<i>7</i>") == ("7", [])
    assert read(field, "<i>7</i><u>9</u>") == (None, ['price: its rules disagree: "7" or "9"'])


def test_a_value_that_breaks_the_profile_is_null_and_quoted():
    field = Field("price", (Rule("//b"),), profile=Profile(30, 1.0, firm=("digits",)))
    assert read(field, "<b>Ask us</b>") == (
        None,
        ['price: refused "Ask us": no digit, where every sampled value had one'],
    )


def test_absence_is_reported_only_where_a_value_is_due():
    rules, always = (Rule("//b"),), Profile(30, 1.0, always=True)
    assert read(Field("a", rules), "<p>x</p>") == (None, [])
    assert read(Field("a", rules, required=True), "<p>x</p>")[1] == ["a: missing, but required"]
    assert read(Field("a", rules, profile=always), "<p>x</p>")[1] == [
        "a: missing, though every sampled page had it"
    ]
    assert read(Field("a", rules, blanks=("N/A",), profile=always), "<b>N/A</b>") == (None, [])
    assert "teach it again" in read(Field("a", ()), "<p>x</p>")[1][0]


def test_members_are_read_in_their_container_and_doubts_say_where():
    members = (
        Field("who", (Rule("b"),), required=True),
        Field("at", (Rule("a/@href"),), format=Format("url")),
    )
    group = Field("notes", (Rule("//li"),), many=True, members=members)
    assert read(group, '<ul><li><b>Ann</b></li><li><a href="b">x</a></li></ul>') == (
        [{"who": "Ann", "at": None}, {"who": None, "at": "https://shop.example/a/b"}],
        ["notes[2].who: missing, but required"],
    )


def test_joined_elements_keep_the_space_that_the_rule_does_not_select():
    root = parse_html("<p><span>7 May</span>\n<span>noon</span><b>!</b></p>").root
    assert rule_values(Rule("//p/*", join=True), root) == ["7 May noon!"]


def test_a_year_and_a_time_that_only_a_style_parts_are_not_run_together():
    root = parse_html("<time>7 May 2020<i></i>4:29 PM</time>").root
    assert rule_values(Rule("//time"), root) == ["7 May 2020 4:29 PM"]


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("LEEDS 3 May 2020, 9:15 GMT (AP)", ["3 May 2020, 9:15 GMT"]),
        ("Posted 3 May 2020 and changed on 5 May 2020", ["3 May 2020", "5 May 2020"]),
        ("Doors open 19:30", []),
    ],
)
def test_only_date_keeps_each_date(text, dates):
    assert rule_values(Rule("//p", only_date=True), parse_html(f"<p>{text}</p>").root) == dates


@pytest.mark.parametrize(("former", "values"), [("£25", []), ("£30", ["£30"])])
def test_a_struck_copy_of_the_price_is_no_former_price(former, values):
    root = parse_html(f"<div><span><s>{former}</s></span> <b>£25</b></div>").root
    assert rule_values(Rule("//s"), root) == values


def test_a_former_price_may_be_the_next_items_price():
    root = parse_html("<ul><li><s>£30</s> £25</li><li>£30</li></ul>").root
    assert rule_values(Rule("//s"), root) == ["£30"]
