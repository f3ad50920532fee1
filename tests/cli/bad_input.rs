//! Files as people save them, and files that should not be there at all.

use crate::support::{PROMPT, Project, README, SKILL};

const NEIGHBOUR: &str = "skills/testing/flaky-tests/SKILL.md";

/// Asserts that `spoil` costs one finding that names `cause`, and that the skill beside it is still checked.
#[track_caller]
fn assert_one_finding(cause: &str, spoil: impl Fn(&Project)) {
    let project = Project::valid();
    project.edit(NEIGHBOUR, "tier: 1", "tier: 9");
    spoil(&project);
    let run = project.run(&["validate", "--format", "concise"]);
    let (neighbour, own): (Vec<&str>, Vec<&str>) = run
        .stdout
        .lines()
        .partition(|line| line.starts_with(NEIGHBOUR));
    assert!(
        run.code == 1 && neighbour.len() == 1 && own.len() == 1 && own[0].contains(cause),
        "{cause}: {run:?}"
    );
    assert!(project.run(&["validate"]).stdout.len() < 4000);
}

fn with_key(project: &Project, yaml: &str) {
    project.edit(SKILL, "tier: 2\n", &format!("tier: 2\n{yaml}\n"));
}

#[test]
fn ordinary_ways_of_saving_change_no_finding() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    }
    let savers: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " \n").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
    ];
    for save in savers {
        let project = Project::valid();
        project
            .edit(README, "50 files", "80 filés")
            .write("skillkit.toml", "[rules]\nhost-load = \"off\"\n");
        for path in [SKILL, README, PROMPT, "skillkit.toml"] {
            project.write(path, save(&project.read(path)));
        }
        assert_eq!(project.findings(&[]), [format!("error V-06 {README}:27")]);
    }
}

#[test]
fn what_is_not_text_is_named() {
    for path in [SKILL, README, PROMPT] {
        assert_one_finding("NUL byte", |project| {
            _ = project.write(path, b"---\n\0\0\0")
        });
        assert_one_finding("not valid UTF-8: line 2", |project| {
            _ = project.write(path, b"---\ncaf\xE9")
        });
        assert_one_finding("is a folder", |project| {
            std::fs::create_dir(project.remove(path).path(path)).unwrap()
        });
    }
}

#[test]
fn pasted_spaces_and_empty_files_are_one_finding() {
    assert_one_finding("no-break space", |project| {
        _ = project.edit(SKILL, "tier: 2", "tier:\u{A0}2")
    });
    assert_one_finding("no \"Trigger phrases\" section", |project| {
        _ = project.write(README, "")
    });
    Project::valid()
        .edit(README, "Azure DevOps", "Azure\u{A0}DevOps")
        .assert_clean();
}

#[test]
fn each_limit_is_named() {
    let body =
        |text: String| move |project: &Project| _ = project.append(SKILL, &format!("\n{text}\n"));
    assert_one_finding("the limit is 4 MiB", |project| {
        std::fs::File::create(project.path(SKILL))
            .unwrap()
            .set_len(50 << 20)
            .unwrap()
    });
    assert_one_finding(
        "the limit for a line is 1 MiB",
        body("word ".repeat(600_000)),
    );
    assert_one_finding("20000 levels deep", body(">".repeat(20_000)));
    assert_one_finding("20000 levels deep", body("> ".repeat(20_000)));
    assert_one_finding(
        "20000 levels deep",
        body("[".repeat(20_000) + &"]".repeat(20_000)),
    );
    assert_one_finding("more than 20000 links", body("[a](b.md)\n".repeat(100_000)));
    assert_one_finding("more than 20000 links", body("[a]: b.md\n".repeat(100_000)));
    assert_one_finding("the limit is 1,000", |project| {
        _ = project.edit(
            README,
            "- summarise this diff\n",
            &"- do it\n".repeat(100_000),
        )
    });
    assert_one_finding("the limit is 256 KiB", |project| {
        with_key(project, &format!("license: {}", "x".repeat(300_000)))
    });
    assert_one_finding("64 levels", |project| {
        with_key(project, &format!("metadata: {}", "[".repeat(20_000)))
    });
    assert_one_finding("64 levels", |project| {
        with_key(project, &format!("metadata:\n  {}x", "- ".repeat(20_000)))
    });
    let bomb: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    assert_one_finding("10,000 nodes", |project| {
        with_key(project, &format!("a0: &a0 [x]\n{bomb}"))
    });
}

#[test]
fn a_finding_far_along_a_line_is_shown_clipped() {
    assert_one_finding("`gone.md` does not exist", |project| {
        _ = project.edit(
            SKILL,
            "last.",
            &format!("{}[a](gone.md)", "é ".repeat(70_000)),
        )
    });
}

#[cfg(unix)]
#[test]
fn links_to_nowhere_and_pipes_are_named() {
    assert_one_finding("symlink to a file that does not exist", |project| {
        _ = project.remove(SKILL).symlink(SKILL, "gone.md")
    });
    assert_one_finding("too many levels of symbolic links", |project| {
        _ = project.remove(SKILL).symlink(SKILL, "SKILL.md")
    });
    assert_one_finding("is a pipe", |project| {
        assert!(
            std::process::Command::new("mkfifo")
                .arg(project.remove(SKILL).path(SKILL))
                .status()
                .unwrap()
                .success()
        );
    });
}
