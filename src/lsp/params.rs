//! The parts of the editor's messages that we read. A URI stays a string, since some editors
//! leave a space or an `é` unescaped.

use serde::Deserialize;

use super::protocol::{EditorPosition, FileChangeType, Range};

#[derive(Deserialize)]
pub struct Identifier {
    pub uri: String,
    pub version: Option<i32>,
}

#[derive(Deserialize)]
pub struct DocumentItem {
    #[serde(flatten)]
    pub identifier: Identifier,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About<Document = Identifier> {
    pub text_document: Document,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentChange {
    pub text_document: Identifier,
    pub content_changes: Vec<TextChange>,
}

#[derive(Deserialize)]
pub struct TextChange {
    /// `None` for the whole document.
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AtPosition {
    pub text_document: Identifier,
    pub position: EditorPosition,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionsFor {
    pub text_document: Identifier,
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
pub struct ActionContext {
    pub only: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct Watched {
    pub changes: Vec<FileEvent>,
}

#[derive(Deserialize)]
pub struct FileEvent {
    pub uri: String,
    #[serde(rename = "type")]
    pub kind: FileChangeType,
}
