"""A person at the marking page, for the browser tests."""


class User:
    """Each action waits until the page has answered it. `clicks` counts the mouse clicks."""

    def __init__(self, tab, address):
        self.tab, self.clicks, self.errors = tab, 0, []
        tab.on("pageerror", self.errors.append)
        tab.goto(address)
        self.page = tab.frame_locator("iframe")
        self.settle()

    def second_tab(self):
        other = User(self.tab.context.new_page(), self.tab.url)
        other.tab.on("pageerror", self.errors.append)
        return other

    def tool(self, action, field):
        """Keep, Rename or Drop."""
        self.tab.locator(f'.entry[data-field="{field}"] .head').hover()
        self.press(f"{action} {field}")

    def settle(self):
        self.tab.locator("body[aria-busy=false]").wait_for()

    def click(self, locator, **options):
        locator.click(**options)
        self.clicks += 1
        self.settle()

    def press(self, name):
        self.click(self.tab.get_by_role("button", name=name, exact=True))

    def keys(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
            self.settle()

    def type(self, text):
        self.tab.keyboard.type(text)
        self.keys("Enter")

    def pick(self, selector, **options):
        self.click(self.page.locator(selector).first, **options)

    def teach(self, name, selector, **options):
        self.pick(selector, **options)
        self.type(name)

    def drag_over(self, selector, text):
        """Select `text` in the element with the mouse."""
        element = self.page.locator(selector).first
        element.scroll_into_view_if_needed()
        left, right, middle = element.evaluate(_SPAN_OF_TEXT, text)
        box = element.bounding_box()
        y = box["y"] + middle * box["height"]
        # Playwright's own drag waits for a timer in every frame, and none fires in the sandbox.
        mouse = self.tab.context.new_cdp_session(self.tab)
        for kind, share in (("mousePressed", left), ("mouseMoved", right), ("mouseReleased", right)):
            event = {
                "type": kind,
                "x": box["x"] + share * box["width"],
                "y": y,
                "button": "left",
                "clickCount": 1,
            }
            mouse.send("Input.dispatchMouseEvent", event)
        self.clicks += 1
        self.settle()

    def add(self, kind, names, members=None):
        self.press("+ Add")
        self.click(self.tab.locator(f"input[value={kind}]"))
        self.tab.locator("input[name=names]").fill(names)
        if members:
            self.tab.locator("input[name=members]").fill(members)
        self.press("Add")

    def select(self, field):
        self.click(self.tab.locator(f'.entry[data-field="{field}"] .selector'))

    def open(self, page):
        self.click(self.tab.get_by_role("rowheader", name=page))

    def show(self, tab):
        self.click(self.tab.get_by_role("tab", name=tab, exact=True))
        return self.tab.locator("#panel").inner_text()

    def cell(self, page, field):
        column = self.columns().index(field)
        return self.tab.locator("tbody tr").filter(has_text=page).locator("td").nth(column)

    def columns(self):
        return self.tab.locator("th[data-field] b").all_inner_texts()

    def save(self):
        self.press("Save…")
        self.press("Save new version")
        assert "Saved." in self.tab.locator("#review").inner_text()
        self.keys("Escape")


# Where a text starts and ends, and its middle line, as shares of the element's box.
_SPAN_OF_TEXT = """(element, text) => {
  const node = [...element.childNodes].find((child) => child.data?.includes(text));
  const range = element.ownerDocument.createRange();
  range.setStart(node, node.data.indexOf(text));
  range.setEnd(node, node.data.indexOf(text) + text.length);
  const [span, box] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
  return [
    (span.left - box.left) / box.width,
    (span.right - box.left) / box.width,
    (span.top + span.height / 2 - box.top) / box.height,
  ];
}"""
