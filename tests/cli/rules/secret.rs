use super::helpers::{
    edits::{assert_edit_gives, assert_edit_is_clean},
    examples::wording_of_bad_example,
    first_run::{assert_pedantic, assert_reported, plugin_with},
};
use crate::support::SKILL;

#[test]
fn a_token_is_found_but_a_sample_is_not() {
    assert_edit_gives(
        SKILL,
        "last.",
        "last, as `glpat-n0tReal7Kq2Lm9Zr4Vb8Nc1`.",
        &[("warning secret", 26)],
    );
    assert_edit_is_clean(SKILL, "last.", "last, as `glpat-xxxxxxxxxxxxxxxxxxxxxxx`.");
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("secret"));
}

#[test]
fn a_private_key_that_is_cut_short_passes_and_one_in_a_test_is_pedantic() {
    let key = |end: &str| {
        let line = "MIIq7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2Eq7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf";
        format!(
            "-----BEGIN PRIVATE {0}-----\n{line}{end}\n-----END PRIVATE {0}-----\n",
            "KEY"
        )
    };
    for end in ["...", "\n…", "\n[...]"] {
        assert_eq!(plugin_with(&key(end)).findings(&[]), [""; 0], "{end}");
    }
    assert_reported(&plugin_with(&key("")), "secret");
    let project = plugin_with("Look it up.");
    project.write("skills/tides/scripts/test_sign.py", key(""));
    assert_pedantic(&project, "secret");
    project.write("skills/tides/scripts/sign.py", key(""));
    assert_reported(&project, "secret");
}

#[test]
fn in_a_hosts_file_the_name_of_a_variable_gives_away_a_token_of_any_shape() {
    const VALUE: &str = "zz_q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7";
    let with_server = |name: &str, value: &str| {
        let project = plugin_with("Look it up.");
        let server = serde_json::json!({"command": "tides", "env": {name: value}});
        project.write(
            ".mcp.json",
            serde_json::json!({"mcpServers": {"tides": server}}).to_string(),
        );
        project
    };
    for (name, value) in [
        ("TIDES_TOKEN", VALUE.to_owned()),
        ("HEADER", format!("Bearer {VALUE}")),
        ("PGPASSWORD", format!("/{VALUE}")),
        ("QUERY", format!("?API_KEY={VALUE}&next=a.b/c")),
        ("TIDES_PASSWORD", format!("Hs3Wf6Yg0Pj7Ua2E!:{VALUE}")),
        ("TIDES_TOKEN", format!("xoxe.xoxb-{VALUE}")),
    ] {
        let project = with_server(name, &value);
        assert_eq!(project.findings(&[]), ["warning secret .mcp.json:1"]);
        assert!(!project.run(&["validate"]).stdout.contains(&VALUE[3..12]));
    }
    for (name, value) in [
        ("TIDES_PUBLIC_API_KEY", VALUE),
        ("TIDES_CACHE_KEY", VALUE),
        (
            "TIDES_TOKEN",
            "op://Private/x7kq2mzr4vb8nc1kd5hs3wf6yg/credential",
        ),
        ("TIDES_TOKEN", "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9..."),
        ("TIDES_TOKEN", "%TIDES_Auth0ManagementToken%"),
        ("TIDES_TOKEN_ID", VALUE),
        ("TIDES_TOKEN", "${TIDES_PERSONAL_ACCESS_TOKEN_FOR_2024}"),
        ("TIDES_TOKEN", "PASTE_THE_TOKEN_OF_THE_TIDE_SERVICE_IN"),
        ("TIDES_API_KEY", "secrets/Production2024Account/tides.json"),
    ] {
        assert_eq!(
            with_server(name, value).findings(&[]),
            [""; 0],
            "{name} {value}"
        );
    }
    assert_eq!(
        plugin_with(&format!("Set `TIDES_TOKEN={VALUE}`.")).findings(&[]),
        [""; 0]
    );
}

#[test]
fn the_audit_hides_a_token_among_the_tools_that_a_skill_is_granted() {
    const TOKEN: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7";
    let project = plugin_with("Look it up.");
    let keys = format!("allowed-tools: Bash(API_KEY={TOKEN} tides *)\ndescription:");
    project.edit(super::helpers::tides::TIDES, "description:", &keys);
    let report = project.run(&["audit", "--format", "json"]).stdout;
    assert!(
        report.contains("Bash(API_KEY=*") && !report.contains(TOKEN),
        "{report}"
    );
}

#[test]
fn a_preview_hides_a_token_on_a_changed_line_and_beside_one() {
    const TOKEN: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E";
    let project = plugin_with(&format!(
        "Log in with ghp_{TOKEN}.\n\nIt costs $1 per month with ghp_{TOKEN}."
    ));
    for format in ["human", "json"] {
        let run = project.run(&["validate", "--diff", "--format", format]);
        assert!(
            run.stdout.contains("$1 per month with ghp_***"),
            "{}",
            run.stdout
        );
        assert!(
            run.stdout.contains(" Log in with ghp_***"),
            "{}",
            run.stdout
        );
        assert!(!run.stdout.contains(TOKEN) && !run.stderr.contains(TOKEN));
    }
}

#[test]
fn neither_an_excerpt_nor_a_preview_nor_a_ranking_shows_a_credential() {
    const DATA: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hs3Wf6Yg0Pj7Ua2E";
    let project = crate::support::Project::empty();
    for (folder, last) in [(".agents", "A"), (".claude", "B")] {
        let line = format!("{DATA}{DATA}");
        let key = format!(
            "-----BEGIN PRIVATE KEY-----\n{line}\n{line}\n{line}{last}\n-----END PRIVATE KEY-----"
        );
        let keys = format!("name: tides\ndescription: Logs in with ghp_{DATA}.");
        project.write(
            &format!("{folder}/skills/tides/SKILL.md"),
            format!("---\n{keys}\n---\n{key}\n"),
        );
    }
    let with_password = plugin_with("Look it up.");
    with_password.write("skills/tides/.env", format!("password={DATA}\n"));
    for (run, sign) in [
        (project.run(&["validate"]), "this copy differs"),
        (project.run(&["curate", "--format", "json"]), "ghp_***"),
        (
            with_password.run(&["install", "--host", "claude", "--diff", "--force"]),
            ".env differ",
        ),
    ] {
        let said = run.stdout + &run.stderr;
        assert!(said.contains(sign) && !said.contains(DATA), "{said}");
    }
}
