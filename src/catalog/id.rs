use std::{borrow::Cow, ffi::OsStr, path::Path, sync::Arc};

use crate::source::paths;

/// Which skill is meant. Two skills may share a name, but not a folder, and a folder outlasts a new load.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(Arc<OsStr>);

impl SkillId {
    pub fn of(folder: &Path) -> Self {
        Self(folder.as_os_str().into())
    }

    pub fn folder(&self) -> &Path {
        Path::new(&*self.0)
    }

    /// What output calls the skill.
    pub fn name(&self) -> Cow<'_, str> {
        paths::name(self.folder())
    }
}

/// Which plugin is meant, by its root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PluginId(Arc<OsStr>);

impl PluginId {
    pub(super) fn of(folder: &Path) -> Self {
        Self(folder.as_os_str().into())
    }

    pub fn folder(&self) -> &Path {
        Path::new(&*self.0)
    }
}
