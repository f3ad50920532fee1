//! What a technology is. The facts are in `known`, and `lookup` searches them.

/// A family of languages that share packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runtime {
    Node,
    Python,
    Dotnet,
    Go,
    Jvm,
    Rust,
    Ruby,
    Php,
    Dart,
    Apple,
}

/// The data stores that Azure's requirements form offers, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    Blob,
    Queue,
    Postgres,
    Cosmos,
    Redis,
    AzureSql,
}

impl Store {
    pub const ALL: [Self; 6] = [
        Self::Blob,
        Self::Queue,
        Self::Postgres,
        Self::Cosmos,
        Self::Redis,
        Self::AzureSql,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Blob => "Blob Storage",
            Self::Queue => "Queue Storage",
            Self::Postgres => "PostgreSQL",
            Self::Cosmos => "CosmosDB",
            Self::Redis => "Redis",
            Self::AzureSql => "Azure SQL",
        }
    }

    pub fn is_database(self) -> bool {
        matches!(self, Self::Postgres | Self::Cosmos | Self::AzureSql)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Language,
    /// A web framework that brings its own server.
    FullStack,
    Frontend,
    Mobile,
    Backend,
    Worker,
    /// Runs data pipelines.
    Pipeline,
    /// Handles data, in a pipeline or anywhere else.
    Analysis,
    Cli,
    Stores(Store),
    /// Keeps data in a way that the form does not offer; this is its nearest choice.
    Resembles(Store),
    /// Needs a database, without saying which.
    AnyDatabase,
    Broker,
    /// Exists to sign users in.
    Login,
    /// Often signs users in, but also serves calls between services.
    Credentials,
    Tests,
    Validation,
    Tool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Technology {
    pub name: &'static str,
    pub category: Category,
    /// `None` where it is used from any language.
    pub runtime: Option<Runtime>,
    /// Lowercase patterns, separated by spaces, for packages and container images.
    pub(super) packages: &'static str,
    /// What prose calls it besides `name`, separated by commas.
    pub(super) aliases: &'static str,
}

impl Technology {
    /// The store of the form that it is, or is nearest to.
    pub fn store(&self) -> Option<Store> {
        match self.category {
            Category::Stores(store) | Category::Resembles(store) => Some(store),
            _ => None,
        }
    }

    pub fn is_functions(&self) -> bool {
        self.name == FUNCTIONS
    }

    pub fn is_database(&self) -> bool {
        self.store().is_some_and(Store::is_database)
    }

    /// Whether it is something that applications in any language are built or run with, as Docker and Azure are.
    pub fn is_platform(&self) -> bool {
        self.category == Category::Tool && self.runtime.is_none()
    }
}

pub const FUNCTIONS: &str = "Azure Functions";

/// Whether `name` fits one of the space-separated `patterns`, which may start or end with `*`.
pub fn matches_any(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| {
        match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(rest), Some(_)) => name.contains(rest.trim_end_matches('*')),
            (Some(end), None) => name.ends_with(end),
            (None, Some(start)) => name.starts_with(start),
            (None, None) => name == pattern,
        }
    })
}
