//! What has gone out of date, as of late 2026, and what replaces it.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatternKind {
    /// A model's name, which counts in code too.
    Model,
    /// A frontmatter key.
    Key,
    /// An instruction in prose.
    Phrasing,
    /// A claim in prose about what the model lacks. As a condition, it is a sound fallback.
    Assumption,
}

pub struct OutdatedPattern {
    pub kind: PatternKind,
    /// Words one space apart. In a file they may also be joined by `-`, `.` or `_`.
    pub spellings: &'static [&'static str],
    /// Completes "`the words` …".
    pub fault: &'static str,
    pub replacement: &'static str,
}

const RETIRED: &str = "is a retired or superseded model";

#[rustfmt::skip]
pub const PATTERNS: &[OutdatedPattern] = &[
    OutdatedPattern {
        kind: PatternKind::Model,
        spellings: &[
            "gpt 3", "gpt 3 5", "gpt 35", "gpt3 5", "gpt 4", "gpt4", "gpt 4 5", "text davinci", "code davinci",
            "o1 preview", "o1 mini",
        ],
        fault: RETIRED,
        replacement: "leave the model to the host, or name one from the GPT-5 family or later",
    },
    OutdatedPattern {
        kind: PatternKind::Model,
        spellings: &[
            "claude instant", "claude v1", "claude v2", "claude 2", "claude 2 0", "claude 2 1", "claude 3", "claude 3 5",
            "claude 3 7", "sonnet 3 5", "sonnet 3 7", "haiku 3", "haiku 3 5", "opus 3",
        ],
        fault: RETIRED,
        replacement: "leave the model to the host, or name a current Claude Sonnet, Opus or Haiku",
    },
    OutdatedPattern {
        kind: PatternKind::Model,
        spellings: &["gemini 1 0", "gemini 1 5", "gemini pro vision", "palm 2", "text bison", "chat bison"],
        fault: RETIRED,
        replacement: "leave the model to the host, or name a current Gemini Pro or Flash",
    },
    OutdatedPattern {
        kind: PatternKind::Key,
        spellings: &["mode"],
        fault: "is an old key of prompt files",
        replacement: "write `agent:` in a prompt file; in SKILL.md, remove it",
    },
    OutdatedPattern {
        kind: PatternKind::Key,
        spellings: &["infer"],
        fault: "is an old key of agent files",
        replacement: "in SKILL.md, use `user-invocable` and `disable-model-invocation`; elsewhere, remove it",
    },
    OutdatedPattern {
        kind: PatternKind::Phrasing,
        spellings: &[
            "think step by step", "think through this step by step", "think about this step by step",
            "think it through step by step", "reason step by step", "let's do this step by step",
            "let's work this out", "use chain of thought", "show your chain of thought", "<scratchpad>",
        ],
        fault: "asks for reasoning that current models do unasked",
        replacement: "remove it, and state the goal and how to check the result",
    },
    OutdatedPattern {
        kind: PatternKind::Phrasing,
        spellings: &[
            "take a deep breath", "will tip you", "i'll tip you", "going to tip", "important to my career",
            "will lose my job", "you will be penalized", "you will be penalised", "have no fingers", "do not be lazy",
            "don't be lazy",
        ],
        fault: "coaxes the model, which current ones do not need",
        replacement: "remove it, and say what a complete answer includes",
    },
    OutdatedPattern {
        kind: PatternKind::Phrasing,
        spellings: &[
            "as an ai language model", "you are an ai language model", "you are a large language model",
            "you are chatgpt", "you are a helpful assistant", "you are a helpful ai assistant",
        ],
        fault: "tells the model what it is, which the host has done",
        replacement: "remove it, and describe the task and who the result is for",
    },
    OutdatedPattern {
        kind: PatternKind::Phrasing,
        spellings: &["do not hallucinate", "don't hallucinate"],
        fault: "gives the model nothing to act on",
        replacement: "have it read the source with its tools, cite it, and say what it could not confirm",
    },
    OutdatedPattern {
        kind: PatternKind::Assumption,
        spellings: &[
            "you cannot access files", "you cannot read files", "you can't read files", "you cannot run code",
            "you cannot run commands", "you cannot browse", "you do not have access to tools",
            "ask the user to paste the file", "ask the user to paste the code", "ask the user to paste each file",
        ],
        fault: "assumes a model without tools",
        replacement: "have it read the files and run the commands itself, and ask only when that fails",
    },
    OutdatedPattern {
        kind: PatternKind::Assumption,
        spellings: &[
            "4k context", "8k context", "16k context", "4k token context", "8k token context", "4096 token context",
            "4,096 token context", "8192 token context", "8,192 token context", "your limited context window",
        ],
        fault: "assumes a small context window",
        replacement: "remove the limit, and let the model read whole files",
    },
];
