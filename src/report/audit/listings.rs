//! `audit --listing`.

use super::model_view::is_default_models;
use crate::{
    catalog::{Catalog, SkillListing},
    report::inert,
    source::paths,
    text::{
        phrasing::{counted, thousands},
        secrets,
    },
};

/// Each chosen host's listings as its model gets them, each under a heading that says what it is.
pub fn listings(catalog: &Catalog) -> String {
    let mut sections = Vec::new();
    for view in catalog.host_views() {
        for listing in &view.listings {
            let heading = heading(listing, catalog);
            let text = inert::lines(&secrets::mask(&listing.sent.text));
            sections.push(format!("# {}\n{text}", inert::line(&heading)));
        }
    }
    sections.join("\n")
}

fn heading(listing: &SkillListing, catalog: &Catalog) -> String {
    let sent = &listing.sent;
    let mut heading = sent.host.facts().title.to_owned();
    match &listing.plugin {
        Some(name) => heading += &format!(", with the plugin `{name}`"),
        None if listing.folder.starts_with(catalog.root()) && listing.folder != catalog.root() => {
            heading += &format!(", in `{}`", paths::display(&listing.folder));
        }
        None => {}
    }
    if listing.is_supposed {
        heading += ", if all were installed";
    }
    heading += &format!(": {}", counted(sent.characters, "character"));
    if sent.own_characters > 0 {
        heading += &format!(
            ", and {} for its own skills",
            thousands(sent.own_characters)
        );
    }
    if let Some(budget) = sent.budget {
        let basis = if is_default_models(sent, &catalog.config) {
            "default model's "
        } else {
            ""
        };
        heading += &format!("; the {basis}budget is {}", thousands(budget));
    }
    if let Some(loss) = sent.loss() {
        heading += &format!(", so it {loss}");
    }
    heading
}
