use super::{Finding, Fix, metadata::unreadable_frontmatter, repair};
use crate::{
    catalog::{Catalog, LinkStatus, OpenFile, Page, Part, SKILL_FILE, Skill},
    config::Profile,
    hosts::{BUILT_IN_AGENTS, PROMPT_KEYS},
    schema::{Key, shown},
    source::paths,
    syntax::{
        Frontmatter, FrontmatterError,
        markdown::escape_target,
        yaml::{Pair, Value},
    },
    text::{nearest, phrasing::code_series},
};

rule! {
    /// A prompt file has frontmatter that VS Code rejects or ignores, or does not refer to its SKILL.md.
    ///
    /// Under both profiles, the rule reports what the editor's own validator does:
    ///
    /// - `mode:`, which `agent:` has replaced.
    /// - A key that is given twice, is empty, or has a list or a map where text belongs.
    /// - `tools` beside `agent: ask` or `agent: edit`, which take none.
    /// - In `.github/prompts/`, an `agent` that is neither built in nor one of the project's.
    ///
    /// Under `catalog`, a skill's prompt file must also be valid YAML, although VS Code does not require that. It
    /// should point to SKILL.md rather than repeat it, so that there is one text to keep current.
    ///
    /// Bad, in the prompt file:
    /// ```yaml
    /// mode: agent
    /// ```
    /// Good:
    /// ```yaml
    /// agent: agent
    /// ```
    name: "prompt-format", profiles: Both, each_skill: check_link, each_file: check_frontmatter,
    reads: |kind| kind == FileKind::Prompt, task: TaskKind::PromptFormat
}

fn check_link(skill: &Skill, _: &Catalog) -> Vec<Finding> {
    let Some(prompt) = skill.prompt().filter(|_| skill.profile == Profile::Catalog) else {
        return Vec::new();
    };
    let refers_to_skill = prompt.links.iter().any(|link| link.path.as_os_str().eq_ignore_ascii_case(skill.definition.path()))
        // A link that is merely broken has its own finding.
        || prompt.links.iter().any(|link| link.status != LinkStatus::Found && link.path.ends_with(SKILL_FILE))
        || prompt.body().contains(&format!("{}/{SKILL_FILE}", skill.name));
    let unlinked = (!refers_to_skill).then(|| {
        let target = escape_target(&paths::relative(
            paths::parent(prompt.path()),
            skill.definition.path(),
        ));
        let line = format!("Follow [the skill]({target}).");
        Finding::new(
            prompt.top(),
            "the prompt file does not refer to its SKILL.md",
            format!("add `{line}`"),
        )
        .about(SKILL_FILE)
        .fix(repair::prose::refer_to_skill(prompt, &line))
    });
    unlinked.into_iter().collect()
}

fn check_frontmatter(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(prompt) = file.page else {
        return Vec::new();
    };
    let is_own = skill.is_some_and(|skill| skill.prompt.path() == file.path);
    let is_conventional = is_own && skill.is_some_and(|skill| skill.profile == Profile::Catalog);
    let frontmatter = match &prompt.frontmatter {
        Ok(frontmatter) => frontmatter,
        Err(FrontmatterError::Absent) => return Vec::new(),
        // The editor reads nearly anything after a key as its text.
        Err(FrontmatterError::Invalid(error)) if error.first_use.is_none() && !is_conventional => {
            return Vec::new();
        }
        Err(error) => return vec![unreadable_frontmatter(prompt, error)],
    };
    let mut findings = Vec::from_iter(old_mode(prompt, frontmatter));
    for key in PROMPT_KEYS {
        // In a skill's own prompt file, `yaml-surprise` has the lists and maps that were meant as text.
        let is_left_to_other_rule = is_own && key.schema.is_text();
        match frontmatter.get(key.name) {
            Some(pair) if is_empty(pair) => findings.push(empty(prompt, pair)),
            Some(pair) if !is_left_to_other_rule => findings.extend(wrong_type(prompt, pair, key)),
            _ => {}
        }
    }
    findings.extend(ignored_tools(prompt, frontmatter));
    findings.extend(unknown_agent(prompt, frontmatter, catalog));
    findings
}

/// No tools is a choice, unlike no model.
fn is_empty(pair: &Pair) -> bool {
    match (&pair.value.value, pair.name()) {
        (Value::List(items), name) => items.is_empty() && name == "model",
        (_, "tools") => pair.value.is_blank() && pair.value.is_plain(),
        _ => pair.value.is_blank(),
    }
}

