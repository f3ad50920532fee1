//! What a skill can do once a host loads it. These are facts read from its files, not verdicts.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use regex::Regex;
use serde::Serialize;

use crate::{
    catalog::{Catalog, FileKind, Skill, references::is_shell_language},
    hosts::{Host, listed_names},
    source::{Span, paths},
    syntax::{
        Document, json, lines,
        markdown::BlockKind,
        shell,
        yaml::{self, Node, Pair},
    },
    text::secrets::mask,
};

/// The keys by which a hook says what it does.
const HOOK_ACTIONS: [&str; 6] = ["command", "bash", "powershell", "url", "prompt", "tool"];

/// The host of an address, after any `user:password@`; or that of Git's `git@host:path`.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let host = r"([\pL\pN][\pL\pN-]*(?:\.[\pL\pN-]+)+)";
    Regex::new(&format!(r#"(?:://(?:[^\s/"']*@)?|\bgit@){host}"#)).expect("the pattern is fixed")
});

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Abilities {
    /// What `allowed-tools` lets the model use without asking.
    pub tools: BTreeSet<String>,
    /// Each as `Event: command`.
    pub hooks: BTreeSet<String>,
    /// The shell commands that a host runs as it loads the skill.
    pub commands: BTreeSet<String>,
    /// By their path in the skill.
    pub scripts: BTreeSet<String>,
    /// The domains that its scripts, hooks and commands name.
    pub domains: BTreeSet<String>,
}

impl Abilities {
    /// Those of `skill` and of any skill nested in it, which is shipped along.
    pub fn of(skill: &Skill, catalog: &Catalog) -> Self {
        let mut abilities = Self::default();
        for file in catalog.inventory.within(&skill.folder) {
            abilities.add_file(catalog, &skill.folder, &file.path, file.kind);
        }
        abilities.masked()
    }

    fn masked(self) -> Self {
        let masked =
            |list: BTreeSet<String>| list.iter().map(|text| mask(text).into_owned()).collect();
        Self {
            tools: masked(self.tools),
            hooks: masked(self.hooks),
            commands: masked(self.commands),
            scripts: masked(self.scripts),
            domains: masked(self.domains),
        }
    }

    /// Each list under the words that people are shown, unless it is empty.
    pub fn labelled(&self) -> Vec<(&'static str, &BTreeSet<String>)> {
        let mut lists = vec![
            ("tools granted", &self.tools),
            ("hooks", &self.hooks),
            ("commands run at load", &self.commands),
            ("scripts", &self.scripts),
            ("domains named", &self.domains),
        ];
        lists.retain(|(_, list)| !list.is_empty());
        lists
    }

    /// Those that `earlier` did not have.
    pub fn beyond(&self, earlier: &Self) -> Self {
        Self {
            tools: &self.tools - &earlier.tools,
            hooks: &self.hooks - &earlier.hooks,
            commands: &self.commands - &earlier.commands,
            scripts: &self.scripts - &earlier.scripts,
            domains: &self.domains - &earlier.domains,
        }
    }

    fn add_file(&mut self, catalog: &Catalog, folder: &Path, path: &Path, kind: FileKind) {
        let files = &catalog.files;
        let name = paths::name(path).to_lowercase();
        if name.ends_with(".md") {
            if let Ok(document) = files
                .read_lossy(path)
                .and_then(|(file, _)| Document::parse(file))
            {
                self.add_page(&document, kind);
            }
        } else if name == "hooks.json" {
            let parsed = files
                .read(path)
                .ok()
                .and_then(|file| json::parse(&file.text).ok());
            if let Some(root) = parsed {
                self.add_hooks(root.value_of("hooks").unwrap_or(&root));
            }
        } else if kind == FileKind::Script || is_program(catalog, folder, path) {
            self.scripts.insert(paths::relative(folder, path));
            if let Ok((script, _)) = files.read_lossy(path) {
                self.add_domains_in_code(&script.text);
            }
        }
    }

    fn add_page(&mut self, page: &Document, kind: FileKind) {
        if kind == FileKind::Skill {
            for pair in keys_as_hosts_read(page) {
                match pair.name() {
                    "allowed-tools" => self.tools.extend(tools_in(&pair.value).map(str::to_owned)),
                    "hooks" => self.add_hooks(&pair.value),
                    _ => {}
                }
            }
            let hosts = Host::ALL
                .iter()
                .filter_map(|host| host.facts().substitution.as_ref());
            for injected in hosts.flat_map(|facts| (facts.commands)(page.body())) {
                let command = page.body()[injected.command.range()].trim();
                self.add_domains_in_code(command);
                self.commands.insert(command.to_owned());
            }
        }
        if matches!(kind, FileKind::Skill | FileKind::Reference) {
            for command in commands_shown(page) {
                self.add_domains_in_code(&command);
            }
        }
    }

