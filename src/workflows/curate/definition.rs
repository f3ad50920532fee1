//! Reads the file that defines a skill, an agent or a command, as leniently as hosts do.

use std::path::{Path, PathBuf};

use super::tool::{Tool, ToolKind};
use crate::{
    catalog::PROMPT_SUFFIX,
    hosts::{Fate, Host, Location, SkillFile, stated_text, verdict},
    source::{Files, paths, warnings},
    syntax::{Document, markdown::BlockKind},
};

pub struct ToolFile {
    pub path: PathBuf,
    pub kind: ToolKind,
    pub is_in_reach: bool,
}

impl ToolFile {
    /// A file that cannot be read is a tool all the same, known by its name alone.
    pub fn read(self, files: &Files) -> Tool {
        let id = self.id();
        let mut tool = Tool {
            alias: id.rsplit(':').next().unwrap_or_default().to_owned(),
            id,
            kind: self.kind,
            purpose: String::new(),
            path: self.path,
            fault: None,
            is_in_reach: self.is_in_reach,
        };
        let read = files.read_lossy(&tool.path).and_then(|(file, warning)| {
            warnings::add(warning);
            Document::parse(file)
        });
        match read {
            Ok(document) if document.is_blank() => {
                tool.fault = Some("its file is empty".to_owned())
            }
            Ok(document) => describe(&mut tool, &document),
            Err(error) => {
                let shown = paths::display(&tool.path);
                warnings::add(Some(format!(
                    "`{shown}` {error}, so it is ranked by its name alone"
                )));
            }
        }
        tool
    }

    /// What its path calls it. `commands/db/seed.md` is `db:seed`.
    fn id(&self) -> String {
        let folder = paths::parent(&self.path);
        if self.kind == ToolKind::Skill {
            return paths::name(folder).into_owned();
        }
        let name = paths::name(&self.path);
        let suffixes = [".agent.md", ".chatmode.md", PROMPT_SUFFIX, ".md", ".toml"];
        let stem = suffixes.iter().find_map(|suffix| name.strip_suffix(suffix));
        let mut parts = vec![stem.unwrap_or(&name).into()];
        if self.kind == ToolKind::Command
            && folder
                .ancestors()
                .take(MAX_NAMESPACES + 1)
                .any(|above| above.ends_with("commands"))
        {
            let namespaces = folder.iter().rev().take_while(|part| *part != "commands");
            parts.extend(namespaces.map(|part| part.to_string_lossy()));
        }
        parts.reverse();
        parts.join(":")
    }
}

const MAX_NAMESPACES: usize = 3;

fn describe(tool: &mut Tool, document: &Document) {
    let file = SkillFile::of(document);
    // Codex keeps its agents in TOML, and Gemini CLI its commands.
    let is_toml = tool.path.extension() == Some("toml".as_ref());
    let table = is_toml.then(|| {
        document
            .file
            .text
            .parse::<toml::Table>()
            .unwrap_or_default()
    });
    let stated = |key: &str| {
        let text = match &table {
            Some(table) => table.get(key)?.as_str()?.to_owned(),
            None => stated_text(&file, key)??,
        };
        (!text.trim().is_empty()).then_some(text)
    };
    tool.purpose = stated("description").unwrap_or_else(|| first_paragraph(document));
    let name = stated("name").map(|name| name.trim().to_owned());
    if tool.kind == ToolKind::Skill {
        tool.id = name.unwrap_or_else(|| tool.id.clone());
        tool.fault = refusal(&file, paths::parent(&tool.path));
    } else if let Some(name) = name {
        tool.alias = name;
    }
}

fn first_paragraph(document: &Document) -> String {
    let markdown = document.markdown();
    let paragraph = markdown
        .blocks
        .iter()
        .find(|block| block.kind == BlockKind::Paragraph);
    let first = paragraph.or(markdown.blocks.first());
    first.map(|block| markdown.text(block)).unwrap_or_default()
}

/// Why the skill in `folder` is dropped, if it lies in a host's folder and every host that looks there drops it.
fn refusal(file: &SkillFile<'_>, folder: &Path) -> Option<String> {
    let mut reason = None;
    for host in Host::ALL {
        let is_searched =
            |above: &&Path| host.facts().folders.iter().any(|own| above.ends_with(own));
        if let Some(top) = folder.ancestors().find(is_searched) {
            let folder = folder.strip_prefix(top).ok()?;
            let mut location = Location::installed("");
            location.folder = folder;
            let found = verdict(host, file, &location);
            if found.fate != Fate::Dropped {
                return None;
            }
            reason.get_or_insert_with(|| format!("no host loads it: {}", found.reason()));
        }
    }
    reason
}
