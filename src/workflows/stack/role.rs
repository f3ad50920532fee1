//! What a service does for its application.

use serde::Serialize;

use super::technology::matches_any;
use crate::text::words;

const WORKER_NAMES: &str = "*worker *workers *processor consumer daemon backgroundtasks";
const BACKEND_NAMES: &str = "api *webapi backend server service gateway bff";
const FRONTEND_NAMES: &str = "frontend web webapp website site client ui spa portal dashboard";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ServiceRole {
    Backend,
    Frontend,
    Worker,
}

impl ServiceRole {
    pub const ALL: [Self; 3] = [Self::Backend, Self::Frontend, Self::Worker];

    pub fn name(self) -> &'static str {
        match self {
            Self::Backend => "backend",
            Self::Frontend => "frontend",
            Self::Worker => "worker",
        }
    }

    /// The role that a name's last telling word suggests: `worker-api` is a backend.
    pub fn suggested_by(name: &str) -> Option<Self> {
        let names = [
            (WORKER_NAMES, Self::Worker),
            (BACKEND_NAMES, Self::Backend),
            (FRONTEND_NAMES, Self::Frontend),
        ];
        let name = name.to_lowercase();
        let roles = words(&name).filter_map(|word| {
            names
                .iter()
                .find(|(patterns, _)| matches_any(patterns, word))
        });
        roles.last().map(|(_, role)| *role)
    }
}
