//! The few of the protocol's types that we use, with its names and numbers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditorPosition {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub start: EditorPosition,
    pub end: EditorPosition,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct FileChangeType(u8);

impl FileChangeType {
    pub const CREATED: Self = Self(1);
    pub const CHANGED: Self = Self(2);
}

/// Messages and diagnostics are graded alike.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Grade(u8);

impl Grade {
    pub const ERROR: Self = Self(1);
    pub const WARNING: Self = Self(2);
    pub const INFORMATION: Self = Self(3);
    pub const HINT: Self = Self(4);
}

pub const FULL_TEXT_SYNC: u8 = 1;
pub const PROPERTY_COMPLETION: u8 = 10;
pub const ENUM_MEMBER_COMPLETION: u8 = 20;
