//! Signals, kills and timeouts: what is left behind, and who may clear it up.

use std::{
    fs,
    io::Read,
    os::unix::process::ExitStatusExt,
    process::{Child, Command, ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{cases::copy_of, support::Project};

const JOURNAL: &str = ".skillkit-journal";
const MAX_TRIES: usize = 20;

fn many_skills() -> Project {
    let project = Project::empty();
    for number in 100..400 {
        let text = format!(
            "---\nname: s{number}\ndescription: Reads logs.\n---\n\n[up](../../guide.md)\n"
        );
        project.write(&format!("skills/s{number}/SKILL.md"), text);
    }
    project
        .write("guide.md", "")
        .write("skillkit.toml", "profile = \"standard\"\n");
    project
}

fn start(project: &Project, arguments: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_skillkit"))
        .args(arguments)
        .current_dir(project.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// Sends `signal` to a move once that has changed something. It may come too late to stop anything.
fn interrupt_a_move(project: &Project, signal: Signal) -> ExitStatus {
    let mut run = start(project, &["move", "--layout", "flat"]);
    while !project.path("s100").exists() && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    if run.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&run), signal).unwrap();
    }
    run.wait().unwrap()
}

/// A committed catalog in which a move was killed half way.
fn half_moved() -> Project {
    for _ in 0..MAX_TRIES {
        let project = many_skills();
        interrupt_a_move(project.commit(), Signal::KILL);
        if project.path("skills/s399").exists() {
            return project;
        }
    }
    panic!("no kill came in time");
}

#[test]
fn a_signal_leaves_a_move_whole_or_undone() {
    for signal in [Signal::INT, Signal::TERM] {
        let project = many_skills();
        let before = project.tree();
        let status = interrupt_a_move(&project, signal);
        assert!(status.success() || status.signal() == Some(signal.as_raw()));
        assert!(!project.path(JOURNAL).exists());
        assert!(project.tree() == before || !project.path("skills").exists());
    }
}

#[test]
fn a_command_that_only_reads_leaves_each_byte_and_the_next_writer_undoes_the_move() {
    let project = half_moved();
    let before = project.tree();
    for command in [
        "validate",
        "validate --since HEAD",
        "audit",
        "list",
        "route logs",
        "validate --diff",
        "validate --fix --diff",
        "validate --unsafe-fixes --diff",
        "audit --output audit.md --diff",
        "sync --diff",
        "new fresh --diff",
        "move s399 last --diff",
        "init --diff",
        "install --diff",
        "uninstall --all --diff",
        "pack --output dist --diff",
        "conflicts --diff",
        "curate --diff",
        "intake --diff",
    ] {
        let run = project.run(&command.split(' ').collect::<Vec<_>>());
        assert!(
            run.stderr
                .contains("was interrupted, so its files may be half changed"),
            "{command}: {run:?}"
        );
        assert!(project.tree() == before, "{command}");
    }
    let run = project.succeed("validate --fix");
    assert!(run.stderr.contains("has now been undone"), "{run:?}");
    assert!(!project.path(JOURNAL).exists() && !project.path("s100").exists());
    project.git(&["diff", "--exit-code", "HEAD"]);
}

#[test]
fn a_writer_goes_on_beside_a_journal_from_another_checkout() {
    let copy = copy_of(&half_moved().path(""));
    let before = copy.files();
    let run = copy.succeed("new fresh");
    assert!(run.stderr.contains("not made in this checkout"), "{run:?}");
    let mut after = copy.files();
    after.retain(|path, _| !path.contains("fresh") && !path.starts_with(".git/"));
    assert!(
        after
            .iter()
            .all(|(path, bytes)| before.get(path) == Some(bytes))
    );
    assert!(copy.path(JOURNAL).exists() && copy.path("s100").exists());
}

#[test]
fn what_was_committed_is_not_undone_and_another_commit_is_no_obstacle() {
    let project = half_moved();
    let run = project.commit().succeed("new fresh");
    assert!(run.stderr.contains("have been committed"), "{run:?}");
    project.git(&["diff", "--exit-code", "HEAD"]);

    let project = half_moved();
    project
        .write("guide.md", "More.\n")
        .git(&["commit", "--message=guide", "guide.md"]);
    assert!(
        project
            .succeed("new fresh")
            .stderr
            .contains("has now been undone")
    );
    project.git(&["diff", "--exit-code", "HEAD"]);
}

/// The judge's child holds a named pipe open, so reading that ends only when the child does. Left alive, it writes.
#[test]
fn a_judge_is_ended_with_its_children_by_a_timeout_or_a_signal() {
    const JUDGE: &str = "(exec >pipe; echo started; sleep 60; echo outlived) | cat";
    for (timeout, signal) in [("2", None), ("600", Some(Signal::INT))] {
        let project = Project::valid();
        let made = Command::new("mkfifo").arg(project.path("pipe")).status();
        assert!(made.unwrap().success());
        let mut run = start(
            &project,
            &["route", "read logs", "--timeout", timeout, "--judge", JUDGE],
        );
        let mut pipe = fs::File::open(project.path("pipe")).unwrap();
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&run), signal).unwrap();
        }
        assert_eq!(run.wait().unwrap().signal(), signal.map(Signal::as_raw));
        let mut said = String::new();
        pipe.read_to_string(&mut said).unwrap();
        assert!(!said.contains("outlived"));
    }
}

#[test]
fn a_journal_of_version_0_2_is_explained_and_never_obeyed() {
    let batch = r#"{"Batch":[{"path":{"Unix":[97]},"effect":{"Remove":{"slot":0}}}]}"#;
    for (end, said) in [
        ("\n", "an earlier version of skillkit began it"),
        ("\n\"Complete\"\n", "finished a write"),
    ] {
        let project = Project::valid();
        project.write(".skillkit-journal/log", format!("{batch}{end}"));
        project.write(".skillkit-journal/0.old", "old text");
        let run = project.succeed("new fresh");
        assert!(run.stderr.contains(said), "{run:?}");
        assert_eq!(project.read(".skillkit-journal/0.old"), "old text");
        assert!(!project.path("a").exists());
    }
}
