//! Which data stores the application needs.

use std::collections::BTreeMap;

use super::{
    drafts::Draft,
    form::{Answer, NO_STORE, Status, Verdict, could_not_tell},
    prompt::{Prompt, is_functions},
};
use crate::workflows::stack::{
    Category, PLAN_FILE, Project, Role, Runtime, Scope, Store, Technology, Use, Workspace,
    mentions::Stance,
};

/// Stores, each with the first reason found for it.
#[derive(Default)]
struct Needs {
    firm: BTreeMap<Store, String>,
    likely: BTreeMap<Store, String>,
    /// Why a database is needed, where nothing says which.
    some_database: Option<String>,
    remarks: Vec<String>,
}

impl Needs {
    fn add(&mut self, store: Store, is_firm: bool, reason: String) {
        if is_firm {
            &mut self.firm
        } else {
            &mut self.likely
        }
        .entry(store)
        .or_insert(reason);
    }

    fn add_technology(&mut self, known: &Technology, is_firm: bool, evidence: String) {
        match known.category {
            Category::Stores(store) => self.add(store, is_firm, evidence),
            // SQLite beside a real database is there for tests.
            Category::Resembles(_) if known.name == "SQLite" => {
                _ = self.some_database.get_or_insert(evidence)
            }
            Category::Resembles(store) => {
                self.add(store, false, format!("the nearest choice for {evidence}"))
            }
            Category::AnyDatabase => _ = self.some_database.get_or_insert(evidence),
            _ if is_functions(known) && is_firm => {
                self.add(
                    Store::Blob,
                    true,
                    format!("Azure Functions needs a storage account ({evidence})"),
                );
            }
            Category::Broker
                if !self
                    .remarks
                    .iter()
                    .any(|remark| remark.starts_with(known.name)) =>
            {
                self.remarks.push(format!(
                    "{} is not among the choices ({evidence}).",
                    known.name
                ));
            }
            _ => {}
        }
    }

    fn has_database(&self) -> bool {
        self.firm
            .keys()
            .chain(self.likely.keys())
            .any(|store| store.is_database())
    }

    fn add_workspace(&mut self, workspace: &Workspace) {
        let has_queue = workspace
            .uses
            .iter()
            .any(|found| found.technology.category == Category::Stores(Store::Queue));
        // The emulator stands in for queues as well as blobs.
        let counts = |found: &&Use| {
            found.scope != Scope::Development && !(has_queue && found.technology.name == "Azurite")
        };
        for found in workspace.uses.iter().filter(counts) {
            self.add_technology(
                found.technology,
                found.scope == Scope::Runtime,
                found.evidence(),
            );
        }
    }

    /// Lays the plan over what the code shows, and says whether it names any store.
    fn add_plan(&mut self, workspace: &Workspace) -> bool {
        let mut planned = Self::default();
        for found in workspace.plan.iter().flat_map(|plan| &plan.uses) {
            planned.add_technology(found.technology, true, found.evidence());
        }
        if planned.firm.keys().any(|store| store.is_database()) {
            let replaced = self.firm.extract_if(.., |store, _| {
                store.is_database() && !planned.firm.contains_key(store)
            });
            self.remarks.extend(replaced.map(|(store, reason)| {
                format!("{PLAN_FILE} overrules {} ({reason}).", store.label())
            }));
            self.likely.retain(|store, _| *store == Store::Blob);
        }
        let names_any = !planned.firm.is_empty();
        self.firm.append(&mut planned.firm);
        self.likely.append(&mut planned.likely);
        names_any
    }

    /// Where something needs a store that the prompt rules out, only the user can settle it.
    fn reopen_denied(&mut self, prompt: &Prompt) {
        for mention in prompt
            .mentions
            .iter()
            .filter(|mention| mention.stance == Stance::Denied)
        {
            if let Category::Stores(store) = mention.technology.category
                && let Some(reason) = self.firm.remove(&store)
            {
                self.add(
                    store,
                    false,
                    format!("{reason}, though the prompt rules it out"),
                );
            }
        }
    }

    fn add_prompt(&mut self, prompt: &Prompt) {
        for mention in prompt
            .mentions
            .iter()
            .filter(|mention| mention.stance != Stance::Denied)
        {
            let evidence = format!("`{}` in the prompt", &prompt.text[mention.range.clone()]);
            self.add_technology(
                mention.technology,
                mention.stance == Stance::Stated,
                evidence,
            );
        }
        let keeps_nothing = prompt.data() == Some(Stance::Denied);
        match prompt.files() {
            Some(Stance::Stated) => self.add(
                Store::Blob,
                !prompt.rules_out_backend,
                "the prompt says that it keeps files".to_owned(),
            ),
            Some(Stance::Unsure) if !keeps_nothing => {
                self.add(Store::Blob, false, "the prompt speaks of files".to_owned())
            }
            _ => {}
        }
        if keeps_nothing || prompt.rules_out_backend {
            return;
        }
        for (phrases, store, thing) in [
            ("queue,queues", Store::Queue, "a queue"),
            ("cache,caching", Store::Redis, "a cache"),
            (
                "nosql,document database",
                Store::Cosmos,
                "a document database",
            ),
        ] {
            if prompt
                .says(phrases)
                .is_some_and(|said| said != Stance::Denied)
            {
                self.add(store, false, format!("the prompt speaks of {thing}"));
            }
        }
        if prompt.data().is_some() || prompt.login() == Some(Stance::Stated) {
            self.some_database
                .get_or_insert_with(|| "the prompt's data".to_owned());
        }
    }
}

