//! The files that are open in the editor, with their unsaved text.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    params::{Identifier, TextChange},
    position, uri,
};
use crate::{
    catalog::Scope,
    source::{Encoding, Files, ReadError, SourceFile, paths},
};

pub struct OpenDocument {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i32>,
    pub file: Arc<SourceFile>,
    is_saved_in_unknown_encoding: bool,
}

impl OpenDocument {
    /// The text to check. A file that hosts cannot decode has none, however well the editor shows it.
    pub fn overlay(&self) -> Option<Arc<SourceFile>> {
        (!self.is_saved_in_unknown_encoding).then(|| Arc::clone(&self.file))
    }

    /// An editor does not say how it will encode the text, and hosts care. It is likely to keep what is on disk.
    fn take_saved_encoding(&mut self) {
        let saved = Files::default()
            .read(&self.file.path)
            .map(|saved| saved.encoding);
        self.is_saved_in_unknown_encoding = matches!(
            saved,
            Err(ReadError::InvalidBytes { .. } | ReadError::Binary { .. })
        );
        if let Some(encoding) = saved
            .ok()
            .filter(|&encoding| encoding != self.file.encoding)
        {
            self.file = SourceFile::new(self.file.path.clone(), self.file.text.clone(), encoding);
        }
    }
}

/// Documents by URI.
#[derive(Default)]
pub struct Documents(BTreeMap<String, OpenDocument>);

impl Documents {
    pub fn iter(&self) -> impl Iterator<Item = &OpenDocument> {
        self.0.values()
    }

    pub fn get(&self, uri: &str) -> Option<&OpenDocument> {
        self.0.get(uri)
    }

    pub fn at(&self, path: &Path) -> Option<&OpenDocument> {
        self.iter()
            .find(|document| document.file.path.as_os_str() == path.as_os_str())
    }

    pub fn uri_of(&self, path: &Path) -> String {
        self.at(path)
            .map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    /// `None` for what is not a file.
    pub fn open(
        &mut self,
        Identifier { uri, version }: Identifier,
        text: String,
    ) -> Option<&OpenDocument> {
        let file = buffer(as_catalog_knows(uri::to_path(&uri)?), text, Encoding::Utf8);
        let mut document = OpenDocument {
            uri: uri.clone(),
            version,
            file,
            is_saved_in_unknown_encoding: false,
        };
        document.take_saved_encoding();
        Some(self.0.entry(uri).insert_entry(document).into_mut())
    }

    pub fn change(&mut self, id: &Identifier, changes: Vec<TextChange>) -> Option<&OpenDocument> {
        let document = self.0.get_mut(&id.uri)?;
        for TextChange { range, mut text } in changes {
            let old = &document.file;
            if let Some(span) = range.map(|range| position::span(old, range)) {
                text = [&old.text[..span.start], &text, &old.text[span.end..]].concat();
            }
            document.file = buffer(old.path.clone(), text, old.encoding);
        }
        document.version = id.version;
        Some(document)
    }

    pub fn close(&mut self, uri: &str) -> Option<OpenDocument> {
        self.0.remove(uri)
    }

    /// The disk as it is now, with the documents laid over it.
    pub fn over_disk(&mut self) -> Files {
        let mut files = Files::default();
        for document in self.0.values_mut() {
            document.take_saved_encoding();
            if let Some(file) = document.overlay() {
                files.put(file);
            }
        }
        files
    }
}

fn buffer(path: PathBuf, mut text: String, encoding: Encoding) -> Arc<SourceFile> {
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    SourceFile::new(path, text, encoding)
}

/// A folder that is also reached through a symlink within its catalog is known there by its real path.
fn as_catalog_knows(path: PathBuf) -> PathBuf {
    let within_root = || {
        let root = Scope::within_project(&Files::default(), &path).ok()?.root;
        let real = paths::in_real_folder(&path);
        Some(root.join(real.strip_prefix(paths::real(&root)).ok()?))
    };
    within_root().unwrap_or(path)
}
