import pytest

SCRIPT = "check_config.py"

VALID = {
    "a.json": '{"url": "http://x/*,]", "a": [{"k": 1}, {"k": 2}], "b": {}, "é": "\\""}   \n\n',
    "tsconfig.json": '{\n// why\n"a": [1,], /* and\nwhy */\n}',
    "a.yaml": (
        "on:  \n  push:\nbase: &base\n  k: 1\njobs:\n- k: 1\n  run: |\n    k: 1\n    k: 2\n- k: 'é\n    k: b'\n"
        "  <<: *base\nlist: [\n  a,\n]\nurl: http://x # a: b\n---\non: 2\n"
    ),
    ".env.local": '# why\nexport A=é\nKEY="one\nA=two"\nEMPTY=\n',
}


@pytest.mark.parametrize("name", VALID)
def test_valid_files_pass_however_they_are_saved(run, saved, name):
    output = run(name, {name: saved(VALID[name])})
    assert f"{name}: no errors" in output
    assert "warning" not in output


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.json", '{"db": {"k": "s3cret",\n"\\u006b": 2}}', "2: error: `db.k` is already set on line 1"),
        ("a.json", '{"a": "s3cret"\n"b": 2}', "2: error: Expecting ',' delimiter"),
        ("a.json", '{"a": 1,\n}', "1: error: JSON allows no trailing comma"),
        ("a.json", '{\n// why\n"a": 1}', "2: error: JSON allows no comment"),
        ("a.json", '{"a": NaN}', "1: error: `a` is not a finite number"),
        ("a.yml", "a:\n  - k: s3cret\n    k: 2\n", "3: error: `a[].k` is already set on line 2"),
        ("a.yml", "```yaml\na: 1\n", "1: error: expected `key: value`"),
        ("a.yml", "a:\n\tb: 1\n", "2: error: indented with a tab"),
        ("a.yml", "a:\n    b: 1\n  c: 2\n", "3: error: the indentation matches no"),
        ("a.yml", "a: 1\n  b: 2\n", "2: error: this key is indented under `a`"),
        ("a.yml", "a: s3cret: x\n", "1: error: the value of `a` needs quotes"),
        ("a.yml", "a: 1\nb:s3cret\n", "2: error: expected `key: value`"),
        ("a.yml", 'a: "s3cret\nb: 1\n', "1: error: this quote is not closed"),
        (".env", "A=s3cret\nA=2\n", "2: error: `A` is already set on line 1"),
        (".env", 'A="s3cret\nB="2"\n', "1: error: the quote of `A` is not closed"),
        (".env", "A=1\nmy s3cret\n", "2: error: expected NAME=VALUE"),
    ],
)
def test_a_fault_is_given_by_line_without_the_value(run, name, text, expected):
    output = run(name, {name: text}, status=1)
    assert f"{name}:{expected}" in output
    assert "s3cret" not in output


def test_values_that_change_when_read_are_warnings(run):
    files = {"a.yml": "a: no\nb: 0755\nc: 22:22\nd: 3.10\ne: '3.10'\n", "a.json": '{"id": 9007199254740993}'}
    assert run("a.yml a.json", files).count(": warning: ") == 5


def test_keys_are_compared_across_formats(run):
    files = {"a.json": '{"db": {"host": "x", "port": 1, "key": ""}}', "b.yml": "db:\n  host: y\n  key: <key>\n"}
    output = run("--compare a.json b.yml", files)
    assert output.endswith("key\ta.json\tb.yml\ndb.key\tempty\tplaceholder\ndb.port\tset\tabsent\n")


@pytest.mark.parametrize("name", ["missing.json", "a.conf", "chart.yaml"])
def test_a_file_that_was_not_checked_is_no_pass(run, name):
    files = {"a.conf": "", "chart.yaml": "{{- if .on }}\na: 1\n{{- end }}\n"}
    assert run(name, files, status=2).startswith(f"{name}: not checked: ")
