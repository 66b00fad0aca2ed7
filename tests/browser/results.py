"""Steps that the browser tests of the results page share."""

from playwright.sync_api import expect

from harness.live import settled

# The colours on the map's canvas, leaving out what is see-through.
PAINTED = """() => {
    const canvas = document.querySelector('canvas.dots');
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const colours = new Set();
    for (const pixel of new Uint32Array(data.buffer)) {
        const [red, green, blue] = [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255];
        if (pixel >>> 24 === 255) colours.add(`rgb(${red}, ${green}, ${blue})`);
    }
    const chips = [...document.querySelectorAll('#legend .chip')];
    return chips.every(chip => colours.has(getComputedStyle(chip, '::before').backgroundColor));
}"""


def send(api, task_id, files):
    """Uploads `(name, bytes)` pairs and returns the selection that takes them all in.

    It is made afresh, as otherwise it would depend on how the uploads fell into runs.
    """
    for name, content in files:
        api.post(
            f"/api/v1/tasks/{task_id}/photos/", files={"file": (name, content)}
        ).raise_for_status()
    api.post(f"/api/v1/tasks/{task_id}/runs/").raise_for_status()
    return settled(api, task_id)


def publish_by_form(page, server, title, target, **fields):
    """Returns the new task's id and join link, and leaves the page on the task's map."""
    page.goto(f"{server.url}/tasks/new/")
    for name, value in {"title": title, "lat": target[0], "lon": target[1], **fields}.items():
        control = page.locator(f"#task-form [name={name}]")
        if not control.is_visible():
            page.locator(f"#task-form details:has([name={name}]) > summary").click()
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(str(value))
    page.click("#task-form .primary")
    join_url = page.locator("#join-url").input_value()
    page.get_by_role("link", name="Open the map").click()
    expect(page.locator("#status")).to_have_text("Up to date")
    return page.url.split("/")[-2], join_url


def expect_picks(page, ids):
    page.wait_for_function(
        """ids => [...document.querySelectorAll('#strip .tile')]
            .map(tile => tile.dataset.photo).join() === ids.join()""",
        arg=ids,
    )


def expect_clusters_on_map(page):
    """Every colour in the legend is painted on the map."""
    expect(page.locator("#legend .chip").nth(1)).to_be_attached()
    page.wait_for_function(PAINTED)
