use std::{collections::BTreeMap, fs, io::Read};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{PROMPT, Project, README, SKILL};

const FOLDER: &str = "skills/review/diff-summary";

#[track_caller]
fn pack(project: &Project, arguments: &[&str]) -> Vec<String> {
    let run = project.run(&[&["pack", "--output", "dist"], arguments].concat());
    assert_eq!(run.code, 0, "{run:?}");
    let manifest: Value = serde_json::from_str(&project.read("dist/manifest.json")).unwrap();
    assert_eq!(manifest["version"], 1);
    let checked = |skill: &Value| {
        let file = skill["file"].as_str().unwrap();
        let digest = Sha256::digest(fs::read(project.path("dist").join(file)).unwrap());
        assert_eq!(
            skill["sha256"],
            digest
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
        );
        file.to_owned()
    };
    manifest["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(checked)
        .collect()
}

/// Each entry's permissions and text.
fn unzip(project: &Project) -> BTreeMap<String, (u32, String)> {
    entries_of(project, "dist/diff-summary.zip")
}

pub fn entries_of(project: &Project, path: &str) -> BTreeMap<String, (u32, String)> {
    let mut archive = zip::ZipArchive::new(fs::File::open(project.path(path)).unwrap()).unwrap();
    let indexes = 0..archive.len();
    let entry = |index| {
        let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (
            file.name().unwrap().to_string(),
            (file.unix_mode().unwrap() & 0o777, text),
        )
    };
    indexes.map(entry).collect()
}

#[test]
fn an_archive_holds_the_skills_folder_in_portable_form_without_ignored_files() {
    let project = Project::valid();
    project
        .write(".gitignore", "*.log\ncache/\n")
        .write(&format!("{FOLDER}/a.log"), "")
        .write(&format!("{FOLDER}/cache/b"), "");
    project.edit(SKILL, "tier:", "argument-hint: a file\ntier:");
    project.write(SKILL, format!("\u{FEFF}{}", project.read(SKILL)));
    assert_eq!(pack(&project, &[]), ["diff-summary.zip", "flaky-tests.zip"]);

    let entries = unzip(&project);
    assert!(entries.keys().eq([
        "diff-summary/README.md",
        "diff-summary/SKILL.md",
        "diff-summary/references/style.md"
    ]));
    let text = entries["diff-summary/SKILL.md"]
        .1
        .strip_prefix("---\n")
        .unwrap();
    let yaml: serde_yaml::Mapping =
        serde_yaml::from_str(text.split("---").next().unwrap()).unwrap();
    assert!(yaml.keys().eq(["name", "description", "metadata"]));
    assert!(
        yaml["metadata"]
            .as_mapping()
            .unwrap()
            .values()
            .all(serde_yaml::Value::is_string)
    );
    assert_eq!(yaml["metadata"]["argument-hint"], "a file");
}

#[test]
fn every_layout_gives_the_same_bytes() {
    let packed = |folder: &str| {
        let (project, up) = (Project::valid(), "../".repeat(folder.split('/').count()));
        project.append(
            README,
            &format!(
                "\n## See also\n\n[prompt]({up}{PROMPT}), [index][i] and [itself]({up}{folder}/SKILL.md)\n\n[i]: {up}README.md\n"
            ),
        );
        fs::rename(project.path(FOLDER), project.path(folder)).unwrap();
        project.edit(PROMPT, FOLDER, folder);
        pack(&project, &[]);
        assert!(
            unzip(&project)["diff-summary/README.md"]
                .1
                .ends_with("prompt, [index][i] and [itself](SKILL.md)\n\n[i]: #\n")
        );
        project
            .files()
            .into_iter()
            .filter(|(path, _)| path.starts_with("dist/"))
            .collect::<Vec<_>>()
    };
    assert_eq!(packed(FOLDER), packed("diff-summary"));
    assert_eq!(packed(FOLDER), packed("skills/diff-summary"));
}

#[test]
fn a_skill_with_errors_is_refused() {
    let project = Project::valid();
    let run = project.remove(README).run(&["pack", "--output", "dist"]);
    assert!(run.code == 1 && run.stdout.contains("V-02"), "{run:?}");
    assert!(!project.path("dist").exists());
    assert_eq!(pack(&project, &["flaky-tests"]), ["flaky-tests.zip"]);
}

#[test]
fn the_manifest_follows_the_folder_from_run_to_run() {
    let project = Project::valid();
    project.write("dist/manifest.json", r#"{"name": "a web app"}"#);
    project
        .run(&["pack", "--output", "dist"])
        .assert_refused("`dist/manifest.json` was not written by skillkit");
    pack(&project, &["flaky-tests", "--force"]);
    assert_eq!(
        pack(&project, &["diff-summary"]),
        ["diff-summary.zip", "flaky-tests.zip"]
    );

    project
        .remove("skills/testing")
        .remove(".github/prompts/flaky-tests.prompt.md")
        .append(SKILL, "\nMore.\n");
    assert_eq!(pack(&project, &[]), ["diff-summary.zip"]);
    assert!(!project.path("dist/flaky-tests.zip").exists());
}

#[test]
fn a_manifest_of_format_1_still_opens() {
    let project = Project::valid();
    for (path, bytes) in Project::fixture("packed-v1").files() {
        project.write(&format!("dist/{path}"), bytes);
    }
    assert_eq!(
        pack(&project, &["diff-summary"]),
        ["diff-summary.zip", "repo-memory.zip"]
    );
    let said = project.succeed("pack --output dist").stdout;
    assert!(said.contains("`dist/repo-memory.zip` stays"), "{said}");
}

#[cfg(unix)]
#[test]
fn run_bits_are_kept_and_symlinks_must_stay_inside() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::valid();
    let inside = |path: &str| format!("{FOLDER}/{path}");
    project
        .write(&inside("run.sh"), "echo\n")
        .symlink(&inside("alias.sh"), "run.sh")
        .symlink(&inside("docs"), "references");
    fs::set_permissions(
        project.path(&inside("run.sh")),
        fs::Permissions::from_mode(0o700),
    )
    .unwrap();
    pack(&project, &[]);
    let entries = unzip(&project);
    assert_eq!(
        entries["diff-summary/alias.sh"],
        (0o755, "echo\n".to_owned())
    );
    assert_eq!(entries["diff-summary/docs/style.md"].0, 0o644);

    for (target, cause) in [
        ("../../../README.md", "outside"),
        ("../../testing", "outside"),
        (".", "circle"),
        ("gone", "does not exist"),
    ] {
        project
            .symlink(&inside("link"), target)
            .run(&["pack", "--output", "dist"])
            .assert_refused(cause);
        project.remove(&inside("link"));
    }
}

#[test]
fn a_bundle_holds_all_chosen_skills_and_the_links_between_them() {
    let project = Project::valid();
    project.append(README, "\n[flaky](../../testing/flaky-tests/SKILL.md)\n");
    assert!(pack(&project, &["--bundle", "all"]).is_empty());
    assert_eq!(
        project
            .files()
            .keys()
            .filter(|path| path.starts_with("dist/"))
            .count(),
        2
    );
    let entries = entries_of(&project, "dist/all.zip");
    assert!(entries.contains_key("flaky-tests/SKILL.md"));
    assert!(
        entries["diff-summary/README.md"]
            .1
            .ends_with("[flaky](../flaky-tests/SKILL.md)\n")
    );

    assert_eq!(pack(&project, &[]).len(), 2);
    pack(&project, &["--bundle", "all.zip", "--category", "testing"]);
    let manifest: Value = serde_json::from_str(&project.read("dist/manifest.json")).unwrap();
    assert_eq!(
        manifest["bundles"][0]["skills"],
        serde_json::json!(["flaky-tests"])
    );
    assert_eq!(
        manifest["bundles"][0]["bytes"],
        fs::metadata(project.path("dist/all.zip")).unwrap().len()
    );
    assert_eq!(manifest["skills"].as_array().unwrap().len(), 2);
    project.refuse(
        "pack --output dist --bundle ../all",
        "cannot be the name of an archive",
    );
    project.refuse(
        "pack --output dist --bundle flaky-tests",
        "is the archive of the skill",
    );
}

#[test]
fn what_an_upload_refuses_is_mentioned() {
    let project = Project::empty();
    let keys = "allowed-tools: [Read, \"Bash(git add:*)\"]\ndisable-model-invocation: true\n";
    project.write(
        "claude-café/SKILL.md",
        format!("---\nname: claude-café\ndescription: Makes <b>.\n{keys}---\n"),
    );
    project.write(
        "claude-café/inner/SKILL.md",
        "---\nname: inner\ndescription: Helps.\n---\n",
    );
    project.write(
        "claude-café/.claude-plugin/plugin.json",
        r#"{"name": "cafe"}"#,
    );
    project.write(
        "skillkit.toml",
        "profile = \"standard\"\nhosts = [\"claude\"]\n",
    );
    let said = project.succeed("pack --output dist").stderr;
    for refused in [
        "the reserved word `claude`",
        "letters outside ASCII",
        "a tag",
        "a second SKILL.md",
        "a plugin",
    ] {
        assert!(
            said.contains(&format!("Claude's upload refuses {refused}")),
            "{refused}: {said}"
        );
    }
    assert!(
        said.contains("`disable-model-invocation` goes under `metadata:`"),
        "{said}"
    );
    let text = &entries_of(&project, "dist/claude-café.zip")["claude-café/SKILL.md"].1;
    let yaml: serde_yaml::Value = serde_yaml::from_str(text.split("---").nth(1).unwrap()).unwrap();
    assert_eq!(yaml["allowed-tools"], "Read Bash(git add:*)");
}

#[test]
fn an_archive_is_not_replaced_by_a_namesakes() {
    let project = Project::empty();
    for plugin in ["one", "two"] {
        project.write(
            &format!("{plugin}/.claude-plugin/plugin.json"),
            format!(r#"{{"name": "{plugin}"}}"#),
        );
        project.write(
            &format!("{plugin}/skills/tidy/SKILL.md"),
            format!("---\nname: tidy\ndescription: {plugin}\n---\n"),
        );
    }
    project.write(
        "skillkit.toml",
        "profile = \"standard\"\n[rules]\nduplicate-name = \"off\"\n",
    );
    project.succeed("pack --output dist one/skills/tidy");
    project.refuse(
        "pack --output dist two/skills/tidy",
        "seems to be the archive of `one/skills/tidy`",
    );
}

#[test]
fn a_skill_past_the_limits_of_claudes_upload_gets_a_warning() {
    let project = Project::valid();
    let present = project
        .files()
        .into_keys()
        .filter(|path| path.starts_with(FOLDER))
        .count();
    for number in present..200 {
        project.write(&format!("{FOLDER}/assets/{number}.bin"), "");
    }
    assert_eq!(project.succeed("pack --output dist").stderr, "");
    project.write(&format!("{FOLDER}/assets/large.bin"), vec![0; 30 << 20]);
    let said = project.succeed("pack --output dist").stderr;
    assert!(
        said.contains("more than 200 files, and this skill has 201"),
        "{said}"
    );
    assert!(
        said.contains("more than 30 MB, and this skill's files hold 31 MB"),
        "{said}"
    );
}
