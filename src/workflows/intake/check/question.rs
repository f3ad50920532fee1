//! The rules for one question.

use rustc_hash::FxHashSet;

use super::{FormChecker, Services, field, opening, shown, string};
use crate::{
    syntax::yaml::{Node, ScalarKind, Value},
    text::phrasing::{clip, code_series},
    workflows::{
        intake::form::{NO_STORE, languages},
        stack::{ServiceRole, Store},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum QuestionKind {
    Language,
    Framework,
    Features,
    DataStores,
    Auth,
    Other,
}

impl QuestionKind {
    fn of(id: &str) -> Self {
        match (id, id.rsplit_once(':').map(|(_, kind)| kind)) {
            ("dataStores", _) => Self::DataStores,
            ("auth", _) => Self::Auth,
            (_, Some("language")) => Self::Language,
            (_, Some("framework")) => Self::Framework,
            (_, Some("features")) => Self::Features,
            _ => Self::Other,
        }
    }
}

impl FormChecker {
    pub(super) fn question(&mut self, question: &Node, services: &Services<'_>) {
        // Without an id there is no telling which rules apply.
        let (Some(id), Some(place)) = (self.text_field(question, "id"), field(question, "id"))
        else {
            return;
        };
        if self.is_forbidden(id, place) {
            return;
        }
        let kind = QuestionKind::of(id);
        for key in ["category", "header", "question"] {
            self.text_field(question, key);
        }
        let role = self.owner(question, id, kind, services);
        self.flag(
            question,
            "multiSelect",
            Some(kind == QuestionKind::DataStores),
        );
        match kind {
            QuestionKind::Features => {}
            QuestionKind::Other => self.flag(question, "allowFreeformInput", None),
            _ => self.flag(
                question,
                "allowFreeformInput",
                Some(kind == QuestionKind::Framework),
            ),
        }
        let labels = if kind == QuestionKind::Features {
            FxHashSet::default()
        } else {
            self.options(question, kind, role)
        };
        let is_closed = matches!(
            kind,
            QuestionKind::Language | QuestionKind::DataStores | QuestionKind::Auth
        ) && !labels.is_empty();
        let allowed = is_closed.then_some(&labels);
        let status = self.one_of(
            question,
            "status",
            &["inferred", "needs_input", "confirmed"],
        );
        let recommended = self
            .required(question, "recommendedChoice")
            .filter(|choice| self.choice("recommendedChoice", choice, kind, allowed));
        let answer = self
            .answer(question, status, kind)
            .filter(|answer| self.choice("answer", answer, kind, allowed));
        if let Some(service) = services
            .on_functions
            .filter(|_| kind == QuestionKind::DataStores)
        {
            let lists = recommended
                .into_iter()
                .chain(answer.filter(|_| status == Some("inferred")));
            for list in lists.filter(|list| {
                list.items()
                    .iter()
                    .all(|item| item.as_str() != Some(Store::Blob.label()))
            }) {
                let message = format!(
                    "`Blob Storage` is left out, though `{}` is a Functions app",
                    clip(service, 60)
                );
                self.error(
                    list.span,
                    message,
                    "add it: Azure Functions needs a storage account",
                );
            }
        }
        match (question.get("rationale"), question.get("reason")) {
            (None, Some(reason)) => self.error(
                reason.key.span,
                "the form does not read `reason`",
                "rename it to `rationale`",
            ),
            (None, None) => self.warning(
                place.span,
                format!("`rationale` is missing from {}", shown(place)),
                "say why this is recommended",
            ),
            _ => {}
        }
    }

    fn is_forbidden(&mut self, id: &str, place: &Node) -> bool {
        let plain: String = id
            .to_lowercase()
            .chars()
            .filter(|c| c.is_alphanumeric() || *c == ':')
            .collect();
        let topic = plain.rsplit(':').next().unwrap_or_default();
        let help = match topic {
            "apptype" => "remove it: the app type follows from the services",
            _ if [
                "identityprovider",
                "authprovider",
                "credential",
                "managedidentity",
            ]
            .iter()
            .any(|word| topic.contains(word)) =>
            {
                "remove it: `auth` asks only whether users sign in"
            }
            _ => return false,
        };
        self.error(
            place.span,
            format!("{} may not be asked", shown(place)),
            help,
        );
        true
    }

    /// Checks `serviceId`, and gives that service's role.
    fn owner(
        &mut self,
        question: &Node,
        id: &str,
        kind: QuestionKind,
        services: &Services<'_>,
    ) -> Option<ServiceRole> {
        let owner = match kind {
            QuestionKind::Language | QuestionKind::Framework | QuestionKind::Features => {
                self.required(question, "serviceId")?
            }
            _ => field(question, "serviceId")?,
        };
        if matches!(kind, QuestionKind::DataStores | QuestionKind::Auth) {
            self.error(
                owner.span,
                format!("`{id}` is shared, but has a `serviceId`"),
                "remove `serviceId`",
            );
            return None;
        }
        let Some((service, role)) = owner
            .as_str()
            .and_then(|service| services.roles.get_key_value(service))
        else {
            // With no valid service at all, that is the one fault to report.
            if !services.roles.is_empty() {
                self.error(
                    owner.span,
                    format!("`serviceId` is {}, which is no service's id", shown(owner)),
                    "use an id from `services`",
                );
            }
            return None;
        };
        if id
            .rsplit_once(':')
            .is_none_or(|(prefix, _)| prefix != *service)
        {
            let message = format!(
                "the id `{}` does not start with its `serviceId`",
                clip(id, 60)
            );
            self.warning(
                owner.span,
                message,
                format!("start it with `{}:`", clip(service, 60)),
            );
        }
        *role
    }

    /// Requires the boolean `key`, with the value `fixed` if there is one.
    fn flag(&mut self, question: &Node, key: &str, fixed: Option<bool>) {
        let Some(value) = self.required(question, key) else {
            return;
        };
        if boolean(value).is_none_or(|found| fixed.is_some_and(|fixed| fixed != found)) {
            let help = fixed.map_or(
                "write `true` or `false`, without quotes".to_owned(),
                |fixed| format!("write `{fixed}` for this question, without quotes"),
            );
            self.error(value.span, format!("`{key}` is {}", shown(value)), help);
        }
    }

    /// Checks the options, and gives their labels.
    fn options<'a>(
        &mut self,
        question: &'a Node,
        kind: QuestionKind,
        role: Option<ServiceRole>,
    ) -> FxHashSet<&'a str> {
        let fixed: Vec<&str> = match (kind, role) {
            (QuestionKind::Language, Some(role)) => {
                languages(role).iter().map(|(label, _)| *label).collect()
            }
            (QuestionKind::DataStores, _) => [NO_STORE]
                .into_iter()
                .chain(Store::ALL.map(Store::label))
                .collect(),
            (QuestionKind::Auth, _) => vec!["Yes", "No"],
            _ => Vec::new(),
        };
        let mut labels = FxHashSet::default();
        for option in self.objects(question, "options") {
            let (Some(label), Some(place)) =
                (self.text_field(option, "label"), field(option, "label"))
            else {
                continue;
            };
            labels.insert(label);
            if !fixed.is_empty() && !fixed.contains(&label) {
                self.error(
                    place.span,
                    format!("{} is not an option for this question", shown(place)),
                    format!("offer only {}", code_series(&fixed, "and")),
                );
            }
            if kind == QuestionKind::DataStores
                && (field(option, "exclusive").and_then(boolean) == Some(true))
                    != (label == NO_STORE)
            {
                let (state, help) = if label == NO_STORE {
                    ("not ", "add `\"exclusive\": true`")
                } else {
                    ("", "remove `exclusive`")
                };
                self.error(
                    place.span,
                    format!("{} is {state}exclusive", shown(place)),
                    help,
                );
            }
        }
        let needed = match kind {
            QuestionKind::DataStores => &fixed[..1],
            QuestionKind::Auth => &fixed[..],
            _ => &[],
        };
        if let Some(options) = question.get("options").filter(|_| !labels.is_empty()) {
            for label in needed.iter().filter(|label| !labels.contains(*label)) {
                self.error(
                    options.key.span,
                    format!("the option `{label}` is missing"),
                    "add it",
                );
            }
        }
        labels
    }

    /// Checks that there is an answer just when `status` calls for one, and gives it.
    fn answer<'a>(
        &mut self,
        question: &'a Node,
        status: Option<&str>,
        kind: QuestionKind,
    ) -> Option<&'a Node> {
        let answer = field(question, "answer");
        let is_empty = |answer: &&Node| match &answer.value {
            Value::List(items) => items.is_empty(),
            _ => {
                answer.kind() == Some(ScalarKind::Null)
                    || string(question, "answer").is_some_and(|text| text.trim().is_empty())
            }
        };
        let given = answer.filter(|answer| !is_empty(answer));
        let blank = if kind == QuestionKind::DataStores {
            "[]"
        } else {
            "null"
        };
        match (status?, given) {
            ("needs_input", Some(given)) => {
                self.error(
                    given.span,
                    "a question that needs input has an answer",
                    format!("write `{blank}`, or mark it `inferred`"),
                );
                return None;
            }
            ("needs_input", None) => {
                if let Some(answer) = answer
                    .filter(|answer| kind == QuestionKind::DataStores && answer.text().is_some())
                {
                    self.error(
                        answer.span,
                        format!("`answer` is {}", shown(answer)),
                        "write `[]`: this answer is always a list",
                    );
                }
            }
            (status, None) => {
                let place = answer.or(field(question, "status"))?;
                self.error(
                    place.span,
                    format!("a question that is `{status}` has no answer"),
                    "give the answer, or mark it `needs_input`",
                );
            }
            _ => {}
        }
        given
    }

    /// Checks an answer or a recommendation, and says whether it has the right type.
    fn choice(
        &mut self,
        key: &str,
        choice: &Node,
        kind: QuestionKind,
        allowed: Option<&FxHashSet<&str>>,
    ) -> bool {
        let is_list = kind == QuestionKind::DataStores;
        let values = if is_list {
            choice.items()
        } else {
            std::slice::from_ref(choice)
        };
        if values.is_empty() || values.iter().any(|value| value.as_str().is_none()) {
            let help = if is_list {
                format!("make it a list of strings; for none, `[\"{NO_STORE}\"]`")
            } else {
                "make it a string".to_owned()
            };
            self.error(
                opening(choice),
                format!("`{key}` is {}", shown(choice)),
                help,
            );
            return false;
        }
        for value in values {
            let text = value.as_str().unwrap_or_default();
            if allowed.is_some_and(|labels| !labels.contains(text)) {
                self.error(
                    value.span,
                    format!(
                        "`{key}` has {}, which is not among the options",
                        shown(value)
                    ),
                    "use an option's `label`, letter for letter",
                );
            } else if text == NO_STORE && values.len() > 1 {
                self.error(
                    value.span,
                    format!("`{key}` combines `{NO_STORE}` with a store"),
                    "keep one or the other",
                );
            }
        }
        true
    }
}

fn boolean(value: &Node) -> Option<bool> {
    (value.kind() == Some(ScalarKind::Bool)).then(|| value.text() == Some("true"))
}
