//! Running programs, and waiting for their effects.

use std::{
    io::Write,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The binary, cut off from any cluster of the user's.
pub fn hustings() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hustings"));
    command.env_remove("HUSTINGS_CONFIG");
    command.env("KUBECONFIG", "/nonexistent").env_remove("KUBERNETES_SERVICE_HOST").env("NO_COLOR", "1");
    command
}

/// A program that `scripts/test` has provided.
pub fn tool(name: &str) -> Command {
    let path = format!("{ROOT}/target/kube-tools/{name}");
    if !std::fs::exists(&path).unwrap() {
        run(Command::new(format!("{ROOT}/scripts/kube-tools")).arg(name), "").ok();
    }
    Command::new(path)
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Output {
        status: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Output {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Wherever a report has wrapped the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let unwrapped = self.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            self.stderr.contains(text) || self.stdout.contains(text) || unwrapped.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn denied(self, rule: &str) -> Self {
        self.exits(1).says("denied the request").says(&format!("\n{rule}: "))
    }

    #[track_caller]
    pub fn warned(self, rule: &str) -> Self {
        self.ok().says(&format!("Warning: {rule}: "))
    }

    #[track_caller]
    pub fn silent(self) -> Self {
        assert_eq!(self.stderr, "");
        self.ok()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

/// A child that is killed when it goes out of scope.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn has_exited(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    pub fn signal(&self, name: &str) {
        signal(self.0.id(), name);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn signal(pid: u32, name: &str) {
    assert!(Command::new("bash").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success());
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let start = Instant::now();
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        // An attempt that runs kubectl would otherwise keep a core from what is being waited for.
        thread::sleep(start.elapsed().clamp(Duration::from_millis(50), Duration::from_millis(500)));
    }
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// The paths of the CA, the certificate and the key.
pub fn dev_certificate() -> (TempDir, [String; 3]) {
    let folder = TempDir::new().unwrap();
    run(Command::new(format!("{ROOT}/certs/make-dev-certificate")).arg(folder.path()), "").ok();
    let paths = ["ca.crt", "tls.crt", "tls.key"].map(|name| format!("{}/{name}", folder.path().display()));
    (folder, paths)
}
