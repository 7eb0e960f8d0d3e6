//! For the tests of both programs: a directory, and processes that are stopped when a test ends.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempDir};

use crate::support::BINARY;

/// How long a test waits for anything before it fails.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The working directory of a test's processes.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    /// Any program, with no input and no key log.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("SSLKEYLOGFILE")
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ended {
        Process::start(&mut self.command(arguments)).finish()
    }
}

/// A standard input that holds this data.
pub fn input(data: &[u8]) -> File {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, data).unwrap();
    file.reopen().unwrap()
}

/// Bytes with no short period, so that a lost or moved record shows.
pub fn noise(length: u32, seed: u32) -> Vec<u8> {
    (0..length)
        .map(|index| ((index ^ seed).wrapping_mul(0x9e37_79b1) >> 24) as u8)
        .collect()
}

/// A running program, which is killed on drop.
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: Receiver<String>,
    seen: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let stdout = NamedTempFile::new().unwrap();
        Self::spawn(command.stdout(stdout.reopen().unwrap()), stdout)
    }

    /// With a standard output that nobody reads.
    pub fn start_unheard(command: &mut Command) -> Self {
        let (socket, _) = std::os::unix::net::UnixStream::pair().unwrap();
        // A child of another test may hold the far end for a moment, so dropping it is not enough.
        socket.shutdown(std::net::Shutdown::Write).unwrap();
        Self::spawn(
            command.stdout(std::os::fd::OwnedFd::from(socket)),
            NamedTempFile::new().unwrap(),
        )
    }

    fn spawn(command: &mut Command, stdout: NamedTempFile) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, stderr) = channel();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            stdout,
            stderr,
            seen: String::new(),
        }
    }

    /// The next line of standard error that holds this text.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let start = Instant::now();
        while start.elapsed() < PATIENCE
            && let Ok(line) = self.stderr.recv_timeout(PATIENCE)
        {
            self.seen += &format!("{line}\n");
            if line.contains(text) {
                return line;
            }
        }
        panic!("no line with {text:?} in:\n{}", self.seen);
    }

    pub fn stdout(&self) -> Vec<u8> {
        fs::read(&self.stdout).unwrap()
    }

    pub fn finish(mut self) -> Ended {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(status) = self.child.try_wait().unwrap() {
                let rest: String = self.stderr.iter().map(|line| line + "\n").collect();
                return Ended {
                    code: status.code(),
                    stdout: self.stdout(),
                    stderr: self.seen.clone() + &rest,
                };
            }
            thread::sleep(Duration::from_millis(5));
        }
        panic!("the program did not end");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub address: SocketAddr,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        Self::listening(Process::start(command))
    }

    pub fn listening(mut process: Process) -> Self {
        let line = process.wait_for("listening on ");
        let address = line.rsplit(' ').next().unwrap().parse().unwrap();
        Self { process, address }
    }
}

/// A program that has ended.
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Ended {
    /// Asserts the exit status, and a text on standard error.
    #[track_caller]
    pub fn expect(self, code: i32, text: &str) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "{}{:.2000}",
            self.stderr,
            self.text()
        );
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }
}
