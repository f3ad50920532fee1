"""Usage: 31-audit-page.py CHROMIUM FOLDER, where the step has put its two catalogs and their pages in FOLDER."""

import html
import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page, expect, sync_playwright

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
    page.get_by_role("button", name="Errors 2 for 1 skill").click()
    expect_rows(page, FLAKY)
    expect(page.locator("#outside li:visible")).to_contain_text("broken.agent.md")
    expect(page.locator("#count")).to_be_in_viewport()
    page.get_by_role("button", name="Valid skills").click()
    expect_rows(page, DIFF)
    page.locator(".totals").get_by_role("button", name="Warnings").click()
    expect_rows(page, FLAKY)
    page.get_by_text("Replace outdated patterns").click()
    page.get_by_role("button", name="advice outdated-pattern").first.click()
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
    page.get_by_role("link", name="Hosts", exact=True).click()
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
    edges = left_and_right(page, "#hosts td, .open .badge")
    assert edges and all(right <= width for _, right in edges), edges


def colour_is_never_alone(page: Page) -> None:
    page.get_by_role("button", name=FLAKY).click()
    for severity in ("error", "warning", "advice"):
        texts = page.locator(f":is(#to-do, .urgency, .findings) .badge.{severity}").all_text_contents()
        assert texts and all(severity in text for text in texts), texts
    unknown = page.locator(".chart li", has_text="no known budget").first
    expect(unknown.locator(".unknown")).to_be_visible()
    expect(unknown.locator(".within")).to_have_count(0)


def text_stays_text(page: Page) -> None:
    expect(page.locator(".description").first).to_contain_text("a|b <script>window.ran=1</script><img")
    assert page.evaluate("window.ran") is None


def the_address_keeps_the_view(page: Page) -> None:
    page.get_by_role("button", name="Valid skills").click()
    page.get_by_role("link", name="Skills", exact=True).click()
    link = page.url
    assert link.endswith("#skills&only=valid"), link
    page.goto("about:blank")
    page.goto(link)
    expect_rows(page, DIFF)
    expect(page.locator("#search")).to_be_in_viewport()


def back_undoes_a_sort(page: Page) -> None:
    page.get_by_role("button", name="Skill", exact=True).click()
    expect_rows(page, DIFF, FLAKY)
    page.go_back()
    expect_rows(page, FLAKY, DIFF)
    expect(page.locator("[aria-sort=descending]")).to_have_text("Findings")


def an_open_skill_turns_its_arrow(page: Page) -> None:
    button = page.get_by_role("button", name=FLAKY)
    arrow = "button => getComputedStyle(button, '::before').transform"
    closed = button.evaluate(arrow)
    button.click()
    assert button.evaluate(arrow) != closed


def shown_names(page: Page) -> list[str]:
    return page.locator(".skills tbody:not([hidden]) th button").all_text_contents()


def open_by_search(page: Page, name: str) -> Locator:
    page.fill("#search", name)
    page.locator(".skills tbody:not([hidden]) th button").first.click()
    expect(page.locator(".open th button")).to_have_text(name)
    return page.locator(".open .detail")


def the_best_match_is_first(page: Page) -> None:
    page.fill("#search", "go")
    names = shown_names(page)
    assert names[:3] == ["go", "go-modules", "google-maps"] and len(names) > 1_000, names[:5]


def a_dropped_skill_says_where_and_why(page: Page) -> None:
    reasons = open_by_search(page, "inner").locator(".reasons")
    expect(reasons).to_contain_text(re.compile("dropped .*Claude Code.*: .*nested"))
    expect(reasons.locator("li", has_text="Codex").locator(".badge")).to_have_text("not found")
    expect(reasons).not_to_contain_text("loads")


def a_shared_finding_has_its_own_line(page: Page) -> None:
    detail = open_by_search(page, "go")
    expect(detail.locator(".source", has_text="unknown-key")).to_contain_text("my skills/go/SKILL.md:5")
    expect(detail.locator(".source", has_text="weak-trigger")).to_contain_text("my skills/go/SKILL.md:3")


