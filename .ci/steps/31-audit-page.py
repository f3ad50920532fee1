"""Usage: 31-audit-page.py CHROMIUM PAGE, where PAGE reports on the `valid` fixture as the step edits it."""

import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

DIFF, FLAKY = "diff-summary", "flaky-tests"
WIDTHS = (1280, 768, 390)


def expect_rows(page: Page, *names: str) -> None:
    expect(page.locator(".skills tbody:visible th button")).to_have_text(list(names))


def expect_open(page: Page, *names: str) -> None:
    expect(page.locator(".skills [aria-expanded=true]")).to_have_text(list(names))


def left_and_right(page: Page, selector: str) -> list[tuple[float, float]]:
    boxes = [element.bounding_box() for element in page.locator(f"{selector} >> visible=true").all()]
    return [(box["x"], box["x"] + box["width"]) for box in boxes if box]


def search(page: Page) -> None:
    expect_rows(page, FLAKY, DIFF)
    page.keyboard.press("/")
    page.keyboard.type("REVIEWERS diff")
    expect_rows(page, DIFF)
    expect(page.locator("#count")).to_have_text("1 of 2 skills")
    page.fill("#search", "outdated-pattern")
    expect_rows(page, FLAKY)
    page.keyboard.press("Escape")
    expect_rows(page, FLAKY, DIFF)


def sort(page: Page) -> None:
    page.get_by_role("button", name="Skill", exact=True).click()
    expect_rows(page, DIFF, FLAKY)
    page.keyboard.press("Enter")
    expect_rows(page, FLAKY, DIFF)
    expect(page.locator("[aria-sort=descending]")).to_have_text("Skill")
    tokens = page.locator(".skills td.tokens")
    page.get_by_role("button", name="Tokens").click()
    numbers = [int(text) for text in tokens.all_inner_texts()]
    assert numbers == sorted(set(numbers), reverse=True) and len(numbers) == 2, numbers


def open_skill(page: Page) -> None:
    finding = page.locator(".skills .message", has_text="Take a deep breath")
    expect(finding).to_be_hidden()
    page.get_by_role("button", name=FLAKY).press("Enter")
    expect(finding).to_be_visible()
    page.keyboard.press("Space")
    expect(finding).to_be_hidden()
    page.locator("#cost").get_by_role("link", name=FLAKY).click()
    expect(finding).to_be_visible()
    expect(page.locator(".open .findings")).to_be_in_viewport()


def filter_by_cell(page: Page) -> None:
    page.get_by_role("button", name="category review, tier 2: 1 skill").click()
    expect_rows(page, DIFF)
    page.get_by_role("button", name="Remove the filter: category review, tier 2").click()
    expect_rows(page, FLAKY, DIFF)


def filter_by_severity_and_rule(page: Page) -> None:
    page.get_by_role("button", name="Errors 1 for 1 skill").click()
    expect_rows(page, FLAKY)
    expect(page.locator("#count")).to_be_in_viewport()
    page.get_by_role("button", name="Valid skills").click()
    expect_rows(page, DIFF)
    page.locator(".totals").get_by_role("button", name="Warnings").click()
    expect_rows(page, FLAKY)
    expect(page.locator("#outside")).to_contain_text("broken.agent.md")
    page.get_by_text("Replace outdated patterns").click()
    page.get_by_role("button", name="advice outdated-pattern").click()
    expect_rows(page, FLAKY)
    expect(page.locator("#outside")).to_be_hidden()


def tasks_show_what_they_count(page: Page) -> None:
    tasks = page.locator(".tasks > li", has=page.locator(".action")).all()
    assert len(tasks) >= 3, tasks
    for task in tasks:
        task.locator("summary").click()
        task.locator(".action").click()
        skills = int(task.locator(".extent").inner_text().split()[-2])
        expect(page.locator(".skills tbody:visible")).to_have_count(skills)


def links_and_back(page: Page) -> None:
    page.locator("#search").press_sequentially("reviewers")
    page.get_by_role("button", name=DIFF).click()
    link = page.url
    assert link.endswith(f"#skill={DIFF}&search=reviewers"), link
    page.locator("#cost").get_by_role("link", name=FLAKY).click()
    assert page.url.endswith(f"#skill={FLAKY}"), page.url
    expect_rows(page, FLAKY, DIFF)
    page.go_back()
    expect_open(page, DIFF)
    expect(page.locator("#cost").get_by_role("link", name=FLAKY)).to_be_in_viewport()
    page.go_back()
    expect_open(page)
    page.get_by_role("link", name="Hosts").click()
    page.go_back()
    page.reload()
    expect(page.locator("#search")).to_have_value("reviewers")
    expect_rows(page, DIFF)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect_rows(page, FLAKY, DIFF)

    page.goto("about:blank")
    page.goto(link)
    expect_rows(page, DIFF)
    expect(page.locator(".open .detail")).to_be_in_viewport()
    page.goto(link.split("#")[0] + "#skill=flaky")
    expect(page.locator("#search")).to_have_value("flaky")


def typing_moves_nothing(page: Page) -> None:
    page.locator("#skills").evaluate("section => section.scrollIntoView()")
    box = page.locator("#search")
    before = box.bounding_box()
    box.press_sequentially("zzz")
    expect(page.locator("#no-match")).to_be_visible()
    assert box.bounding_box() == before, (box.bounding_box(), before)


def open_skills_can_be_read(page: Page) -> None:
    for name in (FLAKY, DIFF):
        page.get_by_role("button", name=name).click()
    expect(page.locator(".open", has_text=DIFF).last).to_contain_text("never says when to use the skill")
    width = page.evaluate("innerWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    edges = left_and_right(page, ".open :is(.description, .message)")
    assert edges and all(left >= 0 and left + 250 < right <= width for left, right in edges), edges
    edges = left_and_right(page, ".hosts td, .open .badge")
    assert edges and all(right <= width for _, right in edges), edges


def colour_is_never_alone(page: Page) -> None:
    for severity in ("error", "warning", "advice"):
        texts = page.locator(f":is(#to-do, #skills) .badge.{severity}").all_text_contents()
        assert texts and all(severity in text for text in texts), texts
    unknown = page.locator(".chart li", has_text="no known budget").first
    expect(unknown.locator(".unknown")).to_be_visible()
    expect(unknown.locator(".within")).to_have_count(0)


def text_stays_text(page: Page) -> None:
    expect(page.locator(".description").first).to_contain_text("a|b <script>window.ran=1</script><img")
    assert page.evaluate("window.ran") is None


AT_ANY_WIDTH = (search, sort, filter_by_cell, tasks_show_what_they_count, colour_is_never_alone, text_stays_text)
AT_EACH_WIDTH = (open_skill, filter_by_severity_and_rule, links_and_back, typing_moves_nothing, open_skills_can_be_read)


def main(chromium: str, path: str) -> None:
    address = Path(path).as_uri()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"]).new_page()
        requests: set[str] = set()
        errors: list[str] = []
        page.on("request", lambda request: requests.add(request.url.split("#")[0]))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text))
        for width in WIDTHS:
            page.set_viewport_size({"width": width, "height": 720})
            for check in AT_EACH_WIDTH + (AT_ANY_WIDTH if width == WIDTHS[0] else ()):
                page.goto("about:blank")
                page.goto(address)
                check(page)
        assert (requests, errors) == ({address}, []), (requests, errors)
    print(f"searched, sorted, filtered, followed links and went back, at {WIDTHS} px")


if __name__ == "__main__":
    main(*sys.argv[1:])
