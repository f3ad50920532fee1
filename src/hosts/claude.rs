//! Claude Code lists nearly anything. Where it finds no description, the body's first line stands in.

use super::{
    Host, HostFacts, ListingFacts, PluginFacts, PluginFormat, SearchFacts,
    keys::TEXT_OR_LIST,
    loader::{
        Fault, Listed, Loading, SkillFile, Storage, Subject,
        dialect::{Dialect, Keys},
        without_line_end,
    },
};
use crate::{
    schema::{Schema::*, optional},
    source::Span,
    syntax::yaml::Node,
};

pub const FACTS: HostFacts = HostFacts {
    title: "Claude Code",
    tested_version: Some("2.1.358"),
    folders: &[".claude/skills"],
    signs: &[".claude", ".claude-plugin", "CLAUDE.md"],
    keys: &[
        optional("argument-hint", Scalar),
        optional("user-invocable", Bool),
        optional("disable-model-invocation", Bool),
        optional("context", OneOf("fork inline")),
        optional("when_to_use", Scalar),
        optional("model", Scalar),
        optional(
            "effort",
            Either(&[OneOf("low medium high xhigh max"), Number]),
        ),
        optional("agent", Scalar),
        optional("shell", OneOf("bash powershell")),
        optional("arguments", TEXT_OR_LIST),
        optional("disallowed-tools", TEXT_OR_LIST),
        optional("paths", TEXT_OR_LIST),
        optional("background", Bool),
        optional("hooks", Map),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        skipped_folders: &["synced"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    load,
    plugin: Some(PluginFacts {
        manifest_folders: &[".claude-plugin"],
        marketplace_folders: &[".claude-plugin"],
        manifests: &[PluginFormat::Of(Host::Claude)],
        skill_depth: Some(1),
        needs_dot_slash: true,
        is_below_plugin_root: |source| !source.contains('/') && source != ".",
    }),
    runs_bang_commands: true,
    substitutes_arguments: true,
    listing: ListingFacts {
        budget: Some(8_000),
        longest_description: Some(1_536),
        has_path: false,
        markup: 5,
    },
    // Its bundled skills are left out: a skill of the same name replaces them by design.
    built_in_commands: "add-dir advisor agents allowed-tools android app artifacts auto-mode-setup autocompact \
        autofix-pr background bg branch btw bug cd checkpoint checkup chrome clear color compact config context \
        continue copy cost design-login desktop diff effort exit export fast feedback focus fork goal heapdump help \
        hooks ide import init insights install-github-app install-slack-app ios keybindings list-agents login logout \
        mcp memory mobile model new passes permissions plan plugin powerup privacy-settings proactive quit radio rc \
        recap release-notes reload-plugins reload-skills remote-control remote-env rename reset resume review rewind \
        routines sandbox schedule scroll-speed security-review settings setup-bedrock setup-vertex share skills stats \
        status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme tui ultrareview \
        undo upgrade usage usage-credits voice web-setup workflows",
    // The last four come with claude.ai.
    built_in_skills: "batch claude-api code-review dataviz debug deep-research design-sync doctor \
        fewer-permission-prompts loop run run-skill-generator simplify update-config verify docx pdf pptx xlsx",
};

const MAX_FILE_BYTES: usize = 1_000_000;
const MAX_FRONTMATTER_UNITS: usize = 65_536;

/// The namespace of the skills that it fetches from an account.
const RESERVED_NAMESPACE: &str = "anthropic-skills";

fn load(file: &SkillFile<'_>, folder: &str) -> Loading {
    file.fits_in(MAX_FILE_BYTES)?;
    let span = match file
        .decoded(&[Storage::MarkedUtf8, Storage::Legacy])
        .and_then(frontmatter)
    {
        Ok(span) => span,
        Err(fault) => return Ok(Listed::Without(fault)),
    };
    let source = &file.text[span.range()];
    if source.len() > MAX_FRONTMATTER_UNITS && source.encode_utf16().count() > MAX_FRONTMATTER_UNITS
    {
        return Err(
            Fault::too_large("the frontmatter", MAX_FRONTMATTER_UNITS, "characters").into(),
        );
    }
    let early_end = (!source.is_empty() && !source.ends_with('\n'))
        .then(|| Fault::early_end(&file.text, span.end));
    let keys = Dialect::Bun.read(file, span).or_else(|fault| {
        let retry = |is_third_try| Dialect::Bun.parse(&rewritten(source, is_third_try)?).ok();
        retry(false).or_else(|| retry(true)).ok_or(fault)
    });
    let refusals = [
        reserved(keys.as_ref().ok(), folder),
        keys.as_ref().ok().and_then(Keys::runaway_alias),
    ];
    let listed = match keys.map(|keys| Listed::of(keys.get_merged("description"))) {
        Ok(Listed::With { description, .. }) => Listed::With {
            description,
            suspect: early_end,
        },
        Ok(Listed::Without(fault)) | Err(fault) => Listed::Without(early_end.unwrap_or(fault)),
    };
    listed.unless(refusals)
}

/// From the first line that is not blank after the opening `---`, to the next `---` wherever in a line that is.
fn frontmatter(text: &str) -> Result<Span, Fault> {
    let find = || {
        let rest = text.strip_prefix("---")?;
        let start = "---".len() + rest[..rest.len() - rest.trim_start().len()].rfind('\n')? + 1;
        Some(Span::sized(
            start,
            memchr::memmem::find(&text.as_bytes()[start..], b"---")?,
        ))
    };
    find().ok_or_else(|| Fault::no_frontmatter(text))
}

/// Its second try: top-level values with punctuation get quotes, and tabs that indent become spaces. That passes
/// over lines that end in CRLF. A third try takes in those too, unless quotes could change what one means.
fn rewritten(source: &str, is_third_try: bool) -> Option<String> {
    let mend = |line: &str| {
        let has_cr = line.ends_with("\r\n");
        match unquoted_punctuation(without_line_end(line)).filter(|_| is_third_try || !has_cr) {
            Some((_, value)) if has_cr && may_be_syntax(value) => None,
            Some((key, value)) => Some(format!(
                "{key}: \"{}\"\n",
                value.replace('\\', "\\\\").replace('"', "\\\"")
            )),
            None => {
                let rest = line.trim_start_matches('\t');
                Some("  ".repeat(line.len() - rest.len()) + rest)
            }
        }
    };
    source.split_inclusive('\n').map(mend).collect()
}

/// The key and the value of a top-level line whose value YAML might stumble over.
fn unquoted_punctuation(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.strip_prefix([' ', '\t'])?.trim_start();
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
    let is_quoted = ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    (is_key && !is_quoted && is_special && !value.contains('\r')).then_some((key, value))
}

fn may_be_syntax(value: &str) -> bool {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => !value.contains(&format!("{quote} #")),
        Some('&' | '!' | '{' | '|' | '>') => true,
        Some('*') if value[1..].starts_with(char::is_alphanumeric) => true,
        Some('[') if !value.contains(']') => true,
        _ => value.contains(" #"),
    }
}

fn reserved(keys: Option<&Keys<'_>>, folder: &str) -> Option<Fault> {
    let name = keys
        .and_then(|keys| keys.get("name"))
        .and_then(Node::text)
        .unwrap_or_default();
    let (subject, _) = [(Subject::NameForm, name), (Subject::FolderName, folder)]
        .into_iter()
        .find(|(_, name)| {
            name.split(':')
                .next()
                .is_some_and(|first| first.eq_ignore_ascii_case(RESERVED_NAMESPACE))
        })?;
    Some(Fault::new(
        subject,
        format!("the name `{RESERVED_NAMESPACE}` is reserved"),
        "choose another name",
    ))
}
