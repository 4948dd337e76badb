//! A scratch folder to run umpire in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const UMPIRE: &str = env!("CARGO_BIN_EXE_umpire");
pub const SPARROW: &str = include_str!("../../data/sparrow/sample.in");
pub const SPARROW_ANSWERS: &str = include_str!("../../data/sparrow/sample.ans");
pub const CUBE: &str = include_str!("../../data/tictactoe/sample.in");
pub const CUBE_ANSWERS: &str = include_str!("../../data/tictactoe/sample.ans");

/// Statements that print the sample's answers, in C and in Python.
pub const C_ANSWERS: &str = r#"puts("Bob win\nAlice win\ntie");"#;
pub const PYTHON_ANSWERS: &str = r#"print("Bob win\nAlice win\ntie")"#;
/// Asks `grade` for a row for each submission.
pub const BOOK: &str = "--format csv --by submission";

/// For a `stress` that has to find a failure. It stops at the first one, so the time only keeps a broken build from hanging.
pub const UNTIL_IT_FAILS: &str = "--seconds 600 --time-limit 60";

/// A C program that runs these statements.
pub fn c_main(body: &str) -> String {
    let headers = ["stdio", "stdlib", "string", "signal", "time", "unistd", "fcntl", "sys/wait"];
    let headers: String = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    format!("{headers}int main(void) {{ {body} }}")
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Says that the running test leaves something out, and why.
pub fn skip(what_and_why: &str) {
    let line = format!("\nSKIPPED in {}: {what_and_why}\n", std::thread::current().name().unwrap_or("a test"));
    // The test harness hides what `eprintln!` prints, but not what is written to the stream itself.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether a toolchain is installed. If it is not, the test says that it skips that language.
pub fn has_toolchain(tool: &str) -> bool {
    which::which(tool).inspect_err(|_| skip(&format!("one language, because {tool} is not installed"))).is_ok()
}

pub fn data(path: &str) -> String {
    format!("{}/data/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// `text` with line `number`, from 1, replaced.
pub fn with_line(text: &str, number: usize, line: &str) -> String {
    text.lines().enumerate().map(|(index, old)| format!("{}\n", if index + 1 == number { line } else { old })).collect()
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, out: &str) -> Self {
        assert_eq!(self.out, out, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn shows(self, part: &str) -> Self {
        assert!(self.out.contains(part), "no {part:?} in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        self
    }

    /// Each submission's name and status.
    pub fn statuses(&self) -> Vec<String> {
        self.column("submission")
            .iter()
            .zip(self.column("status"))
            .map(|(name, status)| format!("{name} {status}"))
            .collect()
    }

    /// One column of a CSV report.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let index = reader.headers().unwrap().iter().position(|header| header == name).expect(name);
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }
}

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.put(name, content);
        desk
    }

    /// The sample as `t/1.in`, with its answers, and these submissions in `class`.
    pub fn with_class(sources: &[(&str, String)]) -> Self {
        let desk = Self::with("t/1.in", SPARROW);
        desk.put("t/1.ans", SPARROW_ANSWERS);
        sources.iter().for_each(|(name, source)| desk.put(&format!("class/{name}"), source));
        desk
    }

    /// A start for a command line that runs `./umpire` as an ordinary user, who is given the desk.
    pub fn as_user(&self) -> &'static str {
        self.run(&format!("cp {UMPIRE} umpire")).exits(0);
        if !is_root() {
            return "env";
        }
        self.run("chown -R 65534 .").exits(0);
        "setpriv --reuid 65534 --regid 65534 --clear-groups env PATH=/usr/bin:/bin HOME=/nonexistent"
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let folder = Path::new(UMPIRE).parent().unwrap().display();
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path()).env("PATH", format!("{folder}:{}", env!("PATH")));
        command.env("DATA", data(""));
        command
    }

    /// Runs a shell command line, in which `umpire` is the binary and `$DATA` the data folder.
    pub fn run(&self, line: &str) -> Finished {
        let output = self.command(line).stdin(Stdio::null()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Starts one command with pipes on all three streams.
    pub fn start(&self, line: &str) -> Child {
        self.command(&format!("exec {line}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn signal(&self, child: &Child, name: &str) {
        self.run(&format!("kill -{name} {}", child.id())).exits(0);
    }
}

/// Waits for something that another process does. The limit only keeps a broken build from hanging.
#[track_caller]
pub fn wait_for(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(600), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
