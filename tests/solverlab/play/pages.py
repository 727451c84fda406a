"""What the tests of the three pages share."""

from tests.solverlab.play.serving import wait_until


def expect(target):
    """Playwright's `expect`, imported late so that these tests can skip without it."""
    from playwright.sync_api import expect

    return expect(target)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}
WIDER_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}


def middle(target):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """With a finger, for which Playwright has only a tap."""
    touch = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        points = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.detach()


def hold(page, route, act):
    """Keep the request that `act` makes waiting. Returns the function that lets it through."""
    held = []
    page.route(f"**/api/{route}", lambda request: held.append(request), times=1)
    act()
    wait_until(lambda: page.wait_for_timeout(10) or held, seconds=30)
    return held[0].continue_


def race(page):
    """Run the page's race under the shortest limit. Returns each row's text by solver."""
    card = page.locator(".race:visible")
    card.get_by_label("Time limit").select_option("0.25")
    button(card, "Race").click()
    expect(card.get_by_role("status")).to_contain_text("Finished")
    return {text.split()[0]: text for text in card.locator("tbody tr").all_inner_texts()}
