//! A skill's `agents/openai.yaml`, which tells Codex how to show the skill and whether a model may choose it.

use std::sync::Arc;

use super::host_file::HostFile;
use crate::{
    catalog::Catalog,
    hosts::{Consequence, Host},
    rules::Finding,
    schema::{Key, Schema::*, departures, misspelt_keys, optional, shown},
    source::{SourceFile, Span, paths},
    syntax::yaml::{self, Node},
};

const INTERFACE: &[Key] = &[
    optional("display_name", Any),
    optional("short_description", Any),
    optional("icon_small", Any),
    optional("icon_large", Any),
    optional("brand_color", Any),
    optional("default_prompt", Any),
];
const POLICY: &[Key] = &[optional("allow_implicit_invocation", OrNull(&Bool))];
const FILE: &[Key] = &[
    optional("interface", OrNull(&Object(INTERFACE))),
    optional("policy", OrNull(&Object(POLICY))),
    optional(
        "dependencies",
        OrNull(&Object(&[optional("tools", OrNull(&ListOf(&MapOf(&Any))))])),
    ),
];
const SECTIONS: [(&str, &[Key]); 2] = [("interface", INTERFACE), ("policy", POLICY)];

const IGNORED_WHOLE: Consequence = Consequence::Warns("ignores the whole file");

pub fn check(source: &Arc<SourceFile>, catalog: &Catalog) -> Vec<Finding> {
    let file = HostFile {
        source,
        host: Host::Codex,
    };
    let root = match yaml::parse(&source.text, Span::new(0, source.text.len()))
        .map(|parsed| parsed.root)
    {
        Err(error) => return vec![file.invalid_yaml(&error).so(file.host, IGNORED_WHOLE)],
        Ok(None) => return Vec::new(),
        Ok(Some(root)) => root,
    };
    let mut findings = file.report(IGNORED_WHOLE, departures(&root, FILE, ""));
    findings.extend(file.report(Consequence::IGNORED, misspelt_keys(root.pairs(), &[FILE])));
    for (section, keys) in SECTIONS {
        let pairs = root.value_of(section).map_or(&[][..], Node::pairs);
        findings.extend(file.report(Consequence::IGNORED, misspelt_keys(pairs, &[keys])));
        if let Some(pair) = root
            .pairs()
            .iter()
            .find(|pair| keys.iter().any(|key| key.name == pair.name()))
        {
            let message = format!("`{}` is not under `{section}`", pair.name());
            let finding = Finding::new(
                source.at(pair.key.span),
                message,
                format!("indent it below a line `{section}:`"),
            );
            findings.push(
                finding
                    .about(pair.name())
                    .so(file.host, Consequence::IGNORED),
            );
        }
    }
    findings.extend(
        ["icon_small", "icon_large"]
            .into_iter()
            .filter_map(|key| missing_icon(file, &root, key, catalog)),
    );
    findings
}

fn missing_icon(file: HostFile<'_>, root: &Node, key: &str, catalog: &Catalog) -> Option<Finding> {
    let node = root.value_of("interface")?.value_of(key)?;
    let (written, skill_folder) = (
        node.as_str()?,
        paths::parent(paths::parent(&file.source.path)),
    );
    if catalog.locate(skill_folder, written).1.may_be_found() {
        return None;
    }
    let help = "add the file, or correct the path, which starts from the skill's folder";
    let finding = Finding::new(
        file.source.at(node.span),
        format!("`{}` does not exist", shown(written)),
        help,
    );
    Some(
        finding
            .about(written)
            .so(file.host, Consequence::Warns("shows no icon")),
    )
}
