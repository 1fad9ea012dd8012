//! The command line of `audit`.

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use k8s_openapi::jiff::Timestamp;

use super::{
    assess::{Terms, assess},
    gather::gather,
    look_back::look_back,
};
use crate::{
    cluster::{Cluster, Connection},
    commands::{
        installation::{Config, Gap, InForce, Sight, Source},
        report::{self, Reach, Report, human::Style},
    },
    engine::{
        duration::Duration,
        workload::{Scope, Workload},
    },
    io::output::{self, Status, Stream},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A verdict, a line for each controller, then the findings
    Human,
    /// The same, with each controller's timings and leader
    Wide,
    /// One self-contained page, to hand on
    Html,
    /// As `check` gives it, with each workload's leaders
    Json,
    /// What the webhook has patched or would patch, as patches for Git
    Kustomize,
    /// The same patches as a kustomize component, which is a file of its own
    KustomizeComponent,
}

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The namespace to audit [default: the context's]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Audit every namespace
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// Forecast an API server outage of this length, such as 90s [default: the policy's target]
    #[arg(long, value_name = "DURATION", value_parser = positive)]
    outage: Option<Duration>,
    /// Also report who lost a Lease in this much of the past, such as 2h
    #[arg(long, value_name = "DURATION", value_parser = positive)]
    since: Option<Duration>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Show the notes too, which the human format otherwise only counts
    #[arg(long)]
    notes: bool,
    #[command(flatten)]
    connection: Connection,
}

fn positive(text: &str) -> Result<Duration> {
    let duration = text.parse()?;
    ensure!(duration > Duration::ZERO, "it must be above zero");
    Ok(duration)
}

pub async fn run(options: Options, config: Option<Config>) -> Result<Status> {
    let cluster = options.connection.open().await?;
    let progress = output::spinner("{spinner} {pos} workloads; {msg}");
    let report = audit(&cluster, &options, config.as_ref(), &progress).await;
    progress.finish_and_clear();
    let report = report?;
    print(&report, &options)?;
    Ok(Status::of_errors(report.has_errors()))
}

async fn audit(
    cluster: &Cluster,
    options: &Options,
    config: Option<&Config>,
    progress: &ProgressBar,
) -> Result<Report> {
    let namespace =
        (!options.all_namespaces).then(|| options.namespace.as_deref().unwrap_or(cluster.namespace()));
    let in_force = InForce::find(cluster, config, namespace).await?;
    let judge = &in_force.judge;
    let mut snapshot = gather(cluster, judge, namespace, progress).await?;
    if let Some(past) = options.since {
        let since = Timestamp::from_second(snapshot.time.as_second() - past.whole_secs())?;
        look_back(cluster, judge, &mut snapshot, since, progress).await;
    }
    let terms = Terms {
        judge,
        policy: in_force.describe(),
        outage: options.outage.unwrap_or(judge.policy.outage_tolerance.longest()),
        reach: &|workload| reach(&in_force, workload),
        context: options.connection.context(),
    };
    Ok(assess(&terms, &snapshot))
}

fn reach(in_force: &InForce, workload: &Workload) -> Reach {
    let is_installed = matches!(in_force.source, Source::Installed(_) | Source::Default(Gap::AtUrl));
    match in_force.coverage.sees(workload.kind, workload.namespace(), &workload.metadata.labels) {
        Sight::LeftOut => Reach::LeftOut,
        Sight::Seen if is_installed => Reach::Covered,
        Sight::Seen | Sight::Unknown => Reach::Hypothetical,
    }
}

fn print(report: &Report, options: &Options) -> Result<()> {
    for problem in &report.problems {
        Stream::Err.line(&format!("warning: {problem}"))?;
    }
    if matches!(options.format, Format::Kustomize | Format::KustomizeComponent) {
        let unpatched = report.workloads.iter().filter(|entry| !entry.id.kind.is_judged_in(Scope::Admission));
        for entry in unpatched.filter(|entry| !entry.findings.is_empty()) {
            let advice = "run `hustings check --fix` on its manifest";
            Stream::Err.line(&format!("warning: an audit gives no patch for {}; {advice}", entry.id))?;
        }
    }
    let out = Stream::Out;
    match options.format {
        Format::Human | Format::Wide => {
            let style = Style { has_colours: out.wants_colours(), shows_notes: options.notes };
            report::human::write_audit(out.writer(), report, style, options.format == Format::Wide)?;
        }
        Format::Html => out.text(&report::html::render(report))?,
        Format::Json => report::json::write_report(out.writer(), report)?,
        Format::Kustomize => out.text(&report::kustomize::patches(report)?)?,
        Format::KustomizeComponent => out.text(&report::kustomize::component(report)?)?,
    }
    Ok(())
}
