import pytest

SCRIPT = "check_config.py"
NEEDS_PACKAGES = True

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
        ("a.yml", "a: {k: s3cret,\n  k: 2}\n", "2: error: `a.k` is already set on line 1"),
        ("a.yml", "```yaml\na: 1\n", "1: error: found character that cannot start any token"),
        ("a.yml", "a:\n\tb: 1\n", "2: error: found character that cannot start any token"),
        ("a.yml", "a:\n    b: 1\n  c: 2\n", "3: error: did not find expected key"),
        ("a.yml", "a: s3cret: x\n", "1: error: mapping values are not allowed"),
        (
            "a.yml",
            'a: "s3cret\nb: 1\n',
            "3: error: found unexpected end of stream, while scanning a quoted scalar (from line 1)",
        ),
        ("a.yml", "a: [s3cret\nb: 1\n", "2: error: did not find expected ',' or ']'"),
        ("a.yml", "a: *s3cret\n", "1: error: `*` names no anchor"),
        ("a.yml", "é: 1\na: s3cret\x07\n", "2: error: control characters are not allowed"),
        (".env", "A=-----BEGIN KEY-----\ns3cret=\n-----END KEY-----\n", "1: error: `A` has several lines"),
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


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ('pets:\n  - &cat { name: "Tom" }\n  - *cat\n', "pets set"),
        ("hosts:\n  - a.example.com\nnone: []\nnull: ~\n", "hosts set, none empty, null empty"),
        ("a: &a {k: 1, j: 1}\nb:\n  <<: *a\n  j:\n", "a.j set, a.k set, b.j empty, b.k set"),
        ("a: &a {k: ''}\nb: &b {k: 1}\nc:\n  <<: [*a, *b]\nd: *b\n", "a.k empty, b.k set, c.k empty, d.k set"),
        ("a: &x 1\nb: &x ''\nc: *x\nd:\t!Ref other\n", "a set, b empty, c empty, d set"),
        ("log: 1\nlog.level: 1\npassword: {s3cret}\n", "log set, log.level set, password set"),
    ],
)
def test_yaml_keys_are_those_that_a_loader_gives(run, text, keys):
    table = run("--keys a.yml", {"a.yml": text}).partition("key\ta.yml\n")[2]
    assert ", ".join(table.replace("\t", " ").splitlines()) == keys


def test_without_pyyaml_the_other_files_are_still_checked(run):
    output = run("a.yml a.json", {"a.yml": "a: 1\n", "a.json": "{}"}, status=2, packages=False)
    assert "a.json: no errors" in output
    assert "a.yml: not checked: YAML needs PyYAML; start the script with `uv run " in output


@pytest.mark.parametrize("rest", ["bm90YXJlYWxzZWNyZXQxMg==", "bm90YXJlYWw=", "Zg==", "MFRGG===", "a_b-Cd8="])
def test_the_rest_of_a_value_is_never_named(run, rest):
    output = run("--keys .env", {".env": f"KEY=bWFkZXVwZm9yYXRlc3Rvbmx5\n{rest}\nTOKEN=bWFkZXVwZm9yYXRlc3Rv\nDEBUG=\n"})
    assert rest.rstrip("=") not in output
    assert output.endswith("DEBUG\tempty\nKEY\tset\nTOKEN\tset\n")


def test_another_encoding_is_named_with_its_line(run):
    output = run("a.json", {"a.json": '{\n"a": "Přečtěte"}'.encode("cp1250")})
    assert "a.json:2: note: this is not UTF-8; save it as UTF-8" in output
