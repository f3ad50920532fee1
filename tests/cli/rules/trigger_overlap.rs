use super::helpers::{
    advice::{assert_only, assert_quiet, facts, messages, plain},
    examples::wording_of_bad_example,
};

#[test]
fn close_descriptions_compete_unless_something_tells_them_apart() {
    let project = plain([
        (
            "pr-summary",
            "Summarises a pull request for its reviewers. Use when a branch is ready for review.",
        ),
        (
            "pr-digest",
            "Summarises a pull request for reviewers. Use when the branch is ready to merge.",
        ),
        (
            "java-app",
            "Creates a Spring Boot Java project skeleton with Gradle, Docker and health checks.",
        ),
        (
            "kotlin-app",
            "Creates a Spring Boot Kotlin project skeleton with Gradle, Docker and health checks.",
        ),
        (
            "one-log",
            "Finds the first error and its cause in a failed build log, with the lines around it.",
        ),
        (
            "all-logs",
            "Finds the first error and its cause in failed build logs, with the lines around it; see one-log.",
        ),
    ]);
    assert_only(
        &project,
        "trigger-overlap",
        "`pr-summary` and `pr-digest` are",
    );
    assert_only(
        &project,
        "trigger-overlap",
        "sharing `summarises`, `pull`, `request`, `reviewers`",
    );
    for alone in ["pr-summary", "pr-digest"] {
        assert_eq!(
            messages(&project, "trigger-overlap", &[alone]).len(),
            1,
            "{alone}"
        );
    }
    project.append("skillkit.toml", "overlap-percent = 95\n");
    assert_quiet(&project, "trigger-overlap");
    project
        .edit("skillkit.toml", "95", "0")
        .run(&["audit"])
        .assert_refused("use 1 to 100");
}

#[test]
fn one_template_is_no_overlap_where_the_subjects_differ() {
    let queue =
        "Sends and receives messages with the Harbour queue SDK, with retries and dead letters.";
    let guide = |topic: &str| {
        format!("House style guidelines for {topic} on phones, tablets, watches and desktops.")
    };
    let project = plain(
        [
            ("queue-ts", queue.to_owned()),
            ("queue-dotnet", queue.to_owned()),
            ("style-menus", guide("menus")),
            ("style-dialogs", guide("dialogs")),
            ("style-popups", guide("dialogs")),
        ]
        .map(|(name, description)| (name.to_owned(), description)),
    );
    let found = messages(&project, "trigger-overlap", &[]);
    assert!(
        found
            .iter()
            .all(|message| message.contains("`style-popups`")),
        "{found:?}"
    );
    assert!(
        found
            .iter()
            .any(|message| message.contains("`style-dialogs`")),
        "{found:?}"
    );
}

#[test]
fn every_copy_in_a_crowd_is_named_but_not_with_every_other() {
    let same = "Summarises a pull request. Use when asked to \"describe this change\".";
    let project = plain((0..60).map(|at| (format!("copy-{at}"), same.to_owned())));
    let mut found = facts(&project, "trigger-overlap");
    assert_only(
        &project,
        "trigger-overlap",
        &format!("(and {} more under", found.len()),
    );
    found.extend(messages(&project, "trigger-overlap", &[]));
    assert!(found.len() <= 120, "{}", found.len());
    assert!((0..60).all(|at| {
        found
            .iter()
            .any(|message| message.contains(&format!("`copy-{at}`")))
    }));
}

#[test]
fn a_router_does_not_compete_with_its_parts() {
    let same = "Deploys the shop to its servers with health checks and a rollback. Use when a release is due.";
    let project = plain([("deploy", same), ("deploy-now", same)]);
    assert_only(&project, "trigger-overlap", "100% alike");
    project.append("deploy/SKILL.md", "In a hurry, use `deploy-now`.\n");
    assert_quiet(&project, "trigger-overlap");
    project.write(
        "deploy/quick/SKILL.md",
        format!("---\nname: quick\ndescription: {same}\n---\n"),
    );
    assert_quiet(project.remove("deploy-now"), "trigger-overlap");
}

#[test]
fn a_shared_phrase_is_advice_unless_both_have_many_others() {
    let offer = |subject: &str, own: &[&str]| {
        let own: Vec<String> = own
            .iter()
            .map(|phrase| format!("\"{phrase} {subject}\""))
            .collect();
        format!(
            "Handles {subject}. Use for \"plan my week\", {}.",
            own.join(", ")
        )
    };
    let pair = |own: &[&str]| {
        plain([
            ("meals".to_owned(), offer("meals", own)),
            ("runs".to_owned(), offer("runs", own)),
        ])
    };
    assert_only(&pair(&["list"]), "trigger-overlap", "`plan my week`");
    let many = pair(&["list", "count", "rate"]);
    assert_quiet(&many, "trigger-overlap");
    assert_eq!(facts(&many, "trigger-overlap").len(), 1);
}

#[test]
fn versions_of_one_thing_do_not_compete_but_numbered_copies_do() {
    let same = "Compiles numerical Python to machine code. Use when a loop is slow.";
    for other in ["jit", "jit-0-65-1", "jit-v1"] {
        assert_quiet(
            &plain([("jit-0-65-0", same), (other, same)]),
            "trigger-overlap",
        );
    }
    let stated = |major: u8| {
        (
            format!("jit-{major}"),
            same.replace("Python", &format!("Python {major}")),
        )
    };
    assert_quiet(&plain([stated(2), stated(3)]), "trigger-overlap");
    assert_only(
        &plain([("jit", same), ("jit-2", same)]),
        "trigger-overlap",
        "100% alike",
    );
}

#[test]
fn each_group_of_competing_skills_is_one_piece_of_advice() {
    let kites = "Flies kites over the beach. Use when it is windy.";
    let tides = "Reads tide tables for a harbour. Use when sailing.";
    let project = plain([
        ("aa", kites),
        ("bb", kites),
        ("cc", kites),
        ("dd", tides),
        ("ee", tides),
    ]);
    assert_eq!(messages(&project, "trigger-overlap", &[]).len(), 2);
    project.append("skillkit.toml", "[rules]\ntrigger-overlap = \"error\"\n");
    assert_eq!(messages(&project, "trigger-overlap", &[]).len(), 3);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("trigger-overlap"));
}