pub fn data_stores(workspace: &Workspace, prompt: &Prompt, drafts: &[Draft<'_>]) -> Verdict {
    let mut needs = Needs::default();
    needs.add_workspace(workspace);
    let is_planned = needs.add_plan(workspace);
    needs.add_prompt(prompt);
    if let Some(draft) = drafts.iter().find(|draft| draft.is_functions(prompt)) {
        needs.add(
            Store::Blob,
            true,
            format!(
                "{} is a Functions app, which needs a storage account",
                draft.service.label
            ),
        );
    }
    needs.reopen_denied(prompt);
    if let Some(reason) = needs
        .some_database
        .take()
        .filter(|_| !needs.has_database() && !is_planned)
    {
        needs.add(
            Store::Postgres,
            false,
            format!("a guess at the database behind {reason}"),
        );
    }
    needs
        .likely
        .retain(|store, _| !needs.firm.contains_key(store));
    // What a skipped manifest would have added is unknown.
    let is_complete = workspace.warnings.is_empty() || is_planned;
    needs.remarks.extend(
        (!is_complete).then(|| "Some files could not be read, and may name more.".to_owned()),
    );
    // A storage account, for files or for Functions, says nothing of a database.
    let has_only_files = needs
        .firm
        .keys()
        .chain(needs.likely.keys())
        .all(|store| *store == Store::Blob);
    let is_unknown = has_only_files
        && !are_stores_settled(prompt, is_planned)
        && !is_read_in_full(workspace, drafts);
    if is_unknown {
        needs.add(
            Store::Postgres,
            false,
            "a guess, since most applications keep records".to_owned(),
        );
    }
    if needs.firm.is_empty() && needs.likely.is_empty() {
        return no_store(prompt, drafts, &needs.remarks);
    }
    let status = if needs.likely.is_empty() {
        Status::Inferred
    } else {
        Status::NeedsInput
    };
    let doubt = is_unknown.then(|| could_not_tell("nothing shows whether it needs a database"));
    needs.firm.append(&mut needs.likely);
    let reasons = needs
        .firm
        .iter()
        .map(|(store, reason)| format!("{}: {reason}.", store.label()));
    let rationale = doubt
        .into_iter()
        .chain(reasons)
        .chain(needs.remarks)
        .collect::<Vec<_>>()
        .join(" ");
    Verdict {
        choice: Answer::Many(needs.firm.keys().map(|store| store.label()).collect()),
        status,
        rationale,
    }
}

/// Whether the code was read well enough that its having no client for a store says something.
fn is_read_in_full(workspace: &Workspace, drafts: &[Draft<'_>]) -> bool {
    let is_parsed = |project: &Project| {
        matches!(
            project.runtime,
            Some(Runtime::Node | Runtime::Python | Runtime::Dotnet)
        ) && (project.has_page || !project.dependencies.is_empty())
    };
    workspace.warnings.is_empty()
        && drafts
            .iter()
            .all(|draft| draft.project.is_some_and(is_parsed))
}

/// Whether the prompt or the plan has gone into stores, so that what it leaves out is not wanted.
fn are_stores_settled(prompt: &Prompt, is_planned: bool) -> bool {
    let is_store =
        |known: &Technology| matches!(known.category, Category::Stores(_) | Category::Resembles(_));
    is_planned
        || prompt.rules_out_backend
        || prompt.data() == Some(Stance::Denied)
        || prompt
            .mentions
            .iter()
            .any(|mention| is_store(mention.technology) && mention.stance != Stance::Denied)
}

/// Only where something shows that nothing is stored.
fn no_store(prompt: &Prompt, drafts: &[Draft<'_>], remarks: &[String]) -> Verdict {
    let has_no_server = drafts
        .iter()
        .all(|draft| draft.service.role == Role::Frontend && !draft.is_server_rendered(prompt));
    let (is_known, reason) = match prompt.data() {
        Some(Stance::Denied) => (true, "The prompt says that nothing is stored."),
        None if has_no_server && (prompt.is_empty() || prompt.rules_out_backend) => (
            remarks.is_empty(),
            "There is only a frontend, and no client for any store.",
        ),
        _ if prompt.rules_out_backend => (
            false,
            "The prompt rules out a backend, so any data stays in the browser.",
        ),
        _ => (
            false,
            "No manifest or import names a client for a store. One may still be planned.",
        ),
    };
    let rationale = [reason]
        .into_iter()
        .chain(remarks.iter().map(String::as_str))
        .collect::<Vec<_>>()
        .join(" ");
    Verdict {
        choice: Answer::Many(vec![NO_STORE]),
        status: if is_known {
            Status::Inferred
        } else {
            Status::NeedsInput
        },
        rationale,
    }
}
