//! Trigger tests, from one file or a folder of them.

mod evals;
mod names;
mod table;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};
use names::Names;
use serde::Serialize;

use crate::{
    catalog::Catalog,
    source::{PathKind, SourceFile, Walker, paths, warnings},
};

#[derive(Default)]
pub struct Suite {
    pub tests: Vec<TriggerTest>,
    pub skipped: Vec<SkippedTest>,
}

pub struct TriggerTest {
    pub path: PathBuf,
    pub line: usize,
    pub query: String,
    pub expected: Expected,
    /// Positions in the catalog. Several where skills share the name, and none for [`Expected::None`].
    pub skills: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expected {
    Chosen,
    NotChosen,
    /// No skill at all.
    None,
}

#[derive(Serialize)]
pub struct SkippedTest {
    pub path: String,
    pub line: Option<usize>,
    pub reason: String,
}

impl Suite {
    pub fn read(catalog: &Catalog, path: &Path) -> Result<Self> {
        let (mut suite, names, shown) = (Self::default(), Names::of(catalog), paths::display(path));
        if catalog.files.kind(path) == Some(PathKind::Folder) {
            let tree = Walker::new(&catalog.files).walk(&[path]);
            if let Some((folder, error)) = tree.unreadable.first() {
                bail!("`{}` {error}", paths::display(folder));
            }
            for file in tree.folders.iter().flat_map(|folder| folder.files()) {
                suite.add_found(&file, catalog, &names)?;
            }
        } else if !suite.add(&*open(path, catalog)?, &names)? {
            match format_of(path) {
                Some(TestFormat::Evals) => {
                    bail!("`{shown}` is in no format of trigger tests that skillkit knows")
                }
                _ => bail!(
                    "`{shown}` has no header; start it with a row that has `query` and `skill`"
                ),
            }
        }
        match (suite.tests.is_empty(), suite.skipped.first()) {
            (false, _) => Ok(suite),
            (true, None) => bail!("`{shown}` has no requests to test"),
            (true, Some(first)) => {
                bail!(
                    "`{shown}` has no requests to test; `{}` was skipped: {}",
                    first.path,
                    first.reason
                )
            }
        }
    }

    /// A folder of tests holds fixtures too, and those may be anything. Only a file that is named as tests must be sound.
    fn add_found(&mut self, path: &Path, catalog: &Catalog, names: &Names<'_>) -> Result<()> {
        let name = paths::name(path).to_lowercase();
        let is_named_as_tests = ["eval", "trigger", "route"]
            .iter()
            .any(|word| name.contains(word));
        let Some(format) = format_of(path) else {
            return Ok(());
        };
        let file = open(path, catalog);
        let must_be_sound =
            is_named_as_tests || (matches!(format, TestFormat::Table) && file.is_ok());
        let added = file.and_then(|file| self.add(&file, names));
        let added = if must_be_sound {
            added?
        } else {
            added.unwrap_or(false)
        };
        if !added && is_named_as_tests {
            self.skip(
                path,
                None,
                "it holds no trigger tests in a format that skillkit knows",
            );
        }
        Ok(())
    }

    /// Whether the file is in a format of trigger tests.
    fn add(&mut self, file: &SourceFile, names: &Names<'_>) -> Result<bool> {
        match format_of(&file.path) {
            Some(TestFormat::Evals) => evals::read(file, names, self),
            _ => table::read(file, names, self),
        }
    }

    fn test(
        &mut self,
        file: &SourceFile,
        line: usize,
        query: &str,
        expected: Expected,
        skills: Vec<usize>,
    ) {
        self.tests.push(TriggerTest {
            path: file.path.clone(),
            line,
            query: query.trim().to_owned(),
            expected,
            skills,
        });
    }

    fn skip(&mut self, path: &Path, line: Option<usize>, reason: &str) {
        self.skipped.push(SkippedTest {
            path: paths::display(path),
            line,
            reason: reason.to_owned(),
        });
    }
}

enum TestFormat {
    Table,
    Evals,
}

fn open(path: &Path, catalog: &Catalog) -> Result<Arc<SourceFile>> {
    let (file, warning) = catalog
        .files
        .read_lossy(path)
        .map_err(|error| anyhow!("`{}` {error}", paths::display(path)))?;
    warnings::add(warning);
    Ok(file)
}

fn format_of(path: &Path) -> Option<TestFormat> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tsv" | "csv" => Some(TestFormat::Table),
        "json" | "yaml" | "yml" => Some(TestFormat::Evals),
        _ => None,
    }
}