fn empty(prompt: &Page, pair: &Pair) -> Finding {
    let message = format!("`{}` is empty, which VS Code marks as a fault", pair.name());
    Finding::new(
        prompt.at(pair.key.span),
        message,
        "give it a value, or remove the key",
    )
    .about(pair.name())
}

fn wrong_type(prompt: &Page, pair: &Pair, key: &Key) -> Vec<Finding> {
    let departures = key.schema.departures(&pair.value, key.name).into_iter();
    departures
        .map(|departure| Finding::of_departure(&prompt.file, departure))
        .collect()
}

fn agent_or_mode(frontmatter: &Frontmatter) -> Option<&Pair> {
    frontmatter.get("agent").or_else(|| frontmatter.get("mode"))
}

fn ignored_tools(prompt: &Page, frontmatter: &Frontmatter) -> Option<Finding> {
    let (tools, agent) = (frontmatter.get("tools")?, agent_or_mode(frontmatter)?);
    let name = agent.value.text()?;
    BUILT_IN_AGENTS.contains(&(name, false)).then(|| {
        let message = format!("VS Code ignores `tools` with `{}: {name}`", agent.name());
        Finding::new(
            prompt.at(tools.key.span),
            message,
            "write `agent: agent`, or remove `tools`",
        )
        .about("tools")
        .related(prompt.at(agent.value.span), "this agent takes no tools")
    })
}

/// A prompt file that lies anywhere else is on offer to other projects, which have agents of their own.
fn unknown_agent(prompt: &Page, frontmatter: &Frontmatter, catalog: &Catalog) -> Option<Finding> {
    let agent = &agent_or_mode(frontmatter)?.value;
    let name = agent.text().filter(|_| !agent.is_blank())?.trim();
    let mut known: Vec<&str> = BUILT_IN_AGENTS.iter().map(|&(name, _)| name).collect();
    if known.contains(&name)
        || !prompt
            .path()
            .ancestors()
            .any(|above| above.ends_with(".github/prompts"))
    {
        return None;
    }
    let agents: Vec<&Part> = catalog.agents().collect();
    known.extend(agents.iter().map(|agent| agent.name()));
    // The editor also finds a name in frontmatter that is not valid YAML.
    let may_declare_it = |agent: &&Part| {
        let text = agent
            .declared_name
            .is_none()
            .then(|| catalog.text_of(&agent.path))
            .flatten();
        text.is_some_and(|file| {
            file.text
                .lines()
                .any(|line| line.starts_with("name:") && line.contains(name))
        })
    };
    if known.contains(&name) || agents.iter().any(may_declare_it) {
        return None;
    }
    let by_file = agents
        .iter()
        .find(|agent| agent.stem == name)
        .map(|agent| agent.name());
    let help = match by_file.or_else(|| nearest(name, known.iter().copied())) {
        Some(meant) => {
            format!("did you mean `{meant}`? an agent is called by its `name`, if it has one")
        }
        None => format!(
            "write {}, or define the agent in `.github/agents/`",
            code_series(&known[..3], "or")
        ),
    };
    let message = format!(
        "`{}` is not an agent of VS Code or of this project",
        shown(name)
    );
    Some(Finding::new(prompt.at(agent.span), message, help).about("agent"))
}

fn old_mode(prompt: &Page, frontmatter: &Frontmatter) -> Option<Finding> {
    let place = prompt.at(frontmatter.get("mode")?.key.span);
    Some(match frontmatter.get("agent") {
        Some(agent) if agent.value.is_blank() => {
            let help = "move its value to `agent`, which is empty, and remove `mode`";
            Finding::new(place, "`mode` is obsolete beside `agent`", help).about("mode")
        }
        Some(agent) => Finding::new(place, "`mode` is obsolete beside `agent`", "remove `mode`")
            .about("mode")
            .related(prompt.at(agent.key.span), "this replaces it")
            .fix(repair::keys::remove(prompt, "mode")),
        None => {
            let fix = Fix::replace("turn `mode` into `agent`", &place, "agent");
            Finding::new(
                place,
                "`mode` has been replaced by `agent`",
                "write `agent:`",
            )
            .about("mode")
            .fix(fix)
        }
    })
}
