import gzip

import pytest

SCRIPT = "log_patterns.py"

# A line with a varying digit, then its level, its pattern and its time.
FORMATS = {
    "syslog": (
        "Mar  3 09:15:0# web sshd[41#]: Failed password from 10.0.0.#",
        "warning  web sshd[<*>]: Failed password from <*>",
        "Mar  3 09:15:01",
    ),
    "nginx access": (
        '10.0.0.# - - [03/Mar/2026:09:15:0# +0000] "GET /cart/1#?q=a HTTP/1.1" 502 1# "-" "curl/8"',
        "error    GET /cart/<*> 502",
        "03/Mar/2026:09:15:01 +0000",
    ),
    "nginx error": (
        "2026/03/03 09:15:0# [error] *1# upstream timed out",
        "error    [error] <*> upstream timed out",
        "2026/03/03 09:15:01",
    ),
    "django": (
        '[03/Mar/2026 09:15:0#] "POST /pay/ HTTP/1.1" 403 1#',
        "warning  POST /pay/ 403",
        "03/Mar/2026 09:15:01",
    ),
    ".net": (
        "fail: Shop.Cart[1]\n      Lost cart 1#\n      System.Exception: x\n       ---> System.IO.IOException: y",
        "error    fail: Shop.Cart[1] Lost cart <*> => System.IO.IOException",
        "line 1",
    ),
    "klog": (
        "E0303 09:15:0#.000001  7 sync.go:9] no pod web-#a",
        "error    E 7 sync.go:9] no pod <*>",
        "0303 09:15:01",
    ),
    "json": ('{"level":50,"time":177252930#000,"msg":"lost 1#"}', "error    error lost <*>", "2026-03-03T09:15:01Z"),
    "dpkg": ("2026-03-03 09:15:0# install libgpg-error0 1.#", "info     install libgpg-error0 <*>", "09:15:01"),
    "python": (
        'Failed 1#\nTraceback (most recent call last):\n  File "a.py"\nshop.NoStock: 3\n\nDuring handling of the above'
        ' exception:\n\nTraceback (most recent call last):\n  File "b.py"\nKeyError: 2',
        "error    Failed <*> => shop.NoStock",
        "line 1",
    ),
    "java": (
        "09:15:0# WARN retry\njava.lang.RuntimeException: x\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: y",
        "warning  WARN retry => java.io.IOException",
        "09:15:01",
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_grouped(run, name):
    line, pattern, time = FORMATS[name]
    output = run("a.log", {"a.log": "\n".join(line.replace("#", digit) for digit in "123")})
    assert output.startswith("3 events in 1 patterns\n")
    assert f"3  {pattern}\n" in output
    assert time in output


def test_a_word_with_many_values_is_a_parameter_but_a_dominant_value_stays(run):
    users = [*"abcdefghij", *["root"] * 20]
    output = run("a.log", {"a.log": "".join(f"no such user {user}\n" for user in users)})
    assert "10  info     no such user <*>" in output
    assert "20  info     no such user root" in output


def test_codes_and_dependencies_stay_apart(run):
    lines = [f"call ended with status={code}" for code in range(500, 510)] + ["lost redis link", "lost s3 link"]
    assert run("a.log", {"a.log": "\n".join(lines)}).startswith("12 events in 12 patterns")


def test_baseline_shows_what_began_and_what_stopped(run):
    output = run("bad --baseline good", {"bad": "served 12\npool empty\n", "good": "served 10\nheartbeat\n"})
    assert "New since the baseline (1 of 1)\n       1  info     pool empty" in output
    assert "Only in the baseline (1 of 1)\n       0  info     heartbeat" in output


def test_minutes_without_a_match_are_listed(run):
    log = "09:15:01 ok\n09:16:01 lost\n09:16:30 ok\n"
    assert run("a.log --per-minute lost", {"a.log": log}) == "09:15  0 of 1\n09:16  1 of 2\n"


def test_credentials_and_terminal_codes_are_not_repeated(run):
    output = run("a.log", {"a.log": '\x1b[31mdb://app:hunter2@db password="open sesame" api_key=abc\x1b[0m'})
    assert "db://<hidden>@db password=<hidden> api_key=<hidden>\n" in output


def test_any_encoding_is_read_gzipped_or_not(run, saved):
    log = saved("09:15:01 café closed\n09:15:02\xa0café closed\n")
    assert "4  info     café closed\n" in run("a.log a.gz", {"a.log": log, "a.gz": gzip.compress(log)})


@pytest.mark.parametrize("files", [{}, {"a.log": b"PK\x03\x04\0\0"}, {"a.log": gzip.compress(b"cut off")[:-9]}])
def test_an_unreadable_log_is_named(run, files):
    assert run("a.log", files, status=2).startswith("error: a.log: ")


@pytest.mark.parametrize(
    ("logger", "exceptions"),
    [
        ("logging", ["KeyError", "ConnectionRefusedError"]),
        ("structlog", ["KeyError", "ConnectionRefusedError"]),
        ("python-json-logger", ["KeyError", "ConnectionRefusedError"]),
        ("pino", ["TypeError", "RangeError"]),
        ("java", ["java.io.IOException", "java.lang.IllegalStateException"]),
    ],
)
def test_a_real_loggers_exceptions_stay_apart(run, recorded, logger, exceptions):
    files = {"a.log": recorded(f"logs/{logger}.log")}
    output = run("a.log", files)
    assert output.startswith("3 events in 3 patterns\n\nErrors (2 of 2)")
    assert all(f"=> {name}\n" in output for name in exceptions)
    assert "(no time)" not in run("a.log --per-minute failed", files)


@pytest.mark.parametrize("logger", ["structlog", "python-json-logger", "pino"])
def test_any_field_of_a_record_is_searched(run, recorded, logger):
    assert run("a.log --per-minute /checkout", {"a.log": recorded(f"logs/{logger}.log")}).endswith("  2 of 3\n")


def test_mongodb_keeps_its_level_time_and_cause(run, recorded):
    output = run("a.log", {"a.log": recorded("logs/mongod.log")})
    assert (
        "Errors (1 of 1)\n       1  error    error DBException in initAndListen, terminating NonExistentPath" in output
    )
    assert "+00:00 (line 1)" in output


def test_another_encoding_is_named_and_not_guessed(run):
    output = run("a.log", {"a.log": "up\nЖурнал\n".encode("cp1251")})
    assert "note: a.log:2 is not UTF-8" in output
    assert "Æ" not in output
