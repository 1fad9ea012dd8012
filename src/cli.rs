//! The command line.

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::{decision::Judge, input, policy::Policy, text::printable, webhook};

/// The job could not be done. 1 is for error-level findings.
const FAILED: u8 = 2;

/// Keeps Kubernetes controllers at one active leader, and alive through an API outage.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 no error-level finding, 1 some, 2 could not do the job.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the admission webhook
    Serve {
        #[command(flatten)]
        options: webhook::Options,
        #[command(flatten)]
        policy: PolicyFile,
    },
}

#[derive(Args)]
struct PolicyFile {
    /// The policy file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl PolicyFile {
    fn judge(&self) -> Result<Judge> {
        let policy = self.config.as_deref().map_or_else(|| Ok(Policy::default()), input::read_policy)?;
        Ok(Judge::new(policy)?)
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) => {
            // With standard error gone too, the status is all that is left to give.
            let _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
            ExitCode::from(FAILED)
        }
    }
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Serve { options, policy } => {
                block_on(webhook::serve(options, policy.judge()?)).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}

fn block_on<T>(task: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(task);
    // Waiting would hang on a name look-up that is still under way.
    runtime.shutdown_background();
    outcome
}
