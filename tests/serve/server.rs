//! The real binary as a server on loopback, and a client for it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use crate::support::process::words;
use crate::support::{Project, bootlayer, newest_jdk};

const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with its test.
pub struct Running(pub Child);

impl Running {
    /// Starts it, and gives the lines of its stdout.
    pub fn start(command: &mut Command) -> (Self, impl Iterator<Item = String> + use<>) {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        (Self(child), std::iter::from_fn(move || receiver.recv_timeout(PATIENCE).ok()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Server {
    pub process: Running,
    /// `http://127.0.0.1:PORT/TOKEN/`
    pub base: String,
    agent: ureq::Agent,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// bootlayer in the project's directory, on the newest JDK.
pub fn command(project: &Project, line: &str) -> Command {
    let mut command = bootlayer();
    command.current_dir(project.root()).env_remove("BOOTLAYER_TOKEN");
    command.arg("--jdk").arg(&newest_jdk().home).args(words(line));
    command
}

impl Server {
    /// Its stderr goes to `server.err` in the project.
    pub fn start(project: &Project, options: &str, launch: &str) -> Self {
        let mut command = command(project, &format!("serve {options} -- {launch}"));
        Self::of(command.stderr(File::create(project.path("server.err")).unwrap()))
    }

    pub fn of(command: &mut Command) -> Self {
        let (process, mut lines) = Running::start(command);
        let base = lines.next().expect("the server starts").strip_prefix("listening on ").unwrap().into();
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        Self { process, base, agent: config.timeout_global(Some(PATIENCE)).build().into() }
    }

    /// Its address, and its token.
    pub fn parts(&self) -> (&str, &str) {
        self.base.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap()
    }

    pub fn send(&self, method: &str, route: &str, body: impl ToString) -> Answer {
        let request = Request::builder().method(method).uri(format!("{}{route}", self.base));
        let response = match body.to_string() {
            body if body.is_empty() => self.agent.run(request.body(()).unwrap()),
            body => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Answer { status: head.status.as_u16(), headers: head.headers, body: body.read_to_vec().unwrap() }
    }

    pub fn get(&self, route: &str) -> Answer {
        self.send("GET", route, "")
    }

    /// Sends text as it is, with `BASE` for the token's part of a path.
    pub fn open(&self, text: &str) -> TcpStream {
        let (address, token) = self.parts();
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(text.replace("BASE", &format!("/{token}")).as_bytes()).unwrap();
        stream
    }

    /// The whole response to a request's line and any headers.
    pub fn raw(&self, line: &str, headers: &str) -> String {
        rest(self.open(&format!("{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}\r\n")))
    }

    pub fn gauge(&self, name: &str) -> u64 {
        let (metrics, start) = (self.get("metrics").text(), format!("bootlayer_{name} "));
        metrics.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }

    pub fn wait_for_text(&self, route: &str, text: &str) {
        eventually(&format!("{route} gives {text}"), || self.get(route).text() == text);
    }

    /// Waits until a change is refused for this reason.
    pub fn wait_for_refusal(&self, reason: &str) {
        let refusal = || self.get("api/launch").json()["refused"]["error"].to_string();
        eventually(&format!("a refusal says {reason}"), || refusal().contains(reason));
    }
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn generation(&self) -> u64 {
        self.headers["bootlayer-generation"].to_str().unwrap().parse().unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, reason: &str) {
        assert_eq!(self.status, status, "{}", self.text());
        let problem: Value = serde_json::from_slice(&self.body).unwrap();
        assert!(problem["error"].as_str().unwrap().contains(reason), "{problem}");
    }
}

/// What the server sends until it closes the connection.
pub fn rest(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset, "the connection stayed open");
    }
    String::from_utf8_lossy(&bytes).into()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never came true that {what}");
        sleep(Duration::from_millis(10));
    }
}
