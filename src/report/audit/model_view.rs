//! What each host's model is told, as plain text that each rendering lays out and escapes in its own way.

use std::cmp::Reverse;

use crate::{
    audit::{Audit, Commands, Row},
    catalog::{HostView, Provenance, SkillId, SkillListing, SkillView},
    config::Config,
    hosts::{Host, HostListing, Listed, Omission},
    text::phrasing::{code_series, counted, series, thousands},
};

pub const TITLE: &str = "What each model is told";
pub const COLUMNS: [&str; 5] = [
    "Finds",
    "Describes",
    "Only names",
    "Leaves out",
    "Budget used",
];

const MAX_SHORTCUTS_NAMED: usize = 3;

/// A host's cell for each of [`COLUMNS`]. The counts are of the skills that it finds, or of all if it finds none.
pub fn cells(view: &HostView, audit: &Audit<'_>) -> [String; 5] {
    let found = count(view, |skill| skill.is_in_reach);
    let told = |listed| {
        let skills = thousands(count(view, |skill| {
            skill.listed == listed && (skill.is_in_reach || found == 0)
        }));
        if found == 0 {
            format!("({skills})")
        } else {
            skills
        }
    };
    let listing = listing_in_use(view);
    [
        format!("{} of {}", thousands(found), thousands(view.skills.len())),
        told(Listed::Described),
        told(Listed::Named),
        told(Listed::Absent),
        listing
            .map(|listing| budget_share(listing, &audit.catalog.config))
            .unwrap_or_default(),
    ]
}

fn count(view: &HostView, is_counted: impl Fn(&SkillView) -> bool) -> usize {
    view.skills
        .values()
        .filter(|skill| is_counted(skill))
        .count()
}

/// The costliest of those that the host sends as things are, or else of those that it would.
fn listing_in_use(view: &HostView) -> Option<&SkillListing> {
    let real = view
        .listings
        .iter()
        .rev()
        .filter(|listing| !listing.is_supposed);
    real.max_by_key(|listing| listing.sent.needed())
        .or_else(|| view.costliest())
}

/// "42% of 30,000 (default model)".
pub fn budget_share(listing: &SkillListing, config: &Config) -> String {
    let sent = &listing.sent;
    let Some((percent, budget)) = sent.percent().zip(sent.budget) else {
        return "no known budget".to_owned();
    };
    let mut remarks = Vec::new();
    if is_default_models(sent, config) {
        remarks.push("default model");
    }
    if listing.plugin.is_some() {
        remarks.push("largest plugin");
    }
    let share = format!("{}% of {}", thousands(percent), thousands(budget));
    if remarks.is_empty() {
        share
    } else {
        format!("{share} ({})", remarks.join(", "))
    }
}

pub fn is_default_models(sent: &HostListing, config: &Config) -> bool {
    sent.host.facts().listing.budget_depends_on_model
        && !config.settings.listing_budgets.contains_key(&sent.host)
}

/// The sentences below the table: what it takes for granted, what to mend first, and which shortcuts fail.
pub fn remarks(audit: &Audit<'_>) -> Vec<String> {
    let views = audit.catalog.host_views();
    if audit.rows.is_empty() {
        return Vec::new();
    }
    let finds_none = |view: &HostView| count(view, |skill| skill.is_in_reach) == 0;
    let mut remarks = Vec::new();
    let mut troubles = Vec::new();
    let is_uninstalled =
        views.iter().all(finds_none) && views.iter().any(|view| installable(view, audit) > 0);
    if is_uninstalled {
        let hosts: Vec<Host> = views.iter().map(|view| view.host).collect();
        remarks.push(format!(
            "This catalog is not installed; the counts in brackets are for after `{}`.",
            Commands::install(audit.catalog.root(), &hosts)
        ));
    } else if views.iter().any(finds_none) {
        remarks.push("Counts in brackets are for once the skills are installed.".to_owned());
    }
    for view in views {
        troubles.extend(crowding(view, audit));
        troubles.extend(dropping(view, audit));
        troubles.extend(not_finding(view, audit).filter(|_| !is_uninstalled));
    }
    let worst = troubles
        .into_iter()
        .min_by_key(|(skills, _)| Reverse(*skills));
    remarks.extend(worst.map(|(_, sentence)| sentence));
    remarks.extend(prompt_only_shortcuts(audit));
    remarks
}

