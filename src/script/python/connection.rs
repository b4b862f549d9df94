//! The socket between lifelens and a Python that it starts.

use std::io::{self, BufRead as _, BufReader, ErrorKind, Write as _};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use crate::task::POLL;

#[cfg(unix)]
type Socket = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Socket = std::net::TcpStream;

/// Waking a sleeping thread takes longer than most calls, so the next one is awaited actively for this long.
const SPIN_TIME: Duration = Duration::from_micros(200);

pub enum Received<'a> {
    Line(&'a [u8]),
    /// Python is busy. Ask again.
    NothingYet,
    Closed,
}

pub struct Connection {
    /// It does not block, except inside `blocking`.
    socket: BufReader<Socket>,
    line: Vec<u8>,
}

impl Connection {
    /// Starts Python, with the other end of the socket as its standard input.
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let (ours, theirs) = Socket::pair()?;
        let connection = Self::new(ours)?;
        Ok((command.stdin(std::os::fd::OwnedFd::from(theirs)).spawn()?, connection))
    }

    /// Starts Python, which connects to a local port. Any program could do that, so it must give a secret.
    #[cfg(not(unix))]
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::hash::{BuildHasher as _, RandomState};
        use std::io::Read as _;

        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        // The keys of a `RandomState` come from the system's generator.
        let secret = format!("{:016x}", RandomState::new().hash_one(()));
        command.env("LIFELENS_PORT", listener.local_addr()?.port().to_string());
        let mut child = command.env("LIFELENS_SECRET", &secret).stdin(std::process::Stdio::null()).spawn()?;
        while child.try_wait()?.is_none() {
            let Ok((mut socket, _)) = listener.accept() else {
                std::thread::sleep(POLL);
                continue;
            };
            socket.set_nonblocking(false)?;
            socket.set_nodelay(true)?;
            socket.set_read_timeout(Some(Duration::from_secs(5)))?;
            let mut given = [0; 16];
            if socket.read_exact(&mut given).is_ok() && given == secret.as_bytes() {
                return Ok((child, Self::new(socket)?));
            }
        }
        // Windows has a python.exe that only says where to get Python.
        Err(ErrorKind::NotFound.into())
    }

    fn new(socket: Socket) -> io::Result<Self> {
        socket.set_read_timeout(Some(POLL))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket: BufReader::with_capacity(1 << 16, socket), line: Vec::new() })
    }

    /// A message to a Python that has ended is dropped. The next `receive` tells of that.
    pub fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let sent = self.socket.get_mut().write(&line).unwrap_or(0);
        if sent < line.len() {
            drop(self.blocking(|connection| connection.socket.get_mut().write_all(&line[sent..]))?);
        }
        Ok(())
    }

    /// Waits a short while for the next line.
    pub fn receive(&mut self) -> io::Result<Received<'_>> {
        if self.line.ends_with(b"\n") {
            self.line.clear();
        }
        let began = Instant::now();
        let mut is_open = self.read_on();
        while is_open && !self.line.ends_with(b"\n") && began.elapsed() < SPIN_TIME {
            std::thread::yield_now();
            is_open = self.read_on();
        }
        if is_open && !self.line.ends_with(b"\n") {
            is_open = self.wait_and_read()?;
        }
        Ok(match (self.line.ends_with(b"\n"), is_open) {
            (true, _) => Received::Line(&self.line),
            (false, true) => Received::NothingYet,
            (false, false) => Received::Closed,
        })
    }

    /// As `read_on`, but first sleeps until something comes or a short while has passed.
    fn wait_and_read(&mut self) -> io::Result<bool> {
        if cfg!(windows) {
            // There, a socket is not to be trusted once a read has timed out.
            std::thread::sleep(Duration::from_millis(1));
            return Ok(self.read_on());
        }
        self.blocking(Self::read_on)
    }

    /// Adds what has come to the line. Returns whether the socket is still open.
    fn read_on(&mut self) -> bool {
        match self.socket.read_until(b'\n', &mut self.line) {
            Ok(length) => length > 0,
            Err(error) => matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut),
        }
    }

    fn blocking<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> io::Result<T> {
        self.socket.get_ref().set_nonblocking(false)?;
        let outcome = work(self);
        self.socket.get_ref().set_nonblocking(true)?;
        Ok(outcome)
    }
}
