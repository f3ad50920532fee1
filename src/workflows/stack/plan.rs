//! `.azure/plan.md`, the deployment plan: which Azure service each component maps to.

use super::{
    Need, ProjectReader, ServiceRole, Usage,
    mentions::{Attitude, phrases_in, technologies_in},
    technology::matches_any,
};
use crate::syntax::markdown::{Block, BlockKind, Markdown, heading_key};

pub const PLAN_FILE: &str = ".azure/plan.md";

const HOSTS: &str = "static web app,static web apps,container app,container apps,app service,functions,function app,aks";
const SHARED_HOSTING: &str = "environment,service plan,registry";
const SET_ASIDE: &str = "*alternative* *rejected* *future* *scope* *considered* *current* *legacy*";

#[derive(Debug, Default)]
pub struct DeploymentPlan {
    pub uses: Vec<Usage>,
    pub components: Vec<Component>,
}

/// A part of the application that the plan hosts.
#[derive(Debug)]
pub struct Component {
    pub name: String,
    /// `None` where neither its name nor its host tells.
    pub role: Option<ServiceRole>,
    pub is_functions: bool,
    pub is_static: bool,
}

impl DeploymentPlan {
    pub fn read(reader: &mut ProjectReader<'_>) -> Option<Self> {
        let document = reader.document(&reader.root.join(PLAN_FILE))?;
        let markdown = document.markdown();
        let mut plan = Self::default();
        let mut service_column = None;
        for block in architecture(markdown) {
            let cells = markdown.cells(block);
            match block.kind {
                BlockKind::HeaderRow => service_column = azure_column(&cells),
                BlockKind::Row => plan.add_row(&cells, service_column),
                _ if block.is_prose() => plan.add_services(&cells.concat()),
                _ => {}
            }
        }
        Some(plan)
    }

    fn add_row(&mut self, cells: &[String], service_column: Option<usize>) {
        let Some(column) = service_column.filter(|&column| column > 0 && column < cells.len())
        else {
            return self.add_services(&cells.join(" | "));
        };
        // The other columns often name what is being replaced.
        let (name, service) = (&cells[0], &cells[column]);
        self.add_services(service);
        let names = |phrases: &str| phrases_in(service, phrases).next().is_some();
        if names("storage account,azure storage") {
            let rest = cells[column..].join(" ").to_lowercase();
            self.add_services(&rest.replace("queue", "storage queue"));
        }
        if names(HOSTS) && !names(SHARED_HOSTING) {
            let is_functions = names("functions,function app");
            let is_static = names("static");
            let by_host = if is_static {
                Some(ServiceRole::Frontend)
            } else {
                is_functions.then_some(ServiceRole::Backend)
            };
            self.components.push(Component {
                name: name.clone(),
                role: ServiceRole::suggested_by(name).or(by_host),
                is_functions,
                is_static,
            });
        }
    }

    fn add_services(&mut self, text: &str) {
        for mention in technologies_in(text) {
            if mention.attitude == Attitude::Stated {
                let (known, sign) = (mention.technology, &text[mention.range]);
                self.uses
                    .push(Usage::new(known, Need::Runtime, sign, PLAN_FILE));
            }
        }
    }
}

/// The blocks that map components to services: those of the best heading that the plan has.
fn architecture(markdown: &Markdown) -> Vec<&Block> {
    let under = |patterns: &str| -> Vec<&Block> {
        let sections =
            markdown.sections(|key| matches_any(patterns, key) && !matches_any(SET_ASIDE, key));
        sections.iter().flat_map(|section| section.blocks).collect()
    };
    let mut blocks = under("*architecture* *mapping*");
    if !blocks.iter().any(|block| block.is_prose()) {
        blocks = under("*services* *resources* *infrastructure*");
    }
    if blocks.is_empty() {
        blocks = markdown.blocks.iter().collect();
    }
    blocks.sort_by_key(|block| block.span);
    blocks.dedup_by_key(|block| block.span);
    let mut is_set_aside = false;
    blocks.retain(|block| {
        if block.heading_level().is_some() {
            is_set_aside = matches_any(SET_ASIDE, &heading_key(&markdown.text(block)));
        }
        !is_set_aside
    });
    // Beside a table, paragraphs explain choices, and name the services that lost.
    if blocks.iter().any(|block| block.kind == BlockKind::Row) {
        blocks.retain(|block| block.kind != BlockKind::Paragraph);
    }
    blocks
}

fn azure_column(headers: &[String]) -> Option<usize> {
    let find = |patterns: &str| {
        headers
            .iter()
            .position(|header| matches_any(patterns, &header.to_lowercase()))
    };
    find("*azure* *target*").or_else(|| find("service hosting host"))
}
