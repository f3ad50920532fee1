use std::{
    fmt, fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, anyhow};

use crate::source::{ReadError, paths};

type Producer = dyn Fn(&mut dyn Write) -> Result<()> + Send + Sync;

/// The bytes of a file that may be too large to hold in memory.
pub enum Content {
    Copy(PathBuf),
    Produced(Box<Producer>),
}

impl Content {
    /// A plan's producers run side by side, before anything changes, so none may depend on another.
    pub fn produced(
        producer: impl Fn(&mut dyn Write) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::Produced(Box::new(producer))
    }

    pub(super) fn write_to(&self, sink: &mut dyn Write) -> Result<()> {
        match self {
            Self::Copy(source) => {
                let unreadable =
                    |error| anyhow!("`{}` {}", paths::display(source), ReadError::from(error));
                let mut reader = io::BufReader::with_capacity(
                    1 << 18,
                    fs::File::open(source).map_err(unreadable)?,
                );
                io::copy(&mut reader, sink)?;
                Ok(())
            }
            Self::Produced(producer) => producer(sink),
        }
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Copy(source) => write!(out, "a copy of {}", paths::display(source)),
            Self::Produced(_) => write!(out, "produced bytes"),
        }
    }
}
