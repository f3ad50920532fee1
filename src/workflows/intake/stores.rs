//! Which data stores the application needs.

use std::collections::BTreeMap;

use super::{
    drafts::{ServiceDraft, has_no_server},
    form::{Answer, AnswerStatus, Inference, NO_STORE, could_not_tell},
    prompt::{UserPrompt, is_functions},
};
use crate::text::phrasing::series;
use crate::workflows::stack::{
    Category, Codebase, Need, PLAN_FILE, Project, Store, Technology, Usage, mentions::Attitude,
};

/// Stores, each with the first reason found for it.
#[derive(Default)]
struct Needs {
    firm: BTreeMap<Store, String>,
    likely: BTreeMap<Store, String>,
    /// Why a database is needed, where nothing says which.
    some_database: Option<String>,
    /// The first of several databases that the code has clients for and may choose among.
    alternative: Option<(Store, String)>,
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

    fn add_workspace(&mut self, workspace: &Codebase) {
        let has_queue = workspace
            .uses
            .iter()
            .any(|found| found.technology.category == Category::Stores(Store::Queue));
        // The emulator stands in for queues as well as blobs.
        let counts = |found: &&Usage| {
            found.scope != Need::Development && !(has_queue && found.technology.name == "Azurite")
        };
        let rivals = rival_databases(workspace);
        if let Some(first) = rivals.first() {
            let named = rivals
                .iter()
                .map(|found| format!("{} ({})", found.technology.name, found.evidence()));
            let reason = format!(
                "the code may run on {}; choose the one to deploy",
                series(named, "or")
            );
            self.alternative = first.technology.store().map(|store| (store, reason));
        }
        for found in workspace.uses.iter().filter(counts) {
            if rivals
                .iter()
                .any(|rival| rival.technology == found.technology)
            {
                continue;
            }
            self.add_technology(
                found.technology,
                found.scope == Need::Runtime,
                found.evidence(),
            );
        }
    }

    /// Lays the plan over what the code shows, and says whether it names any store.
    fn add_plan(&mut self, workspace: &Codebase) -> bool {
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
    fn reopen_denied(&mut self, prompt: &UserPrompt) {
        for mention in prompt
            .mentions
            .iter()
            .filter(|mention| mention.attitude == Attitude::Denied)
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

    fn add_prompt(&mut self, prompt: &UserPrompt) {
        for mention in prompt
            .mentions
            .iter()
            .filter(|mention| mention.attitude != Attitude::Denied)
        {
            let evidence = format!("`{}` in the prompt", &prompt.text[mention.range.clone()]);
            self.add_technology(
                mention.technology,
                mention.attitude == Attitude::Stated,
                evidence,
            );
        }
        let keeps_nothing = prompt.data() == Some(Attitude::Denied);
        match prompt.files() {
            Some(Attitude::Stated) => self.add(
                Store::Blob,
                !prompt.rules_out_backend,
                "the prompt says that it keeps files".to_owned(),
            ),
            Some(Attitude::Unsure) if !keeps_nothing => {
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
                .is_some_and(|said| said != Attitude::Denied)
            {
                self.add(store, false, format!("the prompt speaks of {thing}"));
            }
        }
        if prompt.data().is_some() || prompt.login() == Some(Attitude::Stated) {
            self.some_database
                .get_or_insert_with(|| "the prompt's data".to_owned());
        }
    }
}

/// The SQL databases that the code has clients for, if there are several and no service has each to itself.
fn rival_databases(workspace: &Codebase) -> Vec<&Usage> {
    let is_sql_server = |found: &&Usage| {
        // SQLite is there for tests, Supabase is PostgreSQL, and ODBC reaches any of them.
        matches!(
            found.technology.name,
            "PostgreSQL" | "Azure SQL" | "MySQL" | "Oracle Database"
        ) && found.scope != Need::Development
    };
    let mut rivals: Vec<&Usage> = workspace.uses.iter().filter(is_sql_server).collect();
    rivals.sort_by_key(|found| (found.technology.precedence(), found.scope));
    rivals.dedup_by_key(|found| found.technology.name);
    rivals.sort_by_key(|found| found.scope);
    let is_sole_database_of_a_service = |rival: &&Usage| {
        workspace.services.iter().any(|service| {
            let own = workspace.projects[service.project]
                .uses
                .iter()
                .filter(is_sql_server);
            own.map(|found| found.technology).eq([rival.technology])
        })
    };
    if rivals.len() < 2 || rivals.iter().all(is_sole_database_of_a_service) {
        rivals.clear();
    }
    rivals
}

pub fn data_stores(
    workspace: &Codebase,
    prompt: &UserPrompt,
    drafts: &[ServiceDraft<'_>],
) -> Inference {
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
    let names_database = is_planned || prompt.stated().any(Technology::is_database);
    if let Some((store, reason)) = needs
        .alternative
        .take()
        .filter(|_| !names_database || !needs.has_database())
    {
        needs.add(store, false, reason);
    }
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
        AnswerStatus::Inferred
    } else {
        AnswerStatus::NeedsInput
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
    Inference {
        choice: Answer::Many(needs.firm.keys().map(|store| store.label()).collect()),
        status,
        rationale,
    }
}

/// Whether the code was read well enough that its having no client for a store says something.
fn is_read_in_full(workspace: &Codebase, drafts: &[ServiceDraft<'_>]) -> bool {
    let is_parsed = |project: &Project| {
        project.is_parsed() && (project.has_page || !project.dependencies.is_empty())
    };
    workspace.warnings.is_empty()
        && drafts
            .iter()
            .all(|draft| draft.project.is_some_and(is_parsed))
}

/// Whether the prompt or the plan has gone into stores, so that what it leaves out is not wanted.
fn are_stores_settled(prompt: &UserPrompt, is_planned: bool) -> bool {
    is_planned
        || prompt.rules_out_backend
        || prompt.data() == Some(Attitude::Denied)
        || prompt.mentions.iter().any(|mention| {
            mention.technology.store().is_some() && mention.attitude != Attitude::Denied
        })
}

/// Only where something shows that nothing is stored.
fn no_store(prompt: &UserPrompt, drafts: &[ServiceDraft<'_>], remarks: &[String]) -> Inference {
    let has_no_server = has_no_server(drafts, prompt);
    let (is_known, reason) = match prompt.data() {
        Some(Attitude::Denied) => (true, "The prompt says that nothing is stored."),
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
    Inference {
        choice: Answer::Many(vec![NO_STORE]),
        status: if is_known {
            AnswerStatus::Inferred
        } else {
            AnswerStatus::NeedsInput
        },
        rationale,
    }
}
