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
    cluster::Connection,
    commands::{
        fleet::{Fleet, Outcome},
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

impl Format {
    fn is_patches(self) -> bool {
        matches!(self, Self::Kustomize | Self::KustomizeComponent)
    }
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
    fleet: Fleet,
}

fn positive(text: &str) -> Result<Duration> {
    let duration = text.parse()?;
    ensure!(duration > Duration::ZERO, "it must be above zero");
    Ok(duration)
}

pub async fn run(options: Options, config: Option<Config>) -> Result<Status> {
    let report = match options.fleet.single() {
        Some(connection) => {
            let progress = output::spinner("{spinner} {pos} workloads; {msg}");
            let report = audit(&connection, &options, config.as_ref(), &progress).await;
            progress.finish_and_clear();
            report?
        }
        None => audit_fleet(&options, config.as_ref()).await?,
    };
    print(&report, &options)?;
    Ok(if report.misses_a_cluster() { Status::Failed } else { Status::of_errors(report.has_errors()) })
}

async fn audit_fleet(options: &Options, config: Option<&Config>) -> Result<Report> {
    ensure!(!options.format.is_patches(), "patches are for the manifests of one cluster; name one --context");
    let task =
        async |connection: &Connection| audit(connection, options, config, &ProgressBar::hidden()).await;
    let mut report = Report::default();
    for Outcome { cluster, result } in options.fleet.each(task).await? {
        report.add_cluster(&cluster, result.map_err(|error| format!("{error:#}")));
    }
    Ok(report)
}

async fn audit(
    connection: &Connection,
    options: &Options,
    config: Option<&Config>,
    progress: &ProgressBar,
) -> Result<Report> {
    let cluster = &connection.open().await?;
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
    };
    let mut report = assess(&terms, &snapshot);
    report.aim_at(&connection.destination());
    Ok(report)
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
    if options.format.is_patches() {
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
