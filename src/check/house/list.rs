//! Whether the file that a check's `listed-in` gives names a folder.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use crate::source::{Files, ReadError};

/// Each file is read and indexed once, since every skill is looked up in it.
#[derive(Default)]
pub struct Lists(Mutex<FxHashMap<PathBuf, Result<Arc<WordsOfList>, ReadError>>>);

impl Lists {
    /// Whether `name` stands in the file at `path` as whole words. `lint-fix` does not name `lint`.
    pub fn names(&self, files: &Files, path: PathBuf, name: &str) -> Result<bool, ReadError> {
        let index = |path: &PathBuf| {
            files
                .read(path)
                .map(|file| Arc::new(WordsOfList::new(&file.text)))
        };
        let mut lists = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let list = lists.entry(path).or_insert_with_key(index).clone();
        drop(lists);
        Ok(list?.has(name))
    }
}

struct WordsOfList {
    in_order: Vec<String>,
    positions: FxHashMap<String, Vec<usize>>,
}

impl WordsOfList {
    fn new(text: &str) -> Self {
        let in_order = words(text);
        let mut positions: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, word) in in_order.iter().enumerate() {
            positions.entry(word.clone()).or_default().push(position);
        }
        Self {
            in_order,
            positions,
        }
    }

    fn has(&self, name: &str) -> bool {
        let name = words(name);
        let starts = name.first().and_then(|first| self.positions.get(first));
        starts
            .into_iter()
            .flatten()
            .any(|&start| self.in_order[start..].starts_with(&name))
    }
}

/// An underscore at either end of a word is Markdown's emphasis.
fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'))
        .map(|word| word.trim_matches('_'))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
