//! Which data stores the application needs.

use std::collections::BTreeMap;

use super::{
    drafts::{ServiceDraft, has_no_server},
    form::{Answer, AnswerStatus, Inference, NO_STORE, could_not_tell},
    prompt::UserPrompt,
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
        let stores = if is_firm {
            &mut self.firm
        } else {
            &mut self.likely
        };
        stores.entry(store).or_insert(reason);
    }

    fn add_technology(&mut self, known: &Technology, is_firm: bool, evidence: String) {
        let name = known.name;
        match known.category {
            Category::Stores(store) => self.add(store, is_firm, evidence),
            // SQLite beside a real database is there for tests.
            Category::Resembles(store) if name != "SQLite" => {
                self.add(store, false, format!("the nearest choice for {evidence}"))
            }
            Category::Resembles(_) | Category::AnyDatabase => {
                _ = self.some_database.get_or_insert(evidence)
            }
            Category::Broker if !self.remarks.iter().any(|said| said.starts_with(name)) => {
                let remark = format!("{name} is not among the choices ({evidence}).");
                self.remarks.push(remark);
            }
            _ if known.is_functions() && is_firm => {
                let reason = format!("Azure Functions needs a storage account ({evidence})");
                self.add(Store::Blob, true, reason);
            }
            _ => {}
        }
    }

    fn stores(&self) -> impl Iterator<Item = Store> {
        self.firm.keys().chain(self.likely.keys()).copied()
    }

    fn has_database(&self) -> bool {
        self.stores().any(Store::is_database)
    }

    fn add_workspace(&mut self, workspace: &Codebase) {
        let mut uses = workspace.uses.iter();
        let has_queue = uses.any(|found| found.technology.store() == Some(Store::Queue));
        // The emulator stands in for queues as well as blobs.
        let counts = |found: &&Usage| {
            found.scope != Need::Development && !(has_queue && found.technology.name == "Azurite")
        };
        let rivals = rival_databases(workspace);
        if let Some(first) = rivals.first() {
            let name = |it: &&Usage| format!("{} ({})", it.technology.name, it.evidence());
            let names = series(rivals.iter().map(name), "or");
            let reason = format!("the code may run on {names}; choose the one to deploy");
            self.alternative = first.technology.store().map(|store| (store, reason));
        }
        let mut clients = workspace.core_projects().flat_map(|project| &project.uses);
        let names_clients = clients.any(|it| matches!(it.technology.category, Category::Stores(_)));
        for found in workspace.uses.iter().filter(counts) {
            let known = found.technology;
            if rivals.iter().any(|rival| rival.technology == known) {
                continue;
            }
            // Where the code has clients for its other stores, a container with none may be left over from a template.
            let mut projects = workspace.core_projects();
            if let Category::Stores(store) = known.category
                && names_clients
                && projects.all(|project| project.find(known.name).is_none())
            {
                self.add(
                    store,
                    false,
                    format!("{}, but no client for it", found.evidence()),
                );
            } else {
                self.add_technology(known, found.scope == Need::Runtime, found.evidence());
            }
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
        for mention in &prompt.mentions {
            if let Category::Stores(store) = mention.technology.category
                && mention.attitude == Attitude::Denied
                && let Some(reason) = self.firm.remove(&store)
            {
                let reason = format!("{reason}, though the prompt rules it out");
                self.add(store, false, reason);
            }
        }
    }

    fn add_prompt(&mut self, prompt: &UserPrompt) {
        for mention in &prompt.mentions {
            if mention.attitude != Attitude::Denied {
                let evidence = format!("`{}` in the prompt", &prompt.text[mention.range.clone()]);
                let is_firm = mention.attitude == Attitude::Stated;
                self.add_technology(mention.technology, is_firm, evidence);
            }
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
        for (phrases, store) in [
            ("queue,queues", Store::Queue),
            ("cache,caching", Store::Redis),
            ("nosql,document database", Store::Cosmos),
        ] {
            if let Some(Attitude::Stated | Attitude::Unsure) = prompt.says(phrases) {
                let (word, _) = phrases.split_once(',').unwrap_or_default();
                self.add(store, false, format!("the prompt speaks of `{word}`"));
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
            let own = workspace.projects[service.project].uses.iter();
            let own = own.filter(is_sql_server);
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
        let label = &draft.service.label;
        let reason = format!("{label} is a Functions app, which needs a storage account");
        needs.add(Store::Blob, true, reason);
    }
    needs.reopen_denied(prompt);
    let names_database = is_planned || prompt.stated().any(Technology::is_database);
    let is_chosen = names_database && needs.has_database();
    if let Some((store, reason)) = needs.alternative.take().filter(|_| !is_chosen) {
        needs.add(store, false, reason);
    }
    if let Some(reason) = needs.some_database.take()
        && !needs.has_database()
        && !is_planned
    {
        let reason = format!("a guess at the database behind {reason}");
        needs.add(Store::Postgres, false, reason);
    }
    needs
        .likely
        .retain(|store, _| !needs.firm.contains_key(store));
    if !workspace.warnings.is_empty() && !is_planned {
        let remark = "Some files could not be read, and may name more.";
        needs.remarks.push(remark.to_owned());
    }
    let mut rationale = Vec::new();
    // A storage account, for files or for Functions, says nothing of a database.
    if needs.stores().all(|store| store == Store::Blob)
        && !are_stores_settled(prompt, is_planned)
        && !is_read_in_full(workspace, drafts)
    {
        let reason = "a guess, since most applications keep records";
        needs.add(Store::Postgres, false, reason.to_owned());
        rationale.push(could_not_tell("nothing shows whether it needs a database"));
    }
    let mut is_known = needs.likely.is_empty();
    if let Some(client) = other_cloud(workspace).filter(|_| !is_planned) {
        is_known = false;
        let (evidence, cloud) = (client.evidence(), client.technology.name);
        needs
            .remarks
            .push(format!("It may keep more data in {cloud} ({evidence})."));
    }
    if let Some(container) = workspace.unknown_store.as_ref().filter(|_| !is_planned) {
        is_known = false;
        needs.remarks.push(format!(
            "The container {container} has a volume, so it may be a store too."
        ));
    }
    needs.firm.append(&mut needs.likely);
    let mut choices = Vec::new();
    for (store, reason) in &needs.firm {
        choices.push(store.label());
        rationale.push(format!("{}: {reason}.", store.label()));
    }
    if choices.is_empty() {
        let (is_certain, reason) = why_no_store(prompt, drafts, needs.remarks.is_empty());
        is_known = is_certain;
        choices.push(NO_STORE);
        rationale.push(reason.to_owned());
    }
    rationale.append(&mut needs.remarks);
    Inference {
        choice: Answer::Many(choices),
        status: if is_known {
            AnswerStatus::Inferred
        } else {
            AnswerStatus::NeedsInput
        },
        rationale: rationale.join(" "),
    }
}

/// One package can be the client of all of a cloud's stores, so with it no list of stores is known to be whole.
fn other_cloud(workspace: &Codebase) -> Option<&Usage> {
    let mut needed = workspace.uses.iter().filter(|it| it.scope == Need::Runtime);
    needed.find(|found| matches!(found.technology.name, "AWS" | "Google Cloud"))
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

/// Whether it is certain that nothing is stored, and what suggests it.
fn why_no_store(
    prompt: &UserPrompt,
    drafts: &[ServiceDraft<'_>],
    has_no_remarks: bool,
) -> (bool, &'static str) {
    let data = prompt.data();
    let plans_no_server = prompt.is_empty() || prompt.rules_out_backend;
    if data == Some(Attitude::Denied) {
        return (true, "The prompt says that nothing is stored.");
    }
    if data.is_none() && plans_no_server && has_no_server(drafts, prompt) {
        let why = "There is only a frontend, and no client for any store.";
        return (has_no_remarks, why);
    }
    let why = if prompt.rules_out_backend {
        "The prompt rules out a backend, so any data stays in the browser."
    } else {
        "No manifest or import names a client for a store. One may still be planned."
    };
    (false, why)
}
