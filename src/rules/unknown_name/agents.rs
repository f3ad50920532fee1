//! The names that agents are registered under.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, FileKind, Page, Part,
        plugin::{Plugin, PluginFolder},
        references::Naming,
    },
    hosts::Host,
    rules::{Finding, Fix},
    syntax::yaml::{Node, quote},
    text::{is_stand_in, lists, nearest},
};

/// The agents that each host has without a file, in lowercase.
const CLAUDES_OWN: &str = "general-purpose explore plan statusline-setup claude-code-guide";
const VSCODES_OWN: &str = "agent ask edit plan explore";

const NAME_ANOTHER: &str = "name one of that plugin's agents, or add this one to it";

/// Each `subagent_type` that means an agent of the catalog's, and that Claude Code refuses. `own` is the page's plugin.
pub fn subagents(page: &Page, own: Option<&PluginFolder>, catalog: &Catalog) -> Vec<Finding> {
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    let is_refused =
        |name: &str, naming| naming == Naming::Subagent && refusal(name, own, catalog).is_some();
    for name in page.names_where(is_refused) {
        let written = page.file.slice(name.span);
        if !super::is_meant(page, name.span) {
            continue;
        }
        let place = page.at(name.span);
        let message = format!("Claude Code has no agent `{written}`");
        let finding = match refusal(written, own, catalog) {
            Some(NameRefusal::KnownAs(meant)) => {
                // A name with spaces needs quotes around it.
                let fits = !meant.contains(' ')
                    || page.file.text[name.span.end..].starts_with(['"', '\'', '`']);
                let fix = fits.then(|| {
                    Fix::replace(format!("write `{meant}`"), &place, &meant).guess_if(true)
                });
                Finding::new(
                    place,
                    message,
                    format!("write `{meant}`, the name that it registers"),
                )
                .fix(fix)
            }
            _ if !reported.insert(written) => continue,
            _ if catalog
                .named(written.rsplit(':').next().unwrap_or(written))
                .next()
                .is_some() =>
            {
                Finding::new(
                    place,
                    message,
                    "that is a skill's name: have the model start the skill, or name an agent",
                )
            }
            _ => Finding::new(place, message, NAME_ANOTHER),
        };
        // An agent that shows how it is called makes no call.
        let is_own_name = page.path().ends_with(format!("agents/{written}.md"));
        findings.push(finding.about_its_text().pedantic_if(is_own_name));
    }
    findings
}

/// The `agent` of a skill or a command with `context: fork`, if Claude Code has none of that name.
pub fn of_fork(page: &Page, own: Option<&PluginFolder>, catalog: &Catalog) -> Option<Finding> {
    let keys = page.frontmatter.as_ref().ok()?;
    keys.get("context")
        .filter(|pair| pair.value.as_str() == Some("fork"))?;
    let node = &keys.get("agent")?.value;
    let written = node.as_str()?;
    // Here the spelling must be exact, unlike in a call.
    let slip = || {
        let home = catalog.root().join(".claude");
        let near = projects_agents(catalog).filter(|agent| agent.path.starts_with(&home));
        // A longer or a shorter name may be that of one of the user's own agents.
        let names = near
            .map(Part::name)
            .filter(|name| name.len().abs_diff(written.len()) <= 1);
        let meant = nearest(written, names)
            .filter(|_| own.is_none() && !lists(CLAUDES_OWN, &written.to_lowercase()))?;
        let is_known = projects_agents(catalog).any(|agent| agent.name() == written);
        (!is_known).then(|| NameRefusal::KnownAs(meant.to_owned()))
    };
    let refusal = refusal(written, own, catalog).or_else(slip)?;
    let result = if written.contains(':') {
        "does not run this"
    } else {
        "runs this with its general one"
    };
    let (place, message) = (
        page.at(node.span),
        format!("Claude Code has no agent `{written}`, and {result}"),
    );
    let finding = match refusal {
        NameRefusal::KnownAs(meant) => {
            let help = format!("write `{meant}`");
            // The agent has other tools and instructions than the skill has run with so far.
            let fix = (!node.is_block())
                .then(|| Fix::replace(&help, &place, quote(&meant)).guess_if(true));
            Finding::new(place, message, help).fix(fix)
        }
        NameRefusal::NoSuchAgent => Finding::new(place, message, NAME_ANOTHER),
    };
    Some(finding.about("agent"))
}

/// Claude Code compares agents' names without their letter case, dashes, underscores and spaces.
fn is_same_to_claude(name: &str, other: &str) -> bool {
    let key = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    key(name) == key(other)
}

enum NameRefusal {
    /// The agent is there under this name.
    KnownAs(String),
    NoSuchAgent,
}

