use super::helpers::{
    examples::wording_of_bad_example,
    tides::{SCRIPT, assert_each_gives, assert_each_is_clean, with_body},
    wording::wording,
};

#[test]
fn a_personal_home_folder_is_reported_once() {
    let bodies = [
        (
            "Read `C:\\Users\\mvarga\\a.md`, then `C:\\Users\\mvarga\\b.md`.",
            6,
        ),
        ("```bash\npython /home/mvarga/tides.py\n```", 7),
        ("```\ncat /Users/mvarga/tides.txt\n```", 7),
    ];
    assert_each_gives("local-path", &bodies);
    assert_each_is_clean(&[
        "Use `/home/user/a`, `/Users/yourname/a`, `/home/vscode/.cargo` or `C:\\Users\\Public\\a`.",
        "See https://example.com/home/mvarga/a.",
        "```\nReady at /Users/mvarga/project\n```",
    ]);
    assert_eq!(
        with_body("")
            .write(SCRIPT, "cd /Users/mvarga/tides\n")
            .findings(&[]),
        [format!("warning local-path {SCRIPT}:1")]
    );
}

#[test]
fn the_finding_names_the_folder() {
    insta::assert_snapshot!(wording(
        &with_body("Read `/home/józef/tides.md`."),
        "local-path"
    ));
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("local-path"));
}
