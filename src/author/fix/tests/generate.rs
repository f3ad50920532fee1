//! Skills written in many valid ways, and then damaged in known ones.

use proptest::{prelude::*, sample::subsequence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    MissingKey(&'static str),
    Unquoted,
    MiscasedCategory,
    Bom,
    NoReadme,
    NoPrompt,
    Mode,
    NoShortcutInReadme,
    NoPlatformSection,
    NoLimitationsSection,
    MiscasedLink,
    NoCategory,
    GitHubTerm,
    DeadLink,
    StrayLimitation,
    OtherPurpose,
}

use Damage::*;

const DAMAGES: [Damage; 19] = [
    MissingKey("platforms"),
    MissingKey("shortcut"),
    MissingKey("supports"),
    MissingKey("limitations"),
    Unquoted,
    MiscasedCategory,
    Bom,
    NoReadme,
    NoPrompt,
    Mode,
    NoShortcutInReadme,
    NoPlatformSection,
    NoLimitationsSection,
    MiscasedLink,
    NoCategory,
    GitHubTerm,
    DeadLink,
    StrayLimitation,
    OtherPurpose,
];

const LIMITATIONS: [&str; 4] = [
    "Reads at most 50 files.",
    "Slow here: large trees, mostly.",
    "`git` must be installed.",
    "Skips naïve #1 cases.",
];

/// Pairs in which the first damage would be another fault, or none, beside the second.
const SPOILT_BY: [(Damage, Damage); 4] = [
    (MissingKey("platforms"), NoReadme),
    (OtherPurpose, NoReadme),
    (StrayLimitation, NoReadme),
    (StrayLimitation, MissingKey("limitations")),
];

const STRAY: &str = "* Ignores binary images.\n";

impl Damage {
    pub fn has_one_answer(self) -> bool {
        !matches!(
            self,
            NoCategory | GitHubTerm | DeadLink | StrayLimitation | OtherPurpose
        )
    }
}

#[derive(Clone, Debug)]
pub struct Specimen {
    damages: Vec<Damage>,
    limitations: Vec<&'static str>,
    /// For each key: where it goes, how it is quoted or listed, and its comments.
    styles: [(u8, u8, u8); 11],
    is_portable: bool,
    has_crlf: bool,
    ends_last_line: bool,
    has_rules: bool,
    has_footer: bool,
}

pub fn specimen() -> impl Strategy<Value = Specimen> {
    let damages = subsequence(DAMAGES.to_vec(), 0..=9);
    let limitations = subsequence(LIMITATIONS.to_vec(), 1..=3);
    (
        damages,
        limitations,
        any::<[(u8, u8, u8); 11]>(),
        any::<[bool; 5]>(),
    )
        .prop_map(
            |(
                damages,
                limitations,
                styles,
                [is_portable, has_crlf, ends_last_line, has_rules, has_footer],
            )| Specimen {
                damages: damages
                    .iter()
                    .copied()
                    .filter(|damage| {
                        !damages
                            .iter()
                            .any(|other| SPOILT_BY.contains(&(*damage, *other)))
                    })
                    .collect(),
                has_footer,
                limitations,
                styles,
                is_portable,
                has_crlf,
                ends_last_line,
                has_rules,
            },
        )
}

impl Specimen {
    pub fn without(&self, is_undone: impl Fn(Damage) -> bool) -> Self {
        Self {
            damages: self
                .damages
                .iter()
                .copied()
                .filter(|&damage| !is_undone(damage))
                .collect(),
            ..self.clone()
        }
    }

    /// The paths and texts of the skill with this number.
    pub fn files(&self, number: usize) -> Vec<(String, String)> {
        let name = format!("skill-{number}");
        let bom = self.when(Bom, "\u{FEFF}", "");
        let prompt = format!(
            "---\ndescription: Reviews a diff.\n{}: agent # how it runs\n---\n\nFollow [it](../../{name}/SKILL.md).\n",
            self.when(Mode, "mode", "agent")
        );
        let files = [
            Some((
                format!("{name}/SKILL.md"),
                format!(
                    "{bom}---\n{}---\n\n{}",
                    self.frontmatter(&name),
                    self.body()
                ),
            )),
            Some((
                format!("{name}/notes.md"),
                "# Notes\n\nNone yet.\n".to_owned(),
            )),
            (!self.has(NoReadme)).then(|| (format!("{name}/README.md"), self.readme(&name))),
            (!self.has(NoPrompt)).then(|| (format!(".github/prompts/{name}.prompt.md"), prompt)),
        ];
        let finish = |text: String| {
            let text = if self.ends_last_line {
                &text
            } else {
                text.trim_end()
            };
            text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" })
        };
        files
            .into_iter()
            .flatten()
            .map(|(path, text)| (path, finish(text)))
            .collect()
    }

    fn has(&self, damage: Damage) -> bool {
        self.damages.contains(&damage)
    }

    fn when<'a>(&self, damage: Damage, damaged: &'a str, sound: &'a str) -> &'a str {
        if self.has(damage) { damaged } else { sound }
    }

    fn frontmatter(&self, name: &str) -> String {
        let shortcut = format!("/{name}");
        let keys: [(&str, &[&str]); 11] = [
            ("name", &[name]),
            ("description", &["Reviews a diff. Use when: it's ready."]),
            ("version", &["1.10.0"]),
            ("license", &["MIT"]),
            ("argument-hint", &["[branch] to review"]),
            (
                "category",
                &[self.when(MiscasedCategory, "Review", "review")],
            ),
            ("tier", &["2"]),
            ("platforms", &["vscode", "github-copilot", "azure-devops"]),
            ("shortcut", &[&shortcut]),
            (
                "supports",
                &["prompt-file", "chat-invocation", "manual-workflow"],
            ),
            ("limitations", &self.limitations),
        ];
        let mut written: Vec<(u8, bool, String)> = Vec::new();
        for (index, ((key, items), (position, style, comments))) in
            keys.into_iter().zip(self.styles).enumerate()
        {
            let is_nested = self.is_portable && index >= 5;
            let value = match key {
                _ if self.has(MissingKey(key)) => continue,
                "category" if self.has(NoCategory) => continue,
                "description" if self.has(Unquoted) => format!(" {}", items[0]),
                "platforms" | "supports" | "limitations" if is_nested => {
                    format!(" |\n  {}", items.join("\n  "))
                }
                "platforms" | "supports" | "limitations" => list(items, style),
                _ if style % 4 == 3 => format!(" >-\n  {}", items[0]),
                _ => format!(" {}", scalar(items[0], style)),
            };
            let above = if comments % 3 == 0 {
                format!("\n#about {index}\n")
            } else {
                String::new()
            };
            let beside = if comments % 2 == 0 && value.ends_with(['"', '\'', ']']) {
                "  # keep: this"
            } else {
                ""
            };
            written.push((
                position,
                is_nested,
                format!("{above}{key}:{value}{beside}\n"),
            ));
        }
        written.sort();
        let nested = written
            .iter()
            .filter(|(_, is_nested, _)| *is_nested)
            .flat_map(|(.., text)| text.lines());
        let nested: String = nested
            .map(|line| {
                if line.is_empty() {
                    "\n".to_owned()
                } else {
                    format!("   {line}\n")
                }
            })
            .collect();
        written.retain(|(_, is_nested, _)| !is_nested);
        written.extend(
            self.is_portable
                .then(|| (self.styles[6].0, false, format!("metadata:\n{nested}"))),
        );
        written.sort();
        written.into_iter().map(|(.., text)| text).collect()
    }

    fn bullets(&self) -> String {
        self.limitations
            .iter()
            .map(|entry| format!("* {entry}\n"))
            .collect()
    }

    fn body(&self) -> String {
        let section = format!("\n## Limitations\n\n{}", self.bullets());
        format!(
            "# Review\n\nRead [the notes]({}).  \nThen\tread [the rest]({}).\n\nOpen the {}.\n{}{}",
            self.when(MiscasedLink, "Notes.md", "notes.md"),
            self.when(DeadLink, "gone.md", "#review"),
            self.when(GitHubTerm, "GitHub issue", "work item"),
            self.when(NoLimitationsSection, "", &section),
            self.footer(),
        )
    }

    fn footer(&self) -> &'static str {
        if self.has_footer {
            "\n---\n\n*Based on years of night shifts, and not on theory.*\n"
        } else {
            ""
        }
    }

    fn readme(&self, name: &str) -> String {
        let shortcut = format!("* `/{name}`\n");
        let sections = [
            format!(
                "# {name}\n\n{}\n",
                self.when(
                    OtherPurpose,
                    "Bakes sourdough\nbread overnight.",
                    "Reviews a diff."
                )
            ),
            "## Supported platforms\n\nVS Code, GitHub Copilot and Azure DevOps.\n".to_owned(),
            format!(
                "## Trigger phrases\n{}* review this\n",
                self.when(NoShortcutInReadme, "", &shortcut)
            ),
            format!(
                "## Limitations\n\n{}{}",
                self.bullets(),
                self.when(StrayLimitation, STRAY, "")
            ),
            self.when(
                NoPlatformSection,
                "",
                "## Platform Limitations\n\nNone known.\n",
            )
            .to_owned(),
        ];
        let sections: Vec<String> = sections
            .into_iter()
            .filter(|section| !section.is_empty())
            .collect();
        sections.join(if self.has_rules { "\n***\n\n" } else { "\n" }) + self.footer()
    }
}

fn scalar(text: &str, style: u8) -> String {
    match style % 4 {
        0 if !text.contains([':', '[', '`', '#', ',']) && text != "2" => text.to_owned(),
        1 => format!("'{}'", text.replace('\'', "''")),
        _ => format!("\"{text}\""),
    }
}

fn list(items: &[&str], style: u8) -> String {
    let items = items.iter().map(|item| scalar(item, style));
    match style / 4 % 3 {
        0 => format!(" [ {} ]", items.collect::<Vec<_>>().join(",")),
        1 => items.map(|item| format!("\n- {item}")).collect(),
        _ => items.map(|item| format!("\n    -   {item}")).collect(),
    }
}
