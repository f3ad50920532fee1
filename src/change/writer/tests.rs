use std::{
    panic::{self, AssertUnwindSafe},
    sync::atomic::{AtomicUsize, Ordering},
};

use super::*;
use crate::change::Content;

fn snapshot(root: &Path) -> BTreeMap<String, Option<String>> {
    let entries = walkdir::WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .map(Result::unwrap);
    let name = |path: &Path| {
        let run_bit = if path.is_file() && Files::default().is_executable(path) {
            "*"
        } else {
            ""
        };
        format!(
            "{}{}{run_bit}",
            paths::relative(root, path),
            paths::link_target(path).unwrap_or_default().display()
        )
    };
    entries
        .map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).ok()))
        .collect()
}

fn tree_and_plan() -> (tempfile::TempDir, Plan) {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    fs::create_dir_all(root.join("old/skill")).unwrap();
    for name in [
        "edit.md",
        "linked.md",
        "large.bin",
        "old/gone.md",
        "old/skill/SKILL.md",
    ] {
        fs::write(root.join(name), "before").unwrap();
    }
    fs::hard_link(root.join("linked.md"), root.join("twin.md")).unwrap();
    fs::write(root.join("left"), "L").unwrap();
    fs::write(root.join("right"), "R").unwrap();
    let stream = |name: &str, content| Step::Stream {
        path: root.join(name),
        content,
        is_executable: false,
        is_private: false,
    };
    let replace = |name: &str| Step::Replace {
        path: root.join(name),
        before: b"before".into(),
        after: b"after".into(),
    };
    let mut plan = Plan::new(root);
    plan.create(root.join("a/b/new.md"), "new");
    plan.steps.extend([
        replace("edit.md"),
        replace("linked.md"),
        Step::Discard {
            path: root.join("large.bin"),
            before: Stamp::of(&root.join("large.bin")).unwrap(),
        },
        stream(
            "large.bin",
            Content::produced(|sink| Ok(sink.write_all(b"produced")?)),
        ),
        stream("a/copy.bin", Content::Copy(root.join("large.bin"))),
        Step::MakeExecutable {
            path: root.join("a/copy.bin"),
        },
        Step::MakeExecutable {
            path: root.join("left"),
        },
        Step::Park {
            path: root.join("left"),
        },
        Step::Rename {
            from: root.join("right"),
            to: root.join("left"),
        },
        Step::Rename {
            from: root.join("left"),
            to: root.join("right"),
        },
        replace("old/skill/SKILL.md"),
        Step::Remove {
            path: root.join("old/gone.md"),
            before: b"before".into(),
        },
        Step::Park {
            path: root.join("old/skill"),
        },
        Step::Prune {
            path: root.join("old"),
        },
        Step::Rename {
            from: root.join("old/skill"),
            to: root.join("skills/ci/skill"),
        },
    ]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("old/skill", root.join("alias")).unwrap();
        let relink = Step::Relink {
            path: root.join("alias"),
            before: "old/skill".into(),
            after: "skills/ci/skill".into(),
        };
        plan.steps.insert(0, relink);
        std::os::unix::fs::symlink("old", root.join("going")).unwrap();
        plan.steps.extend([
            Step::Unlink {
                path: root.join("going"),
                before: "old".into(),
            },
            Step::Link {
                path: root.join("links/coming"),
                target: "../skills".into(),
            },
        ]);
    }
    (scratch, plan)
}

/// Applies `plan`, calling `stop` in place of its action number `at`. `None` if that ended it as a kill would.
fn apply_until(plan: &Plan, at: usize, stop: fn() -> io::Result<()>) -> Option<Result<()>> {
    let actions = AtomicUsize::new(0);
    let may_go_on = || {
        if actions.fetch_add(1, Ordering::SeqCst) == at {
            stop()
        } else {
            Ok(())
        }
    };
    panic::catch_unwind(AssertUnwindSafe(|| plan.apply_with(&may_go_on))).ok()
}

fn kill() -> io::Result<()> {
    panic::resume_unwind(Box::new(()))
}

fn assert_is_applied(root: &Path) {
    let texts = snapshot(root)
        .into_iter()
        .filter_map(|(path, text)| Some(format!("{path}={}", text?)));
    let expected = "a/b/new.md=new a/copy.bin*=before edit.md=after large.bin=produced left=R linked.md=after right*=L \
                    skills/ci/skill/SKILL.md=after twin.md=after";
    let expected = if cfg!(unix) {
        expected.to_owned()
    } else {
        expected.replace('*', "")
    };
    assert_eq!(texts.collect::<Vec<_>>().join(" "), expected);
    assert!(!root.join("old").exists() && !root.join(journal::FOLDERS[0]).exists());
}

#[test]
fn a_failure_at_any_action_leaves_the_tree_as_it_was() {
    for at in 0.. {
        let (scratch, plan) = tree_and_plan();
        let before = snapshot(scratch.path());
        let Err(error) = apply_until(&plan, at, || Err(io::ErrorKind::StorageFull.into())).unwrap()
        else {
            assert!(at > plan.steps.len());
            return assert_is_applied(scratch.path());
        };
        assert!(
            error
                .to_string()
                .ends_with("no storage space; nothing was changed"),
            "{error}"
        );
        assert_eq!(
            snapshot(scratch.path()),
            before,
            "after failing action {at}"
        );
    }
}

