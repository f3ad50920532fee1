//! The editor's way in: a language server that shows what `validate` would say of the open files.

mod completion;
mod diagnostics;
mod documents;
mod fixes;
mod hover;
mod params;
mod position;
mod protocol;
mod root;
mod server;
mod transport;
mod uri;
mod workspace;

use std::{
    io::{self, BufWriter},
    ops::ControlFlow,
    sync::mpsc::{self, TryRecvError},
    thread,
};

use anyhow::{Result, anyhow};

use crate::{config::Flags, source::describe_io};
use server::Server;

pub enum Ending {
    /// The editor asked for it, or has gone.
    Orderly,
    WithoutShutdown,
}

/// Serves one editor over stdin and stdout.
pub fn serve(flags: Flags) -> Result<Ending> {
    match converse(Server::new(flags)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Ending::Orderly),
        other => {
            other.map_err(|error| anyhow!("cannot talk to the editor: {}", describe_io(&error)))
        }
    }
}

fn converse(mut server: Server) -> io::Result<Ending> {
    let (sender, inbox) = mpsc::channel();
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        std::iter::from_fn(|| transport::read(&mut stdin).transpose())
            .try_for_each(|frame| sender.send(frame).ok())
    });
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut send = |server: &mut Server| {
        server
            .outgoing()
            .try_for_each(|message| transport::write(&mut stdout, message))
    };
    loop {
        let frame = match inbox.try_recv() {
            Ok(frame) => frame,
            // Checking only once the inbox is empty makes a burst of edits cost one check.
            Err(TryRecvError::Empty | TryRecvError::Disconnected) => {
                server.catch_up();
                send(&mut server)?;
                let Ok(frame) = inbox.recv() else {
                    return Ok(Ending::Orderly);
                };
                frame
            }
        };
        let flow = server.receive(transport::parse(&frame?));
        send(&mut server)?;
        if let ControlFlow::Break(ending) = flow {
            return Ok(ending);
        }
    }
}
