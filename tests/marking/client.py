"""The marking page's server, driven as its scripts drive it but with no browser."""

from induction.jobs.mark import open_editor
from induction.learn.columns.nodes import Node
from induction.marking.server import create_app
from induction.sources.assets import Assets
from induction.store.workspace import Site

ORIGIN = "http://127.0.0.1:8000"
TOKEN = "token"


class Client:
    def __init__(self, site, *sources, **options):
        self.editor = open_editor(Site(site), sources, **options)
        self.http = create_app(self.editor, Assets(sources or Site(site).sources()), TOKEN).test_client()
        self.page = self.editor.pages[0]

    def get(self, path):
        return self.http.get(f"{ORIGIN}/{TOKEN}/{path}")

    def post(self, path, body=None, status=200):
        """The answer, or the message of a refusal."""
        response = self.http.post(f"{ORIGIN}/{TOKEN}/api/{path}", json=body, headers={"Origin": ORIGIN})
        assert response.status_code in (status if isinstance(status, tuple) else (status,)), response.text
        return response.json if response.status_code == 200 else response.text

    def here(self, path):
        return f"pages/{self.page.number}/{path}"

    def open(self, name):
        self.page = self.editor.page_called(name)

    def edit(self, edit, field=None, status=200, **details):
        path = {"path": field.split(".")} if field else {}
        return self.post(self.here("edit"), {"edits": [{"edit": edit, **path, **details}]}, status)

    def readings(self, xpath):
        """What a click on the element's first text offers."""
        element = self.page.document.root.xpath(xpath)[0]
        number = self.page.number_of(Node(element, "text" if element.text else ""))
        return self.get(f"api/{self.here(f'nodes/{number}')}").json

    def click(self, field, xpath, label=None, status=200):
        choice = next(c for c in self.readings(xpath)["choices"] if label in (None, c["label"]))
        return self.edit("map", field, status, **{key: choice[key] for key in ("text", "node", "attribute")})

    def teach(self, field, *xpaths, **shape):
        self.edit("add", field, **shape)
        for xpath in xpaths:
            self.click(field, xpath)

    def save(self):
        return self.post(self.here("save"), {"seal": self.post("review")["seal"]})

    @property
    def view(self):
        return self.get(f"api/{self.here('view')}").json

    @property
    def teaching(self):
        return self.editor.history.current

    def entry(self, field):
        return next(entry for entry in self.view["entries"] if entry["path"] == field.split("."))

    def column(self, field):
        """The field's cells, by page."""
        view = self.view
        at = view["columns"].index(field.split("."))
        return {self.editor.pages[row["page"]].name: row["cells"][at] for row in view["rows"]}

    def texts(self, field):
        return {name: cell.get("texts", []) for name, cell in self.column(field).items()}


def cell(caption):
    """The XPath of a value in the bookshop's table."""
    return f"//td[.='{caption}:']/following-sibling::td"
