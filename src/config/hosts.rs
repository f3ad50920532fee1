//! What each host does with a skill, as of late 2026. Hosts change often, so this is all data.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use ValueType::{Bool, Map, Text, TextOrList};

use crate::text::lists;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    /// VS Code
    Vscode,
    /// GitHub Copilot CLI
    Copilot,
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
    /// OpenCode
    Opencode,
    /// Cursor
    Cursor,
}

/// The type that a key's reader expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Text,
    TextOrList,
    Bool,
    Map,
}

/// The keys of the Agent Skills specification, which every host accepts.
pub const SPECIFICATION_KEYS: &[(&str, ValueType)] = &[
    ("name", Text),
    ("description", Text),
    ("license", Text),
    ("compatibility", Text),
    ("metadata", Map),
    ("allowed-tools", TextOrList),
];

/// The most characters that the specification allows in these two values.
pub const MAX_DESCRIPTION: usize = 1024;
pub const MAX_COMPATIBILITY: usize = 500;

pub struct HostFacts {
    pub title: &'static str,
    /// The version that its loader's model was compared with. `None` for a host that cannot be asked.
    pub tested_version: Option<&'static str>,
    /// Where it looks for skills in a project, the usual place first.
    pub folders: &'static [&'static str],
    /// Files and folders that show that a project uses it.
    pub signs: &'static [&'static str],
    /// Keys that it reads beyond the specification's.
    pub keys: &'static [(&'static str, ValueType)],
    /// Whether it loads `.github/prompts/`.
    pub reads_prompt_files: bool,
    pub search: SearchFacts,
    /// Whether it runs `` !`command` ``, and a fence opened with `!`, before the model sees the skill.
    pub runs_bang_commands: bool,
    /// Whether it puts a call's arguments in place of `$0`, `$1` and so on.
    pub substitutes_arguments: bool,
    pub listing: ListingFacts,
    /// Its own slash commands, separated by spaces.
    built_in_commands: &'static str,
    /// The skills that come with it, separated by spaces.
    built_in_skills: &'static str,
}

/// How a host searches one of its skills folders.
pub struct SearchFacts {
    /// How many folders down it looks: 1 for direct children, `None` for no limit.
    pub depth: Option<usize>,
    /// Whether it goes on below a folder that has a SKILL.md.
    pub looks_inside_skills: bool,
    /// Whether a SKILL.md in the skills folder itself counts.
    pub reads_own_file: bool,
    pub enters_hidden_folders: bool,
    pub follows_file_symlink: bool,
    /// Folders that it passes over, in any letter case.
    pub skipped_folders: &'static [&'static str],
}

impl SearchFacts {
    const DIRECT_CHILDREN: Self = Self {
        depth: Some(1),
        looks_inside_skills: false,
        reads_own_file: false,
        enters_hidden_folders: true,
        follows_file_symlink: true,
        skipped_folders: &[],
    };
    const EVERYWHERE: Self = Self {
        depth: None,
        looks_inside_skills: true,
        reads_own_file: true,
        ..Self::DIRECT_CHILDREN
    };

    pub fn skips(&self, folder: &str) -> bool {
        self.skipped_folders
            .iter()
            .any(|skipped| skipped.eq_ignore_ascii_case(folder))
    }
}

/// How a host lists skills for its model. All sizes are in characters.
pub struct ListingFacts {
    /// Where the budget is a share of the model's context, this is the host's fallback.
    pub budget: Option<usize>,
    /// A description is cut after this many.
    pub longest_description: Option<usize>,
    /// Whether each entry gives the path of SKILL.md.
    pub has_path: bool,
    /// An estimate of the tags or punctuation around each entry.
    pub markup: usize,
}

impl HostFacts {
    pub fn reads(&self, key: &str) -> bool {
        self.keys.iter().any(|&(known, _)| known == key)
    }

    pub fn has_command(&self, name: &str) -> bool {
        lists(self.built_in_commands, name)
    }

    /// Whether it has a command or a skill of its own by this name.
    pub fn provides(&self, name: &str) -> bool {
        self.has_command(name) || lists(self.built_in_skills, name)
    }
}

impl Host {
    pub const ALL: [Self; 7] = [
        Self::Vscode,
        Self::Copilot,
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Opencode,
        Self::Cursor,
    ];
    /// The `standard` profile's hosts. The others are chosen only by flag or setting.
    pub const STANDARD: [Self; 4] = [Self::Vscode, Self::Copilot, Self::Claude, Self::Codex];

    /// What flags and settings call it.
    pub fn name(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    pub fn facts(self) -> &'static HostFacts {
        match self {
            Self::Vscode => &VSCODE,
            Self::Copilot => &COPILOT,
            Self::Claude => &CLAUDE,
            Self::Codex => &CODEX,
            Self::Gemini => &GEMINI,
            Self::Opencode => &OPENCODE,
            Self::Cursor => &CURSOR,
        }
    }
}