/// How many skills something affects, and a sentence with the command that mends it.
type Trouble = (usize, String);

fn crowding(view: &HostView, audit: &Audit<'_>) -> Option<Trouble> {
    let listing = listing_in_use(view)?;
    let (sent, loss) = (&listing.sent, listing.sent.loss()?);
    let mut skills = listing
        .skills
        .iter()
        .flatten()
        .map(|&position| &audit.catalog.skills[position]);
    let fewer = if listing.is_supposed {
        "Install fewer"
    } else if skills.any(|skill| !skill.installed_for.is_empty()) {
        "Take some out with `skillkit uninstall NAME`"
    } else {
        "Keep fewer"
    };
    let sentence = format!(
        "For lack of room, {} {loss}. {fewer}{}; `{}` shows which.",
        view.host.facts().title,
        if sent.has_descriptions() {
            ", or shorten descriptions"
        } else {
            ""
        },
        audit.commands.for_host("audit --listing", view.host),
    );
    Some((
        sent.crowded(Listed::Named) + sent.crowded(Listed::Absent),
        sentence,
    ))
}

fn dropping(view: &HostView, audit: &Audit<'_>) -> Option<Trouble> {
    let skills = count(view, |skill| skill.omission == Some(Omission::Dropped));
    let sentence = format!(
        "{} drops {}; `{}` says how to mend that.",
        view.host.facts().title,
        counted(skills, "skill"),
        audit.commands.for_host("validate", view.host),
    );
    (skills > 0).then_some((skills, sentence))
}

fn not_finding(view: &HostView, audit: &Audit<'_>) -> Option<Trouble> {
    let skills = installable(view, audit);
    let unfound = format!(
        "{} does not find {}",
        view.host.facts().title,
        counted(skills, "skill")
    );
    let install = Commands::install(audit.catalog.root(), &[view.host]);
    let would_crowd = |listing: &SkillListing| listing.is_supposed && listing.sent.loss().is_some();
    let sentence = if view.listings.iter().any(would_crowd) {
        format!("{unfound}, and has no room for them all; `{install} NAME` installs one.")
    } else {
        format!("{unfound}; `{install}` mends that.")
    };
    (skills > 0).then_some((skills, sentence))
}

/// How many skills `install` would bring within the host's reach. It leaves other installers' copies alone.
fn installable(view: &HostView, audit: &Audit<'_>) -> usize {
    let is_installable = |&(skill, seen): &(&SkillId, &SkillView)| {
        let skill = audit.catalog.skill_in(skill.folder());
        let provenance = skill.and_then(|skill| skill.provenance.as_ref());
        let is_foreign = provenance.is_some_and(Provenance::is_foreign);
        !seen.is_in_reach && seen.omission != Some(Omission::Dropped) && !is_foreign
    };
    view.skills.iter().filter(is_installable).count()
}

/// Hosts call a skill by its name. Any other shortcut is a prompt file's.
fn prompt_only_shortcuts(audit: &Audit<'_>) -> Option<String> {
    fn differing<'a>(row: &'a Row<'_>) -> Option<&'a str> {
        let shortcut = &row.skill.declared_shortcut()?.value;
        (shortcut.trim_start_matches('/') != row.skill.name).then_some(shortcut)
    }
    let shortcuts: Vec<&str> = audit.rows.iter().filter_map(differing).collect();
    let named = match shortcuts.len() {
        0 => return None,
        1..=MAX_SHORTCUTS_NAMED => code_series(&shortcuts, "and"),
        all => series(
            [
                format!("`{}`", shortcuts[0]),
                counted(all - 1, "other shortcut"),
            ],
            "and",
        ),
    };
    let verb = if shortcuts.len() == 1 {
        "works"
    } else {
        "work"
    };
    Some(format!(
        "{named} {verb} only through a prompt file, in VS Code's Local harness; other hosts use the name."
    ))
}
