//! Skills that are there, and that the model cannot start.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, FileKind, Page, Skill,
        references::{Mention, Naming},
    },
    hosts::{Consequence, Host, listed_names},
    rules::Finding,
    source::Span,
    text::{lexicon::CALLS, lists, words},
};

/// Words by which a sentence leaves a call to the user.
const FOR_THE_USER: &str = "user users suggest recommend offer manually";

/// Each skill that `page` has the model start, though only a user may.
pub fn manual_only(
    page: &Page,
    kind: FileKind,
    own: Option<&Skill>,
    catalog: &Catalog,
) -> Vec<Finding> {
    let is_refused = |name: &str, naming| {
        matches!(naming, Naming::Called | Naming::Referred | Naming::Unmarked)
            && refused_skill(name, own, catalog).is_some()
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for name in page.names_where(is_refused) {
        let written = page.file.slice(name.span);
        let is_call = name.naming == Naming::Called || follows_a_call(page, name.span);
        if !is_call || !is_for_the_model(page, name.span) || !reported.insert(written) {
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

/// Whether the clause is an order to start the skill, unlike "only a person can run it" or a sentence to print.
fn follows_a_call(page: &Page, name: Span) -> bool {
    let mention = Mention::new(page, name);
    let mut before = mention.context().words_before();
    before.retain(|word| {
        !lists("the then and first next", word) && word.contains(char::is_alphabetic)
    });
    let nearest_first = Vec::from_iter(before.iter().map(String::as_str));
    let is_order = match nearest_first[..] {
        [verb] => lists(CALLS, verb),
        ["to", "delegate"] | ["to", "off" | "over", "hand"] => true,
        _ => false,
    };
    // The name may be in backticks of its own.
    let lead = Mention::new(
        page,
        Span::empty(page.file.text[..name.start].trim_end_matches('`').len()),
    );
    is_order && !lead.is_code()
}

fn is_for_the_model(page: &Page, name: Span) -> bool {
    let mention = Mention::new(page, name);
    let context = mention.context();
    // "If the user asks, start it" is still an order.
    let clause = context.before.rsplit(',').next().unwrap_or_default();
    let is_left_to_user = words(clause).any(|word| lists(FOR_THE_USER, &word.to_lowercase()));
    // The quotes of `Skill("name")` are the call's own.
    let has_own_quotes = context.before.ends_with(['"', '\'']) && context.before.contains("Skill");
    let is_quoted = if has_own_quotes {
        Mention::new(page, Span::empty(name.start - 1)).is_quoted()
    } else {
        mention.is_quoted()
    };
    // A slash command is for the user to type, unless the sentence names the model's tool.
    let is_typed = context.before.ends_with('/')
        && !context
            .words_after()
            .windows(2)
            .any(|pair| pair == ["skill", "tool"]);
    super::is_meant(page, name) && !is_left_to_user && !is_quoted && !is_typed
}
