//! What `new` asks on a terminal. `script`, of util-linux, gives it a real one.

use std::{
    io::{Read, Write},
    process::{Child, Command, Stdio},
};

use super::frontmatter;
use crate::support::Project;

const CTRL_C: &str = "\u{3}";

struct Terminal {
    script: Child,
    shown: Vec<u8>,
}

impl Terminal {
    fn running(project: &Project, arguments: &str) -> Self {
        // A question that is never answered must fail the test, and not hang it.
        let script = Command::new("timeout")
            .args([
                "120",
                "script",
                "--quiet",
                "--return",
                "--flush",
                "--command",
            ])
            .args([&format!("exec \"$SKILLKIT\" {arguments}"), "/dev/null"])
            .envs([
                ("SKILLKIT", env!("CARGO_BIN_EXE_skillkit")),
                ("SHELL", "/bin/sh"),
                ("TERM", "xterm"),
            ])
            .env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .current_dir(project.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            script,
            shown: Vec::new(),
        }
    }

    /// Types `keys` once the terminal has shown `text`.
    #[track_caller]
    fn on(&mut self, text: &str, keys: &str) -> &mut Self {
        let from = self.shown.len();
        while !self.shown[from..].ends_with(text.as_bytes()) {
            let mut byte = [0];
            let count = self
                .script
                .stdout
                .as_mut()
                .unwrap()
                .read(&mut byte)
                .unwrap();
            assert!(
                count > 0,
                "no {text:?} in {:?}",
                String::from_utf8_lossy(&self.shown)
            );
            self.shown.push(byte[0]);
        }
        self.script
            .stdin
            .as_mut()
            .unwrap()
            .write_all(keys.as_bytes())
            .unwrap();
        self
    }

    /// The exit code, and all that was shown.
    fn finish(&mut self) -> (Option<i32>, String) {
        self.script
            .stdout
            .as_mut()
            .unwrap()
            .read_to_end(&mut self.shown)
            .unwrap();
        (
            self.script.wait().unwrap().code(),
            String::from_utf8_lossy(&self.shown).into_owned(),
        )
    }
}

#[test]
fn each_answer_is_checked_as_it_is_given() {
    let project = Project::valid();
    let (code, shown) = Terminal::running(&project, "new --tier 2")
        .on("Name", "Log Reader\r")
        .on("try `log-reader`", "flaky-tests\r")
        .on("already exists", "log-reader\r")
        .on(
            "Description",
            "Finds the first error in a log. Use when a build fails.\r",
        )
        .on("Category", "debuging\r")
        .on("did you mean `debugging`?", "debugging\r")
        .on("Trigger phrase", "open a GitHub issue\r")
        .on("V-07", "read this log\r")
        .on("Trigger phrase", "\r")
        .on("Limitation", "Čte jen text.\r")
        .finish();
    assert_eq!(code, Some(0), "{shown}");
    let written = frontmatter(&project, "skills/debugging/log-reader/SKILL.md");
    assert_eq!(
        written["description"],
        "Finds the first error in a log. Use when a build fails."
    );
    assert_eq!(
        (&written["tier"], &written["limitations"][0]),
        (&2.into(), &"Čte jen text.".into())
    );
    assert!(
        project
            .read("skills/debugging/log-reader/README.md")
            .contains("- `/log-reader`\n- read this log\n\n")
    );
    project.assert_clean();
}

#[test]
fn ctrl_c_stops_it_and_nothing_is_written() {
    let project = Project::valid();
    let before = project.tree();
    let (code, shown) = Terminal::running(&project, "new")
        .on("Name", "demo\r")
        .on("Description", "Half a sent")
        .on("a sent", CTRL_C)
        .finish();
    assert_eq!(code, Some(130), "{shown}");
    assert_eq!(project.tree(), before);
}

#[test]
fn only_what_is_missing_is_asked_and_nothing_once_there_is_a_name() {
    let project = Project::empty();
    let (code, shown) = Terminal::running(&project, "new --profile standard --description Reads.")
        .on("Name", "demo\r")
        .on("Limitation", "\r")
        .finish();
    assert!(
        code == Some(0) && !shown.contains("Description") && !shown.contains("Category"),
        "{shown}"
    );

    let (code, shown) = Terminal::running(&project, "new other").finish();
    assert!(code == Some(0) && !shown.contains("Description"), "{shown}");
}
