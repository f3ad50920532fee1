//! Runs the cases in `fixtures/cases/`, each of which reproduces a fault that a user met.
//!
//! A folder with a `cases.tsv` holds small projects and their verdicts. Any other holds scripts, which fail while their
//! fault is there. `CASE=text` runs only the cases whose names hold that text.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Project, repository};

/// One line of a `cases.tsv`, by column.
type Row = HashMap<String, String>;

#[test]
fn each_project_gets_its_verdict() {
    let mut cases = Vec::new();
    for folder in entries(&repository().join("fixtures/cases")) {
        for row in rows(&folder.join("cases.tsv")) {
            cases.push((folder.join(&row["case"]), row));
        }
    }
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases
        .par_iter()
        .filter(|(folder, _)| is_chosen(folder))
        .filter_map(|(folder, row)| {
            let failure = check_verdict(folder, row).err()?;
            Some(format!("{}: {failure}\n  {}", folder.display(), row["why"]))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

// The scripts use GNU sed and coreutils.
#[cfg(target_os = "linux")]
#[test]
fn no_script_shows_its_fault() {
    let scripts: Vec<PathBuf> = entries(&repository().join("fixtures/cases"))
        .iter()
        .flat_map(|folder| entries(folder))
        .filter(|path| path.extension().is_some_and(|extension| extension == "sh"))
        .filter(|path| !path.ends_with("faults/lib.sh"))
        .collect();
    assert!(!scripts.is_empty());
    let failures: Vec<String> = scripts
        .par_iter()
        .filter(|script| is_chosen(script))
        .filter_map(|script| run_script(script).err())
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[cfg(target_os = "linux")]
fn run_script(script: &Path) -> Result<(), String> {
    let output = std::process::Command::new("bash")
        .arg(script)
        .env("SKILLKIT", env!("CARGO_BIN_EXE_skillkit"))
        // A script has a home and a repository of its own. These would lead back to the developer's.
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("XDG_STATE_HOME")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap();
    if output.status.success() {
        return Ok(());
    }
    Err(format!(
        "CASE FAILED {}\n{}{}",
        script.display(),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    ))
}

fn check_verdict(folder: &Path, row: &Row) -> Result<(), String> {
    let verdict = row["verdict"].as_str();
    let run = copy_of(folder).run(&["validate", "--profile", "standard", "--format", "json"]);
    let as_expected = run.code == i32::from(verdict == "error") && {
        let report = run.json();
        let findings = report["findings"].as_array().unwrap();
        match verdict {
            "clean" => findings.is_empty(),
            _ => findings.iter().any(|finding| is_expected(finding, row)),
        }
    };
    if as_expected {
        return Ok(());
    }
    Err(format!(
        "expected {verdict}, got exit {}\n{}{}",
        run.code, run.stdout, run.stderr
    ))
}

/// A column that is absent, or holds `-`, accepts anything.
fn is_expected(finding: &Value, row: &Row) -> bool {
    let accepts = |column: &str, found: &str| {
        row.get(column)
            .is_none_or(|expected| expected == "-" || expected == found)
    };
    accepts("verdict", finding["severity"].as_str().unwrap())
        && accepts("rule", finding["rule"].as_str().unwrap())
        && accepts("file", finding["path"].as_str().unwrap())
        && accepts("line", &finding["line"].to_string())
}

/// Copies a case with its files' modes, and makes the links that its `symlinks.txt` lists as `path -> target`.
pub fn copy_of(folder: &Path) -> Project {
    let project = Project::empty();
    for entry in WalkDir::new(folder).into_iter().map(Result::unwrap) {
        let copy = project
            .path("")
            .join(entry.path().strip_prefix(folder).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
    let links = fs::read_to_string(folder.join("symlinks.txt")).unwrap_or_default();
    for line in links.lines() {
        let (link, target) = line.split_once(" -> ").unwrap();
        project.symlink(link, target);
    }
    project
}

fn rows(table: &Path) -> Vec<Row> {
    if !table.is_file() {
        return Vec::new();
    }
    csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(table)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

/// What lies directly in a folder, in order. A file has nothing in it.
fn entries(folder: &Path) -> Vec<PathBuf> {
    WalkDir::new(folder)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .collect()
}

fn is_chosen(case: &Path) -> bool {
    let chosen = std::env::var("CASE").unwrap_or_default();
    case.to_string_lossy().contains(&chosen)
}
