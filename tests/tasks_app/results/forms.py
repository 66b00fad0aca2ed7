"""Fills in a page's form as a browser would."""

import re
from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.open, self.is_in_form = {}, None, False

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.is_in_form = attrs.get("method") == "post"
        elif not self.is_in_form:
            return
        elif tag == "input":
            if attrs.get("type") not in ("checkbox", "radio"):
                self.values.setdefault(attrs["name"], []).append(attrs.get("value", ""))
            elif "checked" in attrs:
                self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on"))
        elif tag in ("select", "textarea"):
            self.open = (tag, attrs["name"])
            self.values[attrs["name"]] = [""]
        elif tag == "option" and "selected" in attrs:
            self.values[self.open[1]] = [attrs["value"]]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def fields_of(response):
    """What the page's form would send if it were left as it is."""
    parser = _Fields()
    parser.feed(response.text)
    return {
        name: [re.sub(r"\r?\n", "\r\n", each) for each in values]
        for name, values in parser.values.items()
    }
