import pytest

SCRIPT = "summarize_results.py"
FAILS = '<failure message="no café"/>'


def junit(**cases):
    body = "".join(f'<testcase classname="cart" name="{name}">{inner}</testcase>\n' for name, inner in cases.items())
    return f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite>{body}</testsuite></testsuites>'


def test_failures_that_differ_only_in_numbers_are_one_group(run, saved):
    report = junit(a="<error>\n\x1b[31mrow 1 lost\nat x</error>", b='<failure message="row 22 lost"/>', c=FAILS, d="")
    assert run("r.xml", {"r.xml": saved(report)}, status=1) == (
        "1 passed, 3 failed, 0 skipped, 4 total\n\nrow 1 lost (2)\n  cart::a\n  cart::b\n\nno café (1)\n  cart::c\n"
    )


def test_trx_counts_the_rows_of_a_data_driven_test_once(run):
    report = """<TestRun xmlns="urn:trx"><Results><UnitTestResult testName="Sum" outcome="Failed"><InnerResults>
        <UnitTestResult testName="Sum(1)" outcome="Passed"/><UnitTestResult testName="Sum(2)" outcome="Failed">
        <Output><ErrorInfo><Message>too big</Message></ErrorInfo></Output></UnitTestResult>
        </InnerResults></UnitTestResult><UnitTestResult testName="Later" outcome="NotExecuted"/></Results></TestRun>"""
    assert run(".", {"r.trx": report}, status=1) == "1 passed, 1 failed, 1 skipped, 3 total\n\ntoo big (1)\n  Sum(2)\n"


def test_skipping_or_deleting_a_test_is_not_a_fix(run):
    files = {"old": junit(a=FAILS, b=FAILS, c=FAILS), "new": junit(a="", b="<skipped/>")}
    output = run("new --before old", files, status=1)
    assert output.endswith("Fixed (1)\n  cart::a\n\nNewly skipped (1)\n  cart::b\n\nNo longer run (1)\n  cart::c\n")


def test_a_real_fix_passes(run):
    assert "Fixed (1)" in run("new --before old", {"old": junit(a=FAILS), "new": junit(a="")})


def test_an_empty_run_is_not_a_pass(run):
    assert "No test ran" in run("r.xml", {"r.xml": junit()}, status=1)


@pytest.mark.parametrize("text", ["", "<html/>", junit(a="")[:-5]])
def test_an_unreadable_report_is_named(run, text):
    assert run("r.xml", {"r.xml": text}, status=2).startswith("error: r.xml: ")


@pytest.mark.parametrize(
    ("runner", "counts"),
    [
        ("pytest-cart", "1 passed, 2 failed, 1 skipped, 4 total"),
        ("pytest-uncollected", "0 passed, 1 failed, 0 skipped, 1 total"),
        ("pytest-interrupted", "The run did not finish (a test was started and has no result). Until then: 1 passed"),
        ("node", "1 passed, 1 failed, 1 skipped, 3 total"),
        ("jest", "1 passed, 1 failed, 1 skipped, 3 total"),
        ("vitest", "1 passed, 1 failed, 1 skipped, 3 total"),
        ("nextest", "1 passed, 1 failed, 0 skipped, 2 total"),
    ],
)
def test_a_real_runners_report_is_counted_as_it_counts(run, recorded, runner, counts):
    assert run("r.xml", {"r.xml": recorded(f"reports/{runner}.xml")}, status=1).startswith(counts)


def test_namesakes_in_two_suites_are_told_apart(run, recorded):
    assert "test::is empty (in search > by name)" in run("r.xml", {"r.xml": recorded("reports/node.xml")}, status=1)


def trx(summary, **outcomes):
    results = "".join(
        f'<UnitTestResult testId="{id}" testName="Works" outcome="{end}"/>' for id, end in outcomes.items()
    )
    tests = "".join(f'<UnitTest id="{id}"><TestMethod className="{id}"/></UnitTest>' for id in outcomes)
    return f"<TestRun><Results>{results}</Results><TestDefinitions>{tests}</TestDefinitions>{summary}</TestRun>"


def test_namesakes_in_two_classes_are_told_apart(run):
    files = {"old": trx("", Cart="Failed", Search="Passed"), "new": trx("", Cart="Passed", Search="Failed")}
    assert "Fixed (1)\n  Works (in Cart)\n\nNewly failing (1)\n  Works (in Search)" in run("new --before old", files, 1)


def test_a_crashed_test_host_is_not_a_pass(run):
    summary = '<ResultSummary outcome="Failed"><RunInfos><RunInfo><Text>It crashed</Text></RunInfo></RunInfos></ResultSummary>'
    assert run("r.trx", {"r.trx": trx(summary, Cart="Passed")}, status=1).startswith(
        "The run did not finish (It crashed)"
    )


def test_a_test_with_an_empty_title_is_no_interruption(run):
    assert run("r.xml", {"r.xml": junit(**{"": ""})}) == "1 passed, 0 failed, 0 skipped, 1 total\n"