def each_host_and_rule_has_a_filter(page: Page) -> None:
    expect(page.locator("[data-key=host] optgroup option")).to_have_count(7)
    reported = set(re.findall(r">(?:error|warning|advice) ([\w-]+)</button>", page.content()))
    offered = {option.split()[0] for option in page.locator("[data-key=rule] option").all_text_contents()[1:]}
    assert offered == reported and len(offered) >= 4, (offered, reported)
    page.locator("#hosts").get_by_role("button", name="Claude Code drops").click()
    assert "inner" in shown_names(page) and len(shown_names(page)) < 5
    page.select_option("[data-key=host]", "host:codex")
    assert "tagged" not in shown_names(page)
    page.select_option("[data-key=host]", "host:vscode")
    page.select_option("[data-key=rule]", "rule:host-load")
    assert "tagged" in shown_names(page) and "go" not in shown_names(page)
    expect(page.locator("#filter")).to_contain_text("trouble in VS Code, rule host-load")


def each_host_has_its_reason_whole(page: Page) -> None:
    reasons = page.locator(".failing li", has_text="tagged")
    expect(reasons.filter(has_text="Claude Code")).to_contain_text("is taken for its end")
    expect(reasons.filter(has_text="Copilot CLI")).not_to_contain_text("is taken for its end")
    clipped = "parts => parts.filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.textContent)"
    assert page.locator("html, #hosts, #hosts :is(ul, li, th, td)").evaluate_all(clipped) == []


def a_task_has_both_counts(page: Page) -> None:
    expect(page.locator("summary", has_text="Mend links")).to_contain_text("1 error and 1 warning")


def the_cost_chart_leads_to_the_rest(page: Page) -> None:
    largest = page.locator("#cost .label a").all_text_contents()
    page.locator("#cost").get_by_role("button", name="Show all by size").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("Tokens")
    expect(page.locator(".skills thead")).to_be_in_viewport()
    assert shown_names(page)[0] == largest[0]


def run_commands(page: Page, folder: Path) -> int:
    """Runs each command of the page, as a reader would paste it, and holds the fixes to the number promised."""

    def run(command: str) -> str:
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 1), (command, done.stderr)
        return done.stdout

    def problems() -> int:
        summary = json.loads(run(f"{audit} --format json"))["summary"]
        return int(summary["errors"] + summary["warnings"])

    audit = page.locator("footer .command").inner_text()
    fix = page.locator("#to-do > .run .command").inner_text()
    promised = int(page.locator("#to-do > .run").inner_text().split()[-2])
    before = problems()
    run(fix)
    assert promised > 0 and before - problems() == promised, (before, promised, problems())
    commands = {html.unescape(code) for code in re.findall(r"<code[^>]*>((?:cd [^<]*)?skillkit [^<]*)</code>", page.content())}
    for command in sorted(commands - {audit, fix}):
        run(command)
    return len(commands)


Check = Callable[[Page], None]

SMALL_AT_ONE_WIDTH: list[Check] = [
    search,
    sort,
    filter_by_cell,
    tasks_show_what_they_count,
    colour_is_never_alone,
    text_stays_text,
    the_address_keeps_the_view,
    back_undoes_a_sort,
    an_open_skill_turns_its_arrow,
]
SMALL_AT_EACH_WIDTH: list[Check] = [
    open_skill,
    filter_by_severity_and_rule,
    links_and_back,
    typing_moves_nothing,
    open_skills_can_be_read,
]
# These share one load of the large page.
LARGE: list[Check] = [
    the_best_match_is_first,
    a_dropped_skill_says_where_and_why,
    a_shared_finding_has_its_own_line,
    each_host_and_rule_has_a_filter,
    each_host_has_its_reason_whole,
    a_task_has_both_counts,
    the_cost_chart_leads_to_the_rest,
]


def main(chromium: str, folder: Path) -> None:
    small, large = (folder / "small.html").as_uri(), (folder / "large.html").as_uri()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"]).new_page()
        requests: set[str] = set()
        errors: list[str] = []
        page.on("request", lambda request: requests.add(request.url.split("#")[0]))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text))
        for width in WIDTHS:
            page.set_viewport_size({"width": width, "height": 720})
            for check in SMALL_AT_EACH_WIDTH + (SMALL_AT_ONE_WIDTH if width == WIDTHS[0] else []):
                page.goto("about:blank")
                page.goto(small)
                check(page)
        commands = run_commands(page, folder)
        page.set_viewport_size({"width": WIDTHS[0], "height": 720})
        page.goto(large)
        for check in LARGE:
            check(page)
            page.keyboard.press("Escape")
        commands += run_commands(page, folder)
        assert (requests, errors) == ({small, large}, []), (requests, errors)
    print(f"searched, sorted, filtered, followed links and went back at {WIDTHS} px, and ran {commands} commands")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