    fn add_hooks(&mut self, events: &Node) {
        for event in events.pairs() {
            let mut pending = vec![&event.value];
            while let Some(node) = pending.pop() {
                pending.extend(node.items());
                pending.extend(node.value_of("hooks"));
                for action in HOOK_ACTIONS
                    .iter()
                    .filter_map(|key| node.value_of(key)?.text())
                {
                    let arguments = node.value_of("args").map_or(&[][..], Node::items);
                    let words: Vec<&str> = [action.trim()]
                        .into_iter()
                        .chain(arguments.iter().filter_map(Node::text))
                        .collect();
                    let action = words.join(" ");
                    self.add_domains_in_code(&action);
                    self.hooks.insert(format!("{}: {action}", event.name()));
                }
            }
        }
    }

    /// A comment names a licence or a manual far more often than a server that is called.
    fn add_domains_in_code(&mut self, code: &str) {
        for line in code.lines().map(str::trim_start) {
            if line.starts_with('#') || line.starts_with("//") {
                continue;
            }
            if line.contains("://") || line.contains("git@") {
                let hosts = ADDRESS
                    .captures_iter(line)
                    .map(|found| found[1].to_lowercase());
                self.domains.extend(hosts);
            }
            if line.contains("curl ") || line.contains("wget ") {
                self.domains.extend(bare_downloads(line));
            }
        }
    }
}

/// The top-level keys. Some hosts load a skill whose YAML is invalid, so then each key is parsed by itself.
fn keys_as_hosts_read(page: &Document) -> Vec<Pair> {
    if let Ok(frontmatter) = &page.frontmatter {
        return frontmatter.pairs.to_vec();
    }
    let head = &page.file.text[..page.body_start];
    let is_key = |line: &str| {
        line.starts_with("---") || !line.starts_with([' ', '\t', '-', '#']) && !line.is_empty()
    };
    let mut starts: Vec<usize> = lines(head)
        .filter(|(_, line)| is_key(line))
        .map(|(span, _)| span.start)
        .collect();
    starts.push(head.len());
    let mut keys = Vec::new();
    for ends in starts.windows(2) {
        let parsed = yaml::parse(head, Span::new(ends[0], ends[1]));
        if let Some(root) = parsed.ok().and_then(|parsed| parsed.root) {
            keys.extend_from_slice(root.pairs());
        }
    }
    keys
}

/// An item of a list may name several tools too.
fn tools_in(value: &Node) -> impl Iterator<Item = &str> {
    let texts = value.items().iter().chain([value]);
    texts
        .filter(|node| node.text().is_some())
        .flat_map(listed_names)
}

/// A file that may be run though it lies among the assets: by its extension, or by its run bit and `#!` line.
fn is_program(catalog: &Catalog, folder: &Path, path: &Path) -> bool {
    let at_the_top = catalog.inventory.file(&folder.join(&*paths::name(path)));
    let has_first_line = || {
        catalog
            .files
            .read(path)
            .is_ok_and(|file| file.text.starts_with("#!"))
    };
    at_the_top.is_some_and(|file| file.kind == FileKind::Script)
        || (catalog.files.is_executable(path) && has_first_line())
}

/// The shell blocks of a page, and its inline code of several words. An address alone is no command.
fn commands_shown(page: &Document) -> Vec<String> {
    let body = page.body();
    if !["://", "git@", "curl ", "wget "]
        .iter()
        .any(|sign| body.contains(sign))
    {
        return Vec::new();
    }
    let (markdown, mut commands) = (page.markdown(), Vec::new());
    for block in &markdown.blocks {
        let code = markdown.literals(block).map(|span| page.file.slice(span));
        if block.kind != BlockKind::Code {
            commands.extend(
                code.filter(|code| code.trim().contains(' '))
                    .map(str::to_owned),
            );
        } else if markdown.language(block).is_none_or(is_shell_language) {
            commands.push(code.collect());
        }
    }
    commands
}

/// The domains that `curl` or `wget` is given without a scheme, as in `curl example.com/install`.
fn bare_downloads(line: &str) -> Vec<String> {
    let mut domains = Vec::new();
    for command in shell::commands(line, Span::new(0, line.len())) {
        if !matches!(command.program(), "curl" | "wget") {
            continue;
        }
        for word in command.invocation().iter().filter(|word| !word.is_output) {
            let host = word.value.split_once('/').map_or("", |(host, _)| host);
            let is_label = |label: &str| {
                !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-')
            };
            if host.contains('.') && host.split('.').all(is_label) {
                domains.push(host.to_lowercase());
            }
        }
    }
    domains
}
