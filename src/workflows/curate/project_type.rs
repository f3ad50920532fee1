//! The types that PROJECT-CONTEXT.md offers to tick.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectType {
    WebApp,
    Mobile,
    Cli,
    Library,
    BackendService,
    DataPipeline,
    PowerPlatform,
    Automation,
    Other,
}

impl ProjectType {
    pub const ALL: [Self; 9] = [
        Self::WebApp,
        Self::Mobile,
        Self::Cli,
        Self::Library,
        Self::BackendService,
        Self::DataPipeline,
        Self::PowerPlatform,
        Self::Automation,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WebApp => "web-app",
            Self::Mobile => "mobile",
            Self::Cli => "cli",
            Self::Library => "library",
            Self::BackendService => "backend-service",
            Self::DataPipeline => "data-pipeline",
            Self::PowerPlatform => "power-platform",
            Self::Automation => "automation",
            Self::Other => "other",
        }
    }
}