#[test]
fn after_a_kill_at_any_action_the_next_run_undoes_the_plan() {
    for at in 0.. {
        let (scratch, plan) = tree_and_plan();
        let before = snapshot(scratch.path());
        if let Some(finished) = apply_until(&plan, at, kill) {
            finished.unwrap();
            assert!(at > plan.steps.len());
            return assert_is_applied(scratch.path());
        }
        let recoveries = recover(&[scratch.path().join("old/skill")]).unwrap();
        assert!(
            recoveries[0].ends_with("has now been undone"),
            "{}",
            recoveries[0]
        );
        assert_eq!(
            snapshot(scratch.path()),
            before,
            "after a kill at action {at}"
        );
    }
}

#[test]
fn a_kill_after_the_last_action_completes_the_plan_and_a_live_writer_is_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let root = [paths::real(scratch.path())];
    let mut journal = Journal::begin(&root[0]).unwrap();
    let made = journal
        .announce(vec![Action {
            path: "new".into(),
            effect: Effect::MakeFolder,
        }])
        .unwrap();
    made[0].make(&journal.folder).unwrap();
    assert!(recover(&root).unwrap().is_empty());
    journal.mark_complete().unwrap();
    drop(journal);
    assert!(recover(&root).unwrap()[0].ends_with("has now been completed"));
    assert_eq!(snapshot(&root[0]).into_keys().collect::<Vec<_>>(), ["new"]);
}

#[test]
fn undoing_spares_what_was_edited_after_the_kill() {
    let (scratch, _) = (0..)
        .map(|at| {
            let (scratch, plan) = tree_and_plan();
            (scratch, apply_until(&plan, at, kill))
        })
        .find(|(scratch, _)| holds(&scratch.path().join("edit.md"), b"after"))
        .unwrap();
    let root = scratch.path();
    fs::write(root.join("edit.md"), "mine").unwrap();
    fs::write(root.join("a/b/new.md"), "mine too").unwrap();
    let said = recover(&[root.to_owned()]).unwrap().remove(0);
    assert!(
        said.contains("edit.md` has changed since") && said.contains("new.md` has changed since"),
        "{said}"
    );
    assert!(holds(&root.join("edit.md"), b"mine") && holds(&root.join("a/b/new.md"), b"mine too"));
    assert!(holds(&root.join("edit.md.skillkit-old-1"), b"before"));
}

#[test]
fn a_journal_that_names_a_path_outside_its_folder_is_not_followed() {
    let scratch = tempfile::tempdir().unwrap();
    let root = [paths::real(scratch.path()).join("clone")];
    fs::create_dir_all(root[0].join("payload")).unwrap();
    let action = Action {
        path: "payload".into(),
        effect: Effect::Rename {
            from: "../outside".into(),
        },
    };
    Journal::begin(&root[0])
        .unwrap()
        .announce(vec![action])
        .unwrap();
    assert!(
        recover(&root)
            .err()
            .unwrap()
            .to_string()
            .contains("where skillkit does not write")
    );
    assert!(!scratch.path().join("outside").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn extended_attributes_survive() {
    let (scratch, plan) = tree_and_plan();
    let path = scratch.path().join("edit.md");
    let has_attributes = rustix::fs::setxattr(
        &path,
        "user.origin",
        b"mine",
        rustix::fs::XattrFlags::empty(),
    )
    .is_ok();
    plan.apply().unwrap();
    assert_eq!(
        rustix::fs::getxattr(&path, "user.origin", &mut [0_u8; 8][..]).is_ok(),
        has_attributes
    );
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let (scratch, plan) = tree_and_plan();
    fs::write(scratch.path().join("old/gone.md"), "edited meanwhile").unwrap();
    let before = snapshot(scratch.path());
    assert!(
        plan.apply()
            .unwrap_err()
            .to_string()
            .contains("changed since it was read")
    );
    assert_eq!(snapshot(scratch.path()), before);
}

#[cfg(unix)]
#[test]
fn modes_and_symlinks_survive_and_a_link_out_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (scratch, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let root = scratch.path();
    fs::write(root.join("real.md"), "before").unwrap();
    fs::set_permissions(root.join("real.md"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real.md", root.join("link.md")).unwrap();
    symlink(outside.path(), root.join("out")).unwrap();

    let mut plan = Plan::new(root);
    plan.replace(
        &Files::default().read(&root.join("link.md")).unwrap(),
        "after",
    );
    plan.apply().unwrap();
    assert!(root.join("link.md").is_symlink());
    assert_eq!(fs::read_to_string(root.join("real.md")).unwrap(), "after");
    assert_eq!(
        fs::metadata(root.join("real.md"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o750
    );

    let mut plan = Plan::new(root);
    plan.create(root.join("out/new.md"), "new");
    assert!(plan.apply().unwrap_err().to_string().contains("outside"));
    assert!(snapshot(outside.path()).is_empty());
}
