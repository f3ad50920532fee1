//! A plain skill, `tides`, to which a test gives a body and bundled files.

use crate::support::Project;

pub const TIDES: &str = "skills/tides/SKILL.md";
pub const NOTES: &str = "skills/tides/references/notes.md";
pub const SCRIPT: &str = "skills/tides/scripts/tides.sh";

/// Two plain skills. The body of `tides` starts on line 6.
pub fn with_body(body: &str) -> Project {
    let project = Project::empty();
    let head = |name: &str| {
        format!(
            "---\nname: {name}\ndescription: Looks up {name}. Use when asked about {name}.\n---\n\n"
        )
    };
    project
        .write("skillkit.toml", "profile = \"standard\"\n")
        .write(TIDES, head("tides") + body + "\n");
    project.write(
        "skills/moon-phases/SKILL.md",
        head("moon-phases") + "See `references/moon.md`.\n",
    );
    project.write("skills/moon-phases/references/moon.md", "# Moon\n");
    project
}

#[track_caller]
pub fn assert_each_gives(rule: &str, bodies: &[(&str, usize)]) {
    for (body, line) in bodies {
        assert_eq!(
            with_body(body).findings(&[]),
            [format!("warning {rule} {TIDES}:{line}")],
            "{body}"
        );
    }
}

#[track_caller]
pub fn assert_each_is_clean(bodies: &[&str]) {
    for body in bodies {
        assert_eq!(with_body(body).findings(&[]), [""; 0], "{body}");
    }
}

pub fn advice(project: &Project, rule: &str) -> Vec<String> {
    project
        .findings_of("audit", &[])
        .into_iter()
        .filter(|finding| finding.split(' ').nth(1) == Some(rule))
        .collect()
}
