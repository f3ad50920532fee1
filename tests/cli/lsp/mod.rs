//! `skillkit lsp`, spoken to over its protocol.

mod assistance;
mod bundled_files;
mod diagnostics;
mod editor;
mod protocol;
