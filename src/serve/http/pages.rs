//! Sending a large entry that is in demand without copying it: on Linux, from a file of memory by `sendfile`.
//!
//! hyper knows a body only as bytes, so the socket is told which bytes have such a file, and spots them.

use std::fs::File;
use std::io::{self, IoSlice};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll, ready};

use axum::http::HeaderValue;
use bytes::Bytes;
use quick_cache::sync::Cache;
use tokio::io::Interest;
use tokio::net::TcpStream;

use crate::serve::generation::Entry;
use crate::serve::limits;

/// An entry is copied this often before it gets a file, so that one asked for now and then gets none.
const REQUESTS_FOR_A_FILE: u32 = 16;

/// The files, by the digest of their content. None is written twice, so what a socket has queued stays right.
pub struct Pages(Cache<HeaderValue, Arc<File>>);

/// The body that one connection is about to send, if that has a file.
#[derive(Default)]
pub struct Outgoing(Mutex<Option<(Bytes, Weak<File>)>>);

impl Pages {
    pub fn new() -> Self {
        Self(Cache::new(limits::PAGED_ENTRIES))
    }

    /// Tells a connection of the entry's file, if it has earned one.
    pub fn offer(&self, entry: &Entry, outgoing: &Outgoing) {
        if !limits::PAGED_SIZES.contains(&entry.bytes.len()) {
            return;
        }
        if let Some(file) = self.0.get(&entry.tag) {
            *outgoing.lock() = Some((entry.bytes.clone(), Arc::downgrade(&file)));
        } else if entry.copies_sent.fetch_add(1, Relaxed) % REQUESTS_FOR_A_FILE == REQUESTS_FOR_A_FILE - 1
            && let Ok(file) = system::file_of(&entry.bytes)
        {
            self.0.insert(entry.tag.clone(), file.into());
        }
    }
}

impl Outgoing {
    fn lock(&self) -> MutexGuard<'_, Option<(Bytes, Weak<File>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends the first part, if the parts are the rest of that body or a head and that body.
    pub fn poll_send(
        &self,
        stream: &TcpStream,
        cx: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Option<Poll<io::Result<usize>>> {
        let mut offered = self.lock();
        let (bytes, file) = offered.as_ref()?;
        let (head, body) = match parts {
            [body] => (None, body),
            [head, body] => (Some(head), body),
            _ => return None,
        };
        let offset = bytes
            .len()
            .checked_sub(body.len())
            .filter(|_| body.as_ptr_range().end == bytes.as_ptr_range().end)?;
        let file = file.upgrade()?;
        let sent = poll_io(stream, cx, || match head {
            Some(head) => system::send_head(stream, head),
            None => system::send_file(stream, &file, offset, body.len()),
        });
        if head.is_none() && matches!(sent, Poll::Ready(Ok(length)) if length == body.len()) {
            *offered = None;
        }
        Some(sent)
    }
}

fn poll_io(
    stream: &TcpStream,
    cx: &mut Context<'_>,
    send: impl Fn() -> io::Result<usize>,
) -> Poll<io::Result<usize>> {
    loop {
        ready!(stream.poll_write_ready(cx))?;
        match stream.try_io(Interest::WRITABLE, &send) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            sent => return Poll::Ready(sent),
        }
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::io::Write;

    use rustix::fs::{MemfdFlags, memfd_create, sendfile};
    use rustix::net::{SendFlags, send};

    use super::{File, TcpStream, io};

    pub fn file_of(bytes: &[u8]) -> io::Result<File> {
        let mut file = File::from(memfd_create("bootlayer-entry", MemfdFlags::CLOEXEC)?);
        file.write_all(bytes).map(|()| file)
    }

    /// The kernel holds it back for the body, so that the two leave in one packet.
    pub fn send_head(stream: &TcpStream, head: &[u8]) -> io::Result<usize> {
        Ok(send(stream, head, SendFlags::MORE | SendFlags::NOSIGNAL)?)
    }

    pub fn send_file(stream: &TcpStream, file: &File, offset: usize, length: usize) -> io::Result<usize> {
        Ok(sendfile(stream, file, Some(&mut (offset as u64)), length)?)
    }
}

/// No entry gets a file, so every body is copied.
#[cfg(not(target_os = "linux"))]
mod system {
    use super::{File, TcpStream, io};

    pub fn file_of(_: &[u8]) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn send_head(_: &TcpStream, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn send_file(_: &TcpStream, _: &File, _: usize, _: usize) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
