//! Where the report of duplicates goes, and what becomes of a file that is already there.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::{
    change::{Plan, Step, is_unchanged_report, with_checksum},
    source::{Files, paths},
};

const DUPLICATES_FILE: &str = "REQUIREMENT_DUPLICATES.md";

pub struct Saving {
    pub plan: Plan,
    pub target: PathBuf,
    /// Where the bytes of an edited report, or of someone else's file, at `target` are kept.
    pub backup: Option<PathBuf>,
}

pub fn plan_saving(files: &Files, folder: &Path, report: String) -> Result<Saving> {
    let (mut plan, target, mut backup) = (Plan::new(folder), folder.join(DUPLICATES_FILE), None);
    let report = with_checksum(&report);
    if files.kind(&target).is_none() {
        plan.create(target.clone(), report);
    } else if let Some(own) = files
        .read(&target)
        .ok()
        .filter(|file| is_unchanged_report(file.text.as_bytes()))
    {
        plan.replace(&own, &report);
    } else {
        let before = files
            .read_bytes(&target)
            .map_err(|error| anyhow!("`{}` {error}", paths::display(&target)))?;
        backup = Some(plan.back_up(files, &target, before.clone()));
        plan.steps.push(Step::Replace {
            path: target.clone(),
            before,
            after: report.into_bytes(),
        });
    }
    Ok(Saving {
        plan,
        target,
        backup,
    })
}