fn refusal(written: &str, own: Option<&PluginFolder>, catalog: &Catalog) -> Option<NameRefusal> {
    let Some((prefix, _)) = written.split_once(':') else {
        return match own.map(|own| &own.plugins[..]) {
            _ if lists(CLAUDES_OWN, &written.to_lowercase()) => None,
            Some([plugin]) => refusal_in(plugin, written, catalog),
            Some(_) => None,
            None => refusal_in_project(written, catalog),
        };
    };
    // A project may have another version of the plugin installed.
    own?;
    // A repository may wrap one plugin for several hosts, each time under the same name.
    let namesakes = catalog
        .inventory
        .plugins()
        .filter(|plugin| plugin.name == prefix);
    let refusals = namesakes.map(|plugin| refusal_in(plugin, written, catalog));
    let refusals: Vec<NameRefusal> = refusals.collect::<Option<_>>()?;
    refusals
        .into_iter()
        .max_by_key(|refusal| matches!(refusal, NameRefusal::KnownAs(_)))
}

fn projects_agents(catalog: &Catalog) -> impl Iterator<Item = &Part> {
    catalog
        .agents()
        .filter(|agent| agent.host == Host::Claude && agent.plugin.is_none())
}

/// Any name but that of an agent's file may be one of the user's own agents.
fn refusal_in_project(written: &str, catalog: &Catalog) -> Option<NameRefusal> {
    let by_file = projects_agents(catalog).find(|agent| agent.stem == written)?;
    let is_known = projects_agents(catalog).any(|agent| is_same_to_claude(agent.name(), written));
    (!is_known).then(|| NameRefusal::KnownAs(by_file.name().to_owned()))
}

fn refusal_in(plugin: &Plugin, written: &str, catalog: &Catalog) -> Option<NameRefusal> {
    let has_prefix = written.contains(':');
    let last = written.rsplit(':').next().unwrap_or(written);
    let mut meant = None;
    for agent in catalog.agents().filter(|agent| agent.host == Host::Claude) {
        let is_named = is_same_to_claude(agent.name(), last);
        let Some(owner) = &agent.plugin else {
            if is_named && !has_prefix {
                return None;
            }
            continue;
        };
        if owner.folder() == plugin.folder() && (is_named || agent.stem == last) {
            let folders: String = agent
                .folders
                .iter()
                .map(|folder| format!("{folder}:"))
                .collect();
            let registered = format!("{}:{folders}{}", plugin.name, agent.name());
            // Where a manifest lists the agents, their folders may not count.
            let mut definitions = catalog.plugin_in(plugin.folder())?.definitions.iter();
            let is_listed = definitions.any(|definition| definition.get("agents").is_some());
            if is_same_to_claude(&registered, written) || (is_listed && is_named && has_prefix) {
                return None;
            }
            meant = Some(NameRefusal::KnownAs(registered));
        }
    }
    // A bare name that the plugin does not define may be one of the user's own agents.
    meant.or((has_prefix && !is_stand_in(last)).then_some(NameRefusal::NoSuchAgent))
}

/// The agents that a project's own VS Code agent names in its keys, and that are not there.
pub fn in_keys(page: &Page, kind: FileKind, catalog: &Catalog) -> Vec<Finding> {
    let is_in_use_here =
        kind == FileKind::Agent && page.path().starts_with(catalog.root().join(".github"));
    let Some(frontmatter) = page.frontmatter.as_ref().ok().filter(|_| is_in_use_here) else {
        return Vec::new();
    };
    let value = |key: &str| frontmatter.get(key).map(|pair| &pair.value);
    let items = |key: &str| value(key).map_or(&[][..], Node::items);
    let targets = items("handoffs")
        .iter()
        .filter_map(|handoff| handoff.value_of("agent"));
    targets
        .chain(items("agents"))
        .filter_map(|node| unknown_agent(page, node, catalog))
        .collect()
}

fn unknown_agent(page: &Page, node: &Node, catalog: &Catalog) -> Option<Finding> {
    let written = node
        .as_str()
        .filter(|name| !name.is_empty() && *name != "*")?;
    if lists(VSCODES_OWN, &written.to_lowercase())
        || catalog.agents().any(|agent| agent.name() == written)
    {
        return None;
    }
    let neighbours = || catalog.agents().filter(|agent| agent.plugin.is_none());
    let by_file = neighbours()
        .find(|agent| agent.stem == written || agent.name().eq_ignore_ascii_case(written));
    let meant = by_file
        .map(Part::name)
        .or_else(|| nearest(written, neighbours().map(Part::name)));
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`? an agent is known by its `name`"),
        None => "give the `name` of an agent in `.github/agents/`, or add this one".to_owned(),
    };
    let place = page.at(node.span);
    let fix = by_file.filter(|_| !node.is_block()).map(|agent| {
        Fix::replace(
            format!("write `{}`", agent.name()),
            &place,
            quote(agent.name()),
        )
    });
    let finding = Finding::new(
        place,
        format!("the project has no agent named `{written}`"),
        help,
    );
    Some(finding.about(written).fix(fix))
}
