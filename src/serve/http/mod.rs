//! Connections: accepting them, limiting them, and draining them at the end.

mod door;
mod stall;

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::service::Service;
use super::{Token, limits};
use door::Door;
use stall::Impatient;

pub async fn serve(
    listener: std::net::TcpListener,
    token: Token,
    service: Arc<Service>,
    announce: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, mut stop) = (TcpListener::from_std(listener)?, std::pin::pin!(stop_signal()?));
    let (door, connections) = (Arc::new(Door::new(token, service.clone())), GracefulShutdown::new());
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(limits::CLIENT).max_header_size(limits::HEAD);
    announce()?;
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, _)) if connections.count() >= limits::CONNECTIONS => turn_away(stream),
            Ok((stream, _)) => {
                _ = stream.set_nodelay(true);
                let door = door.clone();
                let stream = TokioIo::new(Impatient::new(stream));
                let respond = service_fn(move |request| {
                    let door = door.clone();
                    async move { Ok::<_, Infallible>(door.respond(request).await) }
                });
                tokio::spawn(connections.watch(protocol.serve_connection(stream, respond)));
            }
            // Out of files, most likely, until some connection closes.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
    drop(listener);
    _ = service.live.events.send(None);
    _ = timeout(limits::DRAIN, connections.shutdown()).await;
    Ok(())
}

/// A fresh socket takes these few bytes without waiting.
fn turn_away(stream: TcpStream) {
    let body = format!("{{\"error\":\"more than the limit of {} connections\"}}", limits::CONNECTIONS);
    let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nretry-after: 1\r\nconnection: close";
    let response = format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    _ = stream.into_std().and_then(|mut stream| stream.write_all(response.as_bytes()));
}

/// The handlers are in place when this returns, before anyone knows the address.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
