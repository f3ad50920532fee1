//! A catalog in a Git repository of its own, so that commands can compare with a commit and writes can be undone.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub struct Repository {
    pub root: PathBuf,
    /// The profile under which its skills are meant to pass.
    pub profile: &'static str,
    /// The folder of the one skill that the last commit changed, from the root.
    pub changed_skill: String,
}

impl Repository {
    /// Commits what is in `root`, and then an edit of one skill.
    pub fn start(root: PathBuf, profile: &'static str) -> Result<Self> {
        git(&root, "init --quiet")?;
        git(&root, "add --all")?;
        git(&root, "commit --quiet --message start")?;
        let skill_file = WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .filter_map(|entry| Some(entry.ok()?.into_path()))
            .find(|path| path.ends_with("SKILL.md"))
            .context("the catalog has no skill")?;
        let text = fs::read_to_string(&skill_file)?;
        fs::write(&skill_file, text + "\nSay what you did.\n")?;
        git(&root, "commit --quiet --all --message edit")?;
        let folder = skill_file.with_file_name("");
        let changed_skill = folder.strip_prefix(&root)?.display().to_string();
        Ok(Self {
            root,
            profile,
            changed_skill,
        })
    }

    /// Starts one in `root`, with a copy of a real folder of skills as its `skills/`.
    pub fn with_copy_of(skills: &Path, root: PathBuf) -> Result<Self> {
        fs::create_dir_all(&root)?;
        let copied = Command::new("cp")
            .arg("-R")
            .args([skills, &root.join("skills")])
            .status()?;
        ensure!(copied.success(), "cannot copy {}", skills.display());
        Self::start(root, "standard")
    }
}

pub fn undo_changes(root: &Path) -> Result<()> {
    git(root, "reset --quiet --hard")?;
    git(root, "clean --quiet --force -dx")
}

fn git(root: &Path, arguments: &str) -> Result<()> {
    let status = Command::new("git")
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        // Packing in the background would take a core from the commands that are timed.
        .args(["-c", "gc.auto=0", "-c", "maintenance.auto=false"])
        .args(arguments.split(' '))
        .current_dir(root)
        .status()?;
    ensure!(status.success(), "`git {arguments}` failed");
    Ok(())
}