const VSCODE: HostFacts = HostFacts {
    title: "VS Code",
    tested_version: None,
    folders: &[".github/skills", ".claude/skills", ".agents/skills"],
    signs: &[
        ".vscode",
        ".github/skills",
        ".github/prompts",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        ("argument-hint", Text),
        ("user-invocable", Bool),
        ("disable-model-invocation", Bool),
        ("context", Text),
    ],
    reads_prompt_files: true,
    search: SearchFacts::DIRECT_CHILDREN,
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: Some(15_000),
        longest_description: Some(1_024),
        has_path: true,
        markup: 73,
    },
    built_in_commands: "agents autoApprove clear compact create-agent create-hook create-instruction create-prompt \
        create-skill debug disableAutoApprove disableYolo doc explain fix fork hooks init instructions new newNotebook \
        plan prompts search setupTests skills startDebugging tests troubleshoot yolo",
    built_in_skills: "",
};

const COPILOT: HostFacts = HostFacts {
    title: "Copilot CLI",
    tested_version: Some("1.0.102"),
    folders: &[".github/skills", ".claude/skills", ".agents/skills"],
    signs: &[
        ".github/skills",
        ".github/agents",
        ".github/copilot-instructions.md",
        ".agents/skills",
    ],
    keys: &[
        ("argument-hint", Text),
        ("user-invocable", Bool),
        ("disable-model-invocation", Bool),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        looks_inside_skills: false,
        enters_hidden_folders: false,
        ..SearchFacts::EVERYWHERE
    },
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: None,
        longest_description: Some(1_024),
        has_path: false,
        markup: 5,
    },
    built_in_commands: "add-dir after agent agents allow-all app ask branch bug caffeinate cd changelog chronicle \
        clear clikit compact config context continue copy cwd delegate diff downgrade env every exit experimental \
        export extension extensions feedback find fleet footer fork help ide init instructions keep-alive limits \
        list-dirs login logout lsp mcp model models move new permissions plan plugin plugins pr quit refine \
        release-notes remote rename research reset reset-allowed-tools restart resume review rewind rubber-duck \
        sandbox search security-review session sessions settings share skill skills statusline subagents tasks \
        terminal-setup theme tuikit undo update upgrade usage user version voice worktree yolo",
    built_in_skills: "",
};

const CLAUDE: HostFacts = HostFacts {
    title: "Claude Code",
    tested_version: Some("2.1.358"),
    folders: &[".claude/skills"],
    signs: &[".claude", ".claude-plugin", "CLAUDE.md"],
    keys: &[
        ("argument-hint", Text),
        ("user-invocable", Bool),
        ("disable-model-invocation", Bool),
        ("context", Text),
        ("when_to_use", Text),
        ("model", Text),
        ("effort", Text),
        ("agent", Text),
        ("shell", Text),
        ("arguments", TextOrList),
        ("disallowed-tools", TextOrList),
        ("paths", TextOrList),
        ("background", Bool),
        ("hooks", Map),
    ],
    reads_prompt_files: false,
    search: SearchFacts {
        skipped_folders: &["synced"],
        ..SearchFacts::DIRECT_CHILDREN
    },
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

const CODEX: HostFacts = HostFacts {
    title: "Codex",
    tested_version: Some("0.177.3"),
    folders: &[".agents/skills", ".codex/skills"],
    signs: &[".codex", ".codex-plugin", ".agents/skills"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts {
        depth: Some(6),
        enters_hidden_folders: false,
        follows_file_symlink: false,
        ..SearchFacts::EVERYWHERE
    },
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: Some(8_000),
        longest_description: Some(1_024),
        has_path: true,
        markup: 14,
    },
    // Skills are called as `$name`, which no slash command can shadow.
    built_in_commands: "",
    built_in_skills: "skill-creator skill-installer plugin-creator",
};

const GEMINI: HostFacts = HostFacts {
    title: "Gemini CLI",
    tested_version: Some("0.72.0"),
    folders: &[".agents/skills", ".gemini/skills"],
    signs: &[".gemini", "GEMINI.md"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts {
        reads_own_file: true,
        enters_hidden_folders: false,
        skipped_folders: &["node_modules"],
        ..SearchFacts::DIRECT_CHILDREN
    },
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: None,
        longest_description: None,
        has_path: true,
        markup: 96,
    },
    // Only the model calls skills.
    built_in_commands: "",
    built_in_skills: "",
};

const OPENCODE: HostFacts = HostFacts {
    title: "OpenCode",
    tested_version: Some("1.19.5"),
    folders: &[
        ".agents/skills",
        ".claude/skills",
        ".opencode/skills",
        ".opencode/skill",
    ],
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    keys: &[],
    reads_prompt_files: false,
    search: SearchFacts::EVERYWHERE,
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: None,
        longest_description: None,
        has_path: true,
        markup: 96,
    },
    built_in_commands: "",
    built_in_skills: "",
};

const CURSOR: HostFacts = HostFacts {
    title: "Cursor",
    tested_version: None,
    folders: &[
        ".agents/skills",
        ".cursor/skills",
        ".claude/skills",
        ".codex/skills",
    ],
    signs: &[".cursor", ".cursor-plugin"],
    keys: &[
        ("disable-model-invocation", Bool),
        ("paths", TextOrList),
        ("globs", TextOrList),
    ],
    reads_prompt_files: false,
    search: SearchFacts::EVERYWHERE,
    runs_bang_commands: false,
    substitutes_arguments: false,
    listing: ListingFacts {
        budget: None,
        longest_description: None,
        has_path: false,
        markup: 5,
    },
    built_in_commands: "",
    built_in_skills: "",
};
