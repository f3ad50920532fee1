//! `skillkit intake`, on the workspaces under `fixtures/intake`.

mod answers;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Project;

const FILE: &str = ".azure/requirements.json";

/// A package.json with the space-separated `dependencies` and `development` ones, and any `other` keys.
pub fn package(dependencies: &str, development: &str, other: &str) -> String {
    let mut package: Value = serde_json::from_str(&format!("{{{other}}}")).unwrap();
    for (key, names) in [
        ("dependencies", dependencies),
        ("devDependencies", development),
    ] {
        for name in names.split_whitespace() {
            package[key][name] = "1".into();
        }
    }
    package.to_string()
}

fn distinct<'a>(values: impl Iterator<Item = &'a Value>) -> String {
    values
        .map(|value| value.as_str().unwrap())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect::<Vec<_>>()
        .join(",")
}

#[test]
fn each_case_gets_its_answers_and_passes_the_check() {
    let project = Project::fixture("intake");
    for line in project.read("cases.tsv").lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let run = project.run(&["intake", cells[0], "--prompt", cells[1]]);
        assert_eq!((run.code, &*run.stderr), (0, ""), "{line}");
        let file: Value =
            serde_json::from_str(&project.read(&format!("{}/{FILE}", cells[0]))).unwrap();
        let list = |key: &str| file[key].as_array().unwrap().iter();
        let answers = |id: &'static str| {
            list("questions")
                .filter(move |question| question["id"].as_str().unwrap().ends_with(id))
                .map(|question| &question["answer"])
        };
        let found = [
            distinct([&file["mode"]].into_iter()),
            distinct(list("services").map(|service| &service["role"])),
            distinct(answers(":language")),
            distinct(answers("dataStores").flat_map(|answer| answer.as_array().unwrap())),
        ];
        assert_eq!(found, cells[2..6], "{line}");
        assert!(
            project
                .run(&["intake", cells[0], "--check"])
                .stdout
                .ends_with(": no problems.\n"),
            "{line}"
        );
    }
}

#[test]
fn the_summary_tells_what_is_known_from_what_is_open() {
    let project = Project::fixture("intake/react-express-monorepo");
    insta::assert_snapshot!(project.run(&["intake"]).stdout, @r"
    Existing project: SPA + API

    api (backend, ./apps/api)
      Language     TypeScript
      Framework    Express
      Features     needs input (a guess: Keep the existing features)

    web (frontend, ./apps/web)
      Language     TypeScript
      Framework    React + Vite
      Features     needs input (a guess: Keep the existing features)

    Whole project
      Data Stores  PostgreSQL
      API Login    needs input (a guess: Yes)
      Tests        jest, vitest

    Wrote .azure/requirements.json: 5 answers inferred, 3 left for the form.
    ");
    let json = project.run(&["intake", "--format", "json"]).json();
    assert_eq!((&json["version"], &json["path"]), (&1.into(), &FILE.into()));
    assert_eq!(
        json["requirements"],
        serde_json::from_str::<Value>(&project.read(FILE)).unwrap()
    );
}

#[test]
fn with_nothing_to_go_on_or_as_a_preview_it_writes_nothing() {
    let project = Project::empty();
    project.run(&["intake"]).assert_refused("`--prompt TEXT`");
    project
        .run(&["intake", "--prompt", " "])
        .assert_refused("no project files");
    project
        .run(&["intake", "--check"])
        .assert_refused("does not exist");
    project
        .run(&["intake", "nowhere", "--prompt", "an API"])
        .assert_refused("`nowhere` does not exist");
    assert!(
        project
            .run(&["intake", "--prompt", "an API", "--diff"])
            .stdout
            .contains("+  \"schemaVersion\": \"2\"")
    );
    assert!(project.files().is_empty());
}

#[test]
fn a_submitted_file_passes_and_is_replaced_only_by_force() {
    let project = Project::fixture("intake-submitted");
    let before = project.files();
    assert_eq!(project.run(&["intake", "--check", FILE]).code, 0);
    project
        .run(&["intake", "--prompt", "an API"])
        .assert_refused("holds 4 confirmed answers");
    assert_eq!(project.files(), before);

    project.append(FILE, ",");
    project
        .run(&["intake", "--prompt", "an API"])
        .assert_refused("may hold confirmed answers");
    assert_eq!(
        project
            .run(&["intake", "--prompt", "an API", "--force"])
            .code,
        0
    );
    assert!(!project.read(FILE).contains("confirmed"));
}

#[test]
fn replacing_a_different_draft_is_said() {
    let project = Project::empty();
    let stderr = || project.run(&["intake", "--prompt", "an API"]).stderr;
    assert_eq!(stderr(), "");
    project.edit(FILE, "\"generatedAt\": \"2", "\"generatedAt\": \"1");
    assert_eq!(stderr(), "");
    project.edit(FILE, "\"summary\": \"", "\"summary\": \"Edited: ");
    assert_eq!(
        stderr(),
        format!(
            "warning: replaced an earlier `{FILE}` with different content, and kept it as `requirements.json.bak`\n"
        )
    );
    assert!(project.read(&format!("{FILE}.bak")).contains("Edited: "));
}

#[test]
fn a_breach_is_shown_where_it_is() {
    let project = Project::fixture("intake-submitted");
    project.edit(FILE, "\"schemaVersion\": \"2\"", "\"schemaVersion\": 2");
    let run = project.run(&["intake", "--check"]);
    assert!(
        run.code == 1 && run.stdout.contains("requirements.json:2:20"),
        "{run:?}"
    );
    let finding = &project
        .run(&["intake", "--check", "--format", "json"])
        .json()["findings"][0];
    assert_eq!(
        (&finding["line"], &finding["column"], &finding["help"]),
        (&2.into(), &20.into(), &"write `\"2\"`".into())
    );
}

#[test]
fn manifests_and_code_in_another_encoding_are_read_as_far_as_they_can_be() {
    let project = Project::empty();
    project
        .write("api/requirements.txt", b"# d\xE9pendances\nflask\n")
        .write("api/app.py", b"# caf\xE9\nimport redis\n");
    project.write(
        "web/package.json",
        b"{\"description\": \"Le caf\xE9\", \"dependencies\": {\"vue\": \"3\"}}",
    );
    let run = project.run(&["intake"]);
    assert_eq!(
        (run.code, run.stderr.matches("save it as UTF-8").count()),
        (0, 2),
        "{run:?}"
    );
    assert!(
        ["Flask", "Redis", "Le caf\u{FFFD}"]
            .iter()
            .all(|found| run.stdout.contains(found)),
        "{run:?}"
    );
}

#[test]
fn windows_encodings_are_read_and_secrets_stay_where_they_are() {
    let project = Project::empty();
    let utf16: Vec<u8> = "\u{FEFF}Flask==3.0\r\nredis==5\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project
        .write("api/requirements.txt", utf16)
        .write("web/package.json", "{")
        .write(".gitignore", "local.settings.json");
    project.write("jobs/host.json", "{}");
    project.write(
        "jobs/local.settings.json",
        r#"{"Values": {"FUNCTIONS_WORKER_RUNTIME": "dotnet-isolated", "Key": "hunter2"}}"#,
    );
    let run = project.run(&["intake"]);
    assert!(
        run.code == 0
            && run
                .stderr
                .starts_with("warning: skipped `web/package.json`, which is not valid JSON"),
        "{run:?}"
    );
    assert!(
        ["Flask", "Redis", "C# (.NET)"]
            .iter()
            .all(|found| run.stdout.contains(found)),
        "{run:?}"
    );
    assert!(!project.read(FILE).contains("hunter2"));
}
