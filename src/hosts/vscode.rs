//! VS Code's chats run on the Copilot harness, which is Copilot CLI's runtime. It finds, loads and lists skills as
//! that does. What differs is the editor's own: its commands, the keys that it knows, and its prompt files.

use super::{
    Consequence::{self, Unknown, Warns},
    DataSyntax,
    FilePattern::*,
    HostFacts, PageForm, PageKind, PartFacts, PartHome, PluginFacts, ServerForm, WithoutKey,
    copilot,
    parts::{TEXTS, server_without_address},
};
use crate::{
    schema::{Departure, Key, Schema::*, optional, present, shown},
    syntax::json,
    syntax::yaml::Node,
};

pub const FACTS: HostFacts = HostFacts {
    title: "VS Code",
    signs: &[
        ".vscode",
        ".github/skills",
        ".github/prompts",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
    ],
    reads_prompt_files: true,
    // It reads Copilot CLI's plugins, and has no form of its own.
    plugin: Some(PluginFacts {
        manifest_folders: &[],
        marketplace_folders: &[],
        ..copilot::FACTS.plugin.unwrap()
    }),
    parts: PARTS,
    built_in_commands: "agents autoApprove clear compact create-agent create-hook create-instruction create-prompt \
        create-skill debug disableAutoApprove disableYolo doc explain fix fork hooks init instructions new newNotebook \
        plan prompts search setupTests skills startDebugging tests troubleshoot yolo",
    ..copilot::FACTS
};

/// The pages' forms are those of the editor's validator, beyond what Copilot CLI's own forms say.
const PARTS: PartFacts = PartFacts {
    pages: &[AGENT, INSTRUCTIONS, PROJECT_INSTRUCTIONS],
    servers: &[ServerForm {
        home: PartHome::Project(&[Named(".vscode", "mcp.json")]),
        syntax: DataSyntax::Jsonc,
        is_settings: false,
        key: "servers",
        without_key: WithoutKey::HasNoServers,
        unreadable: Unknown,
        refusal: Unknown,
        server: server_without_address,
        foreign_keys: &[],
        other_settings: &[],
    }],
    ..PartFacts::NONE
};

const MARKED: Consequence = Warns("marks it as an error");

const AGENT: PageForm = PageForm {
    unreadable: None,
    keys: &[
        optional("argument-hint", Scalar),
        optional("target", OneOf("vscode github-copilot")),
        optional("agents", TEXTS),
        // A prompt file's key, and no slip for `agents`.
        optional("agent", Any),
        optional(
            "handoffs",
            ListOf(&Object(&[
                present("label", Scalar),
                present("agent", Scalar),
                present("prompt", Scalar),
                optional("send", Bool),
            ])),
        ),
    ],
    wrong_value: MARKED,
    idle_keys: |root| {
        let mut found = empty_values(root, &["name", "description"]);
        if let Some(pair) = root.get("infer") {
            let help = "use `disable-model-invocation`, which means the opposite";
            found.push((
                MARKED,
                Departure::new(pair.key.span, "infer", "`infer` is deprecated", help),
            ));
        }
        found
    },
    hooks: Some((&copilot::HOOKS, Unknown)),
    ..PageForm::new(
        PageKind::Agent,
        PartHome::Project(&[
            Below(".github/agents", ".md"),
            Anywhere(".agent.md"),
            Anywhere(".chatmode.md"),
        ]),
    )
};

const INSTRUCTIONS: PageForm = PageForm {
    unreadable: None,
    keys: &[
        optional("name", Scalar),
        optional("description", Scalar),
        optional("excludeAgent", Either(&[Scalar, ListOf(&Any)])),
    ],
    wrong_value: MARKED,
    idle_keys: |root| {
        let mut found = empty_values(root, &["name", "description", "applyTo"]);
        found.extend(root.value_of("applyTo").and_then(patterns_as_list));
        found.extend(root.value_of("applyTo").and_then(empty_pattern));
        found
    },
    ..PageForm::new(
        PageKind::Instructions,
        PartHome::Project(&[Anywhere(".instructions.md")]),
    )
};

/// The instructions for every request, which need no frontmatter.
const PROJECT_INSTRUCTIONS: PageForm = PageForm {
    unreadable: None,
    ..PageForm::new(
        PageKind::Instructions,
        PartHome::Project(&[Named(".github", "copilot-instructions.md")]),
    )
};

fn empty_values(root: &Node, keys: &[&str]) -> Vec<(Consequence, Departure)> {
    let mut found = Vec::new();
    for pair in keys
        .iter()
        .filter_map(|key| root.get(key))
        .filter(|pair| pair.value.is_blank())
    {
        let message = format!("`{}` is empty", pair.name());
        found.push((
            MARKED,
            Departure::new(
                pair.key.span,
                pair.name(),
                message,
                "give it a value, or remove the key",
            ),
        ));
    }
    found
}

fn empty_pattern(value: &Node) -> Option<(Consequence, Departure)> {
    let patterns = value.text().filter(|_| !value.is_blank())?;
    // Between braces, a comma belongs to the pattern.
    let has_gap = !patterns.contains('{')
        && patterns
            .trim()
            .trim_end_matches(',')
            .split(',')
            .any(|pattern| pattern.trim().is_empty());
    let departure = Departure::new(
        value.span,
        "applyTo",
        "`applyTo` has an empty pattern",
        "remove the extra comma",
    );
    has_gap.then_some((MARKED, departure))
}

fn patterns_as_list(value: &Node) -> Option<(Consequence, Departure)> {
    let patterns: Vec<&str> = value.items().iter().filter_map(Node::text).collect();
    let first = value.items().first()?;
    let help = format!(
        "write one string with commas between the patterns: `{}`",
        shown(&json::quote(&patterns.join(",")))
    );
    let departure = Departure::new(
        first.span,
        "applyTo",
        "`applyTo` is a list, not a string",
        help,
    );
    Some((Warns("never applies the instructions by itself"), departure))
}

/// What the editor's validator takes in a prompt file. It reads every scalar as text, and none may be blank.
pub const PROMPT_KEYS: &[Key] = &[
    optional("name", Scalar),
    optional("description", Scalar),
    optional("argument-hint", Scalar),
    optional("agent", Scalar),
    optional("model", Either(&[Scalar, ListOf(&Scalar)])),
    optional("tools", Either(&[Scalar, ListOf(&Scalar)])),
];

/// The agents that a prompt file can name without defining them, and whether each takes the prompt's `tools`.
/// `plan` comes with the Copilot Chat extension.
pub const BUILT_IN_AGENTS: &[(&str, bool)] = &[
    ("agent", true),
    ("ask", false),
    ("edit", false),
    ("plan", true),
    ("Plan", true),
];
