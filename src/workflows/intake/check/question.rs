//! The rules for one question.

use super::{FormChecker, string};
use crate::{
    schema::{
        Key,
        Schema::{Bool, ListOf, Object, OneOf, OrNull, Text},
        optional, required, shown,
    },
    source::Span,
    syntax::yaml::{Node, Value},
    text::phrasing::code_series,
    workflows::{
        intake::form::{NO_STORE, languages},
        stack::{ServiceRole, Store, matches_any},
    },
};

const COMMON_KEYS: &[Key] = &[
    required("category", Text),
    required("header", Text),
    required("question", Text),
    required("multiSelect", Bool),
    required("status", OneOf("inferred needs_input confirmed")),
];
const KEYS_FOR_OPTIONS: &[Key] = &[
    required("allowFreeformInput", Bool),
    required("options", ListOf(&Object(&[required("label", Text)]))),
];
const KEYS_FOR_ONE_ANSWER: &[Key] = &[
    required("recommendedChoice", Text),
    optional("answer", OrNull(&Text)),
];
const KEYS_FOR_STORES: &[Key] = &[
    required("recommendedChoice", ListOf(&Text)),
    optional("answer", ListOf(&Text)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum QuestionKind {
    Language,
    Framework,
    Features,
    DataStores,
    Auth,
    Other,
}
use QuestionKind::{Auth, DataStores, Features, Framework, Language, Other};

impl FormChecker {
    /// `span` is that of the `id`.
    pub(super) fn question(&mut self, id: &str, span: Span, question: &Node) {
        let label = shown(id);
        if let Some(help) = why_forbidden(id) {
            return self.error(span, format!("`{label}` may not be asked"), help);
        }
        let kind = match (id, id.rsplit_once(':').map(|(_, topic)| topic)) {
            ("dataStores", _) => DataStores,
            ("auth", _) => Auth,
            (_, Some("language")) => Language,
            (_, Some("framework")) => Framework,
            (_, Some("features")) => Features,
            _ => Other,
        };
        self.require(question, COMMON_KEYS, &label);
        let role = self.owner(question, id, kind);
        self.fixed_flag(question, "multiSelect", kind == DataStores);
        let mut labels = Vec::new();
        if kind != Features {
            self.require(question, KEYS_FOR_OPTIONS, &label);
            labels = self.options(question, kind, role);
        }
        if !matches!(kind, Features | Other) {
            self.fixed_flag(question, "allowFreeformInput", kind == Framework);
        }
        if !matches!(kind, Language | DataStores | Auth) {
            labels.clear();
        }
        self.answers(question, &label, kind, &labels);
        if question.get("rationale").is_none() {
            match question.get("reason") {
                Some(reason) => {
                    let help = "rename it to `rationale`";
                    self.error(reason.key.span, "the form does not read `reason`", help);
                }
                None => {
                    let message = format!("`rationale` is missing from `{label}`");
                    self.warning(span, message, "say why this is recommended");
                }
            }
        }
    }

    /// Checks `serviceId`, and gives that service's role.
    fn owner(&mut self, question: &Node, id: &str, kind: QuestionKind) -> Option<ServiceRole> {
        if matches!(kind, Language | Framework | Features) {
            self.require(question, &[required("serviceId", Text)], &shown(id));
        }
        let (service, span) = string(question, "serviceId")?;
        let (role, name) = (self.roles.get(service).copied(), shown(service));
        if matches!(kind, DataStores | Auth) {
            let message = format!("`{id}` is shared, but has a `serviceId`");
            self.error(span, message, "remove `serviceId`");
        } else if role.is_none() && !self.roles.is_empty() {
            // With no valid service at all, that is the one fault to report.
            let message = format!("`serviceId` is `{name}`, which is no service's id");
            self.error(span, message, "use an id from `services`");
        } else if id
            .rsplit_once(':')
            .is_none_or(|(prefix, _)| prefix != service)
        {
            let message = format!("the id `{}` does not start with its `serviceId`", shown(id));
            self.warning(span, message, &format!("start it with `{name}:`"));
        }
        role?
    }

    fn fixed_flag(&mut self, question: &Node, key: &str, wanted: bool) {
        if let Some(value) = question.value_of(key)
            && Bool.has_type_of(value)
            && value.meant_bool() != Some(wanted)
        {
            let help = format!("write `{wanted}` for this question");
            self.error(value.span, format!("`{key}` is `{}`", !wanted), &help);
        }
    }

    /// Checks the options, and gives their labels.
    fn options<'a>(
        &mut self,
        question: &'a Node,
        kind: QuestionKind,
        role: Option<ServiceRole>,
    ) -> Vec<&'a str> {
        let fixed: Vec<&str> = match (kind, role) {
            (Language, Some(role)) => languages(role).iter().map(|(label, _)| *label).collect(),
            (DataStores, _) => [&[NO_STORE][..], &Store::ALL.map(Store::label)].concat(),
            (Auth, _) => vec!["Yes", "No"],
            _ => Vec::new(),
        };
        let mut labels = Vec::new();
        for option in self.filled_list(question, "options") {
            let Some((label, span)) = string(option, "label") else {
                continue;
            };
            labels.push(label);
            let name = shown(label);
            if !fixed.is_empty() && !fixed.contains(&label) {
                let message = format!("`{name}` is not an option for this question");
                let help = format!("offer only {}", code_series(&fixed, "and"));
                self.error(span, message, &help);
            }
            let flag = option.value_of("exclusive");
            let is_exclusive =
                flag.is_some_and(|flag| Bool.has_type_of(flag) && flag.text() == Some("true"));
            if kind == DataStores && label == NO_STORE && !is_exclusive {
                let help = "add `\"exclusive\": true`";
                self.error(span, format!("`{name}` is not exclusive"), help);
            } else if kind == DataStores && label != NO_STORE && is_exclusive {
                self.error(span, format!("`{name}` is exclusive"), "remove `exclusive`");
            }
        }
        if let Some(options) = question.get("options").filter(|_| !labels.is_empty()) {
            for label in fixed {
                if (kind == Auth || label == NO_STORE) && !labels.contains(&label) {
                    let message = format!("the option `{label}` is missing");
                    self.error(options.key.span, message, "add it");
                }
            }
        }
        labels
    }

    /// Checks the recommendation, and that there is an answer just when the status calls for one.
    fn answers(&mut self, question: &Node, label: &str, kind: QuestionKind, allowed: &[&str]) {
        let (keys, blank) = match kind {
            DataStores => (KEYS_FOR_STORES, "[]"),
            _ => (KEYS_FOR_ONE_ANSWER, "null"),
        };
        self.require(question, keys, label);
        self.filled_list(question, "recommendedChoice");
        if let Some(choice) = question.value_of("recommendedChoice") {
            self.choice("recommendedChoice", choice, allowed);
            self.storage_account(choice, kind);
        }
        let Some((status, status_span)) = string(question, "status") else {
            return;
        };
        let answer = question.value_of("answer");
        let is_empty = |answer: &Node| {
            answer.is_blank() || matches!(&answer.value, Value::List(items) if items.is_empty())
        };
        match (status, answer.filter(|answer| !is_empty(answer))) {
            ("needs_input", Some(given)) => {
                let help = format!("write `{blank}`, or mark it `inferred`");
                self.error(
                    given.span,
                    "a question that needs input has an answer",
                    &help,
                );
            }
            ("inferred" | "confirmed", None) => {
                let span = answer.map_or(status_span, |answer| answer.span);
                let message = format!("a question that is `{status}` has no answer");
                self.error(span, message, "give the answer, or mark it `needs_input`");
            }
            (_, Some(given)) => {
                self.choice("answer", given, allowed);
                if status == "inferred" {
                    self.storage_account(given, kind);
                }
            }
            (_, None) => {}
        }
    }

    /// Checks an answer or a recommendation. With nothing `allowed`, any text will do.
    fn choice(&mut self, key: &str, choice: &Node, allowed: &[&str]) {
        for value in choice.items().iter().chain([choice]) {
            let Some(label) = value.as_str() else {
                continue;
            };
            if !allowed.is_empty() && !allowed.contains(&label) {
                let message = format!(
                    "`{key}` has `{}`, which is not among the options",
                    shown(label)
                );
                let help = "use an option's `label`, letter for letter";
                self.error(value.span, message, help);
            } else if label == NO_STORE && choice.items().len() > 1 {
                let message = format!("`{key}` combines `{NO_STORE}` with a store");
                self.error(value.span, message, "keep one or the other");
            }
        }
    }

    fn storage_account(&mut self, stores: &Node, kind: QuestionKind) {
        let has_blob = stores
            .items()
            .iter()
            .any(|store| store.as_str() == Some(Store::Blob.label()));
        if let Some(service) = self.on_functions.as_deref().map(shown)
            && kind == DataStores
            && !has_blob
            && !stores.items().is_empty()
        {
            let message =
                format!("`Blob Storage` is left out, though `{service}` is a Functions app");
            let help = "add it: Azure Functions needs a storage account";
            self.error(stores.span, message, help);
        }
    }
}

/// The help for a question that the form's contract rules out.
fn why_forbidden(id: &str) -> Option<&'static str> {
    let topic = id.rsplit(':').next()?.to_lowercase();
    let topic = topic.replace(|c: char| !c.is_alphanumeric(), "");
    if topic == "apptype" {
        return Some("remove it: the app type follows from the services");
    }
    matches_any(
        "*identityprovider* *authprovider* *credential* *managedidentity*",
        &topic,
    )
    .then_some("remove it: `auth` asks only whether users sign in")
}
