//! A skill's `agents/openai.yaml`, which tells Codex how to show the skill and whether a model may choose it.

use std::sync::Arc;

use super::faults::{Effect, Faults, Flaw, IGNORED, shown};
use crate::{
    catalog::{Catalog, LinkStatus},
    hosts::{Host, PluginFormat},
    rules::Finding,
    schema::{Key, Schema::*, departures, misspelt_keys, optional},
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

const IGNORED_WHOLE: Effect = Effect::Warns("ignores the whole file");

pub fn check(source: &Arc<SourceFile>, catalog: &Catalog) -> Vec<Finding> {
    let mut faults = Faults::new(source, PluginFormat::Of(Host::Codex));
    match yaml::parse(&source.text, Span::new(0, source.text.len())).map(|parsed| parsed.root) {
        Err(error) => faults.add(IGNORED_WHOLE, Flaw::of_yaml(&error)),
        Ok(Some(root)) => {
            faults.extend(IGNORED_WHOLE, departures(&root, FILE, ""));
            faults.extend(IGNORED, misspelt_keys(root.pairs(), &[FILE]));
            for (section, keys) in SECTIONS {
                let pairs = root.value_of(section).map_or(&[][..], Node::pairs);
                faults.extend(IGNORED, misspelt_keys(pairs, &[keys]));
                let mut outside = root
                    .pairs()
                    .iter()
                    .filter(|pair| keys.iter().any(|key| key.name == pair.name()));
                let flaw = outside.next().map(|pair| {
                    let message = format!("`{}` is not under `{section}`", pair.name());
                    Flaw::new(
                        pair.key.span,
                        message,
                        format!("indent it below a line `{section}:`"),
                    )
                });
                faults.extend(IGNORED, flaw);
            }
            let icons =
                ["icon_small", "icon_large"].map(|key| missing_icon(&root, key, source, catalog));
            faults.extend(Effect::Warns("shows no icon"), icons.into_iter().flatten());
        }
        Ok(None) => {}
    }
    faults.findings
}

fn missing_icon(root: &Node, key: &str, source: &SourceFile, catalog: &Catalog) -> Option<Flaw> {
    let node = root.value_of("interface")?.value_of(key)?;
    let (written, skill_folder) = (node.as_str()?, paths::parent(paths::parent(&source.path)));
    let help = "add the file, or correct the path, which starts from the skill's folder";
    (catalog.locate(skill_folder, written).1 != LinkStatus::Found).then(|| {
        Flaw::new(
            node.span,
            format!("`{}` does not exist", shown(written)),
            help,
        )
    })
}
