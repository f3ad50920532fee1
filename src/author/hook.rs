//! `init --hook`: a Git hook that checks each commit.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::{
    change::{Plan, Step},
    source::{Files, GitHooks, paths},
};

const COMMAND: &str = "skillkit validate --staged";

pub enum HookSetup {
    Planned(Plan),
    /// With a note that says so.
    AlreadyThere(String),
    /// The hook is another's, or is shared with other repositories. The note says what to add to it.
    LeftAlone(String),
}

/// Plans the pre-commit hook for the catalog in `root`.
pub fn plan_hook(root: &Path) -> Result<HookSetup> {
    let hooks = GitHooks::of(root)
        .map_err(|cause| anyhow!("`--hook` needs a Git repository, but {cause}"))?;
    let path = hooks.folder.join("pre-commit");
    let (files, shown) = (Files::default(), paths::display(&path));
    // Git runs a hook in the repository's top.
    let command = match paths::relative(&hooks.top, &paths::real(root)).as_str() {
        "" | "." => COMMAND.to_owned(),
        below => format!("{COMMAND} './{}'", below.replace('\'', r"'\''")),
    };
    if files.entry(&path).is_some() {
        let is_call = |line: &str| line.contains(&command) && !line.trim_start().starts_with('#');
        return Ok(
            if files
                .read(&path)
                .is_ok_and(|file| file.text.lines().any(is_call))
            {
                HookSetup::AlreadyThere(format!("`{shown}` already runs `{command}`"))
            } else {
                HookSetup::LeftAlone(format!(
                    "`{shown}` is another hook, and is left as it is; add `{command} || exit` to it"
                ))
            },
        );
    }
    if hooks.is_shared {
        return Ok(HookSetup::LeftAlone(format!(
            "`core.hooksPath` leads out of this repository, so `{shown}` would run for others too; it is not written, and the command for it is `{command}`"
        )));
    }
    let mut plan = Plan::new(&hooks.folder);
    let bytes = format!("#!/bin/sh\n# Written by `skillkit init --hook`. `git commit --no-verify` skips it.\nexec {command}\n").into();
    plan.steps.push(Step::Create {
        path,
        bytes,
        is_executable: true,
    });
    Ok(HookSetup::Planned(plan))
}
