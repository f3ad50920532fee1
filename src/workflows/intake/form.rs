//! The shape of `.azure/requirements.json`, and the fixed parts of its questions.

use serde::Serialize;

use crate::workflows::stack::{ServiceRole, Store};

pub const FILE: &str = ".azure/requirements.json";
pub const SCHEMA_VERSION: &str = "2";
pub const NO_STORE: &str = "No datastore required";
/// Opens the rationale of a recommendation that nothing supports.
const COULD_NOT_TELL: &str = "Could not tell";
pub const CSHARP: &str = "C# (.NET)";

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Requirements {
    pub schema_version: &'static str,
    pub generated_at: String,
    pub mode: Mode,
    pub summary: String,
    pub workspace_signals: Signals,
    pub services: Vec<FormService>,
    pub questions: Vec<Question>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Mode {
    New,
    Augment,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Signals {
    pub decision: Mode,
    pub decision_reason: String,
    pub detected_files: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct FormService {
    pub id: String,
    pub label: String,
    pub role: ServiceRole,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: String,
    pub category: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_id: Option<String>,
    pub header: &'static str,
    pub question: String,
    pub multi_select: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_freeform_input: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<FormOption>,
    pub recommended_choice: Answer,
    pub status: AnswerStatus,
    pub answer: Option<Answer>,
    pub rationale: String,
}

#[derive(Debug, Serialize)]
pub struct FormOption {
    pub label: String,
    pub description: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exclusive: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    One(String),
    Many(Vec<&'static str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerStatus {
    Inferred,
    NeedsInput,
}

/// What we make of one question.
#[derive(Debug)]
pub struct Inference {
    pub choice: Answer,
    pub status: AnswerStatus,
    pub rationale: String,
}

impl Answer {
    pub fn text(&self) -> String {
        match self {
            Self::One(choice) => choice.clone(),
            Self::Many(choices) => choices.join(", "),
        }
    }
}

impl Inference {
    pub fn known(choice: &str, rationale: impl Into<String>) -> Self {
        Self {
            status: AnswerStatus::Inferred,
            ..Self::open(choice, rationale)
        }
    }

    /// `choice` is only a recommendation.
    pub fn open(choice: &str, rationale: impl Into<String>) -> Self {
        Self {
            choice: Answer::One(choice.to_owned()),
            status: AnswerStatus::NeedsInput,
            rationale: rationale.into(),
        }
    }

    /// Leaves the question to the user, for the reason in `remark`.
    pub fn reopen(&mut self, remark: &str) {
        self.status = AnswerStatus::NeedsInput;
        self.rationale += remark;
    }

    /// There is no evidence, but the form needs a `choice`. `why` goes on from "Could not tell:".
    pub fn guess(choice: &str, why: &str) -> Self {
        Self::open(choice, could_not_tell(why))
    }
}

pub fn could_not_tell(why: &str) -> String {
    format!("{COULD_NOT_TELL}: {why}.")
}

/// The languages that the form offers for `role`, each with its description.
pub fn languages(role: ServiceRole) -> &'static [(&'static str, &'static str)] {
    match role {
        ServiceRole::Frontend => &[
            ("TypeScript", "JavaScript with static types"),
            ("JavaScript", "No type checking"),
        ],
        ServiceRole::Backend | ServiceRole::Worker => &[
            ("TypeScript", "Runs on Node.js"),
            ("Python", "Runs on Python 3"),
            (CSHARP, "Runs on .NET"),
        ],
    }
}

impl Question {
    /// Whether some or all of what is recommended rests on no evidence.
    pub fn is_guess(&self) -> bool {
        self.rationale.starts_with(COULD_NOT_TELL)
    }

    pub fn language(service: &FormService, verdict: Inference) -> Self {
        let question = format!("Which programming language for {}?", service.label);
        Self::about(service, "Language", question, verdict).offering(languages(service.role), false)
    }

    /// The framework that is recommended is added to `usual`, so that the form can select it.
    pub fn framework(
        service: &FormService,
        usual: &[(&str, &'static str)],
        verdict: Inference,
    ) -> Self {
        let recommended = verdict.choice.text();
        let mut choices = usual.to_vec();
        if choices.iter().all(|(label, _)| *label != recommended) {
            choices.insert(0, (&recommended, "What the workspace or the prompt has"));
        }
        let question = format!("Which framework for {}?", service.label);
        Self::about(service, "Framework", question, verdict).offering(&choices, true)
    }

    pub fn features(service: &FormService, verdict: Inference) -> Self {
        let question = format!("Describe the features or API routes for {}.", service.label);
        Self::about(service, "Features", question, verdict)
    }

    pub fn data_stores(verdict: Inference) -> Self {
        let choices = [
            (NO_STORE, "Nothing is stored, queued or cached"),
            (
                Store::Blob.label(),
                "Files, uploads and the storage account of a Functions app",
            ),
            (Store::Queue.label(), "Messages for background work"),
            (Store::Postgres.label(), "Tables and SQL, open source"),
            (Store::Cosmos.label(), "JSON documents"),
            (Store::Redis.label(), "Cache and short-lived data"),
            (
                Store::AzureSql.label(),
                "Tables and SQL, compatible with SQL Server",
            ),
        ];
        let question = "Which data stores does your app need?";
        Self::new("dataStores", "data", "Data Stores", question, verdict).offering(&choices, false)
    }

    pub fn auth(verdict: Inference) -> Self {
        let choices = [
            ("Yes", "People sign in, and the API checks who they are"),
            ("No", "Anyone can use it without signing in"),
        ];
        let question = "Does this app need user login?";
        Self::new("auth", "auth", "API Login", question, verdict).offering(&choices, false)
    }

    fn about(
        service: &FormService,
        header: &'static str,
        question: String,
        verdict: Inference,
    ) -> Self {
        let id = format!("{}:{}", service.id, header.to_lowercase());
        Self {
            service_id: Some(service.id.clone()),
            ..Self::new(&id, "service", header, &question, verdict)
        }
    }

    fn new(
        id: &str,
        category: &'static str,
        header: &'static str,
        question: &str,
        verdict: Inference,
    ) -> Self {
        let Inference {
            choice,
            status,
            rationale,
        } = verdict;
        let multi_select = matches!(choice, Answer::Many(_));
        Self {
            id: id.to_owned(),
            category,
            service_id: None,
            header,
            question: question.to_owned(),
            multi_select,
            allow_freeform_input: None,
            options: Vec::new(),
            answer: match status {
                AnswerStatus::Inferred => Some(choice.clone()),
                AnswerStatus::NeedsInput => multi_select.then(|| Answer::Many(Vec::new())),
            },
            recommended_choice: choice,
            status,
            rationale,
        }
    }

    fn offering(self, choices: &[(&str, &'static str)], allows_other: bool) -> Self {
        let choice = |&(label, description): &(&str, &'static str)| FormOption {
            label: label.to_owned(),
            description,
            exclusive: label == NO_STORE,
        };
        Self {
            options: choices.iter().map(choice).collect(),
            allow_freeform_input: Some(allows_other),
            ..self
        }
    }
}
