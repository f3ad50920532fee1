//! Skills that are there, and that the model cannot start.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, FileKind, Page, Skill,
        plugin::PluginFolder,
        references::{Mention, Naming},
    },
    hosts::{Consequence, Host, listed_names},
    rules::Finding,
    source::{Span, paths},
    text::{lists, words},
};

/// Words by which a sentence leaves a call to the user.
const FOR_THE_USER: &str = "user users suggest recommend offer manually";

const MAX_LINES_OF_STUB: usize = 20;
/// A command this short may send the model to the skill in words that we cannot read.
const MAX_LINES_OF_POINTER: usize = 10;

/// Each skill that `page` has the model start, though only a user may.
pub fn manual_only(
    page: &Page,
    kind: FileKind,
    own: Option<&Skill>,
    catalog: &Catalog,
) -> Vec<Finding> {
    let is_refused = |name: &str, naming| {
        naming == Naming::Called && refused_skill(name, own, catalog).is_some()
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for name in page.names_where(is_refused) {
        let written = page.file.slice(name.span);
        if !is_for_the_model(page, name.span) || !reported.insert(written) {
            continue;
        }
        let is_its_command = kind == FileKind::Command
            && page
                .path()
                .file_stem()
                .is_some_and(|stem| written.rsplit(':').next() == stem.to_str());
        let help = if is_its_command {
            "merge this command into the skill, which is a slash command too".to_owned()
        } else {
            format!("have it ask the user to run `/{written}`, or take that key out of the skill")
        };
        let finding = Finding::new(
            page.at(name.span),
            format!("the model is told to start `{written}`, which has `disable-model-invocation`"),
            help,
        );
        findings.push(finding.about_its_text());
    }
    findings
}

/// Each skill in the `skills` of one of Claude Code's agents that the agent is not given, since only a user may start it.
pub fn not_preloaded(agent: &Page, catalog: &Catalog) -> Vec<Finding> {
    let keys = agent.frontmatter.as_ref().ok();
    let Some(pair) = keys.and_then(|keys| keys.get("skills")) else {
        return Vec::new();
    };
    let forms = catalog.page_forms(agent.path(), FileKind::Agent);
    if forms.iter().all(|form| form.host != Host::Claude) {
        return Vec::new();
    }
    let report = |name: &str| {
        let skill = refused_skill(name, None, catalog)?;
        let message = format!("`{name}` has `disable-model-invocation`");
        let help = "take that key out of the skill, or have the agent read its SKILL.md";
        let finding = Finding::new(agent.at(pair.key.span), message, help)
            .related(skill.definition.top(), "the skill")
            .about(name);
        Some(finding.so(
            Host::Claude,
            Consequence::Warns("does not give the skill to this agent"),
        ))
    };
    listed_names(&pair.value)
        .into_iter()
        .filter_map(report)
        .collect()
}

fn refused_skill<'a>(
    written: &str,
    own: Option<&Skill>,
    catalog: &'a Catalog,
) -> Option<&'a Skill> {
    let (prefix, name) = written.rsplit_once(':').unwrap_or(("", written));
    let is_meant = |skill: &&Skill| {
        prefix.is_empty()
            || catalog
                .plugin_of(skill)
                .is_some_and(|plugin| plugin.name == prefix)
    };
    let meant: Vec<&Skill> = catalog.named(name).filter(is_meant).collect();
    let is_refused = |skill: &&Skill| {
        let is_enforced = |host: &Host| matches!(host, Host::Claude | Host::Copilot | Host::Vscode);
        skill.is_manual_only()
            && own.is_none_or(|own| own.id != skill.id)
            && catalog.hosts_of(skill).iter().any(is_enforced)
    };
    meant
        .first()
        .copied()
        .filter(|_| meant.iter().all(is_refused))
}

fn is_for_the_model(page: &Page, name: Span) -> bool {
    let mention = Mention::new(page, name);
    let context = mention.context();
    // "If the user asks, start it" is still an order.
    let clause = context.before.rsplit(',').next().unwrap_or_default();
    let is_left_to_user = words(clause).any(|word| lists(FOR_THE_USER, &word.to_lowercase()));
    super::is_meant(page, name)
        && !is_left_to_user
        && !mention.is_quoted()
        && !context.before.ends_with('/')
}

/// The skill that `command` takes the place of, since both are `plugin:name`.
pub fn hidden_by(command: &Page, plugin: &PluginFolder, catalog: &Catalog) -> Option<Finding> {
    let name = command.path().file_stem()?.to_str()?;
    if paths::parent(command.path()) != plugin.folder().join("commands") {
        return None;
    }
    let skill = catalog.skill_in(&plugin.folder().join("skills").join(name))?;
    let prefix = &catalog.plugin_of(skill)?.name;
    // The model's call passes over a command that is for users only.
    let keys = command.frontmatter.as_ref().ok();
    let switch = keys.and_then(|keys| keys.get("disable-model-invocation"));
    if switch.is_some_and(|pair| pair.value.meant_bool() == Some(true)) {
        return None;
    }
    // A command that sends the model to the skill's file gets it there without the host.
    if command.body().contains(&format!("{name}/SKILL.md")) {
        return None;
    }
    // A skill that only stands in for the command, in hosts that have no commands, loses nothing.
    let page = skill.definition.page();
    if page.is_some_and(|page| page.body().contains(&format!("commands/{name}.md"))) {
        return None;
    }
    // A plugin for several hosts may say the same twice: in a command, and in a skill for those that have no commands.
    let body = command.body().to_lowercase();
    // In a few lines, "the skill" can only be this one.
    let is_stub = body.lines().count() <= MAX_LINES_OF_STUB;
    let calls_it = body
        .lines()
        .any(|line| line.contains("skill") && (is_stub || line.contains(name)));
    let is_twin = plugin.manifests().count() > 1 && !calls_it;
    let finding = Finding::new(
        command.top(),
        format!(
            "this command and a skill are both `{prefix}:{name}`, so Claude Code hides the skill from the model"
        ),
        "rename one of the two, or merge the command into the skill, which is a slash command too",
    );
    Some(
        finding
            .related(skill.definition.top(), "the skill")
            .about(name)
            .pedantic_if(is_twin),
    )
}

/// The skill that takes the place of a project's `command`, if the two say different things.
pub fn hiding(command: &Page, catalog: &Catalog) -> Option<Finding> {
    let folder =
        Some(paths::parent(command.path())).filter(|it| it.ends_with(".claude/commands"))?;
    let name = command.path().file_stem()?.to_str()?;
    let skill = catalog.skill_in(&folder.with_file_name("skills").join(name))?;
    let of_skill: FxHashSet<&str> = skill
        .definition
        .page()?
        .body()
        .lines()
        .map(str::trim)
        .collect();
    let lines: Vec<&str> = command
        .body()
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_copy = lines.iter().filter(|line| of_skill.contains(*line)).count() * 2 >= lines.len();
    let leads_to_it = lines
        .iter()
        .any(|line| line.contains(name) && line.to_lowercase().contains("skill"));
    let finding = Finding::new(
        command.top(),
        format!(
            "this command and a skill are both `/{name}`, so Claude Code never loads the command"
        ),
        "rename one of the two, or merge the command into the skill",
    );
    (!is_copy && !leads_to_it && lines.len() > MAX_LINES_OF_POINTER).then(|| {
        finding
            .related(skill.definition.top(), "the skill")
            .about(name)
    })
}
